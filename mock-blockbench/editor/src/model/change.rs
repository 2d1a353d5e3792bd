//! The few ways a model changes. Making a change yields the one that takes it back, so an undo step holds only
//! what it touched.

use std::mem::replace;
use std::sync::Arc;

use bbmcp_protocol::{Settings, Uuid};

use super::{Element, Model, StoredClip, StoredTexture};

pub enum Change {
    Insert {
        element: Element,
        before: Option<Uuid>,
    },
    /// Of an element without children.
    Remove(Uuid),
    Replace(Element),
    Move {
        uuid: Uuid,
        parent: Option<Uuid>,
        before: Option<Uuid>,
    },
    /// The lists are short, and their bulk is shared.
    Textures(Vec<StoredTexture>),
    Clips(Vec<Arc<StoredClip>>),
    Settings(Box<Settings>),
}

impl Model {
    pub(super) fn make(&mut self, change: Change) -> Change {
        match change {
            Change::Insert { element, before } => {
                let uuid = element.uuid().clone();
                self.outliner.insert(element, before.as_deref());
                Change::Remove(uuid)
            }
            Change::Remove(uuid) => {
                let (element, before) = self.outliner.remove(&uuid);
                Change::Insert { element, before }
            }
            Change::Replace(element) => Change::Replace(self.outliner.replace(element)),
            Change::Move { uuid, parent, before } => {
                let (parent, before) = self.outliner.relocate(&uuid, parent, before.as_deref());
                Change::Move { uuid, parent, before }
            }
            Change::Textures(textures) => Change::Textures(replace(&mut self.textures, textures)),
            Change::Clips(clips) => Change::Clips(replace(&mut self.clips, clips)),
            Change::Settings(settings) => Change::Settings(Box::new(replace(&mut self.settings, *settings))),
        }
    }

    /// Makes the changes last to first, and answers what reverts that in turn.
    pub fn revert(&mut self, changes: Vec<Change>) -> Vec<Change> {
        changes.into_iter().rev().map(|change| self.make(change)).collect()
    }
}
