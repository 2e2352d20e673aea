//! Request bodies: OpenAPI's `requestBody`, and Swagger's `body` and `formData` parameters.

use footbridge_api::{Body, BodyKind, Place, Schema, SchemaId, Style, Types, is_json_media_type};

use super::Reader;
use super::parameter::Declared;
use crate::document::Node;

const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";

/// A media type that an operation takes, as it would be sent.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    /// Lower is better for an agent, whose arguments are JSON.
    rank: u8,
    media_type: String,
}

impl Offer {
    fn new(written: &str) -> Self {
        let written = written.split(',').next().unwrap_or_default().trim();
        let essence = written
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_ascii_lowercase();
        let sendable = essence.contains('/') && http::HeaderValue::from_str(written).is_ok();
        let (rank, media_type) = match essence.as_str() {
            JSON if sendable => (0, written),
            "application/merge-patch+json" => (1, written),
            "*/*" | "application/*" | "application/*+json" => (3, JSON),
            _ if !sendable => (3, JSON),
            _ if is_json_media_type(&essence) => (2, written),
            FORM => (4, FORM),
            MULTIPART => (5, MULTIPART),
            "text/*" => (6, "text/plain"),
            _ if is_text(&essence) => (6, written),
            _ => (7, written),
        };
        Self {
            rank,
            media_type: media_type.to_owned(),
        }
    }

    fn kind(&self) -> BodyKind {
        match self.rank {
            0..=3 => BodyKind::Json,
            4 => BodyKind::Form,
            5 => BodyKind::Multipart,
            6 => BodyKind::Text,
            _ => BodyKind::File,
        }
    }
}

fn is_text(essence: &str) -> bool {
    const ENDINGS: [&str; 10] = [
        "/xml",
        "+xml",
        "yaml",
        "ndjson",
        "jsonl",
        "json-seq",
        "/graphql",
        "/sql",
        "/javascript",
        "/jwt",
    ];
    essence.starts_with("text/")
        || ENDINGS.iter().any(|ending| essence.ends_with(ending))
        || essence.contains("sparql")
}

impl<'a> Reader<'a> {
    pub(super) fn body(
        &mut self,
        method: &str,
        operation: Node<'a>,
        declared: &[Declared<'a>],
    ) -> Result<Option<Body>, String> {
        let in_place = |place: &'static str| declared.iter().filter(move |one| one.place == place);
        let consumes = || {
            let holder = if operation.get("consumes").is_some() {
                operation
            } else {
                self.documents.root()
            };
            holder.texts("consumes").map(Offer::new).collect::<Vec<_>>()
        };
        let mut body = if let Some(written) = operation.get("requestBody") {
            self.request_body(written)?
        } else if let Some(parameter) = in_place("body").next_back() {
            Some(self.body_parameter(parameter, consumes()))
        } else {
            let fields: Vec<_> = in_place("formdata").collect();
            let offers = consumes();
            (!fields.is_empty()).then(|| self.form_parameters(&fields, offers))
        };
        if let Some(body) = &mut body {
            self.charge(body.description.len() + body.styles.len() * 64);
            if matches!(method, "GET" | "HEAD") {
                // Generators put an empty, required body on reads, and servers reject one.
                body.required = Some(false);
            }
        }
        Ok(body)
    }

    fn request_body(&mut self, written: Node<'a>) -> Result<Option<Body>, String> {
        let node = self.documents.resolve(written)?;
        let content = node.get("content").into_iter().flat_map(Node::members);
        let offers = content.map(|(media_type, media)| (Offer::new(media_type), media));
        let Some((offer, media)) = offers.min_by_key(|(offer, _)| offer.rank) else {
            if node.flag("required") != Some(true) {
                return Ok(None);
            }
            self.documents.warn(
                node,
                "this body is required but not described, so any JSON is accepted",
            );
            return Ok(Some(self.new_body(Offer::new(JSON), SchemaId::ANY, node)));
        };
        let media = self.documents.resolve(media)?;
        let schema = media
            .get("schema")
            .map_or(SchemaId::ANY, |schema| self.schema(schema));
        let mut body = self.new_body(offer, schema, node);
        for (field, encoding) in media.get("encoding").into_iter().flat_map(Node::members) {
            if encoding.get("style").or(encoding.get("explode")).is_some() {
                body.styles
                    .push((field.to_owned(), self.style(encoding, Place::Body)));
            } else if encoding.text("contentType").is_some_and(is_json_media_type) {
                body.styles.push((field.to_owned(), Style::Json));
            }
        }
        Ok(Some(body))
    }

    fn new_body(&self, offer: Offer, schema: SchemaId, node: Node<'a>) -> Body {
        Body {
            kind: offer.kind(),
            media_type: offer.media_type,
            description: node.prose("description"),
            required: node.flag("required"),
            schema,
            styles: Vec::new(),
        }
    }

    fn body_parameter(&mut self, parameter: &Declared<'a>, offers: Vec<Offer>) -> Body {
        let offer = offers
            .into_iter()
            .min_by_key(|offer| offer.rank)
            .unwrap_or_else(|| Offer::new(JSON));
        let schema = self.parameter_schema(parameter.node);
        let mut body = self.new_body(offer, schema, parameter.node);
        // Swagger generators rarely mark a body as required, but do list its required fields.
        let target = parameter
            .node
            .get("schema")
            .and_then(|schema| self.documents.resolve(schema).ok());
        if body.required.is_none()
            && target.is_some_and(|schema| schema.list("required").next().is_some())
        {
            body.required = Some(true);
        }
        body
    }

    fn form_parameters(&mut self, fields: &[&Declared<'a>], offers: Vec<Offer>) -> Body {
        let has_file = fields
            .iter()
            .any(|field| field.node.text("type") == Some("file"));
        let forms = offers
            .into_iter()
            .filter(|offer| matches!(offer.kind(), BodyKind::Form | BodyKind::Multipart));
        let offer = forms
            .min()
            .unwrap_or_else(|| Offer::new(if has_file { MULTIPART } else { FORM }));
        let required = fields
            .iter()
            .filter(|field| field.node.flag("required") == Some(true));
        let schema = Schema {
            properties: fields
                .iter()
                .map(|field| (field.name.into(), self.parameter_schema(field.node)))
                .collect(),
            required: required.map(|field| field.name.into()).collect(),
            ..Schema::of(Types::OBJECT)
        };
        Body {
            kind: offer.kind(),
            media_type: offer.media_type,
            description: String::new(),
            required: Some(!schema.required.is_empty()),
            styles: fields
                .iter()
                .map(|field| (field.name.to_owned(), self.style(field.node, Place::Body)))
                .collect(),
            schema: self.graph.schemas.add(schema),
        }
    }
}
