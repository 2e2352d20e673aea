//! Newest first, for a list that can be sorted by when its items were made.

use footbridge_api::words::{self, is_in};
use footbridge_api::{Combined, Json, Place, Types};
use footbridge_app::inputs::Input;
use footbridge_app::paging::{Paging, PagingKind, list_in};
use footbridge_search::route::Kind;
use lazy_regex::{regex, regex_is_match};

use super::Subject;

// Without case or separators.
const SORTS: &str =
    "sort sortby orderby order ordering sortfield sortkey sortcolumn orderfield sorting";
const DIRECTIONS: &str =
    "direction order sortorder sortdirection sortdir dir orderdirection orderdir sort";
const CREATED: &str = "created createdat createdon createddate createdtime createtime creationdate creationtime \
    datecreated creation insertedat createddatetime";
const NEWEST: &str = "newest latest newestfirst mostrecent";
const DESCENDING: &str = "desc descending";

type Order = indexmap::IndexMap<String, Json<'static>>;

pub(super) fn newest_first(subject: &Subject<'_>, paging: Option<&Paging>) -> Order {
    // A search is best sorted by relevance, and paging from an id upwards needs the API's own order.
    let walks_upwards = paging.is_some_and(|paging| {
        paging.kind == PagingKind::LastId
            && paging
                .input
                .as_ref()
                .is_some_and(|key| key.contains("since"))
    });
    let is_list = subject.route.kind == Kind::List
        || (paging.is_some() && subject.route.kind != Kind::Search);
    if !is_list || walks_upwards {
        return Order::new();
    }
    let named = |table: &'static str| {
        subject.inputs.iter().filter(move |input| {
            matches!(input.place, Place::Query | Place::Body)
                && is_in(table, &words::squash(&input.wire))
        })
    };
    let direction = named(DIRECTIONS).find_map(|input| {
        Some((
            input,
            offered(subject, input)
                .into_iter()
                .find(|value| is_in(DESCENDING, &value.to_lowercase()))?,
        ))
    });
    let order = named(SORTS).filter(|sort| !sort.required).find_map(|sort| {
        let direction = direction
            .as_ref()
            .filter(|(input, _)| input.key() != sort.key());
        let (value, needs_direction) = sort_value(subject, sort, direction.is_some())?;
        let is_list = sort.schema(subject.graph).likely_types() == Types::ARRAY;
        let value = if is_list {
            Json::Array(vec![Json::string(value)])
        } else {
            Json::string(value)
        };
        let direction = direction
            .filter(|_| needs_direction)
            .map(|(input, value)| (input.key(), Json::string(value.clone())));
        Some([(sort.key(), value)].into_iter().chain(direction).collect())
    });
    order.unwrap_or_default()
}

fn choices(schema: &Combined<'_>) -> Option<Vec<String>> {
    let choices = schema.choices().or_else(|| schema.items().choices())?;
    Some(
        choices
            .into_iter()
            .filter_map(Json::as_str)
            .map(str::to_owned)
            .collect(),
    )
}

/// The values that an input lists, or failing that, the words of its description.
fn offered(subject: &Subject<'_>, input: &Input) -> Vec<String> {
    let schema = input.schema(subject.graph);
    choices(&schema).unwrap_or_else(|| {
        let samples = schema
            .example()
            .into_iter()
            .chain(schema.default())
            .filter_map(Json::as_str);
        let texts = samples.chain([input.description(subject.operation, subject.graph)]);
        let found = texts
            .flat_map(|text| regex!(r"-?[A-Za-z][A-Za-z_]*([.:,](asc|desc))?").find_iter(text));
        found.map(|word| word.as_str().to_owned()).collect()
    })
}

/// The value for a sort input, and whether a direction must go with it.
fn sort_value(subject: &Subject<'_>, sort: &Input, has_direction: bool) -> Option<(String, bool)> {
    let has_choices = choices(&sort.schema(subject.graph)).is_some();
    let about = sort.description(subject.operation, subject.graph);
    let values = offered(subject, sort);
    let is_created =
        |value: &str| is_in(CREATED, &words::squash(value)) || (has_choices && value == "date");
    let is_descending = |value: &&String| {
        let squashed = words::squash(value);
        let without_direction = squashed
            .strip_suffix("desc")
            .or(squashed.strip_suffix("descending"))
            .or(squashed.strip_prefix("desc"));
        (value.starts_with('-') && is_created(value))
            || without_direction.is_some_and(is_created)
            || (has_choices && is_in(NEWEST, &squashed))
    };
    if let Some(value) = values.iter().find(is_descending) {
        return Some((value.clone(), false));
    }
    // In prose, "created" alone may be only a word; a field's name has more to it, or stands in marks.
    let is_a_value = |value: &&String| {
        has_choices
            || value.len() > 8
            || ["`", "\"", "'"]
                .iter()
                .any(|mark| about.contains(&format!("{mark}{value}{mark}")))
            || about.contains(&format!("{value},"))
            || about.contains(&format!(", {value}"))
    };
    let listed = values
        .iter()
        .filter(is_a_value)
        .find(|value| is_created(value))
        .cloned();
    if has_direction {
        return listed.map(|field| (field, true));
    }
    let field = listed
        .or_else(|| created_field(subject))
        .filter(|_| !has_choices)?;
    let is_table =
        sort.wire == "order" && subject.inputs.iter().any(|input| input.wire == "select");
    let value = match () {
        () if is_table || about.contains(".desc") => format!("{field}.desc"),
        () if about.contains(":desc") => format!("{field}:desc"),
        () if regex_is_match!(r"(?i-u),\(?(asc\|)?desc", about) => format!("{field},desc"),
        () if sort.wire == "$orderby" => format!("{field} desc"),
        () if sort.wire == "ordering"
            || regex_is_match!(
                r#"(?i-u)(prefix|prepend|preced|leading)[ -~]{0,40}(minus|hyphen|dash|[ `'"(]-)|[ `'"(]-[`'")]? (prefix|for desc)"#,
                about
            ) =>
        {
            format!("-{field}")
        }
        () => return None,
    };
    Some((value, false))
}

fn created_field(subject: &Subject<'_>) -> Option<String> {
    let answer = subject
        .operation
        .response
        .as_ref()
        .and_then(|response| response.schema)
        .map(|id| subject.graph.combined(id));
    let fields = answer
        .and_then(|answer| list_in(&answer))
        .map(|(_, list)| list.items().properties())
        .unwrap_or_default();
    // A table API has a filter for each column.
    let filters = subject
        .inputs
        .iter()
        .filter(|_| subject.inputs.iter().any(|input| input.wire == "select"))
        .map(|input| input.wire.as_str());
    fields
        .into_keys()
        .chain(filters)
        .find(|name| is_in(CREATED, &words::squash(name)))
        .map(str::to_owned)
}
