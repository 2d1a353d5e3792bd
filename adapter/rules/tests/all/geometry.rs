use bbmcp_assets::{AssetKind, Place};
use bbmcp_rules::{Geometry, Profile::*, Report, check_place, file_text};
use rstest::rstest;

use crate::{assert_says, game, ids, minecraft, verdict};

fn model(bones: &str) -> String {
    let description = r#""description": {"texture_width": 32, "texture_height": 16}"#;
    format!(
        r#"{{"format_version": "1.12.0", "minecraft:geometry": [{{{description}, "bones": [{bones}]}}]}}"#
    )
    .replace("PIVOT", r#""pivot": [0, 1, 0]"#)
}

fn verdicts(text: &str) -> [String; 2] {
    [Gl4, Gl5].map(|profile| verdict(&Geometry::check(text, game(profile)).report))
}

fn check(text: &str) -> Report {
    Geometry::check(text, game(Gl4)).report
}

const SHELL: &str = r#"{"name": "shell", PIVOT}"#;

#[rstest]
#[case::sound(SHELL, ["Loaded"; 2])]
#[case::no_pivot(r#"{"name": "shell"}"#, ["FileRejected geometry_value!", "Loaded"])]
#[case::no_name("{PIVOT}", ["Loaded geometry_envelope", "FileRejected geometry_envelope!"])]
#[case::own_parent(r#"{"name": "shell", "parent": "shell", PIVOT}"#, ["FileRejected missing_bone_parent!"; 2])]
#[case::circle_is_never_built(r#"{"name": "a", "parent": "b"}, {"name": "b", "parent": "a"}"#, ["Loaded missing_bone_parent! missing_bone_parent!"; 2])]
#[case::circle_through_a_repeated_name(
    r#"{"name": "a", PIVOT}, {"name": "b", "parent": "a", PIVOT}, {"name": "a", "parent": "b", PIVOT}"#,
    ["Loaded duplicate_bone_names! missing_bone_parent! missing_bone_parent!", "FileRejected duplicate_bone_names! missing_bone_parent!"]
)]
#[case::names_differ_in_case(r#"{"name": "a", PIVOT}, {"name": "A", PIVOT}"#, ["Loaded duplicate_bone_names"; 2])]
#[case::mirrored_bone(r#"{"name": "a", PIVOT, "mirror": true, "cubes": [{"size": [1, 1, 1], "uv": [0, 0]}]}"#, ["Loaded geometry_ignored", "Loaded"])]
#[case::face_without_size(r#"{"name": "a", PIVOT, "cubes": [{"size": [1, 1, 1], "uv": {"up": {"uv": [0, 0]}}}]}"#, ["Loaded geometry_value", "FileRejected geometry_value!"])]
#[case::mesh(r#"{"name": "a", PIVOT, "poly_mesh": {"positions": [[0, 0, 0]], "polys": [[[0, 0, 0], [0, 0, 0], [0, 0, 0]]]}}"#, ["FileRejected geometry_value!"; 2])]
fn bones_and_their_cubes(#[case] bones: &str, #[case] expected: [&str; 2]) {
    assert_eq!(verdicts(&model(bones)), expected);
}

#[test]
fn an_absent_parent_is_named_with_its_child() {
    let report = check(&model(&format!(r#"{SHELL}, {{"name": "claw", "parent": "Shell", PIVOT}}"#)));
    assert_eq!(verdict(&report), "FileRejected missing_bone_parent!");
    assert_says(&report, &["\"claw\"", "parent \"Shell\"", "Did you mean \"shell\"?"]);
}

#[test]
fn a_newer_format_is_news_only_to_geckolib_4() {
    let text = model(SHELL).replace("1.12.0", "1.21.0");
    assert_eq!(verdicts(&text), ["Loaded format_version", "Loaded"]);
    assert_says(&check(&text), &["Only GeckoLib 5", "older GeckoLib 4 releases crash"]);
}

#[test]
fn a_thin_box_is_named_with_its_repair() {
    let cubes = r#"{"size": [4, 0, 4], "uv": [0, 0]}, {"size": [3, 0.75, 3], "uv": [0, 4]}"#;
    let report = check(&model(&format!(r#"{{"name": "fin", PIVOT, "cubes": [{cubes}]}}"#)));
    assert_eq!(ids(&report), "thin_box_uv");
    assert_says(&report, &["Cube 2 of the bone \"fin\"", "per-face UV"]);
}

#[rstest]
#[case([32, 16], "")]
#[case([128, 64], "")]
#[case([64, 96], "")]
#[case([48, 24], "texture_size_mismatch")]
#[case([32, 24], "texture_size_mismatch")]
#[case([16, 8], "texture_size_mismatch")]
fn a_texture_is_a_whole_multiple_with_any_number_of_frames(#[case] pixels: [u32; 2], #[case] expected: &str) {
    let mut geometry = Geometry::check(&model(SHELL), game(Gl4));
    geometry.hold_against_texture("crab.png", pixels);
    assert_eq!(ids(&geometry.report), expected);
}

#[rstest]
#[case("\"bones\"", "/* legs */ \"bones\"", "a comment")]
#[case("0]}]", "0]},]", "a trailing comma")]
#[case("\"shell\"", "'shell'", "single or curly quotes")]
#[case("32", "032", "no number")]
#[case("32", "32.", "no number")]
#[case("32,", "32", "a comma")]
#[case("shell", "sh\\ell", "backslash")]
#[case("]}]}]}", "]}]}]", "ends too early")]
fn strict_json_names_the_cause(#[case] from: &str, #[case] to: &str, #[case] cause: &str) {
    let report = check(&model(SHELL).replace(from, to));
    assert_eq!(verdict(&report), "FileRejected json_syntax!");
    assert_says(&report, &[cause]);
}

#[test]
fn what_the_games_reader_lets_pass() {
    let saved =
        format!("\u{FEFF}{}\r\n}} // old copy", model(SHELL).replace(", ", ",\r\n").replace("32", "3.2E1"));
    assert_eq!(verdicts(&file_text(saved.as_bytes())), ["Loaded"; 2]);
    let escaped = Geometry::check(&model(SHELL).replace("shell", r"\u00e9\ud83e\udd80\/"), game(Gl4));
    assert_eq!(escaped.bones.unwrap(), ["é🦀/"]);
    let repeated = Geometry::check(&model(r#"{"name": "old", PIVOT, "name": "new"}"#), game(Gl4));
    assert_eq!(
        (ids(&repeated.report).as_str(), repeated.bones.unwrap()),
        ("json_duplicate_key", vec!["new".to_owned()])
    );
}

#[rstest]
#[case("m/geo/crab.geo.json", "1.21.1", "Loaded")]
#[case("m/geo/crab.geo.json", "1.21.5", "Loaded file_location!")]
#[case("m/geckolib/models/crab.geo.json", "1.21.4", "Loaded file_location!")]
#[case("m/geckolib/models/crab.json", "26.1", "Loaded")]
#[case("m/geo/crab.json", "1.21.1", "Loaded file_location")]
#[case("m/animations/crab.geo.json", "1.21.1", "FileRejected file_location!")]
#[case("m/models/entity/crab.geo.json", "1.21.1", "Loaded file_location!")]
#[case("m/geo/Crab.geo.json", "1.21.1", "Loaded file_location!")]
fn folders_follow_the_version(#[case] path: &str, #[case] version: &str, #[case] expected: &str) {
    assert_eq!(
        verdict(&check_place(Place::new("", path).unwrap(), AssetKind::Geometry, minecraft(version), None)),
        expected
    );
}
