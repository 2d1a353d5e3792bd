//! Where the game's functions differ from Blockbench's.

use std::f64::consts::PI;

use crate::{Dialect, functions::Function};

/// More dice than this count as their average.
const MAX_ROLLS: f64 = 1000.0;

impl Function {
    /// The function of this name and the least number of arguments that it takes. Extra ones are ignored.
    pub(crate) fn in_game(name: &str, dialect: Dialect) -> Option<(Self, usize)> {
        use Function::*;
        let function = Self::named(name)?;
        let least = match function {
            Pi | ToDeg | ToRad if dialect == Dialect::Mclib => return None,
            Pi => 0,
            Abs | Acos | Asin | Atan | Ceil | Cos | Exp | Floor | HermiteBlend | Ln | Round | Sin | Sqrt => 1,
            ToDeg | ToRad | Trunc | Random | RandomInteger => 1,
            Atan2 | Max | Min | Mod | Pow => 2,
            Clamp | Lerp | LerpRotate | DieRoll | DieRollInteger => 3,
            _ => return None,
        };
        Some((function, least))
    }

    /// The game never computes any after these.
    pub(crate) fn most_arguments(self, dialect: Dialect) -> Option<usize> {
        self.seed_position().map(|at| at + 1).or_else(|| Some(Self::in_game(self.name(), dialect)?.1))
    }

    /// For a random function, which argument is its optional seed.
    pub(crate) fn seed_position(self) -> Option<usize> {
        match self {
            Self::Random | Self::RandomInteger => Some(2),
            Self::DieRoll | Self::DieRollInteger => Some(3),
            _ => None,
        }
    }

    /// The error says why the game throws an exception.
    pub(crate) fn apply_in_game(self, dialect: Dialect, arguments: &[f64]) -> Result<f64, &'static str> {
        if dialect == Dialect::Mclib {
            return Ok(self.apply(arguments));
        }
        let [a, b, c] = [0, 1, 2].map(|index| arguments.get(index).copied().unwrap_or(0.0));
        let seed = self.seed_position().and_then(|at| arguments.get(at));
        let mut dice = Dice(seed.map(|seed| (*seed as i64 as u64 ^ Dice::MULTIPLIER) & Dice::MASK));
        let round = |value: f64| (value + 0.5).floor() as i64 as f64;
        Ok(match self {
            // These three convert their input, not their result.
            Self::Acos => a.to_radians().acos(),
            Self::Asin => a.to_radians().asin(),
            Self::Atan => a.to_radians().atan(),
            Self::Clamp if a < b => b,
            Self::Clamp => Self::Min.apply(&[a, c]),
            Self::LerpRotate => {
                let [from, to] = [a, b].map(|angle| Self::MinAngle.apply(&[angle]));
                let apart = from - to;
                from + c * if apart.abs() > 180.0 { (360.0 - apart.abs()).copysign(apart) } else { -apart }
            }
            Self::Pi => PI,
            Self::Round => round(a),
            Self::Trunc => a as i64 as f64,
            Self::Random => a.min(b) + dice.fraction() * (a - b).abs(),
            Self::RandomInteger if arguments.len() == 1 => dice.between(0.0, round(a))?,
            Self::RandomInteger => dice.between(round(a).min(round(b)), round(a).max(round(b)))?,
            Self::DieRoll | Self::DieRollInteger => {
                let rolls = a.floor().max(0.0);
                let mut sum = 0.0;
                for _ in 0..rolls.min(MAX_ROLLS) as u32 {
                    sum += match self {
                        Self::DieRoll => b + dice.fraction() * (c - b),
                        _ => dice.between(b.floor(), c.ceil())?,
                    };
                }
                sum * (rolls / MAX_ROLLS).max(1.0)
            }
            _ => self.apply(arguments),
        })
    }
}

/// With a seed, the generator that `java.util.Random` specifies. Without, it gives the middle of each range.
struct Dice(Option<u64>);

impl Dice {
    const MULTIPLIER: u64 = 0x5_DEEC_E66D;
    const MASK: u64 = (1 << 48) - 1;

    fn bits(&mut self, count: u32) -> Option<u64> {
        let state = self.0.as_mut()?;
        *state = state.wrapping_mul(Self::MULTIPLIER).wrapping_add(11) & Self::MASK;
        Some(*state >> (48 - count))
    }

    fn fraction(&mut self) -> f64 {
        self.bits(26)
            .zip(self.bits(27))
            .map_or(0.5, |(high, low)| ((high << 27) + low) as f64 / (1u64 << 53) as f64)
    }

    fn between(&mut self, low: f64, high: f64) -> Result<f64, &'static str> {
        let whole = |value: f64| i64::from(value as i32);
        let choices = u64::try_from(whole(high) - whole(low) + 1).ok().filter(|choices| *choices > 0);
        let choices = choices.ok_or("the range of a random whole number is empty")?;
        let pick = match self.bits(31) {
            Some(bits) if choices.is_power_of_two() => (bits * choices) >> 31,
            Some(bits) => bits % choices,
            None => choices / 2,
        };
        Ok(whole(low) as f64 + pick as f64)
    }
}
