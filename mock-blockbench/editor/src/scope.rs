//! Which directory each client may use.

use std::collections::HashMap;
use std::path::Path;

use bbmcp_protocol::{Error, ErrorCode, ScopeState, ScopeStatus};
use serde_json::json;

use crate::files::Directory;
use crate::paths;

/// The dialog that is showing.
pub struct Proposal {
    pub client: String,
    pub call: u64,
    pub path: String,
}

#[derive(Default)]
pub struct Scopes {
    /// Confirmed or revoked.
    decided: HashMap<String, ScopeStatus>,
    pub proposal: Option<Proposal>,
    /// The last grant, which outlives the plugin but never gives access.
    remembered: Option<String>,
    /// What was remembered when the plugin loaded.
    expired: Option<String>,
}

fn status(state: ScopeState, path: &str) -> ScopeStatus {
    ScopeStatus { state, normalized_path: Some(path.to_owned()) }
}

impl Proposal {
    fn failure(&self, code: ErrorCode, message: &str, reason: &str) -> Error {
        Error::new(code, message).with(json!({"proposed_path": self.path, "reason": reason}))
    }

    pub fn superseded(&self) -> Error {
        self.failure(
            ErrorCode::ScopeRevoked,
            "The proposal was withdrawn before it was answered.",
            "proposal_superseded",
        )
    }
}

impl Scopes {
    pub fn status(&self, client: &str) -> ScopeStatus {
        let proposed = self.proposal.iter().find(|proposal| proposal.client == client);
        let proposed = proposed.map(|proposal| status(ScopeState::Proposed, &proposal.path));
        let expired = self.expired.as_ref().map(|path| status(ScopeState::Expired, path));
        proposed.or(self.decided.get(client).cloned()).or(expired).unwrap_or_default()
    }

    pub fn directory(&self, client: &str) -> Result<Directory, Error> {
        let ScopeStatus { state, normalized_path: path } = self.status(client);
        Err(match state {
            ScopeState::Confirmed => return Ok(Directory::new(path.unwrap_or_default())),
            ScopeState::Unconfirmed | ScopeState::Proposed => Error::new(
                ErrorCode::ScopeNotConfirmed,
                "No directory is approved. Call propose_scoped_directory.",
            ),
            ScopeState::Revoked => Error::new(
                ErrorCode::ScopeRevoked,
                "The approval was revoked. Call propose_scoped_directory.",
            ),
            ScopeState::Expired => {
                Error::new(ErrorCode::ScopeExpired, "The approval expired. Call propose_scoped_directory.")
                    .with(json!({"previous_path": path}))
            }
        })
    }

    /// Shows the dialog.
    pub fn propose(&mut self, client: &str, call: u64, path: &str) -> Result<(), Error> {
        let invalid =
            |message: &str| Error::new(ErrorCode::InvalidParams, message).with(json!({"path": path}));
        if self.proposal.is_some() {
            return Err(invalid("Another proposal is waiting."));
        }
        let path = paths::resolve("", path).ok_or_else(|| invalid("The path must be absolute."))?;
        if paths::is_root(&path) || !Path::new(&path).is_dir() {
            return Err(invalid("The path must be an existing directory."));
        }
        self.proposal = Some(Proposal { client: client.to_owned(), call, path });
        Ok(())
    }

    /// Closes the dialog, and gives the answer to its proposal.
    pub fn decide(&mut self, allow: bool) -> Option<(Proposal, Result<ScopeStatus, Error>)> {
        let proposal = self.proposal.take()?;
        let answer = if allow {
            let granted = status(ScopeState::Confirmed, &proposal.path);
            self.decided.insert(proposal.client.clone(), granted.clone());
            self.remembered = Some(proposal.path.clone());
            Ok(granted)
        } else {
            if self.status(&proposal.client).state != ScopeState::Confirmed {
                self.decided.insert(proposal.client.clone(), ScopeStatus::default());
            }
            Err(proposal.failure(
                ErrorCode::ScopeNotConfirmed,
                "The person denied the proposal.",
                "user_rejected",
            ))
        };
        Some((proposal, answer))
    }

    /// Withdraws every grant, and answers the proposal that was cut short.
    pub fn revoke(&mut self) -> Option<Proposal> {
        (self.remembered, self.expired) = (None, None);
        for granted in self.decided.values_mut().filter(|status| status.state == ScopeState::Confirmed) {
            granted.state = ScopeState::Revoked;
        }
        let proposal = self.proposal.take()?;
        self.decided.insert(proposal.client.clone(), status(ScopeState::Revoked, &proposal.path));
        Some(proposal)
    }

    pub fn reload(&mut self) -> Option<Proposal> {
        self.decided.clear();
        self.expired.clone_from(&self.remembered);
        self.proposal.take()
    }

    pub fn forget(&mut self, client: &str) {
        self.decided.remove(client);
    }
}
