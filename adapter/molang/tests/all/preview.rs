use rstest::rstest;

use crate::preview_value;

/// The values are those of Blockbench 5.1.5, 0.75 s into a clip.
#[rstest]
#[case("1 + 2 * 3", 7.0)]
#[case("10 - 4 - 3", 3.0)]
#[case("12 / 2 * 3", 18.0)]
#[case("2 * -q.anim_time", -1.5)]
#[case("q.anim_time * 2 > 1", 1.0)]
#[case("1 || 0 && 0", 0.0)]
#[case("0 ? 1 : 0 ? 2 : 3", 3.0)]
#[case("1 ? 0 ? 5 : 6 : 7", 0.0)]
#[case("0 ? 4", 0.0)]
#[case("v.unset ?? 7", 7.0)]
#[case("7 % 4", 0.0)]
#[case("2 ^ 3", 0.0)]
#[case(".5", 0.0)]
#[case("1.5f * 2", 3.0)]
#[case("1e-3", -3.0)]
#[case("TRUE + 1", 2.0)]
#[case("-math.pi", -std::f64::consts::PI)]
#[case("math.pi()", 0.0)]
#[case("math.sqrt(-1)", 0.0)]
#[case("math.asin(0.5)", 30.0)]
#[case("math.round(-2.5)", -2.0)]
#[case("math.min(3, 2, 1)", 2.0)]
#[case("math.lerprotate(350, 20, 0.5)", 5.0)]
#[case("math.lerprotate(40, 10, 0.25)", 17.5)]
#[case("math.min_angle(270)", -90.0)]
#[case("math.tan(45)", 0.0)]
#[case("q.in_range(2, 1, 3)", 1.0)]
#[case("v.a = 2; t.b = variable.a * 3; return temp.b;", 6.0)]
#[case("v.n = 0; loop(5, {v.n = v.n + 1; v.n >= 3 ? break;}); return v.n;", 3.0)]
#[case("math.sin(90", 0.1564)]
#[case("math.ease_in_bounce(0, 1, 0.3)", 0.045)]
#[case("math.ease_out_bounce(0, 1, 0.8)", 0.94)]
#[case("math.ease_in_out_back(0, 1, 0.7)", 1.0788)]
#[case("math.ease_in_elastic(0, 1, 0.8)", -0.125)]
#[case("math.ease_out_elastic(0, 1, 0.2)", 1.0313)]
#[case("math.ease_in_out_elastic(0, 1, 0.6)", 1.1126)]
#[case("math.ease_out_cubic(2, 4, 0.3)", 3.314)]
fn values_are_blockbenchs(#[case] text: &str, #[case] expected: f64) {
    let value = preview_value(text, 0.75);
    assert!((value - expected).abs() < 1e-4, "{value}");
}
