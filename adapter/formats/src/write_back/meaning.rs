//! What a file says, with its spelling and Blockbench's notes taken away.

use std::collections::HashMap;

use bbmcp_protocol::{Cube, Group, Locator, Snapshot, Uuid};
use serde_json::{Map, Value, json};

use super::FileKind;
use crate::{animation, geometry, java, parse_json};

/// Rounding to 5 decimals moves a UV by this much on a large texture.
const TOLERANCE: f64 = 1e-3;

pub fn meaning(kind: FileKind, text: &str) -> Option<Value> {
    let file = parse_json(text.as_bytes()).ok()?;
    let mut ids = (0u32..).map(|id| id.to_string());
    let mint = &mut || ids.next().unwrap_or_default();
    Some(match kind {
        FileKind::Java(lineage) if lineage.merged => java_model(lineage.read(&file, mint).ok()?.project),
        FileKind::Java(_) => java_model(java::read(&file, mint).ok()?.project),
        FileKind::Geometry => bones(geometry::read(&file, mint).ok()?.project),
        FileKind::Animations => {
            let mut read = animation::read(&file, mint).ok()?;
            let tracks = read.clips.iter_mut().flat_map(|clip| &mut clip.bones);
            tracks.for_each(|track| track.bone = track.bone.to_lowercase());
            parse_json(animation::write(&read.clips, &read.encoding).as_bytes()).ok()?
        }
    })
}

pub fn agree(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| agree(a, b)))
        }
        _ => a.as_f64().zip(b.as_f64()).map_or(a == b, |(a, b)| (a - b).abs() <= TOLERANCE),
    }
}

fn shape(cube: Cube, names: &HashMap<Uuid, String>) -> Value {
    let named = |uuid: Option<Uuid>| names.get(&uuid?).cloned();
    let turns = cube.rotation != [0.0; 3];
    let plain = Cube { uuid: String::new(), name: String::new(), color: 0, rotation_axis: None, ..cube };
    json!(Cube {
        parent: named(plain.parent.clone()),
        origin: if turns { plain.origin } else { [0.0; 3] },
        faces: plain
            .faces
            .clone()
            .map(|face| bbmcp_protocol::Face { texture: named(face.texture.clone()), ..face }),
        ..plain
    })
}

fn group_names(project: &Snapshot) -> HashMap<Uuid, String> {
    project.groups.iter().map(|group| (group.uuid.clone(), group.name.clone())).collect()
}

fn java_model(project: Snapshot) -> Value {
    let mut names = group_names(&project);
    let mut variables = Map::new();
    for texture in &project.textures {
        names.insert(texture.uuid.clone(), texture.id.clone());
        let ids = [Some(texture.id.as_str()), texture.particle.then_some("particle")].into_iter().flatten();
        let link = java::link(texture);
        variables
            .extend(ids.filter(|id| link != format!("#{id}")).map(|id| (id.into(), link.as_str().into())));
    }
    let drawn = project
        .cubes
        .into_iter()
        .filter(|cube| !cube.stand_in && cube.faces.iter().any(|face| !face.disabled));
    let settings = project.settings;
    json!([
        drawn.map(|cube| shape(cube, &names)).collect::<Vec<_>>(),
        variables,
        settings.display,
        settings.parent,
        [settings.no_ambient_occlusion, settings.front_gui_light],
    ])
}

fn bones(project: Snapshot) -> Value {
    let names = group_names(&project);
    let name_of =
        |uuid: &Option<Uuid>| uuid.as_ref().and_then(|uuid| names.get(uuid)).cloned().unwrap_or_default();
    let mut bones = json!({});
    for Group { name, parent, origin, rotation, binding, .. } in project.groups {
        bones[name] = json!({"bone": [name_of(&parent), origin, rotation, binding], "cubes": []});
    }
    for Locator { name, parent, position, rotation, ignore_inherited_scale, .. } in project.locators {
        bones[name_of(&parent)]["locators"][name] = json!([position, rotation, ignore_inherited_scale]);
    }
    for cube in project.cubes {
        if let Some(cubes) = bones[name_of(&cube.parent)]["cubes"].as_array_mut() {
            cubes.push(shape(cube, &names));
        }
    }
    bones
}
