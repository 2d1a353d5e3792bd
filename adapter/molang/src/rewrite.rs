//! Spells what an expression means in a way that the preview and the game read alike.

use crate::{
    Dialect, Formula,
    compare::is_qualified,
    formula::{Expr, Operator},
    functions::Function,
    java_double,
    preview::{self, Reading},
    scan::{self, is_name_byte, lowest_and_final_depth},
};

/// A longer rewrite helps nobody, and spelling out nested functions can double the length at each level.
const MAX_LENGTH: usize = 600;

/// Text that means in both dialects what `text` means in the preview or, where the preview cannot read it
/// either, by convention. The result has been tried in both. None if the game lacks the means.
pub fn rewrite(text: &str, dialect: Dialect) -> Option<String> {
    if text.len() > MAX_LENGTH || lowest_and_final_depth(text) != (0, 0) {
        return None;
    }
    let tidy = conventional(&scan::squeeze(text));
    let meant = Formula { root: preview::parse(&tidy, Reading::AsMeant), dialect: None };
    let written = Writer { dialect, original: &tidy }.whole(&meant.root)?;
    let game = Formula::game(&written, dialect).ok()?;
    let agree = game.difference(&Formula::preview(&written)).or_else(|| game.difference(&meant)).is_none();
    (agree && written != text).then_some(written)
}

/// Respells numbers such as `.5` and `1e-3`, and names that lack `math.` or `query.`.
fn conventional(text: &str) -> String {
    let text = text.replace("**", "^").replace("===", "==").replace('\u{2212}', "-");
    let (mut tidy, mut rest) = (String::new(), text.as_str());
    while let Some(first) = rest.chars().next() {
        let word_end =
            |from: usize| from + rest[from..].bytes().take_while(|byte| is_name_byte(*byte)).count();
        let mut end = word_end(0).max(first.len_utf8());
        if rest.starts_with("return") {
            end = "return".len();
        } else if rest[end..].starts_with(['+', '-']) && java_double(&rest[..word_end(end + 1)]).is_some() {
            end = word_end(end + 1);
        }
        let (word, is_call) = (&rest[..end], rest[end..].starts_with('('));
        let function = format!("math.{}", word.strip_prefix("m.").unwrap_or(word));
        match java_double(word) {
            Some(number) => tidy += &number.to_string(),
            None if word == "+" && (tidy.is_empty() || tidy.ends_with(|last| "+-*/(,?:".contains(last))) => {}
            None if (is_call || word == "pi") && Function::named(&function).is_some() => tidy += &function,
            None if matches!(word, "time" | "anim_time") => tidy += "query.anim_time",
            None if word == "math.e" => tidy += "math.exp(1)",
            None => tidy += word,
        }
        rest = &rest[end..];
    }
    tidy.replace("math.pi()", "math.pi")
}

/// How tightly written text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Hold {
    Loose,
    Sum,
    Product,
    Atom,
}

struct Writer<'a> {
    dialect: Dialect,
    original: &'a str,
}

impl Writer<'_> {
    fn whole(&self, expr: &Expr) -> Option<String> {
        let lines = if let Expr::Statements(lines) = expr { &lines[..] } else { std::slice::from_ref(expr) };
        let end = lines
            .iter()
            .position(|line| matches!(line, Expr::Return(_)))
            .unwrap_or(lines.len().checked_sub(1)?);
        let line = |line: &Expr| match line {
            Expr::Return(value) => self.holding(value, Hold::Loose),
            Expr::Assign(name, value) => {
                Some(format!("{} = {}", self.name(name)?, self.holding(value, Hold::Sum)?))
            }
            _ => self.holding(line, Hold::Loose),
        };
        let written = lines[..=end].iter().map(line).collect::<Option<Vec<_>>>()?;
        // A space after `;` would hide `return` from the game.
        Some(match &written[..] {
            [before @ .., last] if !before.is_empty() && !matches!(lines[end], Expr::Assign(..)) => {
                format!("{};return {last};", before.join(";"))
            }
            _ => written.join(";"),
        })
    }

    /// In the game `v.x` and `variable.x` are two variables, so a name keeps the spelling that it had.
    fn name(&self, name: &str) -> Option<String> {
        let (prefix, key) = name.split_once('.').filter(|_| is_qualified(name))?;
        let long = self.original.contains(name) || (prefix == "query" && self.dialect == Dialect::Mclib);
        Some(if long { name.to_owned() } else { format!("{}.{key}", &prefix[..1]) })
    }

    fn holding(&self, expr: &Expr, needed: Hold) -> Option<String> {
        let (text, hold) = self.write(expr).filter(|(text, _)| text.len() <= MAX_LENGTH)?;
        Some(if hold < needed { format!("({text})") } else { text })
    }

    fn write(&self, expr: &Expr) -> Option<(String, Hold)> {
        Some(match expr {
            Expr::Number(number) if number.is_finite() => (number.to_string(), Hold::Atom),
            Expr::Name(name) => (self.name(name)?, Hold::Atom),
            Expr::Negative(inner) => {
                let (text, hold) = self.write(inner)?;
                let needs_brackets =
                    hold < Hold::Product || text.starts_with(['-', '!']) || text.starts_with("math.pi");
                (if needs_brackets { format!("-({text})") } else { format!("-{text}") }, Hold::Product)
            }
            Expr::Not(inner) => (format!("!({})", self.holding(inner, Hold::Loose)?), Hold::Atom),
            Expr::Chain(first, rest) => self.chain(first, rest)?,
            Expr::Choice(parts) => {
                // After `?` or `:` the game cannot read `-(a) * b`.
                let part = |part| {
                    self.holding(part, Hold::Sum)
                        .map(|text| if text.starts_with("-(") { format!("({text})") } else { text })
                };
                (format!("{} ? {} : {}", part(&parts[0])?, part(&parts[1])?, part(&parts[2])?), Hold::Loose)
            }
            Expr::Call(function, arguments) => (self.call(*function, arguments)?, Hold::Atom),
            _ => return None,
        })
    }

    fn chain(&self, first: &Expr, rest: &[(Operator, Expr)]) -> Option<(String, Hold)> {
        let operator = rest.first()?.0;
        let (hold, left, right) = match operator {
            Operator::Add => (Hold::Sum, Hold::Sum, Hold::Sum),
            Operator::Subtract => (Hold::Sum, Hold::Sum, Hold::Product),
            Operator::Multiply => (Hold::Product, Hold::Product, Hold::Product),
            Operator::Divide => (Hold::Product, Hold::Product, Hold::Atom),
            Operator::Remainder | Operator::Power => (Hold::Atom, Hold::Loose, Hold::Loose),
            Operator::OrElse => return None,
            _ => (Hold::Loose, Hold::Atom, Hold::Atom),
        };
        let text = rest.iter().try_fold(self.holding(first, left)?, |left, (_, operand)| {
            let right = self.holding(operand, right)?;
            Some(match operator {
                Operator::Remainder => format!("math.mod({left}, {right})"),
                Operator::Power => format!("math.pow({left}, {right})"),
                _ => format!("{left} {} {right}", operator.symbol()),
            })
        })?;
        Some((text, hold))
    }

    fn call(&self, function: Function, arguments: &[Expr]) -> Option<String> {
        let written =
            |hold| arguments.iter().map(|argument| self.holding(argument, hold)).collect::<Option<Vec<_>>>();
        let template = match function {
            Function::Pi => "math.pi",
            Function::Asin => "math.atan2($0, math.sqrt(1 - $0 * $0))",
            Function::Acos => "math.atan2(math.sqrt(1 - $0 * $0), $0)",
            Function::Atan => "math.atan2($0, 1)",
            Function::Tan => "(math.sin($0) / math.cos($0))",
            Function::ToDeg => "($0 * 180 / math.pi)",
            Function::ToRad => "($0 * math.pi / 180)",
            Function::Sign => "(($0 > 0) - ($0 < 0))",
            Function::CopySign => "(math.abs($0) * (($1 > 0) - ($1 < 0)))",
            Function::InverseLerp => "(($2 - $0) / ($1 - $0))",
            Function::MinAngle => "($0 - 360 * math.floor(($0 + 180) / 360))",
            Function::InRange => "(($0 >= $1) && ($0 <= $2))",
            _ => return Some(format!("{}({})", function.name(), written(Hold::Loose)?.join(", "))),
        };
        let arguments = written(Hold::Atom)?.into_iter().take(3).enumerate();
        let text = arguments.fold(template.to_owned(), |text, (index, argument)| {
            text.replace(&format!("${index}"), &argument)
        });
        Some(text).filter(|text| !text.contains('$'))
    }
}
