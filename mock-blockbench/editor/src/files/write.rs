//! Writing inside a granted directory: every file of a batch, or none.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use bbmcp_protocol::limits::MAX_FILE_BYTES;
use bbmcp_protocol::{EntryKind, Error, FileWrite, WriteStatus, Written, sha256};
use serde_json::json;

use super::{Directory, kind_at, reason};
use crate::{paths, refuse};

pub struct NewFile {
    /// Confined.
    pub path: String,
    pub content: Vec<u8>,
}

/// Makes the disk fail partway through the file that follows `after_files` whole ones.
#[derive(Clone, Copy)]
pub struct DiskFault {
    pub after_files: usize,
    pub kind: ErrorKind,
}

impl NewFile {
    pub fn outcome(&self) -> Written {
        let status =
            if Path::new(&self.path).exists() { WriteStatus::Overwritten } else { WriteStatus::Created };
        Written { path: self.path.as_str().into(), status, bytes: self.content.len() as u64 }
    }
}

impl Directory {
    /// Confines each destination, or fails with everything that stands in the way.
    pub fn preflight(&self, files: &[FileWrite]) -> Result<Vec<NewFile>, Error> {
        let mut seen = HashSet::new();
        let (mut cleared, mut blockers, mut last) = (Vec::new(), Vec::new(), None);
        for file in files {
            match self.clear(file, &mut seen) {
                Ok(path) => cleared.push(NewFile { path, content: file.content.decode()? }),
                Err(error) => {
                    blockers.push(
                        json!({"path": error.detail("path"), "code": error.code, "message": error.message}),
                    );
                    last = Some(error);
                }
            }
        }
        match last {
            None => Ok(cleared),
            Some(error) if files.len() == 1 => {
                Err(error.with(json!({"path": blockers[0]["path"], "blockers": blockers})))
            }
            Some(_) => Err(refuse::batch_blocked(&blockers)),
        }
    }

    fn clear(&self, file: &FileWrite, seen: &mut HashSet<String>) -> Result<String, Error> {
        let path = self.confine(&file.path)?;
        let differs = |expected: &String| {
            let content = self.read(&path, MAX_FILE_BYTES);
            kind_at(&path) == EntryKind::File
                && !content.is_ok_and(|(_, content)| sha256(content) == *expected)
        };
        if !seen.insert(paths::folded(&path)) {
            Err(refuse::repeated_destination(&path))
        } else if file.expected_sha256.as_ref().is_some_and(differs) {
            Err(refuse::file_changed(&path))
        } else if !file.overwrite && Path::new(&path).exists() {
            Err(refuse::file_exists(&path))
        } else {
            Ok(path)
        }
    }
}

/// One thing that a batch has done.
enum Done {
    Folder(PathBuf),
    File { path: String, former: Option<Vec<u8>> },
}

/// Replaces each file atomically, and on a failure puts back what it had replaced.
pub fn commit(files: &[NewFile], fault: Option<DiskFault>) -> Result<Vec<Written>, Error> {
    let (mut written, mut done) = (Vec::new(), Vec::new());
    for file in files {
        let fault = fault.filter(|fault| fault.after_files == written.len()).map(|fault| fault.kind);
        written.push(file.outcome());
        if let Err(cause) = write(file, fault, &mut done) {
            let mut stuck: Vec<_> = done.into_iter().rev().filter_map(put_back).collect();
            stuck.reverse();
            return Err(refuse::write_failed(&file.path, &reason(&cause), &stuck));
        }
    }
    Ok(written)
}

fn write(
    NewFile { path, content }: &NewFile,
    fault: Option<ErrorKind>,
    done: &mut Vec<Done>,
) -> io::Result<()> {
    let former = match kind_at(path) {
        EntryKind::Directory => return Err(ErrorKind::IsADirectory.into()),
        EntryKind::File => Some(fs::read(path)?),
        EntryKind::Missing => None,
    };
    let missing: Vec<_> = Path::new(path).ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        done.push(Done::Folder(folder.to_owned()));
    }
    replace(path, content, fault)?;
    done.push(Done::File { path: path.clone(), former });
    Ok(())
}

/// Readers see the old content or the new, never a part. The file keeps its permissions.
fn replace(path: &str, content: &[u8], fault: Option<ErrorKind>) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    let mut draft = builder
        .prefix(".mcp-")
        .suffix(".tmp")
        .make_in(paths::folder(path), |draft| fs::File::create_new(draft))?;
    draft.write_all(content)?;
    if let Some(kind) = fault {
        return Err(kind.into());
    }
    if let Ok(former) = fs::metadata(path) {
        draft.as_file().set_permissions(former.permissions())?;
    }
    Ok(draft.into_temp_path().persist(path)?)
}

/// Answers the path of a file that could not be put back.
fn put_back(done: Done) -> Option<String> {
    match done {
        Done::Folder(folder) => fs::remove_dir(folder).ok().and(None),
        Done::File { path, former: Some(former) } => replace(&path, &former, None).is_err().then_some(path),
        Done::File { path, former: None } => fs::remove_file(&path).is_err().then_some(path),
    }
}
