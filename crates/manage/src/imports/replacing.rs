//! What an app keeps when its source is replaced.

use footbridge_app::{App, AppSettings};

use crate::apps::move_to;

/// Gives `new` what the owner set for the app as a whole, and the ids by which agents and tests
/// know its actions. What the old source said is not kept.
pub(super) fn carry_settings(old: &App, new: &mut App) {
    new.take_over_ids(old);
    let fresh = std::mem::replace(&mut new.settings, old.settings.clone());
    let AppSettings {
        name,
        description,
        auth,
        base_url,
        needs_review,
        ..
    } = fresh;
    if old.settings.name == old.source.name {
        new.settings.name = name;
    }
    if old.settings.description == old.source.short_description() {
        new.settings.description = description;
    }
    // The owner's sign-in may name a scheme that the new source lacks.
    if old.settings.auth.validate(&new.schemes).is_err() {
        new.settings.auth = auth;
    }
    new.settings.needs_review = needs_review;

    let source_has_address = base_url.as_ref().is_some_and(|url| url.contains("://"));
    let owner_set_address = old.settings.base_url != old.source.base_url;
    new.settings.base_url = base_url;
    if (owner_set_address || !source_has_address)
        && let Some(address) = &old.settings.base_url
        && let Ok(address) = address.parse()
    {
        move_to(new, &address);
    }
}
