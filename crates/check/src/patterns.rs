//! A schema's regular expressions, each compiled once and matched in bounded time.
//!
//! Only patterns with look-around or back-references backtrack. Where that could take long, plain
//! patterns that every match must also satisfy are tried instead. They can show that a text does
//! not match, but not that it does.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use fancy_regex::{Assertion, Expr, LookAround, Regex, RegexBuilder};
use rustc_hash::FxHashMap;

const MAX_BACKTRACKING: usize = 50_000;
/// Each step back may read the rest of the text again, which is affordable up to this many bytes.
const SHORT_TEXT: usize = 2_048;
/// What all the backtracking of one call may take. A text takes microseconds as a rule.
pub(crate) const BACKTRACKING_TIME: Duration = Duration::from_millis(200);
/// A repetition of up to this many reads too little for the text's length to matter.
const SHORT_REPETITION: usize = 64;

#[derive(Default)]
pub struct Patterns(Mutex<FxHashMap<String, Option<Arc<Pattern>>>>);

impl Patterns {
    /// `None` where the pattern cannot be read or the answer would take too long, which leaves the
    /// check to the API. Time spent on backtracking is taken from `time_left`.
    pub(crate) fn matches(
        &self,
        pattern: &str,
        text: &str,
        time_left: &mut Duration,
    ) -> Option<bool> {
        let compiled = {
            let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            match known.get(pattern) {
                Some(compiled) => compiled.clone(),
                None => known
                    .entry(pattern.to_owned())
                    .or_insert(Pattern::new(pattern).map(Arc::new))
                    .clone(),
            }
        };
        compiled?.matches(text, time_left)
    }
}

struct Pattern {
    regex: Regex,
    tree: Expr,
    backtracks: bool,
    has_short_steps: bool,
    conditions: OnceLock<Vec<Condition>>,
}

/// A plain pattern, and whether it matches in any text that the whole pattern matches.
struct Condition {
    regex: lazy_regex::Regex,
    must_match: bool,
}

impl Pattern {
    fn new(pattern: &str) -> Option<Self> {
        let translated = translated(pattern);
        let tree = Expr::parse_tree(&translated).ok()?.expr;
        Some(Self {
            regex: RegexBuilder::new(&translated)
                .backtrack_limit(MAX_BACKTRACKING)
                .build()
                .ok()?,
            backtracks: !is_plain(&tree),
            has_short_steps: has_short_steps(&tree),
            conditions: OnceLock::new(),
            tree,
        })
    }

    fn matches(&self, text: &str, time_left: &mut Duration) -> Option<bool> {
        if !self.backtracks {
            return self.regex.is_match(text).ok();
        }
        if (text.len() <= SHORT_TEXT || self.has_short_steps) && !time_left.is_zero() {
            let start = Instant::now();
            let verdict = self.regex.is_match(text);
            *time_left = time_left.saturating_sub(start.elapsed());
            if let Ok(verdict) = verdict {
                return Some(verdict);
            }
        }
        let conditions = self.conditions.get_or_init(|| conditions(&self.tree));
        conditions
            .iter()
            .any(|one| one.regex.is_match(text) != one.must_match)
            .then_some(false)
    }
}

fn translated(pattern: &str) -> std::borrow::Cow<'_, str> {
    jsonschema_regex::to_rust_regex(pattern).unwrap_or(pattern.into())
}

/// Whether every text that the pattern matches has a slash.
pub fn demands_slash(pattern: &str) -> bool {
    fn demands(expr: &Expr) -> bool {
        match expr {
            Expr::Literal { val, .. } => val.contains('/'),
            Expr::Delegate { inner, .. } => matches!(inner.as_str(), "[/]" | r"[\/]"),
            Expr::Concat(parts) => parts.iter().any(demands),
            Expr::Alt(branches) => branches.iter().all(demands),
            Expr::Group(inner) => demands(inner),
            Expr::Repeat { child, lo, .. } => *lo > 0 && demands(child),
            _ => false,
        }
    }
    pattern.contains('/')
        && Expr::parse_tree(&translated(pattern)).is_ok_and(|tree| demands(&tree.expr))
}

fn is_plain(expr: &Expr) -> bool {
    relaxed(expr) == *expr
}

/// A plain pattern that matches all that `expr` does, and perhaps more.
fn relaxed(expr: &Expr) -> Expr {
    match expr {
        Expr::Empty
        | Expr::Any { .. }
        | Expr::Literal { .. }
        | Expr::Delegate { .. }
        | Expr::Assertion(Assertion::StartText | Assertion::EndText) => expr.clone(),
        Expr::Concat(parts) => Expr::Concat(parts.iter().map(relaxed).collect()),
        Expr::Alt(branches) => Expr::Alt(branches.iter().map(relaxed).collect()),
        Expr::Group(inner) => Expr::Group(Arc::new(relaxed(inner))),
        Expr::Repeat {
            child,
            lo,
            hi,
            greedy,
        } => Expr::Repeat {
            child: Box::new(relaxed(child)),
            lo: *lo,
            hi: *hi,
            greedy: *greedy,
        },
        Expr::LookAround(..) | Expr::Assertion(_) => Expr::Group(Arc::new(Expr::Empty)),
        _ => {
            let anything = Box::new(Expr::Any {
                newline: true,
                crlf: false,
            });
            Expr::Repeat {
                child: anything,
                lo: 0,
                hi: usize::MAX,
                greedy: true,
            }
        }
    }
}

/// Whether the matcher never reads far between two counted steps, as in `^((?!--).)*$`.
fn has_short_steps(expr: &Expr) -> bool {
    let is_long = |expr: &Expr| matches!(expr, Expr::Repeat { hi, .. } if *hi > SHORT_REPETITION);
    match expr {
        Expr::LookAround(inner, _) => is_plain(inner) && !inner.has_descendant_or_self(is_long),
        Expr::Repeat { child, .. } if is_long(expr) => !is_plain(child) && has_short_steps(child),
        Expr::Concat(_) | Expr::Alt(_) | Expr::Group(_) | Expr::Repeat { .. } => {
            expr.children_iter().all(has_short_steps)
        }
        _ => is_plain(expr),
    }
}

/// The pattern without its look-arounds, and those that it starts with, each on its own.
fn conditions(tree: &Expr) -> Vec<Condition> {
    let start = Expr::Assertion(Assertion::StartText);
    let parts = match tree {
        Expr::Concat(parts) => parts.as_slice(),
        whole => std::slice::from_ref(whole),
    };
    let leading = parts
        .iter()
        .take_while(|part| **part == start || matches!(part, Expr::LookAround(..)));
    let is_anchored = leading.clone().any(|part| *part == start);
    let from_start = |expr: Expr| {
        if is_anchored {
            Expr::Concat(vec![start.clone(), expr])
        } else {
            expr
        }
    };
    let mut found = vec![(relaxed(tree), true)];
    for part in leading {
        match part {
            Expr::LookAround(inner, LookAround::LookAhead) => {
                found.push((from_start(relaxed(inner)), true))
            }
            Expr::LookAround(inner, LookAround::LookAheadNeg) if is_anchored && is_plain(inner) => {
                found.push((from_start(relaxed(inner)), false));
            }
            _ => {}
        }
    }
    let compile = |(expr, must_match): (Expr, bool)| {
        let mut written = String::new();
        expr.to_str(&mut written, 0);
        Some(Condition {
            regex: lazy_regex::Regex::new(&written).ok()?,
            must_match,
        })
    };
    found.into_iter().filter_map(compile).collect()
}
