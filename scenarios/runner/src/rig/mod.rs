//! What stands at the far end of the socket.

mod attended;
mod live;
mod tape;

use std::{ffi::OsString, path::PathBuf, sync::Arc};

use anyhow::{Result, bail};
use bbmcp_protocol::PersonAction;
pub use live::LiveOptions;
use live::{Lease, Live};
use mock_blockbench::{Connection, Mock, Person};
use serde_json::Value;
pub(crate) use tape::{Order, Tape, Uncovered};

use crate::{
    Session,
    normalise::Sizes,
    session::{OwnLink, Purpose},
};

pub(crate) const NOT_LIVE: &str = "This needs a Blockbench that the rig started.";

/// An executable and a kind of far end, from which sessions are started.
#[derive(Clone)]
pub struct Rig {
    pub(crate) executable: PathBuf,
    pub(crate) environment: Vec<(String, String)>,
    pub(crate) arguments: Vec<OsString>,
    sandbox_parent: PathBuf,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Mock,
    Tape,
    Live(Arc<Live>),
    Attended,
}

pub(crate) enum FarEnd {
    Mock { mock: Mock, _connection: Connection },
    Tape(Tape),
    Live(Lease),
    Attended,
}

impl Rig {
    pub fn mock(executable: impl Into<PathBuf>) -> Self {
        Self::new(executable, Kind::Mock)
    }

    /// Answers from a recording, so it serves only `replay`.
    pub fn tape(executable: impl Into<PathBuf>) -> Self {
        Self::new(executable, Kind::Tape)
    }

    /// Starts a Blockbench on a scratch profile, which closes with the last clone of the rig.
    pub async fn live(executable: impl Into<PathBuf>, options: LiveOptions) -> Result<Self> {
        // On a busy machine the page stalls for longer than the defaults allow.
        Ok(Self::new(executable, Kind::Live(Arc::new(Live::start(options).await?)))
            .env("BLOCKBENCH_MCP_REQUEST_TIMEOUT_MS", 100_000)
            .env("BLOCKBENCH_MCP_HANDSHAKE_TIMEOUT_MS", 60_000)
            .env("BLOCKBENCH_MCP_HEARTBEAT_MISS_LIMIT", 10))
    }

    /// Uses the person's open Blockbench and configuration, and asks them on the terminal to play their part.
    pub fn attended(executable: impl Into<PathBuf>) -> Self {
        Self::new(executable, Kind::Attended)
    }

    fn new(executable: impl Into<PathBuf>, kind: Kind) -> Self {
        Self {
            executable: executable.into(),
            environment: Vec::new(),
            arguments: Vec::new(),
            sandbox_parent: std::env::temp_dir(),
            kind,
        }
    }

    /// Sets a variable for the adapters, such as `BLOCKBENCH_MCP_REQUEST_TIMEOUT_MS`.
    #[must_use]
    pub fn env(mut self, name: &str, value: impl ToString) -> Self {
        self.environment.push((name.to_owned(), value.to_string()));
        self
    }

    /// Adds to the adapters' command line.
    #[must_use]
    pub fn arg(mut self, argument: impl Into<OsString>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    /// Puts the sessions' folders inside this one, except on a live rig, which may only use its own.
    #[must_use]
    pub fn in_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { sandbox_parent: folder.into(), ..self }
    }

    /// A new adapter, connected to an editor with no tab and no grant.
    pub async fn session(&self) -> Result<Session> {
        Session::start(self, Purpose::Play).await
    }

    pub(crate) fn is_blockbench(&self) -> bool {
        matches!(self.kind, Kind::Live(_) | Kind::Attended)
    }

    pub(crate) fn is_attended(&self) -> bool {
        matches!(self.kind, Kind::Attended)
    }

    /// The hash of the plugin in use, if the rig loaded it.
    pub(crate) fn plugin_sha256(&self) -> Option<String> {
        let Kind::Live(live) = &self.kind else { return None };
        Some(live.plugin_sha256.clone())
    }

    /// The folder that holds the sessions' folders.
    pub fn sandbox_parent(&self) -> PathBuf {
        match &self.kind {
            Kind::Live(live) => live.sandboxes.clone(),
            _ => self.sandbox_parent.clone(),
        }
    }

    pub(crate) async fn restart(&self, far_end: &mut FarEnd) -> Result<()> {
        let (Kind::Live(live), FarEnd::Live(lease)) = (&self.kind, far_end) else { bail!(NOT_LIVE) };
        lease.restart(live).await
    }

    pub(crate) async fn connect(&self, link: Option<&OwnLink>) -> Result<FarEnd> {
        Ok(match (&self.kind, link) {
            (Kind::Mock, Some(link)) => {
                let mock = Mock::new(Person::Scripted);
                FarEnd::Mock { _connection: mock.connect(link.port, &link.secret), mock }
            }
            (Kind::Tape, Some(link)) => FarEnd::Tape(Tape::dial(link).await?),
            (Kind::Live(live), Some(link)) => FarEnd::Live(live.lease(link).await?),
            _ => attended::prepare().await.map(|()| FarEnd::Attended)?,
        })
    }
}

impl FarEnd {
    pub async fn act(&mut self, action: &PersonAction) -> Result<()> {
        match self {
            Self::Mock { mock, .. } => Ok(mock.act(action.clone()).await?),
            Self::Tape(_) => bail!("A tape serves only to replay its recording."),
            Self::Live(lease) => lease.act(action).await,
            Self::Attended => attended::ask(action).await,
        }
    }

    pub async fn project(&mut self) -> Result<Value> {
        match self {
            Self::Mock { mock, .. } => Ok(mock.project_file().unwrap_or_default()),
            Self::Live(lease) => lease.project().await,
            Self::Tape(_) | Self::Attended => {
                bail!("Only the mock and a Blockbench started by the rig show their state.")
            }
        }
    }

    pub fn mock(&self) -> Option<&Mock> {
        if let Self::Mock { mock, .. } = self { Some(mock) } else { None }
    }

    pub fn tape(&self) -> Option<&Tape> {
        if let Self::Tape(tape) = self { Some(tape) } else { None }
    }

    pub fn sizes(&self) -> Sizes {
        if self.tape().is_some() { Sizes::Trusted } else { Sizes::Checked }
    }
}
