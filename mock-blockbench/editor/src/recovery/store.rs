//! The folder of recovery copies. A mock locks the copies of its open projects, and a lock ends with its process.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bbmcp_protocol::limits::{MAX_RECOVERY_BYTES, MAX_RECOVERY_COPIES};
use bbmcp_protocol::sha256;
use tempfile::TempDir;

const WHOLE: &str = "jsonl";
/// Until its first two lines are written.
const PARTIAL: &str = "partial";
/// Of all owners together.
const MOST_FILES: usize = 1024;

pub struct Store {
    folder: PathBuf,
    /// Starts the names of this owner's files.
    prefix: String,
    _temporary: Option<TempDir>,
}

impl Store {
    pub fn new(folder: PathBuf, owner: &str) -> Self {
        Self { folder, prefix: format!("{}-", &sha256(owner)[..16]), _temporary: None }
    }

    pub fn temporary() -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let store = Self::new(folder.path().into(), "");
        Ok(Self { _temporary: Some(folder), ..store })
    }

    /// A new, locked file that begins with `content`, and that no other mock sees before it does.
    pub fn add(&self, content: &str) -> io::Result<(PathBuf, File)> {
        let mut folders = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders.recursive(true).create(&self.folder)?;
        let suffix = format!(".{PARTIAL}");
        let mut new = tempfile::Builder::new()
            .prefix(&self.prefix)
            .rand_bytes(12)
            .suffix(&suffix)
            .tempfile_in(&self.folder)?;
        new.as_file().lock()?;
        new.write_all(content.as_bytes())?;
        // The system's own stamp is too coarse to order copies by.
        new.as_file().set_modified(SystemTime::now())?;
        let path = new.path().with_extension(WHOLE);
        Ok((path.clone(), new.persist(path)?))
    }

    /// This owner's copies that no mock is using, newest first. Each is locked for as long as its file is held.
    pub fn unused(&self) -> impl Iterator<Item = (PathBuf, File)> {
        let paths = self.newest_first().into_iter().map(|(path, _)| path);
        paths.filter(|path| self.owns(path)).filter_map(|path| lock(&path).map(|file| (path, file)))
    }

    /// Removes the oldest unused files beyond the limits.
    pub fn trim(&self) {
        let (mut own, mut bytes) = (0, 0);
        for (index, (path, size)) in self.newest_first().into_iter().enumerate() {
            bytes += size;
            let is_spare = self.owns(&path) && own >= MAX_RECOVERY_COPIES;
            let is_due = is_spare || index > 0 && bytes > MAX_RECOVERY_BYTES.into() || index >= MOST_FILES;
            if (is_due || self.owns(&path)) && lock(&path).is_some() {
                own += u32::from(self.owns(&path));
                if is_due {
                    let _ = fs::remove_file(path);
                }
            }
        }
    }

    fn owns(&self, path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension == WHOLE)
            && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&self.prefix))
    }

    /// With their sizes. Files of other names are left alone.
    fn newest_first(&self) -> Vec<(PathBuf, u64)> {
        let is_copy = |name: &str| {
            let parts = name.split_once('-').and_then(|(owner, rest)| Some((owner, rest.split_once('.')?.1)));
            parts.is_some_and(|(owner, extension)| {
                owner.len() == 16
                    && owner.bytes().all(|byte| byte.is_ascii_hexdigit())
                    && [WHOLE, PARTIAL].contains(&extension)
            })
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let copies = entries.filter(|entry| is_copy(&entry.file_name().to_string_lossy()));
        let mut files: Vec<_> =
            copies.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?))).collect();
        files.sort_by_key(|(_, metadata)| Reverse(metadata.modified().ok()));
        files.into_iter().map(|(path, metadata)| (path, metadata.len())).collect()
    }
}

fn lock(path: &Path) -> Option<File> {
    File::open(path).ok().filter(|file| file.try_lock().is_ok())
}
