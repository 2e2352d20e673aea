//! Whether an operation touches what protects an account: its secrets and its ways of recovery.

use footbridge_api::words::{self, any_in, any_pair_in, is_in};
use footbridge_redact as redact;
use footbridge_search::route::Kind;

use crate::draft::subject::Subject;

/// Things by which an account is signed in to or protected.
const PROTECTION: &str = "password passwd passphrase passcode credential secret token apikey \
    passkey 2fa mfa totp otp tfa webauthn authenticator sso saml impersonation login logout signin \
    signout oauth oauth2 jitconfig";
const PROTECTION_PAIRS: &str = "two_factor multi_factor two_step api_key access_key ssh_key \
    gpg_key deploy_key signing_key public_key secret_key security_key recovery_code backup_code \
    security_question security_setting";
/// Everything beneath one of these in a path is about protection too.
const PROTECTED_AREAS: &str = "2fa mfa totp password credential";
/// Things that protect only where they belong to an account.
const ACCOUNT_PROTECTION: &str = "key session security";
/// Pairs of words in a summary that speak of a way into an account.
const RECOVERY_PAIRS: &str = "set_pin change_pin reset_pin recovery_phone recovery_email";
const SECOND_FACTORS: &str = "2fa mfa totp";

const ACCOUNTS: &str = "user me my account profile self member identity";
/// Verbs that put a new address or number on an account.
const REPLACING_VERBS: &str = "change update set verify confirm add";
/// With these, an email is a message and not an account's address.
const SENDING_VERBS: &str = "send resend";

/// Verbs by which a read says that it makes what it gives.
const GRANTING_VERBS: &str = "issue generate create exchange";
/// Words, and pairs of words, in the paths that give a way to act as someone else.
const ACTING_AS: &str = "impersonate";
const ACTING_AS_PAIRS: &str = "magic_link login_link signin_link";
const TOKEN_FIELDS: [&str; 3] = ["access_token", "accessToken", "refresh_token"];
/// A longer summary that ends in "token" speaks of something else that has or needs one.
const MAX_TOKEN_SUMMARY_WORDS: usize = 5;

/// `said` are the verbs by which the operation says what it changes.
pub(super) fn changes_protection(subject: &Subject<'_>, said: &[String]) -> bool {
    let route = subject.route;
    let object = subject.object_words();
    let is_of_account = route.is_mine || any_in(ACCOUNTS, &route.path_words);

    names_protection(subject, &object)
        || (is_of_account && any_in(ACCOUNT_PROTECTION, &object))
        || changes_contact(subject, &object, said, is_of_account)
        || (any_in("close", said) && any_in("account", &object))
        || sets_password(subject)
        || (is_of_account && subject.has_input(names_second_factor))
}

fn names_protection(subject: &Subject<'_>, object: &[String]) -> bool {
    let route = subject.route;
    let is_area =
        |words: &[String]| any_in(PROTECTED_AREAS, words) || any_pair_in(PROTECTION_PAIRS, words);
    // The tokens that are counted are a language model's.
    let is_thing = |words: &[String]| {
        (any_in(PROTECTION, words) && !any_in("count", words))
            || any_pair_in(PROTECTION_PAIRS, words)
    };
    is_area(&route.path_words)
        || is_area(&route.action)
        || is_thing(object)
        || is_thing(subject.id_object())
        || object == ["keys"]
        || any_pair_in(RECOVERY_PAIRS, &route.summary)
}

/// Whoever has an account's email address or phone can reset its password.
fn changes_contact(
    subject: &Subject<'_>,
    object: &[String],
    said: &[String],
    is_of_account: bool,
) -> bool {
    let route = subject.route;
    let replaces = route.kind == Kind::Update || any_in(REPLACING_VERBS, said);
    let is_address = any_in("email", object)
        && !any_in(SENDING_VERBS, said)
        && (is_of_account || any_in("change", said));
    if is_address && (replaces || route.kind == Kind::Create) {
        return true;
    }
    if route.is_mine && replaces && any_in("phone", object) {
        return true;
    }
    let updates_account = (route.kind == Kind::Update && is_in(ACCOUNTS, &route.thing()))
        || (route.is_mine && any_in("setting", object));
    updates_account && subject.has_input(|name| name.last().is_some_and(|last| last == "email"))
}

fn sets_password(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let is_account = route.is_mine || is_in(ACCOUNTS, &route.thing());
    is_account
        && subject
            .inputs
            .any(|input, _| redact::is_password(&input.wire))
}

fn names_second_factor(name: &[String]) -> bool {
    any_in(SECOND_FACTORS, name) || any_pair_in("two_factor", name)
}

/// A read of one secret, as opposed to a list of them, hands it out or makes a new one.
pub(super) fn hands_out_secret(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let grants = route
        .summary_verbs()
        .iter()
        .any(|verb| is_in(GRANTING_VERBS, verb));
    answers_with_secret(subject)
        || any_in(ACTING_AS, &route.path_words)
        || any_pair_in(ACTING_AS_PAIRS, &route.path_words)
        || (grants && any_in(PROTECTION, &route.summary))
}

/// Whether the whole of the answer is a secret.
pub(in crate::draft) fn answers_with_secret(subject: &Subject<'_>) -> bool {
    is_one_secret(subject) || answers_token(subject)
}

fn is_one_secret(subject: &Subject<'_>) -> bool {
    let object = subject.object_words();
    let is_singular = object.last().is_some_and(|last| !words::is_plural(last));
    if !is_singular || subject.names_one() {
        return false;
    }
    let summary = &subject.route.summary;
    let summary_says_so = summary.len() <= MAX_TOKEN_SUMMARY_WORDS
        && summary.last().is_some_and(|last| last == "token")
        && redact::is_secret(&summary.join("_"));
    // Some paths run the verb and the noun together: `/gettoken`.
    let name = object.join("_");
    summary_says_so || redact::is_secret(name.strip_prefix("get").unwrap_or(&name))
}

/// A record with an id only holds a token. An answer without one is the token.
fn answers_token(subject: &Subject<'_>) -> bool {
    let Some(answer) = subject.answer() else {
        return false;
    };
    let has_field = |name: &str| answer.property(name).is_some();
    !has_field("id") && TOKEN_FIELDS.into_iter().any(has_field)
}
