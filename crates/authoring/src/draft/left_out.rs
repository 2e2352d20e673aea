//! Why an action is not for everyday use, whatever else is picked.

use footbridge_api::words::{self, any_in, any_pair_in};
use footbridge_api::{Combined, Place};
use footbridge_app::{LeftOut, Level, Reason, uncallable};
use footbridge_engine::is_filter_on;
use footbridge_redact as redact;
use lazy_regex::regex_is_match;

use super::Subject;

const ADMIN: &str = "admin administration administrator superuser sudo";
const SIGN_IN: &str = "login logout signin signout signup logon oauth oauth2 openid oidc sso saml auth authenticate \
    authentication authorize 2fa mfa totp";
const SIGN_IN_PAIRS: &str = "sign_in sign_out sign_up log_in log_out access_token refresh_token api_key forgot_password \
    reset_password password_reset";
const WEBHOOKS: &str = "webhook hook callback";
const INTERNAL: &str = "internal debug actuator healthz readyz livez pprof";
/// These are things of their own in some APIs, so they count only as a whole path.
const PROBES: &str = "health healthcheck ping metrics ready live swagger openapi";

pub(super) fn of(subject: &Subject<'_>, level: Level) -> Option<LeftOut> {
    let Subject {
        operation, route, ..
    } = subject;
    let tags: Vec<_> = operation
        .tags
        .iter()
        .flat_map(|tag| words::split(tag))
        .collect();
    // `/internal-transfers` and `/medication-administrations` are things; `/admin/api` is a product's name.
    let is_telling = |word: &&String, alone: bool| {
        (alone || !is_in_part(word))
            && !(*word == "admin" && operation.path.starts_with("/admin/api/"))
    };
    let groups = route
        .steps
        .iter()
        .map(|step| &step.words)
        .chain([&route.action])
        .chain(Some(&tags).filter(|tags| tags.len() <= 2));
    let telling: Vec<_> = groups
        .flat_map(|words| {
            words
                .iter()
                .filter(|word| is_telling(word, words.len() == 1))
        })
        .cloned()
        .collect();
    let is_about = |table| any_in(table, &telling);
    let opening = |text: &str| {
        text.get(..text.floor_char_boundary(400))
            .unwrap_or_default()
            .to_owned()
    };
    let about = format!(
        "{}\n{}",
        opening(&operation.summary),
        opening(&operation.description)
    );
    let left_out = |reason, detail: &str| {
        Some(LeftOut {
            reason,
            detail: detail.to_owned(),
        })
    };
    if let Some(uncallable) = uncallable(operation, subject.graph) {
        Some(uncallable)
    } else if operation.deprecated
        || regex_is_match!(
            r"(?im-u)^[ -/:-@\[-`]{0,4}deprecated\b|this (endpoint|method|operation|api) (is|has been) deprecated",
            &about
        )
    {
        left_out(Reason::Deprecated, "The docs mark it as deprecated.")
    } else if operation.internal
        || is_about(INTERNAL)
        || regex_is_match!(r"(?i-u)internal use|internal only", &about)
    {
        left_out(Reason::Internal, "It is for the API's own use.")
    } else if is_about(ADMIN)
        || needs_admin(subject)
        || regex_is_match!(
            r"(?i-u)\badmin(istrator)?s?[ -]only\b|only (for |by |available to )?(site |system )?admin|requires? (site |system )?admin(istrator)? (role|priv|perm|right|access)|required role: [*`]*admin",
            &about
        )
    {
        left_out(Reason::Admin, "It is for administrators.")
    } else if is_about(WEBHOOKS) {
        left_out(Reason::Webhook, "It sets up or receives webhooks.")
    } else if any_in(SIGN_IN, &route.path_words) && route.thing() != "user" && route.thing() != "me"
        || any_pair_in(SIGN_IN_PAIRS, &route.path_words)
        || is_token_endpoint(subject, level)
    {
        left_out(
            Reason::SignIn,
            "It is for signing in, which Footbridge does itself.",
        )
    } else if has_password(subject) {
        left_out(
            Reason::Password,
            "It takes a password, which should not pass through an agent.",
        )
    } else if route.path_words.len() == 1
        && route.input_words.is_empty()
        && route.answers_list != Some(true)
        && any_in(PROBES, &route.path_words)
        && level == Level::Read
    {
        left_out(Reason::Internal, "It is for monitoring the API.")
    } else {
        None
    }
}

fn is_in_part(word: &str) -> bool {
    word == "internal" || word.starts_with("administration")
}

/// Every way of signing in to it needs an administrator's scope.
fn needs_admin(subject: &Subject<'_>) -> bool {
    let is_admin = |scope: &String| any_in(ADMIN, &words::split(scope));
    let ways = subject.operation.security.as_deref().unwrap_or_default();
    !ways.is_empty()
        && ways.iter().all(|way| {
            way.iter()
                .any(|need| !need.scopes.is_empty() && need.scopes.iter().all(is_admin))
        })
}

fn is_token_endpoint(subject: &Subject<'_>, level: Level) -> bool {
    let route = subject.route;
    let signs_in = route.thing() == "session"
        && subject
            .inputs
            .any(|input, _| redact::is_password(&input.wire));
    signs_in || (level == Level::Confirm && route.thing() == "token" && route.steps.len() == 1)
}

fn has_password(subject: &Subject<'_>) -> bool {
    fn is_inside(schema: &Combined<'_>, levels: usize) -> bool {
        let mut properties = schema.members().flat_map(|member| &member.properties);
        levels > 0
            && properties.any(|(name, id)| {
                let property = schema.graph().combined(*id);
                is_password(name, &property) || is_inside(&property, levels - 1)
            })
    }
    fn is_password(name: &str, schema: &Combined<'_>) -> bool {
        !schema.is_read_only()
            && schema.types().has(footbridge_api::Types::STRING)
            && (redact::is_password(name)
                || (schema.format() == Some("password") && !redact::is_secret(name)))
    }
    let documented =
        std::cell::LazyCell::new(|| redact::documented(subject.operation, subject.graph));
    let mut passwords = subject
        .inputs
        .passing(|input, inputs| is_password(&input.wire, &inputs.schema(input)));
    passwords.any(|input| !is_filter_on(input, &documented))
        || subject
            .inputs
            .any(|input, inputs| input.place == Place::Body && is_inside(&inputs.schema(input), 1))
}
