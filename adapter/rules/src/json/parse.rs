//! The game's strict reader. It differs from standard JSON in taking whatever follows the root, and, before
//! the game moved to a newer Gson, a few more spellings.

use std::{borrow::Cow, collections::HashMap};

use super::{Member, Node, Value};
use crate::{
    Check, Game, Report, Version,
    report::{At, Effect, Span, quote},
};

/// The limit of current Gson.
const MAX_DEPTH: usize = 255;
/// Objects with more keys than this are searched for repeats by hash.
const FEW_KEYS: usize = 12;

struct Fault {
    span: Span,
    cause: &'static str,
    repair: &'static str,
}

type Parsed<T> = Result<T, Fault>;

/// The root object, or none after reporting why the game refuses the text.
pub(crate) fn read<'a>(text: &'a str, game: Game, report: &mut Report) -> Option<Node<'a>> {
    let exact = game.is_gl5() || game.is_at_least(Version(1, 21, 11));
    let mut reader = Reader { text, at: 0, exact, report };
    match reader.root() {
        Ok(root) => {
            if let Some(start) = text[..root.span.1].find(char::REPLACEMENT_CHARACTER) {
                let at = At::default().on(Span(start, start + char::REPLACEMENT_CHARACTER.len_utf8()));
                let problem = "A character is not UTF-8, or was not when the file was last opened. The game reads \u{FFFD} in its place.";
                report.warn(Check::FileUnreadable, at, problem, "Type it again, and save the file as UTF-8.");
            }
            Some(root)
        }
        Err(Fault { span, cause, repair }) => {
            let problem = format!("This is not the strict JSON that the game reads: {cause}.");
            report.add((Check::JsonSyntax, Effect::Rejected), At::default().on(span), problem, repair);
            None
        }
    }
}

struct Reader<'a, 'r> {
    text: &'a str,
    at: usize,
    /// Refuse `TRUE`, `\'` and raw control characters in strings.
    exact: bool,
    report: &'r mut Report,
}

impl<'a> Reader<'a, '_> {
    fn root(&mut self) -> Parsed<Node<'a>> {
        if self.text.bytes().take(8).any(|byte| byte == 0) {
            return Err(self.fault("it seems to be UTF-16", "Save the file as UTF-8."));
        }
        if self.peek().is_none() {
            return Err(self.fault("the file is empty", "Export it again, or delete it."));
        }
        self.node(0)
    }

    fn fault(&self, cause: &'static str, repair: &'static str) -> Fault {
        let width = self.text[self.at..].chars().next().map_or(0, char::len_utf8);
        Fault { span: Span(self.at, self.at + width), cause, repair }
    }

    /// Names what is there if that explains more than what was `expected`.
    fn unexpected(&self, expected: &'static str, repair: &'static str) -> Fault {
        match self.text[self.at..].chars().next() {
            None => self.fault("the file ends too early", "Close every bracket, or export it again."),
            Some('/' | '#') => self.fault("it has a comment", "Remove the comment."),
            Some('\'' | '“' | '”') => {
                self.fault("it has single or curly quotes", "Use straight double quotes.")
            }
            _ => self.fault(expected, repair),
        }
    }

    /// The next byte after any whitespace.
    fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        while let Some(b' ' | b'\t' | b'\n' | b'\r') = bytes.get(self.at) {
            self.at += 1;
        }
        bytes.get(self.at).copied()
    }

    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn node(&mut self, depth: usize) -> Parsed<Node<'a>> {
        let (first, start) = (self.peek(), self.at);
        let value = match first {
            Some(b'{' | b'[') if depth == MAX_DEPTH => {
                return Err(self.fault("it nests too deeply", "Flatten it."));
            }
            Some(b'{') => {
                let members = self.list(b'}', |reader| reader.member(depth + 1))?;
                Value::Object(self.without_repeats(members))
            }
            Some(b'[') => Value::Array(self.list(b']', |reader| reader.node(depth + 1))?),
            Some(b'"') => Value::Text(self.string()?),
            _ => self.literal()?,
        };
        Ok(Node { span: Span(start, self.at), value })
    }

    fn list<T>(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.take(close) {
            if !items.is_empty() {
                if !self.take(b',') {
                    return Err(
                        self.unexpected("a comma or a closing bracket is missing", "Add it before this.")
                    );
                }
                let trailing = Span(self.at - 1, self.at);
                if self.peek() == Some(close) {
                    return Err(Fault {
                        span: trailing,
                        cause: "it has a trailing comma",
                        repair: "Remove the comma.",
                    });
                }
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn member(&mut self, depth: usize) -> Parsed<Member<'a>> {
        if self.peek() != Some(b'"') {
            return Err(self.unexpected("a key is missing or not quoted", "Put the key in double quotes."));
        }
        let start = self.at;
        let key = self.string()?;
        let key_span = Span(start, self.at);
        if !self.take(b':') {
            return Err(self.unexpected("a colon is missing", "Add it after the key."));
        }
        Ok(Member { key, key_span, node: self.node(depth)? })
    }

    fn without_repeats(&mut self, members: Vec<Member<'a>>) -> Vec<Member<'a>> {
        let repeats = |index: usize| members[..index].iter().any(|earlier| earlier.key == members[index].key);
        if members.len() <= FEW_KEYS && !(1..members.len()).any(repeats) {
            return members;
        }
        let mut places = HashMap::with_capacity(members.len());
        let mut distinct: Vec<Member> = Vec::with_capacity(members.len());
        for member in members {
            let place = *places.entry(member.key.clone()).or_insert(distinct.len());
            let Some(earlier) = distinct.get_mut(place) else {
                distinct.push(member);
                continue;
            };
            let values = [&earlier.node, &member.node].map(|node| &self.text[node.span.0..node.span.1]);
            if values[0] != values[1] && !member.key.contains("comment") {
                let problem = format!(
                    "The key {} appears twice, and the game keeps only the last value.",
                    quote(&member.key)
                );
                self.report.warn(
                    Check::JsonDuplicateKey,
                    At::default().on(member.key_span),
                    problem,
                    "Remove or rename one.",
                );
            }
            *earlier = member;
        }
        distinct
    }

    fn string(&mut self) -> Parsed<Cow<'a, str>> {
        let unclosed = self.fault("a string is never closed", "Add the closing quote.");
        self.at += 1;
        let mut string = Cow::Borrowed("");
        loop {
            let rest = &self.text[self.at..];
            let is_special = |byte: u8| byte == b'"' || byte == b'\\' || (byte < b' ' && self.exact);
            let Some(length) = rest.bytes().position(is_special) else { return Err(unclosed) };
            string += &rest[..length];
            self.at += length;
            match rest.as_bytes()[length] {
                b'"' => break,
                b'\\' => string.to_mut().push(self.escape()?),
                _ => {
                    return Err(
                        self.fault("a string holds a line break or a tab", "Remove it, or write \\n or \\t.")
                    );
                }
            }
        }
        self.at += 1;
        Ok(string)
    }

    fn escape(&mut self) -> Parsed<char> {
        let rest = &self.text[self.at..];
        let unit = |from: usize| {
            let digits =
                rest.get(from..from + 6)?.strip_prefix("\\u").filter(|digits| !digits.starts_with('+'))?;
            u16::from_str_radix(digits, 16).ok()
        };
        let (letter, length) = match (rest.as_bytes().get(1), unit(0)) {
            (_, Some(first)) => {
                let decoded =
                    char::decode_utf16([first].into_iter().chain(unit(6))).next().and_then(Result::ok);
                let letter = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
                (letter, 6 * letter.len_utf16())
            }
            (Some(&byte @ (b'"' | b'\\' | b'/')), _) => (byte.into(), 2),
            (Some(&byte @ (b'\'' | b'\n')), _) if !self.exact => (byte.into(), 2),
            (Some(b'b'), _) => ('\u{8}', 2),
            (Some(b'f'), _) => ('\u{c}', 2),
            (Some(b'n'), _) => ('\n', 2),
            (Some(b'r'), _) => ('\r', 2),
            (Some(b't'), _) => ('\t', 2),
            _ => {
                return Err(self.fault(
                    "a backslash starts no valid escape",
                    "Write \\\\ for a backslash, and / in paths.",
                ));
            }
        };
        self.at += length;
        Ok(letter)
    }

    fn literal(&mut self) -> Parsed<Value<'a>> {
        let rest = &self.text[self.at..];
        let length =
            rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(byte)).count();
        let word = &rest[..length];
        let is = |keyword: &str| word == keyword || (!self.exact && word.eq_ignore_ascii_case(keyword));
        let value = match number(word) {
            Some(number) => Value::Number(number),
            None if is("true") || is("false") => Value::Bool(is("true")),
            None if is("null") => Value::Null,
            None if word.is_empty() => {
                return Err(self.unexpected("a value is missing", "Add it, or remove what is left over."));
            }
            None => {
                let repair = "Write numbers like 0.5 or -3, and put text and Molang in double quotes.";
                return Err(Fault {
                    span: Span(self.at, self.at + length),
                    cause: "this is no number, and not quoted",
                    repair,
                });
            }
        };
        self.at += length;
        Ok(value)
    }
}

/// Rust also parses `+1`, `01`, `.5`, `5.` and `inf`.
fn number(word: &str) -> Option<f64> {
    let digits = word.strip_prefix('-').unwrap_or(word).as_bytes();
    let whole = digits.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let bare_point =
        digits.get(whole) == Some(&b'.') && !digits.get(whole + 1).is_some_and(u8::is_ascii_digit);
    (whole > 0 && (whole == 1 || digits[0] != b'0') && !bare_point).then(|| word.parse().ok())?
}
