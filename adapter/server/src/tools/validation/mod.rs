//! Asks the game's rules about the open project, or about files.

mod files;
mod findings;
mod java;
mod metadata;
mod project;

use bbmcp_assets::AssetKind;
use bbmcp_formats::animation;
use bbmcp_protocol::{Clip, Error, Snapshot};
use bbmcp_rules::{Game, Profile, load_errors};

pub use self::{files::ValidateGeckolibFile, metadata::metadata_warnings, project::ValidateProject};
use crate::{Result, call::Call, origin::Role};

fn named_game(profile: Option<Profile>, minecraft_version: Option<&str>) -> Result<Game> {
    let version = minecraft_version
        .map(str::parse)
        .transpose()
        .map_err(|message: String| Error::invalid("minecraft_version", message))?;
    Ok(Game { profile, version })
}

/// The game that a project is for: that of its `minecraft_version`, or else of the folder that it came from.
pub fn project_game(call: &Call<'_>, project: &Snapshot) -> Game {
    let game = Game { profile: None, version: project.settings.minecraft_version.parse().ok() };
    let origin = call.origin();
    origin.first(Role::Geometry).map_or(game, |source| game.for_file(&source.path))
}

/// The animation file that exporting these clips for `game` would give.
fn exported(call: &Call<'_>, clips: &[Clip], game: Game) -> String {
    let origin = call.origin();
    // Writing back keeps a file's own way of spelling smooth keyframes.
    let is_new = origin.first(Role::Animations { smooth_as_vector: false }).is_none();
    let mut encoding = origin.encoding;
    encoding.smooth_as_vector |= is_new && game.profile() == Profile::Gl5;
    animation::write(clips, &encoding)
}

/// What would stop the clip from loading or playing in the project's game.
pub fn clip_load_errors(call: &Call<'_>, project: &Snapshot, clip: &Clip) -> Vec<String> {
    let game = project_game(call, project);
    load_errors(AssetKind::Animations, &exported(call, std::slice::from_ref(clip), game), game)
}
