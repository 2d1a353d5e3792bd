//! Placing faces.

use bbmcp_modelling::{PackOptions, Which};
use bbmcp_protocol::ErrorCode::InvalidParams;
use bbmcp_protocol::Side;
use image::{Rgba, RgbaImage};
use rstest::rstest;
use serde_json::json;

use crate::project::{Project, assert_refused};

fn painted() -> Project {
    let mut project = Project::geckolib().with(json!([
        {"op": "cube", "name": "head", "from": [-2, 0, 0], "to": [2, 2, 3]},
        {"op": "cube", "name": "ear_left", "from": [-2, 2, 0], "to": [0, 3, 1]},
        {"op": "mirror", "target": "ear_left"},
    ]));
    let strokes = json!([
        {"op": "rect", "color": "#00f"},
        {"op": "grid", "target": "head", "rows": ["rg", ".r"]},
        {"op": "grid", "target": "ear_left", "rows": ["r"]},
    ]);
    project.paint(strokes).unwrap();
    project
}

#[test]
fn mirror_images_share_pixels_unless_told_not_to() {
    let mut project = painted();
    assert_eq!(project.cube("ear_left").uv_offset, project.cube("ear_right").uv_offset);
    assert_eq!(project.pack(&Which::All, PackOptions::default()).unwrap().shared_faces, 6);
    assert_eq!(
        project
            .pack(&Which::All, PackOptions { share: false, ..PackOptions::default() })
            .unwrap()
            .shared_faces,
        0
    );
    assert_eq!([project.rows("ear_left", Side::North), project.rows("ear_right", Side::North)], ["rb", "br"]);
}

#[test]
fn new_cubes_find_room_and_the_rest_stay() {
    let mut project =
        painted().with(json!([{"op": "cube", "name": "body", "from": [0, 0, 0], "to": [9, 9, 9]}]));
    let (head, old) = (project.cube("head").clone(), project.images.values().next().unwrap().clone());
    let report = project.pack(&Which::New, PackOptions::default()).unwrap();
    assert_eq!((report.placed, report.size, report.resolution), (1, [64, 32], [64, 32]));
    assert_eq!(project.cube("head"), &head);
    let new = project.images.values().next().unwrap();
    assert!(old.enumerate_pixels().all(|(x, y, pixel)| pixel[3] == 0 || new.get_pixel(x, y) == pixel));
}

#[test]
fn a_side_under_one_unit_gets_pixels() {
    let mut project = Project::geckolib().with(json!([
        {"op": "cube", "name": "whisker", "from": [0, 0, 0], "to": [3, 0.25, 0.25]},
        {"op": "cube", "name": "fin", "from": [0, 0, 0], "to": [0, 2, 2]},
    ]));
    project.pack(&Which::All, PackOptions::default()).unwrap();
    let [x1, y1, x2, y2] = project.cube("whisker").face(Side::North).uv;
    assert_eq!([(x2 - x1).abs(), (y2 - y1).abs()], [3.0, 1.0]);
    assert!(!project.cube("whisker").box_uv && project.cube("fin").box_uv);
}

#[test]
fn density_multiplies_the_image_and_keeps_box_uv() {
    let mut project = painted();
    let report =
        project.pack(&Which::All, PackOptions { density: Some(2), ..PackOptions::default() }).unwrap();
    assert_eq!((report.size, report.resolution), ([32, 32], [16, 16]));
    assert_eq!(project.rows("head", Side::North), "rgbb/brbb");
    project.edit(json!([{"op": "cube", "name": "nose", "from": [0, 0, -1], "to": [1, 1, 0]}])).unwrap();
    project.paint(json!([{"op": "grid", "target": "nose", "rows": ["rg", "bw"]}])).unwrap();
    assert!(
        project
            .model
            .cubes
            .iter()
            .all(|cube| cube.box_uv && cube.uv_offset.iter().all(|at| at.fract() == 0.0))
    );
}

#[test]
fn a_resized_box_keeps_its_paint_and_its_neighbours_theirs() {
    let project = painted().with(json!([{"op": "scale", "target": "head", "scale": [2, 1, 1]}]));
    assert_eq!(project.rows("head", Side::North), "rrggbbbb/bbrrbbbb");
    assert_eq!(project.rows("ear_left", Side::North), "rb");
}

#[test]
fn java_faces_on_other_textures_are_left_alone() {
    let mut project = Project::java().with(json!([
        {"op": "cube", "name": "glass", "from": [0, 0, 0], "to": [1, 1, 1]},
        {"op": "cube", "name": "frame", "from": [0, 0, 0], "to": [16, 16, 16]},
    ]));
    project.paint(json!([{"op": "rect", "target": "glass", "color": "#00f"}])).unwrap();
    let glass = project.cube("glass").clone();
    let report = project
        .paint_on(Some("#frame"), json!([{"op": "rect", "target": "frame", "color": "#f00"}]))
        .unwrap();
    assert_eq!(
        (report.size, project.model.settings.resolution, project.cube("glass")),
        ([64, 64], [16, 16], &glass)
    );
    assert_eq!(project.cube("frame").faces[0].uv, [0., 0., 4., 4.]);
}

#[test]
fn what_cannot_fit_is_refused() {
    let mut project =
        Project::geckolib().with(json!([{"op": "cube", "from": [0, 0, 0], "to": [900000, 900000, 900000]}]));
    assert_refused(
        project.pack(&Which::All, PackOptions { density: Some(16), ..PackOptions::default() }),
        InvalidParams,
        "do not fit",
    );
}

#[test]
fn variants_and_masks_on_disk_are_told_from_other_mobs() {
    let mut project = painted();
    project.model.textures[0].path = Some("/m/fox.png".into());
    let mut draft = project.draft();
    let texture = &project.model.textures[0].uuid;
    let loaded = draft.load(draft.want_layout(texture), Vec::new());
    let (layout, own) = (draft.footprint(&loaded).unwrap(), &project.images[texture]);
    let dot = |x, y| {
        RgbaImage::from_fn(16, 16, |at_x, at_y| Rgba([9, 9, 9, 255 * u8::from((at_x, at_y) == (x, y))]))
    };
    assert!(
        layout.is_shared_by("/m/arctic.png", own) && layout.is_shared_by("/m/fox_glowmask.png", &dot(4, 4))
    );
    assert!(
        !layout.is_shared_by("/m/wolf.png", &dot(4, 4))
            && !layout.is_shared_by("/m/fox_egg.png", &dot(15, 15))
    );
    assert!(layout.fits([32, 64]) && !layout.fits([24, 24]) && !layout.fits([64, 32]));
}

#[rstest]
#[case::as_it_is(PackOptions::default(), 1)]
#[case::shrinking(PackOptions { shrink: true, ..PackOptions::default() }, 1)]
#[case::finer(PackOptions { density: Some(2), ..PackOptions::default() }, 2)]
#[case::per_face(PackOptions { box_uv: Some(false), share: false, ..PackOptions::default() }, 1)]
fn paint_under_no_face_stays_where_it_is(#[case] options: PackOptions, #[case] zoom: u32) {
    let mut project = painted().with(json!([{"op": "delete", "target": "head"}]));
    let image = project.images.values_mut().next().unwrap();
    image.put_pixel(15, 15, Rgba([1, 2, 3, 255]));
    let (old, ear) = (image.clone(), project.cube("ear_left").uv_offset[1] as u32);
    project.pack(&Which::All, options).unwrap();
    let new = project.images.values().next().unwrap();
    let unused: Vec<_> =
        old.enumerate_pixels().filter(|(_, y, pixel)| pixel[3] > 0 && !(ear..ear + 2).contains(y)).collect();
    assert!(
        unused.len() > 50 && unused.iter().all(|(x, y, pixel)| new.get_pixel(x * zoom, y * zoom) == *pixel)
    );
    assert_eq!(project.rows("ear_left", Side::North), "rb");

    project.pack(&Which::All, PackOptions { clear_unused: true, ..PackOptions::default() }).unwrap();
    assert!(project.images.values().next().unwrap().pixels().all(|pixel| pixel.0 != [1, 2, 3, 255]));
    assert_eq!(project.rows("ear_left", Side::North), "rb");
}

#[test]
fn repacking_a_texture_that_is_painted_all_over_does_not_grow_it() {
    let mut project = painted();
    project.scribble();
    let before = project.clone();
    project.pack(&Which::All, PackOptions::default()).unwrap();
    assert!(project == before);
}
