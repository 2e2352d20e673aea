//! Values that are plainly no secrets, although their record says that they are encrypted.
//!
//! Some stores encrypt all that they hold, so there the flag says how a value is kept, and not
//! what it is. Others set it for secrets alone, so whatever could be a password still goes.

use footbridge_api::words::{self, is_in};
use lazy_regex::regex_is_match;

use crate::telltales;

/// Flags that speak of storage and nothing else, without case or separators.
const STORAGE_FLAGS: &str = "encrypted isencrypted";

/// The last words of names that stand for a quantity or a choice, which nobody signs in with.
const SETTING_WORDS: &str = "size count limit timeout interval retries attempts threshold port \
    days hours minutes seconds ms rate percent workers concurrency version env environment stage \
    region zone timezone locale language currency mode level format";

/// A longer value is more than a quantity or a choice.
const LONGEST_SETTING: usize = 32;

pub(super) fn is_storage_flag(name: &str) -> bool {
    is_in(STORAGE_FLAGS, &words::squash(name))
}

pub(super) fn names_setting(label: &str) -> bool {
    let words = words::split(label);
    words.last().is_some_and(|last| is_in(SETTING_WORDS, last))
}

/// A switch or a number too short for a PIN, or plain words and numbers under a setting's name.
pub(super) fn is_harmless(value: &str, is_setting: bool) -> bool {
    if regex_is_match!(r"(?i-u)^(?:true|false|yes|no|on|off|[0-9]{1,3})$", value) {
        return true;
    }
    let mut pieces = value.split(['-', '_', '.', '/']);
    is_setting && value.len() <= LONGEST_SETTING && pieces.all(telltales::is_word_or_number)
}
