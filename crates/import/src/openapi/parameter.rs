//! Path, query, header and cookie parameters.

use footbridge_api::{Parameter, Part, Place, Schema, Style, Template, Types, is_json_media_type};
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
                let node = self.documents.resolve(written)?;
                if node.json.is_null() || (node.json.is_object() && node.json.members().is_empty())
                {
                    continue;
                }
                let place = node.prose("in").to_ascii_lowercase();
                let name = node
                    .text("name")
                    .map(str::trim)
                    .filter(|name| !name.is_empty());
                let Some(name) = name.or((place == "body").then_some("body")) else {
                    self.unusable(node, "a parameter has no name".into())?;
                    continue;
                };
                let description = written
                    .text("description")
                    .or(node.text("description"))
                    .unwrap_or_default();
                self.charge(name.len() + description.len() + size_of::<Parameter>());
                let key = if place == "header" {
                    name.to_ascii_lowercase()
                } else {
                    name.to_owned()
                };
                declared.insert(
                    (key, place.clone()),
                    Declared {
                        name,
                        place,
                        node,
                        description: description.trim(),
                    },
                );
            }
        }
        Ok(declared.into_values().collect())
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

    pub(super) fn parameters(
        &mut self,
        path: &str,
        operation: Node<'a>,
        declared: &[Declared<'a>],
    ) -> Result<Vec<Parameter>, String> {
        let template = Template::parse(path);

        let query_inputs = template
            .query
            .iter()
            .flat_map(|(_, value)| value.iter().flatten())
            .filter_map(Part::input);
        let in_query: FxHashSet<_> = query_inputs.clone().collect();
        let in_path: FxHashSet<_> = template.path_inputs().collect();
        let fixed_keys: FxHashSet<_> = template.query.iter().map(|(key, _)| key.as_str()).collect();
        let mut parameters = Vec::new();
        for one in declared {
            let Declared { name, node, .. } = *one;
            let placeholder = name.trim_matches(['+', '*']);
            let place = match one.place.as_str() {
                "body" | "formdata" => continue,
                "path" | "" if in_path.contains(placeholder) || in_query.contains(placeholder) => {
                    Place::Path
                }
                "query" if in_query.contains(name) => Place::Path,
                "path" => {
                    self.documents.warn(
                        node,
                        format!("the path has no {{{name}}}, so this parameter is left out"),
                    );
                    continue;
                }
                "query" if fixed_keys.contains(name) || name == "_method" => continue,
                "query" | "querystring" => Place::Query,
                "header" if footbridge_api::is_reserved_header(name) => {
                    continue;
                }
                "header" | "cookie" if http::HeaderName::from_bytes(name.as_bytes()).is_err() => {
                    self.unusable(node, format!("{name:?} is not a valid {} name", one.place))?;
                    continue;
                }
                "header" => Place::Header,
                "cookie" => Place::Cookie,
                _ => {
                    self.unusable(
                        node,
                        format!("the parameter {name:?} does not say where it goes"),
                    )?;
                    continue;
                }
            };
            let mut parameter = self.parameter(one, place);
            if place == Place::Path {
                parameter.name = placeholder.to_owned();
                parameter.required |= in_path.contains(placeholder) || one.place == "path";
            }
            parameters.push(parameter);
        }
        let mut filled: FxHashSet<_> = parameters
            .iter()
            .filter(|one| one.place == Place::Path)
            .map(|one| one.name.clone())
            .collect();
        for name in template
            .path_inputs()
            .chain(query_inputs)
            .filter(|name| filled.insert((*name).to_owned()))
        {
            parameters.push(self.undescribed(operation, name));
        }
        Ok(parameters)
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
        match node.text("collectionFormat") {
            Some("multi") if in_pairs => return Style::Exploded,
            Some("brackets") if in_pairs => return Style::Brackets,
            Some("ssv") => return Style::Joined(' '),
            Some("tsv") => return Style::Joined('\t'),
            Some("pipes") => return Style::Joined('|'),
            Some(_) => return Style::Joined(','),
            None if self.version == Version::Swagger2
                && node.get("style").or(node.get("explode")).is_none() =>
            {
                return if node.text("type") == Some("object") && in_pairs {
                    Style::Brackets
                } else {
                    Style::Joined(',')
                };
            }
            None => {}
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
