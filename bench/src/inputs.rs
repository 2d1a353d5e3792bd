//! Seeded models, textures and clips.

use bbmcp_protocol::Binary;
use bbmcp_scene::encode_png;
use fastrand::Rng;
use image::RgbaImage;
use serde_json::{Map, Value, json};

#[derive(Clone, Copy)]
pub struct Size {
    pub cubes: usize,
    pub texture_side: u32,
    pub keyframes: usize,
    pub runs: usize,
}

/// Large is ten times medium in cubes, pixels and keyframes.
pub const SIZES: [Size; 3] = [
    Size { cubes: 10, texture_side: 16, keyframes: 20, runs: 9 },
    Size { cubes: 1000, texture_side: 320, keyframes: 2000, runs: 5 },
    Size { cubes: 10_000, texture_side: 1024, keyframes: 20_000, runs: 3 },
];

pub const BONES: usize = 10;

/// Small boxes, a quarter of them turned, scattered through the space of a Java model.
pub fn cubes(count: usize) -> Vec<Value> {
    let mut random = Rng::with_seed(1);
    let cube = |index| {
        let from = [(); 3].map(|()| f64::from(random.i32(-64..112)) / 4.0);
        let to = from.map(|least| least + f64::from(random.u8(1..4)));
        let angle = if index % 4 == 0 { 22.5 } else { 0.0 };
        json!({"name": format!("cube{index}"), "from": from, "to": to, "origin": from, "rotation": [0, angle, 0]})
    };
    (0..count).map(cube).collect()
}

/// Noise of `levels` shades per channel: 256 does not compress.
pub fn noise(side: u32, levels: u16) -> Vec<u8> {
    let mut random = Rng::with_seed(2);
    let mut shade = || (random.u16(0..levels) * (256 / levels)) as u8;
    encode_png(&RgbaImage::from_fn(side, side, |_, _| [shade(), shade(), shade(), 255].into()))
}

pub fn data_url(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", Binary::encode(png).0)
}

pub fn clip(keyframes: usize) -> Value {
    let mut random = Rng::with_seed(3);
    let per_bone = keyframes / BONES;
    let mut keyframe =
        |index| json!({"time": index as f64 / 20.0, "value": [random.i32(-45..45), 0, random.i32(-9..9)]});
    let bones: Map<_, _> = (0..BONES)
        .map(|bone| {
            (format!("bone{bone}"), json!({"rotation": (0..per_bone).map(&mut keyframe).collect::<Vec<_>>()}))
        })
        .collect();
    json!({"name": "sway", "loop": "loop", "length": per_bone as f64 / 20.0, "bones": bones, "replace": true})
}

/// A Java model as a file holds it.
pub fn java_model(cube_count: usize) -> String {
    let face = json!({"uv": [0, 0, 2, 2], "texture": "#all"});
    let faces: Map<_, _> = ["north", "east", "south", "west", "up", "down"]
        .map(|side| (side.into(), face.clone()))
        .into_iter()
        .collect();
    let element = |cube: Value| json!({"from": cube["from"], "to": cube["to"], "faces": faces});
    let elements: Vec<_> = cubes(cube_count).into_iter().map(element).collect();
    bbmcp_protocol::json::compact(
        &json!({"textures": {"all": "bench:block/noise", "particle": "#all"}, "elements": elements}),
    )
}
