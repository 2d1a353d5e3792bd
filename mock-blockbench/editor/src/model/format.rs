//! The model formats that the mock simulates.

use bbmcp_protocol::{Features, GECKOLIB_FORMAT, JAVA_FORMAT};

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

impl Format {
    pub fn named(id: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.id == id)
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
