//! Redacts a text: reads it into a tree, applies the rules, and replaces only what they took.
//!
//! Each value that stays is a text again, and is treated in the same way.

use lazy_regex::regex_is_match;

use crate::edits::{self, Edit, MARK};
use crate::fields::Trail;
use crate::redactor::Redactor;
use crate::rules::Context;
use crate::syntax::{self, Node, Source, Value};
use crate::tree::OWN_TEXT;
use crate::{names, telltales};

/// How many texts may stand inside one another. Each level reads its part of the answer once more,
/// so a deeper text that could hold a secret is removed whole.
const MAX_NESTING: usize = 8;

/// Where a text stands, and what is known about it.
#[derive(Clone, Copy)]
struct Place<'p> {
    trail: Option<&'p Trail<'p>>,
    context: Context,
    is_table: bool,
    nesting: usize,
}

impl<'p> Place<'p> {
    fn of_field(trail: Option<&'p Trail<'p>>) -> Self {
        Self {
            trail,
            context: Context::Ordinary,
            is_table: false,
            nesting: 0,
        }
    }
}

impl Redactor<'_> {
    /// For an answer that is not JSON. `media_type` is what the API calls it, with no parameters.
    pub fn redact_document(
        &mut self,
        text: &str,
        media_type: &str,
        is_about_secrets: bool,
    ) -> String {
        if is_about_secrets && is_bare_secret(text.trim()) {
            self.has_marked = true;
            return MARK.into();
        }
        let place = Place {
            context: Context::of_endpoint(is_about_secrets),
            is_table: regex_is_match!(r"csv|tsv|separated-values", media_type),
            ..Place::of_field(None)
        };
        let redacted = edits::apply(text, self.find(text, place));
        self.has_marked |= redacted.is_some();
        redacted.unwrap_or_else(|| text.to_owned())
    }

    /// The text without its secrets, if it had any.
    pub fn redact_text(&mut self, text: &str) -> Option<String> {
        let redacted = self.redact_field(text, None);
        self.has_marked |= redacted.is_some();
        redacted
    }

    pub(super) fn redact_field(&mut self, text: &str, trail: Option<&Trail<'_>>) -> Option<String> {
        edits::apply(text, self.find(text, Place::of_field(trail)))
    }

    fn find(&mut self, text: &str, place: Place<'_>) -> Vec<Edit> {
        let mut found: Vec<_> = telltales::find(text).into_iter().map(Edit::mark).collect();
        let needs_reading = syntax::may_be_in(text) && self.may_name_secret(text, place.context);
        let has_echo = self.has_echo(text);
        if found.is_empty() && !needs_reading && !has_echo {
            return found;
        }
        let is_exempt = |trail: &Trail<'_>| self.is_shown(trail) || names::is_cursor(trail.name);
        if !has_echo && place.trail.is_some_and(is_exempt) {
            return Vec::new();
        }
        if let Some(echoes) = self.echoes {
            found.extend(echoes.find(text).map(Edit::mark));
        }
        if needs_reading && place.nesting == MAX_NESTING {
            found.push(Edit::mark(0..text.len()));
        } else if needs_reading {
            self.find_by_rules(text, place, &mut found);
        }
        found
    }

    /// A quick test, which spares most texts their parsing.
    fn may_name_secret(&self, text: &str, context: Context) -> bool {
        // An escape can disguise any name, and some records call their value secret without a name.
        let has_other_sign = || {
            regex_is_match!(
                r"(?xi-u) \\[ux]0*[2-7] | &\#x?[0-9] | %[4-7][0-9a-f] | secure | sensitive | masked
                | concealed | encrypted | opaque | kubernetes\.io/ | helm\.sh/",
                text
            )
        };
        context != Context::Ordinary
            || names::has_hint(text)
            || self.hidden.may_be_named_in(text)
            || has_other_sign()
    }

    fn find_by_rules(&mut self, text: &str, place: Place<'_>, found: &mut Vec<Edit>) {
        let source = Source {
            text,
            is_table: place.is_table,
        };
        let mut tree = syntax::read(source, &mut |name| self.verdict(name).is_suspect());
        let ignored_anchors = self.ignores_anchors;
        self.ignores_anchors |= place.trail.is_none() && text.trim_start().starts_with('<');
        self.apply_rules(&mut tree, place.trail, place.context);
        let inner = Place {
            nesting: place.nesting + 1,
            ..Place::of_field(place.trail)
        };
        self.collect(&tree, text, inner, found);
        self.ignores_anchors = ignored_anchors;
    }

    /// Gathers the edits for what the rules masked, and for what is inside the other values.
    fn collect(&mut self, node: &Node<'_>, text: &str, place: Place<'_>, found: &mut Vec<Edit>) {
        if node.is_masked {
            found.push(node.edit());
            return;
        }
        match &node.value {
            Value::Scalar(scalar) if scalar.needs_search => {
                let mut inside = edits::merge(self.find(&scalar.text, place));
                let written = text.get(node.span.clone()).unwrap_or_default();
                scalar
                    .escaping
                    .relocate(written, node.span.start, &mut inside);
                found.append(&mut inside);
            }
            Value::Scalar(_) => {}
            Value::List(items) => {
                for item in items {
                    self.collect(item, text, place, found);
                }
            }
            Value::Record(members) => {
                for (name, member) in members {
                    let named = Trail {
                        name,
                        parent: place.trail,
                    };
                    let is_step = !name.is_empty() && name != OWN_TEXT;
                    let trail = if is_step { Some(&named) } else { place.trail };
                    self.collect(member, text, Place { trail, ..place }, found);
                }
            }
        }
    }
}

/// One opaque word. A form or a list has no spaces either, but its neighbours are to stay.
fn is_bare_secret(text: &str) -> bool {
    telltales::is_opaque(text) && !regex_is_match!(r#"^\[[{\[]|\(\{|^[a-z_]+=.*&[a-z_]+="#, text)
}
