//! Settings that have no sign between their name and their value.

use std::ops::Range;

use lazy_regex::{Lazy, Regex, lazy_regex, regex, regex_is_match};

use super::reader::Reader;
use crate::names;
use crate::syntax::escaping::Escaping;
use crate::syntax::node::Node;

/// A statement that sets a header, a variable or a constant: its verb, the name and the value.
static DIRECTIVE: Lazy<Regex> = lazy_regex!(
    r#"(?x) (?: ^ | [{;\#] ) \s* (?: [a-z]+-[a-z]+\ )?
    (?<verb> (?i-u: (?:[a-z][a-z_-]{0,20})? (?:header|env|param) [a-z_]{0,5} | setx? | define ) )
    (?: \s+ (?: always | set | add | append | -[a-z]+ ) ){0,2}
    \s+ \$? (?<name> [A-Za-z][A-Za-z0-9_.-]* ) \s+
    (?: "(?<double> [^"]* )" | '(?<single> [^']* )'
        | (?<bare> (?: (?:Bearer|Basic|Token) \\?\  )? [^\s;"'=:] [^\s;]* )
          (?: \ always )? \s* (?: $ | ; ) )"#
);

impl<'t> Reader<'t, '_> {
    /// `requirepass abc1` and `ENV DB_PASSWORD abc`, where `words` are those of the whole line.
    pub fn spaced_setting(&mut self, words: &'t str) {
        let setting = regex!(
            r#"(?x) ^ (ENV\ |machine\ \S+\ login\ \S+\ )?
            ([A-Za-z_.-]+) [\ \t]+ ["']? ([^\s=:"'\\][^\s"']*) ["']? $"#
        );
        let Some(groups) = setting.captures(words) else {
            return;
        };
        let Some((name, value)) = groups.get(2).zip(groups.get(3)) else {
            return;
        };
        let name = name.as_str();
        let is_word = regex_is_match!(r"^[A-Za-z_.,;:!?()*&\[\]{}<>-]+$", value.as_str());
        let begins_sentence = name.starts_with(char::is_uppercase) && !names::is_variable(name);
        // In a program, `token int64` declares a field.
        let is_declaration =
            regex_is_match!(r"^[*\[\]]*(?:u?int|float|[a-z0-9]+\.[A-Z])", value.as_str());
        let is_mention = is_word || begins_sentence || (is_declaration && self.is_in_program());
        if groups.get(1).is_some() || !is_mention {
            let node = self.value_at(value.range());
            self.line.members.push((name.into(), node));
        }
    }

    /// `proxy_set_header Authorization "Basic abc";`, `SetEnv API_KEY abc` and the like.
    pub fn directives(&mut self, words: &'t str) {
        let mut from = 0;
        while let Some(groups) = DIRECTIVE.captures_at(words, from) {
            let quoted = groups.name("double").or(groups.name("single"));
            let Some((name, value)) = groups.name("name").zip(quoted.or(groups.name("bare")))
            else {
                return;
            };
            // The semicolon that ends this statement begins the next.
            from = value.end();
            let verb = groups.name("verb").map_or("", |verb| verb.as_str());
            let is_sentence = quoted.is_none()
                && !names::is_compound(verb)
                && !groups.get_match().as_str().ends_with(';')
                && regex_is_match!(r"^(?:[A-Za-z.,!?]+|[0-9]{1,3})$", value.as_str());
            if !is_sentence && !is_variable_of_server(value.as_str()) {
                let node = self
                    .value_at(value.range())
                    .with(|own| own.is_setting = true);
                self.line.members.push((name.as_str().into(), node));
            }
        }
    }

    /// The last label of a block such as `variable "db_password" {`, which names the block's value.
    pub fn block_label(&self, words: &'t str) -> Option<Node<'t>> {
        let head = regex!(r#"^[a-z_]+(?: +"[^"]*")? +"([^"]+)" *\{"#);
        let label = head.captures(words)?.get(1)?;
        let mut node = Node::string(words, label.range(), Escaping::None);
        // The label is only read, so it needs no place in the text.
        node.span = 0..0;
        Some(node.with(|own| own.needs_search = false))
    }

    /// A value at this place among the line's words. The reader still looks inside it.
    fn value_at(&self, place: Range<usize>) -> Node<'t> {
        let span = self.line.content + place.start..self.line.content + place.end;
        Node::bare(self.text, span, Escaping::None).with(|own| own.needs_search = false)
    }
}

/// Web servers write `$http_authorization`, `%{TOKEN}e` or `{env.TOKEN}`.
fn is_variable_of_server(value: &str) -> bool {
    regex_is_match!(
        r"^(?:[A-Za-z]+\\? )?(?:\$[a-z_][a-z0-9_]*|\$[A-Z_]+|[$%]?\{[^{}]+\}[a-z]?)+$",
        value
    )
}
