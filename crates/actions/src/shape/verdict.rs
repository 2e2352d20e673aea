//! Recognises a failure that an API reports with a status of success.
//!
//! Calling a success a failure makes an agent repeat a change. So each rule asks for an answer that
//! is about the call itself: a record of something else that failed, such as a job, is a success.

use footbridge_api::{Json, Operation, Template};
use lazy_regex::regex_is_match;
use quick_xml::events::Event;

use crate::words::{self, is_in};

// Names of fields, without case or separators.
const SUCCESS_FLAGS: &str = "ok success succeeded successful issuccess issuccessful";
const STATUSES: &str = "status stat result outcome";
const ERRORS: &str = "error errors";
const ERROR_CODES: &str = "errcode errorcode errno errorno errornumber errorid retcode";
const CODES: &str = "code ret status statuscode resultcode returncode responsecode";
const REASONS: &str = "message messages msg errmsg errormsg errormessage errormessages \
    errordescription reason description detail details info retmsg statusmessage";
/// Fields that an envelope has whether or not the call worked.
const BOOKKEEPING: &str = "requestid traceid correlationid rid logid timestamp time ts version \
    apiversion meta metadata responsemetadata extensions warning warnings path type \
    documentationurl helpurl errortype errorsummary";
/// Fields that only a record has: its id, or the course of a run.
const RECORD_FIELDS: &str = "id uuid sid gid name job task jobid taskid runid buildid \
    startedat finishedat completedat endedat createdat starttime endtime duration exitcode state";

/// Things whose own state can be a failure.
const THINGS_THAT_FAIL: &str = "job run task build operation status health check result execution \
    deployment import export batch validation validate verify lint error log event";

/// An envelope has no more fields than this.
const MAX_FIELDS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Success,
    /// There is a result, with errors beside it.
    Partial,
    Failure,
}

pub(super) fn of_json(answer: &Json<'_>, operation: &Operation) -> Verdict {
    if let Some(verdict) = of_json_rpc(answer) {
        return verdict;
    }
    let members = answer.members();
    if members.len() > MAX_FIELDS || !members.iter().any(|(name, _)| may_report_failure(name)) {
        return Verdict::Success;
    }
    let fields = members.iter().map(|(name, value)| (words::squash(name), value)).collect();
    Envelope { fields, operation }.verdict()
}

/// A quick test that spares most answers the rules.
fn may_report_failure(name: &str) -> bool {
    regex_is_match!(r"(?i-u)^ok$|succe|^stat|^result|^outcome$|err|code$|^ret$", name)
}

fn of_json_rpc(answer: &Json<'_>) -> Option<Verdict> {
    let replies = if answer.is_array() { answer.items() } else { std::slice::from_ref(answer) };
    // The first version of the protocol does not name itself.
    let is_reply = |reply: &Json<'_>| {
        reply.get("jsonrpc").is_some()
            || (reply.members().len() == 3
                && ["id", "result", "error"].iter().all(|name| reply.get(name).is_some()))
    };
    if replies.is_empty() || !replies.iter().all(is_reply) {
        return None;
    }
    let failed = replies.iter().filter(|reply| reply.get("error").is_some_and(has_content)).count();
    Some(match failed {
        0 => Verdict::Success,
        _ if failed == replies.len() => Verdict::Failure,
        _ => Verdict::Partial,
    })
}

/// A SOAP fault, or a document that is nothing but an error.
pub(super) fn of_xml(text: &str, operation: &Operation) -> Verdict {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut is_root = true;
    loop {
        let element = match reader.read_event() {
            Ok(Event::Start(element) | Event::Empty(element)) => element,
            Ok(Event::Eof) | Err(_) => return Verdict::Success,
            Ok(_) => continue,
        };
        let name = element.local_name().as_ref().to_ascii_lowercase();
        match name.as_str() {
            "fault" => return Verdict::Failure,
            "error" | "errors" | "errorresponse" if is_root && !is_about_failures(operation) => {
                return Verdict::Failure;
            }
            "envelope" | "body" | "methodresponse" => is_root = false,
            "header" if !is_root => drop(reader.read_to_end(element.name())),
            _ => return Verdict::Success,
        }
    }
}

/// Whether the endpoint reports on things that can fail, so that an error may be its data.
fn is_about_failures(operation: &Operation) -> bool {
    let template = Template::parse(&operation.path);
    let mut nouns = template.fixed_text().rev().map(words::split).filter(|words| !words.is_empty());
    let reports = operation.method == "GET" || regex_is_match!("valid|verif|lint|check", &operation.path);
    reports && nouns.next().is_some_and(|words| words::any_in(THINGS_THAT_FAIL, &words))
}

/// Null, empty and `false` say nothing, and neither does GraphQL's `{"field": null}`.
fn has_content(value: &Json<'_>) -> bool {
    match value {
        Json::Null | Json::Bool(false) => false,
        Json::Bool(true) => true,
        Json::Number(digits) => digits != "0",
        Json::String(text) => !text.is_empty(),
        Json::Array(items) => !items.is_empty(),
        Json::Object(members) => members.iter().any(|(_, member)| has_content(member)),
    }
}

struct Envelope<'e> {
    /// Each with its name, without case or separators.
    fields: Vec<(String, &'e Json<'e>)>,
    operation: &'e Operation,
}

impl<'e> Envelope<'e> {
    fn verdict(&self) -> Verdict {
        if self.values(RECORD_FIELDS).any(has_content) {
            return Verdict::Success;
        }
        let has_errors = self.values(ERRORS).any(is_error);
        let has_reason = has_errors || self.values(REASONS).chain(self.values(ERROR_CODES)).any(has_content);
        let has_payload = self.has_payload();
        let is_read = self.operation.method == "GET";

        match self.values(SUCCESS_FLAGS).find_map(Json::scalar_text) {
            Some("false" | "0") if has_reason || !has_payload || !is_read => return Verdict::Failure,
            Some("true" | "1") => return if has_errors { Verdict::Partial } else { Verdict::Success },
            _ => {}
        }
        let has_status = self.values(STATUSES).any(|status| status.as_str().is_some());
        let has_error_list = self.values("errors").any(Json::is_array);
        let is_data = (has_status || has_error_list) && is_about_failures(self.operation);
        let is_failure = (has_errors && !self.has_good_status())
            || (self.has_bad_status() && (has_reason || !is_read))
            || (has_reason && self.has_bad_code());
        if is_data || !is_failure {
            Verdict::Success
        } else if !has_payload || (self.has_bad_status() && has_reason && !is_read) {
            Verdict::Failure
        } else if has_errors && self.values("data").any(has_content) {
            Verdict::Partial
        } else {
            Verdict::Success
        }
    }

    fn values(&self, table: &str) -> impl Iterator<Item = &'e Json<'e>> {
        self.fields.iter().filter(move |(name, _)| is_in(table, name)).map(|(_, value)| *value)
    }

    /// Whether there is anything but the report on the call.
    fn has_payload(&self) -> bool {
        let reports = [SUCCESS_FLAGS, ERRORS, ERROR_CODES, CODES, REASONS, BOOKKEEPING];
        self.fields.iter().any(|(name, value)| {
            let is_status = is_in(STATUSES, name) && value.as_str().is_some();
            let is_report = is_status || reports.iter().any(|table| is_in(table, name));
            // A flag such as `valid: false` is the very answer that was asked for.
            !is_report && (has_content(value) || matches!(value, Json::Bool(_)))
        })
    }

    fn has_good_status(&self) -> bool {
        self.values(STATUSES).filter_map(Json::as_str).any(sounds_good)
    }

    fn has_bad_status(&self) -> bool {
        self.values(STATUSES).filter_map(Json::as_str).any(|status| {
            regex_is_match!(
                r"(?i-u)^(err(or)?|fail(ed|ure)?|nok|notok|ko)$|_(denied|error|limit)$|^invalid_",
                status
            )
        })
    }

    /// Only a code that is called an error's fails for any value but 0. A plain `code` may be 1 or
    /// 200 for success, so it takes an HTTP error's number or a message that sounds like one.
    fn has_bad_code(&self) -> bool {
        let mut messages = self.values(REASONS).filter_map(Json::as_str);
        let message = messages.find(|message| !message.is_empty()).unwrap_or_default();
        if sounds_good(message) {
            return false;
        }
        let is_success =
            |code: &str| code.parse::<i64>().is_ok_and(|code| code == 0 || (200..300).contains(&code));
        let is_set =
            |code: &&str| !code.is_empty() && *code != "false" && !is_success(code) && !sounds_good(code);
        let sounds_bad = regex_is_match!(
            r"(?i)invalid|denied|not (found|allowed)|fail|error|expired|missing|unauthori|forbid|exceed|错误|失败",
            message
        );
        let is_bad = |code: &str| match code.parse::<i64>() {
            Ok(code) => {
                sounds_bad || code < 0 || (400..600).contains(&code) || (40_000..60_000).contains(&code)
            }
            Err(_) => sounds_bad,
        };
        let plain_codes = self.fields.iter().filter(|(name, value)| {
            is_in(CODES, name) && (name != "status" || matches!(value, Json::Number(_)))
        });
        self.values(ERROR_CODES).filter_map(Json::scalar_text).any(|code| is_set(&code))
            || plain_codes.filter_map(|(_, code)| code.scalar_text()).filter(is_set).any(is_bad)
    }
}

/// Some APIs fill `error` on every answer, with `none` or a code of 0.
fn is_error(value: &Json<'_>) -> bool {
    let code = value.get("code").and_then(Json::scalar_text);
    has_content(value) && !value.as_str().is_some_and(sounds_good) && !matches!(code, Some("0" | "200"))
}

fn sounds_good(text: &str) -> bool {
    regex_is_match!(r"(?i)^(ok|none|no[ _]?errors?|done)\.?$|\bsuccess|\bsucceeded|成功", text)
        && !regex_is_match!(r"(?i-u)\bnot\b", text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn operation(endpoint: &str) -> Operation {
        let (method, path) = endpoint.split_once(' ').unwrap();
        serde_json::from_value(serde_json::json!({"method": method, "path": path})).unwrap()
    }

    fn assert_verdicts(expected: Verdict, cases: &[(&str, &str)]) {
        for (endpoint, answer) in cases {
            let verdict = if answer.starts_with('<') {
                of_xml(answer, &operation(endpoint))
            } else {
                of_json(&Json::parse(answer).unwrap(), &operation(endpoint))
            };
            assert_eq!(verdict, expected, "{endpoint}: {answer}");
        }
    }

    #[test]
    fn a_report_that_the_call_failed_is_a_failure() {
        assert_verdicts(
            Verdict::Failure,
            &[
                ("POST /chat", r#"{"ok":false,"error":"missing_scope","needed":"chat:write"}"#),
                ("GET /jobs/{id}", r#"{"ok":false,"error":"job_not_found"}"#),
                ("GET /zones", r#"{"success":false,"errors":[{"code":7003}],"result":null}"#),
                ("POST /notes", r#"{"Success":"false"}"#),
                ("GET /notes", r#"{"status":"error","message":"bad filter"}"#),
                ("POST /notes", r#"{"status":"fail","data":{"title":"needed"},"message":"no"}"#),
                ("GET /places", r#"{"results":[],"status":"REQUEST_DENIED","error_message":"no"}"#),
                ("GET /notes", r#"{"error":{"code":"badvalue","info":"no"},"request_id":"r1"}"#),
                ("POST /graphql", r#"{"errors":[{"message":"no such field"}]}"#),
                ("POST /rpc", r#"{"jsonrpc":"2.0","id":1,"error":{"code":-32601}}"#),
                ("POST /rpc", r#"[{"id":1,"result":null,"error":"busy"}]"#),
                ("GET /staff", r#"{"code":99991663,"msg":"Invalid access token","data":{}}"#),
                ("GET /staff", r#"{"code":404,"message":"gone"}"#),
                (
                    "POST /soap",
                    "<s:Envelope><s:Header><a/></s:Header><s:Body><s:Fault/></s:Body></s:Envelope>",
                ),
                ("PUT /files", "<?xml version=\"1.0\"?><Error><Code>SlowDown</Code></Error>"),
            ],
        );
    }

    #[test]
    fn a_record_of_something_that_failed_is_a_success() {
        assert_verdicts(
            Verdict::Success,
            &[
                ("GET /exports/{id}", r#"{"id":7,"success":false,"error":"disk full"}"#),
                ("GET /last", r#"{"job":"nightly","ok":false,"error":"disk full"}"#),
                ("GET /jobs/{id}/status", r#"{"status":"failed","error":"disk full"}"#),
                ("GET /errors", r#"{"errors":[{"message":"null pointer"}]}"#),
                ("GET /health", r#"{"ok":false,"checks":{"disk":"full"}}"#),
                ("POST /forms", r#"{"valid":false,"errors":["no title"]}"#),
                ("POST /notes", r#"{"code":1,"msg":"saved"}"#),
                ("POST /notes", r#"{"errcode":0,"errmsg":"ok"}"#),
                ("POST /notes", r#"{"code":20000,"message":"Saved successfully"}"#),
                ("GET /ticker", r#"{"error":[],"result":{"price":1}}"#),
                ("GET /notes", r#"{"error":{"code":0,"message":"fine"},"data":[]}"#),
                ("GET /notes", "<notes><error>of a note</error></notes>"),
            ],
        );
    }

    #[test]
    fn errors_beside_a_result_are_partial() {
        assert_verdicts(
            Verdict::Partial,
            &[
                ("POST /graphql", r#"{"data":{"a":1,"b":null},"errors":[{"message":"b failed"}]}"#),
                ("POST /rpc", r#"[{"jsonrpc":"2.0","result":1},{"jsonrpc":"2.0","error":{"code":1}}]"#),
            ],
        );
    }
}
