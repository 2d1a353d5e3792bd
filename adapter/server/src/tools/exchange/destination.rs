//! What the tools that export one file have in common.

use bbmcp_assets::names;
use bbmcp_rules::Game;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Content, deliver::Delivery, shortened, without_nulls};
use crate::{Result, call::Call, reply::Reply};

#[derive(Deserialize, JsonSchema)]
pub struct Destination {
    path: String,
    #[serde(default)]
    overwrite: bool,
    /// Returns the diff and writes nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Destination {
    pub fn file_name(&self) -> &str {
        self.path.trim().rsplit(['/', '\\']).next().unwrap_or_default()
    }

    pub async fn deliver(
        self,
        call: &mut Call<'_>,
        content: Content,
        game: Game,
        mut warnings: Vec<String>,
        requires_minecraft: Option<String>,
    ) -> Result<Reply> {
        let delivery =
            Delivery { overwrite: self.overwrite, dry_run: self.dry_run, skip_unchanged: false, game };
        let mut report = delivery.run(call, vec![(self.path, content)], &mut warnings).await?.swap_remove(0);
        let name = names::file_name(report["path"].as_str().unwrap_or_default());
        let summary = match (self.dry_run, report["written_back"] == true) {
            (true, _) => format!("Dry run: {name} was not written."),
            (false, true) => format!("Wrote the edits back into {name}."),
            (false, false) => format!("Exported {name}."),
        };
        annotate(&mut report, self.dry_run, warnings, requires_minecraft);
        Ok(Reply::new(summary, without_nulls(report, &[])))
    }
}

/// Adds what every export's result may hold.
pub(super) fn annotate(
    result: &mut Value,
    dry_run: bool,
    warnings: Vec<String>,
    requires_minecraft: Option<String>,
) {
    result["dry_run"] = json!(dry_run.then_some(true));
    result["requires_minecraft"] = json!(requires_minecraft);
    result["warnings"] = json!((!warnings.is_empty()).then(|| shortened(warnings)));
}
