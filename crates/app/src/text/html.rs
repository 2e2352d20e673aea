//! What a person would see of a web page.

use html5gum::{DefaultEmitter, Token, Tokenizer};

/// Elements whose content is not shown.
const UNSEEN: [&[u8]; 5] = [b"script", b"style", b"template", b"noscript", b"svg"];
/// Elements that stand inside a run of text, even inside a word.
const INLINE: [&[u8]; 10] = [
    b"a", b"b", b"i", b"u", b"em", b"strong", b"span", b"code", b"small", b"wbr",
];

/// The page's text, with a line for each block of it.
pub fn visible_text(page: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    // Without this, a `<` in a script would start a tag.
    emitter.naively_switch_states(true);
    let mut text = String::new();
    let mut unseen_element: Option<Vec<u8>> = None;
    for token in Tokenizer::new_with_emitter(page, emitter).flatten() {
        let name = match token {
            Token::String(piece) if unseen_element.is_none() => {
                text.push_str(&String::from_utf8_lossy(&piece));
                continue;
            }
            Token::StartTag(tag) => {
                if unseen_element.is_none()
                    && !tag.self_closing
                    && UNSEEN.contains(&tag.name.as_slice())
                {
                    unseen_element = Some(tag.name.to_vec());
                }
                tag.name
            }
            Token::EndTag(tag) => {
                unseen_element.take_if(|open| open.as_slice() == tag.name.as_slice());
                tag.name
            }
            _ => continue,
        };
        if !INLINE.contains(&name.as_slice()) {
            text.push('\n');
        }
    }
    let lines = text
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

#[cfg(test)]
mod tests {
    use super::visible_text;

    #[test]
    fn scripts_and_styles_go_however_long_they_are() {
        let script = "if (a<b) go();".repeat(5_000);
        let page = format!(
            "<title>Sign in</title><script>{script}</script><p>Wel<b>come</b> &amp;  bye</p>"
        );
        assert_eq!(visible_text(&page), "Sign in\nWelcome & bye");
    }
}
