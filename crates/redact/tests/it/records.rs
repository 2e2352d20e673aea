//! A record whose type or kind says that it holds a secret.

use serde_json::json;

use crate::checks::{assert_json, assert_json_stays, assert_redacted};

#[test]
fn a_type_names_the_value_of_its_record() {
    let class = "ci.model.PasswordParameterValue";
    assert_json(&[
        (
            json!({"_class": class, "name": "A", "value": "x"}),
            json!({"_class": class, "name": "A"}),
        ),
        (
            json!({"type": "PasswordParameterDefinition", "defaultParameterValue": {"value": "x"}}),
            json!({"type": "PasswordParameterDefinition", "defaultParameterValue": {}}),
        ),
        (
            json!({"authType": "api_key", "value": "x"}),
            json!({"authType": "api_key"}),
        ),
    ]);
    assert_redacted(&[
        "<ci.PasswordParameterDefinition><name>A</name><defaultValue>«hush»</defaultValue>\
        </ci.PasswordParameterDefinition>",
        "<ci.StringParameterDefinition><defaultValue>a</defaultValue>\
        </ci.StringParameterDefinition>",
        "<span class=\"password\">Forgot it?</span>",
    ]);
    assert_json_stays(&[
        json!({"type": "Token", "value": "if"}),
        json!({"type": "PasswordPolicy", "value": "strict"}),
    ]);
}

#[test]
fn a_label_names_the_value_of_its_block() {
    assert_redacted(&[
        "variable \"db_password\" { default = \"«hush»\" }",
        "variable \"db_password\" {\n  type    = string\n  default = \"«hush»\"\n}\n\
        variable \"region\" {\n  default = \"eu\"\n}\n",
        "variable \"a\" {\n  default   = \"«hush»\"\n  sensitive = true\n}\n",
        "output \"db_password\" {\n  value = random_string.db.result\n}\n",
    ]);
}

#[test]
fn the_state_of_a_secret_entity_goes() {
    let id = "input_text.wifi_password";
    let masked = json!({"mode": "password"});
    assert_json(&[
        (
            json!({"state": "hush", "entity_id": id}),
            json!({"entity_id": id}),
        ),
        (
            json!({"entity_id": "text.a", "state": "hush", "attributes": masked}),
            json!({"entity_id": "text.a", "attributes": masked}),
        ),
    ]);
    assert_redacted(&["entity_id,state\ninput_text.wifi_password,«hush»\nsensor.heat,21\n"]);
    assert_json_stays(&[
        json!({"entity_id": "switch.show_password", "state": "on"}),
        json!({"name": "db_password", "state": "ENABLED"}),
    ]);
}

#[test]
fn a_store_of_secrets_keeps_only_its_flags() {
    assert_json(&[(
        json!({"secureJsonData": {"httpHeaderValue1": "x"}, "secureJsonFields": {"a": true}}),
        json!({"secureJsonData": {}, "secureJsonFields": {"a": true}}),
    )]);
    assert_redacted(&["jsonData:\n  a: b\nsecureJsonData:\n  url: «hush»\n"]);
}

#[test]
fn a_web_key_keeps_its_public_members() {
    assert_json(&[
        (
            json!({"d": "x", "kty": "RSA", "n": "a", "e": "AQAB", "p": "x", "qi": "x"}),
            json!({"kty": "RSA", "n": "a", "e": "AQAB"}),
        ),
        (json!({"kty": "oct", "k": "x"}), json!({"kty": "oct"})),
    ]);
    assert_redacted(&[
        r#"{"kty":"EC","x":"a","d":"«hush»"}"#,
        r#"key = {"kty": "EC", "d": to_base64url(n.d).decode()}"#,
    ]);
    assert_json_stays(&[json!({"d": {"results": []}, "q": "cats"})]);
}

#[test]
fn a_list_of_keys_loses_their_values() {
    let key = "hush4f9a1c77d2e84b06a3+Xy==";
    assert_json(&[
        (
            json!({"keys": [{"name": "a", "value": key}]}),
            json!({"keys": [{"name": "a"}]}),
        ),
        (
            json!({"keyName": "key1", "value": key}),
            json!({"keyName": "key1"}),
        ),
    ]);
    assert_json_stays(&[json!({"keys": [{"name": "colour", "value": "red"}]})]);
}

#[test]
fn of_encrypted_values_only_the_plainly_harmless_stay() {
    let variable = |key, value| json!({"key": key, "value": value, "is_encrypted": true});
    assert_json_stays(&[
        variable("batch_size", "500"),
        variable("batch_size", "50000"),
        variable("retries_left", "3"),
        variable("send_reports", "true"),
        variable("aws_region", "eu-west-1"),
    ]);
    for (key, value) in [
        ("db_password", "123"),
        ("warehouse", "sunshine"),
        ("front_door", "4821"),
        ("aws_region", "x7Kq2mZp9"),
        ("prod_env", "USER=ann PASS=hush"),
    ] {
        assert_json(&[(
            variable(key, value),
            json!({"key": key, "is_encrypted": true}),
        )]);
    }
    assert_json(&[(
        json!({"key": "batch_size", "value": "500", "encrypted": true, "is_secret": true}),
        json!({"key": "batch_size", "encrypted": true, "is_secret": true}),
    )]);
}
