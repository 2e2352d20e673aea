//! What agents did with an app: charts, the log, and what they could not do.

use std::time::Duration;

use footbridge_manage::store::{CallFilter, Ending};
use footbridge_manage::workspace::{Bar, LoggedCall, time as stored_time};
use maud::{Markup, html};

use crate::context::{RequestContext, encoded};
use crate::layout::app_page;
use crate::reply::Outcome;
use crate::widgets::{badge, block, card, count, field, table, text, time};

const LISTED: u32 = 50;
/// For the latest calls to reach the log. A database that takes no writes can still be read.
const FLUSH_TIME: Duration = Duration::from_secs(1);
const HOUR: i64 = 3_600_000_000;
/// Each with its bars and their width.
const PERIODS: [(&str, &str, i64, i64); 3] = [
    ("day", "Last 24 hours", 24, HOUR),
    ("week", "Last 7 days", 28, 6 * HOUR),
    ("month", "Last 30 days", 30, 24 * HOUR),
];

fn chart(title: &str, figure: String, tone: &str, bars: &[Bar], value: fn(&Bar) -> i64) -> Markup {
    let highest = bars.iter().map(value).max().unwrap_or(0);
    html! {
        section class={"card chart " (tone)} {
            h2 { (title) }
            p.figure { (figure) }
            svg role="img" aria-label={(title) " over time; the highest is " (highest)} viewBox={"0 0 " (bars.len() * 10) " 61"} preserveAspectRatio="none" {
                @for (at, bar) in bars.iter().enumerate() {
                    @let height = 1 + value(bar) * 60 / highest.max(1);
                    rect.zero[value(bar) == 0] x=(at * 10 + 1) y=(61 - height) width="8" height=(height) { title { (stored_time(bar.bucket.start)) ": " (value(bar)) } }
                }
            }
            div.row.spread { small { @if let Some(first) = bars.first() { (time(&stored_time(first.bucket.start))) } } small { "Now" } }
        }
    }
}

fn row(call: &LoggedCall) -> [Markup; 5] {
    let tone = match call.outcome {
        Ending::Ok => "good",
        Ending::Waiting | Ending::Denied | Ending::Requested => "",
        Ending::Refused | Ending::Unknown => "warn",
        _ => "bad",
    };
    let release = match call.release {
        Some(number) => format!("Release {number}"),
        None if call.outcome == Ending::Damaged => "Release not known".into(),
        None => "The draft".into(),
    };
    let approval = call
        .approval
        .as_deref()
        .filter(|approval| *approval != "not_needed");
    [
        time(&call.time),
        text(&call.who),
        html! { details { summary { (call.action) } (block(&call.arguments.to_text())) small { (release) ", " (call.bytes) " bytes" } } },
        html! { span.badges { (badge(tone, call.outcome.as_str().replace('_', " "))) @if let Some(status) = call.status { span { (status) } } @if let Some(approval) = approval { span.muted { (approval) } } } },
        text(format!("{} ms", call.milliseconds)),
    ]
}

pub async fn page(context: RequestContext) -> Outcome {
    let record = context.workspace.app(context.part("app")).await?;
    let registry = &context.console.registry;
    let flushed = context
        .workspace
        .store
        .within(FLUSH_TIME, registry.flush())
        .await;
    let unwritten = if flushed.is_ok() {
        0
    } else {
        registry.log_backlog()
    };
    let [usual, ..] = PERIODS;
    let (period, _, number, width) = PERIODS
        .into_iter()
        .find(|(name, ..)| *name == context.field("period"))
        .unwrap_or(usual);
    let bars = context.workspace.bars(&record, number, width).await?;
    let filter = CallFilter {
        outcome: context.choice("outcome")?,
        who: context.filled("who"),
        action: context.filled("action"),
        before: context.number("before")?,
        since: bars.first().map(|bar| bar.bucket.start),
    };
    let activity = context.workspace.activity(&record, &filter, LISTED).await?;
    let total = |value: fn(&Bar) -> i64| bars.iter().map(value).sum::<i64>().to_string();
    let latest = bars
        .iter()
        .rfind(|bar| bar.bucket.calls > bar.bucket.errors)
        .map_or("–".into(), |bar| format!("{} ms", bar.milliseconds));
    let kept: String = ["period", "outcome", "who", "action"]
        .map(|name| format!("&{name}={}", encoded(context.field(name))))
        .concat();
    let asked = activity.capability_requests.iter().map(|call| {
        [
            time(&call.time),
            text(&call.who),
            text(super::action::typed(
                call.arguments.get("request").unwrap_or(&call.arguments),
            )),
        ]
    });
    let wrong = activity.wrong_inputs.iter().map(|one| {
        [
            text(&one.action),
            html! { code { (one.input) } },
            text(one.count),
            super::tests::reword_button(&context, &one.action),
        ]
    });
    app_page(
        &record,
        "Activity",
        html! {
            div.cards {
                (chart("Calls", total(|bar| bar.bucket.calls), "", &bars, |bar| bar.bucket.calls))
                (chart("Errors", total(|bar| bar.bucket.errors), "errors", &bars, |bar| bar.bucket.errors))
                (chart("Median latency", latest, "", &bars, |bar| bar.milliseconds as i64))
            }
            (card("Log", html! {
                form.filters method="get" {
                    (field("Period", "period", period).choices(PERIODS.map(|(name, label, ..)| (name, label))))
                    (field("Outcome", "outcome", context.field("outcome")).choices([("", "Any".into())].into_iter().chain(Ending::ALL.map(|one| (one.as_str(), one.as_str().replace('_', " "))))))
                    (field("Who", "who", context.field("who"))) (field("Action", "action", context.field("action")))
                    button { "Filter" }
                }
                @if unwritten > 0 {
                    p { "Not shown: " (count(unwritten, "call")) " that the database has yet to take." }
                }
                (table(["When", "Who", "Action", "Outcome", "Took"], activity.calls.iter().map(row), "There are no such calls in this period."))
                @if let Some(last) = activity.calls.get(LISTED as usize - 1) { a href={"?before=" (last.at) (kept)} { "Older calls" } }
            }))
            div.split {
                (card("Asked for, and no action does it", table(["When", "Who", "Request"], asked, "No agent has reported anything.")))
                (card("Inputs that agents get wrong", html! { (table(["Action", "Input", "Times", ""], wrong, "None so far.")) (crate::widgets::progress()) }))
            }
        },
    )
}
