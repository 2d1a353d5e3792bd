//! The `visible_bounds_*` of a geometry export.
//!
//! They are rounded outward to whole blocks, so the last bit of a turned corner can decide them. Hence corners
//! are placed here as a scene graph places them, from single-precision vertices, and not with `Rig`.

use std::f64::consts::PI;

use bbmcp_protocol::{Cube, Vec3};
use bbmcp_scene::Bounds;
use bbmcp_scene::glam::{DMat4, DQuat, DVec3};
use foldhash::HashMap;

use crate::model::{DEFAULT_VISIBLE_BOX, Model};

/// Width, height, and the height of the middle, in blocks.
pub fn visible_bounds(model: &Model) -> Vec3 {
    let [least_width, least_height, middle] = model.settings.visible_box.unwrap_or(DEFAULT_VISIBLE_BOX);
    let (mut width, mut bottom, mut top) =
        (least_width, middle - least_height / 2.0, middle + least_height / 2.0);
    match extent(model) {
        Some(Bounds { min, max }) => {
            // Blockbench measures from a point half a block off the origin on every axis.
            let (min, max) = ((min + 8.0) / 16.0, (max + 8.0) / 16.0);
            width = width.max((max.x.max(max.z).max(-min.x).max(-min.z) * 2.0).ceil());
            (bottom, top) = (bottom.min(min.y.floor()), top.max(max.y.ceil()));
        }
        None => bottom = bottom.min(0.0),
    }
    [width, top - bottom, (top + bottom) / 2.0]
}

fn extent(model: &Model) -> Option<Bounds> {
    let mut bones = HashMap::<&str, (DMat4, DVec3)>::default();
    let mut extents = Vec::new();
    for element in model.outliner.all() {
        let (outer, pivot) =
            element.parent().and_then(|parent| bones.get(parent)).copied().unwrap_or_default();
        let place = |origin: Vec3, angles| {
            outer * DMat4::from_rotation_translation(turn(angles), DVec3::from(origin) - pivot)
        };
        if let Some(group) = element.group() {
            bones.insert(&group.uuid, (place(group.origin, group.rotation), group.origin.into()));
        } else if let Some(cube) = element.cube().filter(|_| element.is_exported()) {
            let matrix = place(cube.origin, cube.rotation);
            extents.extend(Bounds::around(vertices(cube).map(|vertex| matrix.transform_point3(vertex))));
        }
    }
    extents.into_iter().reduce(Bounds::union)
}

/// About X, then Y, then Z.
fn turn(degrees: Vec3) -> DQuat {
    if degrees == [0.0; 3] {
        return DQuat::IDENTITY;
    }
    let [(sx, cx), (sy, cy), (sz, cz)] = degrees.map(|angle| (PI / (180.0 / angle) / 2.0).sin_cos());
    DQuat::from_xyzw(
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz,
    )
}

/// Relative to the cube's origin. A flat cube is drawn a thousandth thick.
fn vertices(cube: &Cube) -> [DVec3; 8] {
    let half = DVec3::from(cube.size()) / 2.0;
    let (centre, reach) = (DVec3::from(cube.from) + half, half + cube.inflate);
    let (min, max) = (centre - reach - DVec3::from(cube.origin), centre + reach - DVec3::from(cube.origin));
    let max = DVec3::select(min.cmpeq(max), max + 0.001, max);
    Bounds { min, max }.corners().map(|corner| corner.as_vec3().as_dvec3())
}
