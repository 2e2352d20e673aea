//! What holds for every operation, whichever source or person it came from.

use crate::{Body, Operation, Parameter, Part, Place, Response, Template};

/// Headers that are never an input. OpenAPI reserves the first three; the others would let a value
/// frame the request, or send it to another endpoint.
const RESERVED_HEADERS: &str = "accept content-type authorization accept-encoding connection \
    content-length expect host proxy-authorization te trailer transfer-encoding upgrade \
    x-http-method x-http-method-override x-method-override x-original-url x-rewrite-url";

pub fn is_reserved_header(name: &str) -> bool {
    RESERVED_HEADERS
        .split(' ')
        .any(|header| header.eq_ignore_ascii_case(name))
}

impl<S> Operation<S> {
    /// Such as `GET /pets/{id}`.
    pub fn endpoint(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    /// The same for two descriptions of one endpoint, whatever they call its placeholders.
    pub fn identity(&self) -> String {
        let outside_braces = self
            .path
            .trim()
            .split(['{', '}'])
            .step_by(2)
            .collect::<Vec<_>>()
            .join("{}");
        format!("{} {}", self.method, outside_braces.trim_matches('/'))
    }

    /// Why its method and path cannot be sent.
    pub fn endpoint_problem(&self) -> Option<String> {
        let template = Template::parse(&self.path);
        let is_dots = |text: &str| {
            matches!(
                text.to_ascii_lowercase().replace("%2e", ".").as_str(),
                "." | ".."
            )
        };
        let is_method = http::Method::from_bytes(self.method.as_bytes()).is_ok()
            && !self.method.contains(char::is_lowercase);
        if !is_method || self.method == "CONNECT" {
            Some(format!(
                "{:?} is not a method that can be sent",
                self.method
            ))
        } else if template.fixed_text().any(|text| text.contains(['{', '}']))
            || template.path_inputs().any(str::is_empty)
        {
            Some("its path has a broken placeholder".into())
        } else if template
            .segments
            .iter()
            .any(|segment| matches!(segment.as_slice(), [Part::Text(text)] if is_dots(text)))
        {
            Some("its path has a . or .. segment".into())
        } else {
            None
        }
    }

    /// Why no correct request can be built. Importers mend or report all of these themselves.
    pub fn problem(&self) -> Option<String> {
        let fills = |name: &str| {
            self.parameters
                .iter()
                .any(|one| one.place == Place::Path && one.name == name && one.required)
        };
        let unfilled = Template::parse(&self.path)
            .path_inputs()
            .find(|name| !fills(name))
            .map(str::to_owned);
        let misplaced = self
            .parameters
            .iter()
            .find(|Parameter { name, place, .. }| match place {
                Place::Header | Place::Cookie
                    if http::HeaderName::from_bytes(name.as_bytes()).is_err() =>
                {
                    true
                }
                Place::Header => is_reserved_header(name),
                Place::Body => true,
                Place::Path | Place::Query | Place::Cookie => name.is_empty() || name == "_method",
            });
        self.endpoint_problem()
            .or(unfilled.map(|name| format!("no required path parameter fills {{{name}}}")))
            .or(misplaced.map(|one| {
                format!(
                    "{:?} cannot be a {} parameter",
                    one.name,
                    one.place.as_str()
                )
            }))
    }

    pub fn schemas(&self) -> impl Iterator<Item = &S> {
        let parameters = self.parameters.iter().map(|parameter| &parameter.schema);
        parameters
            .chain(self.body.iter().map(|body| &body.schema))
            .chain(self.response.iter().flat_map(|response| &response.schema))
    }

    pub fn map_schemas<T>(self, mut map: impl FnMut(S) -> T) -> Operation<T> {
        let parameter = |Parameter {
                             name,
                             place,
                             description,
                             required,
                             deprecated,
                             schema,
                             style,
                             allow_reserved,
                         }| {
            Parameter {
                name,
                place,
                description,
                required,
                deprecated,
                schema: map(schema),
                style,
                allow_reserved,
            }
        };
        Operation {
            parameters: self.parameters.into_iter().map(parameter).collect(),
            body: self.body.map(
                |Body {
                     media_type,
                     kind,
                     description,
                     required,
                     schema,
                     styles,
                 }| Body {
                    media_type,
                    kind,
                    description,
                    required,
                    schema: map(schema),
                    styles,
                },
            ),
            response: self.response.map(|response| Response {
                creates: response.creates,
                media_types: response.media_types,
                schema: response.schema.map(map),
                headers: response.headers,
                redirects: response.redirects,
                has_web_page: response.has_web_page,
            }),
            id: self.id,
            method: self.method,
            path: self.path,
            summary: self.summary,
            description: self.description,
            tags: self.tags,
            deprecated: self.deprecated,
            internal: self.internal,
            server: self.server,
            security: self.security,
            flaw: self.flaw,
            by_hand: self.by_hand,
            line: self.line,
            input_lines: self.input_lines,
        }
    }
}
