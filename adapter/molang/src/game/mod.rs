//! The game's dialects. Few mistakes fail here: any word that is not understood is a variable worth 0.

mod functions;
mod grammar;
mod queries;
mod tokens;

pub(crate) use grammar::varies;
pub use queries::Subject;

use crate::{
    Dialect, Formula,
    formula::Expr,
    scan::{is_too_complex, lowest_and_final_depth},
};

const RETURN: &str = "return ";

/// Why the game cannot read an expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("the character {0:?} is not allowed")]
    Character(char),
    #[error("its brackets ( ) do not pair up")]
    Brackets,
    #[error("it, or a statement after a `;`, is blank")]
    Blank,
    #[error("there is no function `{0}`")]
    UnknownFunction(String),
    #[error("`{0}` needs at least {1} argument(s)")]
    TooFewArguments(&'static str, usize),
    #[error("{0}")]
    Other(&'static str),
    /// Our own limit, not the game's.
    #[error("it is too long or too deeply nested to be checked")]
    TooComplex,
}

type Parsed<T = Expr> = Result<T, ParseError>;

impl Formula {
    /// Reads a string from an animation file as the game does.
    pub fn game(text: &str, dialect: Dialect) -> Result<Self, ParseError> {
        let root = match (dialect, java_double(text)) {
            (Dialect::GeckoLib4 | Dialect::Mclib, Some(number)) => Expr::Number(number),
            _ if is_too_complex(text) => return Err(ParseError::TooComplex),
            (Dialect::Mclib, _) => trimmed_statements(text)?,
            _ => statements(text, dialect)?,
        };
        Ok(Self { root, dialect: Some(dialect) })
    }
}

/// Java's `Double.parseDouble`.
pub fn java_double(text: &str) -> Option<f64> {
    let text = text.trim_matches(|letter| letter <= ' ');
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let digits = unsigned.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(unsigned);
    let size = match unsigned {
        "NaN" => f64::NAN,
        "Infinity" => f64::INFINITY,
        _ if digits.starts_with("0x") || digits.starts_with("0X") => hexadecimal(&digits[2..])?,
        _ if digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') => {
            digits.parse().ok()?
        }
        _ => return None,
    };
    Some(if text.starts_with('-') { -size } else { size })
}

fn hexadecimal(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = u64::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    Some(digits as f64 * (f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64).exp2())
}

/// `return ` counts only at the very start of a statement.
fn statements(text: &str, dialect: Dialect) -> Parsed {
    if let Some(rest) = text.strip_prefix(RETURN) {
        return expression(rest.split(';').next().unwrap_or_default(), dialect);
    }
    if !text.contains(';') {
        return expression(text, dialect);
    }
    let text = text.trim_end_matches(';');
    if text.is_empty() {
        let broken = Expr::Broken(String::new());
        return if dialect == Dialect::GeckoLib4 { Ok(broken) } else { Err(ParseError::Blank) };
    }
    let mut lines = Vec::new();
    for line in text.split(';') {
        let returned = line.strip_prefix(RETURN);
        lines.push(expression(returned.unwrap_or(line), dialect)?);
        if returned.is_some() {
            break;
        }
    }
    Ok(Expr::Statements(lines))
}

/// In mclib every statement runs, and the last gives the value.
fn trimmed_statements(text: &str) -> Parsed {
    let text = text.to_lowercase();
    let lines = text.split(';').map(str::trim).filter(|line| !line.is_empty());
    let line = |line: &str| expression(line.strip_prefix(RETURN).unwrap_or(line), Dialect::Mclib);
    let lines = lines.map(line).collect::<Parsed<Vec<_>>>()?;
    match lines.first() {
        None => Err(ParseError::Blank),
        Some(Expr::Assign(name, _)) if Dialect::Mclib.query(name).is_none() => {
            Err(ParseError::Other("its first statement assigns a new variable"))
        }
        Some(_) => Ok(Expr::Statements(lines)),
    }
}

fn expression(text: &str, dialect: Dialect) -> Parsed {
    if text.is_empty() {
        return Ok(Expr::Group(Box::new(Expr::Number(0.0))));
    }
    let allowed = |letter: &char| {
        letter.is_ascii_alphanumeric() || "_+-*/%^&|<>=!?:.,() \t\n\x0B\x0C\r".contains(*letter)
    };
    if let Some(letter) = text.chars().find(|letter| !allowed(letter)) {
        return Err(ParseError::Character(letter));
    }
    match crate::scan::squeeze(text) {
        text if text.is_empty() => Err(ParseError::Blank),
        text if lowest_and_final_depth(&text) != (0, 0) => Err(ParseError::Brackets),
        text => grammar::Parser { dialect, depth: 0 }.text(&text),
    }
}
