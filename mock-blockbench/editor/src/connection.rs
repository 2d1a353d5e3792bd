//! Dialling an adapter, again and again, as the plugin does.

use std::time::Duration;

use bbmcp_link::{DialError, Link, LinkConfig, Socket, dial_speaking, random_hex};
use bbmcp_protocol::{ErrorCode, Frame, Peer};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::Mock;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// Dropping it hangs up and stops dialling.
#[must_use = "dropping the connection hangs up"]
pub struct Connection(JoinHandle<()>);

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Mock {
    /// Keeps dialling the adapter on `port` of this machine. Needs a Tokio runtime.
    pub fn connect(&self, port: u16, secret: &str) -> Connection {
        Connection(tokio::spawn(self.clone().keep_dialling(port, secret.to_owned())))
    }

    /// Starts a link of its own for the mock, on a free port with a new secret, and waits until they have met.
    /// If no port can be opened, the link's status says so.
    pub async fn embed(&self, config: LinkConfig) -> (Link, Connection) {
        let secret = random_hex();
        let link = Link::start(LinkConfig { port: 0, secret: Some(secret.clone()), ..config });
        let connection = self.connect(link.status().port, &secret);
        link.wait_until(|status| status.editor.is_some() || !status.listening).await;
        (link, connection)
    }

    async fn keep_dialling(self, port: u16, secret: String) {
        let (mut pause, mut last_refusal) = (SHORTEST_PAUSE, None);
        loop {
            let (version, peer) =
                self.with(|editor| (editor.protocol_version(), Peer::Editor(editor.info())));
            match timeout(HANDSHAKE_TIMEOUT, dial_speaking(version, port, &secret, peer)).await {
                Ok(Ok(socket)) => {
                    (pause, last_refusal) = (SHORTEST_PAUSE, None);
                    self.serve(socket).await;
                }
                // The adapter may not have noticed yet that the last socket closed.
                Ok(Err(DialError::Rejected(error)))
                    if error.code != ErrorCode::SessionExists || pause == LONGEST_PAUSE =>
                {
                    if last_refusal.replace(error.code) != Some(error.code) {
                        tracing::warn!("the adapter on port {port} was not joined: {error}");
                    }
                }
                Ok(Err(_)) | Err(_) => {}
            }
            sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    async fn serve(&self, mut socket: Socket) {
        /// Also runs when the task is aborted.
        struct Attached<'a>(&'a Mock);
        impl Drop for Attached<'_> {
            fn drop(&mut self) {
                self.0.with(|editor| editor.detach());
            }
        }

        self.with(|editor| editor.attach(socket.sender()));
        let _attached = Attached(self);
        let hung_up = self.until(|editor| !editor.is_attached());
        tokio::pin!(hung_up);
        loop {
            tokio::select! {
                biased;
                () = &mut hung_up => break,
                frame = socket.next() => match frame {
                    Some(Frame::Request(request)) => self.with(|editor| editor.receive(request)),
                    Some(Frame::Clients(clients)) => self.with(|editor| editor.set_clients(&clients)),
                    Some(_) => {}
                    None => return,
                },
            }
        }
        // Closing now would lose replies that are still on their way. The answer to a ping comes after them.
        socket.sender().send(&Frame::Ping {});
        let flushed =
            async { while socket.next().await.is_some_and(|frame| !matches!(frame, Frame::Pong { .. })) {} };
        let _ = timeout(HANDSHAKE_TIMEOUT, flushed).await;
    }
}
