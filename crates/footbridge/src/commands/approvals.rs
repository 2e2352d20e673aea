//! The command that shows the calls that wait for a user, and what they always allow.

use footbridge_domain::Actor;
use footbridge_manage::Services;
use serde::Serialize;
use serde_json::json;

use crate::print::{self, Out};

#[derive(Serialize)]
struct WaitingCall {
    app: String,
    action: String,
    /// What it would do, in plain words.
    what: String,
    /// The console's page on which the user answers.
    link: String,
}

pub async fn show(services: &Services, name: &str, out: Out) -> anyhow::Result<()> {
    let user = services.people().get(&Actor::Operator, name).await?;
    let url = super::server_url(services).await?;
    let mut waiting = Vec::new();
    let actor = Actor::User(user.clone());
    let approvals = services.approvals();
    for call in approvals.waiting(&actor).await? {
        waiting.push(WaitingCall {
            what: format!("{}. {}", call.request.title(), call.request.details()),
            app: call.request.app,
            action: call.request.action,
            link: format!("{url}/approvals/{}", call.key),
        });
    }
    let standing = approvals.standing(&actor, &user).await?.into_iter();
    let always: Vec<_> = standing.map(|approval| approval.description).collect();

    let as_json = json!({"waiting": waiting, "always_allowed": always});
    out.show(&as_json, || {
        let rows = waiting
            .into_iter()
            .map(|call| [call.app, call.action, call.what, call.link]);
        let table = print::table(
            ["App", "Action", "What", "Link"],
            rows,
            "Nothing is waiting.",
        );
        let always = print::section("Always allowed", always).join("\n");
        format!("{table}\n{always}")
    })
}
