//! Textures as wholes, and reading them back.

use bbmcp_modelling::{
    Draft, Picture, Targets,
    paint::{Colour, Excerpt, enlarged},
};
use bbmcp_protocol::{Binary, Error, Pick, Read, Side, Uuid, limits::MAX_FILE_BYTES};
use bbmcp_scene::encode_png;
use image::RgbaImage;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Editing, pixels::load_pixels, project::read_picture};
use crate::{
    Result,
    call::Call,
    reply::Reply,
    tool::{Effect, Tool},
};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Create,
    Duplicate,
    Replace,
    Rename,
    Remove,
    Show,
    Frames,
    Glowmask,
    Write,
}

/// Acts on `texture` (default the one shown). create: name, size, color, or a PNG's path; replace: path or
/// data_url; duplicate, rename: name (Java: also "mod:block/oak"); remove; show: draws the model with it; frames:
/// count; glowmask: GeckoLib's mask of the pixels near `colors` (tolerance=0.1); write: path, overwrite.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ManageTexture {
    action: Action,
    texture: Option<String>,
    name: Option<String>,
    size: Option<[u32; 2]>,
    color: Option<Colour>,
    path: Option<String>,
    #[schemars(length(max = MAX_FILE_BYTES))]
    data_url: Option<String>,
    #[schemars(range(min = 1, max = 256))]
    count: Option<u32>,
    #[schemars(length(min = 1, max = 256))]
    colors: Option<Vec<Colour>>,
    #[schemars(range(min = 0, max = 1))]
    tolerance: Option<f64>,
    overwrite: Option<bool>,
}

impl ManageTexture {
    fn check(&self) -> Result<()> {
        let has_image = self.path.is_some() || self.data_url.is_some();
        let (fields, needed, given) = match self.action {
            Action::Create if has_image => ("name path data_url", "", true),
            Action::Create => ("name size color path data_url", "", true),
            Action::Duplicate | Action::Rename => ("texture name", "name", self.name.is_some()),
            Action::Replace => ("texture path data_url", "path", has_image),
            Action::Remove | Action::Show => ("texture", "texture", self.texture.is_some()),
            Action::Frames => ("texture count", "count", self.count.is_some()),
            Action::Glowmask => ("texture colors tolerance", "colors", self.colors.is_some()),
            Action::Write => ("texture path overwrite", "path", self.path.is_some()),
        };
        bbmcp_modelling::check_fields(self, "action", fields, "")?;
        match &self.path {
            _ if !given => Err(Error::invalid(needed, "Required here.")),
            Some(_) if self.data_url.is_some() => {
                Err(Error::invalid("data_url", "Give either this or path."))
            }
            Some(path) if self.action == Action::Write && !path.trim().to_lowercase().ends_with(".png") => {
                Err(Error::invalid("path", "Must end in .png."))
            }
            _ => Ok(()),
        }
    }

    async fn picture(&self, call: &mut Call<'_>) -> Result<Option<Picture>> {
        match (&self.path, &self.data_url) {
            (Some(path), _) if self.action != Action::Write => {
                read_picture(call, path.clone(), "path").await.map(Some)
            }
            (_, url) => url.as_ref().map(|url| Picture::from_data_url(url, "data_url")).transpose(),
        }
    }

    fn create(&self, draft: &mut Draft, picture: Option<Picture>) -> Result<Uuid> {
        let Some(picture) = picture else {
            return draft.create_texture(self.name.as_deref(), self.size, self.color);
        };
        let texture = draft.add_texture(None, picture);
        self.name.iter().try_for_each(|name| draft.rename_texture(&texture, name))?;
        Ok(texture)
    }
}

impl Tool for ManageTexture {
    const NAME: &'static str = "manage_texture";
    const EFFECT: Effect = Effect::Write;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        self.check()?;
        let picture = self.picture(call).await?;
        let on_faces =
            matches!(self.action, Action::Create | Action::Remove | Action::Show) || self.texture.is_none();
        let read = Read {
            cubes: if on_faces { Pick::All } else { Pick::None },
            textures: Pick::All,
            ..Read::default()
        };
        let mut editing = Editing::start(call, read).await?;
        let draft = &mut editing.draft;
        let (mut texture, picture) = match self.action {
            Action::Create => (self.create(draft, picture)?, None),
            _ => (draft.choose_texture(self.texture.as_deref(), None)?, picture),
        };
        if matches!(self.action, Action::Duplicate | Action::Frames | Action::Glowmask | Action::Write) {
            load_pixels(call, draft, vec![texture.clone()]).await?;
        }
        let (name, mut result) = (self.name.as_deref().unwrap_or_default(), json!({}));
        let done = match self.action {
            Action::Create => "Created",
            Action::Duplicate => {
                texture = draft.duplicate_texture(&texture, name)?;
                "Created"
            }
            Action::Replace => {
                picture.into_iter().for_each(|picture| draft.replace_texture(&texture, picture));
                "Replaced"
            }
            Action::Rename => draft.rename_texture(&texture, name).map(|()| "Renamed to")?,
            Action::Show => draft.show_texture(&texture).map(|()| "Showing")?,
            Action::Frames => {
                draft.set_frames(&texture, self.count.unwrap_or(1)).map(|()| "Set the frames of")?
            }
            Action::Glowmask => {
                let glowing;
                (texture, glowing) =
                    draft.mask_glow(&texture, &self.colors.unwrap_or_default(), self.tolerance)?;
                result["glowing_pixels"] = glowing.into();
                "Made"
            }
            Action::Remove => {
                let summary = format!("Removed {:?}.", draft.texture(&texture).name);
                draft.remove_texture(&texture);
                return editing.commit(call, "Remove texture", summary, json!({ "deleted": true })).await;
            }
            Action::Write => {
                let png = encode_png(draft.pixels(&texture)?);
                let written = call
                    .write_file(
                        &self.path.unwrap_or_default(),
                        Binary::encode(&png),
                        self.overwrite == Some(true),
                    )
                    .await?;
                call.texture_written(&written.path, &png);
                return Ok(Reply::new(format!("Wrote {:?}.", draft.texture(&texture).name), written));
            }
        };
        let texture = draft.texture(&texture);
        (result["texture_uuid"], result["name"], result["size"]) =
            (json!(texture.uuid), json!(texture.name), json!(texture.size));
        let summary = format!("{done} {:?}.", texture.name);
        editing.commit(call, "Manage texture", summary, result).await
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum View {
    #[default]
    Atlas,
    Grid,
    Palette,
}

/// Reads a texture, or the reference PNG at `path`, `as` an enlarged atlas with labelled faces (default), as
/// character grids that `paint_texture` takes back, or as a palette of `count`=12 main colours in percent.
/// `target` and `faces` choose faces; `crop` is x,y,w,h.
#[derive(Deserialize, JsonSchema)]
pub struct GetTexture {
    #[serde(rename = "as")]
    view: Option<View>,
    texture: Option<String>,
    target: Option<Targets>,
    #[schemars(length(min = 1))]
    faces: Option<Vec<Side>>,
    frame: Option<u32>,
    path: Option<String>,
    crop: Option<[u32; 4]>,
    #[schemars(range(min = 1, max = 64))]
    count: Option<u32>,
}

impl GetTexture {
    fn text(&self, name: &str, size: [u32; 2], excerpt: &Excerpt) -> Result<Reply> {
        let mut result = match self.view {
            Some(View::Grid) => json!(excerpt.grids()?),
            _ => json!({ "palette": excerpt.palette(self.count.unwrap_or(12) as usize) }),
        };
        result["size"] = json!(size);
        Ok(Reply::new(format!("Read {name:?}."), result))
    }

    fn whole(&self, name: &str, image: &RgbaImage) -> Result<Reply> {
        let (size, excerpt) = (image.dimensions().into(), Excerpt::of_image(image, self.crop)?);
        if self.view.unwrap_or_default() != View::Atlas {
            return self.text(name, size, &excerpt);
        }
        let (picture, zoom) = enlarged(excerpt.first());
        Ok(Reply::new(format!("{name:?}."), json!({ "size": size, "zoom": zoom }))
            .with_image(Binary::encode(encode_png(&picture))))
    }
}

impl Tool for GetTexture {
    const NAME: &'static str = "get_texture";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let (targets, sides) = (self.target.as_ref(), self.faces.as_deref());
        let by_face = targets.is_some() || sides.is_some();
        if by_face && self.crop.is_some() {
            return Err(Error::invalid("crop", "Give either this, or target and faces."));
        }
        if let Some(path) = &self.path {
            if by_face || self.texture.is_some() || self.frame.is_some() {
                return Err(Error::invalid("path", "A file has no texture, target, faces or frame."));
            }
            return self.whole(path, &read_picture(call, path.clone(), "path").await?.pixels);
        }
        let Editing { mut draft, .. } = Editing::start(call, Read::model()).await?;
        let (texture, frame) =
            (draft.choose_texture(self.texture.as_deref(), targets)?, self.frame.unwrap_or(0));
        load_pixels(call, &mut draft, vec![texture.clone()]).await?;
        let (name, image) = (&draft.texture(&texture).name, draft.frame(&texture, frame)?);
        let size: [u32; 2] = image.dimensions().into();
        match self.view.unwrap_or_default() {
            View::Atlas if self.crop.is_none() => {
                let (picture, zoom) = draft.atlas(&texture, frame, targets, sides)?;
                let summary = format!("{name:?}. Labels give the face's initial and its cube.");
                Ok(Reply::new(summary, json!({ "size": size, "zoom": zoom }))
                    .with_image(Binary::encode(encode_png(&picture))))
            }
            _ if by_face => self.text(name, size, &draft.excerpt(&texture, frame, targets, sides)?),
            _ => self.whole(name, &image),
        }
    }
}
