//! Every failure, with the plugin's codes, messages and details (`plugin/src/errors.ts`).

use bbmcp_protocol::limits::{
    MAX_ELEMENTS, MAX_GROUP_DEPTH, MAX_IMAGE_SIDE, MAX_LOADED_PIXELS, MAX_PROJECT_BYTES,
};
use bbmcp_protocol::{Error, ErrorCode};
use serde_json::{Value, json};

/// Each failure is a function whose parameters become its details.
macro_rules! refusals {
    ($($name:ident($($detail:ident: $type:ty),*) $(+ $constant:tt)? = $code:ident: $message:literal;)*) => {$(
        pub fn $name($($detail: $type),*) -> Error {
            let mut details = serde_json::Map::new();
            details.extend([$((stringify!($detail).to_owned(), json!($detail))),*]);
            $(if let Value::Object(constant) = json!($constant) { details.extend(constant) })?
            let error = Error::new(ErrorCode::$code, $message);
            if details.is_empty() { error } else { error.with(details.into()) }
        }
    )*};
}

refusals! {
    expired() = Timeout: "Blockbench was busy until the deadline. Nothing was changed.";

    scope_not_confirmed() = ScopeNotConfirmed: "No directory is approved. Call propose_scoped_directory.";
    scope_revoked() = ScopeRevoked: "The user revoked the directory. Call propose_scoped_directory.";
    scope_expired(previous_path: &str) = ScopeExpired: "The approval has expired. Call propose_scoped_directory.";
    proposal_not_absolute(path: &str) = InvalidParams: "The directory must be an absolute path.";
    proposal_is_root(path: &str) = InvalidParams: "The directory must not be a file-system root.";
    proposal_not_directory(path: &str) = InvalidParams: "The path is not an existing directory.";
    proposal_pending() = InvalidParams: "Another proposal is waiting for the user's answer.";
    proposal_denied(proposed_path: &str) + {"reason": "user_rejected"}
        = ScopeNotConfirmed: "The user denied access to this directory.";
    proposal_superseded(proposed_path: &str) + {"reason": "proposal_superseded"}
        = ScopeRevoked: "The proposal was withdrawn before the user answered.";

    empty_path() + {"path": ""} = InvalidParams: "The path is empty.";
    reserved_name(path: &str) = InvalidParams: "The path holds a colon, a NUL or a Windows device name.";
    dropped_ending(path: &str) = InvalidParams: "A name ends in a dot or a space, which Windows would drop. Leave that out.";
    hidden(path: &str) = PathOutsideScope:
        "Names that start with a dot are out of reach. To work in such a folder, propose that folder itself.";
    outside_scope(path: &str) = PathOutsideScope: "The path is outside the approved directory.";
    symlink(path: &str) = PathOutsideScope: "The path passes through a symlink.";
    unreadable(path: &str, reason: &str) = BlockbenchError: "The path cannot be read.";
    no_file(path: &str) = NotFound: "There is no file at this path.";
    no_directory(path: &str) = NotFound: "There is no directory at this path.";
    file_too_large(path: &str, size: u64, limit: u32) = InvalidParams: "The file is larger than the limit.";
    file_exists(path: &str) = FileExists: "The file exists. Pass overwrite: true to replace it.";
    file_changed(path: &str) = FileExists: "The file has changed since it was read.";
    repeated_destination(path: &str) = PreflightFailed: "The destination is listed twice.";
    stale_write(path: &str, blockers: &[Value]) + {"reason": "changed_on_disk"}
        = FileExists: "Nothing was written, as a file has changed since it was read.";
    undo_failed(path: &str, reason: &str) = BlockbenchError:
        "A write that was cut short cannot be undone yet. Make the files that this journal lists writable.";
    batch_blocked(blockers: &[Value]) = PreflightFailed: "Nothing was written, as some destinations are blocked.";
    write_failed(failed_path: &str, reason: &str, completed: &[String])
        = BlockbenchError: "Writing failed. Every file was put back, except those in \"completed\".";

    no_tab(uuid: &str) = NotFound: "No open project has this UUID.";
    tab_changed(expected: Value, selected: Value) = ProjectChanged:
        "The user switched tabs. Call get_project_state to follow them, or select_project to go back.";
    unsaved_tab(name: &str) = InvalidParams: "The project has unsaved changes of the user's. Save it first.";
    anothers_tab(name: &str) = InvalidParams:
        "The project has unsaved changes of another client's. Save it first, or leave it open.";
    project_changed_on_disk(path: &str) + {"reason": "changed_on_disk"} = FileExists:
        "The file has changed since this project read or saved it, so nothing was written. Save under another path, or open the file and make the edits again.";
    project_too_large() + {"limit": MAX_PROJECT_BYTES} = InvalidParams:
        "The file would be too large to open again. Export and remove some textures or animations, then save.";
    large_old_project(path: &str) = InvalidParams:
        "The file is large and in an older format. Ask the user to open it in Blockbench and save it again.";
    geckolib_missing() + {
        "plugin_id": "geckolib",
        "remediation": "Install \"GeckoLib Models & Animations\" under File > Plugins. If it was only disabled, enable it and restart Blockbench.",
    } = PluginDependencyMissing: "The GeckoLib plugin is not loaded in Blockbench.";
    unknown_format(model_format: &str) = FormatUnsupported: "Blockbench does not have this model format.";
    not_a_project(path: &str) = InvalidParams: "The file is not a Blockbench project.";
    codec_failed(reason: &str) = BlockbenchError: "Blockbench could not load the project.";

    stale_revision(revision: u64) = ProjectChanged: "The project changed while the edit was computed. Try again.";
    unknown_uuid(uuid: &str) = NotFound: "Nothing in the project has this UUID.";
    wrong_kind(uuid: &str) = InvalidParams: "The UUID belongs to another kind of element.";
    cycle(uuid: &str) = InvalidParams: "A group cannot be moved into itself.";
    too_deep() + {"limit": MAX_GROUP_DEPTH} = InvalidParams: "Groups nest too deeply.";
    too_many_elements() + {"limit": MAX_ELEMENTS} = InvalidParams: "The project would have too many elements.";
    lacks_locators() = FormatUnsupported: "The project's format has no locators.";
    lacks_animations() = FormatUnsupported: "The project's format has no animations.";
    unknown_slot(slot: &str) = InvalidParams: "Blockbench has no such display slot.";
    too_many_pixels() + {"limit": MAX_LOADED_PIXELS} = InvalidParams:
        "The textures have too many pixels in all. Use fewer or smaller ones.";
    bad_image() + {"limit": MAX_IMAGE_SIDE} = InvalidParams: "The image is not a readable PNG, or is too large.";

    timeline_playing() + {"reason": "timeline_playing"}
        = BlockbenchError: "The timeline is playing. Ask the user to pause it.";
}

pub fn unknown_command(name: &str) -> Error {
    let message = format!("The plugin does not know \"{name}\". Run setup to update it.");
    Error::new(ErrorCode::UnsupportedCommand, message)
}

pub fn too_few_steps(verb: &str, available: usize) -> Error {
    Error::new(ErrorCode::NotFound, format!("There are not enough steps to {verb}."))
        .with(json!({"available": available}))
}

pub fn foreign_step(verb: &str, step: &str) -> Error {
    let message = format!("The step to {verb} is the user's or another client's.");
    Error::new(ErrorCode::UndoBlocked, message).with(json!({"step": step}))
}

pub fn too_many(what: &str, limit: usize) -> Error {
    let message = format!(
        "A project holds at most {limit} {what}, or its file could not be opened. Remove some first."
    );
    Error::new(ErrorCode::InvalidParams, message).with(json!({"limit": limit}))
}

/// The mock's own, as the plugin would keep the copy in memory.
pub fn no_copy(reason: &str) -> Error {
    let message = "No recovery copy could be written, so the project stays open. Save it first.";
    Error::new(ErrorCode::BlockbenchError, message).with(json!({"reason": reason}))
}

/// The mock's own too.
pub fn not_simulated(what: &str) -> Error {
    Error::new(
        ErrorCode::FormatUnsupported,
        format!("The mock does not simulate {what}. Use Blockbench itself."),
    )
}
