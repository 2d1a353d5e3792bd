//! Blockbench with the plugin loaded: requests come in, replies go out.

mod calls;
mod clients;
mod commands;
mod faults;
mod person;
mod project_files;
mod tabs;

use bbmcp_link::{Sender, now_ms};

use bbmcp_protocol::{Backend, Command, EditorInfo, Format, Outcome, Reply, Request};

use crate::recovery::Recovery;
use crate::scope::Scopes;
use crate::tab::OpenProject;
use crate::{Person, refuse};
use calls::Calls;
pub use faults::Fault;
use faults::Faults;
use tabs::Tabs;

/// The versions whose behaviour the mock copies.
const BLOCKBENCH_VERSION: &str = "5.1.5";
const GECKOLIB_VERSION: &str = "4.2.5";

pub struct Editor {
    person: Person,
    tabs: Tabs,
    pub recovery: Recovery,
    scopes: Scopes,
    calls: Calls,
    socket: Option<Sender>,
    has_geckolib: bool,
    timeline_plays: bool,
    pub has_clean_edges: bool,
    faults: Faults,
}

impl Editor {
    pub fn new(person: Person) -> Self {
        Self {
            person,
            tabs: Tabs::default(),
            recovery: Recovery::default(),
            scopes: Scopes::default(),
            calls: Calls::default(),
            faults: Faults::default(),
            socket: None,
            has_geckolib: true,
            timeline_plays: false,
            has_clean_edges: false,
        }
    }

    pub fn info(&self) -> EditorInfo {
        let formats =
            [Format::Java.id()].into_iter().chain(self.has_geckolib.then_some(Format::GeckoLib.id()));
        EditorInfo {
            backend: Backend::Mock,
            plugin_version: env!("CARGO_PKG_VERSION").to_owned(),
            blockbench_version: BLOCKBENCH_VERSION.to_owned(),
            capabilities: formats.map(str::to_owned).collect(),
            geckolib_plugin_version: self.has_geckolib.then(|| GECKOLIB_VERSION.to_owned()),
            windows: cfg!(windows),
            missing_api: Vec::new(),
        }
    }

    pub fn attach(&mut self, socket: Sender) {
        self.socket = Some(socket);
    }

    pub fn detach(&mut self) {
        self.socket = None;
        self.set_clients(&[]);
    }

    pub fn is_attached(&self) -> bool {
        self.socket.is_some()
    }

    pub fn set_clients(&mut self, attached: &[String]) {
        self.sweep();
        self.tabs.clients.set_attached(attached);
    }

    /// A client that has been away for too long loses its scope.
    fn sweep(&mut self) {
        for client in self.tabs.clients.sweep() {
            let proposal = self.scopes.expire(&client);
            self.cut_short(proposal);
        }
    }

    fn admit(&mut self, request: Request) {
        let (client, call) = (request.client.as_str(), request.call);
        self.sweep();
        self.tabs.clients.heard_from(client);
        self.calls.heard(client, call);
        if let Some(earlier) = self.calls.outcome(client, call) {
            return earlier.cloned().into_iter().for_each(|outcome| self.reply(client, call, outcome));
        }
        let Some(command) = decode(&request) else {
            let error = refuse::unknown_command(command_name(&request));
            return self.reply(client, call, Outcome::Error(error));
        };
        if command.mutates() {
            self.calls.begin(client, call);
        }
        self.run_or_stall(request, command);
    }

    fn run(&mut self, request: &Request, command: Command) {
        let (client, call) = (request.client.as_str(), request.call);
        let outcome = if now_ms() > request.deadline_ms {
            Err(refuse::expired())
        } else {
            if request.project.is_some() {
                self.tabs.clients.set_project(client, request.project.as_ref());
            }
            self.tabs.open.iter_mut().for_each(OpenProject::note_own_file);
            self.carry_out(request, command)
        };
        self.recovery.follow(&mut self.tabs.open);
        match outcome {
            Ok(Some(answer)) => self.reply(client, call, Outcome::Ok(answer)),
            Ok(None) => self.answer_unasked(),
            Err(error) => self.reply(client, call, Outcome::Error(error)),
        }
    }

    fn reply(&mut self, client: &str, call: u64, outcome: Outcome) {
        self.calls.end(client, call, &outcome);
        self.send(Reply { client: client.to_owned(), call, outcome });
    }
}

fn decode(request: &Request) -> Option<Command> {
    let text = request.command.get();
    // A project's outline may nest deeper than serde_json reads.
    if command_name(request) == "open_tab" {
        return serde_json::from_value(bbmcp_formats::parse_json(text.as_bytes()).ok()?).ok();
    }
    serde_json::from_str(text).ok()
}

/// A command is an object with one key.
fn command_name(request: &Request) -> &str {
    request.command.get().split('"').nth(1).unwrap_or_default()
}
