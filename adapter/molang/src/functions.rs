//! The built-in functions.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

macro_rules! functions {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Function {
            $($variant,)*
            /// `math.ease_<direction>_<shape>`, as indices into `DIRECTIONS` and `SHAPES`.
            Ease(usize, usize),
        }

        impl Function {
            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => Self::ease_named(name),
                }
            }

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Ease(..) => "math.ease",
                }
            }
        }
    };
}

functions! {
    Abs = "math.abs",
    Acos = "math.acos",
    Asin = "math.asin",
    Atan = "math.atan",
    Atan2 = "math.atan2",
    Ceil = "math.ceil",
    Clamp = "math.clamp",
    CopySign = "math.copy_sign",
    Cos = "math.cos",
    DieRoll = "math.die_roll",
    DieRollInteger = "math.die_roll_integer",
    Exp = "math.exp",
    Floor = "math.floor",
    HermiteBlend = "math.hermite_blend",
    InverseLerp = "math.inverse_lerp",
    Lerp = "math.lerp",
    LerpRotate = "math.lerprotate",
    Ln = "math.ln",
    Max = "math.max",
    Min = "math.min",
    MinAngle = "math.min_angle",
    Mod = "math.mod",
    Pi = "math.pi",
    Pow = "math.pow",
    Random = "math.random",
    RandomInteger = "math.random_integer",
    Round = "math.round",
    Sign = "math.sign",
    Sin = "math.sin",
    Sqrt = "math.sqrt",
    Tan = "math.tan",
    ToDeg = "math.to_deg",
    ToRad = "math.to_rad",
    Trunc = "math.trunc",
    All = "query.all",
    Any = "query.any",
    ApproxEq = "query.approx_eq",
    InRange = "query.in_range",
}

const DIRECTIONS: [&str; 3] = ["in", "out", "in_out"];
const SHAPES: [&str; 10] =
    ["quad", "cubic", "quart", "quint", "sine", "expo", "circ", "bounce", "back", "elastic"];

impl Function {
    fn ease_named(name: &str) -> Option<Self> {
        let (direction, shape) = name.strip_prefix("math.ease_")?.rsplit_once('_')?;
        let index = |names: &[&str], name| names.iter().position(|known| *known == name);
        Some(Self::Ease(index(&DIRECTIONS, direction)?, index(&SHAPES, shape)?))
    }

    pub(crate) fn is_previewed(self) -> bool {
        !matches!(self, Self::Tan | Self::ToDeg | Self::ToRad)
    }

    /// As Blockbench computes it. A missing argument is 0.
    pub(crate) fn apply(self, arguments: &[f64]) -> f64 {
        let [a, b, c] = [0, 1, 2].map(|index| arguments.get(index).copied().unwrap_or(0.0));
        let mut others = arguments.iter().skip(1);
        let sign = |value: f64| if value == 0.0 { 0.0 } else { value.signum() };
        let middle_integer = |low: f64, high: f64| ((low.ceil() + high.floor() + 1.0) / 2.0).floor();
        match self {
            Self::Abs => a.abs(),
            Self::Acos => a.acos().to_degrees(),
            Self::Asin => a.asin().to_degrees(),
            Self::Atan => a.atan().to_degrees(),
            Self::Atan2 => a.atan2(b).to_degrees(),
            Self::Ceil => a.ceil(),
            Self::Clamp if a.is_nan() => b,
            Self::Clamp => a.min(c).max(b),
            Self::CopySign => a.abs() * sign(b),
            Self::Cos => a.to_radians().cos(),
            Self::DieRoll => a.ceil().max(0.0) * (b + c) / 2.0,
            Self::DieRollInteger => a.ceil().max(0.0) * middle_integer(b, c),
            Self::Exp => a.exp(),
            Self::Floor => a.floor(),
            Self::HermiteBlend => a * a * (3.0 - 2.0 * a),
            Self::InverseLerp => (c - a) / (b - a),
            Self::Lerp => a + (b - a) * c,
            Self::LerpRotate => lerp_rotate(a, b, c),
            Self::Ln => a.ln(),
            Self::Max | Self::Min if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Max => a.max(b),
            Self::Min => a.min(b),
            Self::MinAngle => (a + 180.0).rem_euclid(360.0) - 180.0,
            Self::Mod => a % b,
            Self::Pi if arguments.is_empty() => PI,
            Self::Pi => 0.0,
            Self::Pow => power(a, b),
            Self::Random => (a + b) / 2.0,
            Self::RandomInteger => middle_integer(a, b),
            Self::Round => (a + 0.5).floor(),
            Self::Sign => sign(a),
            Self::Sin => a.to_radians().sin(),
            Self::Sqrt => a.sqrt(),
            Self::Tan => a.to_radians().tan(),
            Self::ToDeg => a.to_degrees(),
            Self::ToRad => a.to_radians(),
            Self::Trunc => a.trunc(),
            Self::All => f64::from(others.all(|other| *other == a)),
            Self::Any => f64::from(others.any(|other| *other == a)),
            Self::ApproxEq => f64::from(others.all(|other| (other - a).abs() <= 1e-7)),
            Self::InRange => f64::from(b <= a && a <= c),
            Self::Ease(direction, shape) => a + (b - a) * ease(DIRECTIONS[direction], SHAPES[shape], c),
        }
    }
}

/// Unlike C and Rust, Java and JavaScript leave 1 to an endless or undefined power undefined.
pub(crate) fn power(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { base.powf(exponent) }
}

/// Blockbench always starts from the smaller angle, or from the larger when the way across 360 is shorter.
fn lerp_rotate(from: f64, to: f64, share: f64) -> f64 {
    let wrap = |angle: f64| ((angle + 180.0) % 360.0 + 180.0) % 360.0;
    let (low, high) = (wrap(from).min(wrap(to)), wrap(from).max(wrap(to)));
    let span = high - low;
    if span > 180.0 { wrap(high + share * (360.0 - span)) } else { low + share * span }
}

/// These are Penner's curves, with Blockbench's departures. Keyframe easings are another family.
fn ease(direction: &str, shape: &str, t: f64) -> f64 {
    // Blockbench's ease_in_bounce is its ease_in_out_bounce.
    let both_ends = direction == "in_out" || (direction, shape) == ("in", "bounce");
    let overshoot = if both_ends { 1.70158 * 1.525 } else { 1.70158 };
    let period = if both_ends { 0.35 } else { 0.3 };
    let rise = |t: f64| match shape {
        "expo" | "elastic" if t == 0.0 => 0.0,
        "quad" => t.powi(2),
        "cubic" => t.powi(3),
        "quart" => t.powi(4),
        "quint" => t.powi(5),
        "sine" => 1.0 - (t * FRAC_PI_2).cos(),
        "expo" => (10.0 * t - 10.0).exp2(),
        "circ" => 1.0 - (1.0 - t * t).sqrt(),
        "back" => t * t * ((overshoot + 1.0) * t - overshoot),
        "elastic" => (10.0 * t - 10.0).exp2() * ((t - 1.0) * TAU / period).cos(),
        _ => {
            let arcs =
                [(1.0, 0.0, 0.0), (2.0, 1.5, 0.75), (2.5, 2.25, 0.9375), (f64::INFINITY, 2.625, 0.984375)];
            let x = 2.75 * (1.0 - t);
            let (_, centre, floor) = arcs.into_iter().find(|arc| x < arc.0).unwrap_or(arcs[3]);
            1.0 - floor - (x - centre).powi(2)
        }
    };
    match direction {
        _ if both_ends && t < 0.5 => rise(2.0 * t) / 2.0,
        _ if both_ends => 1.0 - rise(2.0 - 2.0 * t) / 2.0,
        "in" => rise(t),
        // Its ease_out_elastic runs at double speed.
        _ if shape == "elastic" && t != 1.0 => 1.0 - (-20.0 * t).exp2() * (2.0 * t * TAU / period).cos(),
        _ => 1.0 - rise(1.0 - t),
    }
}
