//! Undo and redo.

use bbmcp_protocol as wire;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{
    Result,
    call::Call,
    reply::{Reply, count},
    tool::{Effect, Tool},
};

/// Undoes your last edits in the current project, never the user's or another client's.
#[derive(Deserialize, JsonSchema)]
pub struct Undo {
    /// Default 1. All are undone, or none.
    #[schemars(range(min = 1, max = 256))]
    steps: Option<u32>,
}

impl Tool for Undo {
    const NAME: &'static str = "undo";
    const EFFECT: Effect = Effect::Edit;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let names = call.ask(wire::Undo { steps: self.steps.unwrap_or(1) }).await?;
        Ok(Reply::new(format!("Undid {}.", count(names.len(), "step")), json!({ "undone": names })))
    }
}

/// Redoes edits that `undo` took back.
#[derive(Deserialize, JsonSchema)]
pub struct Redo {
    /// Default 1. All are redone, or none.
    #[schemars(range(min = 1, max = 256))]
    steps: Option<u32>,
}

impl Tool for Redo {
    const NAME: &'static str = "redo";
    const EFFECT: Effect = Effect::Edit;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let names = call.ask(wire::Redo { steps: self.steps.unwrap_or(1) }).await?;
        Ok(Reply::new(format!("Redid {}.", count(names.len(), "step")), json!({ "redone": names })))
    }
}
