//! The tools that change a model. Each reads what it needs into a draft, works on that, and applies the outcome.

mod batch;
mod cubes;
mod groups;
mod painting;
mod pixels;
mod project;
mod textures;

use bbmcp_modelling::Draft;
use bbmcp_protocol::{Apply, Patch, Pick, Read};
use serde_json::Value;

pub use self::{batch::*, cubes::*, groups::*, painting::*, project::*, textures::*};
use crate::{Result, call::Call, reply::Reply};

struct Editing {
    draft: Draft,
    revision: u64,
}

impl Editing {
    async fn start(call: &mut Call<'_>, read: Read) -> Result<Self> {
        let snapshot = call.read(Read { cube_samples: read.cubes != Pick::All, ..read }).await?;
        let mut ids = call.server.session().ids.fork();
        Ok(Self { revision: snapshot.revision, draft: Draft::new(snapshot, move || ids.mint()) })
    }

    /// Applies the draft as one undo step, which is called `label`.
    async fn commit(
        self,
        call: &mut Call<'_>,
        label: &str,
        summary: String,
        mut result: Value,
    ) -> Result<Reply> {
        let outcome = self.draft.finish()?;
        call.ask(Apply { label: label.to_owned(), revision: self.revision, edits: outcome.edits }).await?;
        if let Some(version) = outcome.requires_minecraft {
            result["requires_minecraft"] = version.into();
        }
        if !outcome.notes.is_empty() {
            result["notes"] = outcome.notes.into();
        }
        Ok(Reply::new(summary, result))
    }
}

/// The edit has been made, so a picture that fails must not make the call fail.
async fn with_picture(call: &mut Call<'_>, mut reply: Reply, wanted: bool) -> Reply {
    if !wanted {
        return reply;
    }
    match super::pictures::thumbnail(call).await {
        Ok(png) => reply.with_image(png),
        Err(error) => {
            reply.summary += &format!(" No picture could be taken: {}", error.message);
            reply
        }
    }
}

/// Picks the listed things, each once.
fn pick<'a>(references: impl IntoIterator<Item = &'a String>) -> Pick {
    let references: indexmap::IndexSet<_> = references.into_iter().cloned().collect();
    if references.is_empty() { Pick::None } else { Pick::These(references.into_iter().collect()) }
}

/// The new parent that a `set` names, if any; the empty string is the root.
fn new_parent(patch: Patch<String>) -> Option<String> {
    match patch {
        Patch::Keep => None,
        Patch::Reset => Some(String::new()),
        Patch::Set(reference) => Some(reference),
    }
}
