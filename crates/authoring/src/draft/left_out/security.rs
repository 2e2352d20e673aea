//! Whether an operation reads or changes keys, secrets or permission rules.
//!
//! A path is about the last word of each segment: `/deploy-keys` is about keys, and `/key-results`
//! is not. Some of those words are sure. Others need the words around them.

use footbridge_api::words::{self, any_in, any_pair_in, is_in};
use footbridge_search::route::{Step, verbs};

use crate::draft::levels::hands_out_secret;
use crate::draft::subject::Subject;

// These names have no separators, since paths also run words together: `/sshkeys`.

/// Endings of names that mean a secret in any API.
const SECRETS: &str = "secret password passphrase passkey apikey accesskey secretkey privatekey \
    sshkey gpgkey pgpkey deploykey signingkey encryptionkey securitykey hostkey masterkey \
    accountkey authkey authorizedkey clientkey ephemeralkey streamkey keypair keyring keystore \
    apitoken accesstoken authtoken refreshtoken bearertoken deploytoken registrationtoken \
    sessiontoken servicetoken personaltoken recoverycode backupcode kubeconfig connectionstring \
    secretscanning secretvalue secretversion smimeinfo";
/// Endings of names that mean a rule about who may do what.
const RULES: &str = "accesscontrol accesscontrollist accessrule accesspolicy iampolicy \
    securitypolicy bucketpolicy networkpolicy authorizationpolicy permissionscheme permissionset \
    permissionrule securityscheme securitylevel securitylevelscheme securitygroup securityrule \
    roledefinition rolebinding rolemapping clusterrole customrole branchprotection tagprotection \
    protectionrule protectedbranch protectedtag branchrestriction branchpolicy firewall \
    firewallrule ipallowlist ipwhitelist identityprovider";
/// Too short to be looked for at the end of a longer word, as `iam` is in `william`.
const WHOLE_WORDS: &str = "acl rbac iam";

/// Last words that leave a segment about the name before them: `/access-token-requests`.
const AFTER_A_NAME: &str = "request mapping setting";
/// Words that end a name's object, as in `getUserByToken`.
const PREPOSITIONS: &str = "by for with from using via to of in";

/// Things that are signed in as, or that hold the keys for that.
const KEY_HOLDERS: &str = "user me my self account serviceaccount repository project organization \
    team workspace application client service server device cluster database vault tenant";
/// Things that keys and tokens are about where they open nothing.
const NOT_OF_ACCESS: &str = concat!(
    // A store of values, or of translations.
    "kv value cache redis namespace translation locale ",
    // A record's name or order.
    "issue sort shard partition primary foreign idempotency ",
    // Music and keyboards.
    "song track chord scale music keyboard shortcut ",
    // A stand-in for a way to pay.
    "payment card bank network ",
    // A coin.
    "symbol decimal chain blockchain contract nft erc20 coin price swap wallet ",
    // A piece of text, a place in a list, or a designer's constant.
    "count usage text tokenize tokenizer page sync design ",
    // An address for notifications.
    "push fcm apns ",
    // A person's qualifications.
    "course learner student practitioner degree badge",
);
/// Fields that show a token or a key to be one of those things.
const HARMLESS_FIELDS: [&str; 7] = [
    "card",
    "bank_account",
    "last4",
    "symbol",
    "decimals",
    "translations",
    "key_name",
];

/// Rules that are known by one word, where nothing else stands in the path.
const RULE_NOUNS: &str = "role permission";
/// Things whose roles say what their members may do.
const ROLE_HOLDERS: &str = "organization project workspace team account tenant realm client guild \
    server namespace database security access application repository enterprise";
/// Things that roles are about where they grant nothing.
const OF_OTHER_ROLES: &str = "job hiring candidate salary employee cast movie contact";
/// Things whose permissions are a definition, and not the sharing of one item.
const PERMISSION_HOLDERS: &str = "role group policy scheme";
/// Words by which an operation only asks what someone may do.
const OF_A_CHECK: &str = "check test my me effective";
/// Things that have protection rules and rule sets.
const PROTECTED: &str = "branch tag repository organization environment";

const CERTIFICATES: &str = "certificate cert ssl tls";
/// The names of a certificate's private part, without case or separators.
const PRIVATE_PARTS: &str = "key privatekey keypem privatekeypem pkcs12 pfx";

pub(super) fn is_about_secrets(subject: &Subject<'_>) -> bool {
    has_sure_name(subject, SECRETS)
        || has_private_part(subject)
        || ((has_doubtful_secret(subject) || hands_out_secret(subject)) && !opens_nothing(subject))
}

pub(super) fn is_about_permission_rules(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let is_rule = |(parent, step): (Option<&Step>, &Step)| match head(&step.words).as_str() {
        "role" => defines_roles(subject, parent),
        "permission" => defines_permissions(subject, parent, step),
        "protection" | "ruleset" => parent.is_some_and(|one| is_in(PROTECTED, &one.thing())),
        "policy" | "rule" => docs_name(subject, RULES),
        _ => false,
    };
    has_sure_name(subject, RULES)
        || any_in(WHOLE_WORDS, &route.path_words)
        || with_parents(&route.steps).any(is_rule)
        || is_call_on_rules(subject)
}

/// `/createRole` defines a role, while `/addUserRole` gives one to somebody.
fn is_call_on_rules(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let [_verb, thing] = route.action.as_slice() else {
        return false;
    };
    route.steps.is_empty() && is_in(RULE_NOUNS, &words::singular(thing))
}

fn with_parents(steps: &[Step]) -> impl Iterator<Item = (Option<&Step>, &Step)> {
    let parents = [None].into_iter().chain(steps.iter().map(Some));
    parents.zip(steps)
}

/// The word that a phrase is about.
fn head(phrase: &[String]) -> String {
    let last = phrase.last();
    last.map(|word| words::singular(word)).unwrap_or_default()
}

/// A phrase up to its first preposition.
fn object_of(phrase: &[String]) -> &[String] {
    let mut parts = phrase.split(|word| is_in(PREPOSITIONS, word));
    parts.next().unwrap_or_default()
}

fn ends_in(table: &str, phrase: &[String]) -> bool {
    let name = words::singular(&phrase.concat());
    table.split(' ').any(|ending| name.ends_with(ending))
}

/// Whether a segment of the path, or the object of the id, has a name from `table`.
fn has_sure_name(subject: &Subject<'_>, table: &str) -> bool {
    let route = subject.route;
    let in_id = object_of(subject.id_object());
    // Generators end an id with the path's placeholder.
    let is_placeholder = in_id
        .last()
        .is_some_and(|last| route.input_words.contains(last));
    let is_trailing =
        |word: &str| verbs::is_plain_verb(word) || is_in(AFTER_A_NAME, &words::singular(word));
    let is_named = |phrase: &[String]| match phrase.split_last() {
        Some((last, before)) if is_trailing(last) => {
            ends_in(table, before) || ends_in(table, phrase)
        }
        _ => ends_in(table, phrase),
    };
    route.steps.iter().any(|step| is_named(&step.words))
        || ends_in(table, object_of(&route.action))
        || (ends_in(table, in_id) && !is_placeholder)
}

/// Whether two neighbouring words of the id or the summary make a name from `table`.
fn docs_name(subject: &Subject<'_>, table: &str) -> bool {
    let route = subject.route;
    let mut pairs = route.id.windows(2).chain(route.summary.windows(2));
    pairs.any(|pair| is_in(table, &words::singular(&pair.concat())))
}

/// Whether the path names a token, a credential or a key that may well be a secret.
fn has_doubtful_secret(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let is_secret = |parent: Option<&Step>, phrase: &[String]| match head(phrase).as_str() {
        "token" | "credential" => true,
        "key" => docs_name(subject, SECRETS) || are_keys_of_a_holder(parent, phrase),
        _ => false,
    };
    with_parents(&route.steps).any(|(parent, step)| is_secret(parent, &step.words))
        || is_secret(route.steps.last(), object_of(&route.action))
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

/// Whether the words or the fields around a token or a key show that it gives no access.
fn opens_nothing(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    if docs_name(subject, SECRETS) {
        return false;
    }
    let record = subject.answered_record();
    let is_answered = |name| record.as_ref().and_then(|one| one.property(name)).is_some();
    // "Issue a token" starts with a verb.
    let after_the_verb = route.summary.get(1..).unwrap_or_default();
    any_in(NOT_OF_ACCESS, &route.path_words)
        || any_in(NOT_OF_ACCESS, after_the_verb)
        || HARMLESS_FIELDS.into_iter().any(is_answered)
        || subject
            .inputs
            .any(|input, _| HARMLESS_FIELDS.contains(&input.wire.as_str()))
}

/// Whether the operation takes or gives a certificate's private key.
fn has_private_part(subject: &Subject<'_>) -> bool {
    fn is_private(name: &str) -> bool {
        is_in(PRIVATE_PARTS, &words::squash(name))
    }
    if !any_in(CERTIFICATES, &subject.route.path_words) {
        return false;
    }
    let answered = subject.answered_record().map(|record| record.properties());
    subject.inputs.any(|input, _| is_private(&input.wire))
        || answered.is_some_and(|fields| fields.into_keys().any(is_private))
}

/// `/orgs/{org}/roles`, but not `/users/{id}/roles`, which gives a role to somebody.
fn defines_roles(subject: &Subject<'_>, parent: Option<&Step>) -> bool {
    let route = subject.route;
    let is_of_other_kind =
        any_in(OF_OTHER_ROLES, &route.summary) && !any_in("permission", &route.summary);
    let is_held = parent.is_none_or(|parent| is_in(ROLE_HOLDERS, &parent.thing()));
    is_held && !is_of_other_kind
}

/// Adding one permission to one item is sharing, and asking for one's own changes no rule.
fn defines_permissions(subject: &Subject<'_>, parent: Option<&Step>, step: &Step) -> bool {
    let route = subject.route;
    if any_in(OF_A_CHECK, &route.path_words) {
        return false;
    }
    let Some(item) = parent.filter(|parent| !parent.inputs.is_empty()) else {
        return true;
    };
    let is_last = route.steps.last() == Some(step) && step.inputs.is_empty();
    let replaces_all = is_last && matches!(subject.operation.method.as_str(), "PUT" | "PATCH");
    replaces_all || is_in(PERMISSION_HOLDERS, &item.thing())
}
