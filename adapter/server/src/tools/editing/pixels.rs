//! Fetching what an edit of pixels needs, and guarding images on disk that depend on a layout.

use bbmcp_modelling::{
    Draft, Picture,
    reading::{Alone, HasTextures, Loaded, Wanted, Whole, WithLayout},
};
use bbmcp_protocol::{
    Binary, EntryKind, Error, ErrorCode, ListFiles, ReadFile, ReadLayers, ReadPixels, Uuid,
    limits::MAX_FILE_BYTES,
};
use bbmcp_scene::{decode_png, png_size};
use serde_json::json;

use crate::{Result, call::Call};

/// Files with the most similar names are looked at first, and no more than these.
const MAX_NEIGHBOURS: usize = 48;
const MAX_FOLDER_ENTRIES: u32 = 20_000;

pub async fn load_pixels<P>(
    call: &mut Call<'_>,
    draft: &mut Draft<impl HasTextures>,
    wanted: Wanted<P>,
) -> Result<Loaded<P>> {
    let textures = wanted.missing.clone();
    let pngs = if textures.is_empty() { Vec::new() } else { call.ask(ReadPixels { textures }).await? };
    let mut layers = Vec::new();
    for texture in wanted.missing.iter().filter(|uuid| draft.texture(uuid).layered) {
        layers.push((texture.clone(), call.ask(ReadLayers { texture: texture.clone() }).await?));
    }
    let decode = |uuid: &Uuid, png: &Binary| {
        decode_png(&png.decode()?).map_err(|cause| {
            Error::new(
                ErrorCode::BlockbenchError,
                format!("The texture {:?} is {cause}.", draft.texture(uuid).name),
            )
        })
    };
    let images =
        wanted.missing.iter().zip(pngs).map(|(uuid, png)| png.map(|png| decode(uuid, &png)).transpose());
    let images = images.collect::<Result<_>>()?;
    let mut decoded = Vec::new();
    for (uuid, stack) in layers {
        let stack =
            stack.into_iter().map(|layer| decode(&uuid, &layer.pixels.png).map(|image| (layer, image)));
        decoded.push((stack.collect::<Result<_>>()?, uuid));
    }
    let loaded = draft.load(wanted, images);
    decoded.into_iter().for_each(|(stack, uuid)| draft.load_layers(&uuid, stack));
    Ok(loaded)
}

/// Those of one texture.
pub async fn load_texture(
    call: &mut Call<'_>,
    draft: &mut Draft<impl HasTextures>,
    texture: &Uuid,
) -> Result<Loaded<Alone>> {
    let wanted = draft.want_pixels(texture);
    load_pixels(call, draft, wanted).await
}

pub async fn load_layout(
    call: &mut Call<'_>,
    draft: &mut Draft<Whole>,
    texture: &Uuid,
) -> Result<Loaded<WithLayout>> {
    let wanted = draft.want_layout(texture);
    load_pixels(call, draft, wanted).await
}

pub async fn read_picture(call: &mut Call<'_>, path: String, field: &str) -> Result<Picture> {
    let file = call.ask(ReadFile { path: path.into(), max_bytes: MAX_FILE_BYTES }).await?;
    Picture::new(file.content, Some(file.path.into()), field)
}

/// Refuses a draft that changes a layout which an image beside the texture's file was painted for.
pub async fn refuse_stranding(call: &mut Call<'_>, draft: &mut Draft<Whole>, way_round: &str) -> Result<()> {
    let Some(layout) = draft.take_old_layout() else { return Ok(()) };
    let folder = layout.path.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned();
    let entries =
        match call.ask(ListFiles { path: folder.into(), depth: 1, max_entries: MAX_FOLDER_ENTRIES }).await {
            Ok(entries) => entries,
            Err(error) if is_connection_fault(&error) => return Err(error),
            Err(error) => {
                draft.note(format!(
                    "Variants beside {} could not be looked for ({}); any there keep the old layout.",
                    layout.path, error.code
                ));
                return Ok(());
            }
        };
    let is_open = |path: &str| draft.textures().any(|texture| texture.path.as_deref() == Some(path));
    let files = entries.into_iter().filter(|entry| entry.kind == EntryKind::File).map(|entry| entry.path);
    let mut neighbours: Vec<_> =
        files.filter(|path| path.to_lowercase().ends_with(".png") && !is_open(path)).collect();
    neighbours.sort_by_cached_key(|path| std::cmp::Reverse(layout.likeness(path)));
    let mut stranded = Vec::new();
    for path in neighbours.into_iter().take(MAX_NEIGHBOURS) {
        let bytes = match call.read_file(&path).await {
            Ok((_, bytes)) => bytes,
            Err(error) if is_connection_fault(&error) => return Err(error),
            Err(_) => continue,
        };
        let fits = png_size(&bytes).is_ok_and(|size| layout.fits(size));
        if fits && decode_png(&bytes).is_ok_and(|image| layout.is_shared_by(&path, &image)) {
            stranded.push(path);
        }
    }
    if stranded.is_empty() {
        return Ok(());
    }
    let message = format!(
        "This changes the layout that these files were painted for too: {}. Open each with manage_texture (action \
         create, path), and it is carried along. To leave them behind, {way_round}.",
        stranded.join(", ")
    );
    Err(Error::new(ErrorCode::InvalidParams, message).with(json!({ "siblings": stranded })))
}

fn is_connection_fault(error: &Error) -> bool {
    matches!(error.code, ErrorCode::PluginNotConnected | ErrorCode::Timeout | ErrorCode::ProtocolMismatch)
}
