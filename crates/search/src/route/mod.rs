//! What an operation does, and to which thing, as far as its path, id and summary say.
//!
//! Names, levels, picking and search all start from this one reading.

mod suppliers;
pub mod verbs;

use footbridge_api::words::{self, is_in};
use footbridge_api::{Operation, Part, Schemas, Template};
use footbridge_app::paging::list_in;
use lazy_regex::{regex_is_match, regex_replace_all};

pub use suppliers::Suppliers;

/// Path segments that say nothing about the thing.
const NOISE: &str = "api apis rest json xml yaml php aspx do latest";
/// First segments that stand for whoever is signed in.
const MINE: &str = "me my user current self myself";
/// Last segments of paths such as `users.info`, which mean a verb.
const VERB_NOUNS: [(&str, &str); 3] = [("info", "get"), ("new", "create"), ("all", "list")];
const ARTICLES: &str = "a an the all one your this any some multiple several specific existing new";
const SHORT_FORMS: [(&str, &str); 4] = [
    ("repo", "repository"),
    ("org", "organization"),
    ("app", "application"),
    ("msg", "message"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    List,
    Search,
    Get,
    Create,
    Update,
    Delete,
    Other,
}

/// A path segment that names something.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub words: Vec<String>,
    /// The placeholders that follow it.
    pub inputs: Vec<String>,
}

impl Step {
    pub fn thing(&self) -> String {
        thing(&self.words)
    }

    /// Whether it stands for whoever is signed in.
    pub fn is_me(&self) -> bool {
        self.inputs.is_empty() && self.words.iter().all(|word| is_in(MINE, word))
    }
}

/// One spelling for a thing: `pullRequests` and `pull-request` are `pull_request`.
pub fn thing(words: &[String]) -> String {
    let one = |word: &String| {
        let word = words::singular(word);
        SHORT_FORMS
            .iter()
            .find(|(short, _)| *short == word)
            .map_or(word, |(_, long)| (*long).to_owned())
    };
    words.iter().map(one).collect::<Vec<_>>().join("_")
}

#[derive(Debug, Clone)]
pub struct Route {
    /// The nouns, without a verb at the end.
    pub steps: Vec<Step>,
    /// The path's last segment, where that starts with a verb.
    pub action: Vec<String>,
    /// Every word of the path's fixed text, and of its placeholders.
    pub path_words: Vec<String>,
    pub input_words: Vec<String>,
    pub ends_with_input: bool,
    /// The path is about whoever is signed in.
    pub is_mine: bool,
    /// The path is a method's name, as `/users.info` is.
    pub is_remote_call: bool,
    /// The words of the operation's id, without what a generator added.
    pub id: Vec<String>,
    /// The words of the summary's first sentence.
    pub summary: Vec<String>,
    pub answers_list: Option<bool>,
    pub kind: Kind,
}

impl Route {
    pub fn read(operation: &Operation, graph: &Schemas) -> Self {
        let template = Template::parse(&operation.path);
        let mut steps = steps(&template);
        let path_words: Vec<_> = steps.iter().flat_map(|step| step.words.clone()).collect();
        let is_get = matches!(operation.method.as_str(), "GET" | "HEAD");
        let (id, summary) = (id_words(operation), summary_words(operation));
        let is_remote_call = steps.len() > 1
            && operation.path.rsplit('/').next().is_some_and(|last| {
                last.split('.')
                    .skip(1)
                    .any(|piece| !is_in(NOISE, piece) && !piece.contains('{'))
            });
        let is_noun = !is_remote_call
            && steps.last().is_some_and(|last| {
                is_called_a_noun(&last.words, &id, &summary, &operation.method)
            });
        let action = if is_noun {
            Vec::new()
        } else {
            take_action(&mut steps, is_get, is_remote_call)
        };
        let is_mine = steps.iter().take(2).any(Step::is_me);
        let answer = operation
            .response
            .as_ref()
            .and_then(|response| response.schema)
            .map(|id| graph.combined(id));
        let is_described = |answer: &footbridge_api::Combined<'_>| {
            answer.has_properties() || list_in(answer).is_some()
        };
        let mut route = Self {
            input_words: template.path_inputs().flat_map(words::split).collect(),
            ends_with_input: template.ends_with_input(),
            id,
            summary,
            is_remote_call,
            answers_list: answer
                .filter(is_described)
                .map(|answer| list_in(&answer).is_some()),
            kind: Kind::Other,
            steps,
            action,
            path_words,
            is_mine,
        };
        route.kind = route.kind(&operation.method);
        route
    }

    /// What the operation acts on.
    pub fn thing(&self) -> String {
        let object = self.action.get(1..).filter(|rest| {
            rest.first()
                .is_some_and(|word| !is_in("by for to as all", word))
        });
        match object {
            Some(object) => thing(object),
            None => self
                .steps
                .last()
                .map(Step::thing)
                .map(|own| {
                    if is_in(MINE, &own) {
                        "user".into()
                    } else {
                        own
                    }
                })
                .unwrap_or_default(),
        }
    }

    pub fn path_verb(&self) -> Option<&str> {
        self.action.first().map(String::as_str)
    }

    /// Where the id's verb stands. A word that can be a noun gives way to a later plain verb.
    pub fn id_verb_at(&self) -> Option<usize> {
        let is_own_verb = |word: &String| self.path_verb() == Some(word);
        let is_noun_here = |word: &String| {
            self.steps
                .iter()
                .any(|step| step.words.iter().any(|own| words::singular(own) == *word))
        };
        let plain = |skip_nouns: bool| {
            self.id
                .iter()
                .position(|word| verbs::is_plain_verb(word) && !(skip_nouns && is_noun_here(word)))
        };
        let leads = self
            .id
            .first()
            .is_some_and(|word| verbs::is_verb(word) && !is_noun_here(word));
        match plain(true) {
            _ if self.id.get(1).is_some_and(|joint| is_in("and or", joint))
                && plain(false) == Some(0) =>
            {
                Some(0)
            }
            Some(at)
                if leads && at + 1 < self.id.len() && self.id.first().is_some_and(is_own_verb) =>
            {
                Some(0)
            }
            Some(at) if !leads || at + 1 == self.id.len() || !is_in("post", self.id.first()?) => {
                Some(at)
            }
            _ if leads => Some(0),
            _ => self.id.iter().position(is_own_verb).or(plain(false)),
        }
    }

    pub fn id_verb(&self) -> Option<&str> {
        self.id.get(self.id_verb_at()?).map(String::as_str)
    }

    /// The verbs that the summary starts with: one, or several as in "Add or remove".
    pub fn summary_verbs(&self) -> Vec<String> {
        let is_filler = |word: &&String| {
            is_in(
                "this endpoint method operation will can you to use used allows lets bulk batch",
                word,
            ) || word.ends_with("ly")
        };
        let mut words = self.summary.iter().skip_while(is_filler).peekable();
        let mut found: Vec<String> = Vec::new();
        let mut is_joined = false;
        while let Some(word) = words.next() {
            if !found.is_empty() && is_in("or and", word) {
                is_joined = true;
                continue;
            }
            let Some(verb) = verbs::base(word) else { break };
            let next = words.peek().map_or("", |next| next.as_str());
            let is_in_series = is_in("or and", next) || is_joined;
            // `Updates` alone, and `Transfer history`, are nouns.
            let is_verb_here = is_in(ARTICLES, next)
                || (verbs::is_plain_verb(&verb) && (*word == verb || !next.is_empty()));
            if !is_verb_here || (!found.is_empty() && !is_in_series) {
                break;
            }
            found.push(verb);
        }
        found
    }

    fn kind(&self, method: &str) -> Kind {
        let summary = self.summary_verbs().into_iter().next();
        let said = self
            .id_verb()
            .filter(|verb| !verb.eq_ignore_ascii_case(method))
            .or(summary.as_deref());
        let is_plural = self
            .steps
            .last()
            .and_then(|step| step.words.last())
            .is_some_and(|word| words::is_plural(word));
        let is_many = !self.ends_with_input
            && (said == Some("list")
                || self.answers_list.unwrap_or(is_plural)
                || (is_plural && said.is_none()));
        match (method, self.path_verb().or(said).unwrap_or_default()) {
            ("DELETE", _) => Kind::Delete,
            (_, verb)
                if is_in("search find query lookup filter", verb)
                    && (self.path_verb().is_some()
                        || (is_many && self.id.last().is_none_or(|last| last != "all"))) =>
            {
                Kind::Search
            }
            ("GET", "list") if self.path_verb().is_some() => Kind::List,
            ("GET", verb) if self.path_verb().is_some() && !is_in(verbs::READS, verb) => {
                Kind::Other
            }
            ("GET", _) if is_many && self.path_verb() != Some("get") => Kind::List,
            ("GET", _) => Kind::Get,
            ("POST" | "PUT" | "PATCH", verb) => match verb {
                "list" => Kind::List,
                "get" | "fetch" | "retrieve" => Kind::Get,
                _ if is_in(verbs::REMOVALS, verb) => Kind::Delete,
                _ if is_in(verbs::UPDATES, verb) => Kind::Update,
                _ if is_in(verbs::CREATES, verb) => Kind::Create,
                _ if self.path_verb().is_some() => Kind::Other,
                _ if method == "POST" && !self.ends_with_input => Kind::Create,
                _ => Kind::Update,
            },
            _ => Kind::Other,
        }
    }
}

pub fn is_version(word: &str) -> bool {
    word.starts_with(|first: char| first == 'v' || first.is_ascii_digit())
        && regex_is_match!(r"^(v[0-9]+((alpha|beta)[0-9]*)?|[0-9]+)$", word)
}

fn steps(template: &Template) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    // `/index.php?action=delete` says in its query what other APIs say in the path.
    let in_query = template
        .query
        .iter()
        .filter(|(key, _)| is_in("action method op cmd command do", &key.to_lowercase()));
    for part in template
        .segments
        .iter()
        .flatten()
        .chain(in_query.flat_map(|(_, value)| value.iter().flatten()))
    {
        match part {
            Part::Input { name, .. } => steps
                .last_mut()
                .into_iter()
                .for_each(|step| step.inputs.push(name.clone())),
            Part::Text(text) => {
                for piece in text.split(['.', ':']) {
                    let words = words::split(&deunicode::deunicode(piece));
                    let is_noise = |word: &String| {
                        is_version(word)
                            || (is_in(NOISE, word) && (word != "latest" || steps.is_empty()))
                    };
                    if !words.iter().all(is_noise) {
                        steps.push(Step {
                            words,
                            inputs: Vec::new(),
                        });
                    }
                }
            }
        }
    }
    steps
}

/// Whether the docs put a verb of their own to a segment that could be one: `/move`, which `move_list`
/// lists, or `/PayRuns`, which `createPayRun` adds to.
fn is_called_a_noun(segment: &[String], id: &[String], summary: &[String], method: &str) -> bool {
    let Some(first) = segment.first().filter(|first| !is_in(verbs::READS, first)) else {
        return false;
    };
    let is_own_verb = |word: &String| word != first && !word.eq_ignore_ascii_case(method);
    let says = |table: &str| {
        id.first()
            .into_iter()
            .chain(id.last())
            .chain(summary.first())
            .any(|word| is_own_verb(word) && is_in(table, word))
    };
    let is_compound = segment.len() > 1 && !is_in(verbs::REMOVALS, first);
    match method {
        _ if is_compound && segment.last().is_some_and(|last| last == "as") => true,
        "GET" => !verbs::is_sure_change(first) && says("list retrieve"),
        _ => {
            is_compound
                && segment.last().is_some_and(|last| words::is_plural(last))
                && id.contains(first)
                && says("create update")
        }
    }
}

/// Takes the last step off where it is a verb and not a thing.
fn take_action(steps: &mut Vec<Step>, is_get: bool, is_remote_call: bool) -> Vec<String> {
    let has_parent = steps.len() > 1;
    let Some(Step { words, inputs }) = steps.last_mut() else {
        return Vec::new();
    };
    if words.len() > 1 && words.first().is_some_and(|word| is_in("batch bulk", word)) {
        words.remove(0);
    }

    if let ([word], true) = (words.as_mut_slice(), is_remote_call)
        && let Some((_, verb)) = VERB_NOUNS.iter().find(|(noun, _)| noun == word)
    {
        *word = (*verb).to_owned();
    }
    let is_collection = words.last().is_some_and(|last| words::is_plural(last));
    let is_action = words.first().is_some_and(|first| match words.len() {
        1 if verbs::is_plain_verb(first) => {
            inputs.is_empty() || verbs::is_sure_change(first) || first == "get"
        }
        1 if is_remote_call => verbs::is_verb(first) || (!is_get && !is_collection),
        1 => {
            !is_get
                && inputs.is_empty()
                && has_parent
                && verbs::is_verb(first)
                && !is_in("comment tag link order request book issue call post", first)
        }
        _ if is_collection && !is_remote_call => {
            is_in("get list find", first) || verbs::is_sure_change(first)
        }
        _ => verbs::is_plain_verb(first) || (is_remote_call && verbs::is_verb(first)),
    });
    if is_action {
        steps.pop().map(|step| step.words).unwrap_or_default()
    } else {
        Vec::new()
    }
}

fn id_words(operation: &Operation) -> Vec<String> {
    let Some(id) = operation
        .id
        .as_deref()
        .and_then(|id| id.get(..id.floor_char_boundary(300)))
    else {
        return Vec::new();
    };
    if regex_is_match!(
        r"^(?i-u)[0-9a-f-]{16,}$|^(op|operation|endpoint|route)?[_-]?[0-9]+$",
        id
    ) {
        return Vec::new();
    }
    // A class's namespace, or the method in capitals, only pads it.
    let id = id.rsplit('\\').next().unwrap_or(id);
    let bare = id
        .strip_prefix(&operation.method)
        .and_then(|rest| rest.strip_prefix(['_', '-', ' ']));
    let id = bare
        .filter(|rest| {
            words::split(rest)
                .first()
                .is_some_and(|word| verbs::is_plain_verb(word))
        })
        .unwrap_or(id);
    // One generator appends the path and the method, another only the method.
    let path = operation
        .path
        .replace(|letter: char| !letter.is_alphanumeric(), "_");
    let id = id
        .strip_suffix(&format!("{path}_{}", operation.method.to_lowercase()))
        .unwrap_or(id);
    let id = regex_replace_all!(
        r"Using(GET|POST|PUT|PATCH|DELETE|HEAD)(_[0-9]+)?$|_[0-9]$",
        id,
        ""
    );
    let mut words = words::split(&deunicode::deunicode(&id));
    words.retain(|word| !is_in("controller handler", word));
    words.dedup_by(|verb, before| {
        before == "un" && {
            before.push_str(verb);
            true
        }
    });
    words
}

fn summary_words(operation: &Operation) -> Vec<String> {
    let written = if operation.summary.is_empty() {
        &operation.description
    } else {
        &operation.summary
    };
    let start = written
        .get(..written.floor_char_boundary(160))
        .unwrap_or_default();
    let start = if start.contains('<') {
        regex_replace_all!(r"<[^>]*>", start, " ")
    } else {
        start.into()
    };
    words::split(
        start
            .trim()
            .split(['\n'])
            .next()
            .unwrap_or_default()
            .split(". ")
            .next()
            .unwrap_or_default(),
    )
}
