//! What stays out of an agent's reach by default: secrets, permission rules, operations that their
//! makers warn of, and passwords.

use footbridge_app::{App, LeftOut, Reach, Reason};
use footbridge_authoring::drift::Drift;
use footbridge_authoring::{Switch, switch};
use footbridge_engine::Release;
use serde_json::{Value, json};

use crate::sample::{app, app_of, docs, request};

fn reason(app: &App) -> Option<Reason> {
    let left_out = app.actions[0].settings.left_out.as_ref();
    left_out.map(|why| why.reason)
}

#[track_caller]
fn assert_reason(expected: Option<Reason>, lines: &[&str]) {
    let mut wrong = Vec::new();
    for line in lines {
        let own = reason(&app_of(&[line, "GET /zebras"]));
        if own != expected {
            wrong.push((line, own));
        }
    }
    assert!(wrong.is_empty(), "not {expected:?}: {wrong:?}");
}

#[test]
fn keys_and_secrets_are_off() {
    assert_reason(
        Some(Reason::Security),
        &[
            "GET /api-keys",
            "POST /me/sshkeys",
            "GET /repos/{repo}/keys",
            "DELETE /user/gpg_keys/{id}",
            "GET /widgets/{id}/keys - List deploy keys",
            "PUT /repos/{repo}/actions/secrets/{name}",
            "GET /users/{id}/tokens",
            "POST /runners/registration-token",
            "GET /projects/{id}/access_tokens",
            "GET /sip/credentials",
            "GET /payment/credentials",
            "GET /wallets/{id}/keys",
            "POST /namespaces/{name}/serviceaccounts/{id}/token",
            "POST /boards/{id}/emailKey/generate",
            "POST /projects/{id}/variables | key value masked",
            "POST /orgs/{org}/access-token-requests",
            "POST /certificates | certificate key",
            "GET /certificates/{id}/private-key",
            "GET /clusters/{id}/kubeconfig",
            "POST /?Action=CreateAccessKey",
            "PUT /me/password | password",
        ],
    );
    assert_reason(
        None,
        &[
            "GET /issue/{issueKey} getIssueByKey",
            "GET /projects/{id}/key",
            "GET /kv/keys",
            "PUT /keys/{key} - Set the value of a key",
            "GET /keywords",
            "POST /variables | name value",
            "POST /devices/{id}/push-token",
            "GET /students/{id}/credentials",
            "POST /gists - Create a secret gist",
            "GET /key-results",
            "GET /monkeys",
            "GET /songs/{id}/keys",
            "GET /songs/{id}/public-keys",
            "GET /payment-tokens/{token}",
            "POST /tokens | card",
            "GET /cards/{card_token}",
            "GET /chains/{id}/tokens",
            "POST /messages/count_tokens",
            "GET /secret-santas",
            "GET /gift-certificates",
            "GET /certificates/{id}",
        ],
    );
    assert_reason(
        Some(Reason::SignIn),
        &["POST /token", "POST /oauth/access_token"],
    );
}

#[test]
fn permission_rules_are_off() {
    assert_reason(
        Some(Reason::Security),
        &[
            "PUT /buckets/{id}/acl",
            "POST /roles",
            "PUT /orgs/{org}/roles/{id}",
            "GET /permissionscheme/{id}",
            "PUT /groups/{id}/permissions/{name}",
            "PUT /folders/{id}/permissions",
            "POST /repos/{repo}/branch_protections",
            "PUT /branches/{name}/protection",
            "GET /repos/{repo}/rulesets",
            "PUT /projects/{id}/policy - Update a project's IAM policy",
            "POST /projects/{id}:setIamPolicy",
            "POST /security-groups",
            "POST /createRole",
        ],
    );
    assert_reason(
        None,
        &[
            "GET /me/permissions",
            "POST /permissions/check",
            "GET /collaborators/{user}/permission",
            "POST /files/{id}/permissions",
            "PUT /users/{id}/roles",
            "GET /movies/{id}/roles",
            "GET /roles - List open job roles",
            "GET /policies - List insurance policies",
            "GET /plans/{id}/protection",
            "POST /mail/rules",
            "GET /miracles",
        ],
    );
}

#[test]
fn a_warning_in_a_name_counts_where_it_marks_the_operation() {
    assert_reason(
        Some(Reason::Deprecated),
        &[
            "GET /unstable/runs",
            "GET /api/v1/experimental/runs/{id}",
            "POST /legacy/runs/search",
            "GET /runs-legacy",
            "GET /runs unstable_listRuns",
            "GET /teams/{id} teams/get-legacy",
            "GET /runs listRunsDeprecated",
        ],
    );
    assert_reason(
        None,
        &[
            "GET /packages/deprecated listDeprecated",
            "GET /legacy-contacts legacyContactsList",
            "GET /contacts listLegacyContacts",
            "PUT /packages/{id}/state markPackageDeprecated",
            "GET /experimental-results/{id}",
            "GET /experiments",
        ],
    );
    let tagged = |tag: &str| reason(&app(json!({"/runs": {"get": {"tags": [tag]}}})));
    assert_eq!(tagged("Legacy API"), Some(Reason::Deprecated));
    assert_eq!(tagged("Runs (experimental)"), Some(Reason::Deprecated));
    assert_eq!(tagged("Experimental results"), None);

    let all_prefixed = app_of(&["GET /experimental/runs", "POST /experimental/runs"]);
    assert_eq!(all_prefixed.actions_on().count(), 2);
}

fn app_that_takes(body: &Value) -> App {
    let body = json!({"content": {"application/json": {"schema": body}}});
    app(json!({"/mirrors": {"post": {"requestBody": body}}}))
}

fn mirror() -> Value {
    let text = json!({"type": "string"});
    let login = json!({"properties": {"user": text, "word": {"format": "password"}}});
    json!({
        "required": ["url"],
        "properties": {
            "url": text,
            "password": text,
            "remotes": {"type": "array", "items": {"properties": {"login": login}}},
            "proxy": {"required": ["password"], "properties": {"password": text}},
        },
    })
}

fn tool_text(release: &Release) -> String {
    Value::Object(release.compiled(0).unwrap().tool().input_schema).to_string()
}

#[test]
fn an_optional_password_is_neither_seen_nor_sent_at_any_depth() {
    let app = app_that_takes(&mirror());
    assert_eq!(reason(&app), None);
    let release = Release::new(app);
    let tool = tool_text(&release);
    assert!(tool.contains(r#""user""#), "{tool}");
    assert!(!tool.contains("word") && !tool.contains("proxy"), "{tool}");

    let sent = |arguments| request(&release, &arguments);
    assert!(sent(json!({"url": "u", "remotes": [{"login": {"user": "ann"}}]})).is_ok());
    for (arguments, why) in [
        (json!({"url": "u", "password": "p"}), "not an argument"),
        (
            json!({"url": "u", "remotes": [{"login": {"word": "p"}}]}),
            "cannot hold word",
        ),
        (
            json!({"url": "u", "remotes": r#"[{"login": {"word": "p"}}]"#}),
            "cannot hold word",
        ),
    ] {
        let refusal = sent(arguments).unwrap_err();
        assert!(refusal.message.contains(why), "{refusal}");
    }
}

#[test]
fn a_required_password_leaves_the_action_off_and_whole() {
    for required in ["password", "proxy"] {
        let mut body = mirror();
        body["required"] = json!([required]);
        let app = app_that_takes(&body);
        assert_eq!(reason(&app), Some(Reason::Password));
        assert!(app.actions[0].settings.inputs.is_empty());
    }
}

#[test]
fn a_stored_action_loses_its_password_only_where_the_rules_switch_it_on() {
    let mut stored = app_that_takes(&mirror());
    stored.actions[0].settings.inputs.clear();
    stored.actions[0].settings.leave_out(LeftOut {
        reason: Reason::Password,
        detail: String::new(),
    });

    let mut by_owner = stored.clone();
    by_owner.actions[0].settings.set_reach(Reach::Listed);
    switch(&mut by_owner, Switch::Everyday);
    assert!(tool_text(&Release::new(by_owner)).contains("password"));

    switch(&mut stored, Switch::Everyday);
    assert_eq!(reason(&stored), None);
    assert!(!tool_text(&Release::new(stored)).contains("password"));
}

#[test]
fn an_update_drops_only_the_passwords_that_it_adds() {
    let paths = |fields: Value| {
        let body = json!({"content": {"application/json": {"schema": {"properties": fields}}}});
        json!({"/mirrors": {"post": {"requestBody": body}}})
    };
    let mut stored = app(paths(json!({"password": {}})));
    stored.actions[0].settings.inputs.clear();

    let new_docs = docs(paths(json!({"password": {}, "proxy_password": {}})));
    let drift = Drift::new(&stored, new_docs);
    let (updated, _held_back) = drift.updated(|_| true, &[]).unwrap();
    let tool = tool_text(&Release::new(updated));
    assert!(
        tool.contains(r#""password""#) && !tool.contains("proxy"),
        "{tool}"
    );
}

#[test]
fn a_switch_that_reveals_secrets_is_dropped() {
    let flag = |name| json!({"name": name, "in": "query", "schema": {"type": "boolean"}});
    let flags = [
        "include_secrets",
        "withDecryption",
        "include_drafts",
        "is_secret",
    ]
    .map(flag);
    let app = app(json!({"/blocks": {"get": {"parameters": flags}}}));
    let dropped: Vec<_> = app.actions[0].settings.inputs.keys().collect();
    assert_eq!(dropped, ["query.include_secrets", "query.withDecryption"]);
}

#[test]
fn secrets_and_rules_are_off_under_other_names() {
    assert_reason(
        Some(Reason::Security),
        &[
            "GET /apps/{id}/config-vars",
            "GET /apps/{id}/env",
            "GET /apps/{id}/environment - Get environment variables",
            "GET /pats",
            "GET /grants - List personal access tokens",
            "GET /users/{id}/magic-link",
            "GET /users/{id}/impersonate",
            "GET /peers/{id}/wireguard-config",
            "POST /runners/generate-jitconfig",
            "PUT /ip-restrictions",
            "POST /allowed-ips",
            "POST /policies | statements effect",
        ],
    );
    assert_reason(
        None,
        &[
            "GET /apps/{id}/config",
            "GET /apps/{id}/environments",
            "GET /envs - List environments",
            "GET /envs/{id}/deployments",
            "GET /users - Find users by API key",
            "GET /users/{id}/links",
            "GET /available-ips",
            "POST /policies | holder effective_date",
        ],
    );
}

fn is_dropped(path: &str, name: &str, schema: &Value) -> bool {
    let input = json!({"name": name, "in": "query", "schema": schema});
    let app = app(json!({path: {"get": {"parameters": [input]}}}));
    assert_eq!(reason(&app), None);
    !tool_text(&Release::new(app)).contains(&format!("\"{name}\""))
}

#[test]
fn a_switch_is_dropped_however_it_is_written() {
    let flag = json!({"type": "boolean"});
    let text = json!({"type": "string"});
    let number = json!({"enum": ["owner", "number"]});
    for (name, schema) in [
        ("decrypt", &json!({"enum": ["true", "false"]})),
        ("show_secrets", &json!({"type": "integer"})),
        ("mask_secrets", &flag),
        ("redact", &json!({"type": "boolean", "default": true})),
        ("options", &json!({"properties": {"include_secrets": flag}})),
        ("expand", &json!({"items": {"enum": ["owner", "secrets"]}})),
        ("expand", &number),
    ] {
        assert!(is_dropped("/cards", name, schema), "{name} {schema}");
    }
    for (name, schema) in [
        ("reveal_at", &text),
        ("mask", &text),
        ("redact", &json!({"type": "boolean", "default": false})),
        ("options", &json!({"properties": {"include_drafts": flag}})),
        ("expand", &number),
    ] {
        assert!(!is_dropped("/calls", name, schema), "{name} {schema}");
    }
}

#[test]
fn a_read_that_cannot_lose_its_switch_is_off() {
    let options = json!({"properties": {"include_secrets": {"type": "boolean"}}});
    let input = json!({"name": "options", "in": "query", "required": true, "schema": options});
    let app = app(json!({"/blocks": {"get": {"parameters": [input]}}}));
    assert_eq!(reason(&app), Some(Reason::Security));
}
