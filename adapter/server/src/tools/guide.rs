//! The guides as a tool, since some clients never read resources.

use bbmcp_protocol::{Error, ErrorCode, abridged};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{
    Result,
    call::Call,
    guides::{self, GUIDES},
    reply::Reply,
    tool::{Effect, Tool},
};

/// A short guide with working examples. Read `start` (the default) first. Others: mob, block-or-item, armour,
/// texturing, animation, axes, files.
#[derive(Deserialize, JsonSchema)]
pub struct GetGuide {
    name: Option<String>,
}

impl Tool for GetGuide {
    const NAME: &'static str = "get_guide";
    const EFFECT: Effect = Effect::Help;

    async fn run(self, _: &mut Call<'_>) -> Result<Reply> {
        let name = self.name.as_deref().unwrap_or("start");
        let guide = guides::find(name).ok_or_else(|| {
            let names: Vec<_> = GUIDES.iter().map(|guide| guide.name).collect();
            let message = format!("No guide {:?}. There are: {}.", abridged(name), names.join(", "));
            Error::new(ErrorCode::NotFound, message).with(json!({ "candidates": names }))
        })?;
        Ok(Reply::new(format!("{}.", guide.title()), json!({ "name": guide.name, "text": guide.text })))
    }
}
