//! Reading the JSON files that people save.

use std::fmt;

use bbmcp_protocol::{
    Error, ErrorCode,
    json::{WITH_COMMENTS, has_more_marks},
    limits::{MAX_JSON_MARKS, MAX_PROJECT_MARKS},
    text::unmarked,
};
use jsonc_parser::{
    CollectOptions, Scanner, ScannerOptions, ast,
    common::Ranged,
    errors::{ParseError, ParseErrorKind},
    tokens::Token,
};
use serde_json::{Value, json};

/// Where a file stops being JSON. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

impl SyntaxError {
    /// The error for a client that asked to read `path`.
    pub fn in_file(&self, path: &str) -> Error {
        Error::new(ErrorCode::InvalidParams, format!("{path} is not valid JSON: {self}."))
            .with(json!({"path": path, "line": self.line, "column": self.column, "reason": self.cause}))
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}, column {}: {}", self.line, self.column, self.cause)
    }
}

impl std::error::Error for SyntaxError {}

/// As [`parse_whole_json`], but what follows the root object is not looked at, as the game does with its models,
/// geometry and animations.
pub fn parse_json(bytes: &[u8]) -> Result<Value, SyntaxError> {
    parse_whole_json(bytes).or_else(|fault| {
        let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let root = root_object(unmarked(text));
        root.and_then(|root| parse_whole_json(root.as_bytes()).ok()).ok_or(fault)
    })
}

/// `text` as far as the brace that closes the object which it starts with.
fn root_object(text: &str) -> Option<&str> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut depth = 0usize;
    loop {
        match scanner.scan().ok()?? {
            Token::OpenBrace => depth += 1,
            Token::CloseBrace if depth == 1 => return text.get(..scanner.token_end()),
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            _ if depth == 0 => return None,
            Token::CloseBrace => depth -= 1,
            _ => {}
        }
    }
}

/// Parses UTF-8 JSON that may have a byte order mark and comments, nested at most 512 deep. Keys keep their
/// order, and of two equal keys the last value wins.
pub fn parse_whole_json(bytes: &[u8]) -> Result<Value, SyntaxError> {
    parse_with_marks(bytes, MAX_JSON_MARKS)
}

/// As [`parse_whole_json`], for a `.bbmodel` as large as may be saved.
pub fn parse_project(bytes: &[u8]) -> Result<Value, SyntaxError> {
    parse_with_marks(bytes, MAX_PROJECT_MARKS as usize)
}

fn parse_with_marks(bytes: &[u8], limit: usize) -> Result<Value, SyntaxError> {
    let text = str::from_utf8(bytes).map_err(|fault| {
        let before = String::from_utf8_lossy(&bytes[..fault.valid_up_to()]);
        SyntaxError {
            line: before.split('\n').count(),
            column: before.chars().rev().take_while(|&character| character != '\n').count() + 1,
            cause: "The text is not UTF-8; save the file in that encoding".into(),
        }
    })?;
    let text = unmarked(text);
    if text.trim().is_empty() {
        return Err(SyntaxError { line: 1, column: 1, cause: "The file is empty".into() });
    }
    if has_more_marks(bytes, limit) {
        let cause = format!("It has more than {limit} commas and brackets; split the file");
        return Err(SyntaxError { line: 1, column: 1, cause });
    }
    if text.starts_with("<lz>") {
        let cause = "It is compressed; open it in Blockbench and save it again".into();
        return Err(SyntaxError { line: 1, column: 1, cause });
    }
    jsonc_parser::parse_to_serde_value(text, &WITH_COMMENTS).map_err(|fault| SyntaxError {
        line: fault.line_display(),
        column: fault.column_display(),
        cause: cause(&fault, text),
    })
}

/// The library does not say which word or token it did not expect.
fn cause(fault: &ParseError, text: &str) -> String {
    let (ParseErrorKind::UnexpectedToken | ParseErrorKind::UnexpectedWord) = fault.kind() else {
        return fault.kind().to_string();
    };
    let rest = text.get(fault.range().start..).unwrap_or_default();
    format!(
        "Unexpected {:?}",
        rest.chars().take(20).take_while(|letter| !letter.is_whitespace()).collect::<String>()
    )
}

/// The syntax tree of text without a byte order mark.
pub(crate) fn syntax_tree(text: &str) -> Option<ast::Value<'_>> {
    let parse =
        |text| jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &WITH_COMMENTS).ok()?.value;
    parse(text).or_else(|| parse(root_object(text)?))
}

/// The line on which the value at `steps` starts, or else the nearest value around it.
pub(crate) fn line_of(text: &str, steps: &[String]) -> usize {
    let text = unmarked(text);
    let Some(root) = syntax_tree(text) else { return 1 };
    let mut node = &root;
    for step in steps {
        let child = match node {
            ast::Value::Object(object) => object
                .properties
                .iter()
                .rfind(|member| member.name.as_str() == step)
                .map(|member| &member.value),
            ast::Value::Array(array) => step.parse().ok().and_then(|index: usize| array.elements.get(index)),
            _ => None,
        };
        let Some(child) = child else { break };
        node = child;
    }
    text[..node.start()].split('\n').count()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[test]
    fn takes_a_mark_comments_and_windows_line_ends() {
        let value =
            parse_json("\u{feff}{\r\n// why\r\n\"b\": 1, /* é */ \"a\": \"//\", \"b\": 2}".as_bytes());
        assert_eq!(value.unwrap().to_string(), r#"{"b":2,"a":"//"}"#);
    }

    #[rstest]
    #[case(b"{\"a\": {\"b\": \"}\"}}\n}")]
    #[case(b"// {\n{\"a\": {\"b\": \"}\"}} @ \"oops \xe9")]
    fn text_after_the_root_object_counts_only_in_a_whole_file(#[case] bytes: &[u8]) {
        assert_eq!(parse_json(bytes).unwrap(), json!({"a": {"b": "}"}}));
        assert!(parse_whole_json(bytes).is_err());
    }

    #[rstest]
    #[case(b"{\n\"a\": 1,\n}", 2, "Trailing commas")]
    #[case(b"{\n\n\"a\": \"\xe9\"}", 3, "not UTF-8")]
    #[case(b" \n", 1, "empty")]
    #[case(b"[1,\nNaN ]", 2, "Unexpected \"NaN\"")]
    #[case(b"[1e999]", 1, "range")]
    #[case(&[b'['; 100_000], 1, "nesting")]
    fn says_where_and_why(#[case] bytes: &[u8], #[case] line: usize, #[case] cause: &str) {
        let fault = parse_json(bytes).unwrap_err();
        assert!(fault.line == line && fault.cause.contains(cause), "{fault}");
    }
}
