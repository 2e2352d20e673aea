//! Finds the lines of a page that name an endpoint.

use lazy_regex::{Lazy, Regex, lazy_regex, regex, regex_captures, regex_is_match};

use super::blocks::{Block, CELL, Kind};
use crate::observed::Address;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// A line that says nothing but the endpoint. What follows it is about it.
    Declared,
    /// In a table or list of endpoints.
    Listed,
    /// In a curl command or a raw request, with values in place of placeholders.
    Example,
    /// In the middle of a sentence.
    Mentioned,
}

#[derive(Debug, Clone)]
pub(super) struct Naming {
    pub standing: Standing,
    /// The block's position.
    pub block: usize,
    pub line: usize,
    pub method: String,
    pub address: Address,
    /// What else the line says.
    pub summary: String,
    pub headers: Vec<(String, String)>,
    /// Each piece of a body, with whether it is a multipart field.
    pub data: Vec<(String, bool)>,
}

pub(super) static CURL: Lazy<Regex> = lazy_regex!(r"(?m)^[ \t$>%]*curl(\.exe)?\s");

const METHODS: &str = "GET POST PUT PATCH DELETE HEAD";

fn is_method(text: &str) -> bool {
    footbridge_api::words::is_in(
        METHODS,
        &text.trim_matches(['`', ' ', '[', ']']).to_ascii_uppercase(),
    )
}

/// A path or a whole address, alone.
fn target(text: &str) -> Option<&str> {
    let text = text.trim_matches(['`', ' ']);
    regex_is_match!(
        r"^(https?://[^/\s]+|\{\{?\w+\}?\}|\$\{?\w+\}?|<\w+>)?/[^\s`]*$",
        text
    )
    .then_some(text)
}

fn naming(
    standing: Standing,
    block: usize,
    line: usize,
    method: &str,
    target: &str,
    summary: &str,
) -> Naming {
    let target = target
        .trim_end_matches(['.', ',', ';', ':'])
        .replace("[?", "?")
        .replace("{?", "?")
        .replace("(.:format)", "");
    let summary = summary
        .trim_matches(|letter: char| !letter.is_alphanumeric())
        .replace('`', "");
    let method = method
        .trim_matches(['`', ' ', '[', ']'])
        .to_ascii_uppercase();
    Naming {
        standing,
        block,
        line,
        method,
        address: Address::split(&target),
        summary,
        headers: Vec::new(),
        data: Vec::new(),
    }
}

/// A method and a path on lines of their own belong together with at most a label between them.
const MAX_BLOCKS_APART: usize = 2;
/// How far into a raw request its `Host` header is looked for, so that a long body costs nothing.
const MAX_HEADER_LINES: usize = 30;

pub(super) fn find(blocks: &[Block]) -> Vec<Naming> {
    let mut found = Vec::new();
    // Some pages give the method and the path on lines of their own, in either order.
    let mut lone_method = None;
    let mut lone_target = None;
    for (at, block) in blocks.iter().enumerate() {
        if block.kind == Kind::Code {
            found.extend(curl_commands(at, block));
        }
        if let Kind::Row(_) = block.kind
            && let Some(listed) = in_row(at, block)
        {
            found.extend(listed);
            continue;
        }
        for (line, text) in (block.line..).zip(block.text.lines()) {
            let before = found.len();
            found.extend(in_line(at, block, line, text));
            let value = regex_captures!(
                "^(?i-u:(?:http |request )?(?:method|verb|url|uri|path|endpoint|\
                 route))\\s*[:\\x1f]?\\s*(.*)",
                text.trim_start_matches(CELL)
            )
            .map_or(text, |(_, value)| value);
            if found.len() == before && is_method(value) {
                lone_method = Some((at, value));
            } else if let Some(path) = target(value).filter(|_| found.len() == before) {
                lone_target = Some((at, line, path));
            }
            if let (Some((method_at, method)), Some((path_at, line, path))) =
                (lone_method, lone_target)
                && usize::abs_diff(method_at, path_at) <= MAX_BLOCKS_APART
            {
                found.push(naming(Standing::Declared, at, line, method, path, ""));
                lone_method = None;
                lone_target = None;
            }
        }
    }
    found
}

/// The endpoints of a table's row that has methods in one cell and a path in another.
fn in_row(at: usize, block: &Block) -> Option<impl Iterator<Item = Naming>> {
    const SEPARATORS: [char; 3] = [',', '/', ' '];
    let cells: Vec<_> = block.text.split(CELL).map(str::trim).collect();
    let is_methods = |cell: &&str| {
        !cell.is_empty()
            && cell
                .split(SEPARATORS)
                .all(|word| word.is_empty() || is_method(word))
    };
    let methods = cells.iter().copied().find(is_methods)?;
    let path = cells.iter().copied().find_map(target)?;
    let summary = cells
        .iter()
        .copied()
        .filter(|cell| *cell != methods && target(cell).is_none())
        .max_by_key(|cell| cell.len())
        .unwrap_or_default();
    let methods = methods.split(SEPARATORS).filter(|word| is_method(word));
    Some(methods.map(move |method| naming(Standing::Listed, at, block.line, method, path, summary)))
}

fn in_line(at: usize, block: &Block, line: usize, text: &str) -> Vec<Naming> {
    let pattern = regex!(
        "\\b((?:GET|POST|PUT|PATCH|DELETE|HEAD)(?: ?[|,/] ?(?:GET|POST|PUT|PATCH|DELETE|\
         HEAD))*|^(?:get|post|put|patch|delete))[\\]`:]*\\s*`?((?:https?://[^/\\s]+|\
         \\{\\{?\\w+\\}?\\}|\\$\\{?\\w+\\}?|<\\w+>)?/[^\\s`\\x1f\"',)]*)"
    );
    let mut found = Vec::new();
    for hit in pattern.captures_iter(text) {
        let (Some(whole), (_, [methods, path])) = (hit.get(0), hit.extract()) else {
            continue;
        };
        let before = text.get(..whole.start()).unwrap_or_default();
        let after = text.get(whole.end()..).unwrap_or_default();
        let is_first = regex_is_match!(
            "^[^\\p{L}]*(?:(?i-u:endpoint|url|route|request|http request|\
             definition)\\s*:[^\\p{L}]*)?$",
            before
        );
        let is_methods_only = regex_is_match!(r"^/(GET|POST|PUT|PATCH|DELETE|HEAD)\b", path);
        let standing = match block.kind {
            _ if is_methods_only || (block.kind == Kind::Code && !is_first) => continue,
            Kind::Code if after.contains("HTTP/") && !path.contains(['{', ':', '<']) => {
                Standing::Example
            }
            Kind::Heading(_) | Kind::Code => Standing::Declared,
            Kind::Row(_) | Kind::Item(_) if is_first && after.contains(char::is_alphabetic) => {
                Standing::Listed
            }
            Kind::Row(_) => Standing::Listed,
            _ if is_first && (after.len() < 4 || regex_is_match!(r"^`?\s*[-–—:(]", after)) => {
                Standing::Declared
            }
            _ if regex_is_match!(
                r"(?i-u)\b(do not|don't|never|no longer|not exist|was removed|there is no)\b",
                text
            ) =>
            {
                continue;
            }
            _ if before.ends_with('`') || is_first => Standing::Mentioned,
            _ => continue,
        };
        let summary = if standing == Standing::Mentioned || after.contains("HTTP/") {
            String::new()
        } else {
            format!("{} {}", if is_first { "" } else { before }, after).replace(CELL, " ")
        };
        let host = block
            .text
            .lines()
            .take(MAX_HEADER_LINES)
            .filter(|_| standing == Standing::Example)
            .find_map(|line| regex_captures!(r"(?i-u)^host: *([\w.:-]+)", line));
        let headers = Vec::from_iter(host.map(|(_, host)| ("Host".to_owned(), host.to_owned())));
        found.extend(methods.split(['|', ',', '/']).map(|method| Naming {
            headers: headers.clone(),
            ..naming(standing, at, line, method, path, &summary)
        }));
    }
    found
}

fn curl_commands(at: usize, block: &Block) -> Vec<Naming> {
    let starts: Vec<_> = CURL
        .find_iter(&block.text)
        .map(|start| start.range())
        .collect();
    let mut line = (0, block.line);
    let command = |(index, start): (usize, &std::ops::Range<usize>)| {
        line = (
            start.start,
            line.1 + block.text.get(line.0..start.start)?.matches('\n').count(),
        );
        let text = block.text.get(
            start.end
                ..starts
                    .get(index + 1)
                    .map_or(block.text.len(), |next| next.start),
        )?;
        // It ends at the first line break that is neither escaped nor quoted.
        let whole = regex!(r#"^(?:'[^']*'|"(?:[^"\\]|\\(?s:.))*"|[\\^`] *\r?\n|[^\n|;])*"#)
            .find(text)?
            .as_str();
        read_curl(
            at,
            line.1,
            &shlex::split(&regex!(r"[\\^`] *\r?\n").replace_all(whole, " "))?,
        )
    };
    starts.iter().enumerate().filter_map(command).collect()
}

fn read_curl(at: usize, line: usize, words: &[String]) -> Option<Naming> {
    let mut method = None;
    let mut address = None;
    let mut headers = Vec::new();
    let mut data = Vec::new();
    let mut in_query = false;
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        match word {
            "-X" | "--request" => method = words.next(),
            _ if word.starts_with("-X") => method = word.get(2..),
            _ if regex_is_match!(r"^-[a-zA-Z]+X$", word) => method = words.next(),
            "-I" | "--head" => method = Some("HEAD"),
            "-G" | "--get" => in_query = true,
            "-H" | "--header" => headers.extend(
                words
                    .next()?
                    .split_once(':')
                    .map(|(name, value)| (name.to_owned(), value.trim().to_owned())),
            ),
            "-u" | "--user" => headers.extend(
                words
                    .next()
                    .map(|_| ("Authorization".into(), "Basic x".into())),
            ),
            "-F" | "--form" => data.push((words.next()?.to_owned(), true)),
            "-T" | "--upload-file" => {
                method = method.or(Some("PUT"));
                data.push((format!("@{}", words.next()?), false));
            }
            _ if matches!(word, "-d" | "--json") || word.starts_with("--data") => {
                data.push((words.next()?.to_owned(), false))
            }
            "-o" | "--output" | "-A" | "-b" | "-c" | "-w" | "-m" | "--cacert" | "--cert"
            | "--key" | "-x" | "--proxy" => {
                words.next();
            }
            _ if !word.starts_with('-') && word.contains('/') && address.is_none() => {
                address = Some(word)
            }
            _ => {}
        }
    }
    let implied = if data.is_empty() || in_query {
        "GET"
    } else {
        "POST"
    };
    let method = method.unwrap_or(implied);
    let mut found = naming(Standing::Example, at, line, method, address?, "");
    if in_query {
        found.address.query.extend(
            data.drain(..)
                .flat_map(|(text, _)| crate::observed::form_pairs(&text)),
        );
    }
    let is_download =
        found.address.segments.last().is_some_and(|last| {
            regex_is_match!(r"\.(sh|gz|zip|tgz|deb|rpm|exe|ps1|gpg|asc)$", last)
        });
    (is_method(&found.method) && !is_download).then_some(Naming {
        headers,
        data,
        ..found
    })
}
