//! `anyOf` and `oneOf`.

use footbridge_api::{Alternatives, Combined, Json, Types};

use super::{Checker, Problem, Trial, problem};

impl Checker<'_> {
    pub(super) fn check_choice<'v>(
        &mut self,
        value: &Json<'v>,
        schema: &Combined<'_>,
        choice: &Alternatives,
    ) -> Option<Json<'v>> {
        let mut passed = Vec::new();
        let mut failed = Vec::new();
        for branch in schema.branches() {
            let Trial { problems, converted } = self.trial(value, &branch);
            if !problems.is_empty() {
                failed.push(problems);
            } else if converted.is_none() && !(choice.exclusive && value.is_object()) {
                return None;
            } else {
                passed.push((branch, converted));
            }
        }
        if passed.is_empty() {
            self.report_nearest(value, failed);
            return None;
        }
        if choice.exclusive {
            self.refuse_rivals(&passed.iter().map(|(branch, _)| branch).collect::<Vec<_>>());
        }
        passed.into_iter().map(|(_, converted)| converted).min_by_key(Option::is_some)?
    }

    /// Sources write `oneOf` for branches that overlap, where the API takes either. Only branches
    /// that each require something of their own are taken to exclude each other.
    fn refuse_rivals(&mut self, passed: &[&Combined<'_>]) {
        let [first, others @ ..] = passed else { return };
        if first.members().any(|member| member.has_subtypes) {
            return;
        }
        let needs = first.required();
        let rival = others
            .iter()
            .map(|other| other.required())
            .find(|theirs| !theirs.is_subset(&needs) && !needs.is_subset(theirs));
        let is_covered = |theirs: &indexmap::IndexSet<&str>| {
            others
                .iter()
                .map(|other| other.required())
                .any(|all| all.is_superset(&needs) && all.is_superset(theirs))
        };
        if let Some(theirs) = rival.filter(|theirs| !is_covered(theirs)) {
            let (one, other) =
                (problem::listed(needs.difference(&theirs)), problem::listed(theirs.difference(&needs)));
            self.refuse(format!("must have either {one} or {other}, not both"));
        }
    }

    fn report_nearest(&mut self, value: &Json<'_>, mut failed: Vec<Vec<Problem>>) {
        let depth = self.path.len();
        let wanted = |problems: &[Problem]| problems.first().filter(|one| one.path.len() == depth)?.wanted;
        let types =
            failed.iter().filter_map(|problems| wanted(problems)).fold(Types::NONE, |all, one| all | one);
        failed.retain(|problems| wanted(problems).is_none());
        failed.sort_by_key(Vec::len);
        let fewest = failed.first().map_or(0, Vec::len);
        failed.retain(|problems| problems.len() == fewest);
        failed.dedup();
        match failed.as_mut_slice() {
            [] => {
                self.refuse(problem::wrong_type(value, types));
                if let Some(problem) = self.problems.last_mut() {
                    problem.wanted = Some(types);
                }
            }
            [only] => self.problems.append(only),
            several => {
                let form = |problems: &Vec<Problem>| {
                    let sentences =
                        problems.iter().take(3).map(|one| format!("{:.300}", one.sentence_below(depth)));
                    sentences.collect::<Vec<_>>().join(" and ")
                };
                let forms: Vec<_> = several.iter().take(8).map(form).collect();
                self.refuse(format!("fits none of its forms: either {}", forms.join("; or ")));
            }
        }
    }
}
