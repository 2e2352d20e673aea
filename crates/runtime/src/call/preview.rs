//! Reads the record that a change is about, so that the person sees what it is now.

use footbridge_api::Json;
use footbridge_domain::Ending;
use footbridge_engine::{Previewed, WholeResponse};

use super::context::CallContext;
use super::execute::{Deadline, execute};
use super::outcome::Stop;
use super::plan::{Plan, plan};
use super::prepare::prepare;
use super::record::{Approval, CallRecordBuilder};

/// The read is a call like any other by this caller, and is logged as one. Gives `None` where the
/// action has no preview, or it could not be read.
pub(super) async fn preview(change: CallContext<'_>, planned: &Plan<'_>) -> Option<Previewed> {
    let (action, given) = change
        .live
        .release
        .preview_call(change.action, &planned.arguments)?;
    let context = CallContext { action, ..change };
    let arguments = given.to_text();
    let mut record =
        CallRecordBuilder::new(context.access, context.live, action.name(), &arguments);
    let response = read(context, given, arguments.len(), &mut record).await;
    context.backend.record(context.access, record).await;
    let response = response.ok().filter(|response| response.is_success)?;
    Some(change.action.previewed(&planned.arguments, &response.body))
}

async fn read(
    context: CallContext<'_>,
    given: Json<'_>,
    size: usize,
    record: &mut CallRecordBuilder<'_>,
) -> Result<WholeResponse, Stop> {
    let plan = plan(context, given, size, record).await?;
    let mut link = prepare(context, record).await?;
    record.set_approval(Approval::NotNeeded);
    let deadline = Deadline::after(context.live.timeout());
    let response = execute(context, &mut link, &plan.request, deadline, record)
        .await?
        .whole();
    record.outcome = if response.is_success {
        Ending::Ok
    } else {
        Ending::ApiError
    };
    Ok(response)
}
