//! The first stage: checks the arguments, and binds the request that they ask for.

use footbridge_api::Json;
use footbridge_app::PAGE_TOKEN;
use footbridge_domain::Ending;
use footbridge_engine::{Bookmark, CheckedArguments, Refusal, Request};

use super::context::CallContext;
use super::heavy;
use super::outcome::{Stop, refuse};
use super::record::CallRecordBuilder;

/// A call that is ready to be approved.
pub(super) struct Plan<'a> {
    pub arguments: CheckedArguments<'a>,
    /// The page that is asked for.
    pub bookmark: Bookmark,
    /// It has no credential yet, so it can be shown to a person.
    pub request: Request,
}

/// A plan, with what it is for.
#[derive(Clone, Copy)]
pub(super) struct Planned<'a> {
    pub context: CallContext<'a>,
    pub plan: &'a Plan<'a>,
}

/// `size` is that of the arguments as the client wrote them.
pub(super) async fn plan<'a>(
    context: CallContext<'_>,
    given: Json<'a>,
    size: usize,
    record: &mut CallRecordBuilder<'_>,
) -> Result<Plan<'a>, Stop> {
    let planned = if size > heavy::LARGE_ARGUMENTS {
        let turn = Box::pin(heavy::turn(context.live.patience())).await;
        let _turn = turn.ok_or_else(|| {
            refuse(
                "The call was not run: the server is busy with large calls. Try again in a moment.",
            )
        })?;
        heavy::run(|| check_and_bind(context, given))
    } else {
        check_and_bind(context, given)
    };
    planned.map_err(|refusal| {
        let is_unknown =
            |name: &&String| context.action.argument_keys().all(|(own, _)| own != *name);
        record.unknown_arguments = refusal
            .arguments
            .iter()
            .filter(is_unknown)
            .cloned()
            .collect();
        record.outcome = Ending::Invalid;
        record.details.wrong_inputs = refusal.arguments;
        refuse(refusal.message)
    })
}

pub(super) fn check_and_bind<'a>(
    context: CallContext<'_>,
    given: Json<'a>,
) -> Result<Plan<'a>, Refusal> {
    let arguments = context.action.check(given)?;
    let bookmark = match &arguments.page_token {
        Some(token) => {
            let opened = context
                .page_tokens
                .open(&context.listing(&arguments), token);
            opened.ok_or_else(|| foreign_page_token(context.action.name()))?
        }
        None => Bookmark::default(),
    };
    let request = context.action.bind(&arguments, &bookmark)?;
    Ok(Plan {
        arguments,
        bookmark,
        request,
    })
}

fn foreign_page_token(action: &str) -> Refusal {
    let message = format!(
        "{action} was not run: this {PAGE_TOKEN} does not belong to this call. Give the same \
         arguments as in the call that returned it, or leave it out to start from the first page."
    );
    Refusal {
        message,
        arguments: vec![PAGE_TOKEN.into()],
    }
}
