//! The MCP transport: a JSON message to a line. rmcp's own reader passes over a request that is too long, too deep
//! or malformed without a word, and the client then waits for its timeout.

use std::io;

use bbmcp_protocol::{
    json,
    limits::{MAX_JSON_MARKS, MAX_REQUEST_BYTES},
};
use rmcp::{
    ErrorData, RoleServer,
    service::{RxJsonRpcMessage, TxJsonRpcMessage},
    transport::{Transport, async_rw::AsyncRwTransport},
};
use serde::Deserialize;
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, BufReader, Empty},
    task::JoinHandle,
};

/// What one read takes, and what is kept between lines. It is also the size of a pipe.
const BUFFER_BYTES: usize = 64 * 1024;
/// No request has more than this outside its `params`.
const ENVELOPE_BYTES: usize = 4096;

pub struct Lines<R, W: AsyncWrite> {
    input: BufReader<R>,
    output: AsyncRwTransport<RoleServer, Empty, W>,
    line: Vec<u8>,
    /// Of a line that is too long to keep.
    skipped: Option<Envelope>,
    refusal: Option<JoinHandle<io::Result<()>>>,
}

impl<R: AsyncRead + Unpin, W: AsyncWrite + Send + Unpin + 'static> Lines<R, W> {
    pub fn new(input: R, output: W) -> Self {
        Self {
            input: BufReader::with_capacity(BUFFER_BYTES, input),
            output: AsyncRwTransport::new_server(tokio::io::empty(), output),
            line: Vec::new(),
            skipped: None,
            refusal: None,
        }
    }

    /// None at the end of the input. Safe to cancel, which rmcp does whenever it has something to send.
    async fn read_line(&mut self) -> Option<()> {
        while !self.line.ends_with(b"\n") {
            if self.skipped.is_some() || self.line.len() >= MAX_REQUEST_BYTES {
                self.skipped.get_or_insert_default().scan(&self.line);
                self.line.clear();
            }
            let room =
                if self.skipped.is_some() { BUFFER_BYTES } else { MAX_REQUEST_BYTES - self.line.len() };
            let read = (&mut self.input).take(room as u64).read_until(b'\n', &mut self.line).await;
            read.ok().filter(|bytes| *bytes > 0)?;
        }
        Some(())
    }

    fn parse_line(&mut self) -> Result<RxJsonRpcMessage<RoleServer>, (Envelope, String)> {
        const SPLIT: &str = "Split it into several calls.";
        let line = bbmcp_protocol::text::unmarked_bytes(&self.line);
        if let Some(mut envelope) = self.skipped.take() {
            envelope.scan(line);
            return Err((envelope, format!("The request has more than {MAX_REQUEST_BYTES} bytes. {SPLIT}")));
        }
        // The quick count takes in the strings too, and a file to write may be one.
        if let Some(envelope) = json::is_crowded(line).then(|| Envelope::of(line))
            && envelope.marks > MAX_JSON_MARKS
        {
            return Err((
                envelope,
                format!("The request has more than {MAX_JSON_MARKS} commas and brackets. {SPLIT}"),
            ));
        }
        serde_json::from_slice(line)
            .map_err(|cause| (Envelope::of(line), format!("The request cannot be read: {cause}.")))
    }
}

impl<R, W> Transport<RoleServer> for Lines<R, W>
where
    R: AsyncRead + Send + Unpin,
    W: AsyncWrite + Send + Unpin + 'static,
{
    type Error = io::Error;

    fn send(
        &mut self,
        item: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(item)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        loop {
            if let Some(refusal) = &mut self.refusal {
                let _ = refusal.await;
                self.refusal = None;
            }
            self.read_line().await?;
            let parsed = self.parse_line();
            self.line.clear();
            self.line.shrink_to(BUFFER_BYTES);
            match parsed {
                Ok(message) => return Some(message),
                Err((envelope, cause)) => {
                    self.refusal = envelope.refusal(cause).map(|reply| tokio::spawn(self.output.send(reply)));
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}

/// A message with its inner objects and arrays emptied. The id may stand anywhere: the official TypeScript
/// client puts it last.
#[derive(Default)]
struct Envelope {
    text: Vec<u8>,
    /// Commas and brackets in the whole message, outside of strings.
    marks: usize,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Envelope {
    fn of(line: &[u8]) -> Self {
        let mut envelope = Self::default();
        envelope.scan(line);
        envelope
    }

    fn scan(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            let depth_before = self.depth;
            match byte {
                _ if self.escaped => self.escaped = false,
                b'\\' => self.escaped = self.in_string,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => {}
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' => self.depth = self.depth.saturating_sub(1),
                _ if byte.is_ascii_whitespace() => continue,
                _ => {}
            }
            self.marks += usize::from(self.depth != depth_before || (byte == b',' && !self.in_string));
            if (depth_before <= 1 || self.depth <= 1) && self.text.len() < ENVELOPE_BYTES {
                self.text.push(byte);
            }
        }
    }

    /// None for a notification, a response, and what is no JSON at all: nobody waits for an answer to those.
    fn refusal(&self, cause: String) -> Option<TxJsonRpcMessage<RoleServer>> {
        let message: Value = serde_json::from_slice(&self.text).ok()?;
        let has = |key| message.get(key).is_some();
        let is_awaited = if has("method") { has("id") } else { !has("result") && !has("error") };
        let id = Deserialize::deserialize(&message["id"]).ok();
        is_awaited.then(|| TxJsonRpcMessage::<RoleServer>::error(ErrorData::invalid_request(cause, None), id))
    }
}
