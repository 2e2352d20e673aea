//! What a handler gives, and how it goes out: as a page or, to the console's script, as lines of JSON.

use std::time::Duration;

use axum::http::{StatusCode, header};
use axum::response::{AppendHeaders, Html, IntoResponse, Response};
use footbridge_error::ErrorKind;
use footbridge_manage::Error;
use footbridge_manage::store::StoreError;
use maud::{Markup, html};
use serde_json::{Value, json};

use tokio::sync::watch;

use crate::layout::Frame;
use crate::remedy;

/// The least time between two steps that are sent.
pub const STEP_TIME: Duration = Duration::from_millis(60);

pub type Outcome = Result<Reply, Failure>;

pub enum Reply {
    /// With its title. For a form, the script shows it in place.
    Page(String, Markup),
    Go {
        to: String,
        notice: String,
        cookie: Option<String>,
    },
    Raw(Response),
    /// Work that goes on by itself: each outcome takes the place of the one before.
    Steps(watch::Receiver<Step>),
}

/// An outcome as the script reads it.
#[derive(Clone, Default)]
pub struct Step(String);

/// Shows how far some work is.
#[derive(Clone)]
pub struct Reporter(watch::Sender<Step>);

impl Reporter {
    pub fn show(&self, body: Markup) {
        self.0.send_replace(Step(format!(
            "{}\n",
            json!({"html": body.0, "goes_on": true})
        )));
    }

    pub fn progress(&self) -> impl Fn(String) + Sync {
        |step| self.show(html! { p.note role="status" { (step) "…" } })
    }
}

impl Reply {
    /// The work is finished even if the visitor leaves.
    pub fn steps<F: Future<Output = Outcome> + Send + 'static>(
        work: impl FnOnce(Reporter) -> F,
    ) -> Outcome {
        let (sender, receiver) = watch::channel(Step::default());
        let working = work(Reporter(sender.clone()));
        tokio::spawn(async move { sender.send_replace(Step(line(&working.await))) });
        Ok(Self::Steps(receiver))
    }

    pub fn page(title: impl Into<String>, body: Markup) -> Outcome {
        Ok(Self::Page(title.into(), body))
    }

    pub fn go(to: impl Into<String>) -> Self {
        Self::Go {
            to: to.into(),
            notice: String::new(),
            cookie: None,
        }
    }

    pub fn done(to: impl Into<String>, notice: impl Into<String>) -> Outcome {
        Ok(Self::Go {
            to: to.into(),
            notice: notice.into(),
            cookie: None,
        })
    }

    pub fn go_with_cookie(to: impl Into<String>, cookie: String) -> Outcome {
        Ok(Self::Go {
            to: to.into(),
            notice: String::new(),
            cookie: Some(cookie),
        })
    }
}

pub struct Failure {
    status: StatusCode,
    message: String,
}

/// The use cases word their messages to follow "error:".
pub fn sentence(message: &str) -> String {
    let mut sentence = message.trim_end_matches('.').to_owned() + ".";
    let is_plain_word = |word: &str| {
        "a an another cannot each give it no only someone that the there this you"
            .split(' ')
            .any(|plain| plain == word)
    };
    if message.split(' ').next().is_some_and(is_plain_word) {
        sentence
            .get_mut(..1)
            .into_iter()
            .for_each(str::make_ascii_uppercase);
    }
    sentence
}

impl Failure {
    pub fn new(status: StatusCode, message: impl AsRef<str>) -> Self {
        Self {
            status,
            message: sentence(message.as_ref()),
        }
    }

    pub fn invalid(message: impl AsRef<str>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }
}

impl From<footbridge_error::Error> for Failure {
    fn from(error: footbridge_error::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Invalid => StatusCode::UNPROCESSABLE_ENTITY,
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::Forbidden => StatusCode::FORBIDDEN,
            ErrorKind::Conflict => StatusCode::CONFLICT,
            ErrorKind::Unavailable => {
                tracing::error!("{error}");
                let message = "the database failed. Try again in a moment; \
                               the server's log has the cause";
                return Self::new(StatusCode::SERVICE_UNAVAILABLE, message);
            }
        };
        match error.remedy() {
            Some(remedy) => Self::new(status, format!("{error}. {}", remedy::in_words(&remedy))),
            None => Self::new(status, error.to_string()),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        footbridge_error::Error::from(error).into()
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Error::from(error).into()
    }
}

fn line(outcome: &Outcome) -> String {
    let message = match outcome {
        Ok(Reply::Page(_, body)) => json!({"html": body.0}),
        Ok(Reply::Go { to, notice, .. }) => json!({"to": to, "notice": notice}),
        Ok(_) => Value::Null,
        Err(failure) => json!({"error": failure.message}),
    };
    format!("{message}\n")
}

impl Frame {
    pub async fn respond(self, outcome: Outcome) -> Response {
        let cookie = if let Ok(Reply::Go { cookie, .. }) = &outcome {
            cookie.clone()
        } else {
            None
        };
        let cookie = AppendHeaders(cookie.map(|cookie| (header::SET_COOKIE, cookie)));
        match outcome {
            Ok(Reply::Raw(response)) => response,
            Ok(Reply::Steps(steps)) => {
                let next = async |mut steps: watch::Receiver<Step>| {
                    tokio::time::sleep(STEP_TIME).await;
                    // A blank line keeps a proxy from ending a quiet answer.
                    let text = match tokio::time::timeout(Duration::from_secs(15), steps.changed())
                        .await
                    {
                        Ok(changed) => {
                            changed.ok().map(|()| steps.borrow_and_update().0.clone())?
                        }
                        Err(_) => "\n".into(),
                    };
                    Some((Ok::<_, std::convert::Infallible>(text), steps))
                };
                (
                    [
                        ("x-accel-buffering", "no"),
                        ("content-type", "application/x-ndjson"),
                    ],
                    axum::body::Body::from_stream(futures_util::stream::unfold(steps, next)),
                )
                    .into_response()
            }
            outcome if self.is_for_script => (cookie, line(&outcome)).into_response(),
            Ok(Reply::Page(title, body)) => Html(self.around(&title, body).0).into_response(),
            Ok(Reply::Go { to, .. }) => {
                (StatusCode::SEE_OTHER, cookie, [(header::LOCATION, to)]).into_response()
            }
            Err(Failure { status, message }) => {
                let title = if status == StatusCode::NOT_FOUND {
                    "Not found"
                } else {
                    "That did not work"
                };
                let body = html! { section.card.narrow { h1 { (title) } p role="alert" { (message) } a.button href="/" { "Go to the start" } } };
                (status, Html(self.around(title, body).0)).into_response()
            }
        }
    }
}
