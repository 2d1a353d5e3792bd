//! Merging a project's version of a file with what others have made of that file meanwhile.
//!
//! A project's versions hold only its own edits: the `first` is the file as it was read or made, the `last` is what
//! it last exported, and `mine` is what it would export now. The disk may have gone on from any of them, as after
//! `git checkout`. So a disk that is behind first gets the earlier edits again, and then the new ones.

mod history;
mod lists;
mod pixels;
mod three_way;
mod values;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

pub use self::{
    history::History,
    pixels::{Trace, merge_pixels, picture_print, same_picture},
    values::{have_faces_gone, have_uvs_moved},
};
use self::{
    three_way::ThreeWay,
    values::{same, without_bookkeeping},
};
use crate::{layout::Json, parse_json, write_back::amend};

// Whose version counts where both changed the same part. No doc comment, as it would describe each such parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    Project,
    Disk,
}

#[derive(Clone, Copy)]
pub struct Versions<T> {
    pub first: T,
    pub last: T,
    pub mine: T,
    pub disk: T,
}

pub struct Merged<T> {
    pub content: T,
    /// The parts in which it differs from the project's version.
    pub kept: Vec<String>,
    /// The parts that both sides changed, each in its own way. Empty if a winner was named.
    pub conflicts: Vec<String>,
}

/// Keeps the disk's text wherever it can. None if a version is no JSON object.
pub fn merge_json(
    texts: Versions<&str>,
    history: &History,
    winner: Option<Winner>,
) -> Option<Merged<String>> {
    let parse = |text: &str| parse_json(text.as_bytes()).ok().filter(Value::is_object);
    let (first, last, mine, mut disk) =
        (parse(texts.first)?, parse(texts.last)?, parse(texts.mine)?, parse(texts.disk)?);
    if winner == Some(Winner::Project) || history.is_ahead_of(&first, &disk) {
        let mut again = ThreeWay::new(winner.unwrap_or(Winner::Disk));
        again.superseded = Some(history.superseded());
        disk = again.file(&first, &last, &disk);
    }
    let mut merge = ThreeWay::new(winner.unwrap_or(Winner::Disk));
    let merged = merge.file(&last, &mine, &disk);
    let amended = amend(texts.disk.to_owned(), |file| file.clone_from(&merged));
    let wanted = without_bookkeeping(merged.clone());
    let is_faithful = parse(&amended).is_some_and(|file| same(&without_bookkeeping(file), &wanted));
    Some(Merged {
        content: if is_faithful { amended } else { Json::from(&merged).text() },
        kept: merge.kept,
        conflicts: if winner.is_none() { merge.conflicts } else { Vec::new() },
    })
}
