//! Values that a flag in their record makes secret.

use footbridge_engine::Release;
use serde_json::json;

use crate::sample::{self, Served};

#[test]
fn the_owner_and_the_agent_both_learn_of_a_value_that_a_flag_hides() {
    let fields = json!({"value": {"type": "string"}, "is_encrypted": {"type": "boolean"}});
    let content = json!({"application/json": {"schema": {"type": "object", "properties": fields}}});
    let read = json!({"get": {"responses": {"200": {"content": content}}}});
    let release = Release::new(sample::app(json!({"/variable": read})));
    let hidden = release.compiled(0).unwrap().hidden_fields();
    assert_eq!(hidden, ["value (where is_encrypted is true)"]);

    let variable = json!({"key": "warehouse", "value": "sunshine", "is_encrypted": true});
    let result = sample::call(&release, &json!({}), |_| Served::json(&variable));
    assert!(!sample::text_of(&result).contains("sunshine"));
    assert!(
        result
            .note
            .unwrap()
            .contains("value. The app's owner can show a field.")
    );
}
