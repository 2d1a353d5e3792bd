//! One open project, with its undo history.

use std::collections::VecDeque;

use bbmcp_protocol::{Edit, Error, ErrorCode, Read, Snapshot, Tab, Uuid};
use serde_json::json;

use crate::model::{Change, Model, ReadImage};

/// The default of Blockbench's "Undo limit" setting.
const UNDO_LIMIT: usize = 256;

/// A client's id, or none for the person.
pub type Author = Option<String>;

struct Step {
    label: String,
    author: Author,
    /// What takes the step back, or makes it again once it has been taken back.
    changes: Vec<Change>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

pub struct OpenProject {
    pub tab: Tab,
    pub model: Model,
    pub revision: u64,
    pub save_path: Option<String>,
    /// A tool opened it since the plugin loaded, and no person has edited it: closing it loses nothing of theirs.
    pub disposable: bool,
    done: VecDeque<Step>,
    undone: VecDeque<Step>,
}

impl OpenProject {
    pub fn new(uuid: Uuid, name: String, model: Model) -> Self {
        let tab = Tab { uuid, name, format: model.format.id.to_owned(), saved: true };
        Self {
            tab,
            model,
            revision: 0,
            save_path: None,
            disposable: false,
            done: VecDeque::new(),
            undone: VecDeque::new(),
        }
    }

    pub fn read(&self, read: &Read) -> Snapshot {
        Snapshot { tab: self.tab.clone(), revision: self.revision, ..self.model.read(read) }
    }

    pub fn edit(
        &mut self,
        author: Author,
        label: String,
        edits: Vec<Edit>,
        read_image: ReadImage,
    ) -> Result<(), Error> {
        let changes = self.model.apply(edits, read_image)?;
        self.note_change(&author);
        self.undone.clear();
        self.done.push_back(Step { label, author, changes });
        if self.done.len() > UNDO_LIMIT {
            self.done.pop_front();
        }
        Ok(())
    }

    fn note_change(&mut self, author: &Author) {
        self.revision += 1;
        self.tab.saved = false;
        self.disposable &= author.is_some();
    }

    /// Undoes or redoes `steps` steps, or none. The person may take anybody's, a client only its own.
    pub fn travel(
        &mut self,
        author: &Author,
        direction: Direction,
        steps: usize,
    ) -> Result<Vec<String>, Error> {
        let (from, to, verb) = match direction {
            Direction::Undo => (&mut self.done, &mut self.undone, "undo"),
            Direction::Redo => (&mut self.undone, &mut self.done, "redo"),
        };
        let blocker = from.iter().rev().take(steps).find(|step| author.is_some() && step.author != *author);
        if let Some(Step { label, .. }) = blocker {
            let message = format!("Cannot {verb} \"{label}\": a person or another client made it.");
            return Err(Error::new(ErrorCode::UndoBlocked, message).with(json!({"step": label})));
        }
        let Some(remaining) = from.len().checked_sub(steps) else {
            let message = format!("There are only {} steps to {verb}.", from.len());
            return Err(Error::new(ErrorCode::NotFound, message));
        };
        let mut labels = Vec::new();
        for step in from.drain(remaining..).rev() {
            labels.push(step.label.clone());
            to.push_back(Step { changes: self.model.revert(step.changes), ..step });
        }
        self.note_change(author);
        Ok(labels)
    }
}
