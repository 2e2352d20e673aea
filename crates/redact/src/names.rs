//! Which names mean a secret. The last word decides: `reset_token` is one, `token_type` is not.

use lazy_regex::regex_is_match;

use footbridge_api::words::{self, is_in};

/// Anything longer is text, and no name.
pub const MAX_LENGTH: usize = 80;

/// Last words that only say how the secret is written.
const ENCODINGS: &str = "value hash hashed digest plain plaintext raw encrypted enc hex pem \
    base64 b64 base string str text data confirmation confirm new old v1 v2 v3 live test prod \
    production staging dev sandbox";

const PASSWORDS: &str = "password passwd pwd passphrase passcode senha passwort kennwort \
    contraseña contrasena passe wachtwoord пароль 密码 パスワード";

/// Secret whatever comes before them.
const ALWAYS: &str = "secret credential otp totp cvv cvc cvv2 mnemonic jwt salt cookie psk \
    apikey apitoken accesstoken authtoken refreshtoken secretkey privatekey clientsecret bearer";

/// A token after one of these marks a place or a request, and gives no access.
const HARMLESS_TOKENS: &str = "page paging pagination next prev previous continuation continue \
    cursor sync scroll start end resume offset marker forward backward delta skip idempotency \
    idempotence dedup change version concurrency eos bos pad unk sep cls mask stop per first \
    last max min total input output prompt completion from to base quote buy sell fee reward";

/// A key after one of these is a secret. Most keys are not: an issue's, a sort key, a public key.
const SECRET_KEYS: &str = "api secret private priv access signing sign encryption decryption \
    license licence master client consumer app application auth authentication session stream \
    shared subscription account recovery admin write role hmac webhook security server ingest \
    integration routing activation sdk wpa wep wifi preshared";

/// A code after one of these signs someone in.
const SECRET_CODES: &str = "recovery backup scratch security otp totp mfa 2fa reset";

/// `pass` and `seed` are ordinary words unless they follow one of these.
const SECRET_OWNERS: &str = "smtp db database user admin auth mail ftp proxy root wallet otp \
    totp mfa bind";

/// Names that are written as one word, such as `PGPASSWORD`, are secrets with one of these ends.
const SECRET_ENDS: [&str; 8] = [
    "secret",
    "presharedkey",
    "apikey",
    "secretkey",
    "accesskey",
    "accesstoken",
    "authtoken",
    "requirepass",
];

/// The secrets that are written with spaces in them.
const OF_WORDS: &str = "passphrase phrase mnemonic seed code answer";

/// The secrets that are written in digits alone.
const OF_DIGITS: &str = "pin passcode code otp totp cvv cvc cvv2";

/// The last words of a type's name that only say that it holds a value.
const HOLDER_WORDS: &str = "parameter param definition value field input variable property \
    string text entry type";

/// Last words that a secret may have, if its value looks like one.
const SOME_KEYS: &str = "key auth pat sk";

/// A key after one of these finds or orders something, or is meant to be known.
const HARMLESS_KEYS: &str = "public pub publishable site sort partition cache foreign \
    idempotency issue project object row range hash gpg";

/// The fields whose members are a program's settings.
const SETTINGS: [&str; 7] = [
    "env",
    "environment",
    "variables",
    "vars",
    "config",
    "settings",
    "properties",
];

/// Listed, since a code in groups of capitals looks the same.
const DEGREES: &str = "md do mbbs dds dmd dvm od dpm dc dpt pt ot rn lpn np aprn fnp crna cnm \
    dnp bsn msn pa pharmd rph rd phd psyd edd lcsw lmft lpc msw mph ba bs bsc ma ms msc mba jd \
    llm esq cpa cfa cfp pe pmp facs facp bc c";

pub(super) fn are_degrees(text: &str) -> bool {
    let text = text.replace('.', "").to_lowercase();
    let mut degrees = text
        .split([',', ' ', '-'])
        .filter(|word| !word.is_empty())
        .peekable();
    degrees.peek().is_some() && degrees.all(|word| is_in(DEGREES, word))
}

/// Most names have none of these, and a search for them is far quicker than splitting a name.
pub(super) fn has_hint(name: &str) -> bool {
    regex_is_match!(
        r"(?xi-u) pass|pw|secret|token|key|cred|otp|cv[vc]|mnemonic|jwt|salt|cookie|psk
        |code|seed|pin|bearer|phrase|answer|auth|hook|_pat\b|_sk\b
        |community[_.\x20-]?str|snmp[\w.\x20-]{0,8}community
        |senha|kennwort|contrase|wachtwoord|(?u:пароль|密码|パスワード)",
        name
    )
}

/// The last word that matters and the one before it, both singular.
fn last_words(name: &str) -> Option<(String, String)> {
    let mut words = has_hint(name).then(|| words::split(name))?;
    while words.len() > 1
        && words
            .last()
            .is_some_and(|word| is_in(ENCODINGS, word) || word.parse::<u8>().is_ok())
    {
        words.pop();
    }
    let last = words.pop()?;
    let last = if last == "cvv2" {
        last
    } else {
        words::singular(last.trim_end_matches(|end: char| end.is_ascii_digit()))
    };
    Some((words.pop().unwrap_or_default(), last))
}

pub fn is_password(name: &str) -> bool {
    last_words(name).is_some_and(|(before, last)| is_password_word(&before, &last))
}

fn is_password_word(before: &str, last: &str) -> bool {
    is_in(PASSWORDS, last)
        || last.ends_with("password")
        || (last == "pass" && (before.is_empty() || is_owner(before)))
        || ["pass", "pw", "pwd"]
            .iter()
            .any(|end| last.strip_suffix(end).is_some_and(is_owner))
}

fn is_owner(word: &str) -> bool {
    is_in(SECRET_OWNERS, word) || word.ends_with("server")
}

pub fn is_secret(name: &str) -> bool {
    let Some((before, last)) = last_words(name) else {
        return false;
    };
    match last.as_str() {
        // Plurals count or list a model's tokens, unless the word before says otherwise.
        "token" if name.ends_with(['s', 'S']) => {
            before.is_empty() || is_in("access api auth refresh session id", &before)
        }
        "token" => !is_in(HARMLESS_TOKENS, &before),
        "key" => is_in(SECRET_KEYS, &before),
        "code" => is_in(SECRET_CODES, &before),
        "phrase" => is_in("seed recovery backup secret mnemonic", &before),
        "answer" => is_in("security secret", &before),
        "seed" => is_in(SECRET_OWNERS, &before),
        "pin" => before.is_empty() || is_in("card user account security sim", &before),
        // SNMP calls its password a community.
        "community" => regex_is_match!(r"(?i-u)snmp|community[_.\- ]?str", name),
        // `REDIS_PASS` is a password, though `boarding_pass` is not.
        "pass" | "pw" if is_variable(name) => true,
        _ => {
            is_in(ALWAYS, &last)
                || is_password_word(&before, &last)
                || SECRET_ENDS.iter().any(|end| last.ends_with(end))
        }
    }
}

/// What a kind of secret is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Makeup {
    /// One run of letters that a machine made: a token or a key.
    Generated,
    /// Whatever a person chose, as a password is.
    Chosen,
    /// Several words or groups, as a passphrase is.
    Words,
}

/// `None` for a name that is no secret's.
pub(super) fn makeup(name: &str) -> Option<Makeup> {
    let (_, last) = last_words(name).filter(|_| is_secret(name))?;
    if last.ends_with("token") || last.ends_with("key") {
        Some(Makeup::Generated)
    } else if is_in(OF_WORDS, &last) {
        Some(Makeup::Words)
    } else {
        Some(Makeup::Chosen)
    }
}

/// Whether a secret of this name is a number by its nature, as a PIN is.
pub(super) fn is_numeric(name: &str) -> bool {
    last_words(name).is_some_and(|(_, last)| is_in(OF_DIGITS, &last))
}

/// Whether the name is that of a key, with no word that says whether it is a secret one.
pub(super) fn is_some_key(name: &str) -> bool {
    last_words(name).is_some_and(|(before, last)| {
        is_in(SOME_KEYS, &last)
            && !is_in(HARMLESS_KEYS, &before)
            && (last == "auth" || !before.is_empty())
    })
}

pub(super) fn is_webhook_address(name: &str) -> bool {
    regex_is_match!(r"(?i-u)hook(?:[_. -]?(?:url|uri|address|endpoint))?$", name)
}

/// Whether the name is spelled as a variable of the environment is.
pub(super) fn is_variable(name: &str) -> bool {
    regex_is_match!(r"^[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+$", name)
}

/// Whether the text joins several words as only a program's names do.
pub(super) fn is_compound(text: &str) -> bool {
    regex_is_match!(
        r"^[A-Za-z0-9_./-]*(?:[_./-][A-Za-z]|[a-z][A-Z])[A-Za-z0-9_./-]*$",
        text
    )
}

pub(super) fn holds_settings(name: &str) -> bool {
    SETTINGS.iter().any(|end| ends_with(name, end))
}

/// Whether a type such as `hudson.model.PasswordParameterDefinition` is that of a secret's holder.
pub(super) fn is_secret_type(name: &str) -> bool {
    if name.len() > MAX_LENGTH || !has_hint(name) {
        return false;
    }
    let mut words = words::split(name.rsplit(['.', ':', '/']).next().unwrap_or_default());
    while words
        .last()
        .is_some_and(|word| is_in(HOLDER_WORDS, &words::singular(word)))
    {
        words.pop();
    }
    let subject = words.join("_");
    // Alone, `token`, `pin` and `cookie` are as often the type of something harmless.
    let is_unmistakable = words.len() > 1 || is_password(&subject) || subject == "secret";
    is_unmistakable && is_secret(&subject)
}

/// Whether a record of this name, such as `secureJsonData`, says that all its entries are secrets.
pub(super) fn is_secret_store(name: &str) -> bool {
    // Few names begin with one of these letters, which spares most of them the pattern.
    name.starts_with(['s', 'S', 'e', 'E', 'p', 'P'])
        && regex_is_match!(
            r"(?xi-u) ^ (?:secure|sensitive|encrypted|protected)
        [_-]? (?:json[_-]?)? (?:data|settings|values|params|parameters|env|vars|variables) $",
            name
        )
}

/// Whether a flag of this name says, when it is set, that the value beside it is a secret.
pub(super) fn declares_secret(name: &str) -> bool {
    const WORDS: &str = "secret sensitive masked secure secured encrypted";
    regex_is_match!(r"(?i-u)sec|sensitive|masked|encrypted", name)
        && words::any_in(WORDS, &words::split(name))
}

/// The name in a command line's flag that takes a value. `--no-password` takes none.
pub(super) fn flag_name(flag: &str) -> Option<&str> {
    let is_flag = regex_is_match!(r"^--?[A-Za-z][A-Za-z0-9_.-]+$", flag);
    let is_switch = regex_is_match!(r"^--?(?:no|ask|prompt|skip|show|with|without|use)-", flag);
    (is_flag && !is_switch).then(|| flag.trim_start_matches('-'))
}

/// Like `str::ends_with`, in any case.
pub(super) fn ends_with(name: &str, end: &str) -> bool {
    let own = name.as_bytes().get(name.len().wrapping_sub(end.len())..);
    own.is_some_and(|own| own.eq_ignore_ascii_case(end.as_bytes()))
}

/// Where a token or key is the subject, these can hold the thing itself, or only its name.
pub(super) fn is_key_or_code(name: &str) -> bool {
    name.eq_ignore_ascii_case("key") || name.eq_ignore_ascii_case("code")
}

/// Whether a number under this secret name is the secret, and not a count of them.
pub(super) fn can_be_digits(name: &str) -> bool {
    !name.ends_with(['s', 'S'])
}

/// Where a token or key is the subject, the fields that hold the thing itself.
pub(super) fn is_bare_value(name: &str) -> bool {
    const BARE_VALUES: &str = "value key sha1 hash code plaintext plain raw";
    is_in(BARE_VALUES, &words::squash(name))
}

/// Inside `credentials` or `api_keys`, the fields that only describe the secret.
pub(super) fn is_label(name: &str) -> bool {
    const LABELS: &str = "id sid uuid name title label description note type kind status state \
        scope permission role user username login email owner account provider url uri host \
        region at on date time created updated expires expiry expiration used prefix suffix hint \
        last4 four eight symbol address fingerprint algorithm by format encoding path ref \
        class";
    words::split(name)
        .last()
        .is_some_and(|last| is_in(LABELS, &words::singular(last)) || is_in(LABELS, last))
}

/// A cursor can look like any secret, and must survive.
pub fn is_cursor(name: &str) -> bool {
    if name.len() > MAX_LENGTH {
        return false;
    }
    let words = words::split(name);
    words::any_in("cursor continuation", &words)
        || (words::any_in("token", &words) && !is_secret(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_known_in_every_spelling() {
        let names = "password Password hashed_password password_hash newPassword password2 \
            smtp_pass client_secret clientSecret SECRET_KEY_BASE secret_access_key X-Api-Key \
            apikey api_keys privateKeyPem access_token refreshToken token id_token \
            recovery_codes totp_secret Set-Cookie cvc pin credentials bearer access_token_v2 \
            api_key_live seed_phrase wpa_key security_answer senha mot_de_passe contraseña \
            preshared_key presharedKey PresharedKey community_string snmpCommunity";
        for name in names.split_whitespace() {
            assert!(is_secret(name), "{name}");
        }
    }

    #[test]
    fn near_misses_stay() {
        let names = "key issue_key sort_key public_key idempotency_key access_key_id \
            total_tokens max_tokens cached_tokens token_type token_last_eight next_page_token \
            NextToken continuationToken next_cursor secret_name password_changed_at \
            boarding_pass passenger country_code seed pinned keyword secretary fromToken phrase \
            answer community community_id community_name author_community";
        for name in names.split_whitespace() {
            assert!(!is_secret(name), "{name}");
        }
    }
}
