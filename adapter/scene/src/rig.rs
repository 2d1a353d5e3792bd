//! Where bones put their cubes.

use bbmcp_protocol::{Cube, Features, Group, Side};
use foldhash::HashMap;
use glam::{DAffine3, DQuat, DVec3};

use crate::{Bounds, Quad, inflated};

/// Angles in degrees, applied about X, then Y, then Z.
pub fn rotation(degrees: DVec3) -> DQuat {
    let [x, y, z] = degrees.to_array().map(f64::to_radians);
    DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x)
}

fn about(pivot: DVec3, scale: DVec3, rotation: DQuat, shift: DVec3) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(scale, rotation, pivot + shift)
        * DAffine3::from_translation(-pivot)
}

/// The cube's own rotation and rescaling about its origin, without its bones.
pub fn cube_transform(cube: &Cube) -> DAffine3 {
    let angles = DVec3::from(cube.rotation);
    if angles == DVec3::ZERO {
        return DAffine3::IDENTITY;
    }
    let mut scale = DVec3::ONE;
    if cube.rescale {
        // Each turn stretches the two axes that it moves, so that the cube spans what it did before.
        let stretch = angles.map(|angle| 1.0 / angle.abs().min(90.0 - angle.abs()).to_radians().cos());
        scale = stretch.element_product() / stretch;
    }
    about(cube.origin.into(), scale, rotation(angles), DVec3::ZERO)
}

/// What a clip does to one bone at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// Degrees, added to the bone's own angles.
    pub rotation: DVec3,
    pub position: DVec3,
    pub scale: DVec3,
    /// The bone does not turn with its parent.
    pub rotation_global: bool,
}

impl Motion {
    pub const REST: Self =
        Self { rotation: DVec3::ZERO, position: DVec3::ZERO, scale: DVec3::ONE, rotation_global: false };
}

/// The transform of every bone in one pose. Each takes coordinates as they are stored to model space.
#[derive(Clone, Debug, Default)]
pub struct Rig<'a> {
    bones: HashMap<&'a str, DAffine3>,
}

impl<'a> Rig<'a> {
    /// `groups` lists parents before their children, as a snapshot does. Without a bone rig none moves a cube.
    pub fn rest(features: Features, groups: impl IntoIterator<Item = &'a Group>) -> Self {
        if features.bone_rig { Self::moved(groups, |_| Motion::REST) } else { Self::default() }
    }

    pub fn moved(
        groups: impl IntoIterator<Item = &'a Group>,
        mut motion_of: impl FnMut(&Group) -> Motion,
    ) -> Self {
        let mut rig = Self::default();
        for group in groups {
            let (parent, motion) = (rig.bone(group.parent.as_deref()), motion_of(group));
            let mut turn = rotation(DVec3::from(group.rotation) + motion.rotation);
            if motion.rotation_global {
                turn = parent.to_scale_rotation_translation().1.normalize().inverse() * turn;
            }
            let own = about(group.origin.into(), motion.scale, turn, motion.position);
            rig.bones.insert(&group.uuid, parent * own);
        }
        rig
    }

    /// The transform of what lies in this group; the identity at the root.
    pub fn bone(&self, uuid: Option<&str>) -> DAffine3 {
        uuid.and_then(|uuid| self.bones.get(uuid)).copied().unwrap_or_default()
    }

    pub fn cube(&self, cube: &Cube) -> DAffine3 {
        self.bone(cube.parent.as_deref()) * cube_transform(cube)
    }

    /// All six faces, in the order of `Side::ALL`, disabled ones too.
    pub fn quads(&self, cube: &Cube) -> [Quad; 6] {
        let transform = self.cube(cube);
        Side::ALL.map(|side| Quad::new(cube, side, &transform))
    }

    pub fn corners(&self, cube: &Cube) -> [DVec3; 8] {
        let transform = self.cube(cube);
        inflated(cube).corners().map(|corner| transform.transform_point3(corner))
    }

    /// Around the given cubes, hidden or not.
    pub fn bounds<'c>(&self, cubes: impl IntoIterator<Item = &'c Cube>) -> Option<Bounds> {
        Bounds::around(cubes.into_iter().flat_map(|cube| self.corners(cube)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bone_turns_its_descendants_only_in_a_rigged_format() {
        let groups = [
            Group {
                uuid: "a".into(),
                origin: [0.0, 4.0, 0.0],
                rotation: [0.0, 0.0, 90.0],
                ..Group::default()
            },
            Group { uuid: "b".into(), parent: Some("a".into()), ..Group::default() },
        ];
        let cube = Cube { parent: Some("b".into()), ..Cube::default() };
        let corner = |features| Rig::rest(features, &groups).corners(&cube)[0];
        assert!(corner(Features::GECKOLIB).abs_diff_eq(DVec3::new(4.0, 4.0, 0.0), 1e-9));
        assert_eq!(corner(Features::JAVA), DVec3::ZERO);
    }

    #[test]
    fn a_rescaled_plane_spans_the_block() {
        let (from, to, rotation) = ([0.0, 0.0, 8.0], [16.0, 16.0, 8.0], [0.0, -45.0, 0.0]);
        let cube = Cube { from, to, origin: [8.0; 3], rotation, rescale: true, ..Cube::default() };
        assert!(Rig::default().bounds([&cube]).unwrap().size().abs_diff_eq(DVec3::splat(16.0), 1e-9));
    }
}
