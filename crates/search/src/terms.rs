//! Text to search terms, and the everyday words that people use for an API's own.

use std::ops::RangeInclusive;

use footbridge_api::words::{self, is_in};
use rust_stemmers::{Algorithm, Stemmer};

use crate::route::Kind;

/// Words that say nothing about which action is meant.
const STOP_WORDS: &str = "a an the of to in on at for from by with and or is are was were be been \
    it its this that these those as i we you your our me please can could would will do does did \
    have has had into about there their them they he she his her some any if then than so just \
    also using use via want need like called named";

/// Words by which a request is about whoever makes it.
const MINE: &str = "my mine myself";
/// The scripts of Chinese, Japanese and Korean.
const UNSPACED_SCRIPTS: RangeInclusive<char> = '\u{2e80}'..='\u{d7af}';

/// What people say, by the kind of action that they mean.
const INTENTS: [(Kind, &str); 6] = [
    (
        Kind::List,
        "list show which what see all browse view display every many who",
    ),
    (
        Kind::Get,
        "get show what see view details info look check tell fetch read retrieve display who when",
    ),
    (Kind::Search, "search find look lookup locate"),
    (
        Kind::Create,
        "create make new add open file start post write send submit register raise leave",
    ),
    (
        Kind::Update,
        "update change edit rename modify set fix correct mark close reopen move adjust \
        switch turn assign",
    ),
    (
        Kind::Delete,
        "delete remove rid drop erase clear discard destroy trash wipe",
    ),
];

/// Words that stand for one another in everyday speech and in API docs.
const SYNONYMS: &[&str] = &[
    "site website",
    "member collaborator teammate colleague participant",
    "file content",
    "time hour duration",
    "rollback revert undo",
    "pull pr",
    "order purchase",
    "product item article",
    "address location place",
    "phone number mobile",
    "complete finish done close resolve",
    "create make new add",
    "update change edit modify rename adjust",
    "delete remove erase discard destroy drop rid",
    "get show see view fetch retrieve read",
    "search find lookup locate query",
    "send post submit",
    "start begin launch resume run",
    "stop pause halt end",
    "cancel abort void",
    "enable activate",
    "disable deactivate",
    "copy duplicate clone fork",
    "move transfer",
    "approve accept",
    "reject decline deny",
    "subscribe watch follow",
    "unsubscribe unwatch unfollow",
    "star favorite favourite bookmark save",
    "upload attach",
    "download export",
    "restart reboot rerun retry",
    "block ban",
    "verify check validate",
    "restore recover undo",
    "my mine current authenticated own",
    "user person people member someone somebody",
    "account profile",
    "customer client buyer",
    "employee staff worker",
    "organization org company",
    "team group",
    "repository repo",
    "issue bug ticket problem",
    "task todo job",
    "comment reply remark note",
    "message text sms",
    "email mail",
    "conversation channel chat thread",
    "label tag category",
    "image picture photo avatar",
    "file document attachment",
    "folder directory",
    "invoice bill",
    "payment charge pay",
    "refund reimburse",
    "price cost",
    "coupon discount voucher promotion",
    "event meeting appointment",
    "setting preference configuration config option",
    "permission access role",
    "statistic stat metric usage",
    "latest newest recent last",
];

/// Phrases whose words mean something else alone, and what they stand for.
const PHRASES: [(&str, &str); 20] = [
    ("who am i", "my user"),
    ("am i signed in", "my user"),
    ("am i logged in", "my user"),
    ("who is", "list member user"),
    ("who are", "list member user"),
    ("who belongs", "list member"),
    ("get rid of", "delete"),
    ("take down", "delete"),
    ("throw away", "delete"),
    ("set up", "create"),
    ("kick off", "start"),
    ("spin up", "create"),
    ("turn on", "enable"),
    ("switch on", "enable"),
    ("turn off", "disable"),
    ("switch off", "disable"),
    ("go back", "rollback"),
    ("roll back", "rollback"),
    ("call off", "cancel"),
    ("how many", "count list"),
];

/// A request with its phrases spelled as API docs would.
pub(super) fn rephrased(request: &str) -> String {
    let mut text = format!(" {} ", words::split(request).join(" "));
    for (said, meant) in PHRASES {
        text = text.replace(&format!(" {said} "), &format!(" {meant} "));
    }
    text
}

/// Whether a rephrased request is about whoever makes it.
pub(super) fn says_mine(request: &str) -> bool {
    request.split(' ').any(|word| is_in(MINE, word))
}

pub(super) struct Terms(Stemmer);

impl Default for Terms {
    fn default() -> Self {
        Self(Stemmer::create(Algorithm::English))
    }
}

impl Terms {
    pub fn stem(&self, word: &str) -> String {
        self.0.stem(word).into_owned()
    }

    pub fn of(&self, text: &str) -> Vec<String> {
        let words = words::split(text)
            .into_iter()
            .filter(|word| !is_in(STOP_WORDS, word) && (word.len() > 1 || !word.is_ascii()));
        words.flat_map(|word| self.pieces(&word)).collect()
    }

    /// Scripts with no spaces between words are matched two letters at a time.
    fn pieces(&self, word: &str) -> Vec<String> {
        let letters: Vec<_> = word.chars().collect();
        if letters.len() > 2
            && letters
                .iter()
                .any(|letter| UNSPACED_SCRIPTS.contains(letter))
        {
            return letters.windows(2).map(String::from_iter).collect();
        }
        vec![self.stem(word)]
    }

    pub fn synonyms(&self, term: &str) -> Vec<String> {
        // Stemming is slow, and leaves the first two letters of a word alone.
        let start = term.get(..2).unwrap_or(term);
        let has_term = |group: &&&str| {
            group
                .split(' ')
                .any(|word| word.starts_with(start) && self.stem(word) == term)
        };
        SYNONYMS
            .iter()
            .filter(has_term)
            .flat_map(|group| group.split(' '))
            .map(|word| self.stem(word))
            .filter(|other| other != term)
            .collect()
    }
}

/// The kinds of action that a request's words ask for.
pub(super) fn intents(request: &str) -> Vec<Kind> {
    let words = words::split(request);
    INTENTS
        .iter()
        .filter(|(_, said)| words.iter().any(|word| is_in(said, word)))
        .map(|(kind, _)| *kind)
        .collect()
}
