//! Exporting geometry and animations, one file each.

use bbmcp_formats::write_back::cube_order;
use bbmcp_protocol::{Codec, Compile, Error, ErrorCode, NodeKind, Pick, Read, Snapshot};
use bbmcp_rules::Profile;
use schemars::JsonSchema;
use serde::Deserialize;

use super::read_geckolib;
use crate::{
    Result,
    call::Call,
    origin::Role,
    reply::{Reply, count},
    tool::{Effect, Tool},
    tools::{
        exchange::{Content, Destination},
        validation::project_game,
    },
};

/// The geometry of a project that was read with its outline, and where the two differ.
pub async fn geometry(call: &mut Call<'_>, project: &Snapshot) -> Result<(Content, Vec<String>)> {
    let mut warnings = Vec::new();
    let loose =
        project.outline.iter().filter(|node| node.parent.is_none() && node.kind != NodeKind::Group).count();
    if loose > 0 {
        warnings.push(format!(
            "The file puts {} that no bone holds into a bone named bb_main.",
            count(loose, "part")
        ));
    }
    let mut locators = std::collections::HashSet::new();
    for node in project.outline.iter().filter(|node| node.kind == NodeKind::Locator) {
        if !locators.insert((&node.parent, &node.name)) {
            warnings.push(format!(
                "A bone has two locators named {:?}, and the file holds one. Rename the other.",
                node.name
            ));
        }
    }
    let cubes = cube_order(project);
    Ok((Content::Geometry(call.ask(Compile { codec: Codec::Geometry }).await?, cubes), warnings))
}

/// Writes the geometry (.geo.json). Over the file it was opened from, only what you edited changes.
#[derive(Deserialize, JsonSchema)]
pub struct ExportGeckolibModel {
    #[serde(flatten)]
    destination: Destination,
}

impl Tool for ExportGeckolibModel {
    const NAME: &'static str = "export_geckolib_model";
    const EFFECT: Effect = Effect::Write;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let project = read_geckolib(call, Read { outline: Pick::All, ..Read::default() }).await?;
        let (content, mut warnings) = geometry(call, &project).await?;
        if !project.settings.display.is_empty() {
            warnings.push(
                "Display settings belong in the item's own model file, which export_assets writes.".into(),
            );
        }
        self.destination.deliver(call, content, project_game(call, &project), warnings, None).await
    }
}

/// Writes all clips (.animation.json). Over the file they came from, only what you edited changes.
#[derive(Deserialize, JsonSchema)]
pub struct ExportGeckolibAnimations {
    #[serde(flatten)]
    destination: Destination,
}

impl Tool for ExportGeckolibAnimations {
    const NAME: &'static str = "export_geckolib_animations";
    const EFFECT: Effect = Effect::Write;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let project = read_geckolib(call, Read { clips: Pick::All, ..Read::default() }).await?;
        let (game, clips) = (project_game(call, &project), project.clips);
        // Deleting the last clip of an opened file is an edit like any other.
        let has_file = call.origin().sources.iter().any(|source| {
            matches!(source.role, Role::Animations { .. })
                && source.path.ends_with(self.destination.file_name())
        });
        if clips.is_empty() && !has_file {
            let message = "The project has no animations. Add one with upsert_geckolib_animation.";
            return Err(Error::new(ErrorCode::NotFound, message));
        }
        let warnings = namesakes(&clips);
        self.destination
            .deliver(
                call,
                Content::Animations { clips, for_geckolib_5: game.profile() == Profile::Gl5 },
                game,
                warnings,
                None,
            )
            .await
    }
}

/// A file holds one clip of a name, and a clip one track for a bone.
pub fn namesakes(clips: &[bbmcp_protocol::Clip]) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let mut warnings = Vec::new();
    for clip in clips {
        let name = &clip.head.name;
        if !seen.insert((name, None)) {
            warnings.push(format!("Two animations are named {name:?}, and the file holds the later one."));
            continue;
        }
        for track in clip.bones.iter().filter(|track| !seen.insert((name, Some(&track.bone)))) {
            warnings.push(format!(
                "{name:?} animates two bones named {:?}, and the file holds the later one.",
                track.bone
            ));
        }
    }
    warnings
}
