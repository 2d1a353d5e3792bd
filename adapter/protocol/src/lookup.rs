//! Finding things by UUID or name. A UUID wins over a name, and names match exactly.

use serde_json::json;

use crate::{Cube, Error, ErrorCode, Group, Locator, Node, Tab, Texture};

/// How many namesakes an error lists.
const LISTED: usize = 12;

pub trait Named {
    /// What errors call it.
    const KIND: &'static str;
    fn uuid(&self) -> &str;
    fn name(&self) -> &str;
}

macro_rules! named {
    ($($type:ty = $kind:literal),*) => {$(
        impl Named for $type {
            const KIND: &'static str = $kind;
            fn uuid(&self) -> &str { &self.uuid }
            fn name(&self) -> &str { &self.name }
        }
    )*};
}

named!(
    Cube = "cube",
    Group = "group",
    Locator = "locator",
    Node = "element",
    Texture = "texture",
    Tab = "project"
);

/// The one item that `reference` means. Linear: for many references, index the items and use the errors below.
pub fn find<'a, T: Named + 'a>(
    items: impl IntoIterator<Item = &'a T>,
    reference: &str,
) -> Result<&'a T, Error> {
    let mut namesakes = Vec::new();
    for item in items {
        if item.uuid() == reference {
            return Ok(item);
        }
        if item.name() == reference {
            namesakes.push(item);
        }
    }
    match namesakes[..] {
        [] => Err(unknown(T::KIND, reference)),
        [only] => Ok(only),
        _ => Err(ambiguous(T::KIND, reference, namesakes.iter().map(|item| item.uuid()))),
    }
}

/// `kind` is a `Named::KIND`. The server adds the closest names, so a tool need not read them.
pub fn unknown(kind: &str, reference: &str) -> Error {
    Error::new(ErrorCode::NotFound, format!("No {kind} {reference:?}."))
        .with(json!({ "uuid": reference, "kind": kind }))
}

/// As `unknown`, for a parameter that takes a list.
pub fn all_unknown(kind: &str, references: &[impl AsRef<str>]) -> Error {
    let references: Vec<&str> = references.iter().map(AsRef::as_ref).collect();
    let shown: Vec<_> = references.iter().take(LISTED).map(|reference| format!("{reference:?}")).collect();
    Error::new(ErrorCode::NotFound, format!("No {kind} {}.", shown.join(", ")))
        .with(json!({ "uuids": references, "kind": kind }))
}

pub fn ambiguous<'a>(kind: &str, name: &str, uuids: impl IntoIterator<Item = &'a str>) -> Error {
    let mut uuids: Vec<_> = uuids.into_iter().collect();
    let message = format!("{} {kind}s are named {name:?}. Give one of their UUIDs instead.", uuids.len());
    uuids.truncate(LISTED);
    Error::new(ErrorCode::InvalidParams, message).with(json!({ "name": name, "candidates": uuids }))
}
