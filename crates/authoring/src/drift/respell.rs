//! Undoes changes in the docs that leave every request as it was.

use std::collections::HashSet;

use footbridge_api::{Api, Operation, Place, Template};
use footbridge_app::App;

use super::address::path_of;

/// Where a base path has only moved between the address and the paths, moves it back.
pub(super) fn keep_base_path(app: &App, docs: &mut Api) {
    let old_base = path_of(app.source.base_url.as_deref().unwrap_or_default());
    let new_base = path_of(docs.base_url.as_deref().unwrap_or_default());
    if old_base == new_base {
        return;
    }
    let mut paths = Vec::new();
    for operation in &docs.operations {
        let whole = format!("{new_base}{}", operation.path);
        match whole.strip_prefix(&old_base) {
            Some(path) if path.starts_with('/') => paths.push(path.to_owned()),
            _ => return,
        }
    }
    if !matches_more_actions(app, docs, &paths) {
        return;
    }
    for (operation, path) in docs.operations.iter_mut().zip(paths) {
        if operation.server.is_none() {
            operation.path = path;
        }
    }
    let address = docs.base_url.take().unwrap_or_default();
    let origin = address.trim_end_matches(&new_base);
    docs.base_url = Some(format!("{origin}{old_base}"));
}

/// Whether the app has more of the docs' operations at `paths` than at their own paths.
fn matches_more_actions(app: &App, docs: &Api, paths: &[String]) -> bool {
    let known: HashSet<_> = app
        .actions
        .iter()
        .map(|action| action.operation.identity())
        .collect();
    let is_known = |method: &str, path: &str| {
        let operation = Operation::<()> {
            method: method.to_owned(),
            path: path.to_owned(),
            ..Operation::default()
        };
        known.contains(&operation.identity())
    };
    let mut as_written = 0;
    let mut when_moved = 0;
    for (operation, path) in docs.operations.iter().zip(paths) {
        as_written += usize::from(is_known(&operation.method, &operation.path));
        when_moved += usize::from(is_known(&operation.method, path));
    }
    when_moved > as_written
}

/// A placeholder's name, and the case of a header's, are not on the wire. Arguments and settings go
/// by the old ones.
pub(super) fn keep_names(old: &Operation, new: &mut Operation) {
    keep_placeholder_names(old, new);
    keep_header_names(old, new);
}

fn keep_placeholder_names(old: &Operation, new: &mut Operation) {
    let before = Template::parse(&old.path);
    let after = Template::parse(&new.path);
    let is_renamed = before.path_inputs().count() == after.path_inputs().count()
        && before.path_inputs().ne(after.path_inputs())
        && old.identity() == new.identity();
    if !is_renamed {
        return;
    }
    for parameter in &mut new.parameters {
        let mut names = after.path_inputs().zip(before.path_inputs());
        if parameter.place == Place::Path
            && let Some((_, old_name)) = names.find(|(new_name, _)| *new_name == parameter.name)
        {
            old_name.clone_into(&mut parameter.name);
        }
    }
    let last_slash = if new.path.ends_with('/') { "/" } else { "" };
    new.path = format!("{}{last_slash}", old.path.trim_end_matches('/'));
}

fn keep_header_names(old: &Operation, new: &mut Operation) {
    for header in &mut new.parameters {
        if header.place != Place::Header {
            continue;
        }
        let known = old.parameters.iter().find(|known| {
            known.place == Place::Header && known.name.eq_ignore_ascii_case(&header.name)
        });
        if let Some(known) = known {
            header.name.clone_from(&known.name);
        }
    }
}
