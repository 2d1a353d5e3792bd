//! The handle through which a program drives the mock.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use bbmcp_protocol::{Error, PersonAction};
use serde_json::Value;
use tokio::sync::Notify;

use crate::editor::{Editor, Fault};
use crate::recovery::Recovery;

/// Who answers the scope dialog.
#[derive(Clone, Debug)]
pub enum Person {
    /// `Mock::act` does.
    Scripted,
    /// It is answered at once: allowed inside these directories but for their hidden folders, denied elsewhere.
    Allowing(Vec<PathBuf>),
}

/// One running Blockbench with the plugin and GeckoLib loaded. Clones share it.
#[derive(Clone)]
pub struct Mock(Arc<Shared>);

struct Shared {
    editor: Mutex<Editor>,
    changed: Notify,
}

impl Mock {
    pub fn new(person: Person) -> Self {
        Self(Arc::new(Shared { editor: Mutex::new(Editor::new(person)), changed: Notify::new() }))
    }

    /// Keeps a recovery copy of every unsaved project in `folder`, where a later mock of the same `owner` offers it.
    /// Otherwise only closed projects have one, and it ends with the mock.
    #[must_use]
    pub fn recovering_in(self, folder: PathBuf, owner: &str) -> Self {
        self.with(|editor| editor.recovery = Recovery::lasting(folder, owner));
        self
    }

    /// Plays the person. What concerns the scope dialog waits for it, and a reload waits until the mock has
    /// dialled again; the caller supplies any timeout.
    pub async fn act(&self, action: PersonAction) -> Result<(), Error> {
        if matches!(action, PersonAction::Allow | PersonAction::Deny | PersonAction::SeeProposal) {
            self.until(Editor::shows_proposal).await;
        }
        let redials = action == PersonAction::ReloadPlugin && self.with(|editor| editor.is_attached());
        self.with(|editor| editor.act(action))?;
        if redials {
            self.until(Editor::is_attached).await;
        }
        Ok(())
    }

    /// Puts the hidden names in this path within reach, for a program that was given it on its command line.
    pub fn unhide(&self, path: &str) {
        self.with(|editor| editor.unhide(path));
    }

    /// Draws each face with its own texels only, where Blockbench may show a neighbour's on its very edge.
    pub fn draw_clean_edges(&self) {
        self.with(|editor| editor.has_clean_edges = true);
    }

    /// Makes the next wire command of this name, such as `apply` or `write_files`, meet a fault.
    pub fn arm(&self, command: &str, fault: Fault) {
        self.with(|editor| editor.arm(command, fault));
    }

    /// Waits until every armed fault has struck.
    pub async fn struck(&self) {
        self.until(|editor| !editor.has_armed_fault()).await;
    }

    /// Ends every fault, and lets go what was held up.
    pub fn resume(&self) {
        self.with(Editor::resume);
    }

    /// The selected tab as a `.bbmodel` with its textures embedded. It changes nothing.
    pub fn project_file(&self) -> Option<Value> {
        self.with(|editor| editor.project_file())
    }

    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Editor) -> T) -> T {
        let result = work(&mut self.0.editor.lock().unwrap_or_else(PoisonError::into_inner));
        self.0.changed.notify_waiters();
        result
    }

    pub(crate) async fn until(&self, holds: impl Fn(&Editor) -> bool) {
        loop {
            let changed = self.0.changed.notified();
            if holds(&self.0.editor.lock().unwrap_or_else(PoisonError::into_inner)) {
                return;
            }
            changed.await;
        }
    }
}
