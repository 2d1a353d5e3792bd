//! The dialect of Blockbench's preview. It cuts the text at the loosest operator and reads each piece alike.

use bbmcp_protocol::limits::MAX_MOLANG_DEPTH;

use crate::{
    Formula,
    formula::{Expr, Operator},
    functions::Function,
    scan::{self, Level, plain_number, split},
};

impl Formula {
    /// Reads a keyframe value as Blockbench's preview does.
    pub fn preview(text: &str) -> Self {
        let root = plain_number(text).map_or_else(|| parse(text, Reading::AsBlockbench), Expr::Number);
        Self { root, dialect: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    AsBlockbench,
    /// Also takes the operators and functions that Blockbench lacks.
    AsMeant,
}

pub(crate) fn parse(text: &str, reading: Reading) -> Expr {
    if scan::is_too_complex(text) {
        Expr::Unread(text.to_owned())
    } else {
        read(&scan::squeeze(text), reading, 0)
    }
}

fn read(text: &str, reading: Reading, depth: usize) -> Expr {
    if depth > MAX_MOLANG_DEPTH {
        return Expr::Unread(text.to_owned());
    }
    let text = without_outer_brackets(text.strip_suffix(';').unwrap_or(text));
    let piece = &|piece: &str| read(piece, reading, depth + 1);
    let unsuffixed = text.strip_suffix('f').filter(|digits| digits.contains('.'));
    if let Some(number) = plain_number(unsuffixed.unwrap_or(text)) {
        return Expr::Number(number);
    }
    let level = &Level::of(text);
    statement(level, piece)
        .or_else(|| choice(level, piece))
        .or_else(|| operation(level, reading, piece))
        .or_else(|| call(text, reading, piece))
        .unwrap_or_else(|| word(text))
}

type Reader<'a> = &'a dyn Fn(&str) -> Expr;

fn without_outer_brackets(mut text: &str) -> &str {
    for _ in 0..MAX_MOLANG_DEPTH {
        let inside = |open, close| text.strip_prefix(open)?.strip_suffix(close);
        match inside('(', ')').or_else(|| inside('{', '}')) {
            Some(inner) if scan::lowest_and_final_depth(inner).0 == 0 => text = inner,
            _ => break,
        }
    }
    text
}

fn statement(level: &Level, read: Reader) -> Option<Expr> {
    let (text, lines) = (level.text, level.split(";"));
    if lines.len() > 1 {
        return Some(Expr::Statements(lines.into_iter().filter(|line| !line.is_empty()).map(read).collect()));
    }
    if let Some(value) = text.strip_prefix("return") {
        return Some(Expr::Return(Box::new(read(value))));
    }
    let (name, value) = scan::assignment(text)?;
    Some(Expr::Assign(full_name(name), Box::new(read(value))))
}

fn choice(level: &Level, read: Reader) -> Option<Expr> {
    if let Some((value, fallback)) = level.split_first("??") {
        return Some(Expr::Chain(Box::new(read(value)), vec![(Operator::OrElse, read(fallback))]));
    }
    let (condition, branches) = level.split_first("?")?;
    let (yes, no) = Level::of(branches).split_first(":").unwrap_or((branches, ""));
    Some(Expr::Choice(Box::new([condition, yes, no].map(read))))
}

fn operation(level: &Level, reading: Reading, read: Reader) -> Option<Expr> {
    use Operator::*;
    let text = level.text;
    let chain = |operator: Operator, pieces: Vec<&str>| {
        let (first, rest) = pieces.split_first().filter(|(_, rest)| !rest.is_empty())?;
        Some(Expr::Chain(Box::new(read(first)), rest.iter().map(|piece| (operator, read(piece))).collect()))
    };
    let at_each = |operator: Operator| chain(operator, level.split(operator.symbol()));
    let at_first = |operator: Operator| {
        level.split_first(operator.symbol()).and_then(|(left, right)| chain(operator, vec![left, right]))
    };
    let operators = if reading == Reading::AsMeant { "+-*/<>=|&?:%^" } else { "+-*/<>=|&?:" };
    let follows_operand =
        |before: &str| !before.is_empty() && !before.ends_with(|last| operators.contains(last));
    let if_meant = |operator| (reading == Reading::AsMeant).then(|| at_each(operator))?;
    at_each(And)
        .or_else(|| at_each(Or))
        .or_else(|| {
            [Equal, Unequal, LessOrEqual, Less, GreaterOrEqual, Greater].into_iter().find_map(at_first)
        })
        .or_else(|| at_each(Add))
        .or_else(|| chain(Subtract, level.split_where("-", follows_operand)))
        .or_else(|| Some(Expr::Negative(Box::new(read(text.strip_prefix('-')?)))))
        .or_else(|| if_meant(Remainder))
        .or_else(|| at_each(Multiply))
        .or_else(|| at_each(Divide))
        .or_else(|| if_meant(Power))
        .or_else(|| Some(Expr::Not(Box::new(read(text.strip_prefix('!').filter(|rest| !rest.is_empty())?)))))
}

fn call(text: &str, reading: Reading, read: Reader) -> Option<Expr> {
    let (name, rest) = text.split_once('(')?;
    let mut arguments = rest.chars();
    arguments.next_back();
    let arguments = split(arguments.as_str(), ",");
    if let ("loop", [count, body, ..]) = (name, &arguments[..]) {
        return Some(Expr::Loop(Box::new([read(count), read(body)])));
    }
    let function = Function::named(&full_name(name))
        .filter(|function| reading == Reading::AsMeant || function.is_previewed())?;
    Some(Expr::Call(function, arguments.into_iter().map(read).collect()))
}

fn word(text: &str) -> Expr {
    match text {
        "" | "false" => Expr::Number(0.0),
        "true" => Expr::Number(1.0),
        "math.pi" => Expr::Call(Function::Pi, Vec::new()),
        "break" => Expr::Break,
        "continue" => Expr::Continue,
        _ if text.bytes().all(scan::is_name_byte) => Expr::Name(full_name(text)),
        _ => Expr::Unread(text.to_owned()),
    }
}

pub(crate) fn full_name(name: &str) -> String {
    match name.split_once('.') {
        Some(("q", key)) => format!("query.{key}"),
        Some(("v", key)) => format!("variable.{key}"),
        Some(("t", key)) => format!("temp.{key}"),
        Some(("c", key)) => format!("context.{key}"),
        _ => name.to_owned(),
    }
}
