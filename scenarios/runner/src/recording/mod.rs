//! The recording format, as `docs/recording.md` describes it: a folder with one JSON line per event, and side files.

mod coverage;
mod library;
mod side_files;
mod to_scenario;
mod wire;

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use bbmcp_protocol::{is_default, json};
pub use coverage::Coverage;
pub use library::{Library, Stored};
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use wire::{Exchange, WIRE_LOG_VARIABLE, WireLog};
pub(crate) use wire::{Revisions, WireEntry};

use crate::{Files, paths::discover};

pub const RECORDING_VERSION: u32 = 1;
pub const FILE_NAME: &str = "recording.jsonl";

/// Paths and ids in it are placeholders.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    pub header: Header,
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    /// Absent for a working session taken with `--record`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scenario: Option<Source>,
    pub provenance: Provenance,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub actions_sha256: String,
    /// Lets a recording that was cut short be told from a whole one.
    pub events: usize,
}

/// What produced a recording.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub backend: String,
    pub blockbench: String,
    pub geckolib_plugin: Option<String>,
    pub plugin: String,
    /// Unknown if a person loaded the plugin.
    pub plugin_sha256: Option<String>,
    pub adapter: String,
    pub host: String,
}

/// A reply belongs to the latest call that has none yet, so events between the two happened meanwhile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a call, person, files, ask or reply event")]
pub enum Event {
    Call {
        call: String,
        args: Value,
    },
    Person {
        person: Value,
    },
    Files {
        files: Files,
    },
    /// A folder was granted in a way that the recording did not see.
    Granted {
        granted: String,
    },
    Wire(Exchange),
    Reply(Observed),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Observed {
    pub reply: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    pub images: Vec<String>,
    /// The files that the call changed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub changed: Files,
}

impl Provenance {
    pub(crate) fn of(editor: &Value, plugin_sha256: Option<String>) -> Self {
        let text = |key: &str| editor[key].as_str().map(str::to_owned);
        Self {
            backend: text("backend").unwrap_or_default(),
            blockbench: text("blockbench_version").unwrap_or_default(),
            geckolib_plugin: text("geckolib_plugin_version"),
            plugin: text("plugin_version").unwrap_or_default(),
            plugin_sha256,
            adapter: env!("CARGO_PKG_VERSION").to_owned(),
            host: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        }
    }
}

impl Recording {
    /// The recording folders at or below `paths`. Takes that wait for acceptance count only if named.
    pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let files = discover(paths, |file| file.ends_with(FILE_NAME))?;
        if let Some(other) = files.iter().find(|file| !file.ends_with(FILE_NAME)) {
            bail!("{} is not a recording, which is a folder holding {FILE_NAME}.", other.display());
        }
        let folders = files.iter().filter_map(|file| file.parent()).map(Path::to_owned);
        Ok(folders.filter(|folder| !library::is_waiting(folder) || paths.contains(folder)).collect())
    }

    pub fn load(folder: &Path) -> Result<Self> {
        let file = folder.join(FILE_NAME);
        Self::read(folder, &file).with_context(|| file.display().to_string())
    }

    fn read(folder: &Path, file: &Path) -> Result<Self> {
        let bytes = fs::read(file)?;
        // A killed adapter may leave half a line.
        let last = bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
        let end = if serde_json::from_slice::<Value>(&bytes[last..]).is_ok() { bytes.len() } else { last };
        let text = str::from_utf8(&bytes[..end])?.trim_start_matches('\u{feff}');
        let mut lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let header: Value =
            serde_json::from_str(lines.next().context("It is empty.")?.0).context("line 1")?;
        let version = header["version"].as_u64().context("line 1 has no format version.")?;
        ensure!(
            version <= u64::from(RECORDING_VERSION),
            "This recording has format version {version}, and this program reads version {RECORDING_VERSION}. \
             Upgrade the program."
        );
        let header: Header = serde_json::from_value(header).context("line 1")?;
        let event = |line| {
            anyhow::Ok(serde_json::from_value(side_files::restore(serde_json::from_str(line)?, folder)?)?)
        };
        let events = lines.map(|(line, number)| event(line).with_context(|| format!("line {number}")));
        let mut events: Vec<Event> = events.collect::<Result<_>>()?;
        events.truncate(answered(&events)?);
        if let Some(source) = &header.scenario {
            ensure!(
                events.len() == source.events,
                "It has {} of its {} events.",
                events.len(),
                source.events
            );
        }
        ensure!(events.iter().any(|event| matches!(event, Event::Reply(_))), "It holds no call.");
        Ok(Self { header, events })
    }

    /// Writes into a folder that holds no recording yet.
    pub fn save(&self, folder: &Path) -> Result<()> {
        Writer::create(folder, &self.header)?.append(&self.events)
    }
}

/// How many events come before a last call that has no reply.
fn answered(events: &[Event]) -> Result<usize> {
    let mut open = Vec::new();
    for (at, event) in events.iter().enumerate() {
        match event {
            Event::Call { .. } => open.push(at),
            Event::Reply(_) => ensure!(open.pop().is_some(), "line {}: a reply to no call", at + 2),
            _ => {}
        }
    }
    Ok(open.first().copied().unwrap_or(events.len()))
}

/// Streams a recording to disk. Side files are written before the line that names them.
pub(crate) struct Writer {
    folder: PathBuf,
    file: File,
}

impl Writer {
    pub fn create(folder: &Path, header: &Header) -> Result<Self> {
        let create = || {
            fs::create_dir_all(folder)?;
            let mut file = File::create_new(folder.join(FILE_NAME))?;
            file.write_all((json::compact(header) + "\n").as_bytes())?;
            anyhow::Ok(Self { folder: folder.to_owned(), file })
        };
        create().with_context(|| format!("Cannot write a recording to {}", folder.display()))
    }

    pub fn append(&mut self, events: &[Event]) -> Result<()> {
        let line = |event| {
            Ok(json::compact(&side_files::set_aside(serde_json::to_value(event)?, &self.folder)?) + "\n")
        };
        let lines = events.iter().map(line).collect::<Result<String>>()?;
        Ok(self.file.write_all(lines.as_bytes())?)
    }
}
