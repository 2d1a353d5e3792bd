use bbmcp_molang::{Context, Dialect, Dialect::*, Formula, ParseError, negate, rewrite};
use proptest::prelude::*;
use rstest::rstest;

use crate::{expression, jumble, seeded};

use crate::preview_value;

const DIALECTS: [Dialect; 3] = [GeckoLib4, GeckoLib5, Mclib];

fn outcome(text: &str, dialect: Dialect) -> String {
    match Formula::game(text, dialect).map(|formula| formula.try_value(&mut Context::at(0.75))) {
        Ok(Ok(value)) => format!("{}", (value * 1e4).round() / 1e4 + 0.0),
        Ok(Err(_)) => "throws".into(),
        Err(_) => "fails".into(),
    }
}

#[rstest]
#[case("query.anim_time * 4 > 2", ["0.75", "0.75", "0.75"])]
#[case("q.anim_time * 4", ["3", "3", "0"])]
#[case(".25", ["0.25", "0", "0.25"])]
#[case("", ["0", "0", "fails"])]
#[case("-math.pi", ["0", "0", "-3.1416"])]
#[case("6 / 0", ["6", "6", "6"])]
#[case("0 ? 4 : 1 ? 5 : 6", ["6", "6", "5"])]
#[case("1 ? -(2) * 3 : 4", ["fails", "fails", "-6"])]
#[case("1 ? 4 : (2 +) ? 5 : 6", ["fails"; 3])]
#[case("math.abs(3, math.random_integer(-4))", ["3"; 3])]
#[case("v.a = 4;return v.a + 1;", ["5", "5", "fails"])]
#[case("7; return 2 + 1;", ["1", "1", "3"])]
#[case("-math.sign(2)", ["throws", "fails", "fails"])]
#[case("-math.sign(2) * 2", ["fails", "fails", "fails"])]
#[case("query.anim_time * -math.sign(2)", ["throws", "fails", "fails"])]
#[case("math.to_deg(1)", ["57.2958", "57.2958", "fails"])]
#[case("math.random(0, 10, 42)", ["7.2756", "7.2756", "5"])]
#[case("math.die_roll_integer(1, 5, 2, 9)", ["throws", "fails", "4"])]
fn each_dialect_has_its_own_verdict(#[case] text: &str, #[case] expected: [&str; 3]) {
    assert_eq!(DIALECTS.map(|dialect| outcome(text, dialect)), expected);
}

#[rstest]
#[case("3", ["1", "0"])]
#[case("3.000001", ["1", "0"])]
#[case("3.001", ["0", "1"])]
fn the_game_takes_close_numbers_as_equal(#[case] other: &str, #[case] expected: [&str; 2]) {
    for dialect in DIALECTS {
        assert_eq!(["==", "!="].map(|operator| outcome(&format!("3 {operator} {other}"), dialect)), expected);
    }
}

#[rstest]
#[case("q.anim_time > 0.2 && q.anim_time < 1", "(q.anim_time > 0.2) && (q.anim_time < 1)")]
#[case("query.anim_time * .5 + 1e-3", "query.anim_time * 0.5 + 0.001")]
#[case("-math.pi * q.anim_time", "-(math.pi * q.anim_time)")]
#[case("q.is_baby ? 1 : q.is_moving ? 2 : 3", "q.is_baby ? 1 : (q.is_moving ? 2 : 3)")]
#[case("q.is_baby ? 15", "q.is_baby ? 15 : 0")]
#[case("t.a = q.anim_time; return math.sin(t.a);", "t.a = q.anim_time;return math.sin(t.a);")]
#[case("q.anim_time % 2 ^ 3", "math.mod(q.anim_time, math.pow(2, 3))")]
#[case("+sin(time * PI) * true", "math.sin(query.anim_time * math.pi) * 1")]
#[case("math.atan(q.health)", "math.atan2(q.health, 1)")]
#[case("math.sign(q.health - 3)", "(((q.health - 3) > 0) - ((q.health - 3) < 0))")]
fn rewrites_keep_what_was_meant(#[case] text: &str, #[case] expected: &str) {
    assert_eq!(rewrite(text, GeckoLib4).as_deref(), Some(expected));
}

#[rstest]
fn nothing_is_offered_where_the_game_lacks_the_means(
    #[values("v.x ?? 1", "q.position(1)", "math.ease_in_back(0, 1, q.anim_time)", "this + 1", "math.sin(4")]
    text: &str,
) {
    assert_eq!(rewrite(text, GeckoLib4), None);
}

fn try_everything(text: &str) {
    preview_value(text, 0.5);
    assert_eq!(negate(&negate(text)), text);
    for dialect in DIALECTS {
        rewrite(text, dialect);
        if let Ok(formula) = Formula::game(text, dialect) {
            formula.difference(&Formula::preview(text));
        }
    }
}

#[rstest]
fn endless_repetition_is_survived(
    #[values(("(", ")"), ("-( ", " )"), ("!", ""), ("1?", ":2"), ("1<", ""), ("1+", ""), ("v.a=", ""), ("return ", ";"),
        ("math.sign(", ")"), ("1+2*3^4<(", ")"), ("loop(999,", ")"))]
    brackets: (&str, &str),
    #[values(20, 60, 1500)] times: usize,
) {
    try_everything(&format!("{}q.x{}", brackets.0.repeat(times), brackets.1.repeat(times)));
}

#[rstest]
fn nesting_has_a_limit(#[values(GeckoLib4, GeckoLib5, Mclib)] dialect: Dialect) {
    let error = |depth| Formula::game(&format!("{}1", "!".repeat(depth)), dialect).err();
    assert_eq!([error(20), error(250)], [None, Some(ParseError::TooComplex)]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_text_panics(text in prop_oneof![4 => jumble(), 1 => prop::collection::vec(any::<char>(), 0..12).prop_map(String::from_iter)]) {
        try_everything(&text);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_rewrite_plays_as_the_original_previews(text in expression()) {
        if let Some(rewritten) = rewrite(&text, GeckoLib4) {
            let game = Formula::game(&rewritten, GeckoLib4).unwrap();
            prop_assert_eq!(game.difference(&Formula::preview(&text)), None, "{}", rewritten);
        }
    }
}
