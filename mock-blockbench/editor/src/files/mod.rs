//! Reading inside a granted directory.

mod write;

use std::collections::VecDeque;
use std::fs::{self, FileType};
use std::io::{self, ErrorKind};
use std::path::Path;

use bbmcp_protocol::limits::MAX_FILE_BYTES;
use bbmcp_protocol::{Entry, EntryKind, Error, ListFiles, Located};

pub use write::{DiskFault, NewFile, commit};

use crate::model::Image;
use crate::{paths, refuse};

pub struct Directory {
    root: String,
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

impl Directory {
    pub fn new(root: String) -> Self {
        Self { root }
    }

    /// The absolute path, if it lies in the directory and behind no symlink.
    pub fn confine(&self, given: &str) -> Result<String, Error> {
        if given.trim().is_empty() {
            return Err(refuse::empty_path());
        }
        let path = paths::resolve(&self.root, given);
        let below = path.strip_prefix(&self.root).filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let segments = below.ok_or_else(|| refuse::outside_scope(&path))?.split('/').skip(1);
        if segments.clone().any(paths::is_reserved) {
            return Err(refuse::reserved_name(&path));
        }
        let mut reached = self.root.clone();
        for segment in segments {
            let (mut namesakes, wanted) = (entries(&reached)?, paths::folded(segment));
            namesakes.retain(|(name, _)| paths::folded(name) == wanted);
            reached = format!("{reached}/{segment}");
            // What exists yet is not listed is an alias, such as a Windows short name, and may stand for a link.
            let is_alias = namesakes.is_empty() && Path::new(&reached).exists();
            if is_alias || namesakes.iter().any(|(_, kind)| kind.is_symlink()) {
                return Err(refuse::symlink(&path));
            }
            if !namesakes.iter().any(|(_, kind)| kind.is_dir()) {
                break;
            }
        }
        Ok(path)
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
            entries.retain(|(_, kind)| kind_of(*kind) != EntryKind::Missing);
            entries.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
            for (name, kind) in entries {
                if listed.len() >= request.max_entries as usize {
                    return Ok(listed);
                }
                let path = format!("{folder}/{name}");
                if kind.is_dir() && depth < request.depth && !name.starts_with('.') {
                    folders.push_back((path.clone(), depth + 1));
                }
                listed.push(Entry { path: path.into(), kind: kind_of(kind) });
            }
        }
        Ok(listed)
    }
}
