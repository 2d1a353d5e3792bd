use bbmcp_formats::{
    animation,
    layout::Json,
    parse_json,
    write_back::{patch, write_back},
};
use proptest::prelude::*;
use rstest::rstest;
use serde_json::{Value, json};

use crate::{counter, seeded};

fn export(value: &Value) -> String {
    Json::from(value).text()
}

#[rstest]
#[case::number_spelling("{\"a\": [1.50, 2e0, 3]}", json!({"a": [1.5, 2, 4]}), "{\"a\": [1.50, 2e0, 4]}")]
#[case::minified("{\"a\":[1],\"c\":2}", json!({"a": [1], "b": {"d": [1, 2]}, "c": 2}), "{\"a\":[1],\"b\":{\"d\":[1,2]},\"c\":2}")]
#[case::first_goes("{ \"a\": 1, \"b\": 2 }", json!({"b": 2}), "{ \"b\": 2 }")]
#[case::remark_stays_with_its_line("{\r\n  \"a\": 1 // one\r\n}", json!({"a": 1, "b": 2}), "{\r\n  \"a\": 1, // one\r\n  \"b\": 2\r\n}")]
#[case::remark_goes_with_its_line("{\n \"a\": 1, // one\n // two\n \"b\": 2,\n \"c\": 3\n}", json!({"a": 1, "c": 3}), "{\n \"a\": 1, // one\n \"c\": 3\n}")]
#[case::like_its_siblings("[\n  { \"x\": 1 },\n  { \"x\": 3 }\n]", json!([{"x": 1}, {"x": 2}, {"x": 3}]), "[\n  { \"x\": 1 },\n  { \"x\": 2 },\n  { \"x\": 3 }\n]")]
fn only_the_edit_changes(#[case] original: &str, #[case] now: Value, #[case] expected: &str) {
    let before = export(&parse_json(original.as_bytes()).unwrap());
    assert_eq!(patch(original, &before, &export(&now)).unwrap(), expected);
}

#[test]
fn a_keyframe_in_another_spelling_is_respelled_only_when_it_changes() {
    let file = |first: &str| {
        format!(
            r#"{{"animations": {{"c": {{"bones": {{"a": {{"scale": {{"0": {first}, "1": {{"post": [2, 2, 2]}}}}}}}}}}}}}}"#
        )
    };
    let exported = |text: &str| {
        let read = animation::read(&parse_json(text.as_bytes()).unwrap(), &mut counter()).unwrap();
        animation::write(&read.clips, &read.encoding)
    };
    let original = file(r#"{"post": [1, 1, 1], "note": "mine"}"#);
    let now = exported(&file(r#"{"pre": [1, 1, 1], "post": [5, 5, 5]}"#));
    let written =
        write_back(&Default::default(), &original, exported(&original).as_str().into(), now.as_str().into())
            .unwrap();
    assert_eq!(written, file(r#"{"pre": [1, 1, 1], "post": [5, 5, 5], "note": "mine"}"#));
}

#[rstest]
#[case(r#""head": {"scale": [N, 1, 1]}, "Head": {"scale": 7}"#)]
#[case(r#""Head": {"scale": 7}, "head": {"scale": [N, 1, 1]}"#)]
fn of_two_spellings_of_a_bone_the_one_that_was_opened_is_edited(#[case] bones: &str) {
    let file =
        |bones: &str, x| format!(r#"{{"animations": {{"c": {{"bones": {{{bones}}}}}}}}}"#).replace('N', x);
    let [before, now] = ["2", "3"].map(|x| {
        let opened = parse_json(file(r#""head": {"scale": [N, 1, 1]}"#, x).as_bytes()).unwrap();
        let read = animation::read(&opened, &mut counter()).unwrap();
        animation::write(&read.clips, &read.encoding)
    });
    let written =
        write_back(&Default::default(), &file(bones, "2"), before.as_str().into(), now.as_str().into());
    assert_eq!(written, Some(file(bones, "3")));
}

fn document() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![(0..3).prop_map(Value::from), "[a/,\"]{0,2}".prop_map(Value::from)];
    leaf.prop_recursive(3, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec(("name|from|a|A|0.5|1", inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..seeded() })]

    #[test]
    fn any_document_can_be_turned_into_any_other(before in document(), now in document(), manner in 0..3) {
        let (before, now) = (json!([before]), json!([now]));
        let original = match manner {
            0 => before.to_string(),
            1 => format!("{before:#}").replace('\n', " // ],\r\n"),
            _ => export(&before).replace(", ", " /* , */ , // \n"),
        };
        let written = patch(&original, &export(&before), &export(&now)).unwrap();
        prop_assert_eq!(parse_json(written.as_bytes()), Ok(now), "{}", written);
    }
}
