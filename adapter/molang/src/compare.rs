//! Tries an expression in the preview's dialect and in the game's.

use crate::{Context, Formula, game::varies, preview::full_name};

const TIMES: [f64; 12] = [0.375, 1.625, 0.1, 0.73, 0.0, 1.19, 2.3, 3.55, 0.27, 5.9, 9.1, 31.3];
const AMOUNTS: [f64; 7] = [1.0, 0.0, 0.3, 12.0, 2.5, -4.0, 40.0];

/// A moment at which two readings of one text give different values.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// The values that the names had, as `query.anim_time`, say, and 0.375.
    pub given: Vec<(String, f64)>,
    pub preview: f64,
    pub game: f64,
}

/// Whether the name has one of Molang's prefixes, so that it is meant as a query or a variable.
pub fn is_qualified(name: &str) -> bool {
    full_name(name).split_once('.').is_some_and(|(prefix, key)| {
        matches!(prefix, "query" | "variable" | "temp" | "context")
            && !key.is_empty()
            && key.bytes().all(crate::scan::is_name_byte)
    })
}

impl Formula {
    /// Whether GeckoLib 4 may replace the formula by its value while loading.
    pub fn is_constant(&self) -> bool {
        varies(&self.root) == Ok(false)
    }

    /// Tries this formula of the game's and the `preview` at a range of times, with a range of values for every
    /// query and variable. Where the preview is no finite number or the game throws, they are not compared.
    pub fn difference(&self, preview: &Self) -> Option<Difference> {
        let mut names: Vec<_> = self
            .names()
            .into_iter()
            .chain(preview.names())
            .map(|(name, _)| name)
            .filter(|name| is_qualified(name))
            .collect();
        names.sort_unstable();
        names.dedup();
        TIMES.into_iter().enumerate().find_map(|(round, time)| {
            let given =
                names.iter().map(|name| ((*name).to_owned(), trial_value(&full_name(name), round, time)));
            let context = Context { values: given.clone().collect(), ..Context::at(time) };
            let shown = preview.try_value(&mut context.clone()).ok().filter(|value| value.is_finite())?;
            let game = self.try_value(&mut context.clone()).ok()?;
            let agrees = (game - shown).abs() <= 1e-4 * shown.abs().max(1.0);
            let given = given.filter(|(name, _)| name.starts_with("query."));
            (!agrees).then(|| Difference { given: given.collect(), preview: shown + 0.0, game: game + 0.0 })
        })
    }
}

fn trial_value(name: &str, round: usize, time: f64) -> f64 {
    let mix = name.bytes().fold(round as u32, |mix, byte| (mix ^ u32::from(byte)).wrapping_mul(0x9E37_79B1))
        as usize
        >> 16;
    match name.strip_prefix("query.") {
        Some("anim_time" | "life_time") => time,
        Some(key) if ["is_", "has_", "can_"].iter().any(|flag| key.starts_with(flag)) => (mix % 2) as f64,
        _ => AMOUNTS[mix % AMOUNTS.len()],
    }
}
