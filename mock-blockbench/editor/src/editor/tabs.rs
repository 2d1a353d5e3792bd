//! The tab bar: which tab a command works in, and what the person sees afterwards.

use bbmcp_protocol::{Error, Request, Tab};
use serde_json::json;

use super::clients::Clients;
use crate::recovery::LiveCopy;
use crate::refuse;
use crate::tab::OpenProject;

#[derive(Default)]
pub struct Tabs {
    pub open: Vec<OpenProject>,
    pub clients: Clients,
    selected: Option<usize>,
    /// A command, and not the person, selected it.
    chosen_by_call: bool,
    /// How often the person has chosen a tab.
    choices: u64,
}

impl Tabs {
    pub fn selected(&self) -> Option<usize> {
        self.selected
    }

    pub fn select_as_person(&mut self, index: usize) {
        if self.selected.replace(index) != Some(index) {
            self.note_choice();
        }
    }

    pub fn add_as_person(&mut self, project: OpenProject) {
        self.open.push(project);
        self.select_as_person(self.open.len() - 1);
    }

    pub fn close_as_person(&mut self) -> Result<Tab, Error> {
        let index = self.selected.ok_or_else(Error::no_project)?;
        self.note_choice();
        Ok(self.remove(index))
    }

    fn note_choice(&mut self) {
        (self.chosen_by_call, self.choices) = (false, self.choices + 1);
    }

    /// Stands for the person's choosing of the selected tab. None if a command selected it.
    fn persons_choice(&self) -> Option<u64> {
        (!self.chosen_by_call).then_some(self.choices)
    }

    /// A new load of the plugin knows no client, and takes all that it finds for the person's.
    pub fn reload(&mut self) {
        (self.clients, self.chosen_by_call) = (Clients::default(), false);
        self.open.iter_mut().for_each(|project| project.made_by_call = false);
    }

    /// The tab that a request is about.
    pub fn current(&mut self, request: &Request) -> Result<&mut OpenProject, Error> {
        let index = self.index_for(request)?;
        Ok(self.visit(&request.client, index, false))
    }

    pub fn select(&mut self, client: &str, uuid: &str) -> Result<&mut OpenProject, Error> {
        let index = self.position(uuid).ok_or_else(|| refuse::no_tab(uuid))?;
        Ok(self.visit(client, index, self.clients.is_sole(client)))
    }

    pub fn add(&mut self, client: &str, mut project: OpenProject) -> &mut OpenProject {
        project.made_by_call = true;
        self.open.push(project);
        self.visit(client, self.open.len() - 1, self.clients.is_sole(client))
    }

    /// `keep` gets the project first, and may stop its closing.
    pub fn close(
        &mut self,
        request: &Request,
        keep: impl FnOnce(&mut OpenProject) -> Result<(), Error>,
    ) -> Result<Tab, Error> {
        let index = self.index_for(request)?;
        let project = &mut self.open[index];
        if !project.tab.saved && (!project.made_by_call || project.has_persons_work) {
            return Err(refuse::unsaved_tab(&project.tab.name));
        }
        let is_shared = self.clients.is_anothers(&request.client, &project.tab.uuid)
            || project.authors().any(|author| author != request.client && self.clients.is_attached(author));
        if !project.tab.saved && is_shared {
            return Err(refuse::anothers_tab(&project.tab.name));
        }
        keep(project)?;
        if self.chosen_by_call || self.selected == Some(index) {
            (self.selected, self.chosen_by_call) = (Some(index), true);
        }
        self.clients.set_project(&request.client, None);
        Ok(self.remove(index))
    }

    /// The tab that moves into the place of the selected one is selected.
    fn remove(&mut self, index: usize) -> Tab {
        let OpenProject { tab: closed, copy, .. } = self.open.remove(index);
        copy.into_iter().for_each(LiveCopy::discard);
        let shifted = self.selected.map(|selected| selected - usize::from(selected > index));
        self.selected = shifted.min(self.open.len().checked_sub(1));
        closed
    }

    pub fn position(&self, uuid: &str) -> Option<usize> {
        self.open.iter().position(|project| project.tab.uuid == uuid)
    }

    /// Selects the tab, though only if `shows` in place of one that the person chose.
    fn visit(&mut self, client: &str, index: usize, shows: bool) -> &mut OpenProject {
        self.clients.set_seen_choice(client, self.persons_choice());
        let keeps_persons_tab = self.selected.is_some() && !self.chosen_by_call && !shows;
        if self.selected != Some(index) && !keeps_persons_tab {
            (self.selected, self.chosen_by_call) = (Some(index), true);
        }
        self.clients.set_project(client, Some(&self.open[index].tab.uuid));
        &mut self.open[index]
    }

    fn index_for(&self, Request { client, project, follow, .. }: &Request) -> Result<usize, Error> {
        let selected = self.selected.ok_or_else(Error::no_project)?;
        let (own, sole) =
            (project.as_deref().and_then(|uuid| self.position(uuid)), self.clients.is_sole(client));
        let shown = &self.open[selected].tab;
        let switched =
            self.persons_choice().is_some_and(|choice| self.clients.seen_choice(client) != Some(choice));
        match (project, own) {
            (_, Some(own)) if own == selected || !switched || !sole => Ok(own),
            (None, _) if self.clients.is_anothers(client, &shown.uuid) => Err(Error::no_project()),
            (Some(_), _) if !sole => Err(Error::no_project()),
            (Some(uuid), _) if !follow => Err(refuse::tab_changed(
                json!({"uuid": uuid, "name": own.map(|own| &self.open[own].tab.name)}),
                json!({"uuid": shown.uuid, "name": shown.name}),
            )),
            _ => Ok(selected),
        }
    }
}
