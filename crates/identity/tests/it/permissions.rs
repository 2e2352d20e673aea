use footbridge_domain::{Actor, Target};
use footbridge_identity::{PermissionError, Permissions, UsableApp};

use crate::support::{Team, acting, assert_forbidden, error};

fn names(apps: Vec<UsableApp>) -> Vec<String> {
    apps.into_iter().map(|app| app.record.name).collect()
}

#[tokio::test]
async fn a_user_reaches_the_published_apps_that_are_open_to_them() {
    let team = Team::with_apps().await;
    let permissions = Permissions::new(team.store.clone());
    let desk = Target::Agent("desk".into());

    for (user, expected) in [
        (&team.root, vec!["notes", "payroll"]),
        (&team.ann, vec!["notes", "payroll"]),
        (&team.bob, vec!["notes"]),
    ] {
        let usable = permissions.usable_apps(user).await.unwrap();
        assert_eq!(names(usable), expected);
        let through_agent = permissions.reached(user, &desk).await.unwrap();
        assert_eq!(names(through_agent), expected);
    }
    for name in ["payroll", "draft", "missing"] {
        let refusal = error(permissions.usable_app(&team.bob, name).await);
        assert_eq!(refusal.cause(), Some(&PermissionError::AppNotUsable));
    }
}

#[tokio::test]
async fn a_service_agent_is_hidden_from_members_and_acts_for_no_admin() {
    let team = Team::with_apps().await;
    let permissions = Permissions::new(team.store.clone());
    let nightly = Target::Agent("nightly".into());

    let for_member = error(permissions.reached(&team.ann, &nightly).await);
    assert_eq!(for_member.cause(), Some(&PermissionError::AgentNotUsable));
    let for_admin = error(permissions.reached(&team.root, &nightly).await);
    assert_eq!(for_admin.cause(), Some(&PermissionError::ServiceAgent));
}

#[tokio::test]
async fn only_an_admin_chooses_an_apps_members() {
    let team = Team::with_apps().await;
    let permissions = Permissions::new(team.store.clone());
    let ann = acting(&team.ann);

    assert_forbidden(permissions.set_members(&ann, "payroll", None).await);
    assert_forbidden(permissions.members(&ann, "payroll").await);
    let members = permissions.members(&Actor::Operator, "payroll").await;
    assert_eq!(members.unwrap().users, ["ann", "root"]);
}
