//! Blockbench's export of a Java block or item model.

use std::collections::{HashMap, HashSet};

use bbmcp_formats::java::link;
use bbmcp_formats::layout::{Json, Members, members};
use bbmcp_protocol::{Axis, Cube, Face, Side};
use serde_json::Value;

use super::{CREDIT, always, display, present, unless_default, when};
use crate::model::{Element, Model};

pub fn export(model: &Model) -> String {
    let settings = &model.settings;
    let exported = model.outliner.all().filter(|element| element.is_exported()).filter_map(Element::cube);
    let mut cubes = Vec::new();
    let mut indices = HashMap::new();
    for cube in exported {
        // A cube without faces is left out, yet its group still lists the index that it would have had.
        indices.insert(cube.uuid.as_str(), cubes.len() as u32);
        if cube.faces.iter().any(|face| !face.disabled) {
            cubes.push(cube);
        }
    }
    let groups = outline(model, None, &indices);
    let extra = |key: &str| settings.extra_keys.get(key);
    let overrides = extra("overrides").and_then(Value::as_array).filter(|overrides| !overrides.is_empty());
    let mut root = present([
        ("format_version", always(&settings.java_block_version)),
        ("credit", unless_default(&settings.credit).or(always(CREDIT))),
        ("parent", unless_default(&settings.parent)),
        ("ambientocclusion", when(settings.no_ambient_occlusion, false)),
        ("render_type", extra("render_type").map(Json::from)),
        ("texture_size", when(settings.resolution != [16, 16], settings.resolution)),
        ("textures", unless_default(&variables(model, &cubes))),
        ("elements", (!cubes.is_empty()).then(|| cubes.iter().map(|cube| element(model, cube)).collect())),
        ("gui_light", when(settings.front_gui_light, "front")),
        ("overrides", overrides.map(|overrides| overrides.iter().map(on_one_line).collect())),
        ("display", display(settings).as_ref().map(Json::from)),
        ("groups", when(groups.iter().any(|entry| matches!(entry, Json::Object(_))), groups)),
    ]);
    let is_new = |key: &str| key != "overrides" && root.iter().all(|(written, _)| written != key);
    let others = settings.extra_keys.iter().filter(|(key, _)| is_new(key));
    root.extend(members(others.map(|(key, value)| (key.clone(), value.into()))));
    Json::Object(root).text()
}

fn on_one_line(value: &Value) -> Json {
    match value.into() {
        Json::Object(members) => Json::Line(members),
        other => other,
    }
}

/// Textures that no face shows are left out, unless the model only fills in its parent's.
fn variables(model: &Model, cubes: &[&Cube]) -> Members {
    let used: HashSet<_> = cubes.iter().flat_map(|cube| &cube.faces).flat_map(|face| &face.texture).collect();
    let only_textures = cubes.is_empty() && !model.settings.parent.is_empty();
    let mut variables = Members::new();
    for texture in model.textures.iter().map(|stored| &stored.texture) {
        let link = link(texture);
        if texture.particle {
            variables.push(("particle".into(), link.as_str().into()));
        }
        let names_itself = link.strip_prefix('#').unwrap_or(&link) == texture.id;
        if (only_textures || used.contains(&texture.uuid)) && !names_itself {
            variables.push((texture.id.clone().into(), link.into()));
        }
    }
    variables
}

fn element(model: &Model, cube: &Cube) -> Json {
    let rules = RotationRules::of(&model.settings.java_block_version);
    let faces = Side::ALL.into_iter().filter(|side| !cube.face(*side).disabled);
    let without_uv = model.outliner.get(&cube.uuid).map(|element| element.without_uv).unwrap_or_default();
    let faces = faces.map(|side| (side.name(), face(model, cube.face(side), !without_uv[side as usize])));
    Json::Object(present([
        ("name", when(cube.name != "cube", &cube.name)),
        ("from", always(cube.from.map(|value| value - cube.inflate))),
        ("to", always(cube.to.map(|value| value + cube.inflate))),
        ("shade", when(cube.unshaded, false)),
        ("light_emission", unless_default(&cube.light_emission)),
        ("shade_direction_override", cube.shade_direction.map(|side| side.name().into())),
        ("rotation", rotation(cube, rules)),
        ("rotated", when(rules != RotationRules::Free && turned_axes(cube).count() > 1, cube.rotation)),
        ("color", when(cube.faces.iter().all(|face| face.texture.is_none()), cube.color)),
        ("faces", always(members(faces))),
    ]))
}

fn face(model: &Model, face: &Face, with_uv: bool) -> Json {
    let resolution = model.settings.resolution.map(f64::from);
    let texture = face.texture.as_deref().and_then(|uuid| model.texture(uuid));
    Json::Line(present([
        ("uv", when(with_uv, [0, 1, 2, 3].map(|index| face.uv[index] * 16.0 / resolution[index % 2]))),
        ("rotation", unless_default(&face.rotation)),
        ("texture", always(format!("#{}", texture.map_or("missing", |stored| &stored.texture.id)))),
        ("cullface", face.cullface.map(|side| side.name().into())),
        ("tintindex", face.tint.map(Json::from)),
    ]))
}

#[derive(Clone, Copy, PartialEq)]
enum RotationRules {
    /// One axis, in steps of 22.5°.
    Stepped,
    OneAxis,
    Free,
}

impl RotationRules {
    fn of(version: &str) -> Self {
        let parts: Result<Vec<u32>, _> = version.split('.').map(str::parse).collect();
        match parts {
            _ if version == "1.9.0" => Self::Stepped,
            Ok(parts) if parts.as_slice() >= [1, 21, 11].as_slice() => Self::Free,
            _ => Self::OneAxis,
        }
    }
}

fn turned_axes(cube: &Cube) -> impl Iterator<Item = usize> {
    (0..3).filter(|axis| cube.rotation[*axis] != 0.0)
}

fn rotation(cube: &Cube, rules: RotationRules) -> Option<Json> {
    if cube.rotation == [0.0; 3] && cube.origin == [0.0; 3] && !cube.rescale {
        return None;
    }
    let axes = ["x", "y", "z"];
    let needs_three = turned_axes(cube).count() > 1 || cube.rotation.iter().any(|angle| angle.abs() > 45.0);
    let mut rotation = if rules == RotationRules::Free && needs_three {
        members(axes.into_iter().zip(cube.rotation.map(Json::from)))
    } else {
        let axis = turned_axes(cube).next().unwrap_or(cube.rotation_axis.unwrap_or(Axis::Y) as usize);
        let angle = match rules {
            RotationRules::Stepped => (cube.rotation[axis] / 22.5 + 0.5).floor() * 22.5,
            _ => cube.rotation[axis],
        };
        members([("angle", angle.into()), ("axis", axes[axis].into())])
    };
    rotation.extend(present([("origin", always(cube.origin)), ("rescale", unless_default(&cube.rescale))]));
    Some(Json::Line(rotation))
}

/// Groups, and the indices of the cubes in and among them.
fn outline(model: &Model, parent: Option<&str>, indices: &HashMap<&str, u32>) -> Vec<Json> {
    let entry = |element: &Element| {
        let Some(group) = element.group() else { return always(*indices.get(element.uuid().as_str())?) };
        let kept = |key: &str| element.kept.get(key);
        always(present([
            ("name", always(&group.name)),
            ("origin", always(group.origin)),
            ("rotation", unless_default(&group.rotation)),
            ("scope", kept("scope").map(Json::from).or(always(0))),
            ("color", always(group.color)),
            ("shade", when(kept("shade") == Some(&false.into()), false)),
            ("reset", when(group.reset, true)),
            ("children", always(outline(model, Some(&group.uuid), indices))),
        ]))
    };
    model.outliner.children(parent).filter(|element| element.is_exported()).filter_map(entry).collect()
}
