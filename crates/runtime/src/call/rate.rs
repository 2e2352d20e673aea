//! How many calls a minute one caller may make.

use std::num::NonZeroU32;
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::outcome::{Stop, refuse};
use crate::access::Caller;

pub const DEFAULT_CALLS_A_MINUTE: u32 = 600;

pub(super) struct RateLimit(Option<DefaultKeyedRateLimiter<String>>);

impl RateLimit {
    /// There is no limit where `calls_a_minute` is 0.
    pub fn new(calls_a_minute: u32) -> Self {
        let quota = NonZeroU32::new(calls_a_minute).map(Quota::per_minute);
        Self(quota.map(RateLimiter::keyed))
    }

    /// For a call of a batch, which is better slowed down than stopped midway.
    pub async fn count_within(&self, caller: &Caller, patience: Duration) -> Result<(), Stop> {
        let Some(limiter) = &self.0 else {
            return Ok(());
        };
        match tokio::time::timeout(patience, limiter.until_key_ready(&caller.id)).await {
            Ok(_) => Ok(()),
            Err(_) => self.count(caller),
        }
    }

    pub fn count(&self, caller: &Caller) -> Result<(), Stop> {
        let Some(limiter) = &self.0 else {
            return Ok(());
        };
        let Err(until) = limiter.check_key(&caller.id) else {
            return Ok(());
        };
        let seconds = until.wait_time_from(limiter.clock().now()).as_secs() + 1;
        Err(refuse(format!(
            "The call was not run: there were too many calls, and the rate limit is reached. \
             Wait {seconds} s, then slow down."
        )))
    }
}
