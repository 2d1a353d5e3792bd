//! The model formats that the mock simulates.

use bbmcp_protocol::{Error, Features, GECKOLIB_FORMAT, JAVA_FORMAT};

use crate::refuse;

#[derive(Debug)]
pub struct Format {
    pub id: &'static str,
    pub features: Features,
    pub animated: bool,
}

const GECKOLIB: Features = Features::GECKOLIB;

static FORMATS: [Format; 5] = [
    Format { id: JAVA_FORMAT, features: Features::JAVA, animated: false },
    Format { id: GECKOLIB_FORMAT, features: GECKOLIB, animated: true },
    Format { id: "bedrock", features: GECKOLIB, animated: true },
    Format {
        id: "bedrock_block",
        features: Features { box_uv: false, locators: false, single_texture: false, ..GECKOLIB },
        animated: false,
    },
    Format {
        id: "free",
        features: Features { box_uv: false, single_texture: false, ..GECKOLIB },
        animated: true,
    },
];

/// Blockbench's other formats.
const UNSIMULATED: [&str; 6] =
    ["bedrock_old", "modded_entity", "optifine_entity", "optifine_part", "skin", "image"];

impl Format {
    pub fn named(id: &str) -> Result<&'static Self, Error> {
        FORMATS.iter().find(|format| format.id == id).ok_or_else(|| match UNSIMULATED.contains(&id) {
            true => refuse::not_simulated(&format!("the format {id:?}")),
            false => refuse::unknown_format(id),
        })
    }

    pub fn is_java(&self) -> bool {
        self.id == JAVA_FORMAT
    }

    pub fn is_geckolib(&self) -> bool {
        self.id == GECKOLIB_FORMAT
    }

    pub fn is_bedrock(&self) -> bool {
        self.id.starts_with("bedrock")
    }

    /// Clips remember the file that they came from.
    pub fn has_animation_files(&self) -> bool {
        self.animated && self.features.single_texture
    }
}
