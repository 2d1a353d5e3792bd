//! What a script can do in the person's place. The mock acts these out itself; on real Blockbench the scenario
//! runner does, over DevTools. They never travel on the wire.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Edit, Vec3};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum PersonAction {
    /// Waits for the scope dialog and presses "Allow this session".
    Allow,
    /// Waits for the scope dialog and presses "Deny".
    Deny,
    /// Waits for the scope dialog and leaves it showing.
    SeeProposal,
    /// Tools > Revoke MCP Scoped Directory.
    Revoke,
    /// Unloads and loads the plugin. Tabs stay.
    ReloadPlugin,
    /// Loads or unloads the GeckoLib plugin.
    EnableGeckolib(bool),
    Undo,
    Redo,
    /// Selects the first tab with this name.
    SwitchTab(String),
    /// Selects a tab by its place, from 0.
    SwitchTabAt(usize),
    /// Opens a tab with no undo step.
    OpenProject(Box<OpenProject>),
    /// Sets the selected tab's name and unsaved mark, as renaming or saving does. It is no undo step.
    SetTab {
        name: String,
        saved: bool,
    },
    /// Opens an empty tab.
    NewTab {
        format: String,
        name: String,
    },
    /// Closes the selected tab, discarding changes.
    CloseTab,
    /// Drags the first cube with this name, as one undo step named "Move selection".
    MoveCube {
        name: String,
        by: Vec3,
    },
    /// Any change to the selected tab, as one undo step named "Edit".
    Edit(Vec<Edit>),
    /// Starts or stops playing the timeline.
    PlayTimeline(bool),
}

/// A project of the person's own. Its textures show their embedded pixels, and stay linked if they have a `path`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OpenProject {
    pub name: String,
    pub saved: bool,
    #[serde(default)]
    pub save_path: Option<String>,
    /// The game file that it was opened from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub export_path: Option<String>,
    /// The content of a `.bbmodel`, which may be as little as its `meta`.
    pub project: Value,
}
