use bbmcp_formats::{
    merge::{History, Merged, Versions, merge_json},
    parse_json,
};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::seeded;

fn merged(base: &str, mine: &str, disk: &str) -> Merged<String> {
    merge_json(Versions { first: base, last: base, mine, disk }, &History::default(), None).unwrap()
}

/// One bone, whose cubes are told apart by their size.
fn geometry(cubes: &[(u32, u32, u32)]) -> String {
    let cube = |&(size, y, v): &(u32, u32, u32)| json!({"origin": [size, y, 0], "size": [size, 1, 1], "uv": [size, v]});
    json!({"minecraft:geometry": [{"bones": [{"name": "body", "cubes": Vec::from_iter(cubes.iter().map(cube))}]}]}).to_string()
}

fn value(text: &str) -> Value {
    parse_json(text.as_bytes()).unwrap()
}

#[test]
fn a_cube_that_one_deleted_and_the_other_moved_is_a_conflict() {
    let [a, b] = [(1, 0, 0), (2, 0, 0)];
    let outcome = merged(&geometry(&[a, b]), &geometry(&[a]), &geometry(&[a, (2, 5, 0)]));
    assert_eq!(outcome.conflicts, ["minecraft:geometry.0.bones.body.cubes.1"]);
}

#[test]
fn another_spelling_on_disk_is_no_change_and_stays() {
    let clip = |keys: &str| {
        format!("{{\"animations\": {{\"a\": {{\"bones\": {{\"b\": {{\"rotation\": {{{keys}}}}}}}}}}}}}")
    };
    let base = clip(r#""0": [0, 0, 0], "1": [5, 0, 0]"#);
    let mine = clip(r#""0": [0, 0, 0], "0.5": [3, 0, 0], "1": [6, 0, 0]"#);
    let disk = clip(r#""0.0": {"vector": [0.0, 0, 0]}, /* end */ "1.0": {"vector": [5, 0, 0]}"#);
    let Merged { content, kept, conflicts } = merged(&base, &mine, &disk);
    assert!(
        kept.is_empty()
            && conflicts.is_empty()
            && content.contains("[0.0, 0, 0]")
            && content.contains("/* end */")
    );
    let keys = value(&content)["animations"]["a"]["bones"]["b"]["rotation"].to_string();
    assert_eq!(keys, r#"{"0.0":{"vector":[0.0,0,0]},"0.5":[3,0,0],"1.0":[6,0,0]}"#);
}

proptest! {
    #![proptest_config(seeded())]

    /// Each cube is left, moved by me, given other UVs by them, both, deleted by either, or new on one side.
    #[test]
    fn edits_of_different_parts_all_arrive(fates in prop::collection::vec(0..8u32, 1..12)) {
        let mut versions: [Vec<_>; 4] = Default::default();
        for (size, fate) in (1..).zip(&fates) {
            let (y, v) = (u32::from(matches!(fate, 1 | 3)), u32::from(matches!(fate, 2 | 3)));
            let cubes = [(size, 0, 0), (size, y, 0), (size, 0, v), (size, y, v)];
            let absent: &[usize] = match fate { 4 => &[1, 3], 5 => &[2, 3], 6 => &[0, 2], 7 => &[0, 1], _ => &[] };
            (0..4).filter(|side| !absent.contains(side)).for_each(|side| versions[side].push(cubes[side]));
        }
        let [base, mine, disk, wanted] = versions.map(|cubes| geometry(&cubes));
        let outcome = merged(&base, &mine, &disk);
        let sorted = |text: &str| {
            let mut cubes = value(text)["minecraft:geometry"][0]["bones"][0]["cubes"].as_array().unwrap().clone();
            cubes.sort_by_key(|cube| cube["size"][0].as_u64());
            cubes
        };
        prop_assert!(outcome.conflicts.is_empty(), "{:?}", outcome.conflicts);
        prop_assert_eq!(sorted(&outcome.content), sorted(&wanted));
    }
}
