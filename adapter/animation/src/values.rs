//! Keyframe values and times, between a file's spelling and Blockbench's.

use bbmcp_protocol::{Channel, Vec3};

/// The number that `text` spells, if it is nothing but one.
pub fn as_number(text: &str) -> Option<f64> {
    match text.trim() {
        "" => Some(0.0),
        text => text.parse().ok().filter(|number: &f64| number.abs() < 1e15),
    }
}

/// Never with an exponent, which Blockbench's preview takes for a subtraction.
pub fn decimal(number: f64) -> String {
    // Most values are whole, and integers print several times faster.
    let whole = number as i32;
    if f64::from(whole) == number { whole.to_string() } else { number.to_string() }
}

pub fn negate(text: &str) -> String {
    as_number(text).map_or_else(|| bbmcp_molang::negate(text), |number| decimal(-number))
}

/// Whether a file and Blockbench have opposite signs there.
pub fn is_flipped(channel: Channel, axis: usize) -> bool {
    matches!((channel, axis), (Channel::Rotation, 0 | 1) | (Channel::Position, 0))
}

/// As [`flip_numbers`], for numbers or Molang.
pub fn flip(channel: Channel, value: [&String; 3]) -> [String; 3] {
    std::array::from_fn(|axis| match value[axis] {
        text if is_flipped(channel, axis) => negate(text),
        text => as_number(text).map_or_else(|| text.clone(), decimal),
    })
}

/// From a file's signs to Blockbench's, or back.
pub fn flip_numbers(channel: Channel, value: Vec3) -> Vec3 {
    std::array::from_fn(|axis| if is_flipped(channel, axis) { 0.0 - value[axis] } else { value[axis] })
}

/// A time as a file holds it: to 4 decimals.
pub fn round_time(seconds: f64) -> f64 {
    (seconds * 1e4).round() / 1e4 + 0.0
}

/// Timeline steps per second at which a person's own export keeps every one of `times`: the preferred rate if
/// it does, else the lowest that does, else the highest that Blockbench's export honours.
pub fn snapping_for(times: impl Iterator<Item = f64> + Clone, preferred: u32) -> u32 {
    let keeps_all = |steps: &u32| {
        let steps = f64::from(*steps);
        times.clone().all(|time| round_time((time * steps).round() / steps) == round_time(time))
    };
    [preferred.clamp(10, 120), 24, 20].into_iter().chain(10..120).find(keeps_all).unwrap_or(120)
}
