//! Secrets in addresses, and the signed links that stay whole because they are what was asked for.

use std::ops::Range;

use footbridge_api::words;
use lazy_regex::{regex, regex_is_match};

use crate::fields::Trail;
use crate::{names, telltales};

/// A field with one of these words holds a link that was made to be handed out.
const TRANSFERS: &str = "download upload signed presigned location";

/// A field whose name has only these words holds the link to a record's own content.
const CONTENT_LINKS: &str = "url uri href link src file attachment content media image photo \
    picture avatar thumbnail preview video audio document pdf export archive result";

/// The signatures and keys in the addresses of a text.
pub(super) fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let parameter = regex!(r"[?&](?:amp;)?([A-Za-z_-]{3,40})=([A-Za-z0-9%+/=_.~-]{6,})");
    for groups in parameter.captures_iter(text) {
        let (whole, [name, value]) = groups.extract();
        let is_key = names::is_key_or_code(name) && telltales::is_key_material(value);
        if is_key || is_signature(name) {
            let end = groups.get_match().start() + whole.len();
            found.push(end - value.len()..end);
        }
    }
    // A bot's token is its number, a colon and a key. It is a step of every path of its API.
    let bot_token =
        regex!(r"(?x-u) /bot[0-9]+ (?: : | %3[Aa] ) ([\w-]+) | \b [0-9]{6,12} : (AA[\w-]{30,})");
    for groups in bot_token.captures_iter(text) {
        found.extend(groups.get(1).or(groups.get(2)).map(|key| key.range()));
    }
    found
}

fn is_signature(name: &str) -> bool {
    regex_is_match!(r"(?i-u)(?:^|[_-])(?:sig|signature|hmac)$", name)
}

/// The values that sign the link, if `text` is one link that the API hands out at `trail`.
/// Such a link opens one file, and is of no use without them.
pub(super) fn signing_values(text: &str, trail: Option<&Trail<'_>>) -> Vec<Range<usize>> {
    if !regex_is_match!(r"^(?:https?:/)?/\S+\s*$", text) {
        return Vec::new();
    }
    let mut values = Vec::new();
    let mut is_signed = false;
    let mut expires = false;
    let mut allows_more = false;
    for groups in regex!(r"[?&]([A-Za-z_-]+)=([^&\s]*)").captures_iter(text) {
        let (_, [name, value]) = groups.extract();
        is_signed |= is_signature(name);
        expires |= regex_is_match!(r"(?i-u)^(?:se|exp?)$|expir", name);
        // A shared access signature lists what it permits, and `r` is to read.
        allows_more |= name == "sp" && value != "r";
        // Cloud stores name the signer and the session in parameters of their own.
        if is_signature(name) || regex_is_match!(r"(?i-u)^x-[a-z]+-(?:cred|security)|^token$", name)
        {
            values.extend(groups.get(2).map(|value| value.range()));
        }
    }
    let name = trail
        .map(|trail| words::split(trail.name))
        .unwrap_or_default();
    let is_answer = if trail.is_none() || words::any_in(TRANSFERS, &name) {
        !allows_more || name.iter().any(|word| word == "upload")
    } else {
        let is_content = |word: &String| words::is_in(CONTENT_LINKS, &words::singular(word));
        expires && !allows_more && name.iter().all(is_content)
    };
    if is_signed && is_answer && !is_in_settings(trail) {
        values
    } else {
        Vec::new()
    }
}

/// A link that a program was configured with is a credential of that program.
fn is_in_settings(trail: Option<&Trail<'_>>) -> bool {
    let mut steps = std::iter::successors(trail, |step| step.parent);
    steps.any(|step| {
        names::is_variable(step.name)
            || names::is_webhook_address(step.name)
            || is_settings(step.name)
    })
}

/// Many APIs put the ordinary fields of every record under `properties`.
fn is_settings(name: &str) -> bool {
    names::holds_settings(name) && name != "properties"
}
