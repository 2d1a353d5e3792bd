//! What the single steps take alike.

use bbmcp_protocol::{Patch, Pick};

/// Picks the listed things, each once.
pub fn pick<'a>(references: impl IntoIterator<Item = &'a String>) -> Pick {
    let references: indexmap::IndexSet<_> = references.into_iter().cloned().collect();
    if references.is_empty() { Pick::None } else { Pick::These(references.into_iter().collect()) }
}

/// The new parent that a `set` names, if any; the empty string is the root.
pub fn new_parent(patch: Patch<String>) -> Option<String> {
    match patch {
        Patch::Keep => None,
        Patch::Reset => Some(String::new()),
        Patch::Set(reference) => Some(reference),
    }
}
