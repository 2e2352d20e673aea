//! Changes to how an action signs in.

use footbridge_api::{Api, Operation};
use footbridge_app::{App, Auth};
use footbridge_engine::{SignIn, sign_in_ways};

use super::finder::{Finder, Resolution};
use crate::drift::finding::{Kind, Part};

pub(super) fn compare(finder: &mut Finder<'_, '_>, new: &Operation) {
    if let Some(message) = change(finder.app, &finder.action.operation, finder.docs, new) {
        finder.add(
            Kind::SignInChanged,
            Resolution::Update(Part::SignIn),
            &message,
        );
    }
}

/// What the new operation asks for that the old one did not, in words.
fn change(app: &App, old: &Operation, docs: &Api, new: &Operation) -> Option<String> {
    let ways = sign_in_ways(&docs.schemes, new);
    let documented = SignIn::plan(&Auth::Declared, &docs.schemes, new, &[]).carriers;
    let is_public =
        docs.schemes.is_empty() || documented.is_empty() || ways.iter().any(Vec::is_empty);
    if is_public {
        return None;
    }
    let places: Vec<_> = documented
        .iter()
        .map(|carrier| format!("the {} {}", carrier.place.as_str(), carrier.name))
        .collect();
    let places = places.join(" and ");
    if was_public(app, old) && !ways.is_empty() {
        return Some(format!("It now needs signing in, with {places}."));
    }

    let sent = SignIn::plan(&app.settings.auth, &app.schemes, old, &[]).carriers;
    let mut accepted = ways.iter().chain([&documented]);
    let still_works = accepted.any(|way| way.iter().all(|carrier| sent.contains(carrier)));
    if !still_works && documented != SignIn::plan(&Auth::Declared, &app.schemes, old, &[]).carriers
    {
        return Some(format!(
            "It is now signed in to in another way, with {places}."
        ));
    }

    let scopes = added_scopes(old, new)?;
    Some(format!("It now needs the scopes {}.", scopes.join(", ")))
}

fn was_public(app: &App, old: &Operation) -> bool {
    match &old.security {
        Some(ways) => ways.is_empty() || ways.iter().any(Vec::is_empty),
        None => app.schemes.is_empty(),
    }
}

/// The fewest further scopes that one way to sign in needs. Where the old docs named no scope,
/// nothing is known about those that the credential has.
fn added_scopes(old: &Operation, new: &Operation) -> Option<Vec<String>> {
    let had = scopes_by_way(old).concat();
    if had.is_empty() {
        return None;
    }
    let mut ways = scopes_by_way(new);
    for scopes in &mut ways {
        scopes.retain(|scope| !had.contains(scope));
    }
    let fewest = ways.into_iter().min_by_key(Vec::len);
    fewest.filter(|scopes| !scopes.is_empty())
}

fn scopes_by_way(operation: &Operation) -> Vec<Vec<String>> {
    let mut ways = Vec::new();
    for way in operation.security.iter().flatten() {
        ways.push(
            way.iter()
                .flat_map(|scheme| scheme.scopes.clone())
                .collect(),
        );
    }
    ways
}
