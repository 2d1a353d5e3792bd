//! Computes a formula's value.

use std::collections::HashMap;

use bbmcp_protocol::limits::MAX_MOLANG_STEPS;

use crate::{
    Dialect, Formula, ParseError,
    formula::{Expr, Operator},
    functions::power,
};

/// The game takes numbers this close as equal.
const GAME_EQUALITY: f64 = 0.00001;

/// What names stand for.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// `query.anim_time`, in seconds.
    pub anim_time: f64,
    /// `query.life_time`: in Blockbench, the position of the timeline.
    pub life_time: f64,
    /// Assigned variables and given queries, by full name (`variable.x`, `query.health`).
    pub values: HashMap<String, f64>,
}

impl Context {
    pub fn at(time: f64) -> Self {
        Self { anim_time: time, life_time: time, values: HashMap::new() }
    }

    fn get(&self, name: &str) -> Option<f64> {
        match name {
            "query.anim_time" => Some(self.anim_time),
            "query.life_time" => Some(self.life_time),
            _ => self.values.get(name).copied(),
        }
    }

    fn preview_default(&self, name: &str) -> Option<f64> {
        match name {
            "time" | "query.state_time" => Some(self.life_time),
            "query.time_stamp" => Some((self.life_time * 20.0).floor() / 20.0),
            "query.model_scale" => Some(1.0 / 16.0),
            _ => None,
        }
    }
}

impl Formula {
    /// The value as the preview shows it, which is 0 in place of NaN.
    pub fn value(&self, context: &mut Context) -> f64 {
        self.try_value(context).ok().filter(|value| !value.is_nan()).map_or(0.0, |value| value + 0.0)
    }

    /// The value as the game uses it, or why the game throws an exception.
    pub fn try_value(&self, context: &mut Context) -> Result<f64, String> {
        evaluate(&self.root, self.dialect, context)
    }
}

pub(crate) fn evaluate(expr: &Expr, dialect: Option<Dialect>, context: &mut Context) -> Result<f64, String> {
    let mut run = Run { context, dialect, jump: None, met_unset_name: false, steps: 0, thrown: None };
    let value = run.value(expr);
    run.thrown.map_or(Ok(value), Err)
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Return,
    Break,
    Continue,
}

struct Run<'a> {
    context: &'a mut Context,
    dialect: Option<Dialect>,
    jump: Option<Jump>,
    met_unset_name: bool,
    steps: u32,
    thrown: Option<String>,
}

impl Run<'_> {
    fn value(&mut self, expr: &Expr) -> f64 {
        self.steps += 1;
        match expr {
            Expr::Number(number) => *number,
            Expr::Name(name) => {
                let default = || self.context.preview_default(name).filter(|_| self.dialect.is_none());
                let value = self.context.get(name).or_else(default);
                self.met_unset_name |= value.is_none();
                value.unwrap_or(0.0)
            }
            Expr::Unread(_) => 0.0,
            Expr::Broken(name) if name.is_empty() => self.throw("it has no statement"),
            Expr::Broken(name) => self.throw(&ParseError::UnknownFunction(name.clone()).to_string()),
            Expr::Group(inner) => self.value(inner),
            Expr::Negative(inner) if self.dialect.is_some() => -self.value(inner),
            Expr::Negative(inner) => 0.0 - self.value(inner),
            Expr::Not(inner) => f64::from(self.value(inner) == 0.0),
            Expr::Chain(first, rest) => self.chain(first, rest),
            Expr::Choice(parts) => {
                let condition = self.value(&parts[0]);
                self.value(&parts[if self.is_true(condition) { 1 } else { 2 }])
            }
            Expr::Call(function, arguments) => {
                let used =
                    self.dialect.and_then(|dialect| function.most_arguments(dialect)).unwrap_or(usize::MAX);
                let arguments: Vec<_> =
                    arguments.iter().take(used).map(|argument| self.value(argument)).collect();
                match self.dialect {
                    Some(dialect) => {
                        function.apply_in_game(dialect, &arguments).unwrap_or_else(|cause| self.throw(cause))
                    }
                    None => function.apply(&arguments),
                }
            }
            Expr::Assign(name, value) => {
                let value = self.value(value);
                self.context.values.insert(name.clone(), value);
                if self.dialect == Some(Dialect::Mclib) { value } else { 0.0 }
            }
            Expr::Statements(lines) => self.statements(lines),
            Expr::Return(value) => {
                let value = self.value(value);
                self.jump = Some(Jump::Return);
                value
            }
            Expr::Loop(parts) => self.repeat(&parts[0], &parts[1]),
            Expr::Break | Expr::Continue => {
                self.jump = Some(if *expr == Expr::Break { Jump::Break } else { Jump::Continue });
                0.0
            }
        }
    }

    fn chain(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> f64 {
        if let [(Operator::OrElse, _)] = rest {
            self.met_unset_name = false;
        }
        let first = self.value(first);
        rest.iter().fold(first, |left, (operator, right)| match (operator, self.dialect) {
            // The game computes both sides of a condition.
            (Operator::And, None) if !self.is_true(left) => 0.0,
            (Operator::Or, None) if self.is_true(left) => 1.0,
            (Operator::OrElse, _) if !self.met_unset_name => left,
            _ => {
                let right = self.value(right);
                self.combine(left, *operator, right)
            }
        })
    }

    fn combine(&self, left: f64, operator: Operator, right: f64) -> f64 {
        let in_game = self.dialect.is_some();
        match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide | Operator::Remainder if in_game && right == 0.0 => left,
            Operator::Divide => left / right,
            Operator::Remainder => left % right,
            Operator::Power => power(left, right),
            Operator::And => f64::from(self.is_true(left) && self.is_true(right)),
            Operator::Or => f64::from(self.is_true(left) || self.is_true(right)),
            Operator::Less => f64::from(left < right),
            Operator::LessOrEqual => f64::from(left <= right),
            Operator::Greater => f64::from(left > right),
            Operator::GreaterOrEqual => f64::from(left >= right),
            Operator::Equal if in_game => f64::from((left - right).abs() < GAME_EQUALITY),
            Operator::Unequal if in_game => f64::from((left - right).abs() >= GAME_EQUALITY),
            Operator::Equal => f64::from(left == right),
            Operator::Unequal => f64::from(left != right),
            Operator::OrElse => right,
        }
    }

    fn is_true(&self, value: f64) -> bool {
        value != 0.0 && (self.dialect.is_some() || !value.is_nan())
    }

    fn throw(&mut self, cause: &str) -> f64 {
        self.thrown.get_or_insert_with(|| cause.to_owned());
        0.0
    }

    fn statements(&mut self, lines: &[Expr]) -> f64 {
        self.jump = None;
        let mut last = 0.0;
        for line in lines {
            last = self.value(line);
            if self.jump.is_some() {
                break;
            }
        }
        last
    }

    fn repeat(&mut self, count: &Expr, body: &Expr) -> f64 {
        let mut last = 0.0;
        for _ in 0..(self.value(count).ceil() as u32).min(1024) {
            if self.steps >= MAX_MOLANG_STEPS {
                break;
            }
            let value = self.value(body);
            match self.jump.take_if(|jump| *jump != Jump::Return) {
                Some(Jump::Break) => break,
                Some(_) => {}
                None if self.jump.is_some() => return value,
                None => last = value,
            }
        }
        last
    }
}
