//! One bone's own values.

use super::{ENVELOPE, Loader, VALUE};
use crate::{
    Check,
    json::{Node, Shape},
    report::At,
};

impl Loader {
    /// GeckoLib 4 misses a short vector until it builds the bone.
    pub(super) fn vector(&self, length: usize, built: bool) -> Shape {
        Shape::Vector(if self.gl5 || built { length } else { 0 })
    }

    pub(super) fn bone(&mut self, bone: &Node, built: bool) {
        let name = bone.get("name").and_then(Node::scalar);
        let at = name.as_deref().map_or_else(At::default, At::named);
        let (gl5, point) = (self.gl5, self.vector(3, built));
        let report = self.report();
        if gl5 || bone.get("name").is_some() {
            report.required(ENVELOPE, at, bone, "name", Shape::Text);
        }
        if name.as_deref().map_or(!gl5 && bone.get("name").is_none(), str::is_empty) {
            let problem = "A bone has no name, so nothing can animate it or hang from it.";
            report.warn(Check::GeometryEnvelope, at.on(bone.opening()), problem, "Give it a `name`.");
        }
        report.optional(ENVELOPE, at, bone, "parent", Shape::Text);
        if !gl5 && built {
            report.required(VALUE, at, bone, "pivot", point);
        } else {
            report.optional(VALUE, at, bone, "pivot", point);
        }
        report.optional(VALUE, at, bone, "rotation", point);
        report.each_optional(VALUE, at, bone, "inflate render_group_id", Shape::Number);
        report.each_optional(VALUE, at, bone, "debug mirror", Shape::Flag);
        if gl5 {
            report.optional(VALUE, at, bone, "binding", Shape::Text);
        } else {
            report.each_optional(VALUE, at, bone, "neverRender reset", Shape::Flag);
            report.optional(VALUE, at, bone, "bind_pose_rotation", Shape::Vector(0));
        }
        let cubes =
            report.optional(VALUE, at, bone, "cubes", Shape::Array).map(Node::items).unwrap_or_default();
        for (index, cube) in cubes.iter().enumerate().filter(|(_, cube)| built || !cube.is_null()) {
            if self.report().expect(VALUE, at, cube, "A cube", Shape::Object) {
                self.cube(cube, (name.as_deref().unwrap_or_default(), index), at, built);
            }
        }
        self.locators(bone, at, built);
        self.meshes(bone, at);
        if built {
            self.ignored(bone, cubes, at);
        }
    }

    fn locators(&mut self, bone: &Node, at: At, built: bool) {
        let gl5 = self.gl5;
        let report = self.report();
        let locators = report
            .optional(VALUE, at, bone, "locators", Shape::Object)
            .map(Node::members)
            .unwrap_or_default();
        for locator in
            locators.iter().map(|member| &member.node).filter(|node| !node.is_null() || (gl5 && built))
        {
            if !locator.is_object() {
                report.expect(VALUE, at, locator, "A locator", Shape::Vector(if gl5 { 3 } else { 0 }));
            } else if gl5 {
                report.required(VALUE, at, locator, "offset", Shape::Vector(3));
                report.required(VALUE, at, locator, "rotation", Shape::Vector(3));
            } else {
                report.each_optional(VALUE, at, locator, "offset rotation", Shape::Vector(0));
                report.optional(VALUE, at, locator, "ignore_inherited_scale", Shape::Flag);
            }
        }
    }

    fn meshes(&mut self, bone: &Node, at: At) {
        let gl5 = self.gl5;
        let report = self.report();
        let meshes = report
            .optional(VALUE, at, bone, "texture_meshes", Shape::Array)
            .map(Node::items)
            .unwrap_or_default();
        for mesh in meshes.iter().filter(|mesh| !mesh.is_null()) {
            if report.expect(VALUE, at, mesh, "A texture mesh", Shape::Object) {
                report.each_optional(
                    VALUE,
                    at,
                    mesh,
                    "local_pivot position rotation scale",
                    Shape::Vector(if gl5 { 3 } else { 0 }),
                );
                if gl5 || mesh.get("texture").is_some() {
                    report.required(VALUE, at, mesh, "texture", Shape::Text);
                }
            }
        }
        if let Some(mesh) = bone.given("poly_mesh").filter(|mesh| !poly_mesh_loads(mesh, gl5)) {
            report.add(
                VALUE,
                at.on(mesh.opening()),
                "GeckoLib cannot read this `poly_mesh`.",
                "Build the shape from cubes.",
            );
        }
    }

    fn ignored(&mut self, bone: &Node, cubes: &[Node], at: At) {
        let is_set = |key| bone.get(key).is_some_and(Node::is_true);
        let has_items = |key| bone.get(key).is_some_and(|node| !node.items().is_empty());
        let inherits_mirror =
            |cube: &Node| cube.get("mirror").is_none() && cube.get("uv").is_some_and(Node::is_array);
        let cases = [
            (
                "mirror",
                !self.gl5 && is_set("mirror") && cubes.iter().any(inherits_mirror),
                "GeckoLib 4 ignores a bone's `mirror`, so its cubes show their texture unmirrored.",
                "Turn mirroring off on the bone and on for each cube.",
            ),
            (
                "neverRender",
                self.gl5 && is_set("neverRender") && !cubes.is_empty(),
                "GeckoLib 5 ignores `neverRender` and draws the bone.",
                "Hide it in the mod's code, or remove its cubes.",
            ),
            (
                "children",
                has_items("children"),
                "The game does not read nested `children`.",
                "List them under `bones`, each with a `parent`.",
            ),
            (
                "texture_meshes",
                has_items("texture_meshes"),
                "The game does not draw `texture_meshes`.",
                "Build the shape from cubes.",
            ),
            (
                "poly_mesh",
                bone.given("poly_mesh").is_some_and(|mesh| poly_mesh_loads(mesh, self.gl5)),
                "The game does not draw a `poly_mesh`.",
                "Build the shape from cubes.",
            ),
        ];
        for (key, applies, problem, repair) in cases {
            if applies && let Some(member) = bone.member(key) {
                self.report().warn(Check::GeometryIgnored, at.on(member.key_span), problem, repair);
            }
        }
    }
}

/// Each GeckoLib expects some of Bedrock's nested lists to be flat, though not the same ones.
fn poly_mesh_loads(mesh: &Node, gl5: bool) -> bool {
    let list = |node: &Node, item: &dyn Fn(&Node) -> bool| node.is_array() && node.items().iter().all(item);
    let flat = |node: &Node| list(node, &|item| item.loose_number().is_some());
    let each = |key, fits: &dyn Fn(&Node) -> bool| mesh.get(key).is_none_or(fits);
    let triples = |node: &Node| list(node, &|item| item.vector::<3>().is_some());
    if !each("normalized_uvs", &|flag| flag.scalar().is_some()) {
        false
    } else if gl5 {
        let pairs = |node: &Node| list(node, &|item| item.vector::<2>().is_some());
        mesh.get("polys").is_some_and(triples)
            && each("positions", &triples)
            && each("normals", &triples)
            && each("uvs", &pairs)
    } else {
        let polygons = |node: &Node| {
            node.text().is_some() || node.is_null() || list(node, &|polygon| list(polygon, &flat))
        };
        mesh.is_object()
            && ["positions", "normals", "uvs"].into_iter().all(|key| each(key, &flat))
            && each("polys", &polygons)
    }
}
