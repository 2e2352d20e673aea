//! The words inside identifiers, which every heuristic reads.

use heck::ToSnakeCase;

/// Spellings that a split at capitals would tear apart.
const SPELLINGS: [(&str, &str); 8] = [
    ("IDs", "Ids"),
    ("URLs", "Urls"),
    ("URIs", "Uris"),
    ("APIs", "Apis"),
    ("IPs", "Ips"),
    ("OAuth", "Oauth"),
    ("GraphQL", "Graphql"),
    ("2FA", "_2fa_"),
];

/// Singular and plural.
const IRREGULAR: [(&str, &str); 16] = [
    ("sku", "skus"),
    ("menu", "menus"),
    ("cpu", "cpus"),
    ("gpu", "gpus"),
    ("person", "people"),
    ("child", "children"),
    ("index", "indices"),
    ("analysis", "analyses"),
    ("cache", "caches"),
    ("cookie", "cookies"),
    ("movie", "movies"),
    ("shelf", "shelves"),
    ("status", "statuses"),
    ("alias", "aliases"),
    ("bus", "buses"),
    ("quiz", "quizzes"),
];

/// Words that have one form for one and for many. A final s on them is no plural.
const UNCOUNTED: &str = "series species news data media metadata info settings analytics stats \
    status alias sms dns tls https os staff feedback history kubernetes";

/// `listHTTPRoutes`, `list-http-routes` and `List HTTP routes` all give `list`, `http`, `routes`.
pub fn split(identifier: &str) -> Vec<String> {
    if !identifier
        .bytes()
        .any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii())
    {
        return identifier
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect();
    }
    let respell = |text: String, (torn, whole): &(&str, &str)| {
        if text.contains(torn) {
            text.replace(torn, whole)
        } else {
            text
        }
    };
    let snake = SPELLINGS
        .iter()
        .fold(identifier.to_owned(), respell)
        .to_snake_case();
    snake
        .split('_')
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Whether `word` is in `table`, a list of words with spaces between.
pub fn is_in(table: &str, word: &str) -> bool {
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| *byte == b' ');
    // Most words are nowhere in the table, which a search for the whole word shows soonest.
    let Some(first) = word.bytes().next().filter(|_| table.contains(word)) else {
        return false;
    };
    memchr::memchr_iter(first, table.as_bytes()).any(|at| {
        is_edge(table.as_bytes().get(at.wrapping_sub(1)))
            && is_edge(table.as_bytes().get(at + word.len()))
            && table.get(at..at + word.len()) == Some(word)
    })
}

/// Whether any of `words`, or its singular, is in `table`.
pub fn any_in(table: &str, words: &[String]) -> bool {
    words
        .iter()
        .any(|word| is_in(table, word) || (word.ends_with('s') && is_in(table, &singular(word))))
}

/// Whether two neighbours among `words` are in `table`, where they are joined by `_`.
pub fn any_pair_in(table: &str, words: &[String]) -> bool {
    words
        .iter()
        .zip(words.iter().skip(1))
        .any(|(first, second)| is_in(table, &format!("{first}_{}", singular(second))))
}

pub fn singular(word: &str) -> String {
    if let Some((one, _)) = IRREGULAR.iter().find(|(_, many)| *many == word) {
        return (*one).to_owned();
    }
    let Some(stem) = word.strip_suffix('s') else {
        return word.to_owned();
    };
    if word.len() < 3
        || ["ss", "us", "sis"].iter().any(|end| word.ends_with(end))
        || is_in(UNCOUNTED, word)
    {
        word.to_owned()
    } else if let Some(stem) = word.strip_suffix("ies").filter(|stem| stem.len() > 1) {
        format!("{stem}y")
    } else if ["sses", "xes", "ches", "shes"]
        .iter()
        .any(|end| word.ends_with(end))
    {
        stem.trim_end_matches('e').to_owned()
    } else {
        stem.to_owned()
    }
}

pub fn plural(word: &str) -> String {
    if is_plural(word) || is_in(UNCOUNTED, word) {
        word.to_owned()
    } else if let Some((_, many)) = IRREGULAR.iter().find(|(one, _)| *one == word) {
        (*many).to_owned()
    } else if ["s", "x", "ch", "sh"].iter().any(|end| word.ends_with(end)) {
        format!("{word}es")
    } else if let Some(stem) = word
        .strip_suffix('y')
        .filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']))
    {
        format!("{stem}ies")
    } else {
        format!("{word}s")
    }
}

pub fn is_plural(word: &str) -> bool {
    singular(word) != word
}

/// The name without case or separators, so that `per_page`, `perPage` and `$per-page` compare
/// equal.
pub fn squash(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The known name that `given` was most likely meant to be.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    Spellings::new(known).nearest(given, |_| true, &mut usize::MAX.clone())
}

/// Known names, ready to be compared with many that may be misspelt.
pub struct Spellings<'a>(Vec<(&'a str, Spelling)>);

impl<'a> Spellings<'a> {
    /// Counting the edits between two names takes about this many glances at them.
    const EFFORT_OF_COUNTING: usize = 40;

    pub fn new(known: impl IntoIterator<Item = &'a str>) -> Self {
        Self(
            known
                .into_iter()
                .map(|name| (name, Spelling::new(name)))
                .collect(),
        )
    }

    /// The candidate that `given` was most likely meant to be. Comparisons use up `effort`, and
    /// with none left nothing is found.
    pub fn nearest(
        &self,
        given: &str,
        is_candidate: impl Fn(&str) -> bool,
        effort: &mut usize,
    ) -> Option<&'a str> {
        *effort = effort.checked_sub(self.0.len())?;
        let given = Spelling::new(given);
        let mut best = None;
        let mut least = Spelling::CLOSE_ENOUGH;
        for (name, known) in &self.0 {
            let bonus = given.bonus_for_holding(known);
            if given.greatest_likeness(known) + bonus < least || !is_candidate(name) {
                continue;
            }
            *effort = effort.saturating_sub(Self::EFFORT_OF_COUNTING);
            let closeness =
                strsim::normalized_damerau_levenshtein(&given.squashed, &known.squashed) + bonus;
            if closeness >= least {
                best = Some(*name);
                least = closeness;
            }
        }
        best
    }
}

struct Spelling {
    squashed: String,
    length: usize,
    /// A bit for each letter that it has. Letters may share a bit.
    letters: u128,
}

impl Spelling {
    /// About one wrong letter in three.
    const CLOSE_ENOUGH: f64 = 0.65;
    /// For a name inside the other, as `private` is in `is_private`.
    const HOLDING_BONUS: f64 = 0.3;
    const SHORTEST_HELD: usize = 3;
    const MAX_BYTES: usize = 80;

    fn new(name: &str) -> Self {
        let squashed = squash(name.split_at(name.floor_char_boundary(Self::MAX_BYTES)).0);
        let letters = squashed.chars().fold(0, |bits, letter| {
            bits | 1 << (u32::from(letter) % u128::BITS)
        });
        Self {
            length: squashed.chars().count(),
            letters,
            squashed,
        }
    }

    fn bonus_for_holding(&self, other: &Self) -> f64 {
        let holds = |outer: &Self, inner: &Self| {
            inner.squashed.len() >= Self::SHORTEST_HELD
                && inner.letters & !outer.letters == 0
                && outer.squashed.contains(&inner.squashed)
        };
        if holds(self, other) || holds(other, self) {
            Self::HOLDING_BONUS
        } else {
            0.0
        }
    }

    /// Each letter that only one of them has takes an edit, and so does each that one is longer by.
    fn greatest_likeness(&self, other: &Self) -> f64 {
        let lacking =
            |one: &Self, other: &Self| (one.letters & !other.letters).count_ones() as usize;
        let edits = self
            .length
            .abs_diff(other.length)
            .max(lacking(self, other))
            .max(lacking(other, self));
        1.0 - edits as f64 / self.length.max(other.length).max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn acronyms_stay_whole() {
        assert_eq!(
            split("listHTTPRoutesByIDs"),
            ["list", "http", "routes", "by", "ids"]
        );
        assert_eq!(split("createOAuth2App"), ["create", "oauth2", "app"]);
    }

    #[test]
    fn singular_and_plural_undo_each_other() {
        for (one, many) in [
            ("issue", "issues"),
            ("branch", "branches"),
            ("policy", "policies"),
            ("key", "keys"),
        ] {
            assert_eq!((singular(many).as_str(), plural(one).as_str()), (one, many));
        }
        assert_eq!(
            [singular("address"), singular("status"), singular("series")],
            ["address", "status", "series"]
        );
    }

    #[test]
    fn a_table_matches_whole_words_only() {
        assert!(is_in("repay pay", "pay") && !is_in("repay payment", "pay"));
    }
}
