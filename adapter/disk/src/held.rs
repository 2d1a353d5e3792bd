//! On Windows, a file cannot be renamed or removed while a virus scanner or an indexer has it open.

use std::{
    io::{self, ErrorKind},
    thread,
    time::{Duration, Instant},
};

const HELD_LIMIT: Duration = Duration::from_secs(2);
pub const POLL: Duration = Duration::from_millis(20);

/// WSL passes Windows' refusal on, so this does not depend on the system.
fn may_be_held(cause: &io::Error) -> bool {
    const SHARING_OR_LOCK_VIOLATION: [i32; 2] = [32, 33];
    matches!(cause.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
        || cfg!(windows) && cause.raw_os_error().is_some_and(|code| SHARING_OR_LOCK_VIOLATION.contains(&code))
}

/// Renames or removes a file, and tries again for as long as it may only be held.
pub fn patiently<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let start = Instant::now();
    loop {
        match change() {
            Err(cause) if may_be_held(&cause) && start.elapsed() < HELD_LIMIT => thread::sleep(POLL),
            outcome => return outcome,
        }
    }
}

/// The same, where another process may have got there first.
pub fn unless_gone(change: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    patiently(change).or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_held_file_is_tried_again() {
        let mut outcomes =
            [ErrorKind::PermissionDenied, ErrorKind::ResourceBusy, ErrorKind::StorageFull].into_iter();
        let outcome = patiently(|| outcomes.next().map_or(Ok(()), |kind| Err(kind.into())));
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::StorageFull);
    }

    #[cfg(windows)]
    #[test]
    fn a_rename_succeeds_once_the_file_is_let_go() {
        use std::{fs, os::windows::fs::OpenOptionsExt};

        let folder = tempfile::tempdir().unwrap();
        let [new, old] = ["new", "old"].map(|name| folder.path().join(name));
        [&new, &old].iter().for_each(|path| fs::write(path, "").unwrap());
        let hold = |path| fs::File::options().read(true).share_mode(0).open(path).unwrap();
        let mut scanners = vec![hold(&old), hold(&new)];
        patiently(|| fs::rename(&new, &old).inspect_err(|_| drop(scanners.pop()))).unwrap();
        assert!(scanners.is_empty() && !new.exists());
    }
}
