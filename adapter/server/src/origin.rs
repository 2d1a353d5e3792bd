//! What the adapter remembers of the files that a project was opened from.

use std::{collections::HashSet, sync::Arc};

use bbmcp_formats::{
    animation::Encoding,
    java::{Declared, Lineage},
};
use bbmcp_protocol::{Uuid, sha256};

use crate::call::Call;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    JavaModel,
    Geometry,
    Animations {
        smooth_as_vector: bool,
    },
    /// The Java model that holds a GeckoLib item's display settings.
    Display,
    Texture,
}

impl Role {
    pub fn is(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }
}

#[derive(Clone)]
pub struct Source {
    pub role: Role,
    pub path: String,
    pub original: Arc<[u8]>,
    /// The export of the project as it was opened.
    pub baseline: Arc<str>,
    /// The cubes of `baseline`, in its order. Only kept for a file whose cubes have keys of their own.
    pub cubes: Arc<[Uuid]>,
    /// Of the file as this adapter last read or wrote it.
    pub sha256: String,
    /// Of what was to replace it, in a write whose answer was lost.
    pub unconfirmed_sha256: Option<String>,
    /// Keys of the file that only writing back keeps.
    pub dropped: Vec<String>,
}

impl Source {
    pub fn new(role: Role, path: String, original: Vec<u8>, baseline: &str) -> Self {
        let sha256 = sha256(&original);
        Self {
            role,
            path,
            original: original.into(),
            baseline: baseline.into(),
            cubes: Arc::default(),
            sha256,
            unconfirmed_sha256: None,
            dropped: Vec::new(),
        }
    }
}

#[derive(Clone, Default)]
pub struct Origin {
    pub sources: Vec<Source>,
    pub lineage: Arc<Lineage>,
    pub declared: Declared,
    pub encoding: Encoding,
    /// The files that this adapter has exported the project to.
    pub exported: HashSet<String>,
}

impl Origin {
    pub fn first(&self, role: Role) -> Option<&Source> {
        self.sources.iter().find(|source| source.role.is(role))
    }

    pub fn at(&self, path: &str) -> Option<&Source> {
        self.sources.iter().find(|source| source.path == path)
    }
}

impl Call<'_> {
    /// Of the current project; empty if it was not opened from the game's files.
    pub fn origin(&self) -> Origin {
        let session = self.server.session();
        session.project.as_ref().and_then(|project| session.origins.get(project)).cloned().unwrap_or_default()
    }

    /// As [`Self::origin`], having looked which writes with lost answers were made: those are no stranger's changes.
    pub async fn confirmed_origin(&mut self) -> Origin {
        let mut origin = self.origin();
        for source in &mut origin.sources {
            if let Some(sent) = source.unconfirmed_sha256.take()
                && self.read_file(&source.path).await.is_ok_and(|(_, bytes)| sha256(&bytes) == sent)
            {
                source.sha256 = sent;
            }
        }
        origin
    }

    /// After a texture was written by itself, so that a later export does not take that for a stranger's change.
    pub fn texture_written(&self, path: &str, png: &[u8]) {
        let mut origin = self.origin();
        if let Some(source) =
            origin.sources.iter_mut().find(|source| source.role == Role::Texture && source.path == path)
        {
            source.sha256 = sha256(png);
            self.set_origin(origin);
        }
    }

    pub fn set_origin(&self, origin: Origin) {
        let mut session = self.server.session();
        if let Some(project) = session.project.clone() {
            session.origins.insert(project, origin);
        }
    }
}
