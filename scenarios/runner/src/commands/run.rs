//! `run`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Result;
use bbmcp_protocol::Binary;

use super::{LiveFlags, batch::Batch};
use crate::{
    Recording, Rig, Scenario, play,
    recording::{Event, Library},
};

#[derive(clap::Args)]
pub struct Run {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// What plays Blockbench's part [default: mock; live with --blockbench-path]
    #[arg(long, value_enum)]
    against: Option<Editor>,
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    live: LiveFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Editor {
    Mock,
    Live,
}

impl Run {
    pub async fn run(self) -> Result<ExitCode> {
        let cases =
            self.batch.select(Scenario::find(&self.scenarios)?, |path| Library::name(path), "scenario")?;
        let (rig, title) =
            match self.against.unwrap_or(if self.live.given() { Editor::Live } else { Editor::Mock }) {
                Editor::Mock => (Rig::mock(std::env::current_exe()?), "Run on the mock"),
                Editor::Live => (self.live.rig().await?, "Run on Blockbench"),
            };
        let finished = self.batch.each(&rig, cases, |rig, case| {
            let folder = self.batch.out.join(&case.name);
            async move {
                let played = play(&rig, &Scenario::load(&case.path)?, Some(&folder)).await?;
                write_frames(&played.recording, &folder)?;
                let remark =
                    if folder.exists() { format!(", files in {}", folder.display()) } else { String::new() };
                Ok((played.verdict, remark))
            }
        });
        self.batch.conclude(title, &finished.await?, &[])
    }
}

/// Keeps the pictures that came in replies.
fn write_frames(recording: &Recording, folder: &Path) -> Result<()> {
    let images = recording.events.iter().flat_map(|event| match event {
        Event::Reply(observed) => &observed.images[..],
        _ => &[],
    });
    for (image, number) in images.zip(1..) {
        fs::create_dir_all(folder)?;
        fs::write(folder.join(format!("frame-{number}.png")), Binary(image.clone()).decode()?)?;
    }
    Ok(())
}
