//! Walks a value and its schema together.

use std::rc::Rc;
use std::time::Duration;

use footbridge_api::{Combined, Json, Rule, SchemaId, Schemas, Types};
use rustc_hash::FxHashMap;

use crate::convert::convert;
use crate::formats::{self, true_format};
use crate::limits::{
    CHEAP_TESTS_IN_A_STEP, MAX_NESTING, MAX_PROBLEMS, MAX_STEPS, SPELLING_EFFORT, STEPS_TO_PREPARE,
    STEPS_TO_PREPARE_AN_ENTRY,
};
use crate::patterns::{self, Patterns};
use crate::prepared::{Fields, Prepared};
use crate::problem::{Fault, Problem, Step, quoted};
use crate::{messages, numbers};

pub struct Checker<'g> {
    patterns: &'g Patterns,
    prepared: FxHashMap<Vec<SchemaId>, Rc<Prepared<'g>>>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) room: Room,
    pub(crate) path: Vec<Step>,
    /// The fields of the outermost object that may have any value.
    pub(crate) unchecked: Vec<&'g str>,
    pub(crate) steps: usize,
    nesting: usize,
    /// How often a pattern could not be decided.
    pub(crate) doubts: usize,
    pub(crate) spelling_effort: usize,
    backtracking_time: Duration,
}

/// How many more problems are worth finding. Guesses count apart, because some rules ignore them.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    faults: usize,
    pub(crate) guesses: usize,
}

impl Room {
    /// One more than is shown, which tells that there are more.
    const FULL: Self = Self {
        faults: MAX_PROBLEMS + 1,
        guesses: MAX_PROBLEMS + 1,
    };
}

/// What a branch made of a value.
pub(crate) struct Trial<'v> {
    pub(crate) problems: Vec<Problem>,
    pub(crate) converted: Option<Json<'v>>,
}

impl<'g> Checker<'g> {
    pub fn new(patterns: &'g Patterns) -> Self {
        Self {
            patterns,
            prepared: FxHashMap::default(),
            problems: Vec::new(),
            room: Room::FULL,
            path: Vec::new(),
            unchecked: Vec::new(),
            steps: 0,
            nesting: 0,
            doubts: 0,
            spelling_effort: SPELLING_EFFORT,
            backtracking_time: patterns::BACKTRACKING_TIME,
        }
    }

    /// Converts `value` in place, and gives the first things that are wrong with it. Each listed
    /// field of an object is looked at, however much is wrong with the others.
    pub fn run(&mut self, value: &mut Json<'_>, schema: &Combined<'g>) -> Vec<Problem> {
        let trial = self.trial(value, &Prepared::new(schema.clone()));
        if self.steps > MAX_STEPS {
            return vec![self.problem(
                "is too complex to check against this action's schema; send less at once",
            )];
        }
        if let Some(converted) = trial.converted {
            *value = converted;
        }
        trial.problems
    }

    /// As [`Self::run`] for an object, whose `unchecked` fields are left just as they are.
    pub fn run_except(
        &mut self,
        value: &mut Json<'_>,
        schema: &Combined<'g>,
        unchecked: Vec<&'g str>,
    ) -> Vec<Problem> {
        self.unchecked = unchecked;
        let problems = self.run(value, schema);
        self.unchecked.clear();
        problems
    }

    pub(crate) fn prepare(&mut self, graph: &'g Schemas, ids: &[SchemaId]) -> Rc<Prepared<'g>> {
        if let Some(known) = self.prepared.get(ids) {
            return known.clone();
        }
        let prepared = Rc::new(self.prepare_anew(graph.combine(ids)));
        self.prepared.insert(ids.to_vec(), prepared.clone());
        prepared
    }

    pub(crate) fn prepare_anew(&mut self, schema: Combined<'g>) -> Prepared<'g> {
        let prepared = Prepared::new(schema);
        let choices = prepared
            .choices
            .as_ref()
            .map_or(0, |choices| choices.all.len());
        self.steps += STEPS_TO_PREPARE + prepared.weight + choices;
        prepared
    }

    pub(crate) fn fields_of<'p>(&mut self, prepared: &'p Prepared<'g>) -> &'p Fields<'g> {
        prepared.fields.get_or_init(|| {
            let fields = Fields::new(&prepared.schema);
            self.steps +=
                STEPS_TO_PREPARE_AN_ENTRY * (fields.properties.len() + fields.required.len());
            fields
        })
    }

    /// Whether the value is already refused, and looking further would add nothing to the message.
    pub(crate) fn is_finished(&self) -> bool {
        self.room.faults == 0 || self.steps > MAX_STEPS
    }

    /// Gives a new value only where it converted something.
    pub(crate) fn check<'v>(
        &mut self,
        value: &Json<'v>,
        prepared: &Prepared<'g>,
    ) -> Option<Json<'v>> {
        self.steps +=
            prepared.weight + value.as_str().map_or(0, str::len) / CHEAP_TESTS_IN_A_STEP.pow(2);
        if self.nesting > MAX_NESTING {
            self.steps += MAX_STEPS;
        }
        if self.is_finished() || (value.is_null() && prepared.schema.says_nullable()) {
            return None;
        }
        self.nesting += 1;
        let converted = match prepared.open_choice {
            Some(choice) => self.check_choice(value, prepared, choice),
            None => self.check_settled(value, prepared),
        };
        self.nesting -= 1;
        converted
    }

    fn check_settled<'v>(&mut self, given: &Json<'v>, prepared: &Prepared<'g>) -> Option<Json<'v>> {
        let Prepared { schema, types, .. } = prepared;
        if given.is_null() && *types == Types::ANY {
            return None;
        }
        let mut converted = None;
        if given.is_null() || !types.has(Types::of(given)) {
            converted = convert(given, *types);
            if converted.is_none() {
                let message = self.not_allowed(given, prepared);
                self.record(Problem {
                    fault: Fault::Shape,
                    wanted: Some(*types),
                    ..self.problem(message)
                });
                return None;
            }
        }
        let value = converted.as_ref().unwrap_or(given);
        if prepared
            .choices
            .as_ref()
            .is_some_and(|choices| !choices.has(value))
        {
            let message = self.not_allowed(value, prepared);
            self.refuse(message);
            return None;
        }
        let inner = match value {
            Json::Object(_) => self.check_object(value, prepared),
            Json::Array(items) => self.check_array(items, schema),
            Json::String(text) => {
                self.check_text(text, schema);
                None
            }
            Json::Number(digits) => {
                for message in numbers::broken_rules(digits, schema) {
                    self.refuse(message);
                }
                None
            }
            _ => None,
        };
        let converted = inner.or(converted);
        self.check_conditions(converted.as_ref().unwrap_or(given), schema);
        converted
    }

    fn check_text(&mut self, text: &str, schema: &Combined<'_>) {
        for rule in schema.rules() {
            match rule {
                Rule::MinLength(least) if text.chars().count() < *least => {
                    self.refuse(format!("must have at least {least} characters"));
                }
                Rule::MaxLength(most) if text.chars().count() > *most => {
                    self.refuse(format!(
                        "must have at most {most} characters, not {}",
                        text.chars().count()
                    ));
                }
                Rule::Pattern(pattern) if self.matches(pattern, text) == Some(false) => {
                    self.refuse(format!("must match the pattern {pattern}"));
                }
                _ => {}
            }
        }
        if let Some(wanted) = true_format(schema).and_then(|format| formats::unmet(format, text)) {
            self.refuse(format!(
                "must be {wanted}, not {}",
                quoted(&Json::string(text))
            ));
        }
    }

    pub(crate) fn matches(&mut self, pattern: &str, text: &str) -> Option<bool> {
        let verdict = self
            .patterns
            .matches(pattern, text, &mut self.backtracking_time);
        self.doubts += usize::from(verdict.is_none());
        verdict
    }

    fn check_conditions(&mut self, value: &Json<'_>, schema: &Combined<'g>) {
        let graph = schema.graph();
        for rule in schema.rules() {
            let also = match rule {
                Rule::Not(banned) if *banned != SchemaId::ANY => {
                    let banned = self.prepare(graph, &[*banned]);
                    if self.fits(value, &banned) == Some(true) {
                        self.refuse(messages::banned(&banned));
                    }
                    continue;
                }
                Rule::If {
                    condition,
                    then,
                    otherwise,
                } => {
                    let condition = self.prepare(graph, &[*condition]);
                    match self.fits(value, &condition) {
                        Some(true) => then,
                        Some(false) => otherwise,
                        None => continue,
                    }
                }
                Rule::Dependent(name, needs) if value.get(name).is_some() => needs,
                _ => continue,
            };
            let also = self.prepare(graph, &[*also]);
            let problems = self.trial(value, &also).problems;
            self.adopt(problems.into_iter().filter(|problem| !problem.is_guess));
        }
    }

    pub(crate) fn trial<'v>(&mut self, value: &Json<'v>, prepared: &Prepared<'g>) -> Trial<'v> {
        let before = self.problems.len();
        let converted = self.with_own_room(true, |checker| checker.check(value, prepared));
        Trial {
            problems: self.problems.split_off(before),
            converted,
        }
    }

    /// Whether the value fits as it stands, by the letter of the schema. `None` where that hangs on
    /// a pattern that could not be decided.
    pub(crate) fn fits(&mut self, value: &Json<'_>, prepared: &Prepared<'g>) -> Option<bool> {
        let doubts = self.doubts;
        let unchecked = std::mem::take(&mut self.unchecked);
        let trial = self.trial(value, prepared);
        self.unchecked = unchecked;
        let fits =
            trial.converted.is_none() && trial.problems.iter().all(|problem| problem.is_guess);
        (!fits || self.doubts == doubts).then_some(fits)
    }

    /// With `is_own`, the problems that `work` finds take no room from others.
    pub(crate) fn with_own_room<T>(
        &mut self,
        is_own: bool,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if !is_own {
            return work(self);
        }
        let room = std::mem::replace(&mut self.room, Room::FULL);
        let result = work(self);
        self.room = room;
        result
    }

    pub(crate) fn at<T>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let result = work(self);
        self.path.pop();
        result
    }

    pub(crate) fn problem(&self, message: impl Into<String>) -> Problem {
        Problem {
            path: self.path.clone(),
            message: message.into(),
            ..Problem::default()
        }
    }

    pub(crate) fn refuse(&mut self, message: impl Into<String>) {
        self.record(self.problem(message));
    }

    pub(crate) fn record(&mut self, problem: Problem) {
        self.steps += problem.path.len() + problem.message.len() / CHEAP_TESTS_IN_A_STEP;
        let room = if problem.is_guess {
            &mut self.room.guesses
        } else {
            &mut self.room.faults
        };
        if *room > 0 {
            *room -= 1;
            self.problems.push(problem);
        }
    }

    /// Takes over a trial's problems. Those of the outermost value's fields are all kept, as in
    /// `run`.
    pub(crate) fn adopt(&mut self, problems: impl IntoIterator<Item = Problem>) {
        if self.path.is_empty() {
            self.problems.extend(problems);
            return;
        }
        for problem in problems {
            self.record(problem);
        }
    }

    /// The message for a value of another type, or one that is not among the choices.
    fn not_allowed(&mut self, given: &Json<'_>, prepared: &Prepared<'g>) -> String {
        match &prepared.choices {
            Some(choices) => messages::not_a_choice(given, choices, &mut self.spelling_effort),
            None => messages::wrong_type(given, prepared.types),
        }
    }
}
