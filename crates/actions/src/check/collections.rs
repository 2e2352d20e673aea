//! Objects and arrays.

use footbridge_api::{Combined, Json, Others, Rule, SchemaId};
use rustc_hash::FxHashSet;

use super::{Checker, Step, numbers, problem, takes_null};
use crate::words;

impl Checker<'_> {
    pub(super) fn check_object<'v>(&mut self, value: &Json<'v>, schema: &Combined<'_>) -> Option<Json<'v>> {
        let (graph, properties, required) = (schema.graph(), schema.properties(), schema.required());
        self.steps += properties.len() / 8;
        let mut changes = Vec::new();
        let mut given = FxHashSet::default();
        for (at, (name, member)) in value.members().iter().enumerate() {
            let mut ids = properties.get(&**name).cloned().unwrap_or_default();
            ids.extend(self.pattern_schemas(name, schema));
            self.path.push(Step::Field(name.to_string()));
            if ids.is_empty() && !required.contains(&**name) {
                let known = properties.keys().copied();
                ids.push(self.unlisted(name, schema, known.filter(|known| value.get(known).is_none())));
            }
            let property = graph.combine(&ids);
            if member.is_null() && !takes_null(&property) && !required.contains(&**name) {
                changes.push((at, None));
            } else {
                given.insert(&**name);
                changes.extend(self.check(member, &property).map(|converted| (at, Some(converted))));
            }
            self.path.pop();
        }
        for name in required.iter().filter(|name| !given.contains(**name)) {
            if !properties.get(name).is_some_and(|ids| graph.combine(ids).is_read_only()) {
                self.at(Step::Field((*name).to_owned()), |checker| checker.refuse("is required"));
            }
        }
        for rule in schema.rules() {
            match rule {
                Rule::MinProperties(least) if given.len() < *least => {
                    self.refuse(format!("must have at least {least} fields"));
                }
                Rule::MaxProperties(most) if given.len() > *most => {
                    self.refuse(format!("must have at most {most} fields"));
                }
                Rule::PropertyNames(id) => {
                    for (name, _) in value.members() {
                        let step = Step::Field(format!("{name} (as a name)"));
                        self.at(step, |checker| checker.check(&Json::string(&**name), &graph.combined(*id)));
                    }
                }
                _ => {}
            }
        }
        if changes.is_empty() {
            return None;
        }
        let mut changes = changes.into_iter().peekable();
        let members = value.members().iter().enumerate().filter_map(|(at, (name, member))| {
            let changed = changes.next_if(|(changed, _)| *changed == at).map(|(_, change)| change);
            Some((name.clone(), changed.unwrap_or_else(|| Some(member.clone()))?))
        });
        Some(Json::Object(members.collect()))
    }

    fn pattern_schemas(&self, name: &str, schema: &Combined<'_>) -> Vec<SchemaId> {
        let matching = |rule: &Rule| match rule {
            Rule::PatternProperty(pattern, id) if self.patterns.matches(pattern, name) != Some(false) => {
                Some(*id)
            }
            _ => None,
        };
        schema.rules().filter_map(matching).collect()
    }

    /// Most APIs ignore a field that they do not know, so a misspelt one would be lost in silence.
    fn unlisted<'k>(
        &mut self,
        name: &str,
        schema: &Combined<'_>,
        unused: impl Iterator<Item = &'k str>,
    ) -> SchemaId {
        let others = schema.others();
        if let Others::Allowed(id) = others {
            return id;
        }
        let is_guess = others == Others::Unsaid;
        if is_guess && (!schema.has_properties() || schema.members().any(|member| member.has_subtypes)) {
            return SchemaId::ANY;
        }
        let unused: Vec<_> = unused.collect();
        self.steps += unused.len();
        let meant = words::nearest(name, unused).map(|meant| format!(" (did you mean {meant}?)"));
        if meant.is_some() || !is_guess {
            let fields = problem::listed(schema.properties().keys());
            self.refuse(format!("is not a field{}. The fields are: {fields}", meant.unwrap_or_default()));
            if let Some(problem) = self.problems.last_mut() {
                problem.is_guess = is_guess;
            }
        }
        SchemaId::ANY
    }

    pub(super) fn check_array<'v>(&mut self, items: &[Json<'v>], schema: &Combined<'_>) -> Option<Json<'v>> {
        let graph = schema.graph();
        let each = schema.items();
        let leading =
            schema.rules().find_map(|rule| if let Rule::PrefixItems(ids) = rule { Some(ids) } else { None });
        let mut converted: Option<Vec<_>> = None;
        for (at, item) in items.iter().enumerate() {
            let own = leading.and_then(|ids| ids.get(at)).map(|id| graph.combined(*id));
            let changed =
                self.at(Step::Item(at), |checker| checker.check(item, own.as_ref().unwrap_or(&each)));
            if let Some(changed) = changed
                && let Some(slot) = converted.get_or_insert_with(|| items.to_vec()).get_mut(at)
            {
                *slot = changed;
            }
        }
        let items = converted.as_deref().unwrap_or(items);
        for rule in schema.rules() {
            match rule {
                Rule::MinItems(least) if items.len() < *least => {
                    self.refuse(format!("must have at least {least} items"))
                }
                Rule::MaxItems(most) if items.len() > *most => {
                    self.refuse(format!("must have at most {most} items, not {}", items.len()));
                }
                Rule::UniqueItems => {
                    let mut seen = std::collections::HashSet::new();
                    if let Some(item) = items.iter().find(|item| !seen.insert(numbers::canonical(item))) {
                        self.refuse(format!("must not repeat {}", problem::quoted(item)));
                    }
                }
                Rule::Contains { schema, min, max } => {
                    let wanted = graph.combined(*schema);
                    let count = items.iter().filter(|item| self.fits(item, &wanted)).count();
                    if count < *min || max.is_some_and(|max| count > max) {
                        let most = max.map(|max| format!(" and at most {max}")).unwrap_or_default();
                        self.refuse(format!(
                            "must have at least {min}{most} items of the kind that its docs describe"
                        ));
                    }
                }
                _ => {}
            }
        }
        converted.map(Json::Array)
    }
}
