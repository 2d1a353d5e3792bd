//! The points that a picture of a model must hold.

use std::borrow::Cow;

use bbmcp_protocol::{Cube, Snapshot};
use glam::DVec3;

use crate::{Bounds, Rig};

pub fn drawn(model: &Snapshot) -> impl Iterator<Item = Cow<'_, Cube>> {
    let whole = model.cubes.iter().filter(|cube| cube.is_drawn()).map(Cow::Borrowed);
    whole.chain(model.shapes.iter().map(|shape| Cow::Owned(shape.into())))
}

pub fn mesh_corners(model: &Snapshot) -> impl Iterator<Item = DVec3> {
    model.mesh_bounds.into_iter().flat_map(|[min, max]| Bounds { min: min.into(), max: max.into() }.corners())
}

/// Around the model at rest. The snapshot must have all groups, and all cubes or their shapes.
pub fn rest_points(model: &Snapshot) -> Vec<DVec3> {
    let rig = Rig::rest(model.features, &model.groups);
    drawn(model).flat_map(|cube| rig.corners(&cube)).chain(mesh_corners(model)).collect()
}
