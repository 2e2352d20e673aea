//! Shortens plain text at a sentence, keeping every rule and example.

use footbridge_api::words::is_in;
use lazy_regex::regex_is_match;

const ABBREVIATIONS: &str =
    "e.g i.e eg ie ex etc vs approx no max min incl resp cf z.b bzw ej p.ej";
const STOPS: [char; 7] = ['.', '!', '?', '。', '！', '？', '।'];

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
        let ends_sentence = |(at, stop): (usize, &str)| {
            let (before, after) = rest.split_at(at + stop.len());
            let word = before
                .rsplit([' ', '('])
                .next()
                .unwrap_or_default()
                .trim_end_matches('.');
            let is_abbreviation = word.len() <= 6 && is_in(ABBREVIATIONS, &word.to_lowercase());
            (!stop.is_ascii() || (after.starts_with(' ') && !is_abbreviation))
                .then_some(before.len())
        };
        let (sentence, after) = rest.split_at(
            rest.match_indices(STOPS)
                .find_map(ends_sentence)
                .unwrap_or(rest.len()),
        );
        rest = after.trim_start();
        Some(sentence).filter(|sentence| !sentence.is_empty())
    })
}

/// Whether leaving the sentence out could make an agent send something wrong. In any language, a
/// digit is the best sign of a limit or an example.
pub fn is_rule(sentence: &str) -> bool {
    let has_number = sentence.contains(|letter: char| letter.is_numeric());
    has_number
        || regex_is_match!(
            r"(?ix-u)\b(must|only|either|neither|requir(e|es|ed)|mandatory|need(s|ed)?\ to|ha(s|ve)\ to|should|shall
            |cannot|can't|can\ not|may\ not|do\ not|don't|never|not\ (be|allowed|supported|both|permitted|valid)|unless
            |at\ (least|most)|up\ to|no\ more|exceeds?|max(imum)?|min(imum)?|limit(s|ed)?|within|between|exactly|one\ of
            |mutually|exclusive|together\ with|combined|ignored|overrid(e|es)|overwrit(e|es|ten)|precedence|defaults?
            |format(ted)?|separated|encoded|case[\ -](in)?sensitive|(valid|possible|allowed|accepted|supported)\ (values|options)
            |e\.g|example|such\ as|for\ instance|irreversibl[ey]|permanent(ly)?|undone
            |separate|commas?|cleared|reset|replace[sd]?|omitted|left\ out|cents|units?|utc|time\ ?zone|(milli)?seconds
            |muss|nur|entweder|darf|beispiel|debe|solo|ejemplo|doit|uniquement|exemple|deve|apenas|exemplo|esempio)\b",
            sentence
        )
        || [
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
        ]
        .iter()
        .any(|word| sentence.contains(word))
}

/// The opening sentences that fit in `length` characters, and then every rule.
pub fn shorten(text: &str, length: usize) -> String {
    // Rules are mostly recognised in English, so other text is cut only when it is very long.
    let is_english = || regex_is_match!(r"(?i-u)\b(the|is|are|of|to|for|and|with|this|be)\b", text);
    if text.len() <= length || (text.chars().count() <= 600 && !is_english()) {
        return text.to_owned();
    }
    let mut kept = Vec::new();
    let mut read = 0;
    // A sentence that ends in a colon announces a list, whose short items belong to it.
    let mut in_list = false;
    for sentence in sentences(text) {
        let size = sentence.chars().count();
        read += size + 1;
        in_list &= size <= 80;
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
    let (head, rest) = text.split_at(
        at_sentence
            .or_else(|| text.get(..limit)?.rfind(' '))
            .unwrap_or(limit),
    );
    (head, rest.trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_and_examples_outlive_other_sentences() {
        let text = "Lists orders. We are proud of this endpoint. Give either an id or an email. It is well liked. \
            The range may span 90 days. A status, e.g. shipped. Thanks for reading.";
        let expected = "Lists orders. Give either an id or an email. The range may span 90 days. A status, e.g. shipped.";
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
