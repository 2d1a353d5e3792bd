//! The rules that every editing tool stands on.

use bbmcp_modelling::{Draft, Joint, Mapping, Picture, Shape, reading::Whole};
use bbmcp_protocol::ErrorCode::{FormatUnsupported, InvalidParams, NotFound};
use bbmcp_protocol::{AutoUv, Binary, Edit, Error, NodeKind, Side, limits};
use bbmcp_scene::encode_png;
use image::RgbaImage;
use rstest::rstest;
use serde_json::{Value, json};

use crate::project::{Project, assert_refused};

fn cube(fields: Value) -> Value {
    let mut cube = json!({"op": "cube", "name": "a", "from": [0, 0, 0], "to": [4, 2, 6]});
    cube.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    json!([cube])
}

fn map(project: &mut Project, mapping: Mapping) -> Result<(), Error> {
    project.change(|draft| draft.set_mapping(draft.find("uuid", "a", &[NodeKind::Cube])?, &mapping)).map(drop)
}

fn picture(path: Option<&str>) -> Picture {
    Picture::new(Binary::encode(encode_png(&RgbaImage::new(16, 16))), path.map(str::to_owned), "source")
        .unwrap()
}

#[test]
fn auto_uv_follows_the_shape_until_uvs_are_set() {
    let mut project = Project::java().with(cube(json!({})));
    let uvs =
        |project: &Project| [Side::North, Side::East, Side::Up].map(|side| project.cube("a").face(side).uv);
    assert_eq!(uvs(&project), [[0., 0., 4., 2.], [0., 0., 6., 2.], [0., 0., 4., 6.]]);
    project.edit(json!([{"op": "cube", "target": "a", "to": [20, 2, 6]}])).unwrap();
    assert_eq!(uvs(&project)[0], [0., 0., 16., 2.]);
    map(&mut project, Mapping { faces: vec![(Side::Up, [1., 2., 3., 4.], Some(90))], ..Mapping::default() })
        .unwrap();
    project.edit(json!([{"op": "cube", "target": "a", "to": [1, 1, 1]}])).unwrap();
    assert_eq!(uvs(&project), [[0., 0., 16., 2.], [0., 0., 6., 2.], [1., 2., 3., 4.]]);
}

#[test]
fn auto_uv_keeps_a_flip_and_gives_a_flat_face_none() {
    let mut project = Project::java().with(cube(json!({})));
    project.model.cubes[0].face_mut(Side::North).uv = [12., 8., 8., 10.];
    project.model.cubes[0].face_mut(Side::South).uv = [8., 8., 8., 10.];
    project.edit(json!([{"op": "cube", "target": "a", "to": [5, 3, 6]}])).unwrap();
    let uvs = [Side::North, Side::South].map(|side| project.cube("a").face(side).uv);
    assert_eq!(uvs, [[12., 8., 7., 11.], [8., 8., 13., 11.]]);
}

#[test]
fn auto_uv_by_position_moves_with_the_cube() {
    let mut project = Project::java().with(cube(json!({})));
    project.model.cubes[0].auto_uv = AutoUv::Position;
    project.edit(json!([{"op": "move", "target": "a", "by": [1, 2, 3]}])).unwrap();
    let uvs = project.cube("a").faces.clone().map(|face| face.uv);
    let expected =
        [[11, 12, 15, 14], [7, 12, 13, 14], [1, 12, 5, 14], [3, 12, 9, 14], [1, 3, 5, 9], [1, 7, 5, 13]];
    assert_eq!(uvs, expected.map(|uv| uv.map(f64::from)));
}

#[test]
fn the_uv_mode_is_judged_after_box_uv() {
    let mut project = Project::java().with(cube(json!({})));
    let offset = Mapping { uv_offset: Some([2.0, 2.0]), ..Mapping::default() };
    assert_refused(map(&mut project, offset.clone()), InvalidParams, "uv_offset: Needs box UV");
    map(&mut project, Mapping { box_uv: Some(true), ..offset }).unwrap();
    let faces = Mapping { faces: vec![(Side::Up, [0.0; 4], Some(90))], ..Mapping::default() };
    assert_refused(map(&mut project, faces.clone()), InvalidParams, "faces: Needs per-face UV");
    project.model.features.uv_rotation = false;
    assert_refused(
        map(&mut project, Mapping { box_uv: Some(false), ..faces }),
        FormatUnsupported,
        "UV rotation",
    );
    map(&mut project, Mapping { box_uv: Some(false), ..Mapping::default() }).unwrap();
    assert_eq!(project.cube("a").face(Side::North).uv, [8., 8., 12., 10.], "the box's layout stays");
    project.model.features.optional_box_uv = false;
    assert_refused(project.edit(cube(json!({"box_uv": true}))), FormatUnsupported, "UV mode");
}

#[rstest]
#[case([0.0, 22.5, 0.0], None, "1.9.0")]
#[case([10.0, 0.0, 0.0], Some("1.21.6"), "1.21.6")]
#[case([10.0, 0.0, 10.0], Some("1.21.11"), "1.21.11")]
fn an_angle_raises_the_export_rules_and_is_reported(
    #[case] rotation: [f64; 3],
    #[case] needs: Option<&str>,
    #[case] rules: &str,
) {
    let mut project = Project::java();
    project.model.settings.java_block_version = "1.9.0".into();
    project.edit(cube(json!({"rotation": rotation}))).unwrap();
    let later = project.edit(cube(json!({"name": "plain"}))).unwrap();
    assert_eq!(
        (later.requires_minecraft.as_deref(), &*project.model.settings.java_block_version),
        (needs, rules)
    );
}

#[rstest]
#[case(json!({"rotation": [10, 0, 0]}), "needs Minecraft 1.21.6 or later, not 1.20.1")]
#[case(json!({"light_emission": 3}), "light emission needs Minecraft 1.21.2")]
#[case(json!({"to": [33, 1, 1]}), "to reaches 33,")]
#[case(json!({"from": [-16, 0, 0], "inflate": 0.5}), "from reaches -16.5 with inflate")]
fn what_the_game_cannot_load_is_refused(#[case] fields: Value, #[case] words: &str) {
    let mut project = Project::java().with(json!([{"op": "model", "minecraft_version": "1.20.1"}]));
    assert_refused(project.edit(cube(fields)), InvalidParams, words);
}

#[test]
fn a_fault_that_a_model_came_with_does_not_block_other_edits() {
    let mut project = Project::java().with(cube(json!({"rotation": [10, 0, 0]})));
    assert_refused(
        project.edit(json!([{"op": "model", "minecraft_version": "1.20.1"}])),
        InvalidParams,
        "In \"a\"",
    );
    project.model.settings.minecraft_version = "1.20.1".into();
    project.model.cubes[0].to[0] = 40.0;
    project.edit(json!([{"op": "cube", "target": "a", "name": "b", "pivot": [1, 1, 1]}])).unwrap();
}

#[test]
fn only_what_changed_is_sent() {
    let mut project = Project::geckolib().with(cube(json!({}))).with(cube(json!({"name": "b"})));
    assert_eq!(project.model.cubes.iter().map(|cube| cube.color).collect::<Vec<_>>(), [0, 1]);
    let there_and_back = json!([{"op": "move", "target": "*", "by": [0.1, 0, 0]}, {"op": "move", "target": "a", "by": [-0.1, 0, 0]}]);
    let edits = project.edit(there_and_back).unwrap().edits;
    assert!(matches!(&edits[..], [Edit::PutCube(cube)] if cube.name == "b"), "{edits:?}");
}

#[test]
fn bones_have_unique_names_and_no_cycles() {
    let bones = json!([{"op": "bone", "name": "body"}, {"op": "bone", "name": "head", "parent": "body"}]);
    let mut project = Project::geckolib().with(bones.clone());
    assert_refused(
        project.edit(json!([{"op": "bone", "name": "HEAD"}])),
        InvalidParams,
        "The bone \"head\" exists",
    );
    assert_refused(
        project.edit(json!([{"op": "bone", "target": "body", "parent": "head"}])),
        InvalidParams,
        "lies inside it",
    );
    project.edit(json!([{"op": "bone", "target": "head", "name": "Head", "parent": ""}])).unwrap();
    assert_eq!(project.tree(), "body() Head()");

    let mut java = Project::java().with(bones).with(json!([{"op": "bone", "name": "head"}]));
    assert_refused(
        java.edit(json!([{"op": "delete", "target": "head"}])),
        InvalidParams,
        "2 elements are named",
    );
    assert_refused(
        java.edit(json!([{"op": "delete", "target": "tail"}])),
        NotFound,
        "edits.0.target: No element",
    );
    assert_refused(
        java.edit(json!([{"op": "bone", "target": "body", "rotation": [1, 0, 0]}])),
        FormatUnsupported,
        "rotated groups",
    );
}

#[test]
fn nesting_and_element_counts_are_bounded() {
    let nest = |draft: &mut Draft<Whole>, depth| {
        (0..depth).try_fold(None, |parent, level| {
            draft.add_group(format!("g{level}"), parent, Joint::default()).map(Some)
        })
    };
    let mut project = Project::java();
    assert_refused(
        project.change(|draft| nest(draft, limits::MAX_GROUP_DEPTH + 1)),
        InvalidParams,
        "at most 128 deep",
    );
    project.change(|draft| nest(draft, limits::MAX_GROUP_DEPTH)).unwrap();
    let deeper = json!([{"op": "bone", "name": "top"}, {"op": "move", "target": "g0", "parent": "top"}]);
    assert_refused(project.edit(deeper), InvalidParams, "at most 128 deep");
    project.model.counts.cubes = limits::MAX_ELEMENTS;
    let add =
        |draft: &mut Draft<Whole>| draft.add_cube("a".into(), None, Shape::default(), &Mapping::default());
    assert_refused(project.change(add), InvalidParams, "at most 50000");
}

#[test]
fn children_that_are_kept_take_their_groups_place() {
    let inner = json!([{"op": "bone", "name": "g", "from": [0, 0, 0], "to": [1, 1, 1]}, {"op": "bone", "name": "h", "parent": "g"}]);
    let mut project = Project::java().with(cube(json!({}))).with(inner).with(cube(json!({"name": "z"})));
    project.change(|draft| draft.dissolve(draft.find("uuid", "g", &[NodeKind::Group])?)).unwrap();
    assert_eq!(project.tree(), "a g h() z");
}

#[test]
fn rescaling_needs_a_square_multiple() {
    let mut project = Project::java()
        .with(cube(json!({})))
        .with(cube(json!({"name": "b", "box_uv": true, "uv_offset": [3, 5]})));
    for size in [[16, 16], [24, 24], [32, 16]] {
        let error = project.change(|draft| draft.rescale_resolution(size)).unwrap_err();
        assert_eq!(error.details.as_deref(), Some(&json!({"current": [16, 16], "requested": size})));
    }
    project.change(|draft| draft.rescale_resolution([8, 8])).unwrap();
    assert_eq!((project.cube("a").faces[0].uv, project.cube("b").uv_offset), ([0., 0., 2., 1.], [1., 2.]));
}

#[test]
fn a_file_gives_its_texture_an_id_and_the_first_one_makes_particles() {
    let mut project = Project::java();
    for path in ["/m/assets/other/src/assets/shop/textures/block/wood/oak.png", "/m/loose.png"] {
        project.change(|draft| Ok(draft.add_texture(None, picture(Some(path))))).unwrap();
    }
    let summary =
        project.model.textures.iter().map(|it| (&*it.id, bbmcp_formats::java::link(it), it.particle));
    assert_eq!(
        summary.collect::<Vec<_>>(),
        [("0", "shop:block/wood/oak".into(), true), ("1", "block/loose".into(), false)]
    );
}

#[test]
fn the_texture_assigned_last_is_the_one_shown() {
    let mut project = Project::geckolib().with(cube(json!({})));
    for _ in 0..2 {
        let assign = |draft: &mut Draft<Whole>| {
            let texture = draft.add_texture(None, picture(None));
            draft.apply_texture(&texture, &draft.editable_cubes(), None);
            Ok(())
        };
        project.change(assign).unwrap();
    }
    assert_eq!(project.model.textures.iter().map(|it| it.shown).collect::<Vec<_>>(), [false, true]);
    project.edit(cube(json!({"name": "b"}))).unwrap();
    assert_eq!(project.cube("b").faces[0].texture.as_ref(), Some(&project.model.textures[1].uuid));
}

#[rstest]
#[case("iVBORw0KGgo=", "Must start with data:")]
#[case("data:image/png;base64,!!", "not valid base64")]
#[case("data:image/png;base64,aGVsbG8=", "not a readable PNG")]
fn what_is_no_image_is_refused(#[case] url: &str, #[case] words: &str) {
    assert_refused(Picture::from_data_url(url, "source"), InvalidParams, words);
}

#[rstest]
#[case::lifted(json!({"op": "move", "target": "a", "by": [0, 1, 0]}), "a", "n..w..")]
#[case::moved_inside(json!({"op": "move", "target": "a", "by": [1, 1, 1]}), "a", "......")]
#[case::pushed_out(json!({"op": "move", "target": "a", "by": [0, -1, 0]}), "a", "......")]
#[case::taller(json!({"op": "cube", "target": "a", "to": [4, 9, 6]}), "a", "n..w.d")]
#[case::inflated(json!({"op": "cube", "target": "a", "inflate": -0.5}), "a", "......")]
#[case::scaled(json!({"op": "scale", "target": "a", "scale": 0.5}), "a", "......")]
#[case::tilted(json!({"op": "rotate", "target": "a", "rotation": [22.5, 0, 0]}), "a", "......")]
#[case::turned_a_quarter(json!({"op": "rotate", "target": "a", "rotation": [0, 90, 0], "pivot": [8, 8, 8]}), "a", "..sw.d")]
#[case::turned_by_its_angle(json!({"op": "cube", "target": "a", "rotation": [0, 90, 0], "pivot": [8, 8, 8]}), "a", "w..s.d")]
#[case::copied(json!({"op": "duplicate", "target": "a", "by": [5, 0, 0]}), "a_2", "n....d")]
#[case::mirrored(json!({"op": "mirror", "target": "a"}), "a_mirrored", "ne...d")]
#[case::mirrored_inwards(json!({"op": "mirror", "target": "a", "pivot": [5, 0, 0]}), "a_mirrored", "n....d")]
fn a_moved_face_is_culled_only_where_a_neighbour_covers_it(
    #[case] edit: Value,
    #[case] name: &str,
    #[case] culled: &str,
) {
    let project = Project::java()
        .with(cube(json!({})))
        .with(json!([{"op": "faces", "cull": "auto"}]))
        .with(json!([edit]));
    assert_eq!(cullfaces(&project, name), culled);
}

/// The initial of each face's cullface, from north, east, south and west to up and down.
fn cullfaces(project: &Project, name: &str) -> String {
    project.cube(name).faces.iter().map(|face| face.cullface.map_or(".", |side| &side.name()[..1])).collect()
}

#[test]
fn a_cullface_that_was_chosen_stays_until_its_face_moves() {
    let inner = json!({"op": "faces", "faces": ["south"], "cull": "up"});
    let lift = json!({"op": "move", "target": "a", "by": [0, 1, 0]});
    let project =
        Project::java().with(cube(json!({}))).with(json!([{"op": "faces", "cull": "auto"}, lift, inner]));
    assert_eq!(cullfaces(&project, "a"), "n.uw..");
    let project = project.with(json!([{"op": "cube", "target": "a", "from": [0, 1, 2]}]));
    assert_eq!(cullfaces(&project, "a"), "..uw..");
}
