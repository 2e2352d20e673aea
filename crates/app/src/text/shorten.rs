//! Shortens plain text at a sentence, keeping every rule and example.

use footbridge_api::words::is_in;
use lazy_regex::{regex, regex_is_match};

/// A dot after one of these ends no sentence.
const ABBREVIATIONS: &str =
    "e.g i.e eg ie ex etc vs approx no max min incl resp cf z.b bzw ej p.ej";
const LONGEST_ABBREVIATION: usize = 6;
const STOPS: [char; 7] = ['.', '!', '?', '。', '！', '？', '।'];

/// "Must", "only", "cannot" and "for example", in Chinese, Japanese and Russian.
const RULE_WORDS_IN_OTHER_SCRIPTS: [&str; 13] = [
    "必须",
    "必須",
    "只能",
    "不能",
    "例如",
    "例:",
    "例：",
    "のみ",
    "должен",
    "должн",
    "только",
    "например",
    "нельзя",
];
/// Rules are mostly recognised in English, so other text is cut only past this many characters.
const LONGEST_FOREIGN_TEXT: usize = 600;
/// A sentence with more characters is no item of a list.
const LONGEST_LIST_ITEM: usize = 80;

/// The text with a full stop, unless it has some ending already.
pub fn with_stop(mut text: String) -> String {
    if !text.is_empty() && !text.ends_with(STOPS) && !text.ends_with([':', ';', '：']) {
        text.push('.');
    }
    text
}

pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text.trim();
    std::iter::from_fn(move || {
        let (sentence, after) = rest.split_at(end_of_first_sentence(rest));
        rest = after.trim_start();
        (!sentence.is_empty()).then_some(sentence)
    })
}

fn end_of_first_sentence(text: &str) -> usize {
    for (start, stop) in text.match_indices(STOPS) {
        let (before, after) = text.split_at(start + stop.len());
        // Scripts with stops of their own put no space after them.
        if !stop.is_ascii() || (after.starts_with(' ') && !ends_in_abbreviation(before)) {
            return before.len();
        }
    }
    text.len()
}

fn ends_in_abbreviation(text: &str) -> bool {
    let last_word = text.rsplit([' ', '(']).next().unwrap_or_default();
    let word = last_word.trim_end_matches('.');
    word.len() <= LONGEST_ABBREVIATION && is_in(ABBREVIATIONS, &word.to_lowercase())
}

/// Whether leaving the sentence out could make an agent send something wrong. In any language, a
/// digit is the best sign of a limit or an example.
pub fn is_rule(sentence: &str) -> bool {
    let rule_words = regex!(
        r"(?ix-u) \b(
        # What must be, or must not.
        must | only | either | neither | requir(e|es|ed) | mandatory | need(s|ed)?\ to
        | ha(s|ve)\ to | should | shall | cannot | can't | can\ not | may\ not | do\ not | don't
        | never | not\ (be|allowed|supported|both|permitted|valid) | unless
        # Limits.
        | at\ (least|most) | up\ to | no\ more | exceeds? | max(imum)? | min(imum)? | limit(s|ed)?
        | within | between | exactly | one\ of
        # How inputs bear on each other.
        | mutually | exclusive | together\ with | combined | ignored | overrid(e|es)
        | overwrit(e|es|ten) | precedence | defaults?
        # How a value is written.
        | format(ted)? | separated? | encoded | case[\ -](in)?sensitive
        | (valid|possible|allowed|accepted|supported)\ (values|options)
        | commas? | cents | units? | utc | time\ ?zone | (milli)?seconds
        | e\.g | example | such\ as | for\ instance
        # What is lost.
        | irreversibl[ey] | permanent(ly)? | undone | cleared | reset | replace[sd]? | omitted
        | left\ out
        # German, Spanish, French, Portuguese and Italian.
        | muss | nur | entweder | darf | beispiel | debe | solo | ejemplo | doit | uniquement
        | exemple | deve | apenas | exemplo | esempio
        )\b"
    );
    sentence.contains(char::is_numeric)
        || rule_words.is_match(sentence)
        || RULE_WORDS_IN_OTHER_SCRIPTS
            .iter()
            .any(|word| sentence.contains(word))
}

/// At most `length` bytes from the start of the text, without cutting a character.
pub fn first_bytes(text: &str, length: usize) -> &str {
    text.get(..text.floor_char_boundary(length))
        .unwrap_or_default()
}

/// The opening sentences that fit in `length` characters, and then every rule.
pub fn shorten(text: &str, length: usize) -> String {
    let is_english = || regex_is_match!(r"(?i-u)\b(the|is|are|of|to|for|and|with|this|be)\b", text);
    if text.len() <= length || (text.chars().count() <= LONGEST_FOREIGN_TEXT && !is_english()) {
        return text.to_owned();
    }
    let mut kept = Vec::new();
    let mut read = 0;
    // A sentence that ends in a colon announces a list, whose short items belong to it.
    let mut in_list = false;
    for sentence in sentences(text) {
        let size = sentence.chars().count();
        read += size + 1;
        in_list &= size <= LONGEST_LIST_ITEM;
        if kept.is_empty() || read <= length + 1 || in_list || is_rule(sentence) {
            in_list |= sentence.contains(": ") && is_rule(sentence);
            kept.push(sentence);
        }
    }
    kept.join(" ").replace("。 ", "。")
}

/// At most `length` characters, ending at a sentence or failing that a word, and the rest.
pub fn split_at_sentence(text: &str, length: usize) -> (&str, &str) {
    let Some((limit, _)) = text.char_indices().nth(length) else {
        return (text, "");
    };
    let end_of = |sentence: &str| sentence.as_ptr().addr() - text.as_ptr().addr() + sentence.len();
    let at_sentence = sentences(text)
        .map(end_of)
        .take_while(|end| *end <= limit)
        .last();
    let at_word = || text.get(..limit)?.rfind(' ');
    let end = at_sentence.or_else(at_word).unwrap_or(limit);
    let (head, rest) = text.split_at(end);
    (head, rest.trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_and_examples_outlive_other_sentences() {
        let text = "Lists orders. We are proud of this endpoint. Give either an id or an email. \
            It is well liked. The range may span 90 days. A status, e.g. shipped. \
            Thanks for reading.";
        let expected = "Lists orders. Give either an id or an email. The range may span 90 days. \
            A status, e.g. shipped.";
        assert_eq!(shorten(text, 20), expected);
    }

    #[test]
    fn text_without_spaces_is_split_at_its_own_stops() {
        assert_eq!(
            shorten(
                &format!("获取订单。{}范围最多90天。", "我们很自豪。".repeat(100)),
                6
            ),
            "获取订单。范围最多90天。"
        );
    }
}
