use bbmcp_molang::Context;
use bbmcp_protocol::Channel;
use bbmcp_rules::{Animations, Game, Profile, Profile::*, load_errors};
use rstest::rstest;

use crate::{assert_says, game, ids, minecraft, verdict};

fn file(clip: &str) -> String {
    format!(r#"{{"format_version": "1.8.0", "animations": {{"wag": {{"animation_length": 2, {clip}}}}}}}"#)
}

fn channel(name: &str, keys: &str, profile: Profile) -> Animations {
    Animations::check(&file(&format!(r#""bones": {{"tail": {{"{name}": {keys}}}}}"#)), game(profile))
}

fn played(file: &Animations, channel: Channel, time: f64) -> [f64; 3] {
    file.clips[0].sample("tail", channel, time, &Context::default()).unwrap().unwrap()
}

#[rstest]
#[case::short_vector("[4, 5]", ["AnimationDropped value_shape!", "FileRejected value_shape!", "FileRejected value_shape!"])]
#[case::scalar_keyframe(r#"{"0": 1, "1": [2, 2, 2]}"#, ["AnimationDropped value_shape!", "Loaded", "FileRejected value_shape!"])]
#[case::null_component("[null, 0, 0]", ["AnimationDropped value_shape!", "AnimationDropped value_shape!", "Loaded value_shape"])]
#[case::empty_component(r#"["", 0, 0]"#, ["Loaded", "Loaded", "AnimationDropped molang_syntax!"])]
#[case::out_of_order(r#"{"0": [0, 0, 0], "1": [1, 0, 0], "0.5": [2, 0, 0]}"#, ["Loaded timestamp!"; 3])]
#[case::negative_time(r#"{"-1": [0, 0, 0], "1": [1, 0, 0]}"#, ["Loaded timestamp", "Loaded timestamp!", "Loaded timestamp"])]
#[case::easing_beside_times(r#"{"0": [0, 0, 0], "easing": "linear"}"#, ["AnimationDropped timestamp!", "FileRejected timestamp!", "FileRejected timestamp!"])]
#[case::late_keyframe(r#"{"0": [0, 0, 0], "3": [1, 0, 0]}"#, ["Loaded length_mismatch"; 3])]
#[case::own_easing(r#"{"0": [0, 0, 0], "1": {"vector": [9, 0, 0], "easing": "wobble"}}"#, ["Loaded easing_name"; 3])]
#[case::one_step(r#"{"0": [0, 0, 0], "1": {"vector": [9, 0, 0], "easing": "step", "easingArgs": [1]}}"#, ["PlaybackException easing_args!"; 3])]
#[case::one_step_never_reached(r#"{"0": {"vector": [0, 0, 0], "easing": "step", "easingArgs": [1]}, "1": [9, 0, 0]}"#, ["Loaded"; 3])]
#[case::open_bracket(r#"["math.sin(4", 0, 0]"#, ["AnimationDropped molang_parentheses!"; 3])]
#[case::short_query(r#"["q.ground_speed", 0, 0]"#, ["Loaded", "Loaded", "Loaded molang_name"])]
#[case::own_query(r#"["query.wag_speed", 0, 0]"#, ["Loaded molang_name"; 3])]
#[case::unset_variable(r#"["variable.wag", 0, 0]"#, ["Loaded molang_name"; 3])]
#[case::query_in_condition(r#"["query.is_on_fire ? 1 : 0", 0, 0]"#, ["Loaded", "Loaded molang_meaning", "Loaded"])]
fn each_profile_has_its_own_verdict(#[case] keys: &str, #[case] expected: [&str; 3]) {
    assert_eq!(Profile::ALL.map(|profile| verdict(&channel("position", keys, profile).report)), expected);
}

#[rstest]
#[case::odd_loop(r#""loop": "Loop""#, ["Loaded loop_value"; 2])]
#[case::speed(r#""anim_time_update": "q.anim_time + q.delta_time * 2""#, ["Loaded ignored"; 2])]
#[case::usual_speed(r#""anim_time_update": "q.anim_time + q.delta_time""#, ["Loaded"; 2])]
#[case::speed_with_open_bracket(r#""anim_time_update": "(q.anim_time""#, ["Loaded molang_parentheses"; 2])]
#[case::misspelt_channel(r#""bones": {"tail": {"Rotation": [1, 2, 3]}}"#, ["Loaded ignored"; 2])]
#[case::two_sounds(r#""sound_effects": {"1": [{"effect": "a"}, {"effect": "b"}]}"#, ["AnimationDropped effect_keyframe!", "FileRejected effect_keyframe!"])]
#[case::lone_instruction(r#""timeline": {"0.25": "bite;"}"#, ["Loaded"; 2])]
#[case::two_instructions(r#""timeline": {"0.25": ["bite;", "shake;"]}"#, ["Loaded", "FileRejected effect_keyframe!"])]
fn settings_and_effects(#[case] clip: &str, #[case] expected: [&str; 2]) {
    assert_eq!(
        [Gl4, Gl5].map(|profile| verdict(&Animations::check(&file(clip), game(profile)).report)),
        expected
    );
}

#[rstest]
fn what_people_wrongly_suspect_plays_without_a_finding(#[values(Gl4, Gl5, Gl4For1201)] profile: Profile) {
    let eased = channel(
        "rotation",
        r#"{"0": {"vector": [0, 0, 0]}, "2": {"vector": [90, 0, 0], "easing": "easeInQuart"}}"#,
        profile,
    );
    assert_eq!((ids(&eased.report).as_str(), played(&eased, Channel::Rotation, 1.0)[0]), ("", 5.625));

    let held =
        channel("position", r#"{"0": [0, 2, 0], "1.5": {"pre": [0, 2, 0], "post": [0, 7, 0]}}"#, profile);
    assert_eq!(
        (ids(&held.report).as_str(), [0.75, 1.75].map(|time| played(&held, Channel::Position, time)[1])),
        ("", [2.0, 7.0])
    );

    let wrapped = channel("position", r#"{"0": {"vector": [3, 1, 2]}, "2": {"vector": [5, 5, 4]}}"#, profile);
    assert_eq!(
        (ids(&wrapped.report).as_str(), played(&wrapped, Channel::Position, 1.0)),
        ("", [4.0, 3.0, 3.0])
    );
}

#[test]
fn a_bracketed_condition_is_fine_until_geckolib_5_overlooks_its_query() {
    let blink = r#"[1, "(math.mod(query.anim_time,1)>=0.5)?0.25:1", 1]"#;
    assert_eq!(ids(&channel("scale", blink, Gl4).report), "");
    let overlooked = channel("scale", blink, Gl5).report;
    assert_eq!(ids(&overlooked), "molang_meaning playback");
    let repair = overlooked.diagnostics[0].repair.split('`').nth(1).unwrap();
    assert_eq!(ids(&channel("scale", &format!("[1, {repair:?}, 1]"), Gl5).report), "", "{repair}");
}

#[rstest]
#[case("query.anim_time * 4 > 2 ? 30 : 0", "(query.anim_time * 4) > 2")]
#[case("query.anim_time * .5", "query.anim_time * 0.5")]
#[case("math.asin(query.anim_time / 2)", "math.atan2(")]
#[case("math.sign(query.anim_time - 1)", "> 0")]
#[case("45 * 2", "number 90")]
fn molang_comes_with_its_repair(#[case] text: &str, #[case] repair: &str) {
    assert_says(&channel("rotation", &format!("[{text:?}, 0, 0]"), Gl4).report, &[text, repair]);
}

#[rstest]
#[case(
    Gl4,
    r#"{"vector": [100, 0, 0], "easing": "step"}"#,
    "At 0.94 s, rotation x of \"tail\" is 0 in the game and 40 in the preview."
)]
#[case(Gl5, r#"{"vector": [0, 100, 0], "easing": "easeInQuint"}"#, "as easeInQuart")]
#[case(Gl4, r#"{"pre": [0, 0, 100], "post": [0, 0, 0], "easing": "easeInCubic"}"#, "ignores an easing")]
#[case(Gl4, r#"{"vector": [100, 0, 0], "easing": "bezier", "left_time": [-1, 0, 0]}"#, "Bézier")]
#[case(Gl5, r#"{"post": [100, 0, 0], "lerp_mode": "catmullrom"}"#, "`vector` beside `lerp_mode`")]
#[case(Gl4, r#"{"vector": [100, 0, 0], "lerp_mode": "catmullrom"}"#, "has `post`")]
#[case(Gl4, r#"{"post": ["50 + query.anim_time", 0, 0], "lerp_mode": "catmullrom"}"#, "degrees and radians")]
fn a_departure_from_the_preview_is_explained(
    #[case] profile: Profile,
    #[case] last: &str,
    #[case] expected: &str,
) {
    let report = channel("rotation", &format!(r#"{{"0": [0, 0, 0], "2": {last}}}"#), profile).report;
    assert_eq!(
        (ids(&report).as_str(), report.diagnostics[0].target.as_deref()),
        ("playback", Some("wag/tail/rotation"))
    );
    assert_says(&report, &[expected]);
}

#[test]
fn only_geckolib_4_lets_time_run_during_a_hold() {
    let text = file(
        r#""loop": "hold_on_last_frame", "bones": {"tail": {"rotation": ["query.anim_time * 45", 0, 0]}}"#,
    );
    assert_says(&Animations::check(&text, game(Gl4)).report, &["lets time run on"]);
    assert_eq!(ids(&Animations::check(&text, game(Gl5)).report), "");
}

#[test]
fn animated_bones_are_looked_up_exactly() {
    let mut file = channel("scale", "2", Gl4);
    file.hold_against(Some(&["tail".into()]));
    assert_eq!(ids(&file.report), "");
    file.hold_against(Some(&["Tail".into()]));
    assert_says(&file.report, &["no bone \"tail\"", "Did you mean \"Tail\"?"]);
}

#[test]
fn an_export_names_only_what_stops_a_clip() {
    let text =
        file(r#""loop": 1, "bones": {"tail": {"scale": ["1 +", "2 +", "3 +"], "position": ["4 +", 0, 0]}}"#);
    let lines = load_errors(bbmcp_assets::AssetKind::Animations, &text, Game::default());
    assert!(
        lines[0].starts_with("Error at wag/tail/position (geckolib_animation_molang_syntax, gl4)"),
        "{lines:?}"
    );
    assert_eq!(lines[3..], ["There are 4 such errors in all; validation lists them."]);
}

#[rstest]
#[case("1.19.4", Gl4For1201, "version_unverified")]
#[case("1.20.1", Gl4For1201, "")]
#[case("1.20.4", Gl4For1201, "version_unverified")]
#[case("1.21.1", Gl4, "")]
#[case("1.21.8", Gl4, "version_unverified")]
#[case("1.21.11", Gl5, "")]
#[case("27.1", Gl5, "version_unverified")]
fn the_version_picks_the_profile(#[case] version: &str, #[case] profile: Profile, #[case] expected: &str) {
    let game = minecraft(version);
    assert_eq!((game.profile(), ids(&game.coverage(true)).as_str()), (profile, expected));
}
