//! What a file says, with its spelling and Blockbench's notes taken away.

use std::{collections::HashMap, slice};

use bbmcp_protocol::{BoneTrack, Clip, Cube, Group, Locator, Snapshot, Uuid};
use serde_json::{Map, Value, json};

use super::FileKind;
use crate::{
    animation::{self, Animations, Encoding},
    geometry, java, parse_json,
};

/// Rounding to 5 decimals moves a UV by this much on a large texture.
const TOLERANCE: f64 = 1e-3;

pub enum Meaning {
    /// Its cubes, and all the rest.
    Model(Vec<Cube>, Value),
    Clips(Animations),
}

impl Meaning {
    pub fn of(kind: FileKind, text: &str) -> Option<Self> {
        let file = parse_json(text.as_bytes()).ok()?;
        let mut ids = (0u32..).map(|id| id.to_string());
        let mint = &mut || ids.next().unwrap_or_default();
        Some(match kind {
            FileKind::Java(lineage) if lineage.merged => java_model(lineage.read(&file, mint).ok()?.project),
            FileKind::Java(_) => java_model(java::read(&file, mint).ok()?.project),
            FileKind::Geometry => bones(geometry::read(&file, mint).ok()?.project),
            FileKind::Animations => Self::Clips(animation::read(&file, &mut String::new).ok()?),
        })
    }

    /// Whether a file that means this holds what the export does. It may also hold clips that were never imported.
    pub fn holds(self, export: &Self) -> bool {
        match (self, export) {
            (Self::Model(cubes, rest), Self::Model(wanted, wanted_rest)) => {
                let same =
                    |(cube, wanted): (&Cube, &Cube)| cube == wanted || agree(&json!(cube), &json!(wanted));
                cubes.len() == wanted.len() && cubes.iter().zip(wanted).all(same) && agree(&rest, wanted_rest)
            }
            (Self::Clips(Animations { clips, encoding, .. }), Self::Clips(export)) => {
                let mut clips: HashMap<_, _> =
                    clips.into_iter().map(|clip| (clip.head.name.clone(), clip)).collect();
                export.clips.iter().all(|wanted| {
                    clips.remove(&wanted.head.name).map(|clip| aligned(clip, wanted)).is_some_and(|clip| {
                        clip == *wanted
                            || agree(&written(&clip, &encoding), &written(wanted, &export.encoding))
                    })
                })
            }
            _ => false,
        }
    }
}

/// `clip` with its bones in the order and spelling of `wanted`. Where it has a bone in several spellings, opening
/// took the exact one, or else the first.
fn aligned(mut clip: Clip, wanted: &Clip) -> Clip {
    let mut spellings: HashMap<_, Vec<_>> = HashMap::new();
    for track in clip.bones.drain(..) {
        spellings.entry(track.bone.to_lowercase()).or_default().push(track);
    }
    for BoneTrack { bone, .. } in &wanted.bones {
        let tracks = spellings.get(&bone.to_lowercase()).map_or(&[][..], Vec::as_slice);
        let track = tracks.iter().find(|track| track.bone == *bone).or(tracks.first());
        clip.bones.extend(track.map(|track| BoneTrack { bone: bone.clone(), ..track.clone() }));
    }
    wanted.bones.iter().for_each(|track| drop(spellings.remove(&track.bone.to_lowercase())));
    clip.bones.extend(spellings.into_values().flatten());
    clip
}

fn written(clip: &Clip, encoding: &Encoding) -> Value {
    parse_json(animation::write(slice::from_ref(clip), encoding).as_bytes()).unwrap_or_default()
}

fn agree(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| agree(a, b)))
        }
        _ => a.as_f64().zip(b.as_f64()).map_or(a == b, |(a, b)| (a - b).abs() <= TOLERANCE),
    }
}

fn shape(mut cube: Cube, names: &HashMap<Uuid, String>) -> Cube {
    let named = |uuid: Option<Uuid>| names.get(&uuid?).cloned();
    cube.faces.iter_mut().for_each(|face| face.texture = named(face.texture.take()));
    Cube {
        uuid: String::new(),
        name: String::new(),
        color: 0,
        rotation_axis: None,
        parent: named(cube.parent),
        origin: if cube.rotation == [0.0; 3] { [0.0; 3] } else { cube.origin },
        ..cube
    }
}

fn group_names(project: &Snapshot) -> HashMap<Uuid, String> {
    project.groups.iter().map(|group| (group.uuid.clone(), group.name.clone())).collect()
}

fn java_model(project: Snapshot) -> Meaning {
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
    let rest = json!([
        variables,
        settings.display,
        settings.parent,
        settings.no_ambient_occlusion,
        settings.front_gui_light
    ]);
    Meaning::Model(drawn.map(|cube| shape(cube, &names)).collect(), rest)
}

fn bones(project: Snapshot) -> Meaning {
    let names = group_names(&project);
    let name_of =
        |uuid: &Option<Uuid>| uuid.as_ref().and_then(|uuid| names.get(uuid)).cloned().unwrap_or_default();
    let mut bones = json!({});
    for Group { name, parent, origin, rotation, binding, .. } in project.groups {
        bones[name] = json!({"bone": [name_of(&parent), origin, rotation, binding]});
    }
    for Locator { name, parent, position, rotation, ignore_inherited_scale, .. } in project.locators {
        bones[name_of(&parent)]["locators"][name] = json!([position, rotation, ignore_inherited_scale]);
    }
    let mut cubes: Vec<_> = project.cubes.into_iter().map(|cube| shape(cube, &names)).collect();
    cubes.sort_by(|a, b| a.parent.cmp(&b.parent));
    Meaning::Model(cubes, bones)
}
