//! What came of a run of evals, and the wording that is proposed because of it.

use footbridge_assist::{Outcome, Trial, Verdict};
use footbridge_manage::evals::{Proposal, Run, Score};
use maud::{Markup, html};

use crate::context::RequestContext;
use crate::widgets::{badge, card, hidden, table, text};

pub fn reword_button(context: &RequestContext, action: &str) -> Markup {
    context
        .form(context.in_app("/reword"))
        .shown_in("progress")
        .button("Propose wording", &[("action", action)])
}

/// The action that an eval needs, in words.
pub fn needed_action(action: Option<&str>) -> Markup {
    text(action.unwrap_or("Nothing"))
}

/// How the evals of one action did, as a badge for its row in the list of actions.
pub fn on_row(run: &Run, action: &str) -> Markup {
    let outcomes: Vec<_> = run
        .verdicts()
        .filter(|(trial, _)| trial.action.as_deref() == Some(action))
        .map(|(_, verdict)| verdict.outcome)
        .collect();
    let passed = outcomes.iter().filter(|o| **o == Outcome::Passed).count();
    let failed = outcomes.iter().filter(|o| o.is_failure()).count();
    let checked = passed + failed;
    if checked == 0 {
        return html! {};
    }
    let tone = if failed == 0 { "good" } else { "bad" };
    badge(tone, format!("Tests: {passed} of {checked}"))
}

/// What each model did with one eval.
pub fn verdicts(trial: &Trial) -> Markup {
    html! {
        @for verdict in &trial.results {
            p {
                (verdict.model) " "
                (outcome_badge(verdict.outcome)) " "
                small { (verdict.remarks()) }
            }
        }
    }
}

fn outcome_badge(outcome: Outcome) -> Markup {
    let tone = match outcome {
        Outcome::Passed => "good",
        Outcome::NotChecked => "",
        _ => "bad",
    };
    badge(tone, outcome.words())
}

/// Each model's score, and the evals that failed.
pub fn summary(context: &RequestContext, run: &Run) -> Markup {
    let mix_ups = failures(context, run, Outcome::is_mix_up);
    let wrong_inputs = failures(context, run, |outcome| outcome == Outcome::WrongInputs);
    html! {
        div.cards {
            @for score in &run.scores {
                (score_card(score))
            }
        }
        (card("Mix-ups", mix_ups))
        (card("Wrong inputs", wrong_inputs))
    }
}

fn score_card(score: &Score) -> Markup {
    let figure = match score.share() {
        Some(share) => format!("{:.0}%", share * 100.0),
        None => "Not checked".to_owned(),
    };
    html! {
        section.card.chart {
            h2 { (score.name) }
            p.figure { (figure) }
            p.muted { (score.in_words()) " · " (score.tokens.total()) " tokens" }
        }
    }
}

fn failures(context: &RequestContext, run: &Run, is_shown: fn(Outcome) -> bool) -> Markup {
    let rows = run
        .verdicts()
        .filter(|(_, verdict)| is_shown(verdict.outcome))
        .map(|(trial, verdict)| failure_row(context, trial, verdict));
    let head = ["Request", "Needs", "What happened", ""];
    table(head, rows, "There were none.")
}

fn failure_row(context: &RequestContext, trial: &Trial, verdict: &Verdict) -> [Markup; 4] {
    // Where no action was needed, the one that was picked promises too much.
    let to_reword = trial.action.as_ref().or(verdict.picked.as_ref());
    [
        text(&trial.request),
        needed_action(trial.action.as_deref()),
        html! {
            (verdict.model) ": " (verdict.outcome.words()) ". "
            span.muted { (verdict.remarks()) }
        },
        html! {
            @if let Some(action) = to_reword {
                (reword_button(context, action))
            }
        },
    ]
}

pub fn proposal(context: &RequestContext, proposal: &Proposal) -> Markup {
    let answers = html! {
        (hidden("action", &proposal.action))
        div.row {
            button.primary name="answer" value="accept" { "Accept into the draft" }
            button name="answer" value="discard" { "Discard" }
        }
    };
    let body = html! {
        ul {
            @for change in &proposal.changes {
                li { (change) }
            }
        }
        (compared_scores(proposal))
        (context.form(context.in_app("/reword")).of(answers))
    };
    card(&format!("Proposed wording for {}", proposal.action), body)
}

fn compared_scores(proposal: &Proposal) -> Markup {
    let mut rows = Vec::new();
    for (before, after) in proposal.before.iter().zip(&proposal.after) {
        rows.push([
            text(&before.name),
            text(before.in_words()),
            text(after.in_words()),
        ]);
    }
    let head = ["Model", "Before", "After"];
    table(head, rows, "The app has no tests to try it on.")
}
