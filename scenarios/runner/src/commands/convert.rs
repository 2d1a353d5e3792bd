//! `scenario`.

use std::{fs, io::Write, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result, bail};

use super::{quoted, say};
use crate::{PROGRAM, Recording};

#[derive(clap::Args)]
pub struct Convert {
    /// A recording, or a folder that holds one
    recording: PathBuf,
    /// The scenario file to create; files that it needs go into `fixtures` beside it
    file: PathBuf,
}

impl Convert {
    pub fn run(self) -> Result<ExitCode> {
        let converted = match &Recording::find(std::slice::from_ref(&self.recording))?[..] {
            [recording] => Recording::load(recording)?.to_scenario()?,
            [] => bail!("There is no recording in {}.", self.recording.display()),
            several => {
                let names: Vec<_> = several.iter().map(|path| quoted(path)).collect();
                bail!("Name one of these recordings: {}", names.join(", "))
            }
        };
        let write = || {
            fs::create_dir_all(self.file.parent().unwrap_or(&self.file))?;
            fs::File::create_new(&self.file)?.write_all(converted.text.as_bytes())?;
            for (path, bytes) in &converted.fixtures {
                fs::create_dir_all(self.file.with_file_name("fixtures"))?;
                fs::write(self.file.with_file_name(path), bytes)?;
            }
            anyhow::Ok(())
        };
        write().with_context(|| format!("Cannot create {}", self.file.display()))?;
        say(&format!(
            "Wrote the scenario. Correct what it expects, then: {PROGRAM} run {}",
            quoted(&self.file)
        ));
        Ok(ExitCode::SUCCESS)
    }
}
