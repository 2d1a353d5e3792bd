//! `replay`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{Arc, Mutex},
};

use anyhow::Result;
use bbmcp_setup::plugin;

use super::{LiveFlags, batch::Batch, quoted, record_command};
use crate::{
    PROGRAM, Recording, Rig, locked,
    paths::slashed,
    recording::{Coverage, Library},
    replay, sha256,
};

const LIBRARY: &str = "recordings";

#[derive(clap::Args)]
pub struct Replay {
    /// Recordings, or folders of them
    #[arg(value_name = "RECORDING", default_value = LIBRARY)]
    recordings: Vec<PathBuf>,
    /// What plays Blockbench's part [default: mock; live with --blockbench-path]
    #[arg(long, value_enum)]
    against: Option<Against>,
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

#[derive(Default)]
struct Tally {
    coverage: Coverage,
    other_bundle: usize,
}

impl Replay {
    pub async fn run(self) -> Result<ExitCode> {
        let cases = self.batch.select(Recording::find(&self.recordings)?, |path| name(path), "recording")?;
        let executable = std::env::current_exe()?;
        let (rig, title) =
            match self.against.unwrap_or(if self.live.given() { Against::Live } else { Against::Mock }) {
                Against::Mock => (Rig::mock(&executable), "Replay on the mock"),
                Against::Tape => (Rig::tape(&executable), "Replay on the tape"),
                Against::Live => (self.live.rig().await?, "Replay on Blockbench"),
            };
        let (total, tally) = (cases.len(), Arc::new(Mutex::new(Tally::default())));
        let bundle = rig.plugin_sha256().unwrap_or_else(|| sha256(plugin::BUNDLE));
        let finished = self.batch.each(&rig, cases, |rig, case| {
            let (tally, bundle) = (tally.clone(), bundle.clone());
            async move {
                let recording = Recording::load(&case.path)?;
                let verified = recording.header.provenance.plugin_sha256.as_ref();
                locked(&tally).other_bundle +=
                    usize::from(verified.is_some_and(|verified| *verified != bundle));
                locked(&tally).coverage.add(&recording);
                let mut verdict = replay(&rig, &recording).await?;
                if let Some(failure) = &mut verdict.failure {
                    failure.message += &format!("\n{}", next_command(&case.path));
                }
                Ok((verdict, String::new()))
            }
        });
        let finished = finished.await?;
        let Tally { coverage, other_bundle } = std::mem::take(&mut *locked(&tally));
        let mut notices = Vec::new();
        if other_bundle > 0 {
            notices.push(format!(
                "The plugin bundle differs from the one last verified live, for {other_bundle} of {total} \
                 recordings. To verify it: {}",
                record_command(Path::new("scenarios"))
            ));
        }
        if let ([folder], None) = (&self.recordings[..], &self.batch.filter)
            && folder.ends_with(LIBRARY)
        {
            notices
                .extend(library_notices(&Library { folder: folder.clone() }, &coverage, &executable).await?);
        }
        self.batch.conclude(title, &finished, &notices)
    }
}

fn library_of(recording: &Path) -> Option<&Path> {
    recording.ancestors().skip(1).find(|folder| folder.ends_with(LIBRARY))
}

fn name(recording: &Path) -> String {
    slashed(
        library_of(recording).and_then(|library| recording.strip_prefix(library).ok()).unwrap_or(recording),
    )
}

fn next_command(recording: &Path) -> String {
    let library = library_of(recording).map(|folder| Library { folder: folder.to_owned() });
    let scenarios = library.and_then(|library| library.scenarios().ok()).unwrap_or_default();
    match scenarios.iter().find(|scenario| Library::name(scenario) == name(recording)) {
        Some(scenario) => format!("If the change is meant, record it again: {}", record_command(scenario)),
        None => {
            format!("To record it again, make it a scenario: {PROGRAM} scenario {} FILE", quoted(recording))
        }
    }
}

async fn library_notices(library: &Library, coverage: &Coverage, executable: &Path) -> Result<Vec<String>> {
    let paths = |paths: Vec<PathBuf>| paths.iter().map(|path| quoted(path)).collect();
    let lists: [(&str, Vec<String>); 4] = [
        ("No recording exercises", coverage.missing(executable).await?),
        ("Awaiting a live recording", paths(library.awaiting()?)),
        ("Recordings without a scenario", paths(library.orphans()?)),
        ("New takes waiting for `accept`", paths(Library::waiting(std::slice::from_ref(&library.folder))?)),
    ];
    let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
    Ok(lists.map(|(heading, items)| format!("{heading}: {}", items.join(", "))).collect())
}
