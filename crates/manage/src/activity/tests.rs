use footbridge_domain::{Actor, AppRecord, Ending, Role};
use footbridge_error::ErrorKind;
use footbridge_store::{CallDetails, CallKey, CallRecord, now};

use super::{CallQuery, Period};
use crate::agents::fixture::{Fixture, ann};

/// Logs the calls as made at one moment, so that they fall into one bar.
async fn log(fixture: &Fixture, calls: Vec<(Ending, CallDetails)>) -> AppRecord {
    let store = &fixture.store;
    let app = store.app("notes").await.unwrap().unwrap();
    let at = now();
    let mut records = Vec::new();
    for (writer, (outcome, details)) in (0..).zip(calls) {
        let app_id = app.id.clone();
        records.push(CallRecord {
            key: CallKey { app_id, at, writer },
            outcome,
            details,
        });
    }
    store.record_calls(&records).await.unwrap();
    app
}

fn timed(outcome: Ending, milliseconds: u64) -> (Ending, CallDetails) {
    let details = CallDetails {
        milliseconds,
        ..CallDetails::default()
    };
    (outcome, details)
}

fn refused_for(input: &str) -> (Ending, CallDetails) {
    let details = CallDetails {
        wrong_inputs: vec![input.into()],
        ..CallDetails::default()
    };
    (Ending::Invalid, details)
}

#[tokio::test]
async fn a_bar_counts_every_call_and_times_the_successful_ones() {
    let fixture = Fixture::new().await;
    let calls = vec![
        timed(Ending::Ok, 30),
        timed(Ending::Ok, 10),
        timed(Ending::Ok, 20),
        timed(Ending::Failed, 9_000),
        timed(Ending::Denied, 9_000),
    ];
    let app = log(&fixture, calls).await;
    let activity = fixture.services.activity();
    for (period, count) in [(Period::Day, 24), (Period::Week, 28), (Period::Month, 30)] {
        let bars = activity
            .chart(&Actor::Operator, &app, period)
            .await
            .unwrap();
        assert_eq!(bars.len(), count);
        let bar = bars.iter().find(|bar| bar.calls > 0).unwrap();
        assert_eq!((bar.calls, bar.errors, bar.milliseconds), (5, 1, 20));
    }
}

#[tokio::test]
async fn wrong_inputs_are_counted_whichever_calls_are_listed() {
    let fixture = Fixture::new().await;
    let mut calls = vec![refused_for("size"); 38];
    calls.extend([refused_for("color"), timed(Ending::Ok, 1)]);
    let app = log(&fixture, calls).await;
    let query = CallQuery {
        outcome: Some(Ending::Ok),
        limit: 10,
        ..CallQuery::default()
    };
    let activity = fixture.services.activity();
    let log = activity
        .call_log(&Actor::Operator, &app, query)
        .await
        .unwrap();
    assert_eq!(log.calls.len(), 1);
    let wrong = log.wrong_inputs.iter();
    let counts: Vec<_> = wrong.map(|one| (one.input.as_str(), one.count)).collect();
    assert_eq!(counts, [("size", 38), ("color", 1)]);
}

#[tokio::test]
async fn only_admins_read_the_logs() {
    let fixture = Fixture::new().await;
    let app = log(&fixture, Vec::new()).await;
    let activity = fixture.services.activity();
    assert!(activity.audit_log(&ann(Role::Admin), 1).await.is_ok());
    for actor in [ann(Role::Member), ann(Role::Service)] {
        let query = CallQuery::default();
        let refusals = [
            activity.call_log(&actor, &app, query).await.unwrap_err(),
            activity.chart(&actor, &app, Period::Day).await.unwrap_err(),
            activity.list_advice(&actor, &app).await.unwrap_err(),
            activity.audit_log(&actor, 1).await.unwrap_err(),
        ];
        for refusal in refusals {
            assert_eq!(refusal.kind(), ErrorKind::Forbidden);
        }
    }
}
