//! Animation clips as Blockbench holds them. Values have Blockbench's signs, not the file's.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Uuid, Vec3, is_default};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LoopMode {
    #[default]
    Once,
    Loop,
    Hold,
}

/// A clip without its keyframes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ClipHead {
    pub uuid: Uuid,
    pub name: String,
    /// Seconds; 0 when the clip states none. Keyframes may lie beyond it.
    pub length: f64,
    pub loop_mode: LoopMode,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Clip {
    pub head: ClipHead,
    /// Timeline steps per second. Stored times are never snapped to it.
    pub snapping: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub override_previous: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub anim_time_update: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub blend_weight: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start_delay: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub loop_delay: String,
    /// Bones with a keyframe or `rotation_global`, in the order they were put, then those that only IK turns.
    pub bones: Vec<BoneTrack>,
    /// A put changes those that it lists and leaves the others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ik_handles: Vec<IkHandle>,
    /// Sounds, then particles, then instructions, each by time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<EffectKeyframe>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Rotation,
    Position,
    Scale,
}

impl Channel {
    pub const ALL: [Self; 3] = [Self::Rotation, Self::Position, Self::Scale];

    pub fn name(self) -> &'static str {
        ["rotation", "position", "scale"][self as usize]
    }
}

/// One bone's keyframes, each channel by time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct BoneTrack {
    /// Binds to the group of this name, ignoring case, and then follows its renaming. A track without a
    /// group is kept.
    pub bone: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: Vec<Keyframe>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Vec<Keyframe>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scale: Vec<Keyframe>,
    /// Bedrock's `relative_to: {rotation: "entity"}`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation_global: bool,
    /// Inverse kinematics turns the bone, and `rotation` is what that comes to, sampled as for Blockbench's export.
    /// A put leaves the bone's own rotation keyframes, which IK overrides, as they are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ik: bool,
}

/// The keyframes of a null object, which a chain of bones reaches for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct IkHandle {
    pub uuid: Uuid,
    pub position: Vec<Keyframe>,
}

impl BoneTrack {
    pub fn channel(&self, channel: Channel) -> &Vec<Keyframe> {
        [&self.rotation, &self.position, &self.scale][channel as usize]
    }

    pub fn channel_mut(&mut self, channel: Channel) -> &mut Vec<Keyframe> {
        match channel {
            Channel::Rotation => &mut self.rotation,
            Channel::Position => &mut self.position,
            Channel::Scale => &mut self.scale,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Interpolation {
    #[default]
    Linear,
    Catmullrom,
    Step,
    Bezier,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Keyframe {
    pub time: f64,
    /// Molang or a number, as text. With `post`, the value on arrival.
    pub value: [String; 3],
    /// The value on leaving, where it differs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub post: Option<[String; 3]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub interpolation: Interpolation,
    /// GeckoLib's easing into this keyframe. Any name is kept.
    #[serde(default, skip_serializing_if = "is_default")]
    pub easing: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub easing_args: Vec<f64>,
    /// Present exactly when the interpolation is Bézier.
    #[serde(default, skip_serializing_if = "is_default")]
    pub handles: Option<Box<BezierHandles>>,
}

/// Offsets from the keyframe, per axis.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct BezierHandles {
    pub left_time: Vec3,
    pub left_value: Vec3,
    pub right_time: Vec3,
    pub right_value: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EffectKind {
    Sound,
    Particle,
    Timeline,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct EffectKeyframe {
    pub kind: EffectKind,
    pub time: f64,
    pub points: Vec<EffectPoint>,
}

/// A sound has `effect` and `locator`, an instruction only `script`, a particle any field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct EffectPoint {
    #[serde(default, skip_serializing_if = "is_default")]
    pub effect: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub locator: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub script: String,
    /// Bedrock's `bind_to_actor: false`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unbound: bool,
}
