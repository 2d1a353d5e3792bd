//! Computes a formula's value.

use std::collections::HashMap;

use crate::{
    Formula,
    formula::{Expr, Operator},
};

/// Loops stop once an evaluation has made this many turns in all.
const MAX_TURNS: u32 = 4096;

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
    pub fn value(&self, context: &mut Context) -> f64 {
        let value = Run { context, jump: None, met_unset_name: false, turns: 0 }.value(&self.root);
        if value.is_nan() { 0.0 } else { value + 0.0 }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Return,
    Break,
    Continue,
}

struct Run<'a> {
    context: &'a mut Context,
    jump: Option<Jump>,
    met_unset_name: bool,
    turns: u32,
}

impl Run<'_> {
    fn value(&mut self, expr: &Expr) -> f64 {
        match expr {
            Expr::Number(number) => *number,
            Expr::Name(name) => {
                let value = self.context.get(name).or_else(|| self.context.preview_default(name));
                self.met_unset_name |= value.is_none();
                value.unwrap_or(0.0)
            }
            Expr::Unread(_) => 0.0,
            Expr::Negative(inner) => 0.0 - self.value(inner),
            Expr::Not(inner) => f64::from(self.value(inner) == 0.0),
            Expr::Chain(first, rest) => self.chain(first, rest),
            Expr::Choice(parts) => {
                let condition = self.value(&parts[0]);
                self.value(&parts[if is_true(condition) { 1 } else { 2 }])
            }
            Expr::Call(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|argument| self.value(argument)).collect();
                function.apply(&arguments)
            }
            Expr::Assign(name, value) => {
                let value = self.value(value);
                self.context.values.insert(name.clone(), value);
                0.0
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
        rest.iter().fold(first, |left, (operator, right)| match operator {
            Operator::Add => left + self.value(right),
            Operator::Subtract => left - self.value(right),
            Operator::Multiply => left * self.value(right),
            Operator::Divide => left / self.value(right),
            Operator::And => f64::from(is_true(left) && is_true(self.value(right))),
            Operator::Or => f64::from(is_true(left) || is_true(self.value(right))),
            Operator::Less => f64::from(left < self.value(right)),
            Operator::LessOrEqual => f64::from(left <= self.value(right)),
            Operator::Greater => f64::from(left > self.value(right)),
            Operator::GreaterOrEqual => f64::from(left >= self.value(right)),
            Operator::Equal => f64::from(left == self.value(right)),
            Operator::Unequal => f64::from(left != self.value(right)),
            Operator::OrElse if self.met_unset_name => self.value(right),
            Operator::OrElse => left,
        })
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
            if self.turns == MAX_TURNS {
                break;
            }
            self.turns += 1;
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

fn is_true(value: f64) -> bool {
    value != 0.0 && !value.is_nan()
}
