//! A recording on disk: what was done and answered in one file, and our replies to it in another.

use std::{
    fs::{self, File},
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bbmcp_protocol::{is_default, json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Event, Header, Observed, Outdated, RECORDING_VERSION, Recording, side_files};
use crate::{Files, normalise::texts, renamed::present_tool};

pub const FILE_NAME: &str = "recording.jsonl";
pub const REPLIES_NAME: &str = "replies.jsonl";

/// How much a writer keeps in memory while the disk is full.
const MAX_BACKLOG_BYTES: usize = 256 << 20;

/// What stands in `FILE_NAME` for an `Event::Reply`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct End {
    /// The tool.
    end: String,
    #[serde(default, skip_serializing_if = "is_default")]
    changed: Files,
}

/// The rest of that event, in `REPLIES_NAME`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ReplyLine {
    /// The tool.
    to: String,
    #[serde(default, skip_serializing_if = "is_default")]
    asked: Option<Vec<usize>>,
    reply: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    images: Vec<String>,
}

/// Replaces an earlier event, counted from 0.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Amendment {
    amend: usize,
    event: Event,
}

impl Recording {
    pub fn load(folder: &Path) -> Result<Self> {
        Self::read(folder).with_context(|| folder.join(FILE_NAME).display().to_string())
    }

    fn read(folder: &Path) -> Result<Self> {
        let mut lines = whole_lines(&folder.join(FILE_NAME))?.into_iter();
        let header = parse_header(&lines.next().context("It is empty.")?.1)?;
        let (replies, outdated) = match header.version > 1 {
            true => read_replies(folder).context(REPLIES_NAME)?,
            false => Default::default(),
        };
        let mut replies = replies.into_iter();
        let mut events = Vec::new();
        for (number, line) in lines {
            let mut read = || {
                let line = side_files::restore(serde_json::from_str(&line)?, folder)?;
                if line.get("amend").is_some() {
                    let Amendment { amend, event } = serde_json::from_value(line)?;
                    *events.get_mut(amend).context("There is no such event.")? = event;
                } else if line.get("end").is_some() {
                    let End { end, changed } = serde_json::from_value(line)?;
                    let reply = replies.next().filter(|reply| reply.to == end);
                    let ReplyLine { asked, reply, images, .. } =
                        reply.with_context(|| format!("{REPLIES_NAME} has no reply to this {end}."))?;
                    events.push(Event::Reply(Observed { reply, images, changed, asked }));
                } else {
                    events.push(serde_json::from_value(line)?);
                }
                anyhow::Ok(())
            };
            read().with_context(|| format!("line {number}"))?;
        }
        if header.version == 1 {
            follow_renamed_tools(&mut events);
        }
        events.truncate(answered(&events)?);
        if let Some(whole) = header.scenario.as_ref().map(|source| source.events) {
            ensure!(events.len() == whole, "It has {} of its {whole} events.", events.len());
        }
        ensure!(events.iter().any(|event| matches!(event, Event::Reply(_))), "It holds no call.");
        Ok(Self { header, events, outdated })
    }

    /// Writes into a folder that holds no recording yet.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let mut writer = Writer::new(folder, &self.header);
        writer.add(&self.events)?;
        writer.replies.backlog.extend(self.outdated.iter().map(|outdated| json!({"outdated": outdated})));
        writer.flush()
    }

    /// Writes over the recording in `folder`. Files that would come out the same are not touched.
    pub fn replace(&self, folder: &Path) -> Result<()> {
        let fresh = tempfile::tempdir()?;
        self.save(fresh.path())?;
        let (old, new) = (side_files::names_in(folder)?, side_files::names_in(fresh.path())?);
        for name in new.iter().map(String::as_str).chain([REPLIES_NAME, FILE_NAME]) {
            let (bytes, file) = (fs::read(fresh.path().join(name))?, folder.join(name));
            if !fs::read(&file).is_ok_and(|old| old == bytes) {
                write_whole(&file, &bytes).with_context(|| file.display().to_string())?;
            }
        }
        Ok(old.difference(&new).try_for_each(|unused| fs::remove_file(folder.join(unused)))?)
    }
}

/// With their numbers. A killed adapter may leave half a line, which is dropped.
fn whole_lines(file: &Path) -> Result<Vec<(usize, String)>> {
    let bytes = fs::read(file)?;
    let last = bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
    let end = if serde_json::from_slice::<Value>(&bytes[last..]).is_ok() { bytes.len() } else { last };
    let text = bbmcp_protocol::text::unmarked(str::from_utf8(&bytes[..end])?);
    Ok((1..).zip(text.lines().map(str::to_owned)).filter(|(_, line)| !line.trim().is_empty()).collect())
}

fn parse_header(line: &str) -> Result<Header> {
    let header: Value = serde_json::from_str(line).context("line 1")?;
    let version = header["version"].as_u64().context("line 1 has no format version.")?;
    ensure!(
        version <= u64::from(RECORDING_VERSION),
        "This recording has format version {version}, and this program reads version {RECORDING_VERSION}. \
         Upgrade the program."
    );
    serde_json::from_value(header).context("line 1")
}

fn read_replies(folder: &Path) -> Result<(Vec<ReplyLine>, Option<Outdated>)> {
    let (mut replies, mut outdated) = (Vec::new(), None);
    for (number, line) in whole_lines(&folder.join(REPLIES_NAME))? {
        let mut read = || {
            let line = side_files::restore(serde_json::from_str(&line)?, folder)?;
            match line.get("outdated") {
                Some(mark) => outdated = Some(Outdated::deserialize(mark)?),
                None => replies.push(serde_json::from_value(line)?),
            }
            anyhow::Ok(())
        };
        read().with_context(|| format!("line {number}"))?;
    }
    Ok((replies, outdated))
}

fn follow_renamed_tools(events: &mut [Event]) {
    let mut open = Vec::new();
    for event in events {
        match event {
            Event::Call { call, args } => {
                *call = present_tool(call, args).to_owned();
                open.push(call.clone());
            }
            Event::Reply(Observed { reply, .. }) => {
                if let Some((tool, command)) = open.pop().zip(reply.get_mut("command")) {
                    *command = tool.into();
                }
            }
            _ => {}
        }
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

/// Leaves the old file or the new one, never a part.
pub(super) fn write_whole(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let part = file.with_added_extension("part");
    let written = fs::write(&part, bytes).and_then(|()| fs::rename(&part, file));
    written.inspect_err(|_| drop(fs::remove_file(&part)))
}

/// Streams a recording to disk, which at every moment holds a usable beginning of it. What the disk refuses is
/// kept, and written with the next `flush`.
pub(crate) struct Writer {
    folder: PathBuf,
    events: Stream,
    replies: Stream,
    /// The tools of the calls that have no reply yet.
    open: Vec<String>,
    /// How many events have been added.
    pub count: usize,
    backlog_bytes: usize,
    has_gap: bool,
}

struct Stream {
    path: PathBuf,
    file: Option<File>,
    /// Where the last whole line ends.
    length: u64,
    backlog: Vec<Value>,
}

impl Writer {
    pub fn new(folder: &Path, header: &Header) -> Self {
        let stream = |name, backlog| Stream { path: folder.join(name), file: None, length: 0, backlog };
        Self {
            folder: folder.to_owned(),
            events: stream(FILE_NAME, vec![json!(Header { version: RECORDING_VERSION, ..header.clone() })]),
            replies: stream(REPLIES_NAME, Vec::new()),
            open: Vec::new(),
            count: 0,
            backlog_bytes: 0,
            has_gap: false,
        }
    }

    pub fn add(&mut self, events: &[Event]) -> Result<()> {
        self.check_room()?;
        self.count += events.len();
        for event in events {
            let mut line = json!(event);
            self.backlog_bytes += texts(&line).iter().map(|text| text.len()).sum::<usize>();
            match event.clone() {
                Event::Call { call, .. } => self.open.push(call),
                Event::Reply(Observed { reply, images, changed, asked }) => {
                    let tool = self.open.pop().context("A reply to no call.")?;
                    line = json!(End { end: tool.clone(), changed });
                    self.replies.backlog.push(json!(ReplyLine { to: tool, asked, reply, images }));
                }
                _ => {}
            }
            self.events.backlog.push(line);
        }
        Ok(())
    }

    /// Replaces an earlier event that is no call and no reply.
    pub fn amend(&mut self, place: usize, event: Event) -> Result<()> {
        self.check_room()?;
        self.events.backlog.push(json!(Amendment { amend: place, event }));
        Ok(())
    }

    /// Nothing may follow a gap, so once this fails it always does.
    fn check_room(&mut self) -> Result<()> {
        self.has_gap |= self.backlog_bytes > MAX_BACKLOG_BYTES;
        ensure!(!self.has_gap, "The recording has ended, as the disk stayed full.");
        Ok(())
    }

    /// Each line is written after what it needs: its side files, and its reply.
    pub fn flush(&mut self) -> Result<()> {
        let mut flush = || {
            fs::create_dir_all(&self.folder)?;
            self.replies.flush(&self.folder)?;
            self.events.flush(&self.folder)
        };
        flush().with_context(|| format!("Cannot write a recording to {}", self.folder.display()))?;
        self.backlog_bytes = 0;
        Ok(())
    }
}

impl Stream {
    fn flush(&mut self, folder: &Path) -> Result<()> {
        let line = |value: &Value| Ok(json::compact(&side_files::set_aside(value.clone(), folder)?) + "\n");
        let lines = self.backlog.iter().map(line).collect::<Result<String>>()?;
        let file = match &mut self.file {
            Some(file) => file,
            unopened => unopened.insert(File::create_new(&self.path)?),
        };
        // After a failure this writes the same bytes over the half line that it left.
        file.seek(SeekFrom::Start(self.length))?;
        file.write_all(lines.as_bytes())?;
        self.length += lines.len() as u64;
        self.backlog.clear();
        Ok(())
    }
}
