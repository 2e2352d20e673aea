//! What a question shows of its calls: on its own page, in chat, and in Try it.

use footbridge_api::Json;
use footbridge_engine::{LabelledValue, Piece, PreviewRow, escape_invisible, label};
use footbridge_runtime::{ApprovalRequest, AskedCall, Group};
use maud::{Markup, html};

use crate::widgets::{block, count, level};

pub fn question(request: &ApprovalRequest) -> Markup {
    let calls = request.calls();
    html! {
        @if !request.stakes.is_empty() {
            p.note.warn { (request.stakes) }
        }
        @if let [call] = &*calls {
            (fields(call, call.plain.values.iter()))
        } @else {
            @for group in Group::all_of(&calls) {
                (group_of_calls(&group, &request.app))
            }
        }
        details {
            summary {
                @if calls.len() == 1 {
                    "The exact request that will be sent"
                } @else {
                    "The exact requests, in the order in which they will be sent"
                }
            }
            (block(&request.request))
        }
    }
}

/// `apps` are those of the whole question.
fn group_of_calls(group: &Group<'_>, apps: &str) -> Markup {
    let first = group.first;
    html! {
        section.calls {
            h2.badges {
                (escape_invisible(&first.plain.what))
                (level(first.level))
                small {
                    (count(group.calls.len(), "call"))
                    @if first.app != apps {
                        " in " (first.app)
                    }
                }
            }
            dl.fields {
                @for value in &group.shared {
                    (labelled(value))
                }
            }
            ol {
                @for (number, call) in &group.calls {
                    li value=(number) {
                        @if let Some(record) = call.record() {
                            strong { (readable(record)) }
                        }
                        (fields(call, group.own_values(call)))
                    }
                }
            }
        }
    }
}

/// What changes comes first, and what says where comes last.
fn fields<'c>(call: &AskedCall, values: impl Iterator<Item = &'c LabelledValue>) -> Markup {
    let mut values: Vec<_> = values.collect();
    values.sort_by_key(|value| value.is_address);
    html! {
        dl.fields {
            @for row in call.preview.iter().flat_map(|preview| &preview.rows) {
                (preview_row(row))
            }
            @for value in values {
                (labelled(value))
            }
        }
        @for sentence in call.left_out() {
            p.muted { (escape_invisible(&sentence)) "." }
        }
    }
}

fn labelled(value: &LabelledValue) -> Markup {
    html! {
        dt { (escape_invisible(&value.label)) }
        dd.muted[value.is_address] { (readable(&value.value)) }
    }
}

fn preview_row(row: &PreviewRow) -> Markup {
    html! {
        dt { (escape_invisible(&label(&row.field))) }
        dd {
            @if !row.difference.is_empty() {
                @for piece in &row.difference {
                    (piece_of_text(piece))
                }
            } @else if let Some(new) = &row.new {
                del { (readable(&row.now)) }
                " → "
                ins { (readable(new)) }
            } @else {
                (readable(&row.now))
                small { " as it is now" }
            }
        }
    }
}

fn piece_of_text(piece: &Piece) -> Markup {
    html! {
        @match piece {
            Piece::Same(text) => (escape_invisible(text)),
            Piece::Removed(text) => del { (escape_invisible(text)) },
            Piece::Added(text) => ins { (escape_invisible(text)) },
            Piece::NotShown(count) => small { " (" (count) " more characters differ) " },
        }
    }
}

/// A text loses its quotes. Any other value stays as JSON.
fn readable(json: &str) -> String {
    match Json::parse(json) {
        Ok(Json::String(text)) if !text.trim().is_empty() => escape_invisible(&text),
        _ => escape_invisible(json),
    }
}
