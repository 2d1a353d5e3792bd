//! `audit`, and what `replay` says of a whole library.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use bbmcp_setup::plugin;

use super::{quoted, record_command, say};
use crate::{recording::Library, sha256};

#[derive(clap::Args)]
pub struct Audit {
    /// The recordings, with the folder `scenarios` beside them
    #[arg(value_name = "DIR", default_value = super::LIBRARY)]
    recordings: PathBuf,
    /// A plugin file that must be the verified bundle, as the embedded one must
    #[arg(long, value_name = "FILE")]
    plugin_file: Option<PathBuf>,
}

impl Audit {
    pub async fn run(self) -> Result<ExitCode> {
        let library = Library { folder: self.recordings };
        ensure!(!library.scenarios()?.is_empty(), "No scenario lies beside {}.", library.folder.display());
        let mut gaps = gaps(&library).await?;
        let mut bundles = vec![sha256(plugin::BUNDLE)];
        if let Some(file) = &self.plugin_file {
            bundles.push(sha256(fs::read(file).with_context(|| file.display().to_string())?));
        }
        let verified = library.verified_bundle()?;
        if bundles.iter().any(|bundle| Some(bundle) != verified.as_ref()) {
            gaps.push(unverified_bundle());
        }
        gaps.iter().for_each(|gap| say(gap));
        if !gaps.is_empty() {
            return Ok(ExitCode::FAILURE);
        }
        say("Every scenario is recorded, and the plugin bundle is verified.");
        Ok(ExitCode::SUCCESS)
    }
}

pub fn unverified_bundle() -> String {
    let command = record_command(Path::new("scenarios"));
    format!("The plugin bundle differs from the one last verified on Blockbench. To verify it: {command}")
}

/// What Blockbench has not confirmed, and what is left lying about.
pub async fn gaps(library: &Library) -> Result<Vec<String>> {
    let paths = |paths: Vec<PathBuf>| paths.iter().map(|path| quoted(path)).collect();
    let lists: [(&str, Vec<String>); 4] = [
        ("No recording exercises", library.coverage()?.missing(&std::env::current_exe()?).await?),
        ("Awaiting a live recording", paths(library.awaiting()?)),
        ("Recordings without a scenario", paths(library.orphans()?)),
        ("New takes waiting for `accept`", paths(Library::waiting(std::slice::from_ref(&library.folder))?)),
    ];
    let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
    Ok(lists.map(|(heading, items)| format!("{heading}: {}", items.join(", "))).collect())
}
