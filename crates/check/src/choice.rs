//! `anyOf` and `oneOf`.

use footbridge_api::{Alternatives, Json, Types};

use crate::checker::{Checker, Trial};
use crate::limits::{CHEAP_TESTS_IN_A_STEP, MAX_STEPS};
use crate::messages;
use crate::prepared::Prepared;
use crate::problem::{self, Fault, Problem};

/// With this many branches, trying them costs more than remembering that a value has passed.
const MANY_BRANCHES: usize = 8;
// A value that fits no branch gets one message, which has to stay readable.
const MAX_LISTED_FORMS: usize = 8;
const MAX_PROBLEMS_OF_A_FORM: usize = 3;
const MAX_SENTENCE_LENGTH: usize = 300;

impl<'g> Checker<'g> {
    pub(crate) fn check_choice<'v>(
        &mut self,
        value: &Json<'v>,
        prepared: &Prepared<'g>,
        choice: &Alternatives,
    ) -> Option<Json<'v>> {
        let is_worth_remembering =
            choice.branches.len() >= MANY_BRANCHES && value.scalar_text().is_some();
        if is_worth_remembering && prepared.accepted.borrow().contains(&value.to_static()) {
            return None;
        }
        let doubts = self.doubts;
        let branches = self.branches_of(prepared);
        self.steps += branches.len() / CHEAP_TESTS_IN_A_STEP;
        let mut passed = Vec::new();
        let mut failed = Vec::new();
        for (at, branch) in branches.iter().enumerate() {
            if self.rules_out(branch, value) {
                continue;
            }
            let Trial {
                problems,
                converted,
            } = self.trial(value, branch);
            if !problems.is_empty() {
                failed.push((at, problems));
            } else if converted.is_none() && !(choice.exclusive && value.is_object()) {
                if is_worth_remembering && self.doubts == doubts {
                    prepared.accepted.borrow_mut().insert(value.to_static());
                }
                return None;
            } else {
                passed.push((branch, converted));
            }
        }
        if passed.is_empty() {
            // What is wrong for the branches that were ruled out matters only here.
            let mut tried = failed.into_iter().peekable();
            let all = branches.iter().enumerate().map(|(at, branch)| {
                let known = tried
                    .next_if(|(tried, _)| *tried == at)
                    .map(|(_, problems)| problems);
                known.unwrap_or_else(|| self.trial(value, branch).problems)
            });
            let all = all.collect();
            self.report_nearest(value, all);
            return None;
        }
        if choice.exclusive && self.doubts == doubts {
            self.refuse_overlap(&passed.iter().map(|(branch, _)| *branch).collect::<Vec<_>>());
        }
        passed
            .into_iter()
            .map(|(_, converted)| converted)
            .min_by_key(Option::is_some)?
    }

    fn branches_of<'p>(&mut self, prepared: &'p Prepared<'g>) -> &'p [Prepared<'g>] {
        prepared.branches.get_or_init(|| {
            let within_limit =
                |branch| (self.steps <= MAX_STEPS).then(|| self.prepare_anew(branch));
            prepared.schema.branches().map_while(within_limit).collect()
        })
    }

    /// Whether a glance shows that the value cannot fit the branch.
    fn rules_out(&mut self, branch: &Prepared<'g>, value: &Json<'_>) -> bool {
        if branch.open_choice.is_some() || value.is_null() || self.steps > MAX_STEPS {
            return false;
        }
        if value.is_object() {
            return self.fields_of(branch).rule_out(value, &branch.schema);
        }
        // A value of another type may yet be converted.
        let is_settled = value.scalar_text().is_some() && branch.types.has(Types::of(value));
        is_settled
            && branch
                .choices
                .as_ref()
                .is_some_and(|choices| !choices.has(value))
    }

    /// Sources write `oneOf` for branches that overlap, where the API takes either. Only branches
    /// that each require something of their own are taken to exclude each other.
    fn refuse_overlap(&mut self, passed: &[&Prepared<'g>]) {
        let [first, others @ ..] = passed else { return };
        if others.is_empty() || first.schema.members().any(|member| member.has_subtypes) {
            return;
        }
        let needs = &self.fields_of(first).required;
        let others: Vec<_> = others
            .iter()
            .map(|other| &self.fields_of(other).required)
            .collect();
        let conflicting = others
            .iter()
            .find(|theirs| !theirs.is_subset(needs) && !needs.is_subset(theirs));
        let Some(theirs) = conflicting else { return };
        let is_covered = others
            .iter()
            .any(|all| all.is_superset(needs) && all.is_superset(theirs));
        if !is_covered {
            let one = problem::listed(needs.difference(theirs));
            let other = problem::listed(theirs.difference(needs));
            self.refuse(format!("must have either {one} or {other}, not both"));
        }
    }

    fn report_nearest(&mut self, value: &Json<'_>, mut failed: Vec<Vec<Problem>>) {
        let depth = self.path.len();
        let wanted = |problems: &[Problem]| {
            problems
                .first()
                .filter(|one| one.path.len() == depth)?
                .wanted
        };
        let types = failed
            .iter()
            .filter_map(|problems| wanted(problems))
            .fold(Types::NONE, |all, one| all | one);
        failed.retain(|problems| wanted(problems).is_none());
        failed.sort_by_key(Vec::len);
        let fewest = failed.first().map_or(0, Vec::len);
        failed.retain(|problems| problems.len() == fewest);
        failed.dedup();
        match failed.as_mut_slice() {
            [] => {
                let message = messages::wrong_type(value, types);
                self.record(Problem {
                    fault: Fault::Shape,
                    wanted: Some(types),
                    ..self.problem(message)
                });
            }
            [only] => self.adopt(std::mem::take(only)),
            several => {
                let form = |problems: &Vec<Problem>| {
                    let sentences = problems
                        .iter()
                        .take(MAX_PROBLEMS_OF_A_FORM)
                        .map(|one| format!("{:.MAX_SENTENCE_LENGTH$}", one.sentence_below(depth)));
                    sentences.collect::<Vec<_>>().join(" and ")
                };
                let forms: Vec<_> = several.iter().take(MAX_LISTED_FORMS).map(form).collect();
                let forms = forms.join("; or ");
                self.record(Problem {
                    fault: Fault::Shape,
                    ..self.problem(format!("fits none of its forms: either {forms}"))
                });
            }
        }
    }
}
