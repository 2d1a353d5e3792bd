//! From a read, through a draft, to one undo step.

use bbmcp_modelling::{Draft, reading::Reading};
use bbmcp_protocol::{Pick, Read};
use serde_json::Value;

use crate::{Result, call::Call, reply::Reply, tools::pictures::thumbnail};

pub struct Editing<R> {
    pub draft: Draft<R>,
    revision: u64,
}

impl<R: Reading> Editing<R> {
    /// Reads what `R` promises.
    pub async fn start(call: &mut Call<'_>) -> Result<Self> {
        Self::picking(call, Read::default()).await
    }

    /// Reads the picked elements too.
    pub async fn picking(call: &mut Call<'_>, picked: Read) -> Result<Self> {
        let read = R::widen(picked);
        let snapshot = call.read(Read { cube_samples: read.cubes != Pick::All, ..read }).await?;
        let mut ids = call.session.state().ids.fork();
        Ok(Self { revision: snapshot.revision, draft: Draft::new(snapshot, move || ids.mint()) })
    }

    /// Applies the draft as one undo step, which is called `label`.
    pub async fn commit(
        self,
        call: &mut Call<'_>,
        label: &str,
        summary: String,
        mut result: Value,
    ) -> Result<Reply> {
        let outcome = self.draft.finish()?;
        call.apply(self.revision, label, outcome.edits).await?;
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
pub async fn with_picture(call: &mut Call<'_>, mut reply: Reply, wanted: bool) -> Reply {
    if !wanted {
        return reply;
    }
    match thumbnail(call).await {
        Ok(png) => reply.with_image(png),
        Err(error) => {
            reply.summary += &format!(" No picture could be taken: {}", error.message);
            reply
        }
    }
}
