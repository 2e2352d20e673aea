//! How many calls a minute one caller may make.

use std::num::NonZeroU32;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::Caller;

pub const DEFAULT_CALLS_A_MINUTE: u32 = 600;

pub(crate) struct Rate(Option<DefaultKeyedRateLimiter<String>>);

impl Rate {
    /// No limit where it is 0.
    pub fn new(a_minute: u32) -> Self {
        Self(NonZeroU32::new(a_minute).map(|calls| RateLimiter::keyed(Quota::per_minute(calls))))
    }

    pub fn count(&self, caller: &Caller) -> Result<(), String> {
        let Some(limiter) = &self.0 else {
            return Ok(());
        };
        limiter.check_key(&caller.id).map_err(|until| {
            let seconds = until.wait_time_from(limiter.clock().now()).as_secs() + 1;
            format!("The call was not run: there were too many calls, and the rate limit is reached. Wait {seconds} s, then slow down.")
        })
    }
}
