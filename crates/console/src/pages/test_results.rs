//! What came of a test run, and the wording that is proposed because of it.

use footbridge_manage::assist::{Outcome, Trial, Verdict};
use footbridge_manage::workspace::{Proposal, Run};
use maud::{Markup, html};

use super::tests::reword_button;
use crate::context::RequestContext;
use crate::widgets::{badge, card, hidden, table, text};

pub fn on_row(run: &Run, action: &str) -> Markup {
    let own = run.verdicts().filter(|(trial, verdict)| {
        trial.action.as_deref() == Some(action) && verdict.outcome != Outcome::NotChecked
    });
    let (checked, passed) = (
        own.clone().count(),
        own.filter(|(_, verdict)| verdict.outcome == Outcome::Passed)
            .count(),
    );
    html! { @if checked > 0 { (badge(if passed == checked { "good" } else { "bad" }, format!("Tests: {passed} of {checked}"))) } }
}

pub fn verdicts(trial: &Trial) -> Markup {
    html! {
        @for verdict in &trial.results {
            @let tone = match verdict.outcome { Outcome::Passed => "good", Outcome::NotChecked => "", _ => "bad" };
            p { (verdict.model) " " (badge(tone, verdict.outcome.words())) " " small { (verdict.remarks()) } }
        }
    }
}

pub fn summary(context: &RequestContext, run: &Run) -> Markup {
    let row = |(trial, verdict): (&Trial, &Verdict)| {
        let button = trial
            .action
            .as_ref()
            .or(verdict.picked.as_ref())
            .map(|action| reword_button(context, action));
        [
            text(&trial.request),
            text(trial.action.as_deref().unwrap_or("Nothing")),
            html! { (verdict.model) ": " (verdict.outcome.words()) ". " span.muted { (verdict.remarks()) } },
            button.unwrap_or_default(),
        ]
    };
    let those = |holds: fn(Outcome) -> bool| {
        table(
            ["Request", "Needs", "What happened", ""],
            run.verdicts()
                .filter(|(_, verdict)| holds(verdict.outcome))
                .map(row),
            "There were none.",
        )
    };
    html! {
        div.cards { @for score in &run.models { section.card.chart {
            h2 { (score.name) }
            p.figure { @match score.share() { Some(share) => (format!("{:.0}%", share * 100.0)), None => "Not checked" } }
            p.muted { (score.in_words()) " · " (score.tokens.input + score.tokens.output) " tokens" }
        } } }
        (card("Mix-ups", those(Outcome::is_mix_up)))
        (card("Wrong inputs", those(|outcome| outcome == Outcome::WrongInputs)))
    }
}

pub fn proposal(context: &RequestContext, proposal: &Proposal) -> Markup {
    let scores = proposal
        .before
        .iter()
        .zip(&proposal.after)
        .map(|(before, after)| {
            [
                text(&before.name),
                text(before.in_words()),
                text(after.in_words()),
            ]
        });
    card(
        &format!("Proposed wording for {}", proposal.action),
        html! {
            ul { @for change in &proposal.changes { li { (change) } } }
            (table(["Model", "Before", "After"], scores, "The app has no tests to try it on."))
            (context.form(context.in_app("/reword")).of(html! {
                (hidden("action", &proposal.action))
                div.row { button.primary name="answer" value="accept" { "Accept into the draft" } button name="answer" value="discard" { "Discard" } }
            }))
        },
    )
}
