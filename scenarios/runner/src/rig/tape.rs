//! A far end that knows nothing but a recording's answers.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use anyhow::{Result, anyhow};
use bbmcp_protocol::{
    Backend, EditorInfo, Error, ErrorCode, Frame, Outcome, Peer, Reply, ScopeStatus, Status, raw,
};
use serde_json::Value;
use tokio::task::JoinHandle;

use crate::{
    compare::{self, Pictures, abridged},
    locked,
    normalise::Names,
    recording::Exchange,
    session::OwnLink,
};

pub struct Tape {
    deck: Arc<Mutex<Deck>>,
    task: JoinHandle<()>,
}

#[derive(Default)]
struct Deck {
    /// Shared with whoever compares the results. Absent until the first step.
    names: Option<Arc<Mutex<Names>>>,
    expected: VecDeque<Exchange>,
    /// Calls overlap, so commands of different kinds may arrive in any order.
    overlapping: bool,
    fault: Option<anyhow::Error>,
}

impl Tape {
    pub async fn dial(link: &OwnLink) -> Result<Self> {
        // Recorded `get_status` answers take the place of this in every result.
        let editor = EditorInfo { windows: cfg!(windows), ..EditorInfo::bare(Backend::Blockbench, "tape") };
        let mut socket = bbmcp_link::dial(link.port, &link.secret, Peer::Editor(editor.clone())).await?;
        let deck = Arc::new(Mutex::new(Deck::default()));
        let playing = deck.clone();
        let task = tokio::spawn(async move {
            while let Some(frame) = socket.next().await {
                let Frame::Request(request) = frame else { continue };
                let outcome = locked(&playing).answer(request.command.get(), &editor);
                socket.sender().send(&Frame::Reply(Reply {
                    client: request.client,
                    call: request.call,
                    outcome,
                }));
            }
        });
        Ok(Self { deck, task })
    }

    /// Sets what the next step must ask, and will be told.
    pub fn cue(&self, names: &Arc<Mutex<Names>>, expected: VecDeque<Exchange>, overlapping: bool) {
        *locked(&self.deck) = Deck { names: Some(names.clone()), expected, overlapping, fault: None };
    }

    /// Fails if the adapter has asked anything else or, once the step is `over`, left something out.
    pub fn check(&self, over: bool) -> Result<()> {
        let mut deck = locked(&self.deck);
        match (deck.fault.take(), deck.expected.front()) {
            (Some(fault), _) => Err(fault),
            (None, Some(left)) if over => Err(anyhow!("The adapter did not send {}", abridged(&left.ask))),
            _ => Ok(()),
        }
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Deck {
    fn answer(&mut self, command: &str, editor: &EditorInfo) -> Outcome {
        let Some(names) = self.names.clone() else {
            return Outcome::of(Ok(Status {
                editor: editor.clone(),
                scope: ScopeStatus::default(),
                recalled: None,
            }));
        };
        self.play(command, &mut locked(&names)).unwrap_or_else(|fault| {
            self.fault.get_or_insert(fault);
            Outcome::Error(Error::new(ErrorCode::BlockbenchError, "The tape has no answer to this."))
        })
    }

    fn play(&mut self, command: &str, names: &mut Names) -> Result<Outcome> {
        let ask: Value = serde_json::from_str(command)?;
        let same_kind = self.expected.iter().position(|exchange| ask.get(exchange.command()).is_some());
        let next = same_kind.filter(|_| self.overlapping).unwrap_or(0);
        let exchange = self.expected.remove(next);
        let exchange =
            exchange.ok_or_else(|| anyhow!("The recording has no such command: {}", abridged(&ask)))?;
        compare::values(&exchange.ask, &names.normalise(&ask, Some(&exchange.ask)), Pictures::Exact)
            .map_err(|difference| {
                anyhow::Error::new(difference).context("The adapter sent another command")
            })?;
        Ok(match &exchange.error {
            Some(error) => Outcome::Error(serde_json::from_value(names.realise(error))?),
            None => Outcome::Ok(raw(&names.realise(&exchange.ok))),
        })
    }
}
