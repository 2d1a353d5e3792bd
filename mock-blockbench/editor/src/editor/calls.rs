//! What became of recent commands that mutate, so that a repeat is not carried out twice.

use std::collections::{HashMap, VecDeque};

use bbmcp_protocol::limits::REMEMBERED_CALLS;
use bbmcp_protocol::{CallOutcome, Outcome};

struct Remembered {
    client: String,
    call: u64,
    /// None while it runs.
    outcome: Option<Outcome>,
}

#[derive(Default)]
pub struct Calls {
    recent: VecDeque<Remembered>,
    /// For each client, the first call from which on nothing has been missed or forgotten.
    known_from: HashMap<String, u64>,
}

impl Calls {
    pub fn heard(&mut self, client: &str, call: u64) {
        if !self.known_from.contains_key(client) {
            self.known_from.insert(client.to_owned(), call + 1);
        }
    }

    /// The outer option says whether the call was begun, the inner whether it has ended.
    pub fn outcome(&self, client: &str, call: u64) -> Option<Option<&Outcome>> {
        let entry = self.recent.iter().find(|entry| entry.call == call && entry.client == client)?;
        Some(entry.outcome.as_ref())
    }

    pub fn begin(&mut self, client: &str, call: u64) {
        self.recent.push_back(Remembered { client: client.to_owned(), call, outcome: None });
        if self.recent.len() > REMEMBERED_CALLS as usize
            && let Some(forgotten) = self.recent.pop_front()
        {
            self.known_from.insert(forgotten.client, forgotten.call + 1);
        }
    }

    pub fn end(&mut self, client: &str, call: u64, outcome: &Outcome) {
        if let Some(entry) =
            self.recent.iter_mut().rfind(|entry| entry.call == call && entry.client == client)
        {
            entry.outcome = Some(outcome.clone());
        }
    }

    pub fn recall(&self, client: &str, call: u64) -> CallOutcome {
        match self.outcome(client, call) {
            Some(None) => CallOutcome::Running,
            Some(Some(Outcome::Ok(_))) => CallOutcome::Applied,
            Some(Some(Outcome::Error(_))) => CallOutcome::NotApplied,
            None if self.known_from.get(client).is_some_and(|first| *first <= call) => {
                CallOutcome::NotApplied
            }
            None => CallOutcome::Unknown,
        }
    }
}
