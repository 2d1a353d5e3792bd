//! One stroke of paint, as a client writes it.

use bbmcp_protocol::{Error, Side};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Colour, Material};
use crate::batch::Factor;
use crate::{Targets, check_fields};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Brush {
    #[default]
    Coat,
    Gradient,
    Noise,
    Rect,
    Line,
    Grid,
    Stamp,
    Recolor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Spread {
    #[default]
    Each,
    Across,
    Through,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Stroke {
    pub op: Brush,
    pub target: Option<Targets>,
    #[schemars(length(min = 1))]
    pub faces: Option<Vec<Side>>,
    pub within: Option<[f64; 6]>,
    pub color: Option<Colour>,
    pub from_color: Option<Colour>,
    pub material: Option<Material>,
    #[schemars(range(min = 0, max = 3))]
    pub contrast: Option<f64>,
    pub toward: Option<Side>,
    #[schemars(range(min = 0, max = 1))]
    pub amount: Option<f64>,
    pub scale: Option<Factor>,
    pub at: Option<[i32; 2]>,
    pub to: Option<[i32; 2]>,
    pub outline: Option<bool>,
    #[schemars(length(min = 1))]
    pub rows: Option<Vec<String>>,
    pub palette: Option<IndexMap<String, Colour>>,
    pub mirror: Option<bool>,
    pub spread: Option<Spread>,
    pub path: Option<String>,
    pub crop: Option<[u32; 4]>,
    #[schemars(range(max = 255))]
    pub frame: Option<u32>,
    pub seed: Option<i32>,
}

impl Stroke {
    /// Refuses a missing field, or one that the op would ignore. `path` leads to this stroke.
    pub fn check(&self, path: &str) -> Result<(), Error> {
        let (own, needed, given) = match self.op {
            Brush::Coat => ("color material contrast seed", "color", self.color.is_some()),
            Brush::Gradient => {
                ("color from_color toward amount material contrast seed", "color", self.color.is_some())
            }
            Brush::Noise => ("color amount scale material contrast seed", "", true),
            Brush::Rect => {
                ("color at to outline mirror spread material contrast seed", "color", self.color.is_some())
            }
            Brush::Line if self.color.is_none() => {
                ("color at to mirror spread material contrast seed", "color", false)
            }
            Brush::Line => ("color at to mirror spread material contrast seed", "to", self.to.is_some()),
            Brush::Grid => {
                ("rows palette at mirror spread material contrast seed", "rows", self.rows.is_some())
            }
            Brush::Stamp => ("path crop at to mirror spread", "path", self.path.is_some()),
            Brush::Recolor => ("color from_color amount", "color", self.color.is_some()),
        };
        check_fields(self, "op", &format!("target faces within frame {own}"), path)?;
        if !given {
            return Err(Error::invalid(&format!("{path}.{needed}"), "Required here."));
        }
        if self.scale.is_some_and(|scale| scale.each().iter().any(|length| *length < 0.01)) {
            return Err(Error::invalid(&format!("{path}.scale"), "Must be at least 0.01."));
        }
        Ok(())
    }

    pub(super) fn is_drawing(&self) -> bool {
        matches!(self.op, Brush::Rect | Brush::Line | Brush::Grid | Brush::Stamp)
    }

    /// Whether it says anything about the model, so that it cannot apply to an image as a whole.
    pub(super) fn names_faces(&self) -> bool {
        self.target.is_some() || self.faces.is_some()
    }

    /// The sides that the stroke is drawn on, as it was written.
    pub(super) fn sides(&self) -> &[Side] {
        match (&self.faces, self.op, self.spread) {
            (Some(sides), ..) => sides,
            (None, _, Some(Spread::Through)) => &[Side::South],
            (None, Brush::Line | Brush::Grid | Brush::Stamp, _) => &[Side::North],
            (None, ..) => &Side::ALL,
        }
    }

    /// Drawings are exact unless they name a material; the rest is shaded.
    pub(super) fn material(&self, coat: Material) -> Material {
        self.material.unwrap_or(if self.is_drawing() { Material::Flat } else { coat })
    }
}
