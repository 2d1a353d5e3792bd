//! Builds the tree from tokens. Comparisons and conditions share one level, and bind tighter than arithmetic.

use bbmcp_protocol::limits::MAX_MOLANG_DEPTH;

use super::{
    ParseError, Parsed,
    tokens::{Token, tokens},
};
use crate::{
    Context, Dialect,
    evaluate::evaluate,
    formula::{Expr, Operator},
    functions::Function,
    scan::{plain_number, split},
};

const MISSING_VALUE: ParseError = ParseError::Other("an operator or a bracket lacks its value");
const LEVELS: u8 = 4;

fn level(operator: Operator) -> u8 {
    match operator {
        Operator::Add | Operator::Subtract => 0,
        Operator::Multiply | Operator::Divide | Operator::Remainder => 1,
        Operator::Power => 2,
        _ => 3,
    }
}

#[derive(Clone, Copy)]
pub(super) struct Parser {
    pub dialect: Dialect,
    pub depth: usize,
}

impl Parser {
    fn deeper(self) -> Parsed<Self> {
        if self.depth >= MAX_MOLANG_DEPTH {
            Err(ParseError::TooComplex)
        } else {
            Ok(Self { depth: self.depth + 1, ..self })
        }
    }

    pub(super) fn text(self, text: &str) -> Parsed {
        self.deeper()?.sequence(&tokens(text, self.dialect == Dialect::Mclib))
    }

    fn sequence(self, tokens: &[Token]) -> Parsed {
        if let [Token::Operator(Operator::Subtract), Token::Group(..)] = tokens {
            return Ok(Expr::Negative(Box::new(self.operand(&tokens[1..])?)));
        }
        let this = self.deeper()?;
        if let Some([condition, yes, skipped, no]) = self.choice(tokens) {
            // Brackets are read before anything is skipped.
            for token in skipped {
                if let Token::Group(inside, _) = token {
                    this.arguments(inside, false)?;
                }
            }
            let [condition, yes, no] = [condition, yes, no].map(|part| this.sequence(part));
            return Ok(Expr::Choice(Box::new([condition?, yes?, no?])));
        }
        let Some(at) = tokens.iter().position(|token| *token == Token::Assign) else {
            return self.chain(tokens, 0);
        };
        match this.sequence(&tokens[..at])? {
            Expr::Name(name) => Ok(Expr::Assign(name, Box::new(this.sequence(&tokens[at + 1..])?))),
            _ => Err(ParseError::Other("only a variable can be assigned to")),
        }
    }

    /// GeckoLib takes what follows the last colon as the alternative, and so skips the middle of a chain.
    fn choice<'t, 'a>(self, tokens: &'t [Token<'a>]) -> Option<[&'t [Token<'a>]; 4]> {
        let question = tokens.iter().position(|token| *token == Token::Question)?;
        let (mut open, mut own_colon, mut last_colon) = (0, None, 0);
        for (at, token) in tokens.iter().enumerate() {
            open += i32::from(*token == Token::Question) - i32::from(*token == Token::Colon);
            if *token == Token::Colon {
                own_colon = own_colon.or((open == 0 && at > question).then_some(at));
                last_colon = at;
            }
        }
        let own_colon = own_colon.filter(|_| open == 0)?;
        let alternative = if self.dialect == Dialect::Mclib { own_colon } else { last_colon } + 1;
        Some([
            &tokens[..question],
            &tokens[question + 1..own_colon],
            &tokens[own_colon..alternative],
            &tokens[alternative..],
        ])
    }

    fn chain(self, tokens: &[Token], least: u8) -> Parsed {
        let operators = |wanted: u8| {
            tokens.iter().filter_map(move |token| match *token {
                Token::Operator(operator) if level(operator) == wanted => Some(operator),
                _ => None,
            })
        };
        let Some(loosest) = (least..LEVELS).find(|level| operators(*level).next().is_some()) else {
            return self.operand(tokens);
        };
        let this = self.deeper()?;
        let pieces =
            tokens.split(|token| matches!(token, Token::Operator(operator) if level(*operator) == loosest));
        let mut operands =
            pieces.map(|piece| this.chain(piece, loosest + 1)).collect::<Parsed<Vec<_>>>()?.into_iter();
        let first = operands.next().ok_or(MISSING_VALUE)?;
        checked(Expr::Chain(Box::new(first), operators(loosest).zip(operands).collect()))
    }

    fn operand(self, tokens: &[Token]) -> Parsed {
        match *tokens {
            [] => Err(MISSING_VALUE),
            [Token::Word(word)] => self.word(word),
            [Token::Comma] => self.word(","),
            [Token::Group(inside, negative)] => {
                Ok(Expr::Group(Box::new(first(self.arguments(inside, negative)?)?)))
            }
            [Token::Word(name), Token::Group(inside, _)] => {
                self.call(name, self.arguments(inside, false)?, false)
            }
            _ if tokens.windows(2).any(|pair| pair == [Token::Question; 2]) => {
                Err(ParseError::Other("there is no `??`"))
            }
            _ if tokens.contains(&Token::Question) || tokens.contains(&Token::Colon) => {
                Err(ParseError::Other("a conditional needs all of `condition ? a : b`"))
            }
            _ => Err(ParseError::Other("two values lack an operator between them")),
        }
    }

    fn arguments(self, text: &str, negate_last: bool) -> Parsed<Vec<Expr>> {
        let mut pieces = split(text, ",");
        let last = pieces.pop().filter(|last| !last.is_empty());
        let mut arguments = pieces.into_iter().map(|piece| self.text(piece)).collect::<Parsed<Vec<_>>>()?;
        if let Some(last) = last {
            let last = self.text(last)?;
            arguments.push(if negate_last { Expr::Negative(Box::new(last)) } else { last });
        }
        Ok(arguments)
    }

    fn word(self, word: &str) -> Parsed {
        if let Some(rest) = word.strip_prefix('!') {
            return Ok(Expr::Not(Box::new(self.deeper()?.word(rest)?)));
        }
        if let Some(number) = plain_number(word) {
            return Ok(Expr::Number(number));
        }
        let mclib = self.dialect == Dialect::Mclib;
        let name = |name: &str| match name.strip_prefix("q.") {
            _ if mclib && name == "math.pi" => Expr::Call(Function::Pi, Vec::new()),
            Some(key) if !mclib => Expr::Name(format!("query.{key}")),
            _ => Expr::Name(name.to_owned()),
        };
        match word.strip_prefix('-') {
            Some(rest) => Ok(Expr::Negative(Box::new(name(rest)))),
            None if !mclib && Function::in_game(word, self.dialect).is_some() => {
                self.call(word, Vec::new(), false)
            }
            None => Ok(name(word)),
        }
    }

    fn call(self, name: &str, arguments: Vec<Expr>, prefixed: bool) -> Parsed {
        if let Some(rest) = name.strip_prefix(['-', '!']) {
            let inner =
                if rest.is_empty() { first(arguments) } else { self.deeper()?.call(rest, arguments, true) };
            let wrap = if name.starts_with('-') { Expr::Negative } else { Expr::Not };
            return Ok(wrap(Box::new(inner?)));
        }
        let Some((function, least)) = Function::in_game(name, self.dialect) else {
            let error = ParseError::UnknownFunction(name.to_owned());
            // Behind a sign, GeckoLib 4 notices only when it needs the value.
            return if prefixed && self.dialect == Dialect::GeckoLib4 {
                Ok(Expr::Broken(name.to_owned()))
            } else {
                Err(error)
            };
        };
        if arguments.len() < least {
            return Err(ParseError::TooFewArguments(function.name(), least));
        }
        let call = checked(Expr::Call(function, arguments))?;
        // GeckoLib 5 computes constants while loading.
        let throws = || evaluate(&call, Some(self.dialect), &mut Context::default()).is_err();
        if self.dialect == Dialect::GeckoLib5 && !varies(&call)? && throws() {
            return Err(ParseError::Other("the range of a seeded random number is empty"));
        }
        Ok(call)
    }
}

fn first(arguments: Vec<Expr>) -> Parsed {
    arguments.into_iter().next().ok_or(MISSING_VALUE)
}

/// Building a calculation or a call asks whether it varies, which trips over a broken operand that comes first.
fn checked(expr: Expr) -> Parsed {
    varies(&expr).map(|_| expr)
}

/// Whether the game computes this anew on each frame.
pub(crate) fn varies(expr: &Expr) -> Parsed<bool> {
    match expr {
        Expr::Broken(name) => return Err(ParseError::UnknownFunction(name.clone())),
        Expr::Name(_) | Expr::Assign(..) | Expr::Statements(_) => return Ok(true),
        Expr::Call(Function::Pi, _) => return Ok(false),
        Expr::Call(function, arguments)
            if function.seed_position().is_some_and(|at| arguments.len() <= at) =>
        {
            return Ok(true);
        }
        _ => {}
    }
    expr.children().into_iter().try_fold(false, |so_far, child| Ok(so_far || varies(child)?))
}
