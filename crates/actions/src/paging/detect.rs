//! Recognises an operation's way of paging from its inputs and its documented answer.

use footbridge_api::{Combined, Json, Operation, Place, Rule, Schemas, Types};
use lazy_regex::regex_is_match;

use super::{Paging, PagingKind};
use crate::inputs::Input;
use crate::words::{self, is_in};

// Input names, without case or separators.
const CURSORS: &str = "cursor pagecursor nextcursor startcursor aftercursor pagetoken nextpagetoken nexttoken \
    paginationtoken pagingtoken continuationtoken continuation continue marker nextmarker skiptoken scrollid \
    pageafter pageinfo startkey nextkey bookmark nextpage";
const LAST_IDS: &str = "startingafter startafter afterid lastid sinceid fromid";
/// Lists that have one of these come newest first, and their `since_id` is only a filter.
const OLDER_IDS: &str = "maxid untilid olderthanid";
const PAGES: &str = "page pagenumber pagenum pageno pageindex currentpage pagenr";
const OFFSETS: &str = "offset skip pageoffset startindex startat startposition firstresult";
/// Just as often a time or a place, so they count only as whole numbers beside a page size.
const UNSURE_OFFSETS: &str = "start from first";
const BACKWARDS: &str = "endingbefore endbefore pagebefore prevcursor previouscursor beforecursor beforeid";
const SIZES: &str = "limit perpage pagesize size count maxresults top take pagelimit maxitems rows pagelen \
    itemsperpage resultsperpage hitsperpage maxpagesize maxrecords maxcount per first";

/// Where APIs put the list, best first.
pub(super) const LIST_NAMES: [&str; 12] = [
    "items", "data", "results", "content", "value", "records", "entries", "hits", "edges", "result", "list",
    "values",
];
/// Lists that come beside the list that was asked for.
pub(super) const SIDE_LISTS: &str =
    "errors warnings links included includes facets aggregations sort filters";

/// The dotted path of the list that a schema describes, with the list's schema.
pub(crate) fn list_in<'a>(schema: &Combined<'a>) -> Option<(String, Combined<'a>)> {
    list_within(schema, 2)
}

fn list_within<'a>(schema: &Combined<'a>, levels: usize) -> Option<(String, Combined<'a>)> {
    if schema.likely_types() == Types::ARRAY {
        return Some((String::new(), schema.clone()));
    }
    let names = || schema.members().flat_map(|member| &member.properties).map(|(name, _)| &**name);
    // A record has an id and lists of its own; an envelope has little but the list.
    if levels == 0
        || names().count() > 16
        || names().any(|name| name.eq_ignore_ascii_case("id") || name == "name")
    {
        return None;
    }
    let lists = schema.properties().into_iter().filter(|(name, _)| !is_in(SIDE_LISTS, name)).filter_map(
        |(name, ids)| {
            let (below, list) = list_within(&schema.graph().combine(&ids), levels - 1)?;
            let rank = LIST_NAMES
                .iter()
                .position(|known| known.eq_ignore_ascii_case(name))
                .unwrap_or(LIST_NAMES.len());
            let holds_records = list.items().likely_types().has(Types::OBJECT);
            Some((
                (!below.is_empty(), !holds_records, rank),
                if below.is_empty() { name.to_owned() } else { format!("{name}.{below}") },
                list,
            ))
        },
    );
    lists.min_by_key(|(rank, ..)| *rank).map(|(_, path, list)| (path, list))
}

pub(crate) fn detect(operation: &Operation, inputs: &[Input], graph: &Schemas) -> Option<Paging> {
    let response = operation.response.as_ref();
    let answer = response.and_then(|response| response.schema).map(|id| graph.combined(id));
    let list = answer.as_ref().and_then(list_in);
    let is_list_or_unknown = list.is_some() || answer.as_ref().is_none_or(could_hold_list);
    let candidates: Vec<_> =
        inputs.iter().filter(|input| matches!(input.place, Place::Query | Place::Body)).collect();
    let candidates: Vec<_> =
        candidates.into_iter().map(|input| (words::squash(&input.wire), input)).collect();
    let is_number = |input: &Input| {
        let schema = input.schema(graph);
        let types = schema.likely_types();
        schema.choices().is_none()
            && schema.format().is_none_or(|format| !format.contains("date") && !format.contains("time"))
            && (types.has(Types::INTEGER) || types == Types::STRING)
    };
    let named = |table: &str| {
        candidates
            .iter()
            .find(|(name, input)| is_in(table, name) && is_number(input))
            .map(|(_, input)| *input)
    };
    let says = |input: &Input, test: fn(&str) -> bool| test(input.description(operation, graph));
    let is_cursor_text: fn(&str) -> bool =
        |text| regex_is_match!(r"(?i-u)cursor|paginat|next page|continuation", text);
    let is_id_text: fn(&str) -> bool =
        |text| regex_is_match!(r"(?i-u)\b(last|object|item|this) ([a-z]+ )?id\b|\bid of the last\b", text);
    let is_other_offset: fn(&str) -> bool =
        |text| regex_is_match!(r"(?i-u)\b(time|utc|zone|seconds|bytes?|pixels?|date|year)\b", text);
    let size = named(SIZES);
    let after = named("after next token").filter(|input| {
        says(input, is_cursor_text)
            || (size.is_some() && says(input, is_id_text))
            || (size.is_some() && input.description(operation, graph).is_empty() && input.wire != "token")
    });
    let unsure_offset = named(UNSURE_OFFSETS).filter(|input| {
        size.is_some_and(|size| size.wire != input.wire)
            && input.schema(graph).likely_types() == Types::INTEGER
    });
    let ways = [
        (PagingKind::Cursor, named(CURSORS)),
        (
            PagingKind::LastId,
            named(OLDER_IDS)
                .or(named(LAST_IDS))
                .filter(|input| size.is_some() || says(input, is_cursor_text)),
        ),
        (
            if after.is_some_and(|input| says(input, is_id_text)) {
                PagingKind::LastId
            } else {
                PagingKind::Cursor
            },
            after,
        ),
        (
            PagingKind::Cursor,
            named("page offset").filter(|input| {
                input.schema(graph).likely_types() == Types::STRING
                    && says(input, |text| {
                        regex_is_match!(
                            r"(?i-u)cursor|token|opaque|previous (response|request|call)|returned",
                            text
                        )
                    })
                    || says(input, |text| regex_is_match!(r"(?i-u)cursor|token", text))
            }),
        ),
        (PagingKind::Page, named(PAGES)),
        (PagingKind::Offset, named(OFFSETS).or(unsure_offset).filter(|input| !says(input, is_other_offset))),
    ];
    // `since_id` beside a page number is a filter.
    let has_numbers = ways
        .iter()
        .any(|(kind, input)| input.is_some() && matches!(kind, PagingKind::Page | PagingKind::Offset));
    let mut ways = ways.into_iter().filter_map(|(kind, input)| Some((kind, input?))).filter(
        |(kind, input)| match kind {
            PagingKind::LastId => !has_numbers && !input.required,
            PagingKind::Cursor => !input.required || input.schema(graph).default().is_some(),
            _ => true,
        },
    );
    let has_link = response.is_some_and(|response| response.headers.iter().any(|header| header == "link"))
        || (list.is_some()
            && answer.as_ref().is_some_and(|answer| {
                answer.properties().keys().any(|name| super::next::is_link_name(name))
            }));
    let (kind, input) = match ways.next() {
        Some((kind, input)) => (kind, Some(input)),
        None if has_link => (PagingKind::Link, None),
        None => return None,
    };
    let backwards = named(BACKWARDS).or(named("before").filter(|input| says(input, is_cursor_text)));
    let others = ways.map(|(_, other)| other).chain(backwards).filter(|other| !other.required);
    let mut unused: Vec<_> =
        others.map(Input::key).filter(|key| Some(key) != input.map(Input::key).as_ref()).collect();
    unused.dedup();
    is_list_or_unknown.then(|| Paging {
        kind,
        input: input.map(Input::key),
        size: size.map(Input::key),
        first: input
            .filter(|_| matches!(kind, PagingKind::Page | PagingKind::Offset))
            .and_then(|input| first(input, operation, graph)),
        items: list.map(|(path, _)| path).filter(|path| !path.is_empty()),
        next: None,
        unused,
    })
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
    let small = |text: &str| text.trim_end_matches(".0").parse().ok().filter(|number| *number <= 1);
    let description = input.description(operation, graph);
    let said = || match () {
        () if regex_is_match!(
            r"(?i-u)\b(0|zero)[ -](based|indexed)|(start(s|ing)?|begin(s|ning)?) (at|from|with) (0|zero)\b",
            description
        ) =>
        {
            Some(0)
        }
        () if regex_is_match!(
            r"(?i-u)\b(1|one)[ -](based|indexed)|(start(s|ing)?|begin(s|ning)?) (at|from|with) (1|one)\b",
            description
        ) =>
        {
            Some(1)
        }
        () => None,
    };
    let least = schema.rules().find_map(|rule| match rule {
        Rule::Minimum { bound, exclusive: false } => small(bound).filter(|least| *least == 1),
        _ => None,
    });
    said()
        .or(schema.default().and_then(Json::scalar_text).and_then(small))
        .or(least)
        .or((words::squash(&input.wire) == "startposition").then_some(1))
}
