//! The shapes of the game's common parent models, written from their dimensions. They serve only for pictures.

use bbmcp_protocol::{Side, Vec3};
use serde_json::{Value, json};

use crate::fields::Object;

const FLAT_ITEMS: [&str; 4] = ["item/generated", "item/handheld", "item/handheld_rod", "builtin/generated"];

/// A texture variable for each side, in the order of [`Side::ALL`]; empty for no face.
type Skin = [&'static str; 6];
type Boxes = &'static [[Vec3; 2]];

const FULL: Boxes = &[[[0.0; 3], [16.0; 3]]];
const LOWER_HALF: [Vec3; 2] = [[0.0; 3], [16.0, 8.0, 16.0]];
const EAST_STEP: [Vec3; 2] = [[8.0, 8.0, 0.0], [16.0; 3]];
const SIDED: Skin = ["side", "side", "side", "side", "top", "bottom"];
const COLUMN: Skin = ["side", "side", "side", "side", "end", "end"];
const BY_SIDE: Skin = ["north", "east", "south", "west", "up", "down"];

const BLOCKS: &[(&str, Boxes, Skin)] = &[
    ("block/cube", FULL, BY_SIDE),
    ("block/cube_all", FULL, ["all"; 6]),
    ("block/leaves", FULL, ["all"; 6]),
    ("block/cube_column", FULL, COLUMN),
    ("block/cube_column_horizontal", FULL, COLUMN),
    ("block/cube_bottom_top", FULL, SIDED),
    ("block/cube_top", FULL, ["side", "side", "side", "side", "top", "side"]),
    ("block/cube_mirrored", FULL, BY_SIDE),
    ("block/cube_mirrored_all", FULL, ["all"; 6]),
    ("block/cube_column_mirrored", FULL, COLUMN),
    ("block/orientable", FULL, ["front", "side", "side", "side", "top", "top"]),
    ("block/orientable_with_bottom", FULL, ["front", "side", "side", "side", "top", "bottom"]),
    ("block/orientable_vertical", FULL, ["side", "side", "side", "side", "front", "side"]),
    ("block/slab", &[LOWER_HALF], SIDED),
    ("block/slab_top", &[[[0.0, 8.0, 0.0], [16.0; 3]]], SIDED),
    ("block/stairs", &[LOWER_HALF, EAST_STEP], SIDED),
    ("block/inner_stairs", &[LOWER_HALF, EAST_STEP, [[0.0, 8.0, 8.0], [8.0, 16.0, 16.0]]], SIDED),
    ("block/outer_stairs", &[LOWER_HALF, [[8.0; 3], [16.0; 3]]], SIDED),
    ("block/carpet", &[[[0.0; 3], [16.0, 1.0, 16.0]]], ["wool"; 6]),
];
const CROSSES: [&str; 2] = ["block/cross", "block/tinted_cross"];

/// The texture variables that the faces of a built-in block parent use.
pub fn built_in_variables(parent: &str) -> Option<impl Iterator<Item = &'static str>> {
    let skin = BLOCKS.iter().find(|(name, ..)| *name == path_of(parent)).map(|(.., skin)| *skin);
    Some(skin.or(CROSSES.contains(&path_of(parent)).then_some(["cross"; 6]))?.into_iter())
}

pub(super) fn path_of(parent: &str) -> &str {
    parent.strip_prefix("minecraft:").unwrap_or(parent)
}

pub(super) fn is_flat_item(parent: &str) -> bool {
    FLAT_ITEMS.contains(&path_of(parent))
}

/// A model with the parent's elements. A flat item has one for each layer that is `defined`.
pub(super) fn shape(parent: &str, defined: impl Fn(&str) -> bool) -> Option<Object> {
    let parent = path_of(parent);
    let elements: Vec<_> = if is_flat_item(parent) {
        (0..5).filter(|layer| *layer == 0 || defined(&format!("layer{layer}"))).map(item_layer).collect()
    } else if CROSSES.contains(&parent) {
        vec![
            cross_blade([0.8, 0.0, 8.0], [15.2, 16.0, 8.0], ["cross", "", "cross", "", "", ""]),
            cross_blade([8.0, 0.0, 0.8], [8.0, 16.0, 15.2], ["", "cross", "", "cross", "", ""]),
        ]
    } else {
        let (_, boxes, skin) = BLOCKS.iter().find(|(name, ..)| *name == parent)?;
        let uv = parent.contains("mirrored").then_some([16, 0, 0, 16]);
        boxes.iter().map(|[from, to]| element(parent, *from, *to, *skin, uv)).collect()
    };
    Some(Object::from_iter([("elements".into(), elements.into())]))
}

fn element(name: &str, from: Vec3, to: Vec3, skin: Skin, uv: Option<[u8; 4]>) -> Value {
    let faces = Side::ALL.into_iter().zip(skin).filter(|(_, variable)| !variable.is_empty());
    let faces: Object =
        faces.map(|(side, variable)| (side.name().into(), json!({"texture": variable, "uv": uv}))).collect();
    json!({"name": name.trim_start_matches("block/"), "from": from, "to": to, "faces": faces})
}

fn cross_blade(from: Vec3, to: Vec3, skin: Skin) -> Value {
    let mut blade = element("cross", from, to, skin, Some([0, 0, 16, 16]));
    blade["rotation"] = json!({"origin": [8, 8, 8], "axis": "y", "angle": 45, "rescale": true});
    blade["shade"] = false.into();
    blade
}

fn item_layer(layer: u8) -> Value {
    let name = format!("layer{layer}");
    // Each layer stands a little proud of the last, so that they do not flicker.
    let half = 0.5 + f64::from(layer) * 0.01;
    json!({
        "name": name,
        "from": [0.0, 0.0, 8.0 - half],
        "to": [16.0, 16.0, 8.0 + half],
        "faces": {"north": {"texture": name, "uv": [16, 0, 0, 16]}, "south": {"texture": name}},
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::java::Lineage;

    #[test]
    fn every_built_in_parent_has_a_shape_with_a_variable_on_each_face() {
        for parent in BLOCKS.iter().map(|(name, ..)| *name).chain(CROSSES).chain(FLAT_ITEMS) {
            let model = json!({"parent": format!("minecraft:{parent}")});
            let project = Lineage::default().read(&model, &mut String::new).unwrap().project;
            assert!(!project.cubes.is_empty() && project.counts.cubes == 0, "{parent}");
            let mut faces = project.cubes.iter().flat_map(|cube| &cube.faces);
            assert!(faces.all(|face| face.disabled || face.texture.is_some()), "{parent}");
        }
    }
}
