//! A checked body, in the operation's media type.

use footbridge_api::{Body, BodyKind, Json, Style};
use footbridge_check::Problem;

use super::style::{self, Field};
use crate::request::{FormPart, Pair, Payload};

pub(super) fn payload(body: &Body, value: &Json<'_>) -> Result<Payload, Problem> {
    let media_type = body.media_type.clone();
    Ok(match (body.kind, value) {
        (BodyKind::Json, _) => Payload::Json {
            media_type,
            value: value.to_static(),
        },
        (BodyKind::Form, Json::Object(_)) => Payload::Form(
            fields(body, value)?
                .iter()
                .map(|field| field.pair(false))
                .collect::<Vec<Pair>>(),
        ),
        (BodyKind::Multipart, Json::Object(_)) => {
            let part = |Field {
                            name,
                            members,
                            joiner,
                            is_json,
                        }| FormPart {
                name,
                media_type: is_json.then(|| "application/json".to_owned()),
                bytes: members.join(&joiner.to_string()).into(),
            };
            Payload::Multipart(fields(body, value)?.into_iter().map(part).collect())
        }
        (BodyKind::Multipart, _) => {
            return Err(Problem::about(
                "body",
                "must be an object with the form's fields",
            ));
        }
        _ => Payload::Raw {
            media_type,
            bytes: value
                .scalar_text()
                .map_or_else(|| value.to_text(), str::to_owned)
                .into(),
        },
    })
}

fn fields(body: &Body, value: &Json<'_>) -> Result<Vec<Field>, Problem> {
    let mut fields = Vec::new();
    for (name, member) in value.members() {
        let declared = body
            .styles
            .iter()
            .find(|(field, _)| field == name)
            .map(|(_, style)| *style);
        let style = declared.unwrap_or(if member.is_object() {
            Style::Json
        } else {
            Style::Exploded
        });
        let written =
            style::fields(name, member, style).map_err(|message| Problem::about(name, message))?;
        if let Some(field) = written
            .iter()
            .find(|field| super::overrides_method(&field.name))
        {
            return Err(Problem::about(
                name,
                format!("cannot set {}, which would change the method", field.name),
            ));
        }
        fields.extend(written);
    }
    Ok(fields)
}
