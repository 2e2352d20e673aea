//! Checks a value against the full schema, and makes the conversions that clients rely on.
//!
//! The check walks the shared schema graph itself, so that nothing is copied or compiled for an
//! action, numbers are compared as written, and each message can say what would be right.

mod choice;
mod collections;
mod formats;
mod numbers;
mod patterns;
mod problem;

use footbridge_api::{Combined, Json, Rule, SchemaId, Types};

pub(crate) use formats::true_format;
pub(crate) use numbers::{canonical, decimal};
pub(crate) use patterns::Patterns;
pub(crate) use problem::{Problem, Step, listed, quoted};

/// Enough for a megabyte of arguments; only a schema whose choices multiply at every level needs more.
const MAX_STEPS: usize = 2_000_000;
/// Values nest 128 levels at most, but a schema can also lead back to itself without a step into the value.
const MAX_NESTING: usize = 400;

pub(crate) struct Checker<'p> {
    patterns: &'p Patterns,
    problems: Vec<Problem>,
    path: Vec<Step>,
    steps: usize,
    nesting: usize,
}

/// What a branch made of a value.
struct Trial<'v> {
    problems: Vec<Problem>,
    converted: Option<Json<'v>>,
}

impl<'p> Checker<'p> {
    pub fn new(patterns: &'p Patterns) -> Self {
        Self { patterns, problems: Vec::new(), path: Vec::new(), steps: 0, nesting: 0 }
    }

    /// Converts `value` in place, and gives what is wrong with it.
    pub fn run(&mut self, value: &mut Json<'_>, schema: &Combined<'_>) -> Vec<Problem> {
        if let Some(converted) = self.check(value, schema) {
            *value = converted;
        }
        if self.steps > MAX_STEPS {
            self.problems.clear();
            self.refuse("is too complex to check against this action's schema; send less at once");
        }
        std::mem::take(&mut self.problems)
    }

    /// Gives a new value only where it converted something.
    fn check<'v>(&mut self, value: &Json<'v>, schema: &Combined<'_>) -> Option<Json<'v>> {
        self.steps += schema.ids().len().max(1);
        if self.nesting > MAX_NESTING {
            self.steps += MAX_STEPS;
        }
        if self.steps > MAX_STEPS || (value.is_null() && schema.says_nullable()) {
            return None;
        }
        self.nesting += 1;
        let converted = match schema.open_choice() {
            Some(choice) => self.check_choice(value, schema, choice),
            None => self.check_settled(value, schema),
        };
        self.nesting -= 1;
        converted
    }

    fn check_settled<'v>(&mut self, given: &Json<'v>, schema: &Combined<'_>) -> Option<Json<'v>> {
        let types = schema.likely_types();
        if given.is_null() && types == Types::ANY {
            return None;
        }
        let mut converted = None;
        if given.is_null() || !types.has(Types::of(given)) {
            converted = convert(given, types);
            if converted.is_none() {
                self.refuse_type(given, schema);
                return None;
            }
        }
        let value = converted.as_ref().unwrap_or(given);
        if let Some(choices) = schema.choices()
            && !choices.iter().any(|choice| numbers::same_value(choice, value))
        {
            self.refuse(problem::not_a_choice(value, &choices));
            return None;
        }
        let inner = match value {
            Json::Object(_) => self.check_object(value, schema),
            Json::Array(items) => self.check_array(items, schema),
            Json::String(text) => {
                self.check_text(text, schema);
                None
            }
            Json::Number(digits) => {
                numbers::broken_rules(digits, schema).into_iter().for_each(|message| self.refuse(message));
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
                    self.refuse(format!("must have at most {most} characters, not {}", text.chars().count()));
                }
                Rule::Pattern(pattern) if self.patterns.matches(pattern, text) == Some(false) => {
                    self.refuse(format!("must match the pattern {pattern}"));
                }
                _ => {}
            }
        }
        if let Some(wanted) = true_format(schema).and_then(|format| formats::unmet(format, text)) {
            self.refuse(format!("must be {wanted}, not {}", quoted(&Json::string(text))));
        }
    }

    fn check_conditions(&mut self, value: &Json<'_>, schema: &Combined<'_>) {
        let graph = schema.graph();
        for rule in schema.rules() {
            let also =
                match rule {
                    Rule::Not(banned)
                        if *banned != SchemaId::ANY && self.fits(value, &graph.combined(*banned)) =>
                    {
                        self.refuse(problem::banned(&graph.combined(*banned)));
                        continue;
                    }
                    Rule::If { condition, then, otherwise } => {
                        if self.fits(value, &graph.combined(*condition)) { then } else { otherwise }
                    }
                    Rule::Dependent(name, needs) if value.get(name).is_some() => needs,
                    _ => continue,
                };
            let problems = self.trial(value, &graph.combined(*also)).problems;
            self.problems.extend(problems.into_iter().filter(|problem| !problem.is_guess));
        }
    }

    fn trial<'v>(&mut self, value: &Json<'v>, schema: &Combined<'_>) -> Trial<'v> {
        let before = self.problems.len();
        let converted = self.check(value, schema);
        Trial { problems: self.problems.split_off(before), converted }
    }

    /// Whether the value fits as it stands, by the letter of the schema.
    fn fits(&mut self, value: &Json<'_>, schema: &Combined<'_>) -> bool {
        let trial = self.trial(value, schema);
        trial.converted.is_none() && trial.problems.iter().all(|problem| problem.is_guess)
    }

    fn at<T>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let result = work(self);
        self.path.pop();
        result
    }

    fn refuse(&mut self, message: impl Into<String>) {
        self.steps += self.path.len();
        self.problems.push(Problem {
            path: self.path.clone(),
            message: message.into(),
            ..Problem::default()
        });
    }

    fn refuse_type(&mut self, given: &Json<'_>, schema: &Combined<'_>) {
        self.refuse(match schema.choices() {
            Some(choices) => problem::not_a_choice(given, &choices),
            None => problem::wrong_type(given, schema.likely_types()),
        });
        if let Some(problem) = self.problems.last_mut() {
            problem.wanted = Some(schema.likely_types());
        }
    }
}

/// Whether null is a value here, or only a strict model's way to give nothing.
pub(crate) fn takes_null(schema: &Combined<'_>) -> bool {
    schema.admits_null() || schema.branches().any(|branch| branch.says_nullable())
}

/// Reads a number, boolean, array or object that was sent as a string, and `5.0` as an integer.
fn convert<'v>(given: &Json<'v>, types: Types) -> Option<Json<'v>> {
    let read = match given {
        Json::String(text) if text.trim() == text => Json::parse(text).ok()?.to_static(),
        Json::Number(_) => given.clone(),
        _ => return None,
    };
    match &read {
        Json::Null | Json::String(_) => None,
        _ if types.has(Types::of(&read)) => Some(read),
        Json::Number(digits) if types.has(Types::INTEGER) => numbers::as_integer(digits),
        _ => None,
    }
}
