//! `replay`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Result;
use bbmcp_setup::plugin;

use super::{LIBRARY, LiveFlags, audit, batch::Batch, quoted, record_command};
use crate::{
    PROGRAM, Recording, Rig, Updated, Verdict, paths::slashed, recording::Library, replay, sha256, update,
};

#[derive(clap::Args)]
pub struct Replay {
    /// Recordings, or folders of them
    #[arg(value_name = "RECORDING", default_value = LIBRARY)]
    recordings: Vec<PathBuf>,
    /// What plays Blockbench's part [default: mock; live with --blockbench-path]
    #[arg(long, value_enum)]
    against: Option<Against>,
    /// Rewrite our replies from the recorded answers, and show what changed. Needs no Blockbench
    #[arg(long, conflicts_with_all = ["against", "blockbench_path", "plugin_file"])]
    update: bool,
    /// Do not fail because the plugin bundle has changed since it was verified on Blockbench
    #[arg(long)]
    allow_unverified: bool,
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    live: LiveFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Against {
    /// The mock, which must give what Blockbench gave
    Mock,
    /// The recorded answers, for which the adapter must ask exactly as it did
    Tape,
    /// Real Blockbench
    Live,
}

impl Replay {
    pub async fn run(self) -> Result<ExitCode> {
        let cases = self.batch.select(Recording::find(&self.recordings)?, |path| name(path), "recording")?;
        let executable = std::env::current_exe()?;
        let (rig, title) =
            match self.against.unwrap_or(if self.live.given() { Against::Live } else { Against::Mock }) {
                _ if self.update => (Rig::tape(&executable), "Update from the tape"),
                Against::Mock => (Rig::mock(&executable), "Replay on the mock"),
                Against::Tape => (Rig::tape(&executable), "Replay on the tape"),
                Against::Live => (self.live.clone().rig().await?, "Replay on Blockbench"),
            };
        let mut libraries: Vec<_> = cases.iter().filter_map(|case| library_of(&case.path)).collect();
        libraries.dedup();
        let updates = self.update;
        let finished =
            self.batch.each(&rig, cases, |rig, case| async move { one(&rig, &case.path, updates).await });
        let finished = finished.await?;

        let (mut notices, mut is_refused) = (Vec::new(), false);
        for library in libraries {
            let is_whole = self.batch.filter.is_none() && self.recordings.contains(&library.folder);
            if is_whole {
                notices.extend(audit::gaps(&library).await?);
            }
            // A live replay runs the bundle, which is the very test.
            let verified = library.verified_bundle()?.filter(|_| !rig.is_blockbench());
            if verified.is_some_and(|verified| verified != sha256(plugin::BUNDLE)) {
                notices.push(audit::unverified_bundle());
                is_refused |= is_whole && !self.update && !self.allow_unverified;
            }
        }
        if is_refused {
            notices.push("That fails this replay. Without Blockbench, pass --allow-unverified.".to_owned());
        }
        let exit = self.batch.conclude(title, &finished, &notices)?;
        Ok(if is_refused { ExitCode::FAILURE } else { exit })
    }
}

/// The verdict on the recording in `folder`, and a remark.
async fn one(rig: &Rig, folder: &Path, updates: bool) -> Result<(Verdict, String)> {
    let recording = Recording::load(folder)?;
    let scenario = library_of(folder).and_then(|library| library.scenario_of(&name(folder)));
    if scenario.as_ref().is_some_and(|scenario| recording.is_of_other_actions(scenario)) {
        let waiting = Some("Its scenario has changed since.".to_owned());
        return Ok((Verdict { waiting, ..Verdict::default() }, String::new()));
    }
    let (mut verdict, remark) = match updates {
        true => update_in_place(rig, &recording, folder).await?,
        false => (replay(rig, &recording).await?, String::new()),
    };
    if let Some(failure) = &mut verdict.failure {
        if !updates && !rig.is_blockbench() {
            failure.message += &format!("\nIf you meant to change a tool: {PROGRAM} replay --update");
        }
        failure.message += &match scenario {
            Some(scenario) => format!("\nTo record it again: {}", record_command(&scenario)),
            None => format!(
                "\nTo record it again, make it a scenario: {PROGRAM} scenario {} FILE",
                quoted(folder)
            ),
        };
    }
    Ok((verdict, remark))
}

async fn update_in_place(rig: &Rig, recording: &Recording, folder: &Path) -> Result<(Verdict, String)> {
    let Updated { verdict, recording, diffs } = update(rig, recording).await?;
    let Some(recording) = recording else { return Ok((verdict, String::new())) };
    recording.replace(folder)?;
    Ok((verdict, [", updated".to_owned()].into_iter().chain(diffs).collect::<Vec<_>>().join("\n")))
}

fn library_of(recording: &Path) -> Option<Library> {
    let folder = recording.ancestors().skip(1).find(|folder| folder.ends_with(LIBRARY))?;
    Some(Library { folder: folder.to_owned() })
}

fn name(recording: &Path) -> String {
    slashed(
        library_of(recording)
            .and_then(|library| recording.strip_prefix(library.folder).ok())
            .unwrap_or(recording),
    )
}
