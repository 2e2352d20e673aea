//! "Try it": a form made from an action's inputs, which goes through the real call path.

use footbridge_manage::actions::Tool;
use footbridge_manage::{Access, Call, Caller, Consent, Outcome as Called};
use maud::{Markup, html};
use serde_json::Value;

use crate::context::RequestContext;
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{Field, block, field, hidden, result};

fn argument(name: &str, schema: &Value, is_required: bool) -> Field {
    let said = |key: &str| schema.get(key).and_then(Value::as_str).unwrap_or_default();
    let field = field(name, "value", "")
        .required(is_required)
        .hint(format!("{:.160}", said("description")));
    let listed = |choices: Vec<&str>| {
        [""].into_iter()
            .chain(choices)
            .map(|choice| (choice.to_owned(), choice.to_owned()))
            .collect::<Vec<_>>()
    };
    match (schema.get("enum").and_then(Value::as_array), said("type")) {
        (Some(choices), _) => {
            field.choices(listed(choices.iter().filter_map(Value::as_str).collect()))
        }
        (_, "boolean") => field.choices(listed(vec!["true", "false"])),
        (_, kind @ ("array" | "object")) => field
            .rows(2)
            .hint(format!("A JSON {kind}. {:.160}", said("description"))),
        _ => field,
    }
}

pub fn form(context: &RequestContext, action_address: &str, tool: &Tool) -> Markup {
    let properties = tool
        .input_schema
        .get("properties")
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    let is_required = |name: &str| {
        tool.input_schema
            .get("required")
            .and_then(Value::as_array)
            .is_some_and(|names| names.iter().any(|own| own == name))
    };
    let (required, optional): (Vec<_>, Vec<_>) =
        properties.partition(|(name, _)| is_required(name));
    let fields = |those: &[(&String, &Value)]| html! { @for (name, schema) in those { (hidden("argument", name)) (argument(name, schema, is_required(name))) } };
    html! {
        p.muted { "This calls the real API with the saved draft. A call that would ask, asks here too." }
        (context.form(format!("{action_address}/try")).shown_in("tried").of(html! {
            (fields(&required))
            @if !optional.is_empty() { details { summary { "Optional inputs" } (fields(&optional)) } }
            button { "Run" }
        }))
        div #tried aria-live="polite" {}
    }
}

pub async fn run(context: RequestContext) -> Outcome {
    // The check of the arguments reads text as the number, list or object that an input takes.
    let given = context
        .all("argument")
        .into_iter()
        .zip(context.all("value"))
        .filter(|(_, value)| !value.is_empty());
    let arguments = context
        .filled("arguments")
        .unwrap_or_else(|| given.collect::<Value>().to_string());
    let (tool, gateway) = (context.part("action"), &context.console.gateway);
    let access = Access::new(
        Caller::of(context.user()?),
        context.console.registry.draft(context.part("app")).await?,
    );
    if let Some(why) = access
        .app
        .live()
        .and_then(|live| live.release.why_not_callable(tool))
    {
        return Err(Failure::invalid(why));
    }
    let consent = context
        .given("ticket")
        .map_or(Consent::Present, |ticket| Consent::Answered {
            ticket,
            is_approved: context.field("answer") == "allow",
        });
    Reply::page(
        "Try it",
        match gateway
            .call(
                &access,
                Call {
                    tool,
                    arguments: &arguments,
                    consent,
                },
            )
            .await
        {
            Called::Ask(question) => html! {
                (super::approvals::question(&question.waiting))
                (context.form(&context.address).shown_in("tried").of(html! { (hidden("arguments", &arguments)) (hidden("ticket", &question.ticket)) (super::approvals::buttons(false)) }))
            },
            Called::Done(done) => html! {
                @if let Ok(request) = gateway.dry_run(&access, tool, &arguments) { h3 { "The request" } (block(&request.describe())) }
                h3 { "What an agent gets" } (result(&done))
            },
            Called::UnknownTool(why) => return Err(Failure::invalid(why)),
        },
    )
}
