//! Who is attached, and which tab each one works in.

use std::collections::HashMap;
use std::time::Duration;

use bbmcp_protocol::Uuid;
use bbmcp_protocol::limits::CLIENT_GRACE_MS;
use tokio::time::Instant;

#[derive(Default)]
struct Client {
    gone_since: Option<Instant>,
    used_project: bool,
    project: Option<Uuid>,
    /// The person's choice of tab as it stood at the client's last call.
    seen_choice: Option<u64>,
}

#[derive(Default)]
pub struct Clients(HashMap<String, Client>);

impl Clients {
    pub fn set_attached(&mut self, attached: &[String]) {
        for (id, client) in &mut self.0 {
            client.gone_since =
                (!attached.contains(id)).then(|| client.gone_since.unwrap_or_else(Instant::now));
        }
    }

    /// Forgets and answers those whose grace has run out.
    pub fn sweep(&mut self) -> Vec<String> {
        let grace = Duration::from_millis(CLIENT_GRACE_MS.into());
        let expired =
            self.0.extract_if(|_, client| client.gone_since.is_some_and(|left| left.elapsed() >= grace));
        expired.map(|(id, _)| id).collect()
    }

    pub fn heard_from(&mut self, id: &str) {
        self.0.entry(id.to_owned()).or_default().gone_since = None;
    }

    pub fn set_project(&mut self, id: &str, project: Option<&Uuid>) {
        if let Some(client) = self.0.get_mut(id) {
            client.used_project |= project.is_some();
            client.project = project.cloned();
        }
    }

    pub fn set_seen_choice(&mut self, id: &str, choice: Option<u64>) {
        if let Some(client) = self.0.get_mut(id) {
            client.seen_choice = choice;
        }
    }

    pub fn seen_choice(&self, id: &str) -> Option<u64> {
        self.0.get(id)?.seen_choice
    }

    fn others(&self, id: &str) -> impl Iterator<Item = &Client> {
        self.0.iter().filter(move |(other, _)| *other != id).map(|(_, client)| client)
    }

    pub fn is_attached(&self, id: &str) -> bool {
        self.0.get(id).is_some_and(|client| client.gone_since.is_none())
    }

    /// Whether no other client has used a project.
    pub fn is_sole(&self, id: &str) -> bool {
        !self.others(id).any(|other| other.used_project)
    }

    /// One that has left claims no tab, so that a restarted client finds its project at once.
    pub fn is_anothers(&self, id: &str, project: &Uuid) -> bool {
        self.others(id).any(|other| other.gone_since.is_none() && other.project.as_ref() == Some(project))
    }
}
