//! One edit of a batch, as a client writes it.

use bbmcp_protocol::{Axis, Side, Vec2, Vec3};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DisplaySlot, Preset, Targets};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    Bone,
    #[default]
    Cube,
    Locator,
    Move,
    Rotate,
    Scale,
    Duplicate,
    Mirror,
    Delete,
    Extrude,
    Faces,
    Model,
    Display,
}

impl Op {
    /// The fields that it reads, besides `op`.
    pub(super) fn fields(self) -> &'static str {
        match self {
            Self::Bone => "target name parent pivot rotation from to inflate",
            Self::Cube => {
                "target name parent from to pivot rotation inflate visible shade shade_direction_override \
                 light_emission rescale box_uv uv_offset mirror_uv texture"
            }
            Self::Locator => "target name parent pivot rotation",
            Self::Move => "target by parent",
            Self::Rotate => "target rotation pivot",
            Self::Scale => "target scale pivot",
            Self::Duplicate => "target name parent count by rotation pivot",
            Self::Mirror => "target name parent axis pivot",
            Self::Delete => "target",
            Self::Extrude => "name parent rows from axis depth depths pivot rotation",
            Self::Faces => "target faces texture uv uv_rotation cull tint enabled",
            Self::Model => "parent particle ambient_occlusion gui_light render_type minecraft_version",
            Self::Display => "preset fit slot by rotation scale",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cull {
    Auto,
    None,
    North,
    East,
    South,
    West,
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GuiLight {
    Front,
    Side,
}

// One factor, or one for each axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Factor {
    All(f64),
    Each(Vec3),
}

impl Factor {
    pub(crate) fn each(self) -> Vec3 {
        match self {
            Self::All(factor) => [factor; 3],
            Self::Each(factors) => factors,
        }
    }
}

// Flat, as several clients mishandle a union of objects. `Op::fields` says which belong together.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Request {
    pub op: Op,
    pub target: Option<Targets>,
    pub name: Option<String>,
    pub parent: Option<String>,
    pub from: Option<Vec3>,
    pub to: Option<Vec3>,
    pub pivot: Option<Vec3>,
    pub rotation: Option<Vec3>,
    pub inflate: Option<f64>,
    pub visible: Option<bool>,
    pub shade: Option<bool>,
    pub shade_direction_override: Option<Side>,
    #[schemars(range(max = 15))]
    pub light_emission: Option<u8>,
    pub rescale: Option<bool>,
    pub box_uv: Option<bool>,
    pub uv_offset: Option<Vec2>,
    pub mirror_uv: Option<bool>,
    pub by: Option<Vec3>,
    pub scale: Option<Factor>,
    #[schemars(range(min = 1, max = 1000))]
    pub count: Option<u32>,
    pub axis: Option<Axis>,
    #[schemars(length(min = 1, max = 64))]
    pub rows: Option<Vec<String>>,
    pub depth: Option<f64>,
    pub depths: Option<IndexMap<String, f64>>,
    #[schemars(length(min = 1))]
    pub faces: Option<Vec<Side>>,
    pub texture: Option<String>,
    pub uv: Option<[f64; 4]>,
    pub uv_rotation: Option<u16>,
    pub cull: Option<Cull>,
    #[schemars(range(min = -1))]
    pub tint: Option<i32>,
    pub enabled: Option<bool>,
    pub particle: Option<String>,
    pub ambient_occlusion: Option<bool>,
    pub gui_light: Option<GuiLight>,
    pub render_type: Option<String>,
    pub minecraft_version: Option<String>,
    pub preset: Option<Preset>,
    pub fit: Option<bool>,
    pub slot: Option<DisplaySlot>,
}
