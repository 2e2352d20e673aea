//! The string formats that are worth enforcing.
//!
//! Generators label formats loosely (`date-time` on a plain date), so only a value that no reading
//! of the label allows is refused.

use footbridge_api::{Combined, Json};
use jiff::civil::DateTime;
use lazy_regex::regex_is_match;

const DATE_LENGTH: usize = "2025-01-31".len();

/// What the text should have been, if it is not.
pub(crate) fn unmet(format: &str, text: &str) -> Option<&'static str> {
    let (wanted, fits): (_, fn(&str) -> bool) = match format {
        "date" => ("a date such as 2025-01-31", |text| {
            text.len() == DATE_LENGTH && is_time(text)
        }),
        "date-time" => ("a date and time such as 2025-01-31T09:30:00Z", is_time),
        "uuid" => ("a UUID", |text| {
            regex_is_match!(r"^(?i-u)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$", text)
        }),
        "email" => ("an email address", |text| {
            text.trim_matches('@').contains('@')
        }),
        _ => return None,
    };
    (!fits(text)).then_some(wanted)
}

/// The schema's format, unless the docs' own example breaks it: then the format is what is wrong.
pub fn true_format<'a>(schema: &Combined<'a>) -> Option<&'a str> {
    let mut samples = schema
        .example()
        .into_iter()
        .chain(schema.default())
        .filter_map(Json::as_str);
    let breaks = |format, sample: &str| {
        unmet(format, sample).is_some() || (format == "date-time" && sample.len() == DATE_LENGTH)
    };
    schema
        .format()
        .filter(|format| !samples.any(|sample| breaks(*format, sample)))
}

fn is_time(text: &str) -> bool {
    text.as_bytes().get(4) == Some(&b'-')
        && text
            .trim_end_matches(['Z', 'z'])
            .parse::<DateTime>()
            .is_ok()
}
