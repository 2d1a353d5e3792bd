//! The kinds of file.

use serde::{Deserialize, Serialize};

/// What GeckoLib expects between a texture's name and the ending of its glow mask.
pub(crate) const GLOW: &str = "_glowmask";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AssetKind {
    JavaModel,
    Geometry,
    Animations,
    Texture,
    Glowmask,
    TextureMetadata,
    Blockstate,
    ItemDefinition,
}

impl AssetKind {
    pub fn is_geckolib(self) -> bool {
        matches!(self, Self::Geometry | Self::Animations)
    }

    /// How its name ends.
    pub fn ending(self) -> &'static str {
        match self {
            Self::JavaModel | Self::Blockstate | Self::ItemDefinition => ".json",
            Self::Geometry => ".geo.json",
            Self::Animations => ".animation.json",
            Self::Texture | Self::Glowmask => ".png",
            Self::TextureMetadata => ".png.mcmeta",
        }
    }

    /// By the ending alone.
    pub fn of_name(name: &str) -> Option<Self> {
        let kinds = [Self::Geometry, Self::Animations, Self::TextureMetadata, Self::Texture];
        match kinds.into_iter().find(|kind| name.ends_with(kind.ending())) {
            Some(Self::Texture) if name.trim_end_matches(".png").ends_with(GLOW) => Some(Self::Glowmask),
            kind => kind.or(name.ends_with(".animations.json").then_some(Self::Animations)),
        }
    }
}
