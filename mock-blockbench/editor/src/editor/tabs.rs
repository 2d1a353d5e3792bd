//! The tab bar, and which tab a command is about.

use bbmcp_protocol::{Error, ErrorCode, Request, Uuid};
use serde_json::json;

use crate::tab::OpenProject;

#[derive(Default)]
pub struct Tabs {
    pub open: Vec<OpenProject>,
    selected: Option<usize>,
    /// The person, and not a command, selected it.
    chosen_by_person: bool,
}

impl Tabs {
    pub fn position(&self, uuid: &str) -> Option<usize> {
        self.open.iter().position(|project| project.tab.uuid == uuid)
    }

    pub fn selected(&self) -> Option<usize> {
        self.selected
    }

    pub fn select(&mut self, index: usize, by_person: bool) {
        (self.selected, self.chosen_by_person) = (Some(index), by_person);
    }

    pub fn add(&mut self, project: OpenProject, by_person: bool) {
        self.open.push(project);
        self.select(self.open.len() - 1, by_person);
    }

    /// Closing the selected tab selects the one before it.
    pub fn close(&mut self, index: usize) -> OpenProject {
        let closed = self.open.remove(index);
        let shifted = |selected: usize| if selected >= index { selected.saturating_sub(1) } else { selected };
        self.selected = self.selected.map(shifted).filter(|_| !self.open.is_empty());
        closed
    }

    /// The tab that a request is about, if any is open.
    pub fn target(&mut self, request: &Request, sole_client: bool) -> Result<Option<usize>, Error> {
        let Some(wanted) = &request.project else { return Ok(self.selected) };
        match self.position(wanted) {
            own if own.is_some() && own == self.selected => Ok(own),
            _ if sole_client && request.follow => Ok(self.selected),
            Some(own) if !sole_client => {
                if !self.chosen_by_person {
                    self.selected = Some(own);
                }
                Ok(Some(own))
            }
            None if !sole_client || self.selected.is_none() => Ok(None),
            _ => Err(self.changed(wanted)),
        }
    }

    fn changed(&self, wanted: &Uuid) -> Error {
        let tab = |index: Option<usize>| index.map(|index| &self.open[index].tab);
        let details = json!({"expected": tab(self.position(wanted)), "current": tab(self.selected)});
        Error::new(ErrorCode::ProjectChanged, "A person switched tabs.").with(details)
    }
}
