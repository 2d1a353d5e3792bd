//! What a model refers to, and the files around it.

use std::sync::Arc;

use bbmcp_assets::index::Usage;

use crate::{
    Game, Report,
    json::{self, Node},
};

/// The resource roots, seen as one. Paths start below `assets/`, as in `mymod/models/block/a.json`.
pub trait Assets {
    /// Whether there is such a file or, for a bare namespace, folder.
    fn exists(&self, path: &str) -> bool;
    /// None if the model is absent or unreadable.
    fn links(&self, path: &str) -> Option<Arc<Links>>;
    /// What other files do with this model, where that is known.
    fn usage(&self, _path: &str) -> Option<Usage> {
        None
    }
}

/// For a model that lies in no resource root.
pub struct NoAssets;

impl Assets for NoAssets {
    fn exists(&self, _: &str) -> bool {
        false
    }

    fn links(&self, _: &str) -> Option<Arc<Links>> {
        None
    }
}

/// What a child inherits from a model.
#[derive(Debug, Default)]
pub struct Links {
    /// The parent's id.
    pub(super) parent: Option<String>,
    pub(super) textures: Vec<(String, String)>,
    /// The variables that faces use; none without elements.
    pub(super) faces: Option<Vec<String>>,
    pub(super) has_loader: bool,
}

impl Links {
    pub fn read(text: &str) -> Option<Self> {
        let root = json::read(text, Game::default(), &mut Report::default())?;
        let mut faces: Vec<_> = face_textures(&root).map(|(.., variable)| variable.to_owned()).collect();
        faces.sort_unstable();
        faces.dedup();
        Some(Self {
            parent: parent(&root).map(|(id, _)| id.to_owned()),
            textures: textures(&root).map(|(key, value, _)| (key.to_owned(), value.to_owned())).collect(),
            faces: has_elements(&root).then_some(faces),
            has_loader: root.get("loader").is_some(),
        })
    }
}

pub(super) fn parent<'a>(root: &'a Node) -> Option<(&'a str, &'a Node<'a>)> {
    let node = root.get("parent")?;
    Some((node.text().filter(|id| !id.is_empty())?, node))
}

pub(super) fn has_elements(root: &Node) -> bool {
    root.get("elements").is_some_and(|elements| !elements.items().is_empty())
}

/// Each variable with its value, which from 26.1 may stand under `sprite`.
pub(super) fn textures<'a>(root: &'a Node) -> impl Iterator<Item = (&'a str, &'a str, &'a Node<'a>)> {
    root.get("textures").map(Node::members).unwrap_or_default().iter().filter_map(|member| {
        let node = member.node.get("sprite").unwrap_or(&member.node);
        Some((member.key.as_ref(), node.text()?, node))
    })
}

/// Each face's element by index, the face, and its variable without `#`.
pub(super) fn face_textures<'a>(
    root: &'a Node,
) -> impl Iterator<Item = (usize, &'a json::Member<'a>, &'a str)> {
    let elements = root.get("elements").map(Node::items).unwrap_or_default().iter().enumerate();
    let faces = elements.flat_map(|(index, element)| {
        element.get("faces").map(Node::members).unwrap_or_default().iter().map(move |face| (index, face))
    });
    faces.filter_map(|(index, face)| {
        let variable = face.node.get("texture")?.text()?;
        Some((index, face, variable.strip_prefix('#').unwrap_or(variable)))
    })
}
