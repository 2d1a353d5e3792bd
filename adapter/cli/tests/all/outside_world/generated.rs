//! Small mods whose models share textures. Every cube is two units wide, and every texel of a face has a colour of its own.

use std::collections::BTreeMap;

use bbmcp_scene::{encode_png, image::RgbaImage};
use fastrand::Rng;
use serde_json::{Map, Value, json};

pub const ASSETS: &str = "src/main/resources/assets/m";
pub const SIDES: [&str; 6] = ["north", "east", "south", "west", "up", "down"];
/// The times of every clip's keyframes, which all turn the bone `c0`.
pub const TIMES: [&str; 2] = ["0.25", "0.75"];
/// Files that no model uses.
pub const BYSTANDERS: [&str; 2] = ["textures/block/a_1.png", "textures/item/newt.png"];

/// The files of a mod, by path from its root.
pub type Tree = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug)]
pub struct Model {
    pub name: &'static str,
    pub file: String,
    /// Absent for a Java model.
    pub mob: Option<Mob>,
}

/// What the mod's code gives a GeckoLib model.
#[derive(Clone, Debug)]
pub struct Mob {
    pub texture: String,
    pub animations: String,
}

pub fn text(value: &Value) -> Vec<u8> {
    serde_json::to_vec_pretty(value).unwrap()
}

/// A cube's least corner. It is centred on x, where the editor and the file count in opposite directions.
pub fn corner(model: &Model, cube: &str, height: f64) -> [f64; 3] {
    let place: f64 = cube[1..].parse().unwrap();
    [if model.mob.is_some() { -1.0 } else { 7.0 }, height, place % 7.0 * 2.0]
}

pub fn clip(turn: f64) -> Value {
    let keys = Map::from_iter(TIMES.map(|time| (time.to_owned(), json!([turn, 0, 0]))));
    json!({"animation_length": 1, "bones": {"c0": {"rotation": keys}}})
}

fn noise(dice: &mut Rng) -> Vec<u8> {
    encode_png(&RgbaImage::from_fn(16, 16, |_, _| [dice.u8(..), dice.u8(..), dice.u8(..), 255].into()))
}

pub fn generate(dice: &mut Rng) -> (Vec<Model>, Tree) {
    let mut tree = Tree::from(BYSTANDERS.map(|file| (format!("{ASSETS}/{file}"), noise(dice))));
    let models = if dice.bool() { blocks(dice, &mut tree) } else { mobs(dice, &mut tree) };
    (models, tree)
}

/// Three blocks on one atlas. The last has pixels of its own, or the very pixels of the first.
fn blocks(dice: &mut Rng, tree: &mut Tree) -> Vec<Model> {
    tree.insert(format!("{ASSETS}/textures/block/atlas.png"), noise(dice));
    let mut cells: Vec<u32> = (0..64).collect();
    dice.shuffle(&mut cells);
    let starts = [("a", 0), ("b", 12), ("c", if dice.bool() { 24 } else { 0 })];
    let block = |(name, start): (&'static str, usize)| {
        let model = Model { name, file: format!("{ASSETS}/models/block/{name}.json"), mob: None };
        let element = |at: usize| {
            let face = |(side, cell): (&&str, &u32)| {
                let (u, v) = (cell % 8 * 2, cell / 8 * 2);
                (side.to_string(), json!({"uv": [u, v, u + 2, v + 2], "texture": "#all"}))
            };
            let faces = Map::from_iter(SIDES.iter().zip(&cells[start + at * 6..]).map(face));
            let from = corner(&model, &format!("c{at}"), 0.0);
            json!({"name": format!("c{at}"), "from": from, "to": from.map(|least| least + 2.0), "faces": faces})
        };
        let textures = json!({"all": "m:block/atlas", "particle": "#all"});
        tree.insert(
            model.file.clone(),
            text(&json!({"textures": textures, "elements": [element(0), element(1)]})),
        );
        model
    };
    starts.map(block).into()
}

/// Two mobs on one skin, and a third with its own.
fn mobs(dice: &mut Rng, tree: &mut Tree) -> Vec<Model> {
    let (geo, animations) =
        if dice.bool() { ("geo", "animations") } else { ("geckolib/models", "geckolib/animations") };
    let mut slots: Vec<u32> = (0..8).collect();
    dice.shuffle(&mut slots);
    let mob = |(name, skin, start): (&'static str, &str, usize)| {
        let named = [
            format!("{geo}/entity/{name}.geo.json"),
            format!("textures/entity/{skin}.png"),
            format!("{animations}/entity/{name}.animation.json"),
        ];
        let fields = ["MODEL", "TEXTURE", "ANIMATIONS"].iter().zip(&named).map(|(field, path)| {
            format!("    static final ResourceLocation {field} = new ResourceLocation(\"m\", \"{path}\");\n")
        });
        let code = format!("class Model_{name} extends GeoModel<Mob> {{\n{}}}\n", String::from_iter(fields));
        tree.insert(format!("src/main/java/m/Model_{name}.java"), code.into());
        let [file, texture, animations] = named.map(|path| format!("{ASSETS}/{path}"));
        let (width, used) = if skin == "newt" { (16, &slots[..4]) } else { (24, &slots[4..6]) };
        let texel = |x: u32, y: u32| {
            let is_used =
                x < 16 && used.contains(&(y / 4 * 2 + x / 8)) && (y % 4 > 1 || (2..6).contains(&(x % 8)));
            [dice.u8(..), dice.u8(..), dice.u8(..), 255].map(|channel| channel * u8::from(is_used)).into()
        };
        tree.insert(texture.clone(), encode_png(&RgbaImage::from_fn(width, 16, texel)));
        let clips = json!({"idle": clip(0.0), "walk": clip(0.0)});
        tree.insert(animations.clone(), text(&json!({"format_version": "1.8.0", "animations": clips})));
        let model = Model { name, file, mob: Some(Mob { texture, animations }) };
        let bone = |at: usize| {
            let (name, slot) = (format!("c{at}"), slots[start + at]);
            let cube = json!({"origin": corner(&model, &name, 0.0), "size": [2, 2, 2], "uv": [slot % 2 * 8, slot / 2 * 4]});
            json!({"name": name, "pivot": [0, 0, 0], "cubes": [cube]})
        };
        let description =
            json!({"identifier": format!("geometry.{name}"), "texture_width": width, "texture_height": 16});
        let geometry = json!({"description": description, "bones": [bone(0), bone(1)]});
        tree.insert(
            model.file.clone(),
            text(&json!({"format_version": "1.12.0", "minecraft:geometry": [geometry]})),
        );
        model
    };
    [("newt", "newt", 0), ("newt_baby", "newt", 2), ("eft", "eft", 4)].map(mob).into()
}
