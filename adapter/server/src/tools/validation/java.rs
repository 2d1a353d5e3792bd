//! Checks a Java model against the files around it, which only the editor can read.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex},
};

use bbmcp_assets::Place;
use bbmcp_protocol::{EntryKind, ErrorCode};
use bbmcp_rules::{
    Game, Report, file_text,
    java::{self, Assets, Links},
};

use crate::{
    Result,
    call::Call,
    tools::mod_files::{Pack, locate},
};

/// What is known of the resource roots. The rules are run again as long as they ask for something that is not.
#[derive(Default)]
pub(super) struct Surroundings {
    exists: HashMap<String, bool>,
    links: HashMap<String, Arc<Links>>,
    wanted: Mutex<BTreeSet<String>>,
}

impl Assets for Surroundings {
    fn exists(&self, path: &str) -> bool {
        self.exists.get(path).copied().unwrap_or_else(|| {
            self.wanted.lock().expect("nothing panics under this lock").insert(path.to_owned());
            false
        })
    }

    fn links(&self, path: &str) -> Option<Arc<Links>> {
        self.exists(path).then(|| self.links.get(path).cloned())?
    }
}

impl Surroundings {
    /// Takes a file, named below `assets/`, as present.
    pub fn assume(&mut self, path: String) {
        self.exists.insert(path, true);
    }

    /// `path` is the model's file, if it has one.
    pub async fn check(
        mut self,
        call: &mut Call<'_>,
        text: &str,
        path: Option<&str>,
        game: Game,
    ) -> Result<Report> {
        let own = path.and_then(Place::in_assets).map(Place::resource);
        let pack = match path.filter(|_| own.is_some()) {
            Some(path) => without_access(Pack::around(call, path, &[]).await)?,
            None => None,
        };
        loop {
            let report = java::check(text, game, own, &self);
            let wanted = std::mem::take(self.wanted.get_mut().expect("nothing panics under this lock"));
            let Some(pack) = pack.as_ref().filter(|_| !wanted.is_empty()) else { return Ok(report) };
            self.fetch(call, pack, wanted).await?;
        }
    }

    async fn fetch(&mut self, call: &mut Call<'_>, pack: &Pack, wanted: BTreeSet<String>) -> Result<()> {
        let places: Vec<_> = wanted.iter().map(|path| pack.places(path)).collect();
        let mut located = locate(call, places.concat()).await?.into_iter();
        for (path, places) in wanted.into_iter().zip(places) {
            let entries: Vec<_> = located.by_ref().take(places.len()).flatten().collect();
            let found = entries.into_iter().find(|entry| entry.kind != EntryKind::Missing);
            if let Some(model) = found.as_ref().filter(|_| path.contains("/models/"))
                && let Some((_, bytes)) = without_access(call.read_file(&model.path).await)?
            {
                self.links
                    .extend(Links::read(&file_text(&bytes)).map(|links| (path.clone(), Arc::new(links))));
            }
            self.exists.insert(path, found.is_some());
        }
        Ok(())
    }
}

/// A file that cannot be had leaves a question open, and fails nothing.
fn without_access<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.code, ErrorCode::Timeout | ErrorCode::PluginNotConnected) => Err(error),
        outcome => Ok(outcome.ok()),
    }
}
