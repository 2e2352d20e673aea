//! Figures for Prometheus. No label holds anything that a caller chose.

use std::time::Duration;

use footbridge_store::Ending;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry as MetricSet;

use crate::Registry;

type Label = (&'static str, String);

pub(crate) struct Metrics {
    set: MetricSet,
    calls: Family<[Label; 2], Counter>,
    seconds: Family<[Label; 1], Histogram>,
    database_up: Gauge,
    log_backlog: Gauge,
}

impl Metrics {
    fn new() -> Self {
        let (calls, database_up, log_backlog): (Family<_, _>, Gauge, Gauge) = Default::default();
        let seconds = Family::<_, Histogram>::new_with_constructor(|| {
            Histogram::new([
                0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 120.0,
            ])
        });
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
        self.calls
            .get_or_create(&[
                ("app", app.to_owned()),
                ("outcome", outcome.as_str().to_owned()),
            ])
            .inc();
        self.seconds
            .get_or_create(&[("app", app.to_owned())])
            .observe(took.as_secs_f64());
    }
}

impl Registry {
    /// In the OpenMetrics text format. Calls are counted from the first time that this is asked for.
    pub fn metrics(&self) -> String {
        let (metrics, mut text) = (self.metrics.get_or_init(Metrics::new), String::new());
        metrics.database_up.set(self.is_in_contact().into());
        metrics.log_backlog.set(self.journal.backlog() as i64);
        prometheus_client::encoding::text::encode(&mut text, &metrics.set)
            .map(|()| text)
            .unwrap_or_default()
    }
}
