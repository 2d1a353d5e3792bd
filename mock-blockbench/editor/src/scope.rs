//! Which directory each client may use.

use std::collections::HashMap;
use std::path::Path;

use bbmcp_protocol::{Error, ScopeState, ScopeStatus};
use indexmap::IndexSet;

use crate::files::Directory;
use crate::{paths, refuse};

/// The dialog that is showing.
pub struct Proposal {
    pub client: String,
    pub call: u64,
    pub path: String,
}

#[derive(Default)]
pub struct Scopes {
    standings: HashMap<String, ScopeStatus>,
    pub proposal: Option<Proposal>,
    /// Paths whose hidden names the person has approved.
    pub unhidden: IndexSet<String>,
    /// The last grant, which outlives the plugin but never gives access.
    remembered: Option<String>,
    from_earlier_load: Option<String>,
}

fn status(state: ScopeState, path: &str) -> ScopeStatus {
    ScopeStatus { state, normalized_path: Some(path.into()) }
}

impl Scopes {
    pub fn status(&self, client: &str) -> ScopeStatus {
        let proposed = self.proposal.as_ref().filter(|proposal| proposal.client == client);
        let proposed = proposed.map(|proposal| status(ScopeState::Proposed, &proposal.path));
        let expired = self.from_earlier_load.as_ref().map(|path| status(ScopeState::Expired, path));
        proposed.or(self.standings.get(client).cloned()).or(expired).unwrap_or_default()
    }

    pub fn directory(&self, client: &str) -> Result<Directory, Error> {
        let status = self.status(client);
        let path = status.normalized_path.unwrap_or_default();
        match status.state {
            ScopeState::Confirmed => Ok(Directory::new(path.into(), self.unhidden.clone())),
            ScopeState::Unconfirmed | ScopeState::Proposed => Err(refuse::scope_not_confirmed()),
            ScopeState::Revoked => Err(refuse::scope_revoked()),
            ScopeState::Expired => Err(refuse::scope_expired(&path)),
        }
    }

    /// Shows the dialog.
    pub fn propose(&mut self, client: &str, call: u64, given: &str) -> Result<(), Error> {
        let path = paths::absolute(&paths::from_git_bash(given))
            .ok_or_else(|| refuse::proposal_not_absolute(given))?;
        if path.ends_with('/') {
            return Err(refuse::proposal_is_root(&path));
        }
        if !paths::is_native(&path) {
            return Err(refuse::proposal_not_absolute(given));
        }
        if !Path::new(&path).is_dir() {
            return Err(refuse::proposal_not_directory(&path));
        }
        if self.proposal.is_some() {
            return Err(refuse::proposal_pending());
        }
        self.proposal = Some(Proposal { client: client.to_owned(), call, path });
        Ok(())
    }

    /// Closes the dialog, and gives the answer to its proposal.
    pub fn decide(&mut self, allow: bool) -> Option<(Proposal, Result<ScopeStatus, Error>)> {
        let proposal = self.proposal.take()?;
        let standing = self.standings.entry(proposal.client.clone()).or_default();
        let answer = if allow && Path::new(&proposal.path).is_dir() {
            *standing = status(ScopeState::Confirmed, &proposal.path);
            (self.remembered, self.from_earlier_load) = (Some(proposal.path.clone()), None);
            Ok(standing.clone())
        } else {
            if standing.state != ScopeState::Confirmed {
                *standing = ScopeStatus::default();
            }
            Err(if allow { refuse::proposal_not_directory } else { refuse::proposal_denied }(&proposal.path))
        };
        Some((proposal, answer))
    }

    /// Withdraws every grant. This and the next two answer the proposal that they cut short.
    pub fn revoke(&mut self) -> Option<Proposal> {
        (self.remembered, self.from_earlier_load) = (None, None);
        self.standings.retain(|_, standing| standing.state != ScopeState::Expired);
        for granted in self.standings.values_mut().filter(|standing| standing.state == ScopeState::Confirmed)
        {
            granted.state = ScopeState::Revoked;
        }
        let proposal = self.proposal.take()?;
        self.standings.insert(proposal.client.clone(), status(ScopeState::Revoked, &proposal.path));
        Some(proposal)
    }

    pub fn reload(&mut self) -> Option<Proposal> {
        self.standings.clear();
        self.from_earlier_load.clone_from(&self.remembered);
        self.proposal.take()
    }

    /// The client has been away for too long.
    pub fn expire(&mut self, client: &str) -> Option<Proposal> {
        if let Some(granted) =
            self.standings.get_mut(client).filter(|standing| standing.state == ScopeState::Confirmed)
        {
            granted.state = ScopeState::Expired;
        }
        self.proposal.take_if(|proposal| proposal.client == client)
    }
}
