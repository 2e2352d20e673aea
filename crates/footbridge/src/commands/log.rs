//! The command that shows an app's calls.

use footbridge_domain::Actor;
use footbridge_manage::Services;
use footbridge_manage::activity::CallQuery;
use serde_json::json;

use crate::cli::Log;
use crate::print::{self, Out};

pub async fn run(services: &Services, arguments: Log, out: Out) -> anyhow::Result<()> {
    let app = services
        .apps()
        .get(&Actor::Operator, &arguments.app)
        .await?;
    let query = CallQuery {
        who: arguments.user,
        action: arguments.action,
        outcome: arguments.outcome,
        limit: arguments.limit,
        ..CallQuery::default()
    };
    let activity = services.activity();
    let log = activity.call_log(&Actor::Operator, &app, query).await?;
    let advice = activity.list_advice(&Actor::Operator, &app).await?;
    let value = print::Joined {
        more: json!({"suggestions": advice}),
        value: &log,
    };
    out.show(&value, || {
        let advice = print::list_advice(&app.name, &advice);
        format!("{}\n{advice}", print::call_log(&log))
    })
}
