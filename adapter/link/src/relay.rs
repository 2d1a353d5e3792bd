//! Working through the adapter that holds the port.

use bbmcp_protocol::{Error, ErrorCode, Frame, Peer};
use tokio::time::timeout;

use crate::{DialError, LinkStatus, dial, link::Shared};

/// Relays until the holder goes away. False if it was no adapter with our secret.
pub(crate) async fn relay(shared: &Shared, secret: &str) -> bool {
    let port = shared.config.port;
    let dialling = dial(port, secret, Peer::Relay { client: shared.client.clone() });
    let mut socket = match timeout(shared.config.handshake_timeout, dialling).await {
        Ok(Ok(socket)) => socket,
        failure => {
            let refusal = failure.ok().and_then(Result::err);
            shared.status.send_modify(|status| {
                status.probing = false;
                if status.setup_error.as_ref().is_none_or(|error| error.code == ErrorCode::PortInUse) {
                    status.setup_error = Some(port_in_use(port, refusal));
                }
            });
            return false;
        }
    };
    shared.switchboard.connect(socket.sender());
    while let Some(frame) = socket.next().await {
        match frame {
            Frame::Reply(reply) => shared.switchboard.deliver(reply),
            Frame::Editor(editor) => {
                if editor.is_none() && shared.status.borrow().editor.is_some() {
                    shared.note_editor_lost();
                }
                shared.status.send_replace(LinkStatus {
                    port,
                    relaying: true,
                    editor,
                    ..LinkStatus::default()
                });
            }
            Frame::Rejected(error) => {
                shared.status.send_modify(|status| status.last_rejection = Some(error.code))
            }
            _ => {}
        }
    }
    shared.note_editor_lost();
    shared.status.send_replace(LinkStatus { port, probing: true, ..LinkStatus::default() });
    shared.switchboard.disconnect();
    true
}

fn port_in_use(port: u16, refusal: Option<DialError>) -> Error {
    let (holder, repair) = match refusal {
        Some(DialError::Rejected(error)) if error.code == ErrorCode::ProtocolMismatch => {
            ("an adapter of another version", "Restart the MCP client that started it")
        }
        Some(DialError::Rejected(_)) => {
            ("an adapter with another secret", "Restart the MCP client that started it")
        }
        _ => ("another program", "Close it"),
    };
    let message =
        format!("Port {port} is held by {holder}. {repair}, or choose another port with `setup --port`.");
    Error::new(ErrorCode::PortInUse, message)
}
