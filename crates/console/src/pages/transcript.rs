//! A conversation's turns, with a row for every call.

use footbridge_manage::actions::{Release, escape_invisible};
use footbridge_manage::chat::{CallState, ChatCall, Conversation, Turn};
use maud::{Markup, html};

use crate::context::RequestContext;
use crate::markdown::markdown;
use crate::widgets::{badge, block, hidden, indented, level};

pub struct Transcript<'t> {
    pub context: &'t RequestContext,
    /// Where the chat is with one.
    pub draft: Option<Release>,
}

impl Transcript<'_> {
    /// From `first` on. `writing` is the model's text so far.
    pub fn turns(
        &self,
        conversation: &Conversation,
        first: usize,
        is_answering: bool,
        writing: Option<&str>,
    ) -> Markup {
        html! { @for (at, turn) in conversation.turns.iter().enumerate().skip(first) {
            @let is_last = at + 1 == conversation.turns.len();
            section.stack id={"turn-" (at)} {
                p.said { (turn.said) }
                @for (step_at, step) in turn.steps.iter().enumerate() {
                    @if !step.text.trim().is_empty() { div.stack { (markdown(&step.text)) } }
                    @for (call_at, call) in step.calls.iter().enumerate() {
                        (self.call(conversation, call, &format!("call-{at}-{step_at}-{call_at}"), is_last && turn.cut_short.is_none(), is_answering))
                    }
                }
                @if is_last && is_answering {
                    @match writing { Some(text) => div.stack { (markdown(text)) }, None => p.muted { "Working…" } }
                } @else {
                    @if let Some(why) = &turn.cut_short { p.note.warn { "This turn ended early, because " (why.trim_end_matches('.')) "." } }
                    @if turn.tokens > 0 { small { (turn.tokens) " tokens" } }
                    @if let Some(draft) = &self.draft { (self.as_test(conversation, turn, draft)) }
                }
            }
        } }
    }

    fn call(
        &self,
        conversation: &Conversation,
        call: &ChatCall,
        id: &str,
        is_current: bool,
        is_answering: bool,
    ) -> Markup {
        let (tone, word) = match call.state {
            CallState::Done {
                is_denied: true, ..
            } => ("", "Denied"),
            CallState::Done { is_error: true, .. } => ("bad", "Failed"),
            CallState::Done { .. } => ("good", "Done"),
            CallState::Asking { .. } if is_current => ("warn", "Waits for you"),
            CallState::Running if is_current && is_answering => ("", "Running"),
            CallState::Running => ("warn", "Outcome unknown"),
            CallState::Queued if is_current => ("", "Next"),
            CallState::Queued | CallState::Asking { .. } => ("", "Not run"),
        };
        html! {
            details.input.call id=(id) {
                summary { strong { (escape_invisible(&format!("{:.80}", call.call.name))) } " " (badge(tone, word)) }
                h3 { "The model's arguments" } (block(&escape_invisible(&indented(&call.call.arguments))))
                @if let Some(request) = &call.request { h3 { "The request" } (block(request)) }
                @if let CallState::Done { text, note, .. } = &call.state { h3 { "What came back" } (block(&indented(text))) @if let Some(note) = note { p.muted { (note) } } }
            }
            @match &call.state {
                CallState::Asking { waiting, .. } if is_current && !is_answering => div.card {
                    h2 { "Allow " (waiting.action) " in " (waiting.app) "? " (level(waiting.level)) }
                    (super::approvals::question(waiting))
                    div.row {
                        button.primary form="composer" formnovalidate name="allow" value=(waiting.serial) { "Allow" }
                        button form="composer" formnovalidate name="deny" value=(waiting.serial) { "Deny" }
                    }
                },
                CallState::Done { connect: Some(app), .. } => p.note.warn.row {
                    "This needs a credential for " (app) "."
                    @if self.draft.is_some() { a.button href={"/apps/" (app) "/access"} { "Connect" } } @else { a.button href={"/connect/" (app) "?then=/chat/" (conversation.head.id)} { "Connect" } }
                },
                _ => {}
            }
        }
    }

    fn as_test(&self, conversation: &Conversation, turn: &Turn, draft: &Release) -> Markup {
        self.context.form(format!("/apps/{}/tests", conversation.head.subject)).of(html! {
            (hidden("request", &turn.said)) (hidden("then", format!("/chat/{}", conversation.head.id)))
            div.filters.row { (super::tests::right_action(draft)) button { "Wrong pick? Save as a test" } }
        })
    }
}
