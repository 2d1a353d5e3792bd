use bbmcp_molang::negate;
use proptest::prelude::*;
use rstest::rstest;

use crate::{expression, jumble, seeded};

use crate::preview_value;

/// The right-hand sides are what Blockbench 5.1.5 gives.
#[rstest]
#[case("", "")]
#[case("0", "0")]
#[case("12.5", "-12.5")]
#[case("math.sin(q.anim_time * 90 - 20) * 5", "-math.sin(q.anim_time * 90 - 20) * 5")]
#[case("-5 + q.a*2-q.b", "5 - q.a*2+q.b")]
#[case("q.a * -2", "-q.a * -2")]
#[case("-(q.a + 1)", "(q.a + 1)")]
#[case("(q.a > 1) * 4", "-(q.a > 1) * 4")]
#[case("q.a ? 5 : -2", "-q.a ? -5 : 2")]
#[case("v.x = 2; return v.x + 1;", "v.x = 2; return -v.x - 1;")]
fn ordinary_expressions_flip_as_in_blockbench(#[case] text: &str, #[case] negated: &str) {
    assert_eq!((negate(text).as_str(), negate(negated).as_str()), (negated, text));
}

#[rstest]
#[case("q.a > 1 ? 5 : 0", "-( q.a > 1 ? 5 : 0 )")]
#[case("q.a + -2", "-( q.a + -2 )")]
#[case("v.x = 1; return !v.x;", "v.x = 1; return -( !v.x );")]
#[case("1e-7", "-1e-7")]
#[case("math.sin(", "math.sin(")]
fn the_rest_keeps_its_text(#[case] text: &str, #[case] negated: &str) {
    assert_eq!((negate(text).as_str(), negate(negated).as_str()), (negated, text));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn negating_twice_gives_the_text_back(text in jumble()) {
        prop_assert_eq!(negate(&negate(&text)), text);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_preview_sees_the_negative(text in expression(), listed: bool) {
        let text = if listed { format!("v.x = 2; return {text};") } else { text };
        let (value, negative) = (preview_value(&text, 0.7), preview_value(&negate(&text), 0.7));
        prop_assert!(value == -negative || (value + negative).abs() < 1e-9, "{value} and {negative}");
        prop_assert_eq!(negate(&negate(&text)), text);
    }
}
