//! Drawing the values that arguments are made of.

use bbmcp_protocol::{Binary, Side};
use bbmcp_scene::encode_png;
use bbmcp_scene::image::{Rgba, RgbaImage};
use serde_json::{Map, Value, json};

use super::Generator;

const WORDS: [&str; 8] = ["head", "arm_left", "leg_right", "Body", "tail", "horn", "lid", "front_fin"];
const ODD_NAMES: [&str; 8] = ["cube", "bb_main", "tête", "a b", "\"quoted\"", "<b>x</b>", "7", "翼"];

impl Generator {
    pub(super) fn chance(&self, percent: u32) -> bool {
        self.below(100) < percent as usize
    }

    pub(super) fn below(&self, bound: usize) -> usize {
        self.dice.borrow_mut().usize(..bound)
    }

    pub(super) fn between(&self, least: i32, most: i32) -> i32 {
        self.dice.borrow_mut().i32(least..=most)
    }

    pub(super) fn one_of<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// None if there is no choice.
    pub(super) fn any<T: Clone>(&self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| self.one_of(choices))
    }

    pub(super) fn several<T>(&self, most: usize, draw: impl FnMut() -> T) -> Vec<T> {
        std::iter::repeat_with(draw).take(1 + self.below(most)).collect()
    }

    /// `required` with some of the members of `optional` that are not null.
    pub(super) fn some_of(&self, required: Value, percent: u32, optional: Value) -> Value {
        let members = |value| if let Value::Object(members) = value { members } else { Map::new() };
        let optional = members(optional).into_iter().filter(|_| self.chance(percent));
        members(required).into_iter().chain(optional).filter(|(_, value)| !value.is_null()).collect()
    }

    pub(super) fn name(&self) -> String {
        match self.below(20) {
            0 => self.one_of(&ODD_NAMES).to_owned(),
            1 => self.one_of(&WORDS).to_owned(),
            _ => format!("{}{}", self.one_of(&WORDS), self.below(1000)),
        }
    }

    /// Mostly whole, and now and then with more decimals than an export keeps.
    pub(super) fn number(&self, least: i32, most: i32) -> f64 {
        let fraction = if self.chance(25) {
            self.one_of(&[0.5, 0.25, 0.1, 0.3, 0.0625, 0.123_456_7, 1.0 / 3.0])
        } else {
            0.0
        };
        f64::from(self.between(least, most)) + fraction
    }

    pub(super) fn vector(&self, least: i32, most: i32) -> [f64; 3] {
        [(); 3].map(|()| self.number(least, most))
    }

    pub(super) fn corners(&self) -> ([f64; 3], [f64; 3]) {
        let from = self.vector(-8, 14);
        (from, from.map(|start| start + self.number(0, 9)))
    }

    pub(super) fn angle(&self) -> f64 {
        if self.chance(75) {
            self.one_of(&[0.0, 22.5, -22.5, 45.0, -45.0])
        } else {
            self.one_of(&[90.0, -90.0, 180.0, 10.0, -67.5, 33.3])
        }
    }

    pub(super) fn angles(&self) -> [f64; 3] {
        let axis = self.below(4);
        [0, 1, 2].map(|index| if axis == index || axis == 3 { self.angle() } else { 0.0 })
    }

    pub(super) fn axis(&self) -> &'static str {
        self.one_of(&["x", "y", "z"])
    }

    pub(super) fn side(&self) -> &'static str {
        self.one_of(&Side::ALL).name()
    }

    pub(super) fn uv(&self) -> [f64; 4] {
        [(); 4].map(|()| self.number(0, 15))
    }

    pub(super) fn colour(&self) -> String {
        format!("#{:06x}", self.below(1 << 24))
    }

    /// Opaque but for a few holes.
    pub(super) fn png(&self) -> String {
        let [width, height] = self.one_of(&[[16, 16], [16, 16], [32, 32], [16, 32], [8, 4]]);
        let palette = [(); 4].map(|()| Rgba([self.below(256) as u8, self.below(256) as u8, 40, 255]));
        let texel = |_, _| if self.chance(4) { Rgba([0; 4]) } else { self.one_of(&palette) };
        Binary::encode(encode_png(&RgbaImage::from_fn(width, height, texel))).0
    }

    pub(super) fn data_url(&self) -> String {
        format!("data:image/png;base64,{}", self.png())
    }

    pub(super) fn slot(&self) -> &'static str {
        self.one_of(&[
            "thirdperson_righthand",
            "firstperson_lefthand",
            "ground",
            "gui",
            "head",
            "fixed",
            "on_shelf",
        ])
    }

    fn reference(&self, things: &[&Value]) -> Option<Value> {
        self.any(things).map(|thing| self.world.reference(thing))
    }

    pub(super) fn cube(&self) -> Option<Value> {
        self.reference(&self.world.cubes())
    }

    pub(super) fn group(&self) -> Option<Value> {
        self.reference(&self.world.all("groups"))
    }

    pub(super) fn locator(&self) -> Option<Value> {
        self.reference(&self.world.locators())
    }

    pub(super) fn texture(&self) -> Option<Value> {
        self.reference(&self.world.all("textures"))
    }

    pub(super) fn element(&self) -> Option<Value> {
        self.reference(&[self.world.cubes(), self.world.all("groups")].concat())
    }

    /// A group or the root.
    pub(super) fn parent(&self) -> Value {
        self.group().filter(|_| self.chance(75)).unwrap_or(json!(""))
    }

    pub(super) fn clip(&self) -> Option<Value> {
        self.any(&self.world.all("animations")).map(|clip| clip["name"].clone())
    }

    /// A file that exists.
    pub(super) fn file(&self, matches: impl Fn(&str) -> bool) -> Option<&String> {
        self.any(&Vec::from_iter(self.world.files.iter().filter(|path| matches(path))))
    }

    /// Replaces one part of the arguments by something that is probably wrong.
    pub(super) fn spoil(&self, value: &mut Value) {
        let parts: Vec<_> = match value {
            Value::Object(members) => members.values_mut().collect(),
            Value::Array(items) => items.iter_mut().collect(),
            _ => Vec::new(),
        };
        let chosen = self.below(parts.len().max(1));
        if let Some(part) = parts.into_iter().nth(chosen) {
            return self.spoil(part);
        }
        *value = match value {
            Value::Number(_) => self.one_of(&[json!(-1), json!(0), json!(99), json!(0.5), json!("x")]),
            Value::String(_) => {
                json!(self.one_of(&["", "nothing", "../outside.json", "con.json", "link/a.json", "folder"]))
            }
            Value::Bool(flag) => json!(!*flag),
            _ => json!({"unknown": 1}),
        };
    }
}
