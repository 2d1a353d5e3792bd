//! The model formats that the mock simulates.

use bbmcp_protocol::{Error, Features, Format};

use crate::refuse;

/// A format, with what Blockbench lets it do.
#[derive(Clone, Debug)]
pub struct Simulated {
    pub kind: Format,
    pub features: Features,
    pub animated: bool,
}

/// Blockbench's other formats.
const UNSIMULATED: [&str; 6] =
    ["bedrock_old", "modded_entity", "optifine_entity", "optifine_part", "skin", "image"];

impl Simulated {
    pub fn of(kind: &Format) -> Result<Self, Error> {
        let rigged = Features::GECKOLIB;
        let per_face = Features { box_uv: false, single_texture: false, ..rigged };
        let (features, animated) = match kind {
            Format::Java => (Features::JAVA, false),
            Format::GeckoLib => (rigged, true),
            Format::Other(id) => match id.as_str() {
                "bedrock" => (rigged, true),
                "bedrock_block" => (Features { locators: false, ..per_face }, false),
                "free" => (per_face, true),
                id if UNSIMULATED.contains(&id) => {
                    return Err(refuse::not_simulated(&format!("the format {id:?}")));
                }
                id => return Err(refuse::unknown_format(id)),
            },
        };
        Ok(Self { kind: kind.clone(), features, animated })
    }

    pub fn is_java(&self) -> bool {
        self.kind == Format::Java
    }

    pub fn is_geckolib(&self) -> bool {
        self.kind == Format::GeckoLib
    }

    pub fn is_bedrock(&self) -> bool {
        self.kind.id().starts_with("bedrock")
    }

    /// Clips remember the file that they came from.
    pub fn has_animation_files(&self) -> bool {
        self.animated && self.features.single_texture
    }
}
