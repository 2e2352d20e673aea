//! The requests that a page's curl examples make.

use lazy_regex::{Lazy, Regex, lazy_regex, regex, regex_is_match};

use super::blocks::Block;
use super::naming::{Naming, Standing, is_method, naming};
use crate::observed::form_pairs;

/// The word `curl` at the start of a line, perhaps after a shell's prompt.
pub(super) static COMMAND_START: Lazy<Regex> = lazy_regex!(r"(?m)^[ \t$>%]*curl(\.exe)?\s");

/// Options that say nothing of the API, and whose value could be taken for the address.
const SKIPPED_OPTIONS: &[&str] = &[
    "-o", "--output", "-A", "-b", "-c", "-w", "-m", "--cacert", "--cert", "--key", "-x", "--proxy",
];
/// A command that fetches such a file installs something, and calls no API.
const DOWNLOAD_ENDINGS: &[&str] = &[
    ".sh", ".gz", ".zip", ".tgz", ".deb", ".rpm", ".exe", ".ps1", ".gpg", ".asc",
];

/// What a command's arguments say.
#[derive(Default)]
struct Command<'w> {
    method: Option<&'w str>,
    address: Option<&'w str>,
    headers: Vec<(String, String)>,
    /// Each piece of a body, with whether it is a multipart field.
    data: Vec<(String, bool)>,
    sends_data_in_query: bool,
}

/// `at` is the block's position.
pub(super) fn commands(at: usize, block: &Block) -> Vec<Naming> {
    let mut found = Vec::new();
    let mut line = block.line;
    let mut counted_to = 0;
    let mut starts = COMMAND_START.find_iter(&block.text).peekable();
    while let Some(start) = starts.next() {
        let passed = block
            .text
            .get(counted_to..start.start())
            .unwrap_or_default();
        line += passed.matches('\n').count();
        counted_to = start.start();
        let end = starts.peek().map_or(block.text.len(), |next| next.start());
        if let Some(words) = block.text.get(start.end()..end).and_then(arguments)
            && let Some(command) = Command::read(&words)
        {
            found.extend(command.into_naming(at, line));
        }
    }
    found
}

/// A command ends at the first line break, pipe or semicolon that is neither escaped nor quoted.
/// Unix shells, cmd and PowerShell each escape a line break with a character of their own.
fn arguments(text: &str) -> Option<Vec<String>> {
    let command = regex!(r#"^(?:'[^']*'|"(?:[^"\\]|\\(?s:.))*"|[\\^`] *\r?\n|[^\n|;])*"#);
    let escaped_break = regex!(r"[\\^`] *\r?\n");
    let one_line = escaped_break.replace_all(command.find(text)?.as_str(), " ");
    shlex::split(&one_line)
}

impl<'w> Command<'w> {
    /// `None` where a header or a body lacks its value.
    fn read(words: &'w [String]) -> Option<Self> {
        let mut command = Self::default();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if word.starts_with('-') {
                command.read_option(word, &mut words)?;
            } else if word.contains('/') && command.address.is_none() {
                command.address = Some(word);
            }
        }
        Some(command)
    }

    /// Takes the option's value, if it has one, from `rest`.
    fn read_option(
        &mut self,
        option: &'w str,
        rest: &mut impl Iterator<Item = &'w str>,
    ) -> Option<()> {
        match option {
            "-X" | "--request" => self.method = rest.next(),
            // As in `-XPOST`, and then as in `-sX POST`.
            _ if option.starts_with("-X") => self.method = option.strip_prefix("-X"),
            _ if regex_is_match!(r"^-[a-zA-Z]+X$", option) => self.method = rest.next(),
            "-I" | "--head" => self.method = Some("HEAD"),
            "-G" | "--get" => self.sends_data_in_query = true,
            "-H" | "--header" => {
                if let Some((name, value)) = rest.next()?.split_once(':') {
                    self.headers.push((name.into(), value.trim().into()));
                }
            }
            "-u" | "--user" => {
                // Only the kind of sign-in is kept, and not the password.
                let header = rest
                    .next()
                    .map(|_| ("Authorization".into(), "Basic x".into()));
                self.headers.extend(header);
            }
            "-F" | "--form" => self.data.push((rest.next()?.to_owned(), true)),
            "-T" | "--upload-file" => {
                self.method.get_or_insert("PUT");
                self.data.push((format!("@{}", rest.next()?), false));
            }
            _ if matches!(option, "-d" | "--json") || option.starts_with("--data") => {
                self.data.push((rest.next()?.to_owned(), false));
            }
            _ if SKIPPED_OPTIONS.contains(&option) => {
                rest.next();
            }
            _ => {}
        }
        Some(())
    }

    /// `None` for a command that calls no API.
    fn into_naming(self, at: usize, line: usize) -> Option<Naming> {
        let has_body = !self.data.is_empty() && !self.sends_data_in_query;
        let method = self.method.unwrap_or(if has_body { "POST" } else { "GET" });
        let mut found = naming(Standing::Example, at, line, method, self.address?, "");
        let file_name = found.address.segments.last().map_or("", String::as_str);
        let is_download = DOWNLOAD_ENDINGS.iter().any(|end| file_name.ends_with(end));
        if is_download || !is_method(&found.method) {
            return None;
        }
        found.headers = self.headers;
        if has_body {
            found.data = self.data;
        } else {
            for (text, _) in &self.data {
                found.address.query.extend(form_pairs(text));
            }
        }
        Some(found)
    }
}
