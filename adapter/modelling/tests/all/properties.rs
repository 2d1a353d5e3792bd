//! What holds for random models, from fixed seeds.

use std::collections::HashMap;

use bbmcp_modelling::{PackOptions, Which};
use bbmcp_protocol::{Cube, Side};
use bbmcp_scene::face_uv;
use bbmcp_scene::glam::DVec3;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::project::Project;

fn random_cube(rng: &mut Rng, name: String) -> Value {
    let from = [(); 3].map(|()| f64::from(rng.i32(0..6)));
    let thin = rng.usize(..12);
    let to: Vec<_> =
        (0..3).map(|axis| from[axis] + if axis == thin { 0.0 } else { f64::from(rng.i32(1..7)) }).collect();
    let rotation = [(); 3].map(|()| if rng.bool() { 0 } else { rng.i32(-90..45) });
    json!({"op": "cube", "name": name, "parent": "limb", "from": from, "to": to, "rotation": rotation, "box_uv": rng.bool()})
}

/// Laid out, with some faces turned or flipped, and a different colour on every pixel.
fn random_model(rng: &mut Rng) -> Project {
    let is_java = rng.bool();
    let bone = json!({"op": "bone", "name": "limb", "pivot": [1, 2, 3], "rotation": if is_java { [0; 3] } else { [10, 20, 30] }});
    let cubes: Vec<_> = (0..rng.usize(1..6)).map(|index| random_cube(rng, format!("c{index}"))).collect();
    let mut project =
        if is_java { Project::java() } else { Project::geckolib() }.with(json!([bone])).with(cubes.into());
    project
        .pack(&Which::All, PackOptions { density: Some(rng.u32(1..3)), ..PackOptions::default() })
        .unwrap();
    for face in project.model.cubes.iter_mut().filter(|cube| !cube.box_uv).flat_map(|cube| &mut cube.faces) {
        face.rotation = rng.u16(0..4) * 90;
        if rng.bool() {
            face.uv.swap(0, 2);
        }
    }
    project.scribble();
    project
}

fn looks(project: &Project) -> Vec<Vec<(DVec3, [u8; 4])>> {
    project.model.cubes.iter().map(|cube| project.look(cube)).collect()
}

#[test]
fn a_mirror_image_looks_like_one() {
    for seed in 0..45 {
        let mut project = random_model(&mut Rng::with_seed(seed));
        let (axis, before) = (seed as usize % 3, looks(&project));
        project.edit(json!([{"op": "mirror", "target": "limb", "axis": (["x", "y", "z"][axis]), "pivot": [4, 4, 4]}])).unwrap();
        for (original, image) in before.iter().zip(&looks(&project)[before.len()..]) {
            for &(mut point, colour) in original {
                point[axis] = 8.0 - point[axis];
                assert!(
                    image.iter().any(|(at, other)| at.abs_diff_eq(point, 1e-4) && *other == colour),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn repacking_changes_no_texture_as_seen_on_the_model() {
    for seed in 0..45 {
        let mut rng = Rng::with_seed(seed);
        let mut project = random_model(&mut rng).with(json!([{"op": "mirror", "target": "c0"}]));
        let first = project.model.textures[0].uuid.clone();
        let (variant, _) = project
            .change(|draft| {
                let first = crate::project::loaded(draft, &first);
                Ok(draft.duplicate_texture(&first, "thing_snow")?.uuid().clone())
            })
            .unwrap();
        project.scribble();
        let with_variant = |project: &Project| {
            let mut shown = project.clone();
            shown.change(|draft| draft.show_texture(&variant)).unwrap();
            looks(&shown)
        };
        let before = (looks(&project), with_variant(&project));
        assert_ne!(before.0, before.1);
        let options = PackOptions {
            clear_unused: rng.bool(),
            box_uv: rng.bool().then_some(false),
            share: rng.bool(),
            shrink: rng.bool(),
            density: None,
        };
        project.pack(&Which::All, options).unwrap();
        assert!((looks(&project), with_variant(&project)) == before, "seed {seed}");
    }
}

#[test]
fn no_two_faces_overlap_and_all_lie_on_the_texture() {
    for seed in 0..45 {
        let mut rng = Rng::with_seed(seed);
        let mut project = random_model(&mut rng);
        let before = looks(&project);
        let more: Vec<_> =
            (0..rng.usize(1..9)).map(|index| random_cube(&mut rng, format!("new{index}"))).collect();
        project.edit(more.into()).unwrap();
        let which = if rng.bool() { Which::New } else { Which::All };
        let report = project.pack(&which, PackOptions::default()).unwrap();
        assert!(looks(&project)[..before.len()] == before, "seed {seed}");
        let scale = f64::from(report.size[0]) / f64::from(report.resolution[0]);
        let mut owners = HashMap::new();
        let has_area = |cube: &Cube, side: Side| project.rig().quads(cube)[side as usize].area() > 1e-9;
        for (cube, side) in project
            .model
            .cubes
            .iter()
            .flat_map(|cube| Side::ALL.map(|side| (cube, side)))
            .filter(|(cube, side)| has_area(cube, *side))
        {
            let [x1, y1, x2, y2] = face_uv(cube, side).map(|at| (at * scale).round() as i64);
            assert!(x1 != x2 && y1 != y2 && x1.min(x2).min(y1).min(y2) >= 0, "seed {seed}");
            assert!(
                x1.max(x2) <= report.size[0].into() && y1.max(y2) <= report.size[1].into(),
                "seed {seed}"
            );
            for pixel in (x1.min(x2)..x1.max(x2)).flat_map(|x| (y1.min(y2)..y1.max(y2)).map(move |y| (x, y)))
            {
                assert_eq!(owners.insert(pixel, (&cube.name, side)), None, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_batch_on_a_partial_read_gives_what_its_edits_give_one_by_one() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let (mut stepped, mut batched, mut batch) = (Project::geckolib(), Project::geckolib(), Vec::new());
        for step in 0..60 {
            let names = ["a", "b", "c", "d", "e", "f", ""];
            let (one, other) = (names[rng.usize(..6)], names[rng.usize(..7)]);
            let edit = match rng.u8(..9) {
                0..=2 => {
                    json!({"op": "bone", "name": one, "parent": other, "from": [0, 0, 0], "to": [1, 2, 3]})
                }
                3..=5 => json!({"op": "move", "target": one, "parent": other, "by": [1, 0, 0]}),
                6 => json!({"op": "bone", "target": one, "name": names[rng.usize(..6)]}),
                7 => json!({"op": "duplicate", "target": one, "parent": other}),
                _ => json!({"op": "delete", "target": one}),
            };
            if stepped.edit(json!([edit])).is_ok() {
                batch.push(edit);
            }
            if step % 20 == 19 || rng.u8(..6) == 0 {
                batched.edit_in_part(std::mem::take(&mut batch).into()).unwrap();
                let corners =
                    |project: &Project| project.model.cubes.iter().map(|cube| cube.from).collect::<Vec<_>>();
                assert_eq!(
                    (batched.tree(), corners(&batched)),
                    (stepped.tree(), corners(&stepped)),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn quarter_turns_built_into_a_java_cube_leave_its_look() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let cube = json!([{"op": "cube", "from": [1, 2, 3], "to": [3, 5, 7], "box_uv": rng.bool()}]);
        let mut project = Project::java().with(cube);
        project.pack(&Which::All, PackOptions::default()).unwrap();
        project.scribble();
        let mut angles = [(); 3].map(|()| f64::from(rng.i32(-2..3) * 90));
        angles[2] += f64::from(rng.i32(-1..2)) * 22.5;
        let before = looks(&project).concat();
        let outcome =
            project.edit(json!([{"op": "rotate", "target": "cube", "rotation": angles, "pivot": [0, 0, 0]}]));
        assert_eq!(outcome.unwrap().requires_minecraft, None, "seed {seed}");
        let after = looks(&project).concat();
        for (point, colour) in before {
            let point = bbmcp_scene::rotation(angles.into()) * point;
            assert!(
                after.iter().any(|(at, other)| at.abs_diff_eq(point, 1e-4) && *other == colour),
                "seed {seed}"
            );
        }
    }
}
