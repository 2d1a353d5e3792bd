//! Recovery copies: of a project that was closed unsaved and, as the mock ends with its process, of each open one.

mod copy;
mod store;

use std::io;
use std::path::PathBuf;

use bbmcp_protocol::{Error, Tab};

pub use copy::{LiveCopy, Step};
use store::Store;

use crate::{refuse, tab::OpenProject};

#[derive(Default)]
pub struct Recovery {
    /// Made when it is first needed, unless it outlasts the process.
    store: Option<Store>,
    lasts: bool,
}

impl Recovery {
    /// Keeps the copies in `folder`, where a later mock with the same `owner` finds them.
    pub fn lasting(folder: PathBuf, owner: &str) -> Self {
        Self { store: Some(Store::new(folder, owner)), lasts: true }
    }

    /// Newest first. A copy of a project that another mock has open is not among them.
    pub fn list(&self) -> Vec<Tab> {
        let files = self.store.iter().flat_map(Store::unused);
        files.filter_map(|(_, file)| copy::tab_in(&file)).collect()
    }

    /// The project stays in the store until [`Self::follow`] has made a new copy, or it is saved.
    pub fn reopen(
        &self,
        uuid: &str,
        accepts: impl Fn(&Tab) -> Result<(), Error>,
    ) -> Result<OpenProject, Error> {
        for (path, file) in self.store.iter().flat_map(Store::unused) {
            if let Some(tab) = copy::tab_in(&file).filter(|tab| tab.uuid == uuid) {
                accepts(&tab)?;
                return copy::reopen(path, file);
            }
        }
        Err(refuse::no_tab(uuid))
    }

    /// Call it before an edit, so that undoing the edit is one more step of the copy.
    pub fn prepare(&mut self, project: &mut OpenProject) {
        if self.lasts && project.copy.is_none() {
            self.renew_or_warn(project);
        }
    }

    /// Brings the copies of open projects up to date. Call it before any reply goes out.
    pub fn follow(&mut self, open: &mut [OpenProject]) {
        for project in open {
            if project.tab.saved || !self.lasts {
                project.copy.take().into_iter().for_each(LiveCopy::discard);
                project.copied = None;
            } else if project.copied != Some(project.version()) {
                self.renew_or_warn(project);
            }
        }
    }

    /// Leaves a copy of a project that is being closed, if it is unsaved.
    pub fn keep(&mut self, project: &mut OpenProject) -> Result<(), Error> {
        if !project.tab.saved {
            self.renew(project).map_err(|cause| refuse::no_copy(&cause.to_string()))?;
            project.copy = None;
            self.store.iter().for_each(Store::trim);
        }
        Ok(())
    }

    fn renew_or_warn(&mut self, project: &mut OpenProject) {
        if let Err(cause) = self.renew(project) {
            tracing::warn!("no recovery copy of {:?} could be written: {cause}", project.tab.name);
            // Steps must not be added to a copy that has missed one. The next change tries again.
            project.copy.iter_mut().for_each(LiveCopy::seal);
        }
    }

    fn renew(&mut self, project: &mut OpenProject) -> io::Result<()> {
        project.copied = Some(project.version());
        let store = match &mut self.store {
            Some(store) => store,
            none => none.insert(Store::temporary()?),
        };
        let copy = LiveCopy::write(store, project)?;
        project.copy.replace(copy).into_iter().for_each(LiveCopy::discard);
        store.trim();
        Ok(())
    }
}
