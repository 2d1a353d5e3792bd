//! Passes requests towards the editor, and replies back to whoever asked.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use bbmcp_protocol::{Error, ErrorCode, Frame, Outcome, Reply, Request};
use serde_json::json;
use tokio::sync::oneshot;

use crate::{now_ms, socket::Sender};

pub(crate) enum Asker {
    Own(oneshot::Sender<Outcome>),
    Relay(Sender),
}

type CallKey = (String, u64);

impl Asker {
    fn answer(self, (client, call): CallKey, outcome: Outcome) {
        match self {
            Self::Own(waiting) => drop(waiting.send(outcome)),
            Self::Relay(relay) => relay.send(&Frame::Reply(Reply { client, call, outcome })),
        }
    }
}

#[derive(Default)]
struct Lines {
    /// The editor, or for a relay the holder.
    upstream: Option<Sender>,
    /// How far the upstream clock is ahead of ours.
    clock_lead_ms: i64,
    /// With the deadline on our clock.
    unanswered: HashMap<CallKey, (Asker, u64)>,
}

#[derive(Default)]
pub(crate) struct Switchboard(Mutex<Lines>);

/// The failure of a request that was sent, and may or may not have been carried out.
pub(crate) fn cut_off(code: ErrorCode, message: &str) -> Error {
    Error::new(code, message).with(json!({ "execution_state": "unknown" }))
}

impl Switchboard {
    fn lines(&self) -> MutexGuard<'_, Lines> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn connect(&self, upstream: Sender) {
        *self.lines() = Lines { upstream: Some(upstream), ..Lines::default() };
    }

    pub fn set_upstream_clock(&self, upstream_now_ms: u64) {
        self.lines().clock_lead_ms = (upstream_now_ms as i64).saturating_sub(now_ms() as i64);
    }

    pub fn disconnect(&self) {
        let lines = std::mem::take(&mut *self.lines());
        for (key, (asker, _)) in lines.unanswered {
            let message = "The connection to Blockbench dropped during the call.";
            asker.answer(key, Outcome::Error(cut_off(ErrorCode::PluginNotConnected, message)));
        }
    }

    pub fn tell_upstream(&self, frame: &Frame) {
        if let Some(upstream) = &self.lines().upstream {
            upstream.send(frame);
        }
    }

    pub fn forward(&self, mut request: Request, asker: Asker) {
        let key = (request.client.clone(), request.call);
        let deadline_ms = request.deadline_ms;
        let mut lines = self.lines();
        request.deadline_ms = deadline_ms.saturating_add_signed(lines.clock_lead_ms);
        let sent = lines.upstream.as_ref().ok_or_else(Error::not_connected).and_then(|upstream| {
            upstream.try_send(&Frame::Request(request)).map_err(|bytes| too_large(bytes, upstream))
        });
        match sent {
            Ok(()) => {
                let now = now_ms();
                lines.unanswered.retain(|_, (asker, deadline_ms)| match asker {
                    Asker::Own(waiting) => !waiting.is_closed(),
                    Asker::Relay(_) => *deadline_ms >= now,
                });
                lines.unanswered.insert(key, (asker, deadline_ms));
            }
            Err(error) => asker.answer(key, Outcome::Error(error)),
        }
    }

    /// A late or repeated reply finds nobody waiting, and is dropped.
    pub fn deliver(&self, reply: Reply) {
        let key = (reply.client, reply.call);
        let waiting = self.lines().unanswered.remove(&key);
        if let Some((asker, _)) = waiting {
            asker.answer(key, reply.outcome);
        }
    }
}

fn too_large(size: usize, upstream: &Sender) -> Error {
    let limit = upstream.max_message_bytes();
    let message = format!(
        "The call needs a message of {size} bytes, over the limit of {limit}. \
         Split it into smaller calls, or raise --max-message-bytes."
    );
    Error::new(ErrorCode::InvalidParams, message).with(json!({ "size": size, "limit": limit }))
}
