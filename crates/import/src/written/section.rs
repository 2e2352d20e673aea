//! What the blocks after an endpoint's line say of its inputs and its answer.

use footbridge_api::{BodyKind, Json, Place, Template, Types};
use lazy_regex::{regex, regex_captures, regex_is_match};

use super::blocks::{Block, CELL, Kind};
use crate::document::to_strict;
use crate::observed::{Endpoint, Field, form_pairs, named_type};

/// Text shorter than this that is no sentence can be a label, such as "Query parameters".
const MAX_LABEL_BYTES: usize = 30;
/// A description this long takes no more paragraphs: later ones are seldom about the endpoint.
const FULL_DESCRIPTION_BYTES: usize = 600;
/// How deep a dotted name may nest, which bounds the depth of the schema.
const MAX_NAME_STEPS: usize = 8;
/// A heading with more words is a title of its own, even where it mentions parameters.
const MAX_PART_WORDS: usize = 3;

/// What the last heading or lead-in says comes next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Topic {
    Unsaid,
    Inputs(Option<Place>),
    Answer,
    Other,
}

/// One row or item that describes an input.
struct Input<'b> {
    name: &'b str,
    place: Option<Place>,
    /// Text that may hold its type and whether it is required.
    notes: String,
    description: String,
}

fn place_in(text: &str) -> Option<Place> {
    let lower = text.to_lowercase();
    let places = [
        ("query", Place::Query),
        ("header", Place::Header),
        ("body", Place::Body),
        ("payload", Place::Body),
        ("json", Place::Body),
        ("form", Place::Body),
        ("path", Place::Path),
    ];
    places
        .into_iter()
        .find(|(word, _)| {
            lower
                .split(|letter: char| !letter.is_alphabetic())
                .any(|own| own.trim_end_matches('s') == *word)
        })
        .map(|(_, place)| place)
}

fn topic(label: &str) -> Topic {
    match label {
        _ if regex_is_match!(r"(?i-u)error|fail|\b[45][0-9x]{2}\b|status codes?", label) => {
            Topic::Other
        }
        _ if regex_is_match!(
            r"(?i-u)respon|return|result|output|success|\b20[01]\b",
            label
        ) && !regex_is_match!(r"(?i-u)^(optional|required|url|query|request) ", label) =>
        {
            Topic::Answer
        }
        _ if regex_is_match!(
            "(?i-u)param|argument|\\bargs\\b|fields|attribute|propert|\\bbody|payload|query|\
             headers|options|input|request|filter",
            label
        ) =>
        {
            Topic::Inputs(place_in(label))
        }
        _ => Topic::Other,
    }
}

/// Whether a heading starts a part of an endpoint's section, however large it is set.
pub(super) fn is_part(heading: &str) -> bool {
    heading.split(' ').count() <= MAX_PART_WORDS
        && regex_is_match!(
            r"(?i-u)param|argument|\bbody|payload|headers|respons|returns",
            heading
        )
}

pub(super) fn sample(text: &str) -> Option<Json<'static>> {
    // A raw request or answer has its headers first.
    let start = regex!(r"(?m)^[ \t]*[{\[]").find(text)?.start();
    Some(
        Json::parse(&to_strict(text.get(start..)?, &|_| None))
            .ok()?
            .to_static(),
    )
}

pub(super) fn read(endpoint: &mut Endpoint, blocks: &[Block]) {
    let mut about = Topic::Unsaid;
    let mut head = Vec::new();
    let mut inputs = Vec::new();
    for block in blocks {
        let text = block.text.as_str();
        let line = Some(block.line);
        match block.kind {
            Kind::Heading(_) => about = topic(text),
            Kind::Text => about = read_text(endpoint, block, about),
            Kind::Row(true) => {
                head = text
                    .split(CELL)
                    .map(|cell| cell.trim().to_lowercase())
                    .collect()
            }
            Kind::Row(false) | Kind::Item(1) => {
                let place = match about {
                    Topic::Inputs(place) => place,
                    _ if looks_like_input(block, &head, about) => None,
                    _ => continue,
                };
                let input = if block.kind == Kind::Item(1) {
                    item(text)
                } else {
                    row(text, &head)
                };
                if let Some(mut input) = input {
                    input.place = input.place.or(place);
                    inputs.push((input, line));
                }
            }
            Kind::Item(_) => {}
            Kind::Code => about = read_code(endpoint, block, about),
        }
    }
    // Last, so that the examples have shown where the inputs go.
    for (input, line) in inputs {
        add(endpoint, input, line);
    }
}

/// Whether a row or item describes an input, although no heading announced inputs.
fn looks_like_input(block: &Block, head: &[String], about: Topic) -> bool {
    match (block.kind, about) {
        (Kind::Row(false), Topic::Unsaid | Topic::Other) => head
            .iter()
            .any(|title| regex_is_match!(r"^(param|argument|required)", title)),
        (Kind::Item(1), Topic::Unsaid) => {
            regex_is_match!(r"(?i)^[^ ]+ *\([^()]*(required|optional)", &block.text)
        }
        _ => false,
    }
}

/// Reads a paragraph, and gives the topic of what follows it.
fn read_text(endpoint: &mut Endpoint, block: &Block, about: Topic) -> Topic {
    let text = block.text.as_str();
    if read_named_fields(endpoint, block) {
        return about;
    }
    if regex_is_match!(r"^`[?&]\w[^` ]*=[^`]*`$", text) {
        for (name, value) in form_pairs(text.trim_matches(['`', '?', '&'])) {
            if let Some(field) = endpoint.observe_query(&name, &value) {
                field.line.get_or_insert(block.line);
            }
        }
        return about;
    }
    let operation = &mut endpoint.operation;
    let is_label = text.ends_with(':')
        || (text.len() < MAX_LABEL_BYTES && !text.ends_with('.') && topic(text) != Topic::Other);
    if is_label {
        // A lead-in to the endpoint's own line describes it.
        let is_lead_in =
            about == Topic::Unsaid && operation.line.is_some_and(|own| own > block.line);
        if !is_lead_in {
            return topic(text.rsplit(". ").next().unwrap_or(text));
        }
        operation.description = text.trim_end_matches(':').to_owned();
    } else if operation.description.len() < FULL_DESCRIPTION_BYTES
        && about == Topic::Unsaid
        && !text.contains(&operation.method)
    {
        let joined = format!("{}\n\n{text}", operation.description);
        operation.description = joined.trim().to_owned();
    }
    about
}

/// Reads a sample of a body or of an answer, and gives the topic of what follows it.
fn read_code(endpoint: &mut Endpoint, block: &Block, about: Topic) -> Topic {
    let text = block.text.as_str();
    if super::curl::COMMAND_START.is_match(text) {
        return Topic::Answer;
    }
    let Some(value) = sample(text) else {
        return about;
    };
    let is_failure = regex_is_match!(r"^HTTP/[0-9.]+ [345]", text);
    if is_failure {
        return about;
    }
    let method = &endpoint.operation.method;
    let is_answer = about == Topic::Answer
        || text.starts_with("HTTP/")
        || (about == Topic::Unsaid && method == "GET" && text.trim_start().starts_with(['{', '[']));
    if is_answer {
        endpoint.answer.observe(&value, None, &|_| false);
    } else if method != "GET" && (matches!(about, Topic::Inputs(_)) || text.starts_with(method)) {
        endpoint.observe_json("", &value, Some(block.line), &|_| false);
        return Topic::Unsaid;
    }
    about
}

/// "Required fields: `a`, `b`". Gives whether the block was such a line.
fn read_named_fields(endpoint: &mut Endpoint, block: &Block) -> bool {
    let lists = regex!(r"(?im)^(required|optional|accepted) (?:fields?|param\w*):(.*`.*)")
        .captures_iter(&block.text);
    let lists: Vec<_> = lists.map(|found| found.extract::<2>().1).collect();
    for [kind, names] in &lists {
        for (_, [name]) in regex!(r"`([\w.-]+)`")
            .captures_iter(names)
            .map(|found| found.extract())
        {
            let notes = if kind.eq_ignore_ascii_case("required") {
                "required"
            } else {
                ""
            };
            add(
                endpoint,
                Input {
                    name,
                    place: None,
                    notes: notes.into(),
                    description: String::new(),
                },
                Some(block.line),
            );
        }
    }
    !lists.is_empty()
}

fn item(text: &str) -> Option<Input<'_>> {
    let coded = regex_captures!(
        r"^`([A-Za-z_$][\w.\[\]-]*)(?:=<?([^`>]*)>?)?`()((?s:.*))",
        text
    );
    let (_, name, kind, _, rest) = coded.or(regex_captures!(
        "^([a-z_$][\\w.\\[\\]-]*)()(\\s*)([(\\[:–—-](?s:.*)|(?:string|integer|boolean|\
         number)\\b(?s:.*))",
        text
    ))?;
    let (_, notes, description) = regex_captures!(
        "^([\\s:–—-]*(?:(?:\\([^()]{1,60}\\)|\\[[^\\]]{1,30}\\]|`\\w+`|\\b(?i:required|\
         optional|string|integer|boolean|number)\\b)[\\s:,.–—-]*)*)((?s:.*))",
        rest
    )?;
    let is_said = regex_is_match!(r"(^|\. )Required\.", description);
    Some(Input {
        name,
        place: None,
        notes: format!("{kind}, {notes}{}", if is_said { ", required" } else { "" }),
        description: description.replace('\n', " "),
    })
}

fn is_conditional(text: &str) -> bool {
    regex_is_match!(r"(?i-u)required,? (only|if|when|unless|for|with)", text)
}

/// Words in the title of the column that names an input.
const NAME_TITLES: &[&str] = &[
    "name",
    "parameter",
    "parameters",
    "param",
    "field",
    "key",
    "attribute",
    "argument",
    "property",
    "header",
];

/// Words in the title of the column that describes an input.
const DESCRIPTION_TITLES: &[&str] = &[
    "description",
    "details",
    "notes",
    "meaning",
    "purpose",
    "comment",
];

/// Words in the title of the column that says whether an input is required.
const REQUIRED_TITLES: &[&str] = &["required", "mandatory"];

/// Words in the title of the column that gives an input's type.
const TYPE_TITLES: &[&str] = &["type", "datatype"];

/// Words in the title of the column that says where an input goes.
const PLACE_TITLES: &[&str] = &["in", "location"];

fn row<'b>(text: &'b str, head: &[String]) -> Option<Input<'b>> {
    let cell = |titles: &[&str]| {
        let is_titled = |title: &String| {
            title
                .split(|letter: char| !letter.is_alphabetic())
                .any(|word| titles.contains(&word))
        };
        text.split(CELL)
            .zip(head)
            .find(|(_, title)| is_titled(title))
            .map(|(cell, _)| cell.trim())
    };
    let (_, name, rest) = regex_captures!(
        r"^[`:{<]*([A-Za-z_$][\w.\[\]-]*)[`}>]*(.*)",
        cell(NAME_TITLES)?
    )?;
    let is_yes = |cell: &str| regex_is_match!(r"(?i)^`?(yes|y|true|required|x)\b|[✓✔✅]", cell);
    let description = cell(DESCRIPTION_TITLES).unwrap_or_default();
    let is_required = cell(REQUIRED_TITLES).is_some_and(is_yes)
        || rest.contains('*')
        || (regex_is_match!(r"^\(?Required\b", description) && !is_conditional(description));
    let notes = format!(
        "{}, {rest}, {}",
        cell(TYPE_TITLES).unwrap_or_default(),
        if is_required { "required" } else { "" }
    );
    let default = cell(&["default"])
        .filter(|text| text.contains(char::is_alphanumeric))
        .map(|text| format!(" Default: {text}"));
    Some(Input {
        name,
        place: cell(PLACE_TITLES).and_then(place_in),
        notes,
        description: description.to_owned() + &default.unwrap_or_default(),
    })
}

fn add(
    endpoint: &mut Endpoint,
    Input {
        name,
        place,
        notes,
        description,
    }: Input<'_>,
    line: Option<usize>,
) {
    let is_in_path = Template::parse(&endpoint.operation.path)
        .path_inputs()
        .any(|own| own == name);
    let has_body =
        endpoint.body.is_some() || matches!(&*endpoint.operation.method, "POST" | "PUT" | "PATCH");
    let is_in_query = endpoint
        .parameters
        .contains_key(&(Place::Query, name.to_owned()));
    let field = match place {
        _ if is_in_path && place != Some(Place::Body) => {
            Some(endpoint.parameter(Place::Path, name))
        }
        Some(Place::Header) => {
            endpoint.observe_header(name, description.trim_start_matches('`'), false)
        }
        Some(Place::Path | Place::Cookie) => None,
        Some(Place::Query) => endpoint.observe_query(name, ""),
        _ if !has_body || (is_in_query && place.is_none()) => endpoint.observe_query(name, ""),
        _ => Some(in_body(
            endpoint.body("application/json", BodyKind::Json),
            name,
            notes.contains("required"),
        )),
    };
    let Some(field) = field else { return };
    let lower = notes.to_lowercase();
    field.required |= lower.contains("required")
        && !regex_is_match!(
            r"not required|required (if|when|unless|for)|optional",
            &lower
        );
    field.line = line;
    if !description.trim().is_empty() {
        description.trim().clone_into(&mut field.description);
    }
    let said = lower
        .split([',', '(', ')', '`', ':'])
        .filter(|note| !note.trim().starts_with("[r") && !note.trim().starts_with("[o"))
        .find_map(named_type);
    field.shape.types = if name.ends_with("[]") {
        Some(Types::ARRAY)
    } else {
        said.or(field.shape.types)
    };
}

/// Docs list the fields of `{"user": {...}}` without the wrapper, and nested ones with dots.
fn in_body<'f>(body: &'f mut Field, name: &str, is_required: bool) -> &'f mut Field {
    let properties = &body.shape.properties;
    let wrapper = properties.first().filter(|(own, only)| {
        properties.len() == 1
            && !only.shape.properties.is_empty()
            && name.split('.').next() != Some(own)
    });
    let wrapper = wrapper.map(|(own, _)| own.clone());
    let mut steps = wrapper
        .as_deref()
        .into_iter()
        .chain(name.split('.').take(MAX_NAME_STEPS))
        .peekable();
    let mut field = body;
    while let Some(step) = steps.next() {
        field = field.shape.property(step.trim_end_matches("[]"));
        field.required |= is_required && wrapper.as_deref() == Some(step);
        if step.ends_with("[]") && steps.peek().is_some() {
            field.shape.types = Some(Types::ARRAY);
            break;
        }
    }
    field
}
