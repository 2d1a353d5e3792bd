//! Bringing the files that share a texture's layout into a draft, before that layout changes.

use bbmcp_assets::index::{Likeness, SharingLayout};
use bbmcp_modelling::{
    Draft, Footprint,
    reading::{Loaded, Whole},
};
use bbmcp_protocol::limits::MAX_TEXTURES;
use image::RgbaImage;

use super::pixels::read_picture;
use crate::{Result, call::Call};

struct SameLayout {
    footprint: Footprint,
    open: Vec<String>,
}

impl Likeness for SameLayout {
    fn admits_name(&self, path: &str) -> bool {
        self.footprint.may_be_named(path) && !self.open.iter().any(|open| open == path)
    }

    fn admits_size(&self, size: [u32; 2]) -> bool {
        self.footprint.fits(size)
    }

    fn admits(&self, path: &str, image: &RgbaImage) -> bool {
        self.footprint.is_shared_by(path, image)
    }
}

pub async fn add_companions<P>(
    call: &mut Call<'_>,
    draft: &mut Draft<Whole>,
    texture: &Loaded<P>,
) -> Result<()> {
    let Some(footprint) = draft.footprint(texture) else { return Ok(()) };
    let path = footprint.path.clone();
    let open = draft.textures().filter_map(|texture| texture.path.clone().map(String::from)).collect();
    let question =
        SharingLayout { texture: path.as_str().into(), likeness: Box::new(SameLayout { footprint, open }) };
    let found = match call.ask_index(question).await {
        Ok(found) => found,
        // A lost answer ends the call by itself. Here no folder is approved, which must not stop an edit.
        Err(error) => {
            draft.note(format!(
                "Variants beside {path} could not be looked for ({}); any there keep their layout.",
                error.code
            ));
            return Ok(());
        }
    };
    for path in found {
        if draft.textures().count() >= MAX_TEXTURES {
            draft.note(format!("A project holds {MAX_TEXTURES} textures, so {path} and any further variants keep their layout."));
            break;
        }
        draft.add_companion(texture.uuid(), read_picture(call, path.into(), "texture").await?);
    }
    Ok(())
}
