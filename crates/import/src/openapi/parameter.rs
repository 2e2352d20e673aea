//! Path, query, header and cookie parameters.

use footbridge_api::{
    Parameter, Place, Schema, Style, Template, Types, is_json_media_type, is_reserved_header,
};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::operation::PathItem;
use super::{Reader, Version};
use crate::document::Node;

/// A parameter as the source declares it, in any place, the body included.
pub(super) struct Declared<'a> {
    pub name: &'a str,
    /// The value of `in`, in lower case.
    pub place: String,
    pub node: Node<'a>,
    /// A reference may carry a description of its own.
    pub description: &'a str,
}

impl Declared<'_> {
    /// Its name and place, by which one declaration replaces another. A header has no case.
    fn identity(&self) -> (String, String) {
        let name = if self.place == "header" {
            self.name.to_ascii_lowercase()
        } else {
            self.name.to_owned()
        };
        (name, self.place.clone())
    }

    /// Its name without the marks of `{+name}` and `{name*}`, which some sources repeat here.
    fn placeholder(&self) -> &str {
        self.name.trim_matches(['+', '*'])
    }
}

/// The names that an operation's path uses, in itself and in a query that is written after it.
struct PathNames<'t> {
    path_inputs: FxHashSet<&'t str>,
    query_inputs: FxHashSet<&'t str>,
    query_keys: FxHashSet<&'t str>,
}

impl<'a> Reader<'a> {
    /// The path item's parameters, replaced by the operation's where name and place are the same.
    pub(super) fn declared_parameters(
        &mut self,
        item: &PathItem<'a>,
        operation: Node<'a>,
    ) -> Result<Vec<Declared<'a>>, String> {
        let mut declared = IndexMap::new();
        for holder in item.holder("parameters").into_iter().chain([operation]) {
            let Some(list) = holder.get("parameters") else {
                continue;
            };
            let list = self.documents.resolve(list)?;
            let entries: Vec<_> = if list.json.is_array() {
                list.items().collect()
            } else {
                vec![list]
            };
            for written in entries {
                if let Some(one) = self.declared_parameter(written)? {
                    declared.insert(one.identity(), one);
                }
            }
        }
        Ok(declared.into_values().collect())
    }

    /// `None` for an entry that is empty, or has no name.
    fn declared_parameter(&mut self, written: Node<'a>) -> Result<Option<Declared<'a>>, String> {
        let node = self.documents.resolve(written)?;
        if node.json.is_null() || (node.json.is_object() && node.json.members().is_empty()) {
            return Ok(None);
        }
        let place = node.prose("in").to_ascii_lowercase();
        let name = match node.text("name").unwrap_or_default().trim() {
            "" if place == "body" => "body",
            "" => {
                self.unusable(node, "a parameter has no name".into())?;
                return Ok(None);
            }
            name => name,
        };
        let description = written.text("description").or(node.text("description"));
        let description = description.unwrap_or_default();
        self.charge(name.len() + description.len() + size_of::<Parameter>());
        Ok(Some(Declared {
            name,
            place,
            node,
            description: description.trim(),
        }))
    }

    /// An optional parameter that cannot be sent is dropped; a required one costs the operation.
    fn unusable(&mut self, node: Node<'a>, problem: String) -> Result<(), String> {
        if node.flag("required") == Some(true) {
            return Err(problem);
        }
        self.documents
            .warn(node, format!("{problem}, so it is left out"));
        Ok(())
    }

    /// The parameters that can be sent, and one for each placeholder that none of them fills.
    pub(super) fn parameters(
        &mut self,
        path: &str,
        operation: Node<'a>,
        declared: &[Declared<'a>],
    ) -> Result<Vec<Parameter>, String> {
        let template = Template::parse(path);
        let names = PathNames {
            path_inputs: template.path_inputs().collect(),
            query_inputs: template.query_inputs().collect(),
            query_keys: template.query.iter().map(|(key, _)| key.as_str()).collect(),
        };
        let mut parameters = Vec::new();
        let mut filled = FxHashSet::default();
        for one in declared {
            let Some(place) = self.place_for(one, &names)? else {
                continue;
            };
            let mut parameter = self.parameter(one, place);
            if place == Place::Path {
                let name = one.placeholder();
                parameter.name = name.to_owned();
                parameter.required |= names.path_inputs.contains(name) || one.place == "path";
                filled.insert(name);
            }
            parameters.push(parameter);
        }
        for name in template.path_inputs().chain(template.query_inputs()) {
            if filled.insert(name) {
                parameters.push(self.undescribed(operation, name));
            }
        }
        Ok(parameters)
    }

    /// Where a parameter's value goes. `None` for one that is part of the body, or is no input.
    fn place_for(
        &mut self,
        declared: &Declared<'a>,
        names: &PathNames<'_>,
    ) -> Result<Option<Place>, String> {
        let Declared { name, node, .. } = *declared;
        let fills_placeholder = names.path_inputs.contains(declared.placeholder())
            || names.query_inputs.contains(declared.placeholder());
        let place = match declared.place.as_str() {
            "body" | "formdata" => None,
            "path" | "" if fills_placeholder => Some(Place::Path),
            "path" => {
                let problem = format!("the path has no {{{name}}}, so this parameter is left out");
                self.documents.warn(node, problem);
                None
            }
            "query" if names.query_inputs.contains(name) => Some(Place::Path),
            // The path fixes the first kind, and `_method` would turn the call into another.
            "query" if names.query_keys.contains(name) || name == "_method" => None,
            "query" | "querystring" => Some(Place::Query),
            "header" if is_reserved_header(name) => None,
            place @ ("header" | "cookie") if http::HeaderName::try_from(name).is_err() => {
                self.unusable(node, format!("{name:?} is not a valid {place} name"))?;
                None
            }
            "header" => Some(Place::Header),
            "cookie" => Some(Place::Cookie),
            _ => {
                let problem = format!("the parameter {name:?} does not say where it goes");
                self.unusable(node, problem)?;
                None
            }
        };
        Ok(place)
    }

    /// The input for a placeholder that no parameter describes.
    fn undescribed(&mut self, operation: Node<'a>, name: &str) -> Parameter {
        self.documents.warn(
            operation,
            format!("no parameter describes {{{name}}} in the path, so it is taken as text"),
        );
        Parameter {
            name: name.to_owned(),
            place: Place::Path,
            description: String::new(),
            required: true,
            deprecated: false,
            schema: self
                .graph
                .schemas
                .add(Schema::of(Types::STRING | Types::INTEGER)),
            style: Style::Joined(','),
            allow_reserved: false,
        }
    }

    fn parameter(&mut self, declared: &Declared<'a>, place: Place) -> Parameter {
        let node = declared.node;
        let content = node
            .get("content")
            .and_then(|content| content.members().next());
        let is_json = content.is_some_and(|(media_type, _)| is_json_media_type(media_type));
        let style = if declared.place == "querystring" {
            Style::WholeQuery { json: is_json }
        } else if is_json {
            Style::Json
        } else {
            self.style(node, place)
        };
        Parameter {
            name: declared.name.to_owned(),
            place,
            description: declared.description.to_owned(),
            required: node.flag("required") == Some(true),
            deprecated: node.flag("deprecated") == Some(true),
            schema: self.parameter_schema(content.map_or(node, |(_, media)| media)),
            style,
            allow_reserved: node.flag("allowReserved") == Some(true),
        }
    }

    /// For a parameter, or for the encoding of a form field, which has the same keywords.
    pub(super) fn style(&mut self, node: Node<'a>, place: Place) -> Style {
        let in_pairs = !matches!(place, Place::Path | Place::Header);
        if let Some(format) = node.text("collectionFormat") {
            return collection_style(format, in_pairs);
        }
        let has_openapi_3_keywords = node.get("style").or(node.get("explode")).is_some();
        if self.version == Version::Swagger2 && !has_openapi_3_keywords {
            let is_object = node.text("type") == Some("object");
            return if is_object && in_pairs {
                Style::Brackets
            } else {
                Style::Joined(',')
            };
        }
        let usual = if in_pairs { "form" } else { "simple" };
        let name = node.text("style").unwrap_or(usual);
        let explode = node
            .flag("explode")
            .unwrap_or(matches!(name, "form" | "cookie"));
        match name {
            "deepObject" if in_pairs => Style::Brackets,
            "label" if place == Place::Path => Style::Label { explode },
            "matrix" if place == Place::Path => Style::Matrix { explode },
            "spaceDelimited" | "pipeDelimited" | "form" | "cookie" | "simple" if explode => {
                Style::Exploded
            }
            "spaceDelimited" => Style::Joined(' '),
            "pipeDelimited" => Style::Joined('|'),
            "form" | "cookie" | "simple" => Style::Joined(','),
            _ => {
                self.documents.warn(
                    node,
                    format!("the style {name:?} does not apply here, so {usual} is used"),
                );
                if in_pairs {
                    Style::Exploded
                } else {
                    Style::Joined(',')
                }
            }
        }
    }
}

/// The style for Swagger's `collectionFormat`. `in_pairs` is for a place that has `name=value`.
fn collection_style(format: &str, in_pairs: bool) -> Style {
    match format {
        "multi" if in_pairs => Style::Exploded,
        "brackets" if in_pairs => Style::Brackets,
        "ssv" => Style::Joined(' '),
        "tsv" => Style::Joined('\t'),
        "pipes" => Style::Joined('|'),
        _ => Style::Joined(','),
    }
}
