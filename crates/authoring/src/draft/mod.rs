//! An API to a first draft of its app, by rules alone.

mod left_out;
mod levels;
mod marks;
mod names;
mod order;
mod pick;
mod ranking;

use std::collections::BTreeMap;

use footbridge_api::{Api, Operation, Schemas};
use footbridge_app::inputs::{Inputs, SharedBodies};
use footbridge_app::paging::detect;
use footbridge_app::{
    Action, App, AppSettings, DESCRIPTION_LENGTH, Level, Settings, SourceInfo, text,
};
use footbridge_search::route::Route;
use rayon::prelude::*;

pub use pick::MAX_PICKED;

/// An operation with what every rule needs to know about it.
struct Subject<'a> {
    operation: &'a Operation,
    route: &'a Route,
    inputs: &'a Inputs<'a>,
    graph: &'a Schemas,
}

pub fn draft(api: Api) -> App {
    let graph = &api.schemas;
    let bodies = SharedBodies::default();
    let routes: Vec<_> = api
        .operations
        .par_iter()
        .map(|operation| Route::read(operation, graph))
        .collect();
    let inputs: Vec<_> = api
        .operations
        .par_iter()
        .map(|operation| bodies.inputs(operation, graph))
        .collect();
    let subjects = api.operations.iter().zip(&routes).zip(&inputs);
    let subjects: Vec<_> = subjects
        .map(|((operation, route), inputs)| Subject {
            operation,
            route,
            inputs,
            graph,
        })
        .collect();
    let (mut marks, names) = rayon::join(
        || marks::Marks::new(&subjects),
        || names::of(&subjects, Default::default()),
    );
    let unmarked: Vec<_> = subjects
        .par_iter()
        .zip(names)
        .map(|(subject, name)| settings(subject, name))
        .collect();
    let settings: Vec<_> = subjects
        .iter()
        .zip(unmarked)
        .map(|(subject, settings)| marked(settings, subject, &mut marks))
        .collect();
    let source = SourceInfo {
        name: format!("{:.100}", text::plain(&api.name)).trim().to_owned(),
        description: text::split_at_sentence(&text::plain(&api.description), 1_000)
            .0
            .to_owned(),
        format: api.format,
        base_url: api.base_url,
    };
    let mut app = App {
        settings: AppSettings {
            name: Some(source.name.clone())
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| "API".into()),
            description: source.short_description().to_owned(),
            base_url: source.base_url.clone(),
            needs_review: source.format.starts_with("docs"),
            ..AppSettings::default()
        },
        source,
        schemes: api.schemes,
        actions: api
            .operations
            .into_iter()
            .zip(settings)
            .map(|(operation, settings)| Action {
                operation,
                settings,
            })
            .collect(),
        schemas: api.schemas,
        warnings: api.warnings,
    };
    pick::pick(&mut app, &routes, &bodies);
    app
}

pub(crate) fn usual_level(operation: &Operation, graph: &Schemas) -> Level {
    level_with(operation, &Inputs::new(operation, graph), graph)
}

/// The usual level, for a walk over many operations whose inputs are shared.
pub(crate) fn level_with(operation: &Operation, inputs: &Inputs<'_>, graph: &Schemas) -> Level {
    levels::of(&Subject {
        operation,
        route: &Route::read(operation, graph),
        inputs,
        graph,
    })
}

/// The settings that the rules give one more operation of `app`, under a name that is free.
pub(crate) fn settings_within(app: &App, operation: &Operation) -> Settings {
    let graph = &app.schemas;
    let route = &Route::read(operation, graph);
    let inputs = &Inputs::new(operation, graph);
    let subject = Subject {
        operation,
        route,
        inputs,
        graph,
    };
    let taken = app
        .actions
        .iter()
        .map(|action| action.settings.name.clone())
        .collect();
    let name = names::of(std::slice::from_ref(&subject), taken)
        .pop()
        .unwrap_or_default();
    let mut settings = marked(
        settings(&subject, name),
        &subject,
        &mut marks::Marks::new(std::slice::from_ref(&subject)),
    );
    // An owner id that the app shows elsewhere is one that some action needs.
    settings.hidden.retain(|field| {
        app.actions
            .iter()
            .any(|action| action.settings.hidden.contains(field))
    });
    settings
}

fn marked(settings: Settings, subject: &Subject<'_>, marks: &mut marks::Marks) -> Settings {
    let (hidden, untrusted) = marks.of(subject);
    Settings {
        hidden,
        untrusted,
        shown: marks.shown(subject),
        ..settings
    }
}

fn settings(subject: &Subject<'_>, name: String) -> Settings {
    let level = levels::of(subject);
    let paging = (level == Level::Read)
        .then(|| detect(subject.operation, &subject.inputs.to_slice(), subject.graph))
        .flatten();
    Settings {
        description: description(subject.operation, &name),
        name,
        level,
        left_out: left_out::of(subject, level),
        inputs: BTreeMap::new(),
        hidden: Vec::new(),
        unhidden: Vec::new(),
        shown: Vec::new(),
        preview: None,
        untrusted: Vec::new(),
        order: if level == Level::Read {
            order::newest_first(subject, paging.as_ref())
        } else {
            Default::default()
        },
        paging,
    }
}

fn description(operation: &Operation, name: &str) -> String {
    let (summary, details) = (
        text::plain(&operation.summary),
        text::plain(&operation.description),
    );
    let first = text::sentences(&details).next().unwrap_or_default();
    let says_nothing_new = summary.ends_with("()") || {
        let stems = |text: &str| {
            footbridge_api::words::split(text)
                .iter()
                .map(|word| footbridge_api::words::singular(word))
                .collect::<Vec<_>>()
        };
        let in_first = stems(first);
        !first.is_empty() && stems(&summary).iter().all(|word| in_first.contains(word))
    };
    let whole = match (says_nothing_new, details.is_empty()) {
        (true, _) => details,
        (false, true) => summary,
        (false, false) => format!("{} {details}", text::with_stop(summary)),
    };
    match text::shorten(whole.trim(), DESCRIPTION_LENGTH) {
        short if short.is_empty() => undescribed(operation, name),
        short => short,
    }
}

/// What stands for a description where the docs give none.
pub(crate) fn undescribed(operation: &Operation, name: &str) -> String {
    let mut words = name.replace('_', " ");
    words
        .get_mut(..1)
        .into_iter()
        .for_each(str::make_ascii_uppercase);
    format!("{words} ({} {:.300}).", operation.method, operation.path)
}
