//! `record` and `accept`.

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use bbmcp_protocol::ErrorCode;

use super::{LIBRARY, LiveFlags, batch::Batch, quoted, say};
use crate::{
    PROGRAM, Scenario, play,
    recording::{Event, Library, Stored},
};

#[derive(clap::Args)]
pub struct Record {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// Where recordings are kept
    #[arg(long, value_name = "DIR", default_value = LIBRARY)]
    recordings: PathBuf,
    /// Replace recordings that differ, instead of leaving the new take beside them
    #[arg(long)]
    accept: bool,
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    live: LiveFlags,
}

impl Record {
    pub async fn run(self) -> Result<ExitCode> {
        let cases =
            self.batch.select(Scenario::find(&self.scenarios)?, |path| Library::name(path), "scenario")?;
        let rig = self.live.rig().await?;
        let finished = self.batch.each(&rig, cases, |rig, case| {
            let (library, accept) = (Library { folder: self.recordings.clone() }, self.accept);
            async move {
                let played = play(&rig, &Scenario::load(&case.path)?, None).await?;
                if played.verdict.failure.is_some() {
                    return Ok((played.verdict, String::new()));
                }
                let backend = &played.recording.header.provenance.backend;
                ensure!(
                    backend == "blockbench",
                    "Recordings come from real Blockbench, but the {backend} answered."
                );
                let timed_out = |event: &Event| matches!(event, Event::Wire(exchange) if exchange.failed_with(ErrorCode::Timeout));
                ensure!(!played.recording.events.iter().any(timed_out), "Blockbench was too slow to answer a command. Record this again.");
                let remark = match library.store(&case.name, &played.recording)? {
                    Stored::Created => ", recorded".to_owned(),
                    Stored::Unchanged => ", unchanged".to_owned(),
                    Stored::Waiting(take) if accept => {
                        Library::accept(&take).map(|_| ", replaced".to_owned())?
                    }
                    Stored::Waiting(take) => {
                        format!(", differs. Review the new take, then: {PROGRAM} accept {}", quoted(&take))
                    }
                };
                Ok((played.verdict, remark))
            }
        });
        let (finished, mut notices) = (finished.await?, Vec::new());
        let (library, passed) = (Library { folder: self.recordings }, finished.passed());
        if let Some(bundle) = rig.plugin_sha256().filter(|_| !passed.is_empty())
            && let left @ 1.. = library.note_recorded(&bundle, &passed)?
        {
            notices.push(format!(
                "This plugin bundle is verified once {left} more scenarios are recorded with it."
            ));
        }
        self.batch.conclude("Recorded on Blockbench", &finished, &notices)
    }
}

#[derive(clap::Args)]
pub struct Accept {
    /// Takes, recordings, or folders of them
    #[arg(value_name = "RECORDING", default_value = LIBRARY)]
    recordings: Vec<PathBuf>,
}

impl Accept {
    pub fn run(self) -> Result<ExitCode> {
        let takes = Library::waiting(&self.recordings)?;
        if takes.is_empty() {
            say("No new take is waiting.");
        }
        for take in takes {
            say(&format!("Accepted {}", Library::accept(&take)?.display()));
        }
        Ok(ExitCode::SUCCESS)
    }
}
