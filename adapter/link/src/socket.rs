//! An authenticated connection, as frames.

use bbmcp_protocol::{Error, ErrorCode, Frame, Outcome, Reply, json};
use futures_util::{SinkExt, StreamExt, stream::SplitStream};
use serde_json::Value;
use tokio::{net::TcpStream, sync::mpsc, task::JoinHandle};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{Message, protocol::WebSocketConfig},
};

use crate::now_ms;

pub(crate) type Stream = WebSocketStream<TcpStream>;

pub(crate) fn size_limit(bytes: usize) -> WebSocketConfig {
    // The library zeroes its whole read buffer on each read, so the default 128 KiB slows small calls.
    WebSocketConfig::default()
        .max_message_size(Some(bytes))
        .max_frame_size(Some(bytes))
        .read_buffer_size(32 * 1024)
}

/// The sending half. Frames leave in the order they were sent; after the socket has closed they are dropped.
#[derive(Clone, Debug)]
pub struct Sender {
    queue: mpsc::UnboundedSender<String>,
    max_message_bytes: usize,
}

impl Sender {
    /// Sends a frame. A reply over the size limit is replaced by an error, so that the connection lives on.
    pub fn send(&self, frame: &Frame) {
        if let (Err(bytes), Frame::Reply(reply)) = (self.try_send(frame), frame) {
            let message = format!(
                "The answer has {bytes} bytes, over the limit of {}. Ask for less, or raise --max-message-bytes.",
                self.max_message_bytes
            );
            let outcome = Outcome::Error(Error::new(ErrorCode::InvalidParams, message));
            self.send_text(json::compact(&Frame::Reply(Reply {
                client: reply.client.clone(),
                call: reply.call,
                outcome,
            })));
        }
    }

    /// Sends any text, unchecked.
    pub fn send_text(&self, text: String) {
        let _ = self.queue.send(text);
    }

    /// Fails with the frame's size if that is over the limit.
    pub(crate) fn try_send(&self, frame: &Frame) -> Result<(), usize> {
        let text = json::compact(frame);
        if text.len() > self.max_message_bytes {
            return Err(text.len());
        }
        self.send_text(text);
        Ok(())
    }

    pub fn max_message_bytes(&self) -> usize {
        self.max_message_bytes
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        self.queue.same_channel(&other.queue)
    }
}

/// Dropping it cuts the connection, and unsent frames are lost.
pub struct Socket {
    incoming: SplitStream<Stream>,
    sender: Sender,
    writer: JoinHandle<()>,
}

impl Socket {
    pub(crate) fn new(stream: Stream, max_message_bytes: usize) -> Self {
        let (mut outgoing, incoming) = stream.split();
        let (queue, mut queued) = mpsc::unbounded_channel::<String>();
        let writer = tokio::spawn(async move {
            while let Some(text) = queued.recv().await
                && outgoing.send(Message::text(text)).await.is_ok()
            {}
        });
        Self { incoming, sender: Sender { queue, max_message_bytes }, writer }
    }

    pub fn sender(&self) -> Sender {
        self.sender.clone()
    }

    /// The next frame, or `None` once the connection has closed. Pings are answered here. Safe to cancel.
    pub async fn next(&mut self) -> Option<Frame> {
        loop {
            let Message::Text(text) = self.incoming.next().await?.ok()? else { continue };
            match serde_json::from_str(&text) {
                Ok(Frame::Ping {}) => self.sender.send(&Frame::Pong { now_ms: now_ms() }),
                Ok(frame) => return Some(frame),
                Err(cause) => match salvage_reply(&text, &cause) {
                    Some(reply) => return Some(Frame::Reply(reply)),
                    None => tracing::warn!("ignored a malformed message of {} bytes", text.len()),
                },
            }
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.writer.abort();
    }
}

/// A malformed reply that still names its call ends that call now instead of at its timeout.
fn salvage_reply(text: &str, cause: &serde_json::Error) -> Option<Reply> {
    let frame: Value = serde_json::from_str(text).ok()?;
    let reply = frame.get("reply")?;
    Some(Reply {
        client: reply.get("client")?.as_str()?.to_owned(),
        call: reply.get("call")?.as_u64()?,
        outcome: Outcome::Error(Error::wrong_shape(cause)),
    })
}
