//! Recognises an operation's way of paging from its inputs and its documented answer.

use footbridge_api::words::{self, is_in};
use footbridge_api::{Combined, Json, Operation, Place, Rule, Schemas, Types};
use lazy_regex::{regex_captures, regex_is_match};

use super::cursors::{CursorInput, Likeness};
use super::documented::{documented_fields, documented_likeness};
use super::field_names::{LIST_NAMES, SIDE_LISTS};
use super::{Paging, PagingKind, field_names};
use crate::inputs::Input;

// Input names, without case or separators.
const CURSORS: &str = "cursor pagecursor nextcursor startcursor aftercursor pagetoken nextpagetoken nexttoken \
    paginationtoken pagingtoken continuationtoken continuation continue marker nextmarker skiptoken scrollid \
    pageafter pageinfo startkey nextkey bookmark nextpage";
const UNSURE_CURSORS: &str = "after next token";
const LAST_IDS: &str = "startingafter startafter afterid lastid sinceid fromid";
/// Lists that have one of these come newest first, and their `since_id` is only a filter.
const OLDER_IDS: &str = "maxid untilid olderthanid";
const PAGES: &str = "page pagenumber pagenum pageno pageindex currentpage pagenr";
const OFFSETS: &str = "offset skip pageoffset startindex startat startposition firstresult";
/// Just as often a time or a place, so they count only as whole numbers beside a page size.
const UNSURE_OFFSETS: &str = "start from first";
const BACKWARDS: &str =
    "endingbefore endbefore pagebefore prevcursor previouscursor beforecursor beforeid";
const SIZES: &str = "limit perpage pagesize size count maxresults top take pagelimit maxitems rows pagelen \
    itemsperpage resultsperpage hitsperpage maxpagesize maxrecords maxcount per first";

/// The dotted path of the list that a schema describes, with the list's schema.
pub fn list_in<'a>(schema: &Combined<'a>) -> Option<(String, Combined<'a>)> {
    list_within(schema, 2)
}

fn list_within<'a>(schema: &Combined<'a>, levels: usize) -> Option<(String, Combined<'a>)> {
    if schema.likely_types() == Types::ARRAY {
        return Some((String::new(), schema.clone()));
    }
    let names = || {
        schema
            .members()
            .flat_map(|member| &member.properties)
            .map(|(name, _)| &**name)
    };
    // A record has an id and lists of its own; an envelope has little but the list.
    if levels == 0
        || names().count() > 16
        || names().any(|name| name.eq_ignore_ascii_case("id") || name == "name")
    {
        return None;
    }
    let lists = schema
        .properties()
        .into_iter()
        .filter(|(name, _)| !is_in(SIDE_LISTS, name))
        .filter_map(|(name, ids)| {
            let (below, list) = list_within(&schema.graph().combine(&ids), levels - 1)?;
            let rank = LIST_NAMES
                .iter()
                .position(|known| known.eq_ignore_ascii_case(name))
                .unwrap_or(LIST_NAMES.len());
            let holds_records = list.items().likely_types().has(Types::OBJECT);
            Some((
                (!below.is_empty(), !holds_records, rank),
                if below.is_empty() {
                    name.to_owned()
                } else {
                    format!("{name}.{below}")
                },
                list,
            ))
        });
    lists
        .min_by_key(|(rank, ..)| *rank)
        .map(|(_, path, list)| (path, list))
}

pub fn detect(operation: &Operation, inputs: &[Input], graph: &Schemas) -> Option<Paging> {
    let answer = operation
        .response
        .as_ref()
        .and_then(|response| response.schema);
    let answer = answer.map(|id| graph.combined(id));
    let list = answer.as_ref().and_then(list_in);
    if list.is_none() && !answer.as_ref().is_none_or(could_hold_list) {
        return None;
    }

    let candidates = Candidates::new(operation, inputs, graph, list.is_some());
    let mut ways = candidates.ways().into_iter();
    let (kind, input) = match ways.next() {
        Some((kind, input)) => (kind, Some(input)),
        None if candidates.documents_link() => (PagingKind::Link, None),
        None => return None,
    };
    let others = ways.map(|(_, other)| other).chain(candidates.backwards());
    let mut unused: Vec<_> = others
        .filter(|other| !other.required)
        .map(Input::key)
        .collect();
    unused.retain(|key| Some(key) != input.map(Input::key).as_ref());
    unused.dedup();
    Some(Paging {
        kind,
        input: input.map(Input::key),
        size: candidates.size().map(Input::key),
        first: input
            .filter(|_| kind.is_numbered())
            .and_then(|input| first(input, operation, graph)),
        items: list.map(|(path, _)| path).filter(|path| !path.is_empty()),
        next: None,
        unused,
    })
}

/// The inputs of one operation that could say which page is wanted.
struct Candidates<'c> {
    operation: &'c Operation,
    graph: &'c Schemas,
    /// Each with its name, without case or separators.
    inputs: Vec<(String, &'c Input)>,
    documents_list: bool,
}

impl<'c> Candidates<'c> {
    fn new(
        operation: &'c Operation,
        inputs: &'c [Input],
        graph: &'c Schemas,
        documents_list: bool,
    ) -> Self {
        let sent = inputs
            .iter()
            .filter(|input| matches!(input.place, Place::Query | Place::Body));
        let inputs = sent
            .map(|input| (words::squash(&input.wire), input))
            .collect();
        Self {
            operation,
            graph,
            inputs,
            documents_list,
        }
    }

    /// Each way to page that the inputs offer, best first.
    fn ways(&self) -> Vec<(PagingKind, &'c Input)> {
        let page = self.named(PAGES);
        let offset = self.offset();
        let after = self.after();
        let after_kind = match after {
            Some(input) if speaks_of_an_id(self.description(input)) => PagingKind::LastId,
            _ => PagingKind::Cursor,
        };
        let offered = [
            (PagingKind::Cursor, self.named(CURSORS)),
            (PagingKind::LastId, self.last_id()),
            (after_kind, after),
            (PagingKind::Cursor, self.cursor_named_like_a_number()),
            (PagingKind::Page, page),
            (PagingKind::Offset, offset),
        ];
        let is_usable = |(kind, input): &(PagingKind, &Input)| match kind {
            // `since_id` beside a page number is a filter.
            PagingKind::LastId => page.is_none() && offset.is_none() && !input.required,
            PagingKind::Cursor => !input.required || input.schema(self.graph).default().is_some(),
            _ => true,
        };
        let ways = offered
            .into_iter()
            .filter_map(|(kind, input)| Some((kind, input?)));
        let mut ways: Vec<_> = ways.filter(is_usable).collect();
        if ways.is_empty() {
            ways.extend(
                self.fed_by_the_answer()
                    .map(|input| (PagingKind::Cursor, input)),
            );
        }
        ways
    }

    fn named(&self, table: &str) -> Option<&'c Input> {
        let mut named = self
            .inputs
            .iter()
            .filter(|(name, _)| is_in(table, name))
            .map(|(_, input)| *input);
        named.find(|input| self.is_number_or_text(input))
    }

    fn is_number_or_text(&self, input: &Input) -> bool {
        let schema = input.schema(self.graph);
        let types = schema.likely_types();
        let is_time = schema
            .format()
            .is_some_and(|format| format.contains("date") || format.contains("time"));
        schema.choices().is_none()
            && !is_time
            && (types.has(Types::INTEGER) || types == Types::STRING)
    }

    fn description(&self, input: &Input) -> &'c str {
        input.description(self.operation, self.graph)
    }

    fn size(&self) -> Option<&'c Input> {
        self.named(SIZES)
    }

    fn last_id(&self) -> Option<&'c Input> {
        let input = self.named(OLDER_IDS).or(self.named(LAST_IDS))?;
        (self.size().is_some() || speaks_of_a_cursor(self.description(input))).then_some(input)
    }

    /// An input whose name is as often a filter's or a credential's, so that more must speak for it.
    fn after(&self) -> Option<&'c Input> {
        let input = self.named(UNSURE_CURSORS)?;
        let description = self.description(input);
        let is_undescribed = description.is_empty() && input.wire != "token";
        let is_sized = self.size().is_some() && (speaks_of_an_id(description) || is_undescribed);
        (speaks_of_a_cursor(description) || is_sized).then_some(input)
    }

    /// An input of any name whose next value the docs show in the answer.
    fn fed_by_the_answer(&self) -> Option<&'c Input> {
        let response = self
            .operation
            .response
            .as_ref()
            .filter(|_| self.documents_list)?;
        let fields = documented_fields(self.operation, self.graph);
        let mut optional = self.inputs.iter().filter(|(_, input)| !input.required);
        let (_, input) = optional.find(|(name, input)| {
            let next = format!("next{name}");
            let is_named = fields
                .iter()
                .any(|words| words.last().is_some_and(|last| next.ends_with(last)))
                || response
                    .headers
                    .iter()
                    .any(|header| words::squash(header).ends_with(name));
            if !is_named || !self.is_number_or_text(input) {
                return false;
            }
            match documented_likeness(self.operation, self.graph, &CursorInput::new(&input.wire)) {
                Some(Likeness::NextOfInput) => true,
                Some(Likeness::SameName) => is_in(UNSURE_CURSORS, name) || name.ends_with("cursor"),
                _ => false,
            }
        })?;
        Some(input)
    }

    fn cursor_named_like_a_number(&self) -> Option<&'c Input> {
        let input = self.named("page offset")?;
        let description = self.description(input);
        let is_text = input.schema(self.graph).likely_types() == Types::STRING;
        let is_cursor = regex_is_match!(r"(?i-u)cursor|token", description)
            || (is_text
                && regex_is_match!(
                    r"(?i-u)opaque|previous (response|request|call)|returned",
                    description
                ));
        is_cursor.then_some(input)
    }

    fn offset(&self) -> Option<&'c Input> {
        let unsure = self.named(UNSURE_OFFSETS).filter(|input| {
            let has_size = self.size().is_some_and(|size| size.wire != input.wire);
            has_size && input.schema(self.graph).likely_types() == Types::INTEGER
        });
        let input = self.named(OFFSETS).or(unsure)?;
        let counts_other_things = regex_is_match!(
            r"(?i-u)\b(time|utc|zone|seconds|bytes?|pixels?|date|year)\b",
            self.description(input)
        );
        (!counts_other_things).then_some(input)
    }

    fn backwards(&self) -> Option<&'c Input> {
        let before = self
            .named("before")
            .filter(|input| speaks_of_a_cursor(self.description(input)));
        self.named(BACKWARDS).or(before)
    }

    fn documents_link(&self) -> bool {
        let mut headers = self
            .operation
            .response
            .iter()
            .flat_map(|response| &response.headers);
        let is_link = |name: &Vec<String>| {
            field_names::names_next_page(name)
                && !name.iter().any(|word| is_in("cursor token", word))
        };
        headers.any(|header| header == "link")
            || (self.documents_list
                && documented_fields(self.operation, self.graph)
                    .iter()
                    .any(is_link))
    }
}

fn speaks_of_a_cursor(description: &str) -> bool {
    regex_is_match!(
        r"(?i-u)cursor|paginat|(next|last|previous) page|continuation",
        description
    )
}

fn speaks_of_an_id(description: &str) -> bool {
    regex_is_match!(
        r"(?i-u)\b(last|object|item|this) ([a-z]+ )?id\b|\bid of the last\b",
        description
    )
}

/// Docs often describe an envelope only in part, or one item in place of the list of them.
fn could_hold_list(schema: &Combined<'_>) -> bool {
    let types = schema.likely_types();
    let is_record = || {
        schema.property("id").is_some()
            && schema
                .properties()
                .values()
                .all(|ids| schema.graph().combine(ids).likely_types() != Types::ARRAY)
    };
    types.has(Types::OBJECT) && !is_record()
}

fn first(input: &Input, operation: &Operation, graph: &Schemas) -> Option<u64> {
    let schema = input.schema(graph);
    let small = |text: &str| {
        text.trim_end_matches(".0")
            .parse()
            .ok()
            .filter(|number| *number <= 1)
    };
    let description = input.description(operation, graph);
    let said = regex_captures!(
        r"(?ix-u) \b(0|zero|1|one)[\ -](?:based|indexed)
        | (?:start(?:s|ing)?|begin(?:s|ning)?)\ (?:at|from|with)\ (0|zero|1|one)\b",
        description
    );
    let said = said.map(|(_, before, after)| {
        u64::from(is_in("1 one", &format!("{before}{after}").to_lowercase()))
    });
    let least = schema.rules().find_map(|rule| match rule {
        Rule::Minimum {
            bound,
            exclusive: false,
        } => small(bound).filter(|least| *least == 1),
        _ => None,
    });
    said.or(schema.default().and_then(Json::scalar_text).and_then(small))
        .or(least)
        .or((words::squash(&input.wire) == "startposition").then_some(1))
}
