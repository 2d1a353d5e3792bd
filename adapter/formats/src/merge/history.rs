//! Enough of a project's earlier exports to know one of them when it comes back.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Winner, three_way::ThreeWay};
use crate::parse_json;

/// Of the superseded prints, the oldest are forgotten beyond this.
const MOST_PRINTS: usize = 20_000;

/// A *print* is a short hash of a changed part's place and value, or of a whole picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// Of where the last export differs from the first version.
    #[serde(skip_serializing_if = "IndexSet::is_empty")]
    current: IndexSet<u32>,
    /// How many of those, at their end, the last export brought.
    #[serde(skip_serializing_if = "bbmcp_protocol::is_default")]
    latest: usize,
    /// Of what was exported once, and has been edited since.
    #[serde(skip_serializing_if = "IndexSet::is_empty")]
    superseded: IndexSet<u32>,
}

fn prints(first: &Value, later: &Value) -> IndexSet<u32> {
    let mut comparison = ThreeWay::new(Winner::Disk);
    comparison.file(first, first, later);
    comparison.prints
}

impl History {
    /// Notes that the project has exported a text that differs from its last.
    pub fn add_json(&mut self, first: &str, exported: &str) {
        let parse = |text: &str| parse_json(text.as_bytes()).unwrap_or_default();
        self.add(prints(&parse(first), &parse(exported)));
    }

    /// Notes that the project has read or exported the picture with this print.
    pub fn add_picture(&mut self, print: u32) {
        self.add([print].into());
    }

    fn add(&mut self, now: IndexSet<u32>) {
        let (staying, gone): (IndexSet<_>, Vec<_>) =
            (&self.current & &now, (&self.current - &now).into_iter().collect());
        self.superseded.retain(|print| !now.contains(print));
        self.superseded.extend(gone);
        self.superseded.drain(..self.superseded.len().saturating_sub(MOST_PRINTS));
        self.latest = now.len() - staying.len();
        self.current = &staying | &now;
    }

    pub fn is_last_picture(&self, print: u32) -> bool {
        self.current.contains(&print)
    }

    /// Whether the project has had this picture, now or earlier.
    pub fn knows_picture(&self, print: u32) -> bool {
        self.is_last_picture(print) || self.superseded.contains(&print)
    }

    /// Whether `disk` comes from before the last export. If not, what it lacks was taken out on purpose.
    pub(super) fn is_ahead_of(&self, first: &Value, disk: &Value) -> bool {
        if self.current.is_empty() && self.superseded.is_empty() {
            return false;
        }
        let on_disk = prints(first, disk);
        let has_latest = self.current.iter().rev().take(self.latest).any(|print| on_disk.contains(print));
        !has_latest || !self.superseded.is_disjoint(&on_disk)
    }

    pub(super) fn superseded(&self) -> HashSet<u32> {
        self.superseded.iter().copied().collect()
    }
}
