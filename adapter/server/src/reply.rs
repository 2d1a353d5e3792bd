//! What a tool returns, and the envelope that the client gets.

use bbmcp_protocol::{Binary, Error, ErrorCode, abridged, json, limits::MAX_REPLY_BYTES, raw};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::Result;

/// About 20,000 tokens of JSON that is dense in numbers and UUIDs. Reads page to stay under it.
pub const REPLY_BUDGET_BYTES: usize = 40_000;

pub struct Reply {
    pub summary: String,
    result: Box<RawValue>,
    image: Option<Binary>,
}

impl Reply {
    pub fn new(summary: impl Into<String>, result: impl Serialize) -> Self {
        Self { summary: summary.into(), result: raw(&result), image: None }
    }

    /// Attaches a PNG.
    #[must_use]
    pub fn with_image(self, png: Binary) -> Self {
        Self { image: Some(png), ..self }
    }
}

/// "1 cube", "2 cubes".
pub fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

/// A finished call.
#[derive(Clone, Debug)]
pub struct Answer {
    /// One compact JSON object.
    pub envelope: String,
    pub failed: bool,
    /// A PNG.
    pub image: Option<Binary>,
}

#[derive(Serialize)]
struct Envelope<'a> {
    summary: &'a str,
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a Error>,
}

impl Answer {
    pub(crate) fn new(tool: &str, outcome: Result<Reply>) -> Self {
        let command = (tool != "health").then_some(tool);
        let reply = match outcome {
            Ok(reply) => reply,
            Err(error) => {
                let summary = &format!("{tool} failed: {}", error.code);
                let envelope = Envelope { summary, ok: false, command, result: None, error: Some(&error) };
                let answer = Self { envelope: json::compact(&envelope), failed: true, image: None };
                if answer.line_bytes() <= MAX_REPLY_BYTES {
                    return answer;
                }
                // It quotes what it was given.
                return Self::new(tool, Err(Error::new(error.code, abridged(&error.message))));
            }
        };
        let envelope =
            Envelope { summary: &reply.summary, ok: true, command, result: Some(&reply.result), error: None };
        let answer = Self { envelope: json::compact(&envelope), failed: false, image: reply.image };
        match answer.line_bytes() {
            size if size > MAX_REPLY_BYTES => Self::new(tool, Err(too_large(size))),
            _ => answer,
        }
    }

    /// The envelope travels as a JSON string, which escapes it once more.
    fn line_bytes(&self) -> usize {
        let escapes = self.envelope.bytes().filter(|byte| matches!(byte, b'"' | b'\\')).count();
        self.envelope.len() + escapes + self.image.as_ref().map_or(0, |png| png.0.len())
    }
}

fn too_large(size: usize) -> Error {
    let message = format!(
        "The reply would have {size} bytes, and MCP clients disconnect beyond {MAX_REPLY_BYTES}. Ask for less: \
         a page or a filter of a read, a smaller picture or `output_path`, or a text file as utf8."
    );
    Error::new(ErrorCode::InvalidParams, message)
        .with(serde_json::json!({ "size": size, "limit": MAX_REPLY_BYTES }))
}
