//! Keeping a person's tabs out of a recording until a call has to do with them.
//!
//! What happens to such a tab is written as a harmless stand-in, which keeps the tabs' order and selection. Once a
//! call names the tab or works on it, those events are amended.

use std::collections::{HashMap, HashSet};

use bbmcp_protocol::{OpenProject, PersonAction, Tab, Uuid};
use serde_json::json;

use crate::{normalise::texts, recording::Exchange};

/// What a person does, and the tab whose name or content that tells, as it is afterwards.
pub struct Deed {
    pub action: PersonAction,
    pub tab: Option<Tab>,
}

impl From<PersonAction> for Deed {
    fn from(action: PersonAction) -> Self {
        Self { action, tab: None }
    }
}

#[derive(Default)]
pub struct Veil {
    named: HashSet<Uuid>,
    worked_on: HashSet<Uuid>,
    withheld: HashMap<Uuid, Vec<Withheld>>,
}

struct Withheld {
    event: usize,
    action: PersonAction,
    tab: Tab,
}

impl Veil {
    pub fn covers(&self, tab: &Tab) -> bool {
        !self.worked_on.contains(&tab.uuid)
    }

    /// Gives what stands in for `action` as that event.
    pub fn withhold(&mut self, event: usize, action: PersonAction, tab: Tab) -> PersonAction {
        let withheld = Withheld { event, action, tab };
        let stand_in = withheld.stand_in(self.named.contains(&withheld.tab.uuid));
        self.withheld.entry(withheld.tab.uuid.clone()).or_default().push(withheld);
        stand_in
    }

    /// The events that a replay of this call needs, with what each must now be. The call began in tab `current`.
    pub fn lift(&mut self, wire: &[Exchange], current: Option<Uuid>) -> Vec<(usize, PersonAction)> {
        let mut amended = Vec::new();
        for tab in tabs_worked_on(wire, current) {
            let withheld = self.withheld.remove(&tab).into_iter().flatten();
            amended.extend(withheld.map(|withheld| (withheld.event, withheld.action)));
            self.worked_on.insert(tab);
        }
        let answers = wire.iter().flat_map(|exchange| exchange.error.iter().chain([&exchange.ok]));
        for text in answers.flat_map(texts) {
            if let Some(withheld) = self.withheld.get(text)
                && self.named.insert(text.to_owned())
            {
                amended.extend(withheld.iter().map(|withheld| (withheld.event, withheld.stand_in(true))));
            }
        }
        amended
    }
}

impl Withheld {
    fn stand_in(&self, is_named: bool) -> PersonAction {
        let name = if is_named { self.tab.name.clone() } else { "withheld".to_owned() };
        match self.action {
            PersonAction::OpenProject(_) => empty_project(&Tab { name, ..self.tab.clone() }),
            _ => PersonAction::SetTab { name, saved: self.tab.saved },
        }
    }
}

/// Opens a tab that is like `tab` from outside.
pub fn empty_project(tab: &Tab) -> PersonAction {
    let project = json!({"meta": {"format_version": "5.0", "model_format": tab.format}});
    let opened =
        OpenProject { export_path: None, name: tab.name.clone(), saved: tab.saved, save_path: None, project };
    PersonAction::OpenProject(Box::new(opened))
}

/// Commands that tell nothing of what the current tab holds.
const APART: [&str; 9] = [
    "get_status",
    "propose_scope",
    "read_file",
    "locate",
    "list_files",
    "write_files",
    "list_tabs",
    "select_tab",
    Exchange::INDEX,
];

fn tabs_worked_on(wire: &[Exchange], mut current: Option<Uuid>) -> Vec<Uuid> {
    let mut tabs = Vec::new();
    for exchange in wire {
        let command = exchange.command();
        let answered = if command == "select_tab" { &exchange.ok } else { &exchange.ok["tab"] };
        current = answered["uuid"].as_str().map(str::to_owned).or(current);
        let failed_to_open = matches!(command, "new_tab" | "open_tab") && exchange.error.is_some();
        if !APART.contains(&command) && !failed_to_open {
            tabs.extend(current.clone());
        }
    }
    tabs
}
