//! GeckoLib projects and their clips.

mod clips;
mod create;
mod export;
mod import;
mod open;

use bbmcp_protocol::{Error, ErrorCode, Format, GetStatus, Read, Snapshot};
use serde_json::json;

pub use self::{clips::*, create::*, export::*, import::ImportGeckolibAnimations, open::*};
use super::exchange::require_format;
use crate::{Result, call::Call, suggest};

/// Asked on every call, as a person may load or remove the plugin at any time.
pub async fn require_plugin(call: &mut Call<'_>) -> Result<()> {
    if call
        .ask(GetStatus::default())
        .await?
        .editor
        .capabilities
        .iter()
        .any(|format| format == Format::GeckoLib.id())
    {
        return Ok(());
    }
    let remediation = "In Blockbench, install GeckoLib Models & Animations from File > Plugins. If it was only disabled, enable it and restart Blockbench.";
    Err(Error::new(ErrorCode::PluginDependencyMissing, format!("GeckoLib is not loaded. {remediation}"))
        .with(json!({ "plugin_id": "geckolib", "remediation": remediation })))
}

/// Reads from the current project, which must be a GeckoLib one.
pub async fn read_geckolib(call: &mut Call<'_>, read: Read) -> Result<Snapshot> {
    require_plugin(call).await?;
    let project = call.read(read).await?;
    require_format(&project, Format::GeckoLib, "Use create_geckolib_project or open_geckolib_model.")?;
    Ok(project)
}

pub fn unknown_clip(name: &str, known: impl IntoIterator<Item = String>) -> Error {
    let closest = suggest::closest(name, known);
    let hint = if closest.is_empty() {
        "There is none at all.".to_owned()
    } else {
        format!("Closest: {closest:?}.")
    };
    Error::new(ErrorCode::NotFound, format!("No animation {name:?}. {hint}"))
        .with(json!({ "animation": name, "candidates": closest }))
}

fn clip_names(project: &Snapshot) -> impl Iterator<Item = String> {
    project.clip_heads.iter().map(|head| head.name.clone())
}

fn clip_exists(name: &str) -> Error {
    Error::new(
        ErrorCode::FileExists,
        format!("The animation {name:?} exists. Pass replace: true to replace it."),
    )
    .with(json!({ "animation": name }))
}
