//! Blockbench with the plugin loaded: requests come in, replies go out.

mod calls;
mod commands;
mod person;
mod tabs;

use std::collections::HashMap;
use std::time::Duration;

use bbmcp_link::{Sender, now_ms};
use bbmcp_protocol::limits::CLIENT_GRACE_MS;
use bbmcp_protocol::{
    Backend, Command, EditorInfo, Error, ErrorCode, Frame, GECKOLIB_FORMAT, JAVA_FORMAT, Outcome, Reply,
    Request,
};
use tokio::time::Instant;

use crate::Person;
use crate::scope::Scopes;
use calls::Calls;
use tabs::Tabs;

/// The versions whose behaviour the mock copies.
const BLOCKBENCH_VERSION: &str = "5.1.5";
const GECKOLIB_VERSION: &str = "4.2.5";

pub struct Editor {
    person: Person,
    tabs: Tabs,
    scopes: Scopes,
    calls: Calls,
    /// Each with the time at which it left, if it has.
    clients: HashMap<String, Option<Instant>>,
    socket: Option<Sender>,
    has_geckolib: bool,
    timeline_plays: bool,
}

impl Editor {
    pub fn new(person: Person) -> Self {
        Self {
            person,
            tabs: Tabs::default(),
            scopes: Scopes::default(),
            calls: Calls::default(),
            clients: HashMap::new(),
            socket: None,
            has_geckolib: true,
            timeline_plays: false,
        }
    }

    pub fn info(&self) -> EditorInfo {
        let formats = [JAVA_FORMAT].into_iter().chain(self.has_geckolib.then_some(GECKOLIB_FORMAT));
        EditorInfo {
            backend: Backend::Mock,
            plugin_version: env!("CARGO_PKG_VERSION").to_owned(),
            blockbench_version: BLOCKBENCH_VERSION.to_owned(),
            capabilities: formats.map(str::to_owned).collect(),
            geckolib_plugin_version: self.has_geckolib.then(|| GECKOLIB_VERSION.to_owned()),
            windows: cfg!(windows),
        }
    }

    pub fn attach(&mut self, socket: Sender) {
        self.socket = Some(socket);
    }

    pub fn detach(&mut self) {
        self.socket = None;
        self.set_clients(Vec::new());
    }

    pub fn is_attached(&self) -> bool {
        self.socket.is_some()
    }

    /// A client that has been away for too long loses its scope.
    pub fn set_clients(&mut self, attached: Vec<String>) {
        let grace = Duration::from_millis(CLIENT_GRACE_MS.into());
        for (client, _) in
            self.clients.extract_if(|_, left| left.get_or_insert_with(Instant::now).elapsed() > grace)
        {
            self.scopes.forget(&client);
        }
        self.clients.extend(attached.into_iter().map(|client| (client, None)));
    }

    fn has_sole_client(&self) -> bool {
        self.clients.values().filter(|left| left.is_none()).count() <= 1
    }

    pub fn receive(&mut self, request: Request) {
        let (client, call) = (request.client.as_str(), request.call);
        self.calls.heard(client, call);
        if let Some(earlier) = self.calls.outcome(client, call) {
            return earlier.cloned().into_iter().for_each(|outcome| self.reply(client, call, outcome));
        }
        let Ok(command) = serde_json::from_str::<Command>(request.command.get()) else {
            let error = Error::new(ErrorCode::UnsupportedCommand, "The plugin does not know this command.");
            return self.reply(client, call, Outcome::Error(error));
        };
        if command.mutates() {
            self.calls.begin(client, call);
        }
        let outcome = if now_ms() > request.deadline_ms {
            Err(Error::new(ErrorCode::Timeout, "The command expired before Blockbench could start it."))
        } else {
            self.carry_out(&request, command)
        };
        match outcome {
            Ok(Some(answer)) => self.reply(client, call, Outcome::Ok(answer)),
            Ok(None) => self.answer_unasked(),
            Err(error) => self.reply(client, call, Outcome::Error(error)),
        }
    }

    fn reply(&mut self, client: &str, call: u64, outcome: Outcome) {
        self.calls.end(client, call, &outcome);
        if let Some(socket) = &self.socket {
            socket.send(&Frame::Reply(Reply { client: client.to_owned(), call, outcome }));
        }
    }
}
