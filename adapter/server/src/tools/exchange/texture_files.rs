//! The PNG and `.png.mcmeta` files of `export_assets`.

use std::collections::{HashMap, HashSet};

use bbmcp_assets::{AssetKind, Place, ResourceId, names};
use bbmcp_formats::{java, mcmeta};
use bbmcp_protocol::{Error, ReadPixels, Snapshot, Texture, lookup};
use bbmcp_rules::Game;
use bbmcp_scene::png_size;
use indexmap::IndexMap;

use super::{Content, assets::ExportAssets, content::same_picture, first_files, target::Target};
use crate::{
    Result,
    call::Call,
    origin::Role,
    tools::validation::{metadata_warnings, project_game},
};

const GLOW: &str = "_glowmask";

#[derive(Default)]
pub struct TextureFiles {
    pub files: Vec<(String, Content)>,
    /// The id of each texture's file, by texture variable.
    pub links: Vec<(String, String)>,
}

/// A texture with an image, on its way to a file.
struct Picture<'a> {
    texture: &'a Texture,
    png: Vec<u8>,
    /// Its pixels are not those of its file. If they are, `png` is that file.
    edited: bool,
    /// The size of its file, if that is one of the game's assets.
    asset_size: Option<[u32; 2]>,
    /// From `texture_paths`.
    given: Option<&'a String>,
}

async fn pictures<'a>(
    call: &mut Call<'_>,
    asked: &'a ExportAssets,
    project: &'a Snapshot,
    target: &Target,
) -> Result<Vec<Picture<'a>>> {
    let mut given = HashMap::new();
    for (name, path) in &asked.texture_paths {
        given.insert(&lookup::find(&project.textures, name)?.uuid, path);
    }
    let textures: Vec<_> = project.textures.iter().filter(|texture| texture.error.is_none()).collect();
    let pngs = call
        .ask(ReadPixels { textures: textures.iter().map(|texture| texture.uuid.clone()).collect() })
        .await?;
    let loaded = textures.into_iter().zip(pngs).filter_map(|(texture, png)| Some((texture, png?)));
    let mut pictures = Vec::new();
    for (texture, png) in loaded {
        let png = png.decode()?;
        let file = match texture.path.as_deref().map(|path| (path, target.origin.at(path))) {
            Some((_, Some(source))) => Some(source.original.to_vec()),
            Some((path, None)) => call.read_file(path).await.ok().map(|(_, bytes)| bytes),
            None => None,
        };
        let is_asset =
            texture.path.as_deref().is_some_and(|path| Place::of(path, AssetKind::Texture).is_some());
        let asset_size = file.as_deref().filter(|_| is_asset).and_then(|file| png_size(file).ok());
        let unedited = file.filter(|file| same_picture(file, &png));
        let given = given.get(&texture.uuid).copied();
        pictures.push(Picture {
            texture,
            edited: unedited.is_none(),
            png: unedited.unwrap_or(png),
            asset_size,
            given,
        });
    }
    Ok(pictures)
}

impl TextureFiles {
    /// For the textures that `export` names. One from a file keeps its id; a new one gets one in the mod.
    pub async fn of_java(
        call: &mut Call<'_>,
        asked: &ExportAssets,
        project: &Snapshot,
        target: &Target,
        export: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let model = java::head(export);
        let (mut placed, mut links, mut ids) = (Vec::new(), Vec::new(), HashSet::new());
        let imageless = project.textures.iter().filter(|texture| texture.error.is_some());
        for texture in
            imageless.filter(|texture| target.namespace().is_ok_and(|own| own == texture.namespace))
        {
            warnings.push(format!(
                "The texture {} has no image, so the game will not find it.",
                java::link(texture)
            ));
        }
        for picture in pictures(call, asked, project, target).await? {
            let texture = picture.texture;
            let variables =
                [Some(texture.id.as_str()), texture.particle.then_some("particle")].into_iter().flatten();
            let link = java::link(texture);
            let variables: Vec<_> = variables.filter(|name| model["textures"][name] == link).collect();
            if variables.is_empty() {
                warnings.push(format!("No face uses the texture {:?}, so it was not written.", texture.name));
                continue;
            }
            let linked =
                texture.path.as_deref().and_then(|path| Some((path, Place::of(path, AssetKind::Texture)?)));
            // The model that this is a copy of must keep its looks.
            let is_copy =
                asked.name.is_some() && !target.is_home && target.origin.first(Role::JavaModel).is_some();
            let is_forked = is_copy && picture.edited && linked.is_some();
            let linked = linked.filter(|_| !is_forked);
            let by_link = ResourceId::confined(&link).map(ResourceId::texture);
            let (path, id) =
                match (picture.given, linked.zip(by_link).filter(|((path, _), file)| path.ends_with(file))) {
                    (Some(path), _) => {
                        (path.clone(), Target::id_of(path, AssetKind::Texture, "texture_paths")?)
                    }
                    (None, Some(((path, place), _))) if target.holds(place.root) => (path.to_owned(), link),
                    // The game's own pictures, and other mods', are there without being copied.
                    (None, Some(((_, place), _)))
                        if !picture.edited && place.namespace != target.namespace()? =>
                    {
                        continue;
                    }
                    (None, Some((_, file))) => (format!("{}/{file}", target.authored_root()?), link),
                    (None, None) => {
                        let name = java_name(texture, target, is_forked)?;
                        let mut inner = format!("{}{name}", java_folder(texture, target));
                        while !ids.insert(inner.clone()) {
                            inner += &format!("_{}", names::id_safe(&texture.id));
                        }
                        (
                            target.authored(&format!("textures/{inner}.png"))?,
                            format!("{}:{inner}", target.namespace()?),
                        )
                    }
                };
            links.extend(variables.into_iter().map(|name| (name.to_owned(), id.clone())));
            placed.push((path, picture));
        }
        Ok(Self { files: with_metadata(call, asked, project, placed, warnings).await?, links })
    }

    /// The main texture takes the model's name, and its variants and glow mask follow it.
    pub async fn of_geckolib(
        call: &mut Call<'_>,
        asked: &ExportAssets,
        project: &Snapshot,
        target: &Target,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut pictures = pictures(call, asked, project, target).await?;
        let stem = |picture: &Picture| names::id_safe(names::stem(&picture.texture.name));
        let stems: Vec<_> = pictures.iter().map(stem).collect();
        let is_derived = |name: &str| {
            name.ends_with(GLOW) || stems.iter().any(|base| name.starts_with(&format!("{base}_")))
        };
        pictures.sort_by_key(|picture| (is_derived(&stem(picture)), !picture.texture.shown));
        let Some(main) = pictures.first() else {
            warnings.push("The model has no texture to write.".into());
            return Ok(Self::default());
        };
        let stays = |picture: &Picture| {
            let path =
                picture.texture.path.clone().filter(|path| names::file_name(path) == picture.texture.name)?;
            let in_mod = Place::of(&path, AssetKind::Texture).is_some_and(|place| {
                target.holds(place.root) && target.namespace().is_ok_and(|name| name == place.namespace)
            });
            let keeps_name = target.is_home || asked.name.is_none();
            (keeps_name && (in_mod || (target.is_home && target.origin.at(&path).is_some())))
                .then_some(path.into())
        };
        let main_stem = stem(main);
        let main_path = match main.given.cloned().or_else(|| stays(main)) {
            Some(path) => path,
            None => target.authored(&format!("textures/{}{}.png", target.subfolder, target.name()?))?,
        };
        let links = Target::id_of(&main_path, AssetKind::Texture, "texture_paths")
            .map(|id| (main.texture.id.clone(), id));
        let start = main_path.strip_suffix(".png").unwrap_or(&main_path);
        let (mut placed, mut paths) = (Vec::new(), HashSet::new());
        for (index, picture) in pictures.into_iter().enumerate() {
            let own = stem(&picture);
            let mut path = match picture.given.cloned().or_else(|| stays(&picture)) {
                _ if index == 0 => main_path.clone(),
                Some(path) => path,
                None => format!("{start}_{}.png", own.strip_prefix(&format!("{main_stem}_")).unwrap_or(&own)),
            };
            if !paths.insert(path.clone()) && picture.given.is_none() {
                path = format!("{start}_{own}_{index}.png");
                warnings.push(format!(
                    "Another texture takes the file of {:?}, which goes to {path}. To drop it, remove it first.",
                    picture.texture.name
                ));
            }
            placed.push((path, picture));
        }
        Ok(Self {
            files: with_metadata(call, asked, project, placed, warnings).await?,
            links: links.into_iter().collect(),
        })
    }
}

/// Only `block` and `item` are stitched into the game's atlas without more files.
fn java_folder(texture: &Texture, target: &Target) -> String {
    let inner = texture.folder.split('/').skip(1).filter(|name| !name.trim_matches('.').is_empty());
    let inner: String = inner.map(|name| names::id_safe(name) + "/").collect();
    format!("{}/{inner}", if target.is_block { "block" } else { "item" })
}

/// A name that many models would share, or that another file has, is prefixed with the model's.
fn java_name(texture: &Texture, target: &Target, is_taken: bool) -> Result<String> {
    let (model, own) = (target.name()?, names::id_safe(names::stem(&texture.name).trim_start_matches('#')));
    Ok(match own.as_str() {
        "" | "texture" | "all" | "layer0" | "cross" => model.to_owned(),
        _ if is_taken || own == texture.id => format!("{model}_{own}"),
        _ => own,
    })
}

/// One file for each path, each with the `.mcmeta` that it has or needs.
async fn with_metadata(
    call: &mut Call<'_>,
    asked: &ExportAssets,
    project: &Snapshot,
    placed: Vec<(String, Picture<'_>)>,
    warnings: &mut Vec<String>,
) -> Result<Vec<(String, Content)>> {
    let mut by_path: IndexMap<String, Picture> = IndexMap::new();
    for (path, picture) in placed {
        match by_path.get(&path) {
            Some(other) if other.edited && picture.edited && !same_picture(&other.png, &picture.png) => {
                let (a, b) = (&other.texture.id, &picture.texture.id);
                let message = format!(
                    "textures {a:?} and {b:?} differ but would both be {path}. Give one its own path."
                );
                return Err(Error::invalid("texture_paths", message));
            }
            Some(other) if other.edited != picture.edited => {
                let (a, b) = (&other.texture.id, &picture.texture.id);
                warnings.push(format!(
                    "Textures {a:?} and {b:?} share {path}, so the game shows the edit on both."
                ));
                if picture.edited {
                    by_path.insert(path, picture);
                }
            }
            _ => drop(by_path.insert(path, picture)),
        }
    }
    let beside = |path: &str| format!("{path}.mcmeta");
    let candidates = by_path.iter().map(|(path, picture)| {
        std::iter::once(path.as_str()).chain(picture.texture.path.as_deref()).map(beside).collect()
    });
    let found = first_files(call, &candidates.collect::<Vec<_>>()).await?;
    let version = asked.minecraft_version.as_deref().and_then(|version| version.parse().ok());
    let game = version.map_or_else(
        || project_game(call, project),
        |version| Game { profile: None, version: Some(version) },
    );
    let mut files = Vec::new();
    for ((path, picture), found) in by_path.into_iter().zip(found) {
        let Picture { texture, png, asset_size, .. } = picture;
        let existing = match found {
            Some(found) => Some(call.read_file(&found).await?),
            None => None,
        };
        // A tall picture that the game has been showing without metadata is no strip of frames.
        let is_still = existing.is_none() && asked.frame_time.is_none() && asset_size == Some(texture.size);
        let frame = mcmeta::frame_size(texture.size, project.settings.resolution).filter(|_| !is_still);
        let metadata = match existing {
            Some((from, bytes)) => {
                Some(mcmeta::updated(&bytes, frame, asked.frame_time).map_err(|fault| fault.in_file(&from))?)
            }
            None => frame.map(|frame| mcmeta::animated(frame, asked.frame_time).into_bytes()),
        };
        if let Some(bytes) = &metadata {
            warnings.extend(metadata_warnings(&beside(&path), bytes, texture.size, game));
        }
        let metadata = metadata.map(|bytes| (beside(&path), Content::Other(bytes)));
        files.push((path, Content::Texture(png)));
        files.extend(metadata);
    }
    Ok(files)
}
