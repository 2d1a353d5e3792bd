//! Whether Blockbench is running. If so it may hold unsaved work, and a second start would only wake it.

use std::{fs, path::Path};

use bbmcp_devtools::retry;

use super::{CLOSE_LIMIT, Target};
use crate::process::Program;

/// Linux cuts a process's name to this.
const NAME_BYTES: usize = 15;

pub async fn ensure_closed(target: Target, executable: &Path) -> Result<(), String> {
    let running = match target {
        Target::Linux => {
            let name = executable.file_name().unwrap_or_default().as_encoded_bytes();
            let mut processes = fs::read_dir("/proc").into_iter().flatten().flatten();
            processes.any(|process| {
                fs::read(process.path().join("stat")).is_ok_and(|stat| is_alive_as(&stat, name))
            })
        }
        Target::Windows | Target::WindowsFromWsl => {
            let arguments = ["/FI", "IMAGENAME eq Blockbench.exe", "/FO", "CSV", "/NH"];
            lists_blockbench(&Program::new("tasklist.exe", arguments).output().await?)
        }
    };
    if running { Err("Blockbench is running. Save your work and close it first.".into()) } else { Ok(()) }
}

/// Gives a Blockbench that is closing time to go. If it lingers, setup's last check says that no plugin connects.
pub async fn await_exit(target: Target, executable: &Path) {
    let _ = retry(CLOSE_LIMIT, || ensure_closed(target, executable)).await;
}

/// Reads `/proc/<pid>/stat`, which opens with `<pid> (<name>) <state>`.
fn is_alive_as(stat: &[u8], name: &[u8]) -> bool {
    let opening = [b"(", &name[..name.len().min(NAME_BYTES)], b") "].concat();
    let after_pid = stat.splitn(2, |byte| *byte == b' ').nth(1).unwrap_or_default();
    after_pid.strip_prefix(opening.as_slice()).is_some_and(|state| !state.starts_with(b"Z"))
}

/// Without a match, `tasklist` prints a sentence in the user's language.
fn lists_blockbench(listing: &str) -> bool {
    listing.to_ascii_lowercase().contains("\"blockbench.exe\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn linux_processes_match_by_their_cut_name() {
        assert!(is_alive_as(b"7 (Blockbench_5.1.) S 1 7", b"Blockbench_5.1.5.AppImage"));
        assert!(!is_alive_as(b"7 (blockbench-mcp) S 1 7", b"blockbench"));
        assert!(!is_alive_as(b"7 (blockbench) Z 1 7", b"blockbench"));
    }

    #[test]
    fn windows_processes_match_in_any_language() {
        assert!(lists_blockbench("\"Blockbench.exe\",\"812\",\"Console\",\"1\",\"96.000 K\"\r\n"));
        assert!(!lists_blockbench("INFORMATION: Es werden keine Aufgaben ausgeführt.\r\n"));
    }
}
