//! Files inside a granted directory.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bbmcp_protocol::{Entry, EntryKind, Error, ErrorCode, FileWrite, ListFiles, WriteStatus, Written};
use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::{Builder, TempPath};
use unicode_normalization::UnicodeNormalization;

use crate::paths;

pub struct Directory {
    root: String,
}

fn path_error(code: ErrorCode, message: String, path: &str) -> Error {
    Error::new(code, message).with(json!({"path": path}))
}

fn disk_error(path: &str, cause: &io::Error) -> Error {
    Error::new(ErrorCode::BlockbenchError, format!("Could not access {path}."))
        .with(json!({"path": path, "reason": cause.to_string()}))
}

fn is_device(segment: &str) -> bool {
    let stem = segment.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    matches!(
        stem.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    )
}

fn folded(name: &str) -> String {
    name.nfc().collect::<String>().to_lowercase()
}

/// Names in code-unit order, each with its own type and not that of a link's target.
fn entries(folder: &str) -> Result<Vec<(String, fs::FileType)>, Error> {
    let read = |entry: io::Result<fs::DirEntry>| {
        entry.and_then(|entry| Ok((entry.file_name().to_string_lossy().into_owned(), entry.file_type()?)))
    };
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(read).collect());
    let mut entries: Vec<_> = entries.map_err(|cause| disk_error(folder, &cause))?;
    entries.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
    Ok(entries)
}

impl Directory {
    pub fn new(root: String) -> Self {
        Self { root }
    }

    /// Confines a path, and says what lies there.
    pub fn locate(&self, given: &str) -> Result<Entry, Error> {
        if given.trim().is_empty() {
            return Err(path_error(ErrorCode::InvalidParams, "The path is empty.".into(), given));
        }
        let path = paths::resolve(&self.root, given).unwrap_or_default();
        let outside = || {
            path_error(
                ErrorCode::PathOutsideScope,
                format!("{path} is outside the approved directory."),
                &path,
            )
        };
        let segments = paths::below(&self.root, &path).ok_or_else(outside)?;
        if let Some(segment) = segments.iter().find(|segment| segment.contains(':') || is_device(segment)) {
            return Err(path_error(
                ErrorCode::InvalidParams,
                format!("{segment} is no portable file name."),
                &path,
            ));
        }
        let (mut folder, mut kind) = (self.root.clone(), EntryKind::Directory);
        for segment in segments {
            let entries = if kind == EntryKind::Directory { entries(&folder)? } else { Vec::new() };
            if entries.iter().any(|(name, kind)| kind.is_symlink() && folded(name) == folded(segment)) {
                return Err(outside());
            }
            folder = format!("{folder}/{segment}");
            kind = match fs::metadata(&folder) {
                Ok(found) if found.is_dir() => EntryKind::Directory,
                Ok(_) => EntryKind::File,
                Err(_) => EntryKind::Missing,
            };
        }
        Ok(Entry { path, kind })
    }

    pub fn read(&self, given: &str, limit: u32) -> Result<(String, Vec<u8>), Error> {
        let Entry { path, kind } = self.locate(given)?;
        match kind {
            EntryKind::Missing => {
                return Err(path_error(ErrorCode::NotFound, format!("{path} does not exist."), &path));
            }
            EntryKind::Directory => {
                return Err(path_error(ErrorCode::InvalidParams, format!("{path} is a directory."), &path));
            }
            EntryKind::File => {}
        }
        let size = fs::metadata(&path).map_err(|cause| disk_error(&path, &cause))?.len();
        if size > limit.into() {
            let message = format!("{path} has {size} bytes, over the limit of {limit}.");
            return Err(Error::new(ErrorCode::InvalidParams, message)
                .with(json!({"path": path, "size": size, "limit": limit})));
        }
        let content = fs::read(&path).map_err(|cause| disk_error(&path, &cause))?;
        Ok((path, content))
    }

    pub fn list(&self, request: &ListFiles) -> Result<Vec<Entry>, Error> {
        let Entry { path, kind } = self.locate(&request.path)?;
        if kind != EntryKind::Directory {
            return Err(path_error(ErrorCode::NotFound, format!("{path} is no directory."), &path));
        }
        let (mut listed, mut folders) = (Vec::new(), VecDeque::from([(path, 1)]));
        while let Some((folder, depth)) = folders.pop_front() {
            for (name, kind) in entries(&folder)?.into_iter().filter(|(_, kind)| !kind.is_symlink()) {
                if listed.len() >= request.max_entries as usize {
                    return Ok(listed);
                }
                let path = format!("{folder}/{name}");
                if kind.is_dir() && depth < request.depth && !name.starts_with('.') {
                    folders.push_back((path.clone(), depth + 1));
                }
                listed.push(Entry {
                    path,
                    kind: if kind.is_dir() { EntryKind::Directory } else { EntryKind::File },
                });
            }
        }
        Ok(listed)
    }

    /// What a write would do, or all that blocks it.
    pub fn plan(&self, files: &[FileWrite]) -> Result<Vec<(Written, Vec<u8>)>, Error> {
        let mut seen = HashSet::new();
        let (mut planned, mut blockers) = (Vec::new(), Vec::new());
        for file in files {
            match self.plan_one(file, &mut seen) {
                Ok(write) => planned.push(write),
                Err(error) => {
                    blockers.push((error.detail("path").cloned().unwrap_or(json!(file.path)), error))
                }
            }
        }
        let listed: Vec<_> = blockers
            .iter()
            .map(|(path, error)| json!({"path": path, "code": error.code, "message": error.message}))
            .collect();
        match blockers.pop() {
            None => Ok(planned),
            Some((path, error)) if files.len() == 1 => {
                Err(error.with(json!({"path": path, "blockers": listed})))
            }
            Some(_) => Err(Error::new(ErrorCode::PreflightFailed, "Nothing was written.")
                .with(json!({"blockers": listed}))),
        }
    }

    fn plan_one(&self, file: &FileWrite, seen: &mut HashSet<String>) -> Result<(Written, Vec<u8>), Error> {
        let Entry { path, kind } = self.locate(&file.path)?;
        let blocked = |code, why: &str| Err(path_error(code, format!("{path} {why}"), &path));
        let has_changed = |expected: &String| {
            fs::read(&path).is_ok_and(|content| hex::encode(Sha256::digest(content)) != *expected)
        };
        let status = match kind {
            _ if !seen.insert(folded(&path)) => {
                return blocked(ErrorCode::PreflightFailed, "is written twice.");
            }
            EntryKind::Missing => WriteStatus::Created,
            EntryKind::Directory => return blocked(ErrorCode::InvalidParams, "is a directory."),
            EntryKind::File if !file.overwrite => {
                return blocked(ErrorCode::FileExists, "exists. Pass overwrite.");
            }
            EntryKind::File if file.expected_sha256.as_ref().is_some_and(has_changed) => {
                return blocked(ErrorCode::FileExists, "has changed.");
            }
            EntryKind::File => WriteStatus::Overwritten,
        };
        let content = file.content.decode()?;
        Ok((Written { path, status, bytes: content.len() as u64 }, content))
    }
}

/// How to put back one thing that a batch has done.
enum Done {
    Folder(PathBuf),
    File(String, Option<Vec<u8>>),
}

/// Writes all that was planned, or puts back what it had changed.
pub fn write(planned: &[(Written, Vec<u8>)]) -> Result<(), Error> {
    let mut done = Vec::new();
    for (Written { path, status, .. }, content) in planned {
        let Err(cause) = write_one(path, *status, content, &mut done) else { continue };
        let completed: Vec<_> = done.into_iter().rev().filter_map(put_back).collect();
        let details = json!({"failed_path": path, "reason": cause.to_string(), "completed": completed});
        return Err(Error::new(ErrorCode::BlockbenchError, format!("Could not write {path}.")).with(details));
    }
    Ok(())
}

fn write_one(path: &str, status: WriteStatus, content: &[u8], done: &mut Vec<Done>) -> io::Result<()> {
    let missing: Vec<_> = Path::new(path).ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        done.push(Done::Folder(folder.to_owned()));
    }
    let former = (status == WriteStatus::Overwritten).then(|| fs::read(path)).transpose()?;
    replace(path, content)?;
    done.push(Done::File(path.to_owned(), former));
    Ok(())
}

/// Readers see the old content or the new, never a part.
fn replace(path: &str, content: &[u8]) -> io::Result<()> {
    let mut file = Builder::new().make_in(paths::folder(path), |draft| fs::File::create_new(draft))?;
    file.write_all(content)?;
    TempPath::persist(file.into_temp_path(), path).map_err(io::Error::from)
}

/// Answers the path of a file that could not be put back.
fn put_back(done: Done) -> Option<String> {
    match done {
        Done::Folder(folder) => fs::remove_dir(folder).ok().and(None),
        Done::File(path, Some(former)) => replace(&path, &former).is_err().then_some(path),
        Done::File(path, None) => fs::remove_file(&path).is_err().then_some(path),
    }
}
