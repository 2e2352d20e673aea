//! Whether an operation reads or changes keys or secrets.
//!
//! Some names are sure. A key, a token or a credential may be something else, which the words and
//! fields around it then show.

use footbridge_api::words::{self, any_in, any_pair_in, is_in};
use footbridge_search::route::Step;

use super::naming::{docs_name, ends_in, has_field, has_sure_name, head, object_of, with_parents};
use crate::draft::levels::answers_with_secret;
use crate::draft::subject::Subject;

/// Endings of names that mean a secret in any API.
const SECRETS: &str = "secret password passphrase passkey apikey accesskey secretkey privatekey \
    sshkey gpgkey pgpkey deploykey signingkey encryptionkey securitykey hostkey masterkey \
    accountkey authkey authorizedkey clientkey ephemeralkey streamkey keypair keyring keystore \
    apitoken accesstoken authtoken refreshtoken bearertoken deploytoken registrationtoken \
    sessiontoken servicetoken personaltoken recoverycode backupcode kubeconfig connectionstring \
    secretscanning secretvalue secretversion smimeinfo credentiallist presharedkey \
    seedphrase connectionuri snmpcommunity \
    magiclink loginlink signinlink impersonate impersonation \
    wireguardconfig wireguardconfiguration vpnconfig vpnprofile jitconfig";
/// A longer summary that ends in one of those speaks of something that only has or needs it.
const MAX_SUMMARY_WORDS: usize = 5;

/// Things that are signed in as, or that hold the keys for that.
const KEY_HOLDERS: &str = "user me my self account serviceaccount repository project organization \
    team workspace application client service server device cluster database vault tenant wallet";
/// Verbs that are only said of a key that opens something.
const ISSUING_VERBS: &str = "generate regenerate rotate roll revoke";

const OF_OTHER_KEYS: &str = concat!(
    // A store of values, or of translations.
    "kv value cache redis translation locale ",
    // A record's name or order.
    "issue sort shard partition primary foreign idempotency ",
    // Music and keyboards.
    "song track chord scale music keyboard shortcut",
);
const OF_OTHER_TOKENS: &str = concat!(
    // A stand-in for a way to pay.
    "payment card bank ",
    // A coin.
    "symbol decimal chain blockchain contract nft erc20 coin price swap wallet mint holder ",
    // A piece of text, or a designer's constant.
    "count usage text tokenize tokenizer design ",
    // An address for notifications.
    "fcm apns notification",
);
/// Tokens that mark a place, name a device or stand in for a card.
const OTHER_TOKEN_PAIRS: &str = "page_token sync_token push_token network_token";
/// A person's qualifications.
const OF_OTHER_CREDENTIALS: &str = "course learner student practitioner degree badge";
/// Fields of a way to pay, a coin or a text to translate.
const HARMLESS_FIELDS: [&str; 6] = [
    "card",
    "bank_account",
    "last4",
    "symbol",
    "decimals",
    "translations",
];

/// Settings that a build or a program is given.
const VARIABLES: &str = "variable var env";
/// Names for all that a running program is given, which is where its secrets are kept.
const ENVIRONMENTS: &str = "envvar envvariable environmentvar environmentvariable configvar dotenv";
/// Last segments that mean the same where the docs say so.
const MAYBE_ENVIRONMENTS: &str = "env environment config";
/// Fields that show such settings to be where secrets are kept, without case or separators.
const SECRECY_FLAGS: &str = "issecret secret masked secured sensitive";

const CERTIFICATES: &str = "certificate cert ssl tls";
/// The names of a certificate's private part, without case or separators.
const PRIVATE_PARTS: &str = "key privatekey keypem privatekeypem pkcs12 pfx";

pub(super) fn is_about_secrets(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let is_secret =
        |(parent, step): (Option<&Step>, &Step)| names_secret(subject, parent, &step.words);
    has_sure_name(subject, SECRETS)
        || summary_names_secret(subject)
        || is_environment(subject)
        || with_parents(&route.steps).any(is_secret)
        || names_secret(subject, route.steps.last(), object_of(&route.action))
        || (any_in(CERTIFICATES, &route.path_words) && has_field(subject, is_private_part))
        || (answers_with_secret(subject) && !is_other_token(subject))
}

/// "List personal access tokens", whatever the path makes of that.
fn summary_names_secret(subject: &Subject<'_>) -> bool {
    let summary = &subject.route.summary;
    summary.len() <= MAX_SUMMARY_WORDS && ends_in(SECRETS, object_of(summary))
}

fn is_environment(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let last = head(subject.last_noun());
    // An `env` may also be a stage, such as production.
    let is_bare_env = last == "env" && !any_in("environment", &route.summary);
    let is_in_path = |step: &Step| ends_in(ENVIRONMENTS, &step.words);
    route.steps.iter().any(is_in_path)
        || ends_in(ENVIRONMENTS, object_of(&route.action))
        || is_bare_env
        || (is_in(MAYBE_ENVIRONMENTS, &last) && docs_name(subject, ENVIRONMENTS))
}

/// Whether a phrase of the path names a secret by a word that has other meanings too.
fn names_secret(subject: &Subject<'_>, parent: Option<&Step>, phrase: &[String]) -> bool {
    match head(phrase).as_str() {
        "token" => !is_other_token(subject),
        "pat" => phrase.len() == 1,
        "credential" => !is_of_other_kind(subject, OF_OTHER_CREDENTIALS),
        "key" => {
            let verb = subject.route.path_verb().unwrap_or_default();
            let may_open = docs_name(subject, SECRETS)
                || is_in(ISSUING_VERBS, verb)
                || are_keys_of_a_holder(parent, phrase);
            may_open && !is_of_other_kind(subject, OF_OTHER_KEYS)
        }
        other => is_in(VARIABLES, other) && has_field(subject, is_secrecy_flag),
    }
}

/// `/user/keys` and `/keys`, but not `/projects/{id}/key`, which is the project's short name.
fn are_keys_of_a_holder(parent: Option<&Step>, phrase: &[String]) -> bool {
    let is_plural = phrase.last().is_some_and(|last| words::is_plural(last));
    let is_held = parent.is_none_or(|parent| {
        let thing = parent.thing();
        is_in(KEY_HOLDERS, thing.rsplit('_').next().unwrap_or_default())
    });
    is_held && (is_plural || any_pair_in("public_key", phrase))
}

fn is_other_token(subject: &Subject<'_>) -> bool {
    any_pair_in(OTHER_TOKEN_PAIRS, &subject.route.path_words)
        || is_of_other_kind(subject, OF_OTHER_TOKENS)
}

/// Whether a field, or a word from `table`, shows that the thing gives no access.
fn is_of_other_kind(subject: &Subject<'_>, table: &str) -> bool {
    let route = subject.route;
    // "Issue a key" starts with a verb.
    let after_the_verb = route.summary.get(1..).unwrap_or_default();
    let has_sign = any_in(table, &route.path_words)
        || any_in(table, after_the_verb)
        || has_field(subject, |name| HARMLESS_FIELDS.contains(&name));
    has_sign && !docs_name(subject, SECRETS)
}

fn is_private_part(name: &str) -> bool {
    is_in(PRIVATE_PARTS, &words::squash(name))
}

fn is_secrecy_flag(name: &str) -> bool {
    is_in(SECRECY_FLAGS, &words::squash(name))
}
