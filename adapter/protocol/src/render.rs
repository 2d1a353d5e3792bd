use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Uuid, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Projection {
    /// Vertical field of view, in degrees.
    Perspective { fov: f64 },
    /// Model units from the picture's bottom to its top. Pixels are square.
    Orthographic { height: f64 },
}

/// In model space, whatever offset the editor gives its scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Camera {
    pub position: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    pub projection: Projection,
    pub near: f64,
    pub far: f64,
}

/// The model as one clip alone poses it, at exactly this time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Pose {
    pub clip: Uuid,
    pub time: f64,
}

/// One picture, on a transparent background, without antialiasing, grid, outlines or selection marks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Shot {
    pub width: u32,
    pub height: u32,
    pub camera: Camera,
    /// Take the person's current view instead of `camera`, if the editor has one.
    pub current_view: bool,
    /// The rest pose if absent.
    pub pose: Option<Pose>,
    /// Which frame of animated textures to show, wrapping around.
    pub texture_frame: u32,
}
