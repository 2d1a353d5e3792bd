//! Calls of the tools that change one thing.

use serde_json::{Value, json};

use super::{Generator, Recipe};

pub const RECIPES: &[Recipe] = &[
    Recipe::edit("create_cubes", 14, Generator::create_cubes),
    Recipe::edit("update_cube", 8, Generator::update_cube),
    Recipe::edit("set_cube_uv", 7, Generator::set_cube_uv),
    Recipe::edit("delete_cubes", 6, |g| Some(json!({"uuids": [g.cube()?]}))),
    Recipe::edit("create_group", 10, Generator::create_group),
    Recipe::edit("update_group", 7, Generator::update_group),
    Recipe::edit("delete_group", 6, |g| Some(json!({"uuid": g.group()?, "keep_children": g.chance(50)}))),
    Recipe::edit("set_texture_resolution", 5, Generator::set_texture_resolution),
    Recipe::edit("assign_texture", 6, Generator::assign_texture),
    Recipe::edit("set_display_transform", 7, Generator::set_display_transform),
];

impl Generator {
    fn rotation(&self) -> Value {
        if self.chance(50) {
            return json!(self.angles());
        }
        self.some_of(
            json!({"axis": self.axis(), "angle": self.angle()}),
            40,
            json!({"origin": self.vector(0, 16)}),
        )
    }

    fn create_cubes(&self) -> Option<Value> {
        let cube = || {
            let (from, to) = self.corners();
            let name = self.chance(90).then(|| self.name());
            let mut required = json!({"name": name, "from": from, "to": to, "group_uuid": self.group().filter(|_| self.chance(70))});
            if self.chance(25) {
                let layout = json!({"uv_offset": [self.between(0, 20), self.between(0, 20)], "mirror_uv": self.chance(50)});
                required["box_uv"] = true.into();
                required = self.some_of(required, 60, layout);
            } else if self.chance(20) {
                required["box_uv"] = false.into();
            }
            let optional = json!({"origin": self.vector(0, 16), "rotation": self.rotation(), "inflate": self.one_of(&[0.25, 1.0, -0.1])});
            self.some_of(required, 30, optional)
        };
        Some(json!({"cubes": self.several(3, cube)}))
    }

    fn update_cube(&self) -> Option<Value> {
        let (from, to) = self.corners();
        let shape = if self.chance(40) { json!({"from": from, "to": to}) } else { json!({}) };
        let optional = json!({
            "name": self.name(), "origin": self.vector(0, 16), "rotation": self.rotation(),
            "inflate": self.one_of(&[0.0, 0.5]), "visibility": self.chance(50), "parent_uuid": self.parent(),
        });
        let mut set = self.some_of(shape, 30, optional);
        if self.chance(10) {
            set["rotation"] = Value::Null;
        }
        Some(json!({"uuid": self.cube()?, "set": set}))
    }

    fn set_cube_uv(&self) -> Option<Value> {
        let uuid = self.cube()?;
        if self.chance(50) {
            let layout =
                json!({"uv_offset": [self.number(0, 30), self.number(0, 30)], "mirror_uv": self.chance(50)});
            return Some(self.some_of(json!({"uuid": uuid, "box_uv": true}), 60, layout));
        }
        let face = || {
            (self.side(), self.some_of(json!({"uv": self.uv()}), 40, json!({"rotation": 90 * self.below(4)})))
        };
        Some(json!({"uuid": uuid, "box_uv": false, "faces": Value::from_iter(self.several(3, face))}))
    }

    /// Only bones turn.
    pub(super) fn bone_angles(&self) -> Option<[f64; 3]> {
        (!self.world.is_java()).then(|| self.angles())
    }

    fn create_group(&self) -> Option<Value> {
        let optional = json!({"parent_uuid": self.group(), "origin": self.vector(-4, 16), "rotation": self.bone_angles()});
        Some(self.some_of(json!({"name": self.name()}), 50, optional))
    }

    fn update_group(&self) -> Option<Value> {
        let optional = json!({
            "name": self.name(), "origin": self.vector(-4, 16), "rotation": self.bone_angles(), "parent_uuid": self.parent(),
        });
        Some(json!({"uuid": self.group()?, "set": self.some_of(json!({}), 40, optional)}))
    }

    fn set_texture_resolution(&self) -> Option<Value> {
        let width = self.one_of(&[16, 32, 64, 128, 48]);
        let height = if self.chance(80) { width } else { self.one_of(&[16, 32, 20]) };
        Some(json!({"width": width, "height": height, "rescale_existing_uv": self.chance(35)}))
    }

    fn assign_texture(&self) -> Option<Value> {
        let source = match self.file(|path| path.ends_with(".png")).filter(|_| self.chance(50)) {
            Some(path) => json!({"kind": "path", "path": path}),
            None => json!({"kind": "data_url", "data_url": self.data_url()}),
        };
        let apply_to = self.cube().filter(|_| self.chance(50)).map_or(json!("all"), |cube| {
            self.some_of(json!({"cube_uuids": [cube]}), 50, json!({"faces": self.several(3, || self.side())}))
        });
        Some(self.some_of(json!({"source": source, "apply_to": apply_to}), 50, json!({"name": self.name()})))
    }

    fn set_display_transform(&self) -> Option<Value> {
        let scale = [(); 3].map(|()| self.one_of(&[1.0, 1.0, 0.625, 2.0, -1.0, 0.0]));
        let optional = json!({"translation": self.vector(-8, 8), "rotation": self.angles(), "scale": scale});
        (self.world.is_java() || self.chance(40))
            .then(|| self.some_of(json!({"slot": self.slot()}), 55, optional))
    }
}
