//! Secrets inside text: ones with a telltale form, and ones that stand after a secret's name.

use std::borrow::Cow;

use lazy_regex::{Captures, Lazy, Regex, lazy_regex, regex, regex_is_match};

use super::MARK;

/// Where there is a first group, it is the part to keep.
static TELLTALE: Lazy<Regex> = lazy_regex!(
    r#"(?x)
    -----BEGIN[A-Z0-9\ ]*PRIVATE\ KEY[A-Z\ ]*-----(?s:.*?)(?:-----END[A-Z0-9\ ]*-----|\z)
    | (?-u:\b)(?:
        eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{4,}\.[A-Za-z0-9_-]{8,}        # a signed web token
        | (?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|whsec_|npm_|shpat_)[A-Za-z0-9_-]{20,}
        | [sr]k_(?:live|test)_[A-Za-z0-9]{12,}
        | sk-[A-Za-z0-9_-]{32,}
        | otpauth://[^\ \t\r\n"']+
      )
    | (://[^\ \t\r\n/:@"]*:)[^\ \t\r\n/@"]+(@)                               # a password in an address
    | ((?:Bearer|Basic)\ )[A-Za-z0-9._~+/-]{20,}=*
    "#
);

/// A quick test of a whole answer, which spares most answers a look at each string.
pub(super) fn may_hold_secret(text: &str) -> bool {
    // Apart, each can skip ahead with vector instructions.
    regex_is_match!(
        r"(?x-u) PRIVATE\ KEY | eyJ | gh[pousr]_ | github_pat_ | glpat- | xox[abprs]- | whsec_ | npm_ | shpat_
        | k_live_ | k_test_ | sk- | otpauth: | Bearer\  | Basic\ ",
        text
    ) || (text.contains('@') && regex_is_match!(r"(?-u):[!#-.0-9;-?A-~]+@", text))
        || regex_is_match!(
            r#"(?i-u)(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?)(?:\\"|')? ?[=:>]"#,
            text
        )
}

/// `is_hidden` says whether the value after a name is to go.
pub(super) fn scrub<'t>(text: &'t str, is_hidden: &dyn Fn(&str) -> bool) -> Cow<'t, str> {
    let kept = |found: &Captures<'_>, at| found.get(at).map_or("", |group| group.as_str()).to_owned();
    let mut scrubbed = TELLTALE
        .replace_all(text, |found: &Captures<'_>| kept(found, 1) + &kept(found, 3) + MARK + &kept(found, 2));
    let attributes = regex!(r#"((?:name|key)=["']([^"'<>]{1,80})["'][^<>]{0,200}? value=["'])[^"'<>]+"#);
    if attributes.is_match(&scrubbed) {
        let mark = |found: &Captures<'_>| {
            if is_hidden(&kept(found, 2)) { kept(found, 1) + MARK } else { kept(found, 0) }
        };
        scrubbed = attributes.replace_all(&scrubbed, mark).into_owned().into();
    }
    if let Some(changed) = scrub_named(&scrubbed, is_hidden) {
        scrubbed = changed.into();
    }
    scrubbed
}

/// `"name": "value"`, `name=value`, `name: value` and `<name>value</name>`.
fn scrub_named(text: &str, is_hidden: &dyn Fn(&str) -> bool) -> Option<String> {
    let mut scrubbed = String::new();
    let mut done = 0;
    for found in
        regex!(r#"<(?:[A-Za-z0-9_]+:)?([A-Za-z0-9_.-]+)(?: [^<>=]*)?>|([A-Za-z0-9_.-]+)["']?( ?[:=] *)"#)
            .captures_iter(text)
    {
        let (Some(whole), Some(name)) = (found.get(0), found.get(1).or(found.get(2))) else { continue };
        if whole.start() < done || !is_hidden(name.as_str()) {
            continue;
        }
        let rest = text.get(whole.end()..)?;
        let value = match found.get(3) {
            Some(sign) => assigned(rest, sign.as_str()),
            None => element(rest, name.as_str()),
        };
        if let Some(value) = value.filter(|value| {
            !value.is_empty() && !rest.get(value.start..).is_some_and(|own| own.starts_with(MARK))
        }) {
            scrubbed += text.get(done..whole.end() + value.start)?;
            scrubbed += MARK;
            done = whole.end() + value.end;
        }
    }
    (done > 0).then(|| scrubbed + text.get(done..).unwrap_or_default())
}

fn element(rest: &str, name: &str) -> Option<std::ops::Range<usize>> {
    // A placeholder such as <token> has no end, and looking for one again and again would be slow.
    let near = rest.get(..rest.floor_char_boundary(8192))?;
    let end = near.find(&format!("{name}>"))?;
    Some(0..near.get(..end)?.rfind("</")?)
}

fn assigned(rest: &str, sign: &str) -> Option<std::ops::Range<usize>> {
    if let Some(quoted) = regex!(r#"^(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"#).find(rest) {
        return Some(1..quoted.end() - 1);
    }
    let end =
        rest.find(|letter: char| letter.is_whitespace() || "&\"'<>;,".contains(letter)).unwrap_or(rest.len());
    let (value, after) = rest.split_at(end);
    // With spaces around the sign this may be prose or a program, where a word is not a secret.
    let is_alone =
        sign == "=" || after.trim_start_matches([' ', '\r']).chars().next().is_none_or(|next| next == '\n');
    let is_code = regex_is_match!(
        r"^[$%{\[=:]|\(|^(?i-u:string|str|null|nil|none|true|false|[a-z_]+(\.[a-z_]+)+)$",
        value
    );
    (is_alone && !is_code).then_some(0..end)
}

/// Empties the cells of hidden columns. `None` where there are none.
pub(super) fn scrub_table(text: &str, delimiter: u8, is_hidden: &dyn Fn(&str) -> bool) -> Option<String> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .has_headers(false)
        .from_reader(text.as_bytes());
    let mut rows = reader.records().map_while(Result::ok).peekable();
    let hidden: Vec<_> = rows.peek()?.iter().map(|name| is_hidden(name.trim())).collect();
    if !hidden.contains(&true) {
        return None;
    }
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(Vec::new());
    for row in rows {
        let cells = row.iter().enumerate().filter(|(at, _)| hidden.get(*at) != Some(&true));
        writer.write_record(cells.map(|(_, cell)| cell)).ok()?;
    }
    String::from_utf8(writer.into_inner().ok()?).ok()
}
