//! Replacing a file so that no reader ever sees half of it.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    Owner,
    /// Whoever could read the file before, or can read any new file.
    Usual,
}

/// Makes missing folders, and writes through a symlink, as people keep their dotfiles behind those.
pub fn replace(path: &Path, content: &str, readers: Readers) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // Of these two, the first has mode 0600 and the second follows the umask.
    let mut draft = match readers {
        Readers::Owner => tempfile::NamedTempFile::new_in(folder)?,
        Readers::Usual => tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?,
    };
    if let (Readers::Usual, Ok(old)) = (readers, fs::metadata(&path)) {
        if old.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(content.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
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
