//! Times, which are stored as microseconds since 1970.

/// To the second, as in `2031-01-02T03:04:05Z`.
pub fn rfc_3339(microseconds: i64) -> String {
    let time = jiff::Timestamp::from_second(microseconds / 1_000_000);
    time.map(|time| time.to_string()).unwrap_or_default()
}
