//! What would make an API easier for agents, most useful first.

use indexmap::IndexMap;
use serde::Serialize;

use crate::route::{Kind, Route};
use crate::{Compiled, Release, draft, words};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Advice {
    pub kind: &'static str,
    pub message: &'static str,
    /// The actions that it is about, each with any detail.
    pub about: Vec<String>,
}

impl Release {
    /// About the actions that are on.
    pub fn advice(&self) -> Vec<Advice> {
        let on = self.app().actions.iter().enumerate().filter(|(_, action)| action.settings.is_on());
        let on: Vec<_> = on.filter_map(|(at, _)| self.compiled(at)).collect();
        let those = |test: fn(&Compiled) -> bool| {
            on.iter().filter(|action| test(action)).map(|action| action.name().to_owned()).collect()
        };
        let advice = [
            (
                "no_description",
                "These have no description, so an agent chooses them by name alone. Say in a sentence what each does.",
                those(has_no_description),
            ),
            (
                "look_alike",
                "These are described alike, so an agent may mix them up. Say when to use which.",
                look_alikes(&on),
            ),
            (
                "unpaged_list",
                "These lists have no paging, so a long one can pass the limit on an answer's size.",
                those(is_unpaged_list),
            ),
            (
                "undescribed_inputs",
                "These have inputs with no description, so an agent guesses their values.",
                on.iter().filter_map(|action| undescribed_inputs(action)).collect(),
            ),
        ];
        advice
            .into_iter()
            .map(|(kind, message, about)| Advice { kind, message, about })
            .filter(|advice| !advice.about.is_empty())
            .collect()
    }
}

fn has_no_description(action: &Compiled) -> bool {
    action.action().settings.description == draft::undescribed(&action.action().operation, action.name())
}

fn look_alikes(actions: &[&Compiled]) -> Vec<String> {
    let mut alike = IndexMap::<_, Vec<_>>::new();
    for action in actions {
        let mut words = words::split(&action.action().settings.description);
        words.retain(|word| !words::is_in("a an the of for all", word));
        words.sort();
        alike.entry(words).or_default().push(action.name());
    }
    alike.into_values().filter(|names| names.len() > 1).map(|names| names.join(" and ")).collect()
}

fn is_unpaged_list(action: &Compiled) -> bool {
    let crate::Action { operation, settings } = action.action();
    settings.paging.is_none() && Route::read(operation, &action.app.schemas).kind == Kind::List
}

fn undescribed_inputs(action: &Compiled) -> Option<String> {
    let (crate::Action { operation, settings }, graph) = (action.action(), &action.app.schemas);
    let bare = action.slots.iter().filter(|slot| {
        slot.input.description(operation, graph).is_empty()
            && slot.input.schema(graph).choices().is_none()
            && settings.inputs.get(&slot.input.key()).is_none_or(|own| own.description.is_none())
    });
    let names: Vec<_> = bare.filter(|slot| slot.is_listed()).map(|slot| slot.name()).collect();
    (!names.is_empty()).then(|| format!("{} ({})", action.name(), crate::check::listed(names)))
}
