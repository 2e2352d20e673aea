//! Newest first, for a list that can be sorted by when its items were made.

use footbridge_api::words::{self, is_in};
use footbridge_api::{Combined, Json, Place, Types};
use footbridge_app::inputs::Input;
use footbridge_app::paging::{Paging, PagingKind, list_in};
use footbridge_search::route::Kind;
use lazy_regex::{regex, regex_is_match};

use super::subject::Subject;

// The words of these tables have no case or separators.

/// Inputs that name the field to sort by.
const SORTS: &str =
    "sort sortby orderby order ordering sortfield sortkey sortcolumn orderfield sorting";
/// Inputs that say which way to sort.
const DIRECTIONS: &str =
    "direction order sortorder sortdirection sortdir dir orderdirection orderdir sort";
/// Fields that say when an item was made.
const CREATED: &str = "created createdat createdon createddate createdtime createtime \
    creationdate creationtime datecreated creation insertedat createddatetime";
/// Values that give the field and the direction at once.
const NEWEST: &str = "newest latest newestfirst mostrecent";
const DESCENDING: &str = "desc descending";

/// A word of prose that is no longer than this, such as "created" or "creation", may be only a
/// word.
const LONGEST_PLAIN_WORD: usize = 8;

/// Input keys, and the values that they are given.
pub(super) type Order = indexmap::IndexMap<String, Json<'static>>;

/// An input that says which way to sort, with its value for downwards.
struct Direction {
    key: String,
    descending: String,
}

/// What to give the input that says how to sort.
enum SortValue {
    /// It gives the direction too, as `-created` does.
    Whole(String),
    /// It names a field, and another input gives the direction.
    Field(String),
}

pub(super) fn newest_first(subject: &Subject<'_>, paging: Option<&Paging>) -> Order {
    let mut order = Order::new();
    // A search is best sorted by relevance, which a mere filter does not have.
    let kind = subject.route.kind;
    let is_ranked = kind == Kind::Search && subject.route.path_verb() != Some("filter");
    let is_list = kind == Kind::List || (paging.is_some() && !is_ranked);
    if !is_list || paging.is_some_and(walks_upwards) {
        return order;
    }

    let direction = direction(subject);
    for sort in inputs_named(subject, SORTS).filter(|sort| !sort.required) {
        let direction = direction.as_ref().filter(|other| other.key != sort.key());
        let Some(value) = sort_value(subject, sort, direction.is_some()) else {
            continue;
        };
        let (SortValue::Whole(text) | SortValue::Field(text)) = &value;
        let mut json = Json::string(text.clone());
        if sort.schema(subject.graph).likely_types() == Types::ARRAY {
            json = Json::Array(vec![json]);
        }
        order.insert(sort.key(), json);
        if let SortValue::Field(_) = value
            && let Some(Direction { key, descending }) = direction
        {
            order.insert(key.clone(), Json::string(descending.clone()));
        }
        break;
    }
    order
}

/// Paging from an id upwards needs the API's own order.
fn walks_upwards(paging: &Paging) -> bool {
    let is_since = paging
        .input
        .as_ref()
        .is_some_and(|key| key.contains("since"));
    paging.kind == PagingKind::LastId && is_since
}

fn inputs_named<'s>(subject: &Subject<'s>, table: &'s str) -> impl Iterator<Item = &'s Input> {
    subject.inputs.iter().filter(move |input| {
        matches!(input.place, Place::Query | Place::Body)
            && is_in(table, &words::squash(&input.wire))
    })
}

fn direction(subject: &Subject<'_>) -> Option<Direction> {
    inputs_named(subject, DIRECTIONS).find_map(|input| {
        let mut values = offered(subject, input).into_iter();
        let descending = values.find(|value| is_in(DESCENDING, &value.to_lowercase()))?;
        Some(Direction {
            key: input.key(),
            descending,
        })
    })
}

fn choices(schema: &Combined<'_>) -> Option<Vec<String>> {
    let choices = schema.choices().or_else(|| schema.items().choices())?;
    let texts = choices.into_iter().filter_map(Json::as_str);
    Some(texts.map(str::to_owned).collect())
}

/// The values that an input lists, or failing that, the words of its example, default and
/// description.
fn offered(subject: &Subject<'_>, input: &Input) -> Vec<String> {
    let schema = input.schema(subject.graph);
    if let Some(choices) = choices(&schema) {
        return choices;
    }
    let texts = [
        schema.example().and_then(Json::as_str),
        schema.default().and_then(Json::as_str),
        Some(input.description(subject.operation, subject.graph)),
    ];
    let value = regex!(r"-?[A-Za-z][A-Za-z_]*([.:,](asc|desc))?");
    let found = texts
        .into_iter()
        .flatten()
        .flat_map(|text| value.find_iter(text));
    found.map(|word| word.as_str().to_owned()).collect()
}

fn sort_value(subject: &Subject<'_>, sort: &Input, has_direction: bool) -> Option<SortValue> {
    let has_choices = choices(&sort.schema(subject.graph)).is_some();
    let about = sort.description(subject.operation, subject.graph);
    let values = offered(subject, sort);
    if let Some(value) = values.iter().find(|value| means_newest(value, has_choices)) {
        return Some(SortValue::Whole(value.clone()));
    }

    let listed = values.into_iter().find(|value| {
        is_created(value, has_choices) && (has_choices || is_value_in_prose(value, about))
    });
    if has_direction {
        return listed.map(SortValue::Field);
    }
    if has_choices {
        return None;
    }
    let field = listed.or_else(|| created_field(subject))?;
    spelled_descending(subject, sort, &field).map(SortValue::Whole)
}

/// "date" is too common a word to count, unless it is one of the input's choices.
fn is_created(value: &str, is_choice: bool) -> bool {
    is_in(CREATED, &words::squash(value)) || (is_choice && value == "date")
}

/// Whether the value is like `-created`, `created_desc` or `newest`.
fn means_newest(value: &str, is_choice: bool) -> bool {
    let squashed = words::squash(value);
    let without_direction = squashed
        .strip_suffix("desc")
        .or(squashed.strip_suffix("descending"))
        .or(squashed.strip_prefix("desc"));
    (value.starts_with('-') && is_created(value, is_choice))
        || without_direction.is_some_and(|field| is_created(field, is_choice))
        || (is_choice && is_in(NEWEST, &squashed))
}

/// A field's name has more to it than a word, or stands in quotation marks or in a list.
fn is_value_in_prose(value: &str, prose: &str) -> bool {
    let is_quoted = |mark| prose.contains(&format!("{mark}{value}{mark}"));
    value.len() > LONGEST_PLAIN_WORD
        || ['`', '"', '\''].into_iter().any(is_quoted)
        || prose.contains(&format!("{value},"))
        || prose.contains(&format!(", {value}"))
}

/// The field with its direction, in the syntax that the input's name or description shows.
fn spelled_descending(subject: &Subject<'_>, sort: &Input, field: &str) -> Option<String> {
    let about = sort.description(subject.operation, subject.graph);
    if (sort.wire == "order" && is_table_api(subject)) || about.contains(".desc") {
        Some(format!("{field}.desc"))
    } else if about.contains(":desc") {
        Some(format!("{field}:desc"))
    } else if regex_is_match!(r"(?i-u),\(?(asc\|)?desc", about) {
        Some(format!("{field},desc"))
    } else if sort.wire == "$orderby" {
        Some(format!("{field} desc"))
    } else if sort.wire == "ordering" || asks_for_minus(about) {
        Some(format!("-{field}"))
    } else {
        None
    }
}

/// Whether the text is like "prefix the field with a minus" or "`-` for descending".
fn asks_for_minus(about: &str) -> bool {
    let prefix_first = regex_is_match!(
        r#"(?i-u)(prefix|prepend|preced|leading)[ -~]{0,40}(minus|hyphen|dash|[ `'"(]-)"#,
        about
    );
    prefix_first || regex_is_match!(r#"(?i-u)[ `'"(]-[`'")]? (prefix|for desc)"#, about)
}

/// An API that serves a database's tables has a `select` input, and a filter for each column.
fn is_table_api(subject: &Subject<'_>) -> bool {
    subject.inputs.iter().any(|input| input.wire == "select")
}

/// The field of the listed items that says when they were made.
fn created_field(subject: &Subject<'_>) -> Option<String> {
    let mut fields = Vec::new();
    if let Some(answer) = subject.answer()
        && let Some((_, list)) = list_in(&answer)
    {
        fields.extend(list.items().properties().into_keys());
    }
    if is_table_api(subject) {
        fields.extend(subject.inputs.iter().map(|input| input.wire.as_str()));
    }
    let created = fields
        .into_iter()
        .find(|name| is_in(CREATED, &words::squash(name)));
    created.map(str::to_owned)
}
