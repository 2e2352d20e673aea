//! Figures for Prometheus. No label holds anything that a caller chose.

use std::time::Duration;

use footbridge_domain::Ending;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry as MetricSet;

/// In seconds, up to the longest timeout that an app may have.
const BUCKETS: [f64; 11] = [
    0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 120.0,
];

type Label = (&'static str, String);

pub(crate) struct Metrics {
    set: MetricSet,
    calls: Family<[Label; 2], Counter>,
    seconds: Family<[Label; 1], Histogram>,
    database_up: Gauge,
    log_backlog: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let calls = Family::default();
        let seconds = Family::<_, Histogram>::new_with_constructor(|| Histogram::new(BUCKETS));
        let database_up = Gauge::default();
        let log_backlog = Gauge::default();
        let mut set = MetricSet::with_prefix("footbridge");
        set.register("calls", "Calls, by app and outcome", calls.clone());
        set.register(
            "call_seconds",
            "How long calls took, by app",
            seconds.clone(),
        );
        set.register(
            "database_up",
            "Whether the database answered the last poll",
            database_up.clone(),
        );
        set.register(
            "log_backlog",
            "Calls that wait to be written to the log",
            log_backlog.clone(),
        );
        Self {
            set,
            calls,
            seconds,
            database_up,
            log_backlog,
        }
    }

    pub fn count(&self, app: &str, outcome: Ending, took: Duration) {
        let of_app = ("app", app.to_owned());
        let of_outcome = ("outcome", outcome.as_str().to_owned());
        self.calls
            .get_or_create(&[of_app.clone(), of_outcome])
            .inc();
        self.seconds
            .get_or_create(&[of_app])
            .observe(took.as_secs_f64());
    }

    /// In the OpenMetrics text format.
    pub fn text(&self, is_database_up: bool, log_backlog: usize) -> String {
        self.database_up.set(is_database_up.into());
        self.log_backlog.set(log_backlog as i64);
        let mut text = String::new();
        match encode(&mut text, &self.set) {
            Ok(()) => text,
            Err(_) => String::new(),
        }
    }
}
