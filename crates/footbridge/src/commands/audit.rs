//! The command that shows what admins and the operator changed.

use footbridge_domain::Actor;
use footbridge_manage::Services;
use footbridge_manage::activity::AuditLine;
use serde_json::json;

use crate::print::{self, Out};

pub async fn show(services: &Services, limit: u32, out: Out) -> anyhow::Result<()> {
    let activity = services.activity();
    let changes = activity.audit_log(&Actor::Operator, limit).await?;
    out.show(&json!({"changes": changes}), || {
        // In a terminal, the newest belongs at the bottom.
        let rows = changes.iter().rev().map(row);
        print::table(["Time", "Who", "What"], rows, "Nothing has been changed.")
    })
}

fn row(change: &AuditLine) -> [String; 3] {
    [change.time.clone(), change.who.clone(), change.what.clone()]
}
