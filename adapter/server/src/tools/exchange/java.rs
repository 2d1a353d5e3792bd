//! Opening and exporting Java block and item models.

use std::sync::Arc;

use bbmcp_assets::names;
use bbmcp_formats::{
    Imported, edits_for,
    java::{Declared, Lineage, element_count},
    write_back::cube_order,
};
use bbmcp_protocol::{Codec, Compile, Format, NewTab, Pick, Read, Snapshot};
use bbmcp_rules::{
    Game, Version,
    java::{self as rules, Need},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Content, Destination, JsonFile, open_with_baseline, opened, pack::Pack, require_format, texture_sources,
};
use crate::{
    Result,
    call::Call,
    origin::{Origin, Role},
    reply::{Reply, count},
    tool::{Effect, Tool},
};

/// Opens a Java block or item model (.json), or a .bbmodel, in a new tab.
#[derive(Deserialize, JsonSchema)]
pub struct OpenModel {
    path: String,
    /// Copies in what the model inherits, to edit it.
    #[serde(default)]
    resolve_parents: bool,
    /// More `assets` folders with parents and textures.
    #[serde(default)]
    #[schemars(length(max = 64))]
    asset_roots: Vec<String>,
    /// No effect.
    #[serde(rename = "force")]
    _force: Option<bool>,
}

impl Tool for OpenModel {
    const NAME: &'static str = "open_model";
    const EFFECT: Effect = Effect::Open;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let file = JsonFile::read(call, &self.path).await?;
        let path = file.path.clone();
        if file.is_project() {
            let project = file.open_project(call, None).await?;
            let sources = texture_sources(call, &project).await;
            call.set_origin(Origin { sources, ..Origin::default() });
            let samples = call.read(Read { cube_samples: true, ..Read::default() }).await?;
            return Ok(opened(
                call,
                &project,
                &path,
                Vec::new(),
                json!({"requires_minecraft": requires(&samples)}),
            )
            .await);
        }

        let mut pack = Pack::around(call, &path, &self.asset_roots).await?;
        let has_shape = file.value["elements"].get(0).is_some();
        let lineage = match self.resolve_parents || !has_shape {
            true => pack.lineage(call, &file, self.resolve_parents).await?,
            false => Lineage::default(),
        };
        let Imported { project: model, notes } =
            file.check(lineage.read(&file.value, &mut || call.mint_uuid()))?;
        let (declared, requires) = (Declared::of(&model), requires(&model));
        let cubes = cube_order(&model);
        let images = pack.images(call, &model.textures).await?;
        let (format, name) = (Format::Java, names::stem(&path).to_owned());
        let tab = NewTab { uuid: call.mint_uuid(), format, name, edits: edits_for(model, images) };
        let (project, baseline) = open_with_baseline(call, tab, Codec::JavaModel).await?;

        let baseline = declared.complete(baseline, &project);
        let mut warnings = pack.warnings;
        let mut sources =
            vec![file.into_model_source(Role::JavaModel, &baseline, cubes, notes, &mut warnings)];
        sources.extend(texture_sources(call, &project).await);
        call.set_origin(Origin { sources, lineage: Arc::new(lineage), declared, ..Origin::default() });
        Ok(opened(call, &project, &path, warnings, json!({"requires_minecraft": requires})).await)
    }
}

fn greatest_need(project: &Snapshot) -> Option<Need> {
    let is_java = project.tab.format.has_java_elements();
    project
        .cubes
        .iter()
        .filter(|cube| is_java && !cube.unexported && !cube.stand_in)
        .filter_map(rules::cube_need)
        .max()
}

pub(super) fn requires(project: &Snapshot) -> Option<String> {
    greatest_need(project).map(|need| need.version.to_string())
}

/// What [`export`] needs to know.
pub(super) fn export_read() -> Read {
    Read { textures: Pick::All, cube_samples: true, ..Read::default() }
}

/// The model's text, and where it differs from the project or goes beyond `version`.
pub(super) async fn export(
    call: &mut Call<'_>,
    project: &Snapshot,
    version: Option<Version>,
) -> Result<(String, Vec<String>)> {
    let text = call.origin().declared.complete(call.ask(Compile { codec: Codec::JavaModel }).await?, project);
    let text = match version.map(rules::shade_key) {
        Some(key) if project.cubes.iter().any(|cube| key.is_missing_from(cube)) => key.complete(text),
        _ => text,
    };
    let mut warnings = Vec::new();
    let absent =
        element_count(&text).map_or(0, |written| (project.counts.cubes as usize).saturating_sub(written));
    if absent > 0 {
        warnings.push(format!(
            "Left out {} with no enabled face or marked not to export.",
            count(absent, "cube")
        ));
    }
    let turned = project.cubes.iter().filter(|cube| !cube.unexported && !cube.stand_in);
    let rules_in_force = &project.settings.java_block_version;
    if let Some((need, cube)) = turned
        .filter_map(|cube| Some((rules::rotation_need(cube.rotation)?, cube)))
        .max_by_key(|(need, _)| *need)
        && rules_in_force.parse().is_ok_and(|rules: Version| rules < need.version)
    {
        warnings.push(format!(
            "{:?} has {}, which the project's rules for {rules_in_force} do not allow, so the file may hold another \
             angle. Set a newer minecraft_version with edit_model.",
            cube.name, need.feature
        ));
    }
    let refusal = version.zip(greatest_need(project)).and_then(|(version, need)| need.refusal(version));
    warnings.extend(refusal.map(|refusal| format!("In this model, {refusal}")));
    Ok((text, warnings))
}

/// Writes the current Java model as JSON. Over the file it was opened from, only what you edited changes.
#[derive(Deserialize, JsonSchema)]
pub struct ExportModel {
    #[serde(flatten)]
    destination: Destination,
}

impl Tool for ExportModel {
    const NAME: &'static str = "export_model";
    const EFFECT: Effect = Effect::Write;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let project = call.read(export_read()).await?;
        require_format(&project, Format::Java, "Use export_geckolib_model or save_project.")?;
        let (text, warnings) =
            export(call, &project, project.settings.minecraft_version.parse().ok()).await?;
        self.destination
            .deliver(
                call,
                Content::JavaModel(text, Vec::new()),
                Game::default(),
                warnings,
                requires(&project),
            )
            .await
    }
}
