//! Which plugin bundle a library's recordings vouch for.

use std::{collections::BTreeSet, fs, io::ErrorKind, path::Path};

use anyhow::{Context, Result};

use super::{Library, files::write_whole};

const VERIFIED: &str = "plugin.sha256";
/// The hash of a bundle, then the names of the scenarios that have passed with it so far.
const PROGRESS: &str = "plugin.progress";

impl Library {
    /// The SHA-256 of the last bundle with which every scenario was recorded.
    pub fn verified_bundle(&self) -> Result<Option<String>> {
        Ok(read(&self.folder.join(VERIFIED))?.map(|text| text.trim().to_owned()))
    }

    /// Takes note of scenarios that passed on Blockbench with a bundle, over any number of runs. Gives how many
    /// have yet to, before it is verified.
    pub fn note_recorded(&self, bundle: &str, passed: &[String]) -> Result<usize> {
        let scenarios = self.scenarios()?;
        if scenarios.is_empty() || self.verified_bundle()?.as_deref() == Some(bundle) {
            return Ok(0);
        }
        let progress = self.folder.join(PROGRESS);
        let earlier = read(&progress)?.unwrap_or_default();
        let mut done = BTreeSet::from_iter(earlier.strip_prefix(bundle).unwrap_or_default().lines());
        done.extend(passed.iter().map(String::as_str));
        let left = scenarios.iter().filter(|path| !done.contains(&*Self::name(path))).count();
        if left > 0 {
            let names = done.iter().filter(|name| !name.is_empty()).map(|name| format!("{name}\n"));
            write_whole(&progress, format!("{bundle}\n{}", String::from_iter(names)).as_bytes())?;
        } else {
            write_whole(&self.folder.join(VERIFIED), format!("{bundle}\n").as_bytes())?;
            if !earlier.is_empty() {
                fs::remove_file(progress)?;
            }
        }
        Ok(left)
    }
}

fn read(file: &Path) -> Result<Option<String>> {
    match fs::read_to_string(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).with_context(|| file.display().to_string()),
    }
}
