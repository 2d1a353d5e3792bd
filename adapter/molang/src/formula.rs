//! The tree that every dialect's parser builds.

use crate::functions::Function;

/// Deeper nesting and longer text are not read, which bounds the stack and the time that any input takes.
pub(crate) const MAX_DEPTH: usize = 200;
pub(crate) const MAX_LENGTH: usize = 32 * 1024;

/// A parsed expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub(crate) root: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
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
    /// A query or variable, with its prefix spelled out.
    Name(String),
    /// Text that the dialect cannot read, and takes as 0.
    Unread(String),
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
