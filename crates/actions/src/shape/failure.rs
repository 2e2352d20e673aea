//! An API's refusal, with its status, its own reason, and what to do next.

use super::media::{self, Body};
use super::{Shaper, fit};
use crate::text;

/// An error's reason is at its start; the rest is a stack trace or a web page.
const MAX_REASON: usize = 3_000;

impl Shaper<'_> {
    pub(super) fn failure(&mut self, body: &Body<'_>) -> String {
        let (status, header) = (self.answer.status, |name| self.answer.header(name));
        let reason = match body {
            Body::Text { text, media_type } => self.reason(text, media_type),
            _ => String::new(),
        };
        let is_signed_in = self.exchange.credential.is_some();
        let advice = match status {
            300..=399 => {
                // The rest of the address can hold a signature or a session.
                let place = header("location").and_then(|location| location.split(['?', '#']).next());
                let place = place.map(|place| format!(" to {:.200}", self.remover.text(place).as_deref().unwrap_or(place)));
                let effect = if self.is_read() { "" } else { " The change may have taken effect; check before you repeat it." };
                format!(
                    "That is a redirect{}, and redirects are not followed.{effect} If the API has moved, its owner must change the app's address.",
                    place.unwrap_or_default()
                )
            }
            401 | 403 if !is_signed_in => "No credential is set for this API. Tell the user that it needs one.".into(),
            401 => "The API did not accept the credential. Tell the user that it needs replacing; repeating the call will not help.".into(),
            403 => "The signed-in account may not do this. Tell the user; repeating the call will not help.".into(),
            404 | 410 => "Check the ids and names in the arguments, or look them up with a list action.".into(),
            429 => match header("retry-after").and_then(|wait| wait.trim().parse::<u32>().ok()) {
                Some(seconds) => format!("Wait {seconds} seconds before the next call."),
                None => "Wait a while before the next call.".into(),
            },
            500.. if self.is_read() => "The fault is on the API's side. Try again later.".into(),
            500.. => "The fault is on the API's side. The change may have taken effect; check before you repeat it.".into(),
            _ => "Correct the arguments as the API says, then call again.".into(),
        };
        let colon = if reason.is_empty() { "." } else { ": " };
        format!("The API answered {}{colon}{reason}\n{advice}", self.answer.status_line())
    }

    fn reason(&mut self, written: &str, media_type: &str) -> String {
        if let Some(mut value) = media::json(written, self.answer) {
            self.remover.json(&mut value, written);
            let cut = if fit::trim(&mut value, MAX_REASON).is_empty() { "" } else { " (shortened)" };
            return value.to_text() + cut;
        }
        let mut reason = self.remover.document(written, media_type, false);
        if self.answer.header("content-type").is_some_and(|media_type| media_type.contains("html")) {
            // Entities and tags can split a secret, so the plain text is searched again.
            reason = self.remover.document(&text::plain(&reason), "text/plain", false);
        }
        match text::split_at_sentence(reason.trim(), MAX_REASON) {
            (whole, "") => whole.to_owned(),
            (start, _) => format!("{start} (shortened)"),
        }
    }
}
