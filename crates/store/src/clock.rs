//! The time, and how far to believe it.
//!
//! A clock may jump ahead and be set right later. Whatever only reads the time mends itself then.
//! Two things do not: a deletion of what seemed old, and an expiry that was set meanwhile.

use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, query_scalar};

use crate::settings::{read_setting, write_setting};
use crate::{Result, Store};

const MINUTE: i64 = 60_000_000;
const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// How far the clocks of two nodes may differ.
const SKEW: i64 = 5 * MINUTE;
/// A server reads the clock for pruning every hour. A longer step is a pause or a jump, which
/// look alike.
pub(crate) const LONGEST_STEP: i64 = 2 * HOUR;
/// A clock that has gone on from a jump for this long is taken to be right: a wrong one breaks TLS
/// and sign-ins, and gets noticed sooner.
const DOUBT_TIME: i64 = 7 * DAY;

const SETTING: &str = "clock";

/// Microseconds since 1970, as the database keeps time.
pub fn now() -> i64 {
    let since_1970 = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    i64::try_from(since_1970.as_micros()).unwrap_or(i64::MAX)
}

/// The time before which something does not count. Made under a clock that was ahead by more than
/// its lifetime, it ends when the clock is set right. What never expires always counts.
pub(crate) fn valid_from(made_at: i64, expires_at: i64) -> i64 {
    let lifetime = expires_at.saturating_sub(made_at);
    made_at.saturating_sub(lifetime.max(SKEW)).max(0)
}

/// Whether something that was made and expires at these times counts at present.
pub fn is_valid(made_at: i64, expires_at: i64) -> bool {
    (valid_from(made_at, expires_at)..expires_at).contains(&now())
}

/// What the store remembers of its readings of the clock.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Readings {
    /// The latest time that has surely come.
    believed: i64,
    /// The first reading after a long step, until that is believed or taken back.
    doubted: Option<i64>,
    last: i64,
}

impl Readings {
    fn starting_at(time: i64) -> Self {
        Self {
            believed: time,
            doubted: None,
            last: time,
        }
    }

    fn take(&mut self, reading: i64) {
        if let Some(doubted) = self.doubted {
            if reading < doubted {
                self.doubted = None;
            } else if reading - doubted >= DOUBT_TIME {
                // Not this reading, which may itself be a jump.
                self.believed = self.last;
                self.doubted = None;
            }
        }
        if reading.saturating_sub(self.believed) <= LONGEST_STEP {
            *self = Self::starting_at(reading);
        } else {
            self.doubted.get_or_insert(reading);
            self.last = reading;
        }
    }
}

/// Starts from the last thing that the store dated, since the clock may be wrong during an upgrade
/// too.
pub(crate) async fn start_record(connection: &mut AnyConnection) -> Result<()> {
    let select = query_scalar(
        "SELECT CAST(COALESCE(MAX(at), $1) AS BIGINT) FROM (
             SELECT MAX(at) AS at FROM calls WHERE at <= $1
             UNION ALL SELECT MAX(at) FROM audit WHERE at <= $1
             UNION ALL SELECT MAX(published_at) FROM releases WHERE published_at <= $1
         ) AS dated",
    );
    let latest = select.bind(now()).fetch_one(&mut *connection).await?;
    let readings = serde_json::to_string(&Readings::starting_at(latest))?;
    write_setting(connection, SETTING, &readings).await
}

impl Store {
    /// The time by which to delete what is old: the present, unless the clock has lately made a
    /// long step.
    pub async fn believed_time(&self) -> Result<i64> {
        let mut change = self.quiet_change().await?;
        let stored = read_setting(&mut change, SETTING).await?;
        // With no usable record, every reading is a long step, which deletes nothing.
        let mut readings: Readings = stored
            .and_then(|text| serde_json::from_str(&text).ok())
            .unwrap_or_default();
        readings.take(now());
        write_setting(&mut change, SETTING, &serde_json::to_string(&readings)?).await?;
        change.commit().await?;
        Ok(readings.believed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: i64 = 20_000 * DAY;
    const YEAR: i64 = 365 * DAY;

    /// Times are counted from `START`.
    fn believed_after(readings: impl IntoIterator<Item = i64>) -> i64 {
        let mut record = Readings::starting_at(START);
        for reading in readings {
            record.take(START + reading);
        }
        record.believed - START
    }

    fn hourly(from: i64, to: i64) -> impl Iterator<Item = i64> {
        (from / HOUR..=to / HOUR).map(|hour| hour * HOUR)
    }

    #[test]
    fn a_steady_clock_is_believed() {
        assert_eq!(believed_after(hourly(0, 3 * DAY)), 3 * DAY);
    }

    #[test]
    fn a_jump_is_not_believed_however_often_it_is_read() {
        assert_eq!(believed_after(hourly(YEAR, YEAR + 6 * DAY)), 0);
        assert_eq!(believed_after([YEAR; 1_000]), 0);
    }

    #[test]
    fn a_jump_that_is_taken_back_leaves_no_trace() {
        assert_eq!(believed_after([YEAR, HOUR]), HOUR);
        assert_eq!(
            believed_after([YEAR, DAY, YEAR + 8 * DAY, YEAR + 9 * DAY]),
            DAY
        );
    }

    #[test]
    fn a_long_pause_is_believed_after_a_week() {
        assert_eq!(believed_after(hourly(YEAR, YEAR + 7 * DAY)), YEAR + 7 * DAY);
    }

    #[test]
    fn a_store_that_is_used_once_a_day_lags_by_about_a_week() {
        let believed = believed_after((1..=100).map(|day| day * DAY));
        assert!((92 * DAY..100 * DAY).contains(&believed));
    }
}
