//! What a name says of its value, and what the value must look like to bear that out.

use lazy_regex::regex_is_match;

use crate::fields::{FieldSet, Trail};
use crate::roles::Role;
use crate::tree::{Kind, Tree};
use crate::{names, telltales};

/// The shortest storage key: 32 bytes in base64.
const STORAGE_KEY_LENGTH: usize = 44;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Nothing,
    Secret,
    /// A key that its name does not explain, such as `MAILER_KEY`.
    SomeKey,
    Authorization,
    Webhook,
    /// A record of nothing but secrets.
    Store,
}

#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub(super) meaning: Meaning,
    pub(super) role: Role,
    /// The owner hides a field of this name somewhere.
    pub(super) may_be_hidden: bool,
    /// In ordinary surroundings no rule can touch a field of this name.
    pub(super) is_plain: bool,
}

impl Meaning {
    fn of(name: &str) -> Self {
        if names::is_secret_store(name) {
            Self::Store
        } else if !names::has_hint(name) {
            Self::Nothing
        } else if names::is_secret(name) {
            Self::Secret
        } else if names::ends_with(name, "authorization") {
            Self::Authorization
        } else if names::is_some_key(name) {
            Self::SomeKey
        } else if names::is_webhook_address(name) {
            Self::Webhook
        } else {
            Self::Nothing
        }
    }
}

impl Verdict {
    pub fn of(name: &str, hidden: &FieldSet) -> Self {
        let meaning = Meaning::of(name);
        let role = Role::of(name);
        let may_be_hidden = hidden.has_name(name);
        let is_plain = meaning == Meaning::Nothing && role == Role::None && !may_be_hidden;
        Self {
            meaning,
            role,
            may_be_hidden,
            is_plain,
        }
    }

    /// Whether the name alone can make a value go.
    pub fn is_suspect(self) -> bool {
        self.meaning != Meaning::Nothing || self.may_be_hidden
    }

    /// `is_label` says that the name was itself a value, as in a pair of name and value.
    pub(super) fn is_secret<'t, T: Tree<'t>>(
        self,
        trail: &Trail<'_>,
        value: &T,
        is_label: bool,
    ) -> bool {
        let text = value.text().unwrap_or_default();
        match self.meaning {
            Meaning::Nothing => false,
            // As a record, a store keeps the names of its entries.
            Meaning::Store => text.starts_with('{'),
            Meaning::Secret => !is_namesake(trail, text),
            Meaning::SomeKey => {
                let is_setting = is_label
                    || value.is_setting()
                    || names::is_variable(trail.name)
                    || trail
                        .parent
                        .is_some_and(|parent| names::holds_settings(parent.name));
                (is_setting && telltales::looks_random(text) && !text.contains("://"))
                    || is_encoded_key(trail.name, text)
            }
            Meaning::Authorization
                if !text.is_empty() && (is_label || value.is_setting() || is_header(trail)) =>
            {
                true
            }
            Meaning::Authorization if value.kind() == Kind::List => {
                value.items().iter().filter_map(Tree::text).any(is_sign_in)
            }
            Meaning::Authorization => is_sign_in(text),
            Meaning::Webhook => telltales::is_address_with_key(text),
        }
    }
}

fn is_header(trail: &Trail<'_>) -> bool {
    trail
        .parent
        .is_some_and(|parent| names::ends_with(parent.name, "headers"))
}

/// A payment's authorization is an id with a prefix, or a short code.
fn is_sign_in(text: &str) -> bool {
    text.contains(' ')
        || (telltales::is_opaque(text) && !regex_is_match!(r"^[a-z]{2,8}_[A-Za-z0-9]+$", text))
}

/// A storage account has a primary and a secondary key. A registry's `auth` is a login in base64.
fn is_encoded_key(name: &str, text: &str) -> bool {
    if name == "auth" {
        return regex_is_match!(r"^[A-Za-z0-9+/]+=*$", text) && telltales::looks_random(text);
    }
    text.len() >= STORAGE_KEY_LENGTH
        && text.ends_with('=')
        && telltales::is_opaque(text)
        && regex_is_match!(r"^(?i-u)(primary|secondary)", name)
}

/// Several words or amounts, as in `1/2 tsp, to taste`. No salt and no cookie is written so.
fn is_phrase(text: &str) -> bool {
    text.contains(' ')
        && text.split(' ').all(|word| {
            regex_is_match!(
                r"^\(?(?:\p{L}[\p{Ll}-]*|[\p{N}./]{1,4}[a-z]{0,4})[,.)]?$",
                word
            )
        })
}

/// Whether the value shows that a secret's name is meant in its other sense.
fn is_namesake(trail: &Trail<'_>, text: &str) -> bool {
    let is_named = |word: &str| trail.name.eq_ignore_ascii_case(word);
    if is_named("pin") {
        // India's postal code.
        let is_address =
            |name| names::ends_with(name, "address") || names::ends_with(name, "addresses");
        regex_is_match!(r"^[1-9][0-9]{2} ?[0-9]{3}$", text)
            && trail.parent.is_some_and(|parent| is_address(parent.name))
    } else if is_named("salt") {
        // An amount in a recipe.
        regex_is_match!(r"^[0-9]{1,3}(?:[.,/][0-9]{1,3})?(?: ?m?g| [a-z ]+)?$", text)
            || is_phrase(text)
    } else if is_named("cookie") || is_named("cookies") {
        is_phrase(text)
    } else if names::ends_with(trail.name, "_pass") {
        // Where a web server passes a request on to: an address, or a name that ends the directive.
        regex_is_match!(
            r"^(?:[a-z]+://|unix:/|[a-z0-9.-]+\.[a-z0-9]+:[0-9]{2,5};?$)",
            text
        ) || (is_named("proxy_pass") && regex_is_match!(r"^\$?[a-z0-9_.:-]+;$", text))
    } else if is_named("pwd") {
        // A shell's working folder.
        trail.name == "PWD" && text.starts_with('/')
    } else {
        (is_named("credential") || is_named("credentials")) && names::are_degrees(text)
    }
}
