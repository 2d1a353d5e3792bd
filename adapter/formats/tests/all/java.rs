use bbmcp_formats::java;
use bbmcp_protocol::{Side, Texture};
use rstest::rstest;
use serde_json::json;

use crate::counter;

#[rstest]
fn an_id_survives_as_a_textures_name(
    #[values("mod:block/a", "a", "mod:a.b/c.de", "#all", "#a.bc", "/a", ":a", "C:/x/y", "mod:ü/é")] id: &str,
) {
    let mut texture = Texture::default();
    java::set_link(&mut texture, id);
    assert_eq!(java::link(&texture), id);
}

#[test]
fn references_are_followed_to_their_end_or_left_alone() {
    let textures =
        json!({"a": "#b", "b": "#c", "c": "m:x", "d": "#e", "e": "#d", "f": "#g", "particle": "#a"});
    let read = java::read(&json!({"textures": textures}), &mut counter()).unwrap();
    let links: Vec<_> = read.project.textures.iter().map(java::link).collect();
    assert_eq!(links, ["m:x", "m:x", "m:x", "#e", "#d", "#g"]);
    assert_eq!((read.notes.warnings.len(), read.project.textures[0].particle), (3, true));
}

#[test]
fn uvs_are_scaled_to_the_texture_size() {
    let element =
        json!({"from": [0, 0, 0], "to": [4, 8, 2], "faces": {"south": {}, "up": {"uv": [1, 1, 2, 2]}}});
    let model = json!({"texture_size": [32, 64], "elements": [element]});
    let cube = java::read(&model, &mut counter()).unwrap().project.cubes.remove(0);
    assert_eq!(
        [Side::South, Side::Up].map(|side| cube.face(side).uv),
        [[0.0, 32.0, 8.0, 64.0], [2.0, 4.0, 4.0, 8.0]]
    );
}
