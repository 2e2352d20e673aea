//! What one script may use.

use std::time::Duration;

pub const MAX_CODE_BYTES: usize = 64 << 10;
pub const TIME: Duration = Duration::from_secs(30);
pub(crate) const MEMORY_MEGABYTES: usize = 128;
/// Far more than a result has room for. A smaller one is cut to fit, and says so.
pub(crate) const MAX_MESSAGE_BYTES: usize = 4 << 20;
/// Enough to hide an API's latency, and few enough not to trip its rate limit.
pub(crate) const REQUESTS_AT_ONCE: usize = 8;
