//! A test run, for people.

use footbridge_manage::assist::Outcome;
use footbridge_manage::workspace::Run;

use super::{section, table};

pub fn run(run: &Run) -> String {
    let those = |title: &str, holds: fn(Outcome) -> bool| {
        let verdicts = run.verdicts().filter(|(_, verdict)| holds(verdict.outcome));
        let lines = verdicts.map(|(trial, verdict)| {
            format!(
                "{}: {:?} needs {}. {}. {}",
                verdict.model,
                trial.request,
                trial.action.as_deref().unwrap_or("nothing"),
                verdict.outcome.words(),
                verdict.remarks()
            )
        });
        section(title, lines.collect())
    };
    let rows = run.models.iter().map(|score| {
        [
            score.name.clone(),
            score.in_words(),
            format!("{} in, {} out", score.tokens.input, score.tokens.output),
        ]
    });
    [
        vec![table(["Model", "Score", "Tokens"], rows, "")],
        those("Mix-ups", Outcome::is_mix_up),
        those("Wrong inputs", |outcome| outcome == Outcome::WrongInputs),
        those("No longer fit the draft", |outcome| {
            outcome == Outcome::Unfit
        }),
        those("Not checked", |outcome| outcome == Outcome::NotChecked),
    ]
    .concat()
    .join("\n")
}
