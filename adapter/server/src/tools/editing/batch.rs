//! Many edits in one call.

use bbmcp_modelling::batch::{Op, Request, needs};
use bbmcp_protocol::{ErrorCode, Pick, Read};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Editing,
    pixels::{load_pixels, refuse_stranding},
    with_picture,
};
use crate::{
    Result,
    call::Call,
    reply::Reply,
    suggest::with_closest_names,
    tool::{Effect, Tool},
};

/// Builds or changes a model: edits run in order, as one undo step. Coordinates are absolute. Degrees: +X lifts the
/// nose, +Y turns it left, +Z lifts the right side (clips negate X and Y).
/// A mob stands on 0,0,0 facing north (-Z), its right is +X; a Java block fills 0..16. Fields by `op`:
/// - bone (a group): name, parent, pivot, rotation (not Java); from+to also gives it a cube of that name
/// - cube: name, parent, from, to, pivot (default its middle), rotation, inflate, visible, texture, box_uv,
///   uv_offset, mirror_uv; Java: shade, shade_direction_override (26.3+), light_emission (1.21.2+), rescale
/// - locator: name, parent, pivot, rotation
/// - these three with `target` update instead; parent "" is the root
/// - move: target, by, parent
/// - rotate: target, rotation, pivot; turns it further, a Java group too
/// - scale: target, scale, pivot
/// - duplicate: target, count=1, name, parent; each copy a further `by` and `rotation` about pivot
/// - mirror: target, axis=x, pivot=model centre, name; copies it, swapping left/right (z: front/back) in names
/// - delete: target
/// - extrude: name, rows (characters, "." empty, top row first) become a group of merged cubes; axis=z (seen
///   from south; x east; y above), depth=1, depths {characters: depth}, from (least corner; default centred on
///   the floor), parent, pivot, rotation
/// - faces: target=all, faces=all, enabled, texture, uv, uv_rotation; Java: cull (auto: those on the block's
///   boundary), tint (-1 none)
/// - model (Java): parent ("block/cube_all" or "item/generated" need no cubes), particle, ambient_occlusion,
///   gui_light, render_type (Forge: "cutout"), minecraft_version
/// - display: preset (the game's own; tool: handle bottom left, tip top right), fit (to 16 units); slot with
///   absolute by, rotation, scale
///
/// `target`: names or UUIDs, "leg_*", or "head/0" (a bone's first cube). A bone takes its contents along. UVs
/// need no care: `paint_texture` lays them out.
#[derive(Deserialize, JsonSchema)]
pub struct EditModel {
    #[schemars(length(min = 1))]
    edits: Vec<Request>,
    /// Attach a small picture of the result.
    #[serde(default)]
    picture: bool,
}

impl Tool for EditModel {
    const NAME: &'static str = "edit_model";
    const EFFECT: Effect = Effect::Edit;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        self.edits.iter().enumerate().try_for_each(|(index, edit)| edit.check(&format!("edits.{index}")))?;
        let needed = needs(&self.edits);
        let mut editing = Editing::start(call, needed.clone()).await?;
        let inherits_shape = editing.draft.inherits_shape();
        let mut report = editing.draft.run_batch(&self.edits);
        // Candidates for a name, room on the texture and a parent's shape all lie beyond the targets.
        let is_unknown = report.as_ref().is_err_and(|error| error.code == ErrorCode::NotFound);
        if needed.cubes != Pick::All
            && (inherits_shape || is_unknown || editing.draft.outgrown_texture().is_some())
        {
            editing = Editing::start(call, Read::model()).await?;
            report = editing.draft.run_batch(&self.edits);
        }
        let draft = &mut editing.draft;
        let report = report.map_err(|error| with_closest_names(error, |kind| draft.names(kind)))?;
        if let Some(texture) = draft.outgrown_texture() {
            load_pixels(call, draft, draft.sharing_layout(&texture)).await?;
            draft.refit_outgrown(&texture)?;
            refuse_stranding(call, draft, "give the resized cubes a uv_offset, or use inflate").await?;
        }
        let mut summary = format!(
            "Created {}, changed {} and deleted {} elements.",
            report.created, report.changed, report.deleted
        );
        if self.edits.iter().any(|edit| matches!(edit.op, Op::Display | Op::Model)) {
            summary += " Set the model's display slots or properties.";
        }
        let reply = editing.commit(call, "Edit model", summary, json!(report)).await?;
        Ok(with_picture(call, reply, self.picture).await)
    }
}
