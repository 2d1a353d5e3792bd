//! The tabs as a replay would have them, and what a person must do to bring them level with the editor's.

use std::collections::HashSet;

use anyhow::{Context, Result};
use bbmcp_protocol::{
    Codec, Command, Compile, Error, ListTabs, OpenProject, PersonAction, Pick, Read, ReadPixels, Snapshot,
    Tab, Uuid,
};
use serde::Deserialize;
use serde_json::Value;

use super::{
    Probe,
    edits::Model,
    veil::{Deed, empty_project},
};
use crate::{Reply, normalise::map_texts, recording::Exchange};

#[derive(Default)]
pub struct Tabs {
    open: Vec<Shadow>,
    pub ever_open: HashSet<Uuid>,
    pub selected: Option<Uuid>,
    /// The person has switched tabs, and the selected one cannot be read until the client follows them.
    unread: Option<Unread>,
}

enum Unread {
    Known,
    /// No result has shown its empty stand-in, so the real thing can take its place.
    JustOpened,
}

struct Shadow {
    tab: Tab,
    /// Absent for a tab that has never been in front: only that one can be read without disturbing the person.
    model: Option<Model>,
    /// The fingerprints of the states that undo and redo go through.
    history: Vec<String>,
    position: usize,
}

impl Tabs {
    /// Looks at the editor before a call.
    pub async fn catch_up(&mut self, probe: &Probe<'_>) -> Result<Vec<Deed>> {
        let mut tabs = probe.ask(ListTabs {}).await?;
        tabs.retain(|tab| !tab.closed);
        self.ever_open.extend(tabs.iter().map(|tab| tab.uuid.clone()));
        let (head, switched_to) = match probe.ask(Read::default()).await {
            Ok(head) => (head, None),
            Err(error) => {
                let selected = error.downcast_ref::<Error>().and_then(|error| error.detail("selected"));
                let uuid = selected.and_then(|tab| tab["uuid"].as_str()).map(str::to_owned);
                (None, Some(uuid.ok_or(error)?))
            }
        };
        let unread = |uuid: &Uuid| self.position(uuid).map_or(Unread::JustOpened, |_| Unread::Known);
        self.unread = switched_to.as_ref().map(unread);
        let mut actions = Vec::new();
        while let Some(at) =
            self.open.iter().position(|known| tabs.iter().all(|tab| tab.uuid != known.tab.uuid))
        {
            self.select(at, &mut actions);
            actions.push(PersonAction::CloseTab.into());
            self.open.remove(at);
            self.selected = None;
        }
        for tab in &tabs {
            if self.position(&tab.uuid).is_none() {
                let in_front = head.as_ref().is_some_and(|head| head.tab.uuid == tab.uuid);
                actions.push(self.capture(tab, in_front, probe).await?);
            }
        }
        let Some(front) = switched_to.or(head.as_ref().map(|head| head.tab.uuid.clone())) else {
            return Ok(actions);
        };
        let at = self.position(&front).context("A tab was opened just now.")?;
        self.select(at, &mut actions);
        if head.is_some_and(|head| self.open[at].is_behind(&head)) {
            actions.extend(self.open[at].follow(read_model(probe).await?)?);
        }
        Ok(actions)
    }

    /// Takes note of what a call did. Returns what must happen before it, and the files that its textures link to.
    pub async fn after_call(
        &mut self,
        wire: &[Exchange],
        probe: &Probe<'_>,
    ) -> Result<(Vec<Deed>, Vec<String>)> {
        let done = wire.iter().filter(|exchange| exchange.error.is_none());
        let commands: Vec<_> = done.filter_map(|exchange| Command::deserialize(&exchange.ask).ok()).collect();
        let (mut actions, mut linked) = (Vec::new(), Vec::new());
        let Some(command) = commands.iter().rfind(|command| moves_tabs(command)) else {
            return Ok((self.read_followed(probe).await?, linked));
        };
        if let Some(closed) = wire.iter().find(|exchange| exchange.command() == "close_tab") {
            self.open.retain(|known| closed.ok["uuid"] != *known.tab.uuid);
            self.selected = None;
            return Ok((actions, linked));
        }
        let model = read_model(probe).await?;
        let uuid = model.snapshot.tab.uuid.clone();
        let known = self.position(&uuid);
        let earlier = known.and_then(|at| self.open[at].model.as_ref());
        let paths = |model: &Model| -> Vec<_> {
            model.snapshot.textures.iter().filter_map(|it| it.path.clone().map(String::from)).collect()
        };
        let earlier = earlier.map(paths).unwrap_or_default();
        linked.extend(paths(&model).into_iter().filter(|path| !earlier.contains(path)));
        match known {
            None if matches!(command, Command::SelectTab(_)) && !self.ever_open.contains(&uuid) => {
                actions.push(self.capture(&model.snapshot.tab, true, probe).await?);
            }
            None => self.open.push(Shadow::new(model)),
            Some(at) if matches!(command, Command::SelectTab(_)) => {
                // The tab may have been edited while it was behind another.
                let (back, changes) = (
                    self.selected.as_ref().and_then(|uuid| self.position(uuid)),
                    self.open[at].follow(model)?,
                );
                if !changes.is_empty() {
                    self.select(at, &mut actions);
                    actions.extend(changes);
                    back.into_iter().for_each(|back| self.select(back, &mut actions));
                }
            }
            Some(at) => self.open[at].advance(command, model),
        }
        self.ever_open.insert(uuid.clone());
        self.selected = Some(uuid);
        Ok((actions, linked))
    }

    /// Catches up with the tab that a reading call has followed the person to.
    async fn read_followed(&mut self, probe: &Probe<'_>) -> Result<Vec<Deed>> {
        let followed = probe.project.as_ref().filter(|_| probe.project == self.selected);
        match (self.unread.take(), followed.and_then(|uuid| self.position(uuid))) {
            (Some(Unread::JustOpened), Some(at)) if at + 1 == self.open.len() => {
                let tab = self.open.remove(at).tab;
                Ok(vec![PersonAction::CloseTab.into(), self.capture(&tab, true, probe).await?])
            }
            (Some(_), Some(at)) => self.open[at].follow(read_model(probe).await?),
            _ => Ok(Vec::new()),
        }
    }

    async fn capture(&mut self, tab: &Tab, in_front: bool, probe: &Probe<'_>) -> Result<Deed> {
        let (shadow, action) = if in_front {
            let mut project: Value =
                serde_json::from_str(&probe.ask(Compile { codec: Codec::Project }).await?)?;
            let save_path = project.as_object_mut().and_then(|project| project.shift_remove("save_path"));
            let save_path =
                save_path.and_then(|path| path.as_str().filter(|path| !path.is_empty()).map(str::to_owned));
            let opened = OpenProject {
                export_path: None,
                name: tab.name.clone(),
                saved: tab.saved,
                save_path,
                project,
            };
            (Shadow::new(read_model(probe).await?), PersonAction::OpenProject(Box::new(opened)))
        } else {
            let shadow = Shadow { tab: tab.clone(), model: None, ..Shadow::new(Model::default()) };
            (shadow, empty_project(tab))
        };
        self.open.push(shadow);
        self.selected = Some(tab.uuid.clone());
        Ok(Deed { action, tab: Some(tab.clone()) })
    }

    fn position(&self, uuid: &str) -> Option<usize> {
        self.open.iter().position(|known| known.tab.uuid == uuid)
    }

    fn select(&mut self, at: usize, actions: &mut Vec<Deed>) {
        let uuid = Some(self.open[at].tab.uuid.clone());
        if self.selected != uuid {
            self.selected = uuid;
            actions.push(PersonAction::SwitchTabAt(at).into());
        }
    }
}

impl Shadow {
    fn new(model: Model) -> Self {
        let history = vec![model.fingerprint()];
        Self { tab: model.snapshot.tab.clone(), model: Some(model), history, position: 0 }
    }

    fn is_behind(&self, head: &Snapshot) -> bool {
        self.tab != head.tab
            || self.model.as_ref().is_none_or(|model| model.snapshot.revision != head.revision)
    }

    /// The person's actions that lead to `model`.
    fn follow(&mut self, model: Model) -> Result<Vec<Deed>> {
        let fingerprint = model.fingerprint();
        let matching = (0..self.history.len()).filter(|at| self.history[*at] == fingerprint);
        let mut actions = match matching.min_by_key(|at| at.abs_diff(self.position)) {
            Some(at) => {
                let step = if at < self.position { PersonAction::Undo } else { PersonAction::Redo };
                vec![step; at.abs_diff(std::mem::replace(&mut self.position, at))]
            }
            None => {
                self.push(fingerprint);
                vec![PersonAction::Edit(self.model.take().unwrap_or_default().edits_to(&model)?)]
            }
        };
        let tab = model.snapshot.tab.clone();
        // An edit leaves a tab unsaved; what undo leaves is the editor's business.
        let after_edit = matches!(actions[..], [PersonAction::Edit(_)]);
        let replayed = Tab { saved: self.tab.saved && !after_edit, ..self.tab.clone() };
        if tab != replayed || !actions.is_empty() && !after_edit {
            actions.push(PersonAction::SetTab { name: tab.name.clone(), saved: tab.saved });
        }
        (self.tab, self.model) = (tab, Some(model));
        Ok(actions.into_iter().map(|action| Deed { action, tab: Some(self.tab.clone()) }).collect())
    }

    /// The client's own `command` has led to `model`.
    fn advance(&mut self, command: &Command, model: Model) {
        match command {
            Command::Apply(_) => self.push(model.fingerprint()),
            Command::Undo(undo) => self.position = self.position.saturating_sub(undo.steps as usize),
            Command::Redo(redo) => {
                self.position = (self.position + redo.steps as usize).min(self.history.len() - 1)
            }
            _ => {}
        }
        self.history[self.position] = model.fingerprint();
        (self.tab, self.model) = (model.snapshot.tab.clone(), Some(model));
    }

    fn push(&mut self, fingerprint: String) {
        self.position += 1;
        self.history.truncate(self.position);
        self.history.push(fingerprint);
    }
}

fn moves_tabs(command: &Command) -> bool {
    matches!(command, Command::SelectTab(_))
        || command.mutates() && !matches!(command, Command::WriteFiles(_))
}

async fn read_model(probe: &Probe<'_>) -> Result<Model> {
    let snapshot = probe
        .ask(Read { clips: Pick::All, ..Read::model() })
        .await?
        .context("The tab was closed just now.")?;
    let textures = snapshot.textures.iter().map(|texture| texture.uuid.clone()).collect();
    Ok(Model { pixels: probe.ask(ReadPixels { textures }).await?, snapshot })
}

/// A replayed edit of the person's is always named "Edit", whatever Blockbench called the real one.
pub fn rename_blocking_step(wire: &mut [Exchange], reply: &mut Reply) {
    let error = &reply.envelope["error"];
    let Some(step) = error["details"]["step"].as_str().filter(|_| error["code"] == "E_UNDO_BLOCKED") else {
        return;
    };
    let (step, quoted) = (step.to_owned(), format!("\"{step}\""));
    let errors = wire.iter_mut().filter_map(|exchange| exchange.error.as_mut());
    for error in errors.chain([&mut reply.envelope["error"]]) {
        map_texts(error, &mut |text| {
            *text = if *text == step { "Edit".into() } else { text.replace(&quoted, "\"Edit\"") }
        });
    }
}
