//! Fields of an answer that need a mark: owner ids, and text that other people write.

use footbridge_api::words::{self, any_in, is_in};
use footbridge_api::{Combined, SchemaId, Types};
use footbridge_app::paging::list_in;
use footbridge_search::route::Step;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Subject;

/// Without case or separators.
const OWNER_IDS: &str = "userid ownerid accountid tenantid useruuid owneruuid";

/// Things that people other than the user write to.
const CONVERSATIONS: &str = "comment review message issue post reply ticket email mail thread conversation discussion \
    feedback answer question tweet chat sms pull article inbox notification testimonial";

/// Their fields that hold the writing.
const WRITING: [&str; 12] = [
    "body",
    "text",
    "content",
    "message",
    "comment",
    "review",
    "title",
    "subject",
    "snippet",
    "description",
    "html",
    "feedback",
];
/// Fields that are someone's writing on any thing.
const ALWAYS_WRITING: &str = "comment review feedback bio";

/// Whoever has the token of one of these can use it.
const GRANTS_ACCESS: &str = "token session invite invitation reset share link key secret webhook hook verification \
    confirmation download login device app application client bot runner agent";

type Fields = (Vec<String>, Vec<String>);

pub(super) struct Marks {
    /// Every required input's name, without case or separators.
    needed: FxHashSet<String>,
    /// The things that the API identifies by what it calls a token.
    by_token: FxHashSet<String>,
    /// Many operations answer with the same record.
    known: FxHashMap<(Vec<SchemaId>, bool), Fields>,
}

impl Marks {
    pub fn new(subjects: &[Subject<'_>]) -> Self {
        let mut needed = FxHashSet::default();
        // Operations that share a body share the list of its fields, which is read once.
        let mut bodies = FxHashSet::default();
        for subject in subjects {
            let fields = subject.inputs.fields();
            let new_fields = if bodies.insert(fields.as_ptr()) {
                fields
            } else {
                &[]
            };
            let required = subject
                .inputs
                .own()
                .iter()
                .chain(new_fields)
                .filter(|input| input.required);
            needed.extend(required.map(|input| words::squash(&input.wire)));
            // `/users/{id}` needs a user's id, whatever it calls it.
            let by_id = subject.route.steps.iter().filter(|step| {
                step.inputs
                    .iter()
                    .any(|input| input.to_lowercase().ends_with("id"))
            });
            needed.extend(by_id.map(|step| format!("{}id", step.thing())));
        }
        if needed.contains("userid") {
            needed.insert("ownerid".into());
        }
        let is_id = |step: &&Step| {
            let names_token = |input: &String| {
                ["token".to_owned(), format!("{}token", step.thing())]
                    .contains(&words::squash(input))
            };
            step.words.last().is_some_and(|last| words::is_plural(last))
                && step.inputs.iter().any(names_token)
                && !any_in(GRANTS_ACCESS, &step.words)
        };
        let looked_up = subjects
            .iter()
            .filter(|subject| subject.operation.method == "GET")
            .flat_map(|subject| &subject.route.steps);
        Self {
            needed,
            by_token: looked_up.filter(is_id).map(Step::thing).collect(),
            known: FxHashMap::default(),
        }
    }

    /// The fields that look like secrets and are ids.
    pub fn shown(&self, subject: &Subject<'_>) -> Vec<String> {
        let own = self
            .by_token
            .contains(&subject.route.thing())
            .then(|| "token".to_owned());
        let others = self
            .by_token
            .iter()
            .map(|thing| format!("{thing}_token"))
            .filter(|name| self.needed.contains(&words::squash(name)));
        let mut shown: Vec<_> = own.into_iter().chain(others).collect();
        shown.sort();
        shown
    }

    /// The fields to hide, and the fields that other people write.
    pub fn of(&mut self, subject: &Subject<'_>) -> Fields {
        let route = subject.route;
        let nouns = route
            .steps
            .iter()
            .rev()
            .take(2)
            .flat_map(|step| step.words.clone());
        let is_conversation = any_in(CONVERSATIONS, &words::split(&route.thing()))
            || (route.kind != footbridge_search::route::Kind::Other
                && any_in("conversation thread chat", &nouns.collect::<Vec<_>>()));
        let answer = subject
            .operation
            .response
            .as_ref()
            .and_then(|response| response.schema)
            .map(|id| subject.graph.combined(id));
        let record = answer
            .map(|answer| list_in(&answer).map_or(answer, |(_, list)| list.items()))
            .filter(Combined::has_properties);
        let Some(record) = record else {
            return (
                Vec::new(),
                if is_conversation {
                    WRITING.map(str::to_owned).into()
                } else {
                    Vec::new()
                },
            );
        };
        let needed = &self.needed;
        let fields = self
            .known
            .entry((record.ids().to_vec(), is_conversation))
            .or_insert_with(|| {
                let mut written = Vec::new();
                find_writing(&record, "", is_conversation, 3, &mut written);
                let is_owner_id = |name: &&str| {
                    is_in(OWNER_IDS, &words::squash(name)) && !needed.contains(&words::squash(name))
                };
                // On a comment or a review, the id says who else wrote it.
                let owner_ids = record
                    .properties()
                    .into_keys()
                    .filter(|name| !is_conversation && is_owner_id(name));
                (owner_ids.map(str::to_owned).collect(), written)
            });
        let (mut hidden, written) = fields.clone();
        // On a list of members or accounts, the id is what each item is.
        hidden.retain(|name| {
            !words::squash(name).starts_with(&route.thing())
                && !is_in("member membership collaborator participant", &route.thing())
        });
        // Hiding the id would take away the filter by it.
        let is_input = |name: &String| {
            subject
                .inputs
                .iter()
                .any(|input| words::squash(&input.wire).contains(&words::squash(name)))
        };
        hidden.retain(|name| subject.operation.method != "GET" || !is_input(name));
        (hidden, written)
    }
}

fn find_writing(
    record: &Combined<'_>,
    parent: &str,
    is_conversation: bool,
    levels: usize,
    found: &mut Vec<String>,
) {
    for (name, id) in record.members().flat_map(|member| &member.properties) {
        let lower = name.to_lowercase();
        let mentions = |table: &str| table.split(' ').any(|word| lower.contains(word));
        let may_be_writing = WRITING.iter().any(|word| lower.contains(word)) || lower == "bio";
        let may_hold_writing =
            levels > 0 && (is_conversation || mentions("comment review message repl"));
        if !may_be_writing && !may_hold_writing {
            continue;
        }
        let property = record.graph().combined(*id);
        let inner = if property.likely_types() == Types::ARRAY {
            property.items()
        } else {
            property
        };
        let name_words = words::split(name);
        let last = name_words
            .last()
            .map(|last| words::singular(last))
            .unwrap_or_default();
        if inner.has_properties() {
            let is_wrapper = is_conversation
                && parent.is_empty()
                && is_in("data attribute payload field node", &last);
            if may_hold_writing && (is_in(CONVERSATIONS, &last) || is_wrapper) {
                find_writing(&inner, &format!("{name}."), true, levels - 1, found);
            }
        } else if inner.likely_types().has(Types::STRING)
            && inner.choices().is_none()
            && inner.format().is_none()
        {
            let is_writing = is_in(ALWAYS_WRITING, &last)
                || (WRITING.contains(&last.as_str())
                    && (is_conversation
                        || any_in(CONVERSATIONS, &name_words)
                            && name_words.len() > 1
                            && !any_in("error failure status", &name_words)
                            && last != "message"));
            let path = format!("{parent}{name}");
            if is_writing && !any_in("error failure", &name_words) && !found.contains(&path) {
                found.push(path);
            }
        }
    }
}
