//! What a tab keeps for the adapter about the files that it was read from or exported to.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Uuid, WirePath, is_default};

/// The editor understands only the paths, which it saves relative to the `.bbmodel`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct StoredBase {
    #[serde(default, skip_serializing_if = "is_default")]
    pub paths: Vec<WirePath>,
    /// Goes into the `.bbmodel`, as `mcp_base`, if there are paths.
    #[serde(default, skip_serializing_if = "is_default")]
    pub saved: String,
    /// Lasts as long as the tab.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unsaved: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ReadBase {}

/// It is no undo step, and does not mark the tab unsaved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PutBase {
    pub base: StoredBase,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct BaseAndFiles {
    pub base: StoredBase,
    pub files: TabFiles,
}

/// The files that Blockbench itself would export the tab to. They may lie anywhere, or nowhere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct TabFiles {
    /// The model's file, if a person opened or exported it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exported_to: Option<WirePath>,
    /// By clip.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub clips: IndexMap<Uuid, WirePath>,
}
