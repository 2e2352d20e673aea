//! Inputs that page from inside an object of the body, as in `{"page": {"offset": 20}}`.
//!
//! The key of such an input is its holder's and its own name: `body.page.offset`.

use footbridge_api::words::{self, is_in};
use footbridge_api::{Place, Schemas};

use crate::inputs::Input;

/// Objects whose `page` or `offset` is that of the list, without case or separators. In any other,
/// it may as well be a filter.
const HOLDERS: &str = "page paging pagination paginate pager pageable pageinfo pagerequest \
    pageoptions paginationoptions cursorpaging options params query meta";

/// A field of an object in the body.
pub struct NestedInput<'i> {
    pub holder: &'i Input,
    pub field: Input,
}

impl<'i> NestedInput<'i> {
    /// The field that `key` names. An input that has the key itself comes first.
    pub fn find(
        key: &str,
        inputs: impl Iterator<Item = &'i Input> + Clone,
        graph: &Schemas,
    ) -> Option<Self> {
        let is_nested = key.strip_prefix("body.")?.contains('.');
        if !is_nested || inputs.clone().any(|input| input.key() == key) {
            return None;
        }
        inputs.into_iter().find_map(|holder| {
            let name = key.strip_prefix(&holder.key())?.strip_prefix('.')?;
            let mut fields = fields_of(holder, graph).into_iter();
            let field = fields.find(|field| field.wire == name && !holder.is_whole_body())?;
            Some(Self { holder, field })
        })
    }
}

pub(super) fn is_holder(input: &Input) -> bool {
    input.place == Place::Body && is_in(HOLDERS, &words::squash(&input.wire))
}

pub(super) fn fields_of(holder: &Input, graph: &Schemas) -> Vec<Input> {
    let schema = holder.schema(graph);
    let required = schema.required();
    let as_input = |(name, schemas): (&str, _)| Input {
        place: Place::Body,
        wire: name.to_owned(),
        schemas,
        required: required.contains(name),
        parameter: None,
    };
    schema.properties().into_iter().map(as_input).collect()
}

/// Turns the key that a field would have at the top of the body into the one it has in `holder`.
pub(super) fn key_within(holder: &Input, key: &str) -> String {
    let name = key.strip_prefix("body.").unwrap_or(key);
    format!("{}.{name}", holder.key())
}
