//! The tree that every dialect's parser builds.

use crate::functions::Function;

/// Which of the game's parsers reads the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    GeckoLib4,
    GeckoLib5,
    /// The mclib library, which GeckoLib used up to Minecraft 1.20.4. Where its rules are not known, they are
    /// taken to be GeckoLib 4's.
    Mclib,
}

/// A parsed expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub(crate) root: Expr,
    /// None for Blockbench's preview.
    pub(crate) dialect: Option<Dialect>,
}

impl Formula {
    /// The value, if the formula is nothing but a number.
    pub fn as_number(&self) -> Option<f64> {
        if let Expr::Number(number) = self.root { Some(number) } else { None }
    }

    /// The variables that a statement of the formula assigns.
    pub fn assigned(&self) -> impl Iterator<Item = &str> {
        let lines = if let Expr::Statements(lines) = &self.root {
            &lines[..]
        } else {
            std::slice::from_ref(&self.root)
        };
        lines
            .iter()
            .filter_map(|line| if let Expr::Assign(name, _) = line { Some(name.as_str()) } else { None })
    }

    /// Every name that is read, with whether it lies inside a conditional or a list of statements. GeckoLib 5
    /// overlooks those when it gathers the queries that an animation needs.
    pub fn names(&self) -> Vec<(&str, bool)> {
        let mut names = Vec::new();
        let mut pending = vec![(&self.root, false)];
        while let Some((expr, hidden)) = pending.pop() {
            if let Expr::Name(name) = expr {
                names.push((name.as_str(), hidden));
            }
            let hidden = hidden || matches!(expr, Expr::Choice(_) | Expr::Statements(_));
            pending.extend(expr.children().into_iter().rev().map(|child| (child, hidden)));
        }
        names
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    And,
    Or,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    Unequal,
    /// `??`
    OrElse,
}

impl Operator {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "^",
            Self::And => "&&",
            Self::Or => "||",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::OrElse => "??",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Number(f64),
    /// A query or variable, with the short prefixes that the dialect knows spelled out.
    Name(String),
    /// Text that the dialect cannot read, and takes as 0.
    Unread(String),
    /// What GeckoLib 4 loads but cannot compute: a call of this unknown function or, without a name, an empty list.
    Broken(String),
    /// Brackets, which only the game keeps.
    Group(Box<Expr>),
    Negative(Box<Expr>),
    Not(Box<Expr>),
    /// Applied from left to right. Flat, so that a long sum does not make a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Choice(Box<[Expr; 3]>),
    Call(Function, Vec<Expr>),
    Assign(String, Box<Expr>),
    Statements(Vec<Expr>),
    Return(Box<Expr>),
    Loop(Box<[Expr; 2]>),
    Break,
    Continue,
}

impl Expr {
    pub(crate) fn children(&self) -> Vec<&Self> {
        match self {
            Self::Number(_)
            | Self::Name(_)
            | Self::Unread(_)
            | Self::Broken(_)
            | Self::Break
            | Self::Continue => Vec::new(),
            Self::Group(inner)
            | Self::Negative(inner)
            | Self::Not(inner)
            | Self::Assign(_, inner)
            | Self::Return(inner) => vec![inner],
            Self::Chain(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            Self::Choice(parts) => parts.iter().collect(),
            Self::Loop(parts) => parts.iter().collect(),
            Self::Call(_, parts) | Self::Statements(parts) => parts.iter().collect(),
        }
    }
}
