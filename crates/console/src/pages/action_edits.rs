//! Turns the editor's form into the edits that the commands make. What the visitor left alone makes none.

use footbridge_manage::actions::{ActionEdit, App, CompiledAction, FieldNode, Paging, Release};
use footbridge_manage::store::StoreError;
use footbridge_manage::{Error, Grants};

use super::action::{beyond_tree, find, order_lines, typed};
use crate::context::{RequestContext, fingerprint};
use crate::reply::{Failure, Outcome, Reply};

pub async fn save(context: RequestContext) -> Outcome {
    let (app_name, name) = (context.part("app"), context.part("action"));
    let release = Release::new(context.workspace.draft(app_name).await?.app);
    let (_, action) = find(&context, &release)?;
    let mut edits = vec![
        ActionEdit::Switch(context.given("on").is_some()),
        ActionEdit::Rename(context.field("name").into()),
        ActionEdit::Describe(context.field("description").into()),
    ];
    edits.extend(
        [
            input_edits(&context, action),
            field_edits(&context, action),
            list_edits(&context, action)?,
        ]
        .concat(),
    );
    edits.extend(context.given("preview").map(|_| {
        ActionEdit::Preview(
            context
                .filled("preview")
                .map(|read| (read, context.lines("preview_fields"))),
        )
    }));
    // A new level brings its own paging, so it comes last.
    edits.extend(context.choice("level")?.map(ActionEdit::Level));
    let edit = |app: &mut App| {
        if app.actions.iter().all(|own| {
            own.settings.name != name
                || fingerprint(&(own, &app.settings.hidden)) != context.field("seen")
        }) {
            return Err(StoreError::Conflict.into());
        }
        app.edit_action(name, &edits).map_err(Error::Invalid)
    };
    context
        .workspace
        .edit(app_name, None, &Grants::default(), edit)
        .await?;
    let undocumented = release
        .app()
        .undocumented_fields(Some(name), &ActionEdit::hidden_by(&edits));
    Reply::done(
        context.in_app(&format!("/actions/{}", context.field("name").trim())),
        saved(&undocumented),
    )
}

/// The notice after a save, with what the owner should check.
pub fn saved(warnings: &[String]) -> String {
    format!("Saved in the draft. {}", warnings.join(" "))
        .trim_end()
        .to_owned()
}

fn input_edits(context: &RequestContext, action: &CompiledAction) -> Vec<ActionEdit> {
    let (mut edits, spans) = (Vec::new(), context.all("span"));
    for input in action
        .input_outline()
        .into_iter()
        .filter(|input| input.is_editable)
    {
        let key = || input.key.clone();
        let given = |what: &str| {
            context
                .given(&format!("{what}.{}", input.key))
                .map(str::to_owned)
        };
        edits.extend(given("name").map(|name| ActionEdit::RenameInput(key(), Some(name))));
        edits.extend(given("about").map(|text| ActionEdit::DescribeInput(key(), Some(text))));
        edits.push(ActionEdit::Span(key(), spans.contains(&input.key)));
        let pinned = input
            .settings
            .pinned
            .as_ref()
            .map(typed)
            .unwrap_or_default();
        edits.extend(
            given("pin")
                .filter(|text| *text != pinned)
                .map(|text| ActionEdit::Pin(key(), Some(text).filter(|text| !text.is_empty()))),
        );
    }
    edits
}

fn field_edits(context: &RequestContext, action: &CompiledAction) -> Vec<ActionEdit> {
    let (settings, tree) = (&action.action().settings, action.field_outline());
    let hide = |field, is_hidden| {
        if is_hidden {
            ActionEdit::Hide(field)
        } else {
            ActionEdit::Show(field)
        }
    };
    let mut edits = action.edits_to_hide(&context.all("hide"));
    let untrusted = context.all("untrusted");
    for node in FieldNode::flattened(&tree) {
        edits.extend(
            (untrusted.contains(&node.path) != node.is_untrusted)
                .then(|| ActionEdit::Untrusted(node.path.clone(), !node.is_untrusted)),
        );
    }
    let mut compare =
        |name: &str, entries: &[String], edit: &dyn Fn(String, bool) -> ActionEdit| {
            let (old, new) = (beyond_tree(entries, &tree), context.lines(name));
            edits.extend(
                old.iter()
                    .filter(|field| !new.contains(field))
                    .map(|field| edit(field.clone(), false)),
            );
            edits.extend(
                new.iter()
                    .filter(|field| !old.contains(field))
                    .map(|field| edit(field.clone(), true)),
            );
        };
    compare("more_shown", &settings.shown, &|field, is_shown| {
        hide(field, !is_shown)
    });
    compare("more_hidden", &settings.hidden, &hide);
    compare(
        "more_untrusted",
        &settings.untrusted,
        &ActionEdit::Untrusted,
    );
    edits
}

fn list_edits(
    context: &RequestContext,
    action: &CompiledAction,
) -> Result<Vec<ActionEdit>, Failure> {
    let (settings, mut edits) = (&action.action().settings, Vec::new());
    if context.given("paging").is_none() {
        return Ok(edits);
    }
    let first = context.number("page_first")?;
    let paging = context.choice("paging")?.map(|kind| Paging {
        kind,
        first,
        input: context.filled("page_input"),
        size: context.filled("page_size"),
        items: context.filled("page_items"),
        next: context.filled("page_next"),
        unused: Vec::new(),
    });
    if paging
        != settings.paging.clone().map(|own| Paging {
            unused: Vec::new(),
            ..own
        })
    {
        edits.push(ActionEdit::Paging(paging));
    }
    if context.lines("order") != order_lines(settings) {
        let pair = |line: &String| {
            line.split_once('=')
                .map(|(input, value)| (input.trim().to_owned(), value.trim().to_owned()))
        };
        edits.push(ActionEdit::Order(
            context
                .lines("order")
                .iter()
                .map(pair)
                .collect::<Option<_>>()
                .ok_or_else(|| Failure::invalid("each line of the order is INPUT=VALUE"))?,
        ));
    }
    Ok(edits)
}

pub async fn remove(context: RequestContext) -> Outcome {
    context
        .workspace
        .edit(context.part("app"), None, &Grants::default(), |app| {
            app.remove_action(context.part("action"))
                .map_err(Error::Invalid)
        })
        .await?;
    Reply::done(context.in_app(""), "The action is removed from the draft.")
}
