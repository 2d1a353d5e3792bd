//! Reading inside a granted directory.

mod batch;
#[cfg(test)]
mod tests;
mod write;

use std::collections::VecDeque;
use std::fs::{self, FileType};
use std::io::{self, ErrorKind};
use std::path::Path;

use bbmcp_protocol::limits::MAX_FILE_BYTES;
use bbmcp_protocol::{Entry, EntryKind, Error, ListFiles, Located};
use indexmap::IndexSet;

pub use write::{DiskFault, NewFile};

use crate::model::Image;
use crate::{paths, refuse};

pub struct Directory {
    root: String,
    unhidden: IndexSet<String>,
}

/// Node's name for the failure, which is what the plugin reports.
fn reason(cause: &io::Error) -> String {
    let name = match cause.kind() {
        ErrorKind::NotFound => "ENOENT",
        ErrorKind::PermissionDenied => "EACCES",
        ErrorKind::AlreadyExists => "EEXIST",
        ErrorKind::NotADirectory => "ENOTDIR",
        ErrorKind::IsADirectory => "EISDIR",
        ErrorKind::InvalidFilename => "ENAMETOOLONG",
        ErrorKind::ResourceBusy => "EBUSY",
        ErrorKind::StorageFull => "ENOSPC",
        ErrorKind::ReadOnlyFilesystem => "EROFS",
        _ => return cause.to_string(),
    };
    name.to_owned()
}

/// Sockets, pipes and devices count as missing, as reading one could block for ever.
fn kind_of(kind: FileType) -> EntryKind {
    match (kind.is_dir(), kind.is_file()) {
        (true, _) => EntryKind::Directory,
        (_, true) => EntryKind::File,
        _ => EntryKind::Missing,
    }
}

fn kind_at(path: &str) -> EntryKind {
    fs::metadata(path).map_or(EntryKind::Missing, |found| kind_of(found.file_type()))
}

/// Each name with its own type, and not that of a link's target.
fn entries(folder: &str) -> Result<Vec<(String, FileType)>, Error> {
    let describe =
        |entry: fs::DirEntry| Ok((entry.file_name().to_string_lossy().into_owned(), entry.file_type()?));
    match fs::read_dir(folder).and_then(|entries| entries.map(|entry| describe(entry?)).collect()) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        listed => listed.map_err(|cause| refuse::unreadable(folder, &reason(&cause))),
    }
}

/// The types of what is `listed` under this name, however spelled. `None` for what exists yet is not listed: an
/// alias, such as a Windows short name, which may stand for a link or for `.git`.
fn namesakes(
    folder: &str,
    name: &str,
    listed: Vec<(String, FileType)>,
) -> Result<Option<Vec<FileType>>, Error> {
    let wanted = paths::folded(name);
    let among = |listed: Vec<(String, FileType)>| {
        Vec::from_iter(
            listed.into_iter().filter(|(name, _)| paths::folded(name) == wanted).map(|(_, kind)| kind),
        )
    };
    let is_unlisted = |kinds: &[FileType]| kinds.is_empty() && Path::new(folder).join(name).exists();
    let kinds = among(listed);
    if !is_unlisted(&kinds) {
        return Ok(Some(kinds));
    }
    // Or it was made after the listing.
    Ok(Some(among(entries(folder)?)).filter(|kinds| !is_unlisted(kinds)))
}

impl Directory {
    pub fn new(root: String, unhidden: IndexSet<String>) -> Self {
        Self { root, unhidden }
    }

    /// The absolute path, if it lies in the directory, behind no symlink and no hidden name. No batch is then
    /// half done in the root or on the way to it.
    pub fn confine(&self, given: &str) -> Result<String, Error> {
        let (path, journals) = self.walk_to(given)?;
        journals.iter().try_for_each(|journal| batch::settle(self, journal))?;
        Ok(path)
    }

    /// The confined path, and the journals that lie on the way.
    fn walk_to(&self, given: &str) -> Result<(String, Vec<String>), Error> {
        let path = self.spell(given)?;
        let (mut reached, mut journals) = (self.root.clone(), Vec::new());
        let mut segments = path[self.root.len()..].split('/').skip(1).peekable();
        loop {
            let listed = entries(&reached)?;
            let files = listed.iter().filter(|(name, kind)| kind.is_file() && batch::is_journal(name));
            journals.extend(files.map(|(name, _)| format!("{reached}/{name}")));
            let Some(segment) = segments.next() else { break };
            let kinds = namesakes(&reached, segment, listed)?
                .filter(|kinds| !kinds.iter().any(FileType::is_symlink))
                .ok_or_else(|| refuse::symlink(&path))?;
            if segments.peek().is_none() || !kinds.iter().any(FileType::is_dir) {
                break;
            }
            reached = format!("{reached}/{segment}");
        }
        Ok((path, journals))
    }

    /// The absolute path, if its text allows it.
    fn spell(&self, given: &str) -> Result<String, Error> {
        if given.trim().is_empty() {
            return Err(refuse::empty_path());
        }
        let path = paths::resolve(&self.root, &paths::from_git_bash(given));
        let below = path.strip_prefix(&self.root).filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let segments = below.ok_or_else(|| refuse::outside_scope(&path))?.split('/').skip(1);
        if segments.clone().any(paths::is_reserved) {
            Err(refuse::reserved_name(&path))
        } else if segments.clone().any(|name| name.ends_with(['.', ' '])) {
            Err(refuse::dropped_ending(&path))
        } else if self.is_hidden(&path) {
            Err(refuse::hidden(&path))
        } else {
            Ok(path)
        }
    }

    fn is_hidden(&self, path: &str) -> bool {
        let is_approved =
            |hidden: &Path| self.unhidden.iter().any(|named| Path::new(named).starts_with(hidden));
        let below_root =
            Path::new(path).ancestors().take_while(|step| step.as_os_str().len() > self.root.len());
        below_root
            .filter(|step| step.file_name().is_some_and(|name| paths::is_hidden(&name.to_string_lossy())))
            .any(|hidden| !is_approved(hidden))
    }

    pub fn locate(&self, given: &str) -> Located {
        self.confine(given).map_or_else(Located::Refused, |path| {
            Located::Entry(Entry { kind: kind_at(&path), path: path.into() })
        })
    }

    pub fn read(&self, given: &str, limit: u32) -> Result<(String, Vec<u8>), Error> {
        let path = self.confine(given)?;
        let size = fs::metadata(&path)
            .ok()
            .filter(fs::Metadata::is_file)
            .ok_or_else(|| refuse::no_file(&path))?
            .len();
        if size > limit.into() {
            return Err(refuse::file_too_large(&path, size, limit));
        }
        let content = fs::read(&path).map_err(|cause| refuse::unreadable(&path, &reason(&cause)))?;
        Ok((path, content))
    }

    /// A file that is absent or no PNG is no error, but has no image.
    pub fn read_image(&self, given: &str) -> Result<(String, Option<Image>), Error> {
        let path = self.confine(given)?;
        let image = self.read(&path, MAX_FILE_BYTES).ok().and_then(|(_, content)| Image::decode(content));
        Ok((path, image))
    }

    pub fn list(&self, request: &ListFiles) -> Result<Vec<Entry>, Error> {
        let start = self.confine(&request.path)?;
        if kind_at(&start) != EntryKind::Directory {
            return Err(refuse::no_directory(&start));
        }
        let (mut listed, mut folders) = (Vec::new(), VecDeque::from([(start, 1)]));
        while let Some((folder, depth)) = folders.pop_front() {
            let mut entries = entries(&folder)?;
            entries.retain(|(name, kind)| kind_of(*kind) != EntryKind::Missing && !paths::is_hidden(name));
            entries.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
            for (name, kind) in entries {
                if listed.len() >= request.max_entries as usize {
                    return Ok(listed);
                }
                let path = format!("{folder}/{name}");
                if kind.is_dir() && depth < request.depth {
                    folders.push_back((path.clone(), depth + 1));
                }
                listed.push(Entry { path: path.into(), kind: kind_of(kind) });
            }
        }
        Ok(listed)
    }
}
