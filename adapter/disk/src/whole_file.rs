//! Replacing a file so that no reader ever sees half of it.

use std::{
    fs,
    io::{self, Write},
    path::{self, Path},
};

use tempfile::TempPath;

use crate::patiently;

#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    Owner,
    /// Whoever could read the file before, or can read any new file.
    Usual,
}

/// Makes missing folders, and writes through a symlink, as people keep their dotfiles behind those.
pub fn replace(path: &Path, content: impl AsRef<[u8]>, readers: Readers) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| path::absolute(path))?;
    let draft = draft_for(&path, content.as_ref(), readers)?;
    patiently(|| fs::rename(&draft, &path))
}

/// As `replace`, but fails if there is a file, however lately it was made.
pub fn create(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    let mut draft = Some(draft_for(&path::absolute(path)?, content.as_ref(), Readers::Usual)?);
    patiently(|| {
        let placed = draft.take().ok_or(io::ErrorKind::NotFound)?.persist_noclobber(path);
        placed.map_err(|failure| {
            draft = Some(failure.path);
            failure.error
        })
    })
}

/// A hidden file beside `path`, which is removed when dropped.
fn draft_for(path: &Path, content: &[u8], readers: Readers) -> io::Result<TempPath> {
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // Of these two, the first has mode 0600 and the second follows the umask.
    let mut draft = match readers {
        Readers::Owner => tempfile::NamedTempFile::new_in(folder)?,
        Readers::Usual => tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?,
    };
    if let (Readers::Usual, Ok(old)) = (readers, fs::metadata(path)) {
        if old.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    Ok(draft.into_temp_path())
}

/// A missing file is `None`.
pub fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => text.map(Some),
    }
}

/// Windows has no mode bits, and keeps a user's folders private by itself.
pub fn others_have_access(path: &Path) -> bool {
    #[cfg(unix)]
    let mode = |metadata: fs::Metadata| std::os::unix::fs::MetadataExt::mode(&metadata);
    #[cfg(not(unix))]
    let mode = |_| 0;
    fs::metadata(path).is_ok_and(|metadata| mode(metadata) & 0o077 != 0)
}
