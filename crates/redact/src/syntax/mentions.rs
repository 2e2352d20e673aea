//! Tells a value from a program or a sentence that only mentions a secret.

use lazy_regex::{regex, regex_is_match};

use crate::{names, telltales};
use footbridge_api::words::{self, is_in};

/// A longer value is data, so that no test here costs more than this.
pub(super) const MAX_LENGTH: usize = 200;

/// What a program declares a field to be.
const TYPES: &str = "string str text bytes int integer number bool boolean any unknown object \
    optional option secretstr secretstring list dict vec array char varchar u32 u64 usize";

/// What a message or a permission says about a secret, in one word.
const STATES: &str = "required optional missing invalid expired incorrect empty unset read write \
    inherit none null nil enabled disabled";

/// A phrase with one of these is a sentence, and not the words of a passphrase.
const FUNCTION_WORDS: &str = "the a an is are was be been has have to of for in on with your you \
    it this that and or if when from please must should not cannot can't required";

/// A sentence with one of these states a rule, however it is capitalised.
const RULE_WORDS: &str = "must should not cannot can't required please";

/// The objects from which programs take their settings.
const RECEIVERS: &str = "self this cls os process req request config cfg conf settings env args \
    opts options params props var local data ctx";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mention {
    Code,
    Prose,
}

/// How a value is joined to its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// `name=value`, as settings, forms and logs have it.
    Tight,
    /// `name = value`, as programs and INI files have it.
    Spaced,
    Colon,
}

/// `written` is an unquoted value with the punctuation that follows it.
pub(super) fn find(name: &str, written: &str, form: Form) -> Option<Mention> {
    if written.len() > MAX_LENGTH {
        return None;
    }
    let written = regex!(r" +(?:#|//) ")
        .split(written)
        .next()
        .unwrap_or_default();
    if telltales::is_reference(written) || is_code(name, written, form) {
        Some(Mention::Code)
    } else if form != Form::Tight
        && (is_in(STATES, &written.to_lowercase()) || is_sentence(written))
    {
        Some(Mention::Prose)
    } else {
        None
    }
}

/// For a cell of a table in Markdown, which may also be the rule under its header.
pub(super) fn in_docs(cell: &str) -> Option<Mention> {
    let words = Some(cell.trim_matches('`')).filter(|words| words.len() <= MAX_LENGTH)?;
    if regex_is_match!(r"^:?---+:?$", words) || is_type(words) {
        return Some(Mention::Code);
    }
    (has_function_word(words) || is_in(STATES, &words.to_lowercase())).then_some(Mention::Prose)
}

pub(super) fn has_function_word(text: &str) -> bool {
    text.contains(' ') && has_any(FUNCTION_WORDS, text)
}

fn has_any(table: &str, text: &str) -> bool {
    text.to_lowercase()
        .split([' ', ',', '.'])
        .any(|word| is_in(table, word))
}

fn is_sentence(text: &str) -> bool {
    let is_written_as_one =
        text.ends_with('.') || regex_is_match!(r"^(?:The|An?|Your|If|Optional) ", text);
    has_function_word(text) && (is_written_as_one || has_any(RULE_WORDS, text))
}

fn is_code(name: &str, written: &str, form: Form) -> bool {
    let is_only_brackets = regex_is_match!(r"^[{\[(]*[}\])]*[,;]?$", written);
    let is_constant = regex_is_match!(
        r"(?x) ^(?:None|null|nil|undefined
        |[Tt]rue|[Ff]alse)[,;:)}]+$",
        written
    );
    if is_only_brackets || is_constant || (form == Form::Colon && is_type(written)) {
        return true;
    }
    let path = regex!(
        r"(?x) ^ (?:await\ |new\ |&)?
        ( [$@]?[A-Za-z_]+ (?: [A-Za-z0-9_]* (?:\.|::|->|\?\.) [A-Za-z_][A-Za-z0-9_]* )* ) (.*) $"
    );
    let Some((_, [path, after])) = path.captures(written).map(|groups| groups.extract()) else {
        return false;
    };
    match after
        .strip_prefix('!')
        .unwrap_or(after)
        .strip_prefix(['(', '['])
    {
        Some(arguments) => is_call(path, arguments, form),
        None => is_variable(name, path, after, form),
    }
}

fn is_type(written: &str) -> bool {
    let declared = regex!(
        r"(?x) ^(?:&(?:'[a-z]+\ |mut\ )?)?([A-Za-z]
        [A-Za-z0-9]*)(?:$|[\[<(,;)!?]|\ [=|{])"
    );
    let name = declared.captures(written).and_then(|groups| groups.get(1));
    name.is_some_and(|name| is_in(TYPES, &name.as_str().to_lowercase()))
        || regex_is_match!(r"^&?[A-Z][A-Za-z]+(?:<.*>|\[[A-Za-z].*\])[,;)]?$", written)
}

/// `hush(77x` is a password. A call has a name or arguments that only a program would write.
fn is_call(path: &str, arguments: &str, form: Form) -> bool {
    let is_complete = regex_is_match!(r#"^(?:\)|["'].*["'][)\]])[,;?)]*$"#, arguments);
    let is_plausible = regex_is_match!(
        r#"(?x) ^(?:$|[)\]](?:$|[,;.?)\ ])
            |[fbr]?["'])|[)\]({,][,;?)]*$|\)\."#,
        arguments
    );
    is_complete || (is_plausible && (is_joined(path) || form == Form::Spaced))
}

/// A plain word is a password unless its name, or the punctuation `after` it, shows a program.
fn is_variable(name: &str, path: &str, after: &str, form: Form) -> bool {
    let is_operand = regex_is_match!(r#"^ (?:[+?%]|\|\||\?\?|(?:or|if|as) .*[_.("']) ?"#, after);
    let has_terminator = regex_is_match!(r"^[?!]? ?[,;)}]+(?: ?[{:])?$", after);
    if !after.is_empty() && !has_terminator && !is_operand {
        return false;
    }
    let first = path
        .split(['.', ':', '-', '?'])
        .next()
        .unwrap_or_default()
        .trim_start_matches(['$', '@']);
    let last = path.rsplit(['.', ':', '>']).next().unwrap_or_default();
    let has_steps = path.contains(['.', ':', '>']);
    let is_namesake = names::is_secret(last) || words::squash(last) == words::squash(name);
    if (has_steps && is_in(RECEIVERS, first)) || (is_namesake && (has_terminator || has_steps)) {
        return true;
    }
    match form {
        Form::Tight => false,
        Form::Colon => is_operand || (has_terminator && is_joined(path)),
        Form::Spaced => {
            let is_member = name.starts_with("self.") || name.starts_with("this.");
            // As in `token = next_token`.
            let is_relative = is_joined(last) && (is_namesake || names::ends_with(last, name));
            is_member || is_operand || after == ";" || is_relative
        }
    }
}

/// Whether the words before a name declare a variable, whose value is data only inside quotes.
pub(super) fn is_declaration(before: &str) -> bool {
    regex_is_match!(
        r"(?x) (?:^|[\s@(])
        (?:let|mut|const|var|val|final|pub|static|auto|local|String|string|readonly) \ $",
        before
    )
}

fn is_joined(path: &str) -> bool {
    regex_is_match!(r"[_.:>$]|^[a-z]+[A-Z][a-z]|^[A-Z][a-z]+[A-Z][a-z]", path)
}
