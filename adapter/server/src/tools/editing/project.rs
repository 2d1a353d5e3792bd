//! The texture, UV size and display slots of a project.

use bbmcp_modelling::{DisplaySlot, Picture, Placement};
use bbmcp_protocol::{Error, NodeKind, Pick, Read, ReadFile, Side, Vec3, limits::MAX_FILE_BYTES};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Editing, pick};
use crate::{
    Result,
    call::Call,
    reply::{Reply, count},
    tool::{Effect, Tool},
};

/// Sets the size that UVs are measured in; images stay. Rescaling needs a square whose width is a multiple or
/// divisor of the old one.
#[derive(Deserialize, JsonSchema)]
pub struct SetTextureResolution {
    #[schemars(range(min = 1))]
    width: u32,
    #[schemars(range(min = 1))]
    height: u32,
    #[serde(default)]
    rescale_existing_uv: bool,
}

impl Tool for SetTextureResolution {
    const NAME: &'static str = "set_texture_resolution";
    const EFFECT: Effect = Effect::Edit;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let Self { width, height, rescale_existing_uv } = self;
        let cubes = if rescale_existing_uv { Pick::All } else { Pick::None };
        let mut editing = Editing::start(call, Read { cubes, ..Read::default() }).await?;
        editing.draft.set_resolution([width, height], rescale_existing_uv)?;
        let result = json!({ "width": width, "height": height, "updated": true });
        editing
            .commit(call, "Set texture resolution", format!("The resolution is {width}×{height}."), result)
            .await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SourceKind {
    Path,
    DataUrl,
}

#[derive(Deserialize, JsonSchema)]
struct Source {
    kind: SourceKind,
    path: Option<String>,
    #[schemars(length(max = MAX_FILE_BYTES))]
    data_url: Option<String>,
}

impl Source {
    async fn load(self, call: &mut Call<'_>) -> Result<Picture> {
        match (self.kind, self.path, self.data_url) {
            (SourceKind::Path, Some(path), None) => read_picture(call, path, "source.path").await,
            (SourceKind::DataUrl, None, Some(url)) => Picture::from_data_url(&url, "source.data_url"),
            (SourceKind::Path, ..) => {
                Err(Error::invalid("source", "Kind \"path\" takes path, and only that."))
            }
            (SourceKind::DataUrl, ..) => {
                Err(Error::invalid("source", "Kind \"data_url\" takes data_url, and only that."))
            }
        }
    }
}

pub(super) async fn read_picture(call: &mut Call<'_>, path: String, field: &str) -> Result<Picture> {
    let file = call.ask(ReadFile { path: path.into(), max_bytes: MAX_FILE_BYTES }).await?;
    Picture::new(file.content, Some(file.path.into()), field)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Everything {
    All,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum ApplyTo {
    All(Everything),
    Cubes {
        #[schemars(length(min = 1))]
        cube_uuids: Vec<String>,
        faces: Option<Vec<Side>>,
    },
}

/// Adds a PNG, from a file in the scope or a data URL, as a new texture and puts it on faces. To draw one, use
/// `paint_texture`.
#[derive(Deserialize, JsonSchema)]
pub struct AssignTexture {
    source: Source,
    name: Option<String>,
    apply_to: ApplyTo,
}

impl Tool for AssignTexture {
    const NAME: &'static str = "assign_texture";
    const EFFECT: Effect = Effect::Edit;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let picture = self.source.load(call).await?;
        let (listed, faces) = match self.apply_to {
            ApplyTo::All(Everything::All) => (None, None),
            ApplyTo::Cubes { cube_uuids, faces } => {
                (Some(cube_uuids), faces.filter(|faces| !faces.is_empty()))
            }
        };
        let cubes = listed.as_ref().map_or(Pick::All, pick);
        let mut editing =
            Editing::start(call, Read { cubes, textures: Pick::All, ..Read::default() }).await?;
        let draft = &mut editing.draft;
        let cubes = match &listed {
            Some(listed) => draft.find_all("apply_to.cube_uuids", listed, &[NodeKind::Cube])?,
            None => draft.editable_cubes(),
        };
        let texture = draft.add_texture(self.name, picture);
        draft.apply_texture(&texture, &cubes, faces.as_deref());
        let applied_to =
            listed.map_or(json!("all"), |_| cubes.iter().map(|id| draft.uuid(*id).as_str()).collect());
        let name = &draft.texture(&texture).name;
        let summary = format!("Put {name:?} on {}.", count(cubes.len(), "cube"));
        let result = json!({ "texture_uuid": texture, "name": name, "applied_to": applied_to });
        editing.commit(call, "Assign texture", summary, result).await
    }
}

/// Sets how a Java model or GeckoLib item is shown in one slot; what is omitted stays.
#[derive(Deserialize, JsonSchema)]
pub struct SetDisplayTransform {
    slot: DisplaySlot,
    translation: Option<Vec3>,
    rotation: Option<Vec3>,
    scale: Option<Vec3>,
}

impl Tool for SetDisplayTransform {
    const NAME: &'static str = "set_display_transform";
    const EFFECT: Effect = Effect::Edit;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let Self { slot, translation, rotation, scale } = self;
        let mut editing = Editing::start(call, Read::default()).await?;
        editing.draft.set_display(slot, Placement { translation, rotation, scale })?;
        let summary = format!("Set the {} slot.", slot.name());
        editing.commit(call, "Set display transform", summary, json!({ "slot": slot, "updated": true })).await
    }
}
