//! Cuts one level of an expression into tokens. What lies in brackets stays whole.

use crate::formula::Operator::{self, *};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A number, a name, or anything else between operators, with any `-` or `!` in front.
    Word(&'a str),
    Operator(Operator),
    Assign,
    Question,
    Colon,
    Comma,
    /// What a pair of brackets holds, and whether a minus in front belongs to it.
    Group(&'a str, bool),
}

/// Longer symbols come first.
const OPERATORS: [Operator; 14] = [
    And,
    Or,
    LessOrEqual,
    GreaterOrEqual,
    Equal,
    Unequal,
    Less,
    Greater,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
];

/// `text` is ASCII without whitespace, and its brackets pair up. In GeckoLib's own parser a minus does not
/// join the brackets after it when it follows `?` or `:`; `always_join` lifts that.
pub(super) fn tokens(text: &str, always_join: bool) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut word_start, mut at) = (0, 0);
    while at < text.len() {
        let rest = &text[at..];
        let is_sign = rest.starts_with('-')
            && word_start == at
            && !matches!(tokens.last(), Some(Token::Word(_) | Token::Group(..)));
        let Some((token, length)) = punctuation(rest).filter(|_| !is_sign) else {
            at += 1;
            continue;
        };
        tokens.extend(word(&text[word_start..at]));
        let takes_minus = match tokens[..] {
            [Token::Operator(Subtract)]
            | [.., Token::Operator(_) | Token::Assign, Token::Operator(Subtract)] => true,
            [.., Token::Question | Token::Colon, Token::Operator(Subtract)] => always_join,
            _ => false,
        };
        match token {
            Token::Group(inside, _) if takes_minus => {
                tokens.pop();
                tokens.push(Token::Group(inside, true));
            }
            _ => tokens.push(token),
        }
        at += length;
        word_start = at;
    }
    tokens.extend(word(&text[word_start..]));
    tokens
}

/// A sign with nothing attached counts as a subtraction.
fn word(text: &str) -> Option<Token<'_>> {
    match text {
        "" => None,
        "-" => Some(Token::Operator(Subtract)),
        _ => Some(Token::Word(text)),
    }
}

/// The token that starts `text`, unless it is a word, and its length.
fn punctuation(text: &str) -> Option<(Token<'_>, usize)> {
    let first = text.as_bytes()[0];
    if crate::scan::is_name_byte(first) {
        return None;
    }
    if let Some(operator) = OPERATORS.into_iter().find(|operator| text.starts_with(operator.symbol())) {
        return Some((Token::Operator(operator), operator.symbol().len()));
    }
    let token = match first {
        b'=' => Token::Assign,
        b'?' => Token::Question,
        b':' => Token::Colon,
        b',' => Token::Comma,
        b'(' => {
            let mut depth = 0;
            let close = text.bytes().position(|byte| {
                depth += i32::from(byte == b'(') - i32::from(byte == b')');
                depth == 0
            })?;
            return Some((Token::Group(&text[1..close], false), close + 1));
        }
        _ => return None,
    };
    Some((token, 1))
}
