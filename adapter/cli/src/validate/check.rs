//! Reads and checks one file.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use bbmcp_protocol::json;
use bbmcp_protocol::limits::{MAX_JSON_MARKS, MAX_VALIDATED_BYTES};
use bbmcp_rules::{Animations, Game, Geometry, Kind, Outcome, Profile, Report, file_text, java, texture};
use bbmcp_scene::{decode_png, png_size};

use super::{discover::File, pairs::Pairs, roots::Roots};

pub struct Checked {
    pub path: String,
    /// None if it could not be told.
    pub kind: Option<Kind>,
    pub profile: Profile,
    pub report: Report,
    /// The clips that do not load and play.
    pub failed_clips: Vec<(String, Outcome)>,
    /// Kept only while there are findings to show in it.
    pub text: String,
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, limit) = (fs::File::open(path)?, u64::from(MAX_VALIDATED_BYTES));
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize + 1);
    if file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!("it is larger than {} MiB", limit >> 20)));
    }
    if json::is_crowded(&bytes) {
        return Err(io::Error::other(format!("it has more than {MAX_JSON_MARKS} commas and brackets")));
    }
    Ok(bytes)
}

fn image_size(path: &Path) -> Option<[u32; 2]> {
    png_size(&read(path).ok()?).ok()
}

/// None for a file that was only come across, and is of no known kind.
pub fn file<'a>(file: &'a File, game: Game, roots: &Roots, pairs: &Pairs<'a>) -> Option<Checked> {
    let game = file.location().map_or(game, |place| place.game(game));
    let mut checked = Checked {
        path: file.shown.clone(),
        kind: file.kind(),
        profile: game.profile(),
        report: Report::default(),
        failed_clips: Vec::new(),
        text: String::new(),
    };
    let bytes = match read(&file.path) {
        Ok(bytes) => bytes,
        Err(error) => {
            return Some(Checked { report: Report::unreadable(&error.to_string()), ..checked });
        }
    };
    let text = file_text(&bytes);
    // In a resource root, other files have a model's keys too: a particle has `textures`.
    let by_content =
        || Kind::of_content(&text).filter(|kind| kind.is_geckolib() || file.resource().is_none());
    checked.kind = checked.kind.or_else(by_content);
    // GeckoLib's files are often dropped among the game's own models, which would take them for empty ones.
    if checked.kind == Some(Kind::JavaModel) && text.contains("\"minecraft:geometry\"") {
        checked.kind = Some(Kind::Geometry);
    }
    checked.report = match checked.kind {
        None if !file.named => return None,
        None => Report::of_unknown_kind(&text, game),
        Some(Kind::Geometry) => {
            let mut geometry = Geometry::check(&text, game);
            for path in pairs.textures(file) {
                if let Some(size) = image_size(&path) {
                    geometry
                        .hold_against_texture(&path.file_name().unwrap_or_default().to_string_lossy(), size);
                }
            }
            geometry.report
        }
        Some(Kind::Animations) => {
            let mut animations = Animations::check(&text, game);
            for bytes in pairs.geometries(file).iter().filter_map(|path| read(path).ok()) {
                animations.hold_against(Geometry::check(&file_text(&bytes), game).bones.as_deref());
            }
            let failed = animations.clips.into_iter().filter(|clip| clip.outcome != Outcome::Loaded);
            checked.failed_clips = failed.map(|clip| (clip.name, clip.outcome)).collect();
            animations.report
        }
        Some(Kind::JavaModel) => java::check(&text, game, file.resource(), roots),
        Some(Kind::TextureMetadata) => {
            let image = companion(file, roots, |name| name.strip_suffix(".mcmeta").map(str::to_owned));
            texture::check_metadata(&text, image.as_deref().and_then(image_size), game)
        }
        Some(Kind::Glowmask) => match decode_png(&bytes) {
            Ok(mask) => {
                let base = companion(file, roots, texture::glowmask_base);
                texture::check_glowmask(
                    bbmcp_formats::assets::file_name(&file.full),
                    &mask,
                    base.as_deref().and_then(image_size),
                    game,
                )
            }
            Err(error) => Report::unreadable(&format!("it is {error}")),
        },
    };
    if let Some((place, kind)) = file.location().zip(checked.kind) {
        checked.report.absorb(place.check(kind, game, pairs.same_id(place, kind)));
    }
    if checked.report.diagnostics.iter().any(|finding| finding.span.is_some()) {
        checked.text = text.into_owned();
    }
    Some(checked)
}

/// The file whose name `rename` makes from this one's, in any root or else beside it.
fn companion(file: &File, roots: &Roots, rename: impl Fn(&str) -> Option<String>) -> Option<PathBuf> {
    match file.resource() {
        Some(resource) => roots.get(&rename(resource)?).map(Path::to_owned),
        None => rename(&file.full).map(PathBuf::from),
    }
}
