//! What a model's files mean to the game, part by part, however they are spelled or laid out on a texture.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use bbmcp_scene::{decode_png, image::RgbaImage};
use serde_json::Value;

use super::generated::{ASSETS, Model, SIDES, Tree};

/// The smallest thing that can be edited, or be in conflict.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Place {
        cube: String,
    },
    Face {
        cube: String,
        side: &'static str,
    },
    Keyframe {
        clip: String,
        time: String,
    },
    /// A key that only the mod knows.
    Extra(String),
}

pub type Facts = BTreeMap<Part, String>;

/// A model as it lies on disk.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub facts: Facts,
    pub layout: BTreeMap<Part, Spot>,
    /// By file.
    pub images: BTreeMap<String, RgbaImage>,
}

/// Where a face lies.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub texture: String,
    size: (u32, u32),
    /// Row by row.
    pub texels: [(u32, u32); 4],
}

pub fn place(corner: [f64; 3]) -> String {
    format!("{corner:?}")
}

pub fn look(colours: [[u8; 4]; 4]) -> String {
    format!("{:08x?}", colours.map(u32::from_be_bytes))
}

pub fn turn(degrees: f64) -> String {
    place([degrees, 0.0, 0.0])
}

pub fn json_in(tree: &Tree, file: &str) -> Result<Value> {
    serde_json::from_slice(tree.get(file).with_context(|| format!("{file} is gone."))?)
        .context(file.to_owned())
}

fn numbers<const N: usize>(value: &Value) -> Result<[f64; N]> {
    let numbers: Vec<f64> = serde_json::from_value(value.clone()).with_context(|| value.to_string())?;
    // Adding zero turns -0 into 0.
    Ok(<[f64; N]>::try_from(numbers).ok().with_context(|| value.to_string())?.map(|number| number + 0.0))
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// A face's rectangle as fractions of its texture, and its quarter turns.
struct Mapping {
    part: Part,
    texture: String,
    corners: [f64; 4],
    quarters: u64,
}

pub fn read(model: &Model, tree: &Tree) -> Result<Reading> {
    let file = json_in(tree, &model.file)?;
    let extras = members(&file).filter(|(key, _)| key.starts_with("extra"));
    let mut facts: Facts = extras.map(|(key, value)| (Part::Extra(key.clone()), value.to_string())).collect();
    let mappings = match &model.mob {
        None => read_block(&file, &mut facts)?,
        Some(mob) => {
            read_clips(&json_in(tree, &mob.animations)?, &mut facts)?;
            read_geometry(&file["minecraft:geometry"][0], &mob.texture, &mut facts)?
        }
    };
    let (mut layout, mut images) = (BTreeMap::new(), BTreeMap::new());
    for mapping in mappings {
        let texture = mapping.texture.clone();
        if !images.contains_key(&texture) {
            let png = tree.get(&texture).with_context(|| format!("{texture} does not exist."))?;
            images.insert(
                texture.clone(),
                decode_png(png).ok().with_context(|| format!("{texture} is damaged."))?,
            );
        }
        let (image, size) = (&images[&texture], images[&texture].dimensions());
        let texels = mapping.texels(size);
        let colours = texels.map(|(x, y)| image.get_pixel_checked(x, y).map_or([0; 4], |pixel| pixel.0));
        facts.insert(mapping.part.clone(), look(colours));
        layout.insert(mapping.part, Spot { texture, size, texels });
    }
    Ok(Reading { facts, layout, images })
}

impl Mapping {
    fn texels(&self, (width, height): (u32, u32)) -> [(u32, u32); 4] {
        let [left, top, right, bottom] = self.corners;
        [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)].map(|on_face| {
            let (across, down) = (0..self.quarters).fold(on_face, |(across, down), _| (down, 1.0 - across));
            let (u, v) = (left + (right - left) * across, top + (bottom - top) * down);
            ((u * f64::from(width)) as u32, (v * f64::from(height)) as u32)
        })
    }
}

fn read_block(file: &Value, facts: &mut Facts) -> Result<Vec<Mapping>> {
    let mut mappings = Vec::new();
    for element in items(&file["elements"]) {
        let cube = element["name"].as_str().context("A cube has lost its name.")?.to_owned();
        let from = numbers(&element["from"])?;
        ensure!(numbers(&element["to"])? == from.map(|least| least + 2.0), "{cube} has another size.");
        ensure!(
            facts.insert(Part::Place { cube: cube.clone() }, place(from)).is_none(),
            "{cube} is there twice."
        );
        for side in SIDES {
            let face = &element["faces"][side];
            let mut id = face["texture"].as_str().with_context(|| format!("{cube} has no {side} face."))?;
            while let Some(variable) = id.strip_prefix('#') {
                id = file["textures"][variable].as_str().with_context(|| format!("{id} is not defined."))?;
            }
            mappings.push(Mapping {
                part: Part::Face { cube: cube.clone(), side },
                texture: format!("{ASSETS}/textures/{}.png", id.trim_start_matches("m:")),
                corners: numbers(&face["uv"])?.map(|units| units / 16.0),
                quarters: face["rotation"].as_u64().unwrap_or(0) / 90,
            });
        }
    }
    Ok(mappings)
}

fn read_geometry(geometry: &Value, texture: &str, facts: &mut Facts) -> Result<Vec<Mapping>> {
    let side_of = |key: &str| geometry["description"][key].as_f64().context("The texture has no size.");
    let (width, height) = (side_of("texture_width")?, side_of("texture_height")?);
    let mut mappings = Vec::new();
    for bone in items(&geometry["bones"]) {
        let cube = bone["name"].as_str().context("A bone has lost its name.")?.to_owned();
        let [only] = &Vec::from_iter(items(&bone["cubes"]))[..] else {
            anyhow::bail!("{cube} has not one cube.")
        };
        ensure!(numbers(&only["size"])? == [2.0; 3] && only["mirror"] != true, "{cube} has another shape.");
        let earlier = facts.insert(Part::Place { cube: cube.clone() }, place(numbers(&only["origin"])?));
        ensure!(earlier.is_none(), "{cube} is there twice.");
        let [u, v] = numbers(&only["uv"])?;
        let unfolded = [(2.0, 2.0), (0.0, 2.0), (6.0, 2.0), (4.0, 2.0), (2.0, 0.0), (4.0, 0.0)];
        mappings.extend(SIDES.into_iter().zip(unfolded).map(|(side, (x, y))| Mapping {
            part: Part::Face { cube: cube.clone(), side },
            texture: texture.to_owned(),
            corners: [(u + x) / width, (v + y) / height, (u + x + 2.0) / width, (v + y + 2.0) / height],
            quarters: 0,
        }));
    }
    Ok(mappings)
}

fn read_clips(file: &Value, facts: &mut Facts) -> Result<()> {
    for (clip, content) in members(&file["animations"]) {
        for (time, key) in members(&content["bones"]["c0"]["rotation"]) {
            let part = Part::Keyframe { clip: clip.clone(), time: time.parse::<f64>()?.to_string() };
            facts.insert(part, place(numbers(key.get("vector").unwrap_or(key))?));
        }
    }
    Ok(())
}
