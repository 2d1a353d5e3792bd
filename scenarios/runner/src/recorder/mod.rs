//! `--record`: turning a working session into a recording that replays elsewhere.
//!
//! Around each call the recorder looks at the editor. Whatever it finds changed by somebody else is written down
//! as a person's actions, and whatever the call met on disk as files put there beforehand. A tab is told of only
//! as far as calls have had to do with it.

mod copies;
mod disk;
mod edits;
mod privacy;
mod scope;
mod tabs;
mod veil;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Context, Result};
use bbmcp_link::Link;
use bbmcp_protocol::{Ask, Command, ErrorCode, GetStatus, PersonAction, Status, Uuid, raw};
use disk::Disk;
use privacy::Privacy;
use serde::Deserialize;
use serde_json::{Value, json};
use tabs::Tabs;
use tokio::time::Instant;
use veil::{Deed, Veil};

use crate::{
    Files, Reply, locked,
    normalise::{Sizes, observation},
    recording::{Event, Exchange, Header, Provenance, RECORDING_VERSION, Revisions, Writer},
    session::PROPOSE,
};

const FAULTS: [ErrorCode; 3] =
    [ErrorCode::Timeout, ErrorCode::PluginNotConnected, ErrorCode::ProtocolMismatch];
/// Reasons for a refusal that lie in what the editor happened to be doing.
const EDITOR_STATES: [&str; 6] =
    ["dialog_open", "edit_session", "timeline_playing", "screen_recording", "render_timeout", "context_lost"];

/// A way to look at the editor as the client would, without its knowing.
pub struct Probe<'a> {
    pub link: &'a Link,
    /// The client's current project.
    pub project: Option<Uuid>,
    pub deadline: Instant,
}

impl Probe<'_> {
    async fn ask<C: Ask>(&self, command: C) -> Result<C::Answer> {
        let command: Command = command.into();
        // Following a person to another tab would make the editor think that the client has seen the switch.
        let answer = self.link.send(raw(&command), self.project.clone(), false, self.deadline).1.await?;
        Ok(serde_json::from_str(answer.get())?)
    }
}

pub struct Recorder {
    calls: Mutex<HashMap<u64, Call>>,
    /// Only calls that wait their turn look at tabs, so nobody waits for this.
    tabs: tokio::sync::Mutex<Tabs>,
    take: Mutex<Take>,
}

struct Call {
    tool: String,
    args: Value,
    queued: bool,
    /// The tab that its commands begin in.
    tab: Option<Uuid>,
    wire: Vec<Exchange>,
}

/// What has been written so far, and so what a replay would be in the middle of.
struct Take {
    folder: PathBuf,
    writer: Option<Writer>,
    privacy: Privacy,
    veil: Veil,
    revisions: Revisions,
    disk: Disk,
    scope: bbmcp_protocol::ScopeStatus,
    geckolib: bool,
}

impl Recorder {
    /// Records into a new folder inside `parent`, so that a restarted adapter overwrites nothing. `vocabulary` is
    /// texts with the words that mean something to the tools.
    pub fn new(parent: &Path, secret: Option<&str>, vocabulary: &[&str]) -> Result<Self> {
        std::fs::create_dir_all(parent).with_context(|| format!("Cannot record to {}", parent.display()))?;
        let time = jiff::Timestamp::now().strftime("%Y-%m-%dT%H-%M-%S").to_string();
        let take = Take {
            folder: parent.join(format!("{time}-{}", &bbmcp_link::random_hex()[..4])),
            writer: None,
            privacy: Privacy::of_this_user(secret, vocabulary),
            veil: Veil::default(),
            revisions: Revisions::default(),
            disk: Disk::default(),
            scope: Default::default(),
            geckolib: true,
        };
        Ok(Self { calls: Mutex::default(), tabs: Default::default(), take: Mutex::new(take) })
    }

    /// A call that is not `queued` must not wait, so nothing is looked at for it.
    pub async fn call_started(
        &self,
        number: u64,
        tool: &str,
        args: &Value,
        queued: bool,
        probe: Probe<'_>,
    ) -> Result<()> {
        if probe.link.status().editor.is_none() {
            return Ok(());
        }
        let mut tab = probe.project.clone();
        if queued {
            let status = probe.ask(GetStatus::default()).await?;
            locked(&self.take).catch_up(&status)?;
            let mut tabs = self.tabs.lock().await;
            let actions = tabs.catch_up(&probe).await?;
            tab = tab.or(tabs.selected.clone());
            locked(&self.take).act(actions)?;
        }
        locked(&self.calls).insert(
            number,
            Call { tool: tool.to_owned(), args: args.clone(), queued, tab, wire: Vec::new() },
        );
        Ok(())
    }

    pub fn exchanged(&self, number: u64, exchange: Exchange) {
        if let Some(call) = locked(&self.calls).get_mut(&number) {
            call.wire.push(exchange);
        }
    }

    pub async fn call_finished(&self, number: u64, mut reply: Reply, probe: Probe<'_>) -> Result<()> {
        let Some(mut call) = locked(&self.calls).remove(&number) else { return Ok(()) };
        if !self.can_replay(&call, &reply) {
            return Ok(());
        }
        let mut found = Vec::new();
        if call.queued {
            let mut tabs = self.tabs.lock().await;
            copies::hide_earlier(&tabs.ever_open, &mut call.args, &mut call.wire, &mut reply);
            let (actions, linked) = tabs.after_call(&call.wire, &probe).await?;
            tabs::rename_blocking_step(&mut call.wire, &mut reply);
            locked(&self.take).act(actions)?;
            found = disk::look_up(&call.wire, linked, &probe).await;
        }
        let mut take = locked(&self.take);
        let status = call.wire.iter().find(|exchange| exchange.command() == "get_status");
        if let Some(status) = status.and_then(|exchange| Status::deserialize(&exchange.ok).ok()) {
            take.catch_up(&status)?;
        }
        take.begin(&json!(probe.link.status().editor));
        take.call(call, reply, found)?;
        take.flush()
    }

    /// A replay has no faults, and answers each proposal before going on. Whatever a call that is left out did
    /// is found before the next one, as if a person had done it.
    fn can_replay(&self, call: &Call, reply: &Reply) -> bool {
        let is_passing = |error: &Value| {
            FAULTS.iter().any(|code| error["code"] == code.as_str())
                || EDITOR_STATES.iter().any(|reason| error["details"]["reason"] == *reason)
        };
        let faulted = call.wire.iter().filter_map(|exchange| exchange.error.as_ref()).any(is_passing);
        let saw_dialog = call.wire.iter().any(|exchange| exchange.ok["scope"]["state"] == "proposed")
            || !reply.is_ok() && locked(&self.calls).values().any(|other| other.tool == PROPOSE);
        !faulted
            && !saw_dialog
            && (call.tool != PROPOSE || call.wire.is_empty() || scope::answer(reply).is_some())
    }
}

impl Drop for Take {
    /// The last chance for what a full disk refused.
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

impl Take {
    fn begin(&mut self, editor: &Value) {
        if self.writer.is_none() {
            let header =
                Header { version: RECORDING_VERSION, scenario: None, provenance: Provenance::of(editor) };
            self.writer = Some(Writer::new(&self.folder, &header));
        }
    }

    fn writer(&mut self) -> Result<&mut Writer> {
        self.writer.as_mut().context("The recording has not begun.")
    }

    fn write(&mut self, events: &[Event]) -> Result<()> {
        self.writer()?.add(events)
    }

    fn flush(&mut self) -> Result<()> {
        self.writer.as_mut().map_or(Ok(()), Writer::flush)
    }

    fn catch_up(&mut self, status: &Status) -> Result<()> {
        self.begin(&json!(status.editor));
        let geckolib =
            status.editor.capabilities.iter().any(|format| format == bbmcp_protocol::Format::GeckoLib.id());
        if std::mem::replace(&mut self.geckolib, geckolib) != geckolib {
            self.act([PersonAction::EnableGeckolib(geckolib)])?;
        }
        let Some((grant, actions)) = scope::transition(&self.scope, &status.scope) else { return Ok(()) };
        self.scope = status.scope.clone();
        if let Some(folder) = grant {
            self.admit(folder)?;
            let granted = self.privacy.path(folder);
            self.write(&[Event::Granted { granted }])?;
        }
        self.act(actions)
    }

    /// Gives a folder that is about to be proposed its place in the replay.
    fn admit(&mut self, folder: &str) -> Result<()> {
        self.privacy.admit(folder);
        let mut before = disk::Changes::new();
        self.disk.note_folder(folder, &mut before);
        self.put(before)
    }

    fn put(&mut self, files: disk::Changes) -> Result<()> {
        let files = self.privacy.files(&files);
        if files.is_empty() { Ok(()) } else { self.write(&[Event::Files { files }]) }
    }

    fn act(&mut self, deeds: impl IntoIterator<Item: Into<Deed>>) -> Result<()> {
        for deed in deeds {
            let Deed { mut action, tab } = deed.into();
            let opens = matches!(action, PersonAction::OpenProject(_));
            if opens {
                // The place for its linked textures.
                self.write(&[Event::Files { files: Files::new() }])?;
            }
            if let Some(tab) = tab.filter(|tab| opens || self.veil.covers(tab)) {
                let event = self.writer()?.count;
                action = self.veil.withhold(event, action, tab);
            }
            let person = self.privacy.names.normalise(&json!(action), None);
            self.write(&[Event::Person { person }])?;
        }
        Ok(())
    }

    /// Tells what was withheld of the tabs that a call has to do with.
    fn lift_veil(&mut self, call: &Call) -> Result<()> {
        for (place, mut action) in self.veil.lift(&call.wire, call.tab.clone()) {
            if let PersonAction::OpenProject(project) = &mut action {
                let files = self.disk.note_linked(self.privacy.confine(project));
                let files = self.privacy.files(&files);
                if !files.is_empty() {
                    self.writer()?.amend(place - 1, Event::Files { files })?;
                }
            }
            let person = self.privacy.names.normalise(&json!(action), None);
            self.writer()?.amend(place, Event::Person { person })?;
        }
        Ok(())
    }

    fn call(&mut self, call: Call, mut reply: Reply, found: Vec<(String, Vec<u8>)>) -> Result<()> {
        self.lift_veil(&call)?;
        let mut meanwhile = Vec::new();
        if call.tool == PROPOSE {
            meanwhile = scope::answer(&reply).unwrap_or_default();
            if let Some(folder) = scope::proposed_folder(&reply) {
                self.admit(folder)?;
                self.privacy.alias(call.args["path"].as_str().unwrap_or(folder), folder);
            }
            scope::advance(&mut self.scope, &reply);
        }
        let (before, changed) = self.disk.note_call(&call.wire, found, self.scope.normalized_path.as_deref());
        self.put(before)?;
        let names = &mut self.privacy.names;
        let mut events =
            vec![Event::Call { call: call.tool.clone(), args: names.normalise(&call.args, None) }];
        events.extend(meanwhile.iter().map(|action| Event::Person { person: json!(action) }));
        events.extend(
            call.wire.iter().map(|exchange| Event::Wire(exchange.normalised(names, &mut self.revisions))),
        );
        reply.files = self.privacy.files(&changed);
        let names = &mut self.privacy.names;
        let observed = observation(&call.tool, &reply, names, Sizes::Checked, |path| self.disk.file(path));
        events.push(Event::Reply(serde_json::from_value(names.normalise_own(&observed))?));
        self.write(&events)
    }
}
