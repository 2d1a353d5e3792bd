//! What a person must do for a replay's scope to go through the same states.

use bbmcp_protocol::{
    PersonAction::{self, Allow, Deny, ReloadPlugin, Revoke, SeeProposal},
    ScopeState, ScopeStatus,
};

use crate::Reply;

/// The folder to grant and the actions that then lead from one status to the other. `None` if there is nothing to do.
pub fn transition<'a>(
    from: &ScopeStatus,
    to: &'a ScopeStatus,
) -> Option<(Option<&'a str>, Vec<PersonAction>)> {
    let actions = match to.state {
        _ if from == to => return None,
        ScopeState::Proposed => return None,
        ScopeState::Confirmed => vec![],
        ScopeState::Revoked => vec![Revoke],
        ScopeState::Expired => vec![ReloadPlugin],
        ScopeState::Unconfirmed => vec![Revoke, ReloadPlugin],
    };
    let holds_it = from.state == ScopeState::Confirmed && from.normalized_path == to.normalized_path;
    Some((to.normalized_path.as_deref().filter(|_| !holds_it), actions))
}

/// What the person did about a proposal. `None` if a script cannot do the same.
pub fn answer(reply: &Reply) -> Option<Vec<PersonAction>> {
    match reply.envelope["error"]["details"]["reason"].as_str() {
        _ if reply.is_ok() => Some(vec![Allow]),
        Some("user_rejected") => Some(vec![Deny]),
        Some("proposal_superseded") => Some(vec![SeeProposal, Revoke]),
        _ => None,
    }
}

/// The folder that the dialog showed.
pub fn proposed_folder(reply: &Reply) -> Option<&str> {
    let failed = || reply.envelope["error"]["details"]["proposed_path"].as_str();
    reply.envelope["result"]["normalized_path"].as_str().or_else(failed)
}

/// Brings `scope` to where replaying the proposal leaves it.
pub fn advance(scope: &mut ScopeStatus, reply: &Reply) {
    let normalized_path = proposed_folder(reply).map(Into::into);
    match answer(reply).unwrap_or_default().last() {
        Some(Allow) => *scope = ScopeStatus { state: ScopeState::Confirmed, normalized_path },
        Some(Revoke) => *scope = ScopeStatus { state: ScopeState::Revoked, normalized_path },
        Some(_) if scope.state != ScopeState::Confirmed => *scope = ScopeStatus::default(),
        _ => {}
    }
}
