//! Both sides of mutual authentication. The listener proves itself first, so a program squatting on the port
//! is told nothing that depends on the secret.

use std::{io::Write, net::Ipv4Addr};

use bbmcp_protocol::{
    Error, ErrorCode, Frame, PROTOCOL_VERSION, Peer, Role,
    handshake::{Prover, Transcript},
    json,
    limits::MAX_MESSAGE_BYTES,
};
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    accept_hdr_async_with_config, client_async_with_config,
    tungstenite::{
        self, Message,
        handshake::server::{Callback, ErrorResponse, Request, Response},
        http::StatusCode,
        protocol,
    },
};

use crate::{
    now_ms, random_hex,
    socket::{Socket, Stream, size_limit},
};

/// What a stranger can make us buffer.
const HANDSHAKE_MESSAGE_BYTES: usize = 16 * 1024;

#[derive(Debug, thiserror::Error)]
pub enum DialError {
    #[error("no adapter answers on the port")]
    NoAdapter,
    #[error(transparent)]
    Rejected(Error),
}

fn role_of(peer: &Peer) -> Role {
    match peer {
        Peer::Editor(_) => Role::Editor,
        Peer::Relay { .. } => Role::Relay,
    }
}

fn wrong_secret() -> Error {
    Error::new(ErrorCode::AuthFailed, "The adapter and the plugin have different secrets.")
}

async fn send(stream: &mut Stream, frame: &Frame) -> Option<()> {
    stream.send(Message::text(json::compact(frame))).await.ok()
}

async fn receive(stream: &mut Stream) -> Option<Frame> {
    serde_json::from_str(stream.next().await?.ok()?.to_text().ok()?).ok()
}

async fn reject(stream: &mut Stream, error: Error) -> Error {
    send(stream, &Frame::Rejected(error.clone())).await;
    let _ = stream.close(None).await;
    error
}

/// Connects to the adapter holding `port`, once. The caller supplies any timeout.
pub async fn dial(port: u16, secret: &str, peer: Peer) -> Result<Socket, DialError> {
    dial_speaking(PROTOCOL_VERSION, port, secret, peer).await
}

/// As `dial`, claiming any protocol version.
pub async fn dial_speaking(
    protocol_version: u32,
    port: u16,
    secret: &str,
    peer: Peer,
) -> Result<Socket, DialError> {
    async fn exchange(stream: &mut Stream, frame: &Frame) -> Result<Frame, DialError> {
        send(stream, frame).await;
        match receive(stream).await.ok_or(DialError::NoAdapter)? {
            Frame::Rejected(error) => Err(DialError::Rejected(error)),
            frame => Ok(frame),
        }
    }

    let tcp = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.map_err(|_| DialError::NoAdapter)?;
    let _ = tcp.set_nodelay(true);
    let (mut stream, _) = client_async_with_config(
        format!("ws://127.0.0.1:{port}"),
        tcp,
        // The real limit comes only with `welcome`.
        Some(size_limit(MAX_MESSAGE_BYTES as usize)),
    )
    .await
    .map_err(|_| DialError::NoAdapter)?;

    let (role, own_nonce) = (role_of(&peer), random_hex());
    let hello = Frame::Hello { role, protocol_version, nonce: own_nonce.clone() };
    let Frame::Challenge { nonce, proof } = exchange(&mut stream, &hello).await? else {
        return Err(DialError::NoAdapter);
    };
    let transcript = Transcript { role, port, dialler_nonce: &own_nonce, listener_nonce: &nonce };
    if !transcript.verify(Prover::Listener, secret, &proof) {
        return Err(DialError::Rejected(reject(&mut stream, wrong_secret()).await));
    }
    let proof = Frame::Proof { proof: transcript.prove(Prover::Dialler, secret), peer, now_ms: now_ms() };
    match exchange(&mut stream, &proof).await? {
        Frame::Welcome { max_message_bytes } => Ok(Socket::new(stream, max_message_bytes as usize)),
        _ => Err(DialError::NoAdapter),
    }
}

/// A dialler that has proved the secret and awaits our verdict.
pub(crate) struct Proven {
    stream: Stream,
    pub peer: Peer,
    pub now_ms: u64,
}

impl Proven {
    pub async fn welcome(self, max_message_bytes: u32) -> Socket {
        // The dialler is silent until welcomed, so nothing is lost with the small buffer.
        let limit = max_message_bytes as usize;
        let tcp = self.stream.into_inner();
        let stream = Stream::from_raw_socket(tcp, protocol::Role::Server, Some(size_limit(limit))).await;
        let socket = Socket::new(stream, limit);
        socket.sender().send(&Frame::Welcome { max_message_bytes });
        socket
    }

    pub async fn reject(mut self, error: Error) {
        reject(&mut self.stream, error).await;
    }
}

/// Fails with a code only if an editor was turned away: that is worth telling the user.
pub(crate) async fn accept(tcp: TcpStream, port: u16, secret: &str) -> Result<Proven, Option<ErrorCode>> {
    let mut stream = upgrade(tcp).await.ok_or(None)?;
    let Some(Frame::Hello { role, protocol_version, nonce }) = receive(&mut stream).await else {
        return Err(None);
    };
    let error = if protocol_version == PROTOCOL_VERSION {
        let own_nonce = random_hex();
        let transcript = Transcript { role, port, dialler_nonce: &nonce, listener_nonce: &own_nonce };
        let proof = transcript.prove(Prover::Listener, secret);
        send(&mut stream, &Frame::Challenge { nonce: own_nonce.clone(), proof }).await;
        match receive(&mut stream).await.ok_or(None)? {
            Frame::Proof { proof, peer, now_ms }
                if role_of(&peer) == role && transcript.verify(Prover::Dialler, secret, &proof) =>
            {
                return Ok(Proven { stream, peer, now_ms });
            }
            _ => wrong_secret(),
        }
    } else {
        let message = format!(
            "The adapter on the port speaks protocol {PROTOCOL_VERSION}, not {protocol_version}. \
             Run `minecraft-blockbench-mcp setup`, then restart Blockbench and every MCP client."
        );
        Error::new(ErrorCode::ProtocolMismatch, message)
    };
    let code = reject(&mut stream, error).await.code;
    Err((role == Role::Editor).then_some(code))
}

async fn upgrade(tcp: TcpStream) -> Option<Stream> {
    let _ = tcp.set_nodelay(true);
    let tcp = tcp.into_std().ok()?;
    let mut spare = tcp.try_clone().ok()?;
    let tcp = TcpStream::from_std(tcp).ok()?;
    match accept_hdr_async_with_config(tcp, NoWebOrigins, Some(size_limit(HANDSHAKE_MESSAGE_BYTES))).await {
        Ok(stream) => Some(stream),
        Err(tungstenite::Error::Protocol(_)) => {
            // The plugin finds a new adapter by plain HTTP, as Chromium delays WebSockets that keep failing.
            let _ = spare.write_all(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n");
            None
        }
        Err(_) => None,
    }
}

/// Blockbench's page is `file://`, and programs send no origin. Any web page sends another.
struct NoWebOrigins;

impl Callback for NoWebOrigins {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        if request.headers().get_all("origin").iter().all(|origin| origin == "file://") {
            return Ok(response);
        }
        let mut refusal = ErrorResponse::new(None);
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    }
}
