//! An adapter's end of the socket: holds the port if it can, and relays if it cannot.

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use bbmcp_protocol::{EditorInfo, Error, ErrorCode, Outcome, Request, Uuid, limits::DEFAULT_MESSAGE_BYTES};
use serde_json::value::RawValue;
use tokio::{
    sync::{oneshot, watch},
    task::JoinHandle,
    time::{Instant, sleep, timeout_at},
};

use crate::{
    holder, now_ms, random_hex, relay,
    switchboard::{Asker, Switchboard, cut_off},
};

const FIRST_RETRY: Duration = Duration::from_millis(10);
const SLOWEST_RETRY: Duration = Duration::from_millis(500);

/// Not `Debug`, as it holds the secret.
#[derive(Clone)]
pub struct LinkConfig {
    /// 0 takes a free port.
    pub port: u16,
    /// Without one, nothing listens.
    pub secret: Option<String>,
    pub heartbeat_interval: Duration,
    pub heartbeat_miss_limit: u32,
    pub handshake_timeout: Duration,
    pub max_message_bytes: u32,
}

impl LinkConfig {
    pub fn new(port: u16, secret: Option<String>) -> Self {
        Self {
            port,
            secret,
            heartbeat_interval: Duration::from_secs(15),
            heartbeat_miss_limit: 2,
            handshake_timeout: Duration::from_secs(5),
            max_message_bytes: DEFAULT_MESSAGE_BYTES,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct LinkStatus {
    pub port: u16,
    pub listening: bool,
    /// Working through the adapter that holds the port.
    pub relaying: bool,
    /// The port is taken, and it is not yet known by whom.
    pub probing: bool,
    pub editor: Option<EditorInfo>,
    /// Why an editor was last turned away.
    pub last_rejection: Option<ErrorCode>,
    /// Why the link neither listens nor relays.
    pub setup_error: Option<Error>,
}

pub(crate) struct Shared {
    pub config: LinkConfig,
    pub client: String,
    pub status: watch::Sender<LinkStatus>,
    pub switchboard: Switchboard,
    /// When the link started, or last lost its way to an editor.
    vacant_since: Mutex<Instant>,
}

impl Shared {
    /// To be called before the status says so.
    pub fn note_editor_lost(&self) {
        *self.vacant_since() = Instant::now();
    }

    fn vacant_since(&self) -> MutexGuard<'_, Instant> {
        self.vacant_since.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Dropping it closes the port and every connection.
pub struct Link {
    shared: Arc<Shared>,
    last_call: AtomicU64,
    task: Option<JoinHandle<()>>,
}

impl Link {
    /// Must be called inside a Tokio runtime. If the port is free, it is listening on return.
    pub fn start(config: LinkConfig) -> Self {
        let status = watch::Sender::new(LinkStatus { port: config.port, ..LinkStatus::default() });
        let shared = Arc::new(Shared {
            config,
            client: random_hex(),
            status,
            switchboard: Switchboard::default(),
            vacant_since: Mutex::new(Instant::now()),
        });
        let task = match shared.config.secret.clone() {
            Some(secret) => {
                let listener = bind(&shared);
                shared.status.send_modify(|status| status.probing = listener.is_none());
                Some(tokio::spawn(stay_attached(shared.clone(), secret, listener)))
            }
            None => {
                let message =
                    "No secret is configured. Run `minecraft-blockbench-mcp setup`, then restart the client.";
                shared.status.send_modify(|status| {
                    status.setup_error = Some(Error::new(ErrorCode::SecretMissing, message))
                });
                None
            }
        };
        Self { shared, last_call: AtomicU64::new(0), task }
    }

    pub fn status(&self) -> LinkStatus {
        self.shared.status.borrow().clone()
    }

    pub async fn wait_until(&self, mut holds: impl FnMut(&LinkStatus) -> bool) {
        let _ = self.shared.status.subscribe().wait_for(|status| holds(status)).await;
    }

    /// Waits for an editor that may be about to dial: until `patience` after the link started or last lost one.
    /// Returns at once if one is connected, or none can.
    pub async fn await_redial(&self, patience: Duration) {
        let until = *self.shared.vacant_since() + patience;
        let is_settled = |status: &LinkStatus| {
            status.editor.is_some() || status.setup_error.is_some() || status.last_rejection.is_some()
        };
        let _ = timeout_at(until, self.wait_until(is_settled)).await;
    }

    /// Sends a command at once. Returns its call id, and its answer or failure, which comes by `deadline`.
    pub fn send(
        &self,
        command: Box<RawValue>,
        project: Option<Uuid>,
        follow: bool,
        deadline: Instant,
    ) -> (u64, impl Future<Output = Result<Box<RawValue>, Error>> + use<>) {
        let call = self.last_call.fetch_add(1, Ordering::Relaxed) + 1;
        let deadline_ms = now_ms() + deadline.saturating_duration_since(Instant::now()).as_millis() as u64;
        let request =
            Request { client: self.shared.client.clone(), call, project, follow, deadline_ms, command };
        let (asker, answer) = oneshot::channel();
        self.shared.switchboard.forward(request, Asker::Own(asker));
        (call, async move {
            match timeout_at(deadline, answer).await {
                Ok(Ok(Outcome::Ok(answer))) => Ok(answer),
                Ok(Ok(Outcome::Error(error))) => Err(error),
                Ok(Err(_)) | Err(_) => Err(cut_off(
                    ErrorCode::Timeout,
                    "Blockbench did not answer in time. It may be busy or showing a dialog.",
                )),
            }
        })
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Some(task) = &self.task {
            task.abort();
        }
    }
}

fn bind(shared: &Shared) -> Option<tokio::net::TcpListener> {
    let port = shared.config.port;
    let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|listener| {
        listener.set_nonblocking(true)?;
        Ok((listener.local_addr()?.port(), tokio::net::TcpListener::from_std(listener)?))
    });
    shared.status.send_modify(|status| match &bound {
        Ok((port, _)) => *status = LinkStatus { port: *port, listening: true, ..LinkStatus::default() },
        // Whether that is an error depends on who holds it, which relaying finds out.
        Err(cause) if cause.kind() == io::ErrorKind::AddrInUse => {}
        Err(cause) => {
            let message =
                format!("Cannot listen on 127.0.0.1:{port}: {cause}. Choose another port with --port.");
            status.setup_error = Some(Error::new(ErrorCode::ListenerFailed, message));
        }
    });
    bound.ok().map(|(_, listener)| listener)
}

async fn stay_attached(shared: Arc<Shared>, secret: String, mut listener: Option<tokio::net::TcpListener>) {
    let mut pause = FIRST_RETRY;
    loop {
        if let Some(listener) = listener {
            return holder::hold(shared, secret, listener).await;
        }
        if relay::relay(&shared, &secret).await {
            pause = FIRST_RETRY;
        } else {
            sleep(pause).await;
            pause = SLOWEST_RETRY.min(pause * 2);
        }
        listener = bind(&shared);
    }
}
