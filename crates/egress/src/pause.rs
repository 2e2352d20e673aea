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
    let text = |name| headers.get(name)?.to_str().ok();
    if let Some(pause) = text("retry-after").and_then(|asked| until(now, asked)) {
        return Some(pause);
    }
    if let Some(milliseconds) = text("retry-after-ms").and_then(|asked| asked.trim().parse().ok()) {
        return Some(Duration::from_millis(milliseconds));
    }

    // APIs name the time of the reset in every answer, also while there is quota left.
    let quota = quota_fields(headers);
    let is_spent = |left: &str| left.parse::<f64>().is_ok_and(|left| left < 1.0);
    let mut remaining = quota
        .iter()
        .filter(|(name, _)| name.contains("remaining") || *name == "r");
    if !remaining.any(|(_, left)| is_spent(left)) && status != StatusCode::TOO_MANY_REQUESTS {
        return None;
    }
    // Of several quotas, such as a minute's and a day's, one with some left holds nobody up.
    let has_some_left = |reset: &str| {
        let own = reset.replace("reset", "remaining");
        quota
            .iter()
            .any(|(name, left)| *name == own && own != reset && !is_spent(left))
    };
    let resets = quota
        .iter()
        .filter(|(name, _)| name.contains("reset") || *name == "t");
    let due = resets.filter(|(name, _)| !has_some_left(name));
    due.filter_map(|(_, value)| until(now, value)).max()
}

/// Each `X-RateLimit-Name: value`, and each `name=value` of the `RateLimit` header.
fn quota_fields(headers: &HeaderMap) -> Vec<(&str, &str)> {
    let mut fields = Vec::new();
    for (name, value) in headers {
        let Ok(value) = value.to_str() else { continue };
        let name = name.as_str();
        if name == "ratelimit" {
            let pairs = value
                .split([',', ';'])
                .filter_map(|pair| pair.trim().split_once('='));
            fields.extend(pairs);
        } else if name.contains("ratelimit") || name.contains("rate-limit") {
            fields.push((name, value.trim()));
        }
    }
    fields
}

/// `written` is a wait or a moment, in any of the ways in which APIs write them.
fn until(now: SystemTime, written: &str) -> Option<Duration> {
    let written = written.trim();
    let since_1970 =
        |seconds| SystemTime::UNIX_EPOCH.checked_add(Duration::try_from_secs_f64(seconds).ok()?);
    let moment = if let Ok(number) = written.parse::<f64>() {
        if number < FIRST_TIMESTAMP {
            return Duration::try_from_secs_f64(number).ok();
        }
        since_1970(if number < FIRST_TIMESTAMP_IN_MILLISECONDS {
            number
        } else {
            number / 1000.0
        })?
    } else if let Ok(wait) = written.parse::<jiff::SignedDuration>() {
        return wait.try_into().ok();
    } else if let Ok(moment) = written.parse::<jiff::Timestamp>() {
        moment.into()
    } else {
        httpdate::parse_http_date(written).ok()?
    };
    Some(moment.duration_since(now).unwrap_or_default())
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
