//! An address loses its key, unless it is the link that was asked for.

use footbridge_redact::{Echoes, FieldSet, MARK, Redactor};
use serde_json::json;

use crate::checks::{assert_json, assert_json_stays, assert_redacted, redacted};

const PRESIGNED: &str = "https://files.example/a.pdf?X-Amz-Credential=AK1%2F2024%2Fs3\
    &X-Amz-Expires=300&X-Amz-Security-Token=IQo%2Bhush&X-Amz-Signature=4f9a1c77d2e84b06";

fn shared(permissions: &str, signature: &str) -> String {
    format!("https://files.example/a?sp={permissions}&se=2030-01-01&sig={signature}")
}

#[test]
fn a_signature_or_a_key_in_an_address_goes() {
    assert_redacted(&[
        "POST https://flow.example/run?sv=1.0&sig=«hush%2Bx» failed",
        "<a href=\"https://a.example/?a=1&amp;X-Goog-Signature=«4f9a1c77»\">a</a>",
        "BACKUP=https://files.example/a?sp=r&se=2030-01-01&sig=«hush12»\n",
        "https://maps.example/api?key=«hush4f9a1c77d2e84b06a3»&q=Pune",
        "https://api.chat.example/bot123:«ABC»/sendMessage",
        "the bot is 123456789:«AAhush4f9a1c77d2e84b06a3hush4f9a1c7»",
        "https://a.example/?design=modern1&key=reports/2024/summary-final.pdf&code=DE",
    ]);
}

#[test]
fn a_link_that_is_handed_out_stays_whole() {
    assert_eq!(redacted(PRESIGNED), PRESIGNED);
    assert_json_stays(&[
        json!({"url": PRESIGNED}),
        json!({"files": [{"download_url": shared("r", "hush12")}]}),
        json!({"uploadUrl": shared("cw", "hush12")}),
        json!({"location": PRESIGNED}),
    ]);
}

#[test]
fn a_link_that_is_a_credential_loses_its_signature() {
    let cases = [("backup_url", "r"), ("DOWNLOAD_URL", "r"), ("url", "rwdl")];
    for (name, permissions) in cases {
        let answer = json!({name: shared(permissions, "hush12")});
        assert_json(&[(answer, json!({name: shared(permissions, MARK)}))]);
    }
    let settings = |signature| json!({"config": {"url": shared("r", signature)}});
    assert_json(&[(settings("hush12"), settings(MARK))]);
}

#[test]
fn a_link_that_is_handed_out_loses_other_secrets() {
    let link = |secret| format!("{PRESIGNED}&access_token={secret}");
    assert_eq!(redacted(&link("hush1")), link(MARK));

    let nothing = FieldSet::default();
    let echoes = Echoes::new(vec!["4f9a1c77d2e84b06".into()]);
    let result = Redactor::new(&nothing, &nothing, Some(&echoes)).redact_text(PRESIGNED);
    assert_eq!(result.unwrap(), PRESIGNED.replace("4f9a1c77d2e84b06", MARK));
}
