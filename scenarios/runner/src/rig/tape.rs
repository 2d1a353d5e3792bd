//! A far end that knows nothing but a recording's answers.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow};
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

#[derive(Debug, thiserror::Error)]
#[error("The recorded answers do not cover the call")]
pub struct Uncovered;

/// In which order the adapter may ask for a step's answers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    AsRecorded,
    /// Calls overlap, so commands of different kinds may arrive in any order.
    ByKind,
    /// Between two commands that change something, those that only look may be left out, repeated or swapped.
    ChangesOnly,
}

#[derive(Default)]
struct Deck {
    /// Shared with whoever compares the results. Absent until the first step.
    names: Option<Arc<Mutex<Names>>>,
    recorded: Vec<Exchange>,
    order: Order,
    /// Places in `recorded`.
    asked: Vec<usize>,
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
    pub fn cue(&self, names: &Arc<Mutex<Names>>, recorded: Vec<Exchange>, order: Order) {
        *locked(&self.deck) = Deck { names: Some(names.clone()), recorded, order, ..Deck::default() };
    }

    /// Fails with `Uncovered` if the adapter has asked anything else or, once the step is `over`, left something out.
    pub fn check(&self, over: bool) -> Result<()> {
        let mut deck = locked(&self.deck);
        let fault = deck.fault.take().or_else(|| {
            let is_needed = |left: &&Exchange| deck.order != Order::ChangesOnly || !left.only_looks();
            let left = deck.unasked().map(|at| &deck.recorded[at]).find(is_needed).filter(|_| over)?;
            Some(anyhow!("The adapter did not send {}", abridged(&left.ask)))
        });
        fault.map_or(Ok(()), |fault| Err(fault.context(Uncovered)))
    }

    /// The places of the answers that were asked for, unless that was each in turn.
    pub fn asked(&self) -> Option<Vec<usize>> {
        let Deck { asked, recorded, order, .. } = &*locked(&self.deck);
        (*order == Order::ChangesOnly && !asked.iter().copied().eq(0..recorded.len())).then(|| asked.clone())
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

    fn unasked(&self) -> impl Iterator<Item = usize> {
        (0..self.recorded.len()).filter(|at| !self.asked.contains(at))
    }

    /// The places of the answers that may come next, the likeliest first.
    fn candidates(&self, ask: &Value) -> Vec<usize> {
        let is_same_kind = |at: &usize| ask.get(self.recorded[*at].command()).is_some();
        let changes = |at: &usize| !self.recorded[*at].only_looks();
        match self.order {
            Order::AsRecorded => self.unasked().take(1).collect(),
            Order::ByKind => self.unasked().filter(is_same_kind).take(1).collect(),
            Order::ChangesOnly => {
                let start = self.asked.iter().copied().rfind(changes).map_or(0, |at| at + 1);
                let end = self.unasked().find(changes).map_or(self.recorded.len(), |at| at + 1);
                let mut places: Vec<_> = (start..end).filter(is_same_kind).collect();
                places.sort_by_key(|at| self.asked.contains(at));
                places
            }
        }
    }

    fn play(&mut self, command: &str, names: &mut Names) -> Result<Outcome> {
        let ask: Value = serde_json::from_str(command)?;
        let mut first_difference = None;
        let found = self.candidates(&ask).into_iter().find(|at| {
            let (recorded, mut trial) = (&self.recorded[*at].ask, names.clone());
            match compare::values(recorded, &trial.normalise(&ask, Some(recorded)), Pictures::Exact) {
                Ok(()) => *names = trial,
                Err(difference) => {
                    first_difference.get_or_insert(difference);
                    return false;
                }
            }
            true
        });
        let at = match (found, first_difference) {
            (None, Some(difference)) => return Err(difference).context("The adapter sent another command"),
            _ => found.with_context(|| format!("The recording has no such command: {}", abridged(&ask)))?,
        };
        self.asked.push(at);
        let exchange = &self.recorded[at];
        Ok(match &exchange.error {
            Some(error) => Outcome::Error(serde_json::from_value(names.realise(error))?),
            None => Outcome::Ok(raw(&names.realise(&exchange.ok))),
        })
    }
}
