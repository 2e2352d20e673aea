//! One action's editor. `action_edits` reads the form back.

use footbridge_manage::Error;
use footbridge_manage::actions::{
    CompiledAction, FieldNode, InputOutline, Level, Release, Settings,
};
use footbridge_manage::api::Json;
use maud::{Markup, html};

use crate::context::{RequestContext, fingerprint};
use crate::layout::app_page;
use crate::reply::Outcome;
use crate::widgets::{
    block, card, check, field, folded, hidden, level, level_name, save_bar, word,
};

const PAGING: [(&str, &str); 6] = [
    ("", "No paging"),
    ("cursor", "By cursor"),
    ("page", "By page number"),
    ("offset", "By offset"),
    ("last_id", "By the last id"),
    ("link", "By a link to the next page"),
];

/// As a person would type it.
pub fn typed(value: &Json<'_>) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_text(), str::to_owned)
}

pub fn order_lines(settings: &Settings) -> Vec<String> {
    settings
        .order
        .iter()
        .map(|(input, value)| format!("{input}={}", typed(value)))
        .collect()
}

/// The owner's entries that no box in the tree stands for.
pub fn beyond_tree(entries: &[String], tree: &[FieldNode]) -> Vec<String> {
    let nodes = FieldNode::flattened(tree);
    entries
        .iter()
        .filter(|entry| !nodes.iter().any(|node| node.is_named_by(entry)))
        .cloned()
        .collect()
}

pub fn find<'r>(
    context: &RequestContext,
    release: &'r Release,
) -> Result<(usize, &'r CompiledAction), Error> {
    let at = release
        .app()
        .position(context.part("action"))
        .map_err(Error::NotFound)?;
    release
        .compiled(at)
        .map(|action| (at, action))
        .ok_or_else(|| Error::NotFound("there is no such action".into()))
}

pub async fn page(context: RequestContext) -> Outcome {
    let draft = context.workspace.draft(context.part("app")).await?;
    let findings = context.workspace.open_findings(&draft).await?.findings;
    let release = Release::new(draft.app);
    let (at, compiled) = find(&context, &release)?;
    let (operation, settings) = (&compiled.action().operation, &compiled.action().settings);
    let (here, tool) = (
        context.in_app(&format!("/actions/{}", settings.name)),
        release.shown_tool(compiled),
    );
    let (inputs, tree) = (compiled.input_outline(), compiled.field_outline());
    app_page(
        &draft.record,
        "Actions",
        html! {
            h2.badges { (settings.name) (level(settings.level)) code { (operation.endpoint()) } }
            @if let Some(line) = operation.line { p.muted { "Read from line " (line) " of the docs." } }
            @for finding in findings.iter().filter(|finding| finding.action.as_ref() == Some(&settings.name)) {
                p.note.warn { (finding.message) " " a href=(context.in_app("/changes")) { "Review" } }
            }
            div.split {
                (context.form(&here).guarded().of(html! {
                    (hidden("seen", fingerprint(&(compiled.action(), &release.app().settings.hidden))))
                    section.card {
                        (check("Switched on", "on", "yes", settings.is_on()))
                        @if let Some(why) = &settings.left_out { p.muted { (why.detail) } }
                        div.columns {
                            (field("Name", "name", &settings.name).required(true))
                            (field("Level", "level", settings.level).choices(Level::ALL.map(|level| (level, level_name(level)))))
                        }
                        (field("Description", "description", &settings.description).rows(3).required(true).hint("Agents choose by this. Say what it does, and when to use it."))
                    }
                    @if inputs.iter().any(|input| input.is_editable) { (card("Inputs", html! { @for input in inputs.iter().filter(|input| input.is_editable) { (input_editor(input)) } })) }
                    (card("Fields of the answer", html! {
                        p.muted { "A hidden field never reaches an agent. A box hides that one field, and not others of its name." }
                        p.muted { "Text that other people write is marked, so that agents do not obey it." }
                        (field_tree(&tree))
                        details open[tree.is_empty()] { summary { "Fields that the docs do not list" } div.columns {
                            @for (label, name, entries) in [("Hide", "more_hidden", &settings.hidden), ("Written by others", "more_untrusted", &settings.untrusted), ("Keep although it looks secret", "more_shown", &settings.shown)] {
                                (field(label, name, beyond_tree(entries, &tree).join("\n")).rows(2).hint("Such as author.email, with commas or lines between"))
                            }
                        } }
                    }))
                    @if settings.level == Level::Read { (folded("Paging and order", paging(settings, &inputs))) } @else { (card("Preview", preview(&release, at, settings))) }
                    (save_bar("Save"))
                }))
                div {
                    (card("Try it", super::trying::form(&context, &here, &tool)))
                    (folded("Exactly what an agent sees", block(&serde_json::to_string_pretty(&tool).unwrap_or_default())))
                    @if operation.by_hand { (context.form(format!("{here}/remove")).asking("Remove this action from the draft?").button("Remove the action", &[])) }
                }
            }
        },
    )
}

fn input_editor(
    InputOutline {
        key,
        name,
        description,
        required,
        is_in_path,
        settings,
        ..
    }: &InputOutline,
) -> Markup {
    html! {
        details.input {
            summary { strong { (name) } " " span.muted { @if settings.pinned.is_some() { "pinned · " } @else if *required { "required · " } (settings.description.as_ref().unwrap_or(description)) } }
            div.columns {
                (field("Name for agents", format!("name.{key}"), settings.name.as_deref().unwrap_or_default()).hint(format!("The API calls it {key}")))
                (field("Pinned value", format!("pin.{key}"), settings.pinned.as_ref().map(typed).unwrap_or_default()).rows(1).hint("Always sent. Agents neither see nor change it."))
            }
            (field("Wording for agents", format!("about.{key}"), settings.description.as_deref().unwrap_or_default()).rows(2).hint("With none, the docs' own is used."))
            @if *is_in_path { (check("It may hold slashes, as a file's path does", "span", key, settings.spans)) }
        }
    }
}

fn field_tree(nodes: &[FieldNode]) -> Markup {
    html! {
        ul.tree {
            @for node in nodes { li {
                div.node {
                    code { (node.name) }
                    @for (label, name, is_set) in [("Hide", "hide", node.is_hidden), ("By others", "untrusted", node.is_untrusted)] {
                        label.check { input type="checkbox" name=(name) value=(node.path) checked[is_set] aria-label={(label) " " (node.path)}; (label) }
                    }
                }
                @if !node.children.is_empty() { details { summary { (node.children.len()) " inside " (node.name) } (field_tree(&node.children)) } }
            } }
        }
    }
}

fn paging(settings: &Settings, inputs: &[InputOutline]) -> Markup {
    let keys = || {
        [("", "None")]
            .into_iter()
            .chain(inputs.iter().map(|input| (&*input.key, &*input.key)))
    };
    let own = |part: fn(&footbridge_manage::actions::Paging) -> Option<String>| {
        settings.paging.as_ref().and_then(part).unwrap_or_default()
    };
    html! {
        div.columns {
            (field("Paging", "paging", own(|paging| Some(word(paging.kind)))).choices(PAGING))
            (field("Input for the page", "page_input", own(|paging| paging.input.clone())).choices(keys()))
            (field("Input for its size", "page_size", own(|paging| paging.size.clone())).choices(keys()))
            (field("First page or offset", "page_first", own(|paging| Some(paging.first?.to_string()))).kind("number"))
            (field("Field with the list", "page_items", own(|paging| paging.items.clone())))
            (field("Field with the next cursor", "page_next", own(|paging| paging.next.clone())))
        }
        (field("Order", "order", order_lines(settings).join("\n")).rows(2).hint("What to send when the agent gives no order: INPUT=VALUE on each line."))
    }
}

fn preview(release: &Release, at: usize, settings: &Settings) -> Markup {
    let (app, own) = (release.app(), settings.preview.as_ref());
    let suggested = app
        .actions
        .get(at)
        .and_then(|action| app.suggested_preview(action));
    let reads = app
        .actions
        .iter()
        .filter(|action| action.settings.level == Level::Read)
        .map(|action| (action.operation.endpoint(), action.settings.name.clone()));
    html! {
        p.muted { "When the user is asked, they are shown this read's answer beside the new values. If those fields change before the call runs, they are asked again." }
        div.columns {
            (field("Read to show", "preview", own.map_or("", |own| &own.endpoint)).choices([(String::new(), "None".into())].into_iter().chain(reads)).hint(suggested.map(|name| format!("Suggested: {name}, which has the same path.")).unwrap_or_default()))
            (field("Fields to show", "preview_fields", own.map(|own| own.fields.join("\n")).unwrap_or_default()).rows(2).hint("One on each line. With none, those that the call changes."))
        }
    }
}
