//! From exports to files: guarding against changes on disk, and dry runs.

use std::time::Duration;

use bbmcp_assets::{AssetKind, names, roots};
use bbmcp_formats::{
    parse_json,
    write_back::{FileKind, lost_by_replacing},
};
use bbmcp_protocol::{Binary, EntryKind, Error, ErrorCode, FileWrite, WriteFiles, sha256};
use bbmcp_rules::{Game, file_text, load_errors};
use serde_json::{Value, json};
use similar::TextDiff;

use super::{
    content::{Content, same_picture},
    pack::locate,
    shortened, without_nulls,
};
use crate::{
    Result,
    call::Call,
    origin::{Origin, Role, Source},
    reply::REPLY_BUDGET_BYTES,
};

/// After this a diff is made coarser instead of shorter.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// A file that is ready to be written.
struct Planned {
    path: String,
    bytes: Vec<u8>,
    /// What is there now, if it was needed and could be read.
    existing: Option<Vec<u8>>,
    /// Index among the origin's sources.
    source: Option<usize>,
    role: Option<Role>,
    unchanged: bool,
}

impl Planned {
    /// What is lost of a file that the project was not opened from.
    fn losses(&self, origin: &Origin) -> Option<String> {
        let is_foreign = !self.unchanged && self.source.is_none() && !origin.exported.contains(&self.path);
        let kind = match self.role.filter(|_| is_foreign)? {
            Role::JavaModel | Role::Display => FileKind::Java(&origin.lineage),
            Role::Geometry => FileKind::Geometry,
            Role::Animations { .. } => FileKind::Animations,
            Role::Texture => return None,
        };
        let lost = shortened(lost_by_replacing(kind, self.existing.as_ref()?, &self.bytes)).join(", ");
        let name = names::file_name(&self.path);
        (!lost.is_empty()).then(|| {
            format!("{name} was not opened for this project, so it is replaced whole and loses: {lost}.")
        })
    }

    fn load_errors(&self, game: Game) -> Vec<String> {
        let kind = match self.role {
            Some(Role::JavaModel | Role::Display) => AssetKind::JavaModel,
            Some(Role::Geometry) => AssetKind::Geometry,
            Some(Role::Animations { .. }) => AssetKind::Animations,
            Some(Role::Texture) | None => return Vec::new(),
        };
        // What a Java model needs of the version has a warning of its own.
        let game = if kind.is_geckolib() { game.for_file(&self.path) } else { Game::default() };
        let errors = load_errors(kind, &file_text(&self.bytes), game);
        errors.into_iter().map(|error| format!("{}: {error}", names::file_name(&self.path))).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Delivery {
    pub overwrite: bool,
    pub dry_run: bool,
    pub skip_unchanged: bool,
    /// Whose loader the files are tried with.
    pub game: Game,
}

impl Delivery {
    /// Writes all of the files or none, and reports on each.
    pub(super) async fn run(
        self,
        call: &mut Call<'_>,
        files: Vec<(String, Content)>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Value>> {
        let mut origin = call.confirmed_origin().await;
        let located = locate(call, files.iter().map(|(path, _)| path.clone()).collect()).await?;
        let mut planned = Vec::new();
        for ((path, content), entry) in files.into_iter().zip(located) {
            // A refused path is left for the write to report, beside any other blocker.
            let (path, exists) =
                entry.map_or((path, false), |entry| (entry.path.into(), entry.kind == EntryKind::File));
            planned.push(self.plan(call, &origin, path, exists, content).await?);
        }
        let changed = || planned.iter().filter(|file| !file.unchanged);
        let writes = changed().map(|file| FileWrite {
            path: file.path.as_str().into(),
            content: Binary::encode(&file.bytes),
            overwrite: self.overwrite || self.dry_run,
            expected_sha256: file.source.map(|index| origin.sources[index].sha256.clone()),
        });
        let files: Vec<_> = writes.collect();
        let written = if files.is_empty() {
            Vec::new()
        } else {
            let written = call.ask(WriteFiles { files, check_only: self.dry_run }).await;
            if call.lost.is_some() && call.change.is_some() {
                for (index, file) in changed().filter_map(|file| Some((file.source?, file))) {
                    origin.sources[index].unconfirmed_sha256 = Some(sha256(&file.bytes));
                }
                call.set_origin(origin.clone());
            }
            written?
        };

        let generated = changed().filter(|file| roots::is_generated(&file.path));
        warnings.extend(generated.map(|file| {
            format!("{} is in a generated folder: the next build or data generation replaces it.", file.path)
        }));
        warnings.extend(planned.iter().filter_map(|file| file.losses(&origin)));
        warnings.splice(..0, planned.iter().flat_map(|file| file.load_errors(self.game)));
        let diff_budget = REPLY_BUDGET_BYTES / 2 / changed().count().max(1);
        let mut written = written.into_iter();
        let mut reports = Vec::new();
        for file in &planned {
            let done = (!file.unchanged).then(|| written.next()).flatten();
            let mut report = done.map_or_else(
                || json!({"path": file.path, "status": "unchanged", "bytes": file.bytes.len()}),
                |done| json!(done),
            );
            report["written_back"] = json!(
                (file.source.is_some() && file.role != Some(Role::Texture) && !file.unchanged)
                    .then_some(true)
            );
            report["not_carried_over"] = json!(not_carried_over(&origin, file));
            report["diff"] =
                json!((self.dry_run && !file.unchanged).then(|| diff(file, diff_budget)).flatten());
            reports.push(without_nulls(report, &[]));
        }
        if !self.dry_run {
            for file in changed() {
                origin.exported.insert(file.path.clone());
                let Some(source) = file.source.map(|index| &mut origin.sources[index]) else { continue };
                source.sha256 = sha256(&file.bytes);
            }
            call.set_origin(origin);
        }
        Ok(reports)
    }

    async fn plan(
        self,
        call: &mut Call<'_>,
        origin: &Origin,
        path: String,
        exists: bool,
        mut content: Content,
    ) -> Result<Planned> {
        let role = content.role();
        // Where the disk ignores case, another spelling names the same file.
        let is_source = |source: &Source| {
            role.is_some_and(|role| role.is(source.role)) && source.path.to_lowercase() == path.to_lowercase()
        };
        let source = origin.sources.iter().position(is_source);
        let needed = exists
            && (source.is_some()
                || self.dry_run
                || self.skip_unchanged
                || (self.overwrite && !origin.exported.contains(&path)));
        let existing = match needed.then_some(&path) {
            Some(path) => match call.read_file(path).await {
                Err(too_large) if too_large.code == ErrorCode::InvalidParams => None,
                read => Some(read?.1),
            },
            None => None,
        };
        let as_left = |index: &usize| {
            existing.as_ref().is_some_and(|bytes| sha256(bytes) == origin.sources[*index].sha256)
        };
        let source = source.filter(|index| origin.sources[*index].path == path || as_left(index));
        if let Some(index) = source {
            content.identify_cubes(call, &origin.sources[index]).await?;
        }
        let bytes = content.bytes(origin, source.map(|index| &origin.sources[index]))?;

        let same = |existing: &Vec<u8>| {
            *existing == bytes || (role == Some(Role::Texture) && same_picture(existing, &bytes))
        };
        let unedited = exists && source.is_some_and(|index| origin.sources[index].sha256 == sha256(&bytes));
        let unchanged = self.skip_unchanged && (unedited || existing.as_ref().is_some_and(same));
        if exists && !unchanged && source.is_some_and(|index| !as_left(&index)) {
            let repair = match role {
                Some(Role::Texture) => {
                    "To replace it all the same, write the texture there with manage_texture."
                }
                _ => "Open it again and repeat the edits, or export to another path.",
            };
            let message =
                format!("{path} changed on disk since it was opened, so nothing was written. {repair}");
            return Err(Error::new(ErrorCode::FileExists, message)
                .with(json!({"path": path, "reason": "changed_on_disk"})));
        }
        // Nobody could say what replacing it would lose, and a whole export does not name each file it replaces.
        let is_foreign_text =
            self.skip_unchanged && source.is_none() && role.is_some_and(|role| role != Role::Texture);
        let content = existing.as_deref().filter(|bytes| is_foreign_text && !bytes.trim_ascii().is_empty());
        if let Some(Err(fault)) = content.map(parse_json) {
            let cause = fault.in_file(&path).message;
            let message =
                format!("{cause} Nothing was written. Mend or delete that file, and open the model again.");
            return Err(Error::new(ErrorCode::FileExists, message)
                .with(json!({"path": path, "reason": "unreadable"})));
        }
        Ok(Planned { path, bytes, existing, source, role, unchanged })
    }
}

/// Keys of the files that the project came from, which this file lacks.
fn not_carried_over(origin: &Origin, file: &Planned) -> Option<Vec<String>> {
    let others = origin
        .sources
        .iter()
        .filter(|source| source.path != file.path && file.role.is_some_and(|role| role.is(source.role)));
    Some(shortened(others.flat_map(|source| source.dropped.clone()))).filter(|keys| !keys.is_empty())
}

/// A unified diff, cut to `budget` bytes. None for a picture.
fn diff(file: &Planned, budget: usize) -> Option<String> {
    let old = str::from_utf8(file.existing.as_deref().unwrap_or_default()).ok()?;
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, str::from_utf8(&file.bytes).ok()?);
    let mut diff = diff.unified_diff().context_radius(2).to_string();
    if diff.len() > budget {
        let end = diff.floor_char_boundary(budget);
        diff.replace_range(end.., &format!("… ({} more bytes)", diff.len() - end));
    }
    Some(diff)
}
