//! Builds quarter turns into a Java cube's shape, as only the newest games load angles beyond 45 degrees.

use bbmcp_protocol::{Cube, Side};
use bbmcp_rules::{Version, java::rotation_need};
use bbmcp_scene::glam::{DMat3, DQuat, DVec3};
use bbmcp_scene::{outward, right_and_up, rotation};

use super::{Batch, Batchable};
use crate::layout::is_unplaced;
use crate::{Id, tidy};

/// One of the 24 turns that map a box onto a box, and the one angle of at most 45 degrees left after it.
fn split(angles: DVec3) -> Option<(DMat3, DVec3)> {
    let pairs = Side::ALL.into_iter().flat_map(|x| Side::ALL.map(|y| (outward(x), outward(y))));
    pairs.filter(|(x, y)| x.dot(*y) == 0.0).find_map(|(x, y)| {
        let quarters = DMat3::from_cols(x, y, x.cross(y));
        let rest = rotation(angles) * DQuat::from_mat3(&quarters).inverse();
        let rest =
            (if rest.w < 0.0 { -rest } else { rest }).to_scaled_axis().map(|angle| tidy(angle.to_degrees()));
        let is_simple =
            rest.abs().max_element() <= 45.0 && rest.cmpne(DVec3::ZERO).bitmask().count_ones() <= 1;
        is_simple.then_some((quarters, rest))
    })
}

fn turn_shape(cube: &mut Cube, quarters: DMat3) {
    let origin = DVec3::from(cube.origin);
    let [a, b] = [cube.from, cube.to].map(|corner| origin + quarters * (DVec3::from(corner) - origin));
    [cube.from, cube.to] = [a.min(b), a.max(b)].map(|corner| corner.to_array().map(tidy));
    let turned = |side| {
        Side::ALL.into_iter().find(|other| outward(*other) == quarters * outward(side)).unwrap_or(side)
    };
    cube.box_uv &= is_unplaced(cube);
    for (side, mut face) in Side::ALL.into_iter().zip(cube.faces.clone()) {
        let (right, up) = right_and_up(turned(side));
        let steps = [right, -up, -right, up].iter().position(|edge| *edge == quarters * right_and_up(side).0);
        if !cube.box_uv {
            face.rotation = (face.rotation + 90 * steps.unwrap_or(0) as u16) % 360;
        }
        face.cullface = face.cullface.map(turned);
        *cube.face_mut(turned(side)) = face;
    }
}

impl<R: Batchable> Batch<'_, R> {
    /// Leaves the cube looking the same, if `version` could not load its rotation as it is.
    pub(super) fn build_in_quarters(&mut self, id: Id, version: Version) {
        let is_plain = |cube: &&Cube| {
            self.draft.project.format.has_java_elements()
                && !cube.rescale
                && cube.size().iter().all(|length| *length >= 0.0)
        };
        let Some(cube) = self.draft.as_cube(id).filter(is_plain) else { return };
        let need = rotation_need(cube.rotation);
        let helps = |(_, rest): &(DMat3, DVec3)| {
            rotation_need(rest.to_array()).map(|it| it.version) < need.map(|it| it.version)
        };
        let is_too_new = need.is_some_and(|need| need.version > version);
        if let Some((quarters, rest)) =
            is_too_new.then(|| split(cube.rotation.into())).flatten().filter(helps)
        {
            self.draft.change_cube(id, |cube| {
                turn_shape(cube, quarters);
                cube.rotation = rest.to_array();
            });
            self.draft
                .note("Quarter turns were built into from, to and the faces, so that older games load them.");
        }
    }
}
