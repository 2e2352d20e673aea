//! How long an answer's headers ask the caller to wait.

use std::time::{Duration, SystemTime};

use http::{HeaderMap, StatusCode};

/// A larger number of seconds is a moment, counted from 1970, and not a wait. This one is in 2001.
const FIRST_TIMESTAMP: f64 = 1e9;
/// A larger one is such a moment in milliseconds.
const FIRST_TIMESTAMP_IN_MILLISECONDS: f64 = 1e12;

/// Reads `Retry-After`, or else when the quota that was used up is reset.
pub fn asked_pause(status: StatusCode, headers: &HeaderMap) -> Option<Duration> {
    pause_at(SystemTime::now(), status, headers)
}

fn pause_at(now: SystemTime, status: StatusCode, headers: &HeaderMap) -> Option<Duration> {
    if let Some(pause) = retry_after(now, headers) {
        return Some(pause);
    }
    // APIs name the time of the reset in every answer, also while there is quota left.
    let fields = quota_fields(headers);
    let is_limited = status == StatusCode::TOO_MANY_REQUESTS;
    if !is_limited && !fields.iter().any(QuotaField::says_spent) {
        return None;
    }
    let mut longest = None;
    for field in &fields {
        // Of several quotas, such as a minute's and a day's, one with some left holds nobody up.
        if field.is_reset() && !field.has_some_left(&fields) {
            longest = longest.max(until(now, field.value));
        }
    }
    longest
}

fn retry_after(now: SystemTime, headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    if let Some(asked) = text("retry-after")
        && let Some(pause) = until(now, asked)
    {
        return Some(pause);
    }
    let milliseconds = text("retry-after-ms")?.trim().parse().ok()?;
    Some(Duration::from_millis(milliseconds))
}

/// An `X-RateLimit-Name: value`, or one `name=value` of the `RateLimit` header. That header may
/// call what remains `r`, and the time until the reset `t`.
struct QuotaField<'a> {
    name: &'a str,
    value: &'a str,
}

impl QuotaField<'_> {
    fn says_spent(&self) -> bool {
        let is_remainder = self.name.contains("remaining") || self.name == "r";
        is_remainder && self.value.parse::<f64>().is_ok_and(|left| left < 1.0)
    }

    fn is_reset(&self) -> bool {
        self.name.contains("reset") || self.name == "t"
    }

    /// For a reset: whether the field with the matching name says that its quota is not spent.
    fn has_some_left(&self, fields: &[Self]) -> bool {
        if !self.name.contains("reset") {
            return false;
        }
        let remainder = self.name.replace("reset", "remaining");
        fields
            .iter()
            .any(|field| field.name == remainder && !field.says_spent())
    }
}

fn quota_fields(headers: &HeaderMap) -> Vec<QuotaField<'_>> {
    let mut fields = Vec::new();
    for (name, value) in headers {
        let name = name.as_str();
        let Ok(value) = value.to_str() else {
            continue;
        };
        if name == "ratelimit" {
            for pair in value.split([',', ';']) {
                if let Some((name, value)) = pair.trim().split_once('=') {
                    fields.push(QuotaField { name, value });
                }
            }
        } else if name.contains("ratelimit") || name.contains("rate-limit") {
            let value = value.trim();
            fields.push(QuotaField { name, value });
        }
    }
    fields
}

/// `written` is a wait or a moment, in any of the ways in which APIs write them.
fn until(now: SystemTime, written: &str) -> Option<Duration> {
    let written = written.trim();
    let moment = if let Ok(number) = written.parse::<f64>() {
        if number < FIRST_TIMESTAMP {
            return Duration::try_from_secs_f64(number).ok();
        }
        moment_of_timestamp(number)?
    } else if let Ok(wait) = written.parse::<jiff::SignedDuration>() {
        return wait.try_into().ok();
    } else if let Ok(moment) = written.parse::<jiff::Timestamp>() {
        moment.into()
    } else {
        httpdate::parse_http_date(written).ok()?
    };
    Some(moment.duration_since(now).unwrap_or_default())
}

fn moment_of_timestamp(timestamp: f64) -> Option<SystemTime> {
    let seconds = if timestamp < FIRST_TIMESTAMP_IN_MILLISECONDS {
        timestamp
    } else {
        timestamp / 1000.0
    };
    let since_1970 = Duration::try_from_secs_f64(seconds).ok()?;
    SystemTime::UNIX_EPOCH.checked_add(since_1970)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At 2033-05-18T03:33:20Z.
    fn seconds(status: u16, headers: &[(&'static str, &'static str)]) -> Option<u64> {
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(2_000_000_000);
        let headers = headers
            .iter()
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        pause_at(now, status.try_into().unwrap(), &headers.collect()).map(|pause| pause.as_secs())
    }

    #[test]
    fn a_wait_is_read_however_it_is_written() {
        for header in [
            ("retry-after", "90"),
            ("retry-after", "Wed, 18 May 2033 03:34:50 GMT"),
            ("retry-after-ms", "90000"),
            ("ratelimit-reset", "90"),
            ("ratelimit", "\"default\";r=0;t=90"),
            ("ratelimit", "limit=10, remaining=0, reset=90"),
            ("x-ratelimit-reset", "2000000090"),
            ("x-rate-limit-reset", "2000000090000"),
            ("x-ratelimit-reset", "2033-05-18T03:34:50Z"),
            ("x-ratelimit-reset-requests", "1m30s"),
        ] {
            assert_eq!(seconds(429, &[header]), Some(90), "{header:?}");
        }
    }

    #[test]
    fn a_reset_counts_only_once_the_quota_is_spent() {
        let with_remaining = |left| [("x-ratelimit-remaining", left), ("x-ratelimit-reset", "90")];
        assert_eq!(seconds(403, &with_remaining("0")), Some(90));
        assert_eq!(seconds(403, &with_remaining("41")), None);
        let two_quotas = [
            ("x-ratelimit-remaining-minute", "0"),
            ("x-ratelimit-reset-minute", "33"),
            ("x-ratelimit-remaining-day", "900"),
            ("x-ratelimit-reset-day", "80000"),
        ];
        assert_eq!(seconds(429, &two_quotas), Some(33));
    }
}
