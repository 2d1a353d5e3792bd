//! With the adapter in WSL and Blockbench on Windows, paths change their spelling as they cross the wire, so
//! clients and tools see only Linux paths.

use std::{env, fs, process::Command, sync::LazyLock};

use bbmcp_link::Link;
use bbmcp_protocol::{Error, raw};
use serde_json::{Value, value::RawValue};

use crate::Result;

/// A Linux folder and what Windows calls it, both with `/` and no `/` at the end.
struct Mount {
    linux: String,
    windows: String,
}

pub(crate) struct Wsl {
    /// The deepest first, and last the distribution's own root.
    mounts: Vec<Mount>,
}

impl Wsl {
    /// `None` unless the editor is on Windows and we are in WSL.
    pub fn between(link: &Link) -> Option<&'static Self> {
        static HERE: LazyLock<Option<Wsl>> = LazyLock::new(|| {
            // Some clients pass on few variables, so ask first.
            let asked = Command::new("wslpath").args(["-w", "/"]).output().ok();
            let asked = asked
                .filter(|output| output.status.success())
                .and_then(|output| String::from_utf8(output.stdout).ok());
            let share =
                asked.or_else(|| Some(format!("//wsl.localhost/{}", env::var("WSL_DISTRO_NAME").ok()?)))?;
            Some(Wsl::new(share.trim(), &fs::read_to_string("/proc/mounts").unwrap_or_default()))
        });
        if cfg!(target_os = "linux") && link.status().editor?.windows { HERE.as_ref() } else { None }
    }

    /// `share` is where Windows finds this distribution, and `mount_table` the text of `/proc/mounts`.
    fn new(share: &str, mount_table: &str) -> Self {
        let mut mounts: Vec<_> = mount_table.lines().filter_map(windows_mount).collect();
        mounts.sort_by_key(|mount| std::cmp::Reverse(mount.linux.len()));
        let share = with_slashes(share);
        let alias = share.replacen("//wsl.localhost/", "//wsl$/", 1);
        mounts.extend([share, alias].map(|windows| Mount { linux: String::new(), windows }));
        Self { mounts }
    }

    pub fn outgoing(&self, command: &RawValue) -> Box<RawValue> {
        respell_raw(command, &|path| self.to_windows(path))
    }

    pub fn incoming(&self, outcome: Result<Box<RawValue>>) -> Result<Box<RawValue>> {
        let to_linux = |path: &str| self.to_linux(path);
        outcome.map(|answer| respell_raw(&answer, &to_linux)).map_err(|mut error| {
            error.details.iter_mut().for_each(|details| respell(details, false, &to_linux));
            let in_text = |text: String, mount: &Mount| {
                text.replace(&format!("{}/", mount.windows), &format!("{}/", mount.linux))
            };
            Error { message: self.mounts.iter().fold(error.message, in_text), ..error }
        })
    }

    /// `None` for a relative path, and for one already in Windows' spelling.
    fn to_windows(&self, path: &str) -> Option<String> {
        let rooted = path.trim().strip_prefix('/').filter(|rest| !rest.starts_with(['/', '\\']))?;
        // `..` may lead from one mount into another, so it is resolved here.
        let mut segments = vec![""];
        for segment in rooted.split(['/', '\\']) {
            match segment {
                "" | "." => {}
                ".." => segments.truncate((segments.len() - 1).max(1)),
                name => segments.push(name),
            }
        }
        let path = segments.join("/");
        self.mounts.iter().find_map(|mount| join(&mount.windows, path.strip_prefix(&mount.linux)?))
    }

    /// `None` for a path that WSL cannot reach.
    fn to_linux(&self, path: &str) -> Option<String> {
        let path = with_slashes(path);
        self.mounts.iter().find_map(|mount| {
            let (head, rest) = path.split_at_checked(mount.windows.len())?;
            head.eq_ignore_ascii_case(&mount.windows).then(|| join(&mount.linux, rest))?
        })
    }
}

/// `None` if `rest` starts in the middle of a name.
fn join(folder: &str, rest: &str) -> Option<String> {
    match rest {
        // Roots keep their slash: `C:` alone means that drive's current folder.
        "" if folder.is_empty() || folder.ends_with(':') => Some(format!("{folder}/")),
        _ => (rest.is_empty() || rest.starts_with('/')).then(|| format!("{folder}{rest}")),
    }
}

fn with_slashes(windows_path: &str) -> String {
    windows_path.replace('\\', "/").trim_end_matches('/').to_owned()
}

/// A line of `/proc/mounts`, if it mounts a drive or share of Windows. WSL 1 names that as the source, and
/// WSL 2 among the options.
fn windows_mount(line: &str) -> Option<Mount> {
    let [source, target, kind, options, ..] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
    let drvfs_options = options.split_once("aname=drvfs;").map(|(_, options)| options);
    let windows = match drvfs_options {
        Some(options) => options.split([';', ',']).find_map(|option| option.strip_prefix("path="))?,
        None => (kind == "drvfs").then_some(source)?,
    };
    let unescape = |field: &str| field.replace(r"\040", " ").replace(r"\134", r"\");
    let windows = with_slashes(&unescape(windows));
    let windows = windows.strip_prefix("UNC/").map_or_else(|| windows.clone(), |share| format!("//{share}"));
    Some(Mount { linux: unescape(target), windows })
}

fn respell_raw(text: &RawValue, convert: &impl Fn(&str) -> Option<String>) -> Box<RawValue> {
    let Ok(mut value) = serde_json::from_str(text.get()) else { return text.to_owned() };
    respell(&mut value, false, convert);
    raw(&value)
}

/// On the wire, every path is under a key `path`, `paths` or `…_path`.
fn respell(value: &mut Value, is_path: bool, convert: &impl Fn(&str) -> Option<String>) {
    match value {
        Value::String(path) if is_path => *path = convert(path).unwrap_or_else(|| std::mem::take(path)),
        Value::Array(items) => items.iter_mut().for_each(|item| respell(item, is_path, convert)),
        Value::Object(members) => members.iter_mut().for_each(|(key, member)| {
            respell(member, key == "path" || key == "paths" || key.ends_with("_path"), convert);
        }),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use bbmcp_protocol::ErrorCode;
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    const MOUNTS: &str = r"/dev/sdc / ext4 rw,relatime 0 0
drivers /usr/lib/wsl/drivers 9p ro,dirsync,aname=drivers;fmask=222,mmap 0 0
C:\134 /mnt/c 9p rw,noatime,dirsync,aname=drvfs;path=C:\;uid=1000;symlinkroot=/mnt/,mmap 0 0
D: /win/my\040disk drvfs rw,noatime,uid=1000 0 0
drvfs /mnt/c/nas 9p rw,aname=drvfs;path=UNC\nas\mods;symlinkroot=/mnt/ 0 0
";

    fn wsl() -> Wsl {
        Wsl::new(r"\\wsl.localhost\Ubuntu\", MOUNTS)
    }

    #[rstest]
    #[case("/mnt/c/Users/Zoë/mod", "C:/Users/Zoë/mod")]
    #[case("/mnt/c", "C:/")]
    #[case("/win/my disk/a.png", "D:/a.png")]
    #[case("/mnt/c/nas/a.png", "//nas/mods/a.png")]
    #[case("/home/zoë/mod", "//wsl.localhost/Ubuntu/home/zoë/mod")]
    #[case("/mnt/cache/a", "//wsl.localhost/Ubuntu/mnt/cache/a")]
    #[case("/", "//wsl.localhost/Ubuntu")]
    fn a_path_comes_back_as_it_went(#[case] linux: &str, #[case] windows: &str) {
        assert_eq!(wsl().to_windows(linux).as_deref(), Some(windows));
        assert_eq!(wsl().to_linux(windows).as_deref(), Some(linux));
    }

    #[rstest]
    #[case(" /mnt/c//a/./b/ ", Some("C:/a/b"))]
    #[case("/mnt/c/../../../etc", Some("//wsl.localhost/Ubuntu/etc"))]
    #[case("models/a.json", None)]
    #[case(r"C:\a", None)]
    #[case("//nas/mods/a", None)]
    fn other_spellings_from_a_client(#[case] path: &str, #[case] windows: Option<&str>) {
        assert_eq!(wsl().to_windows(path).as_deref(), windows);
    }

    #[rstest]
    #[case(r"c:\a\b.png", Some("/mnt/c/a/b.png"))]
    #[case(r"\\wsl$\ubuntu\home", Some("/home"))]
    #[case("//wsl.localhost/Ubuntu-24.04/home", None)]
    #[case("E:/unmounted", None)]
    #[case("aé", None)]
    fn other_spellings_from_blockbench(#[case] path: &str, #[case] linux: Option<&str>) {
        assert_eq!(wsl().to_linux(path).as_deref(), linux);
    }

    #[test]
    fn only_paths_are_respelled() {
        let message = |path: &str| json!({ "locate": { "paths": [path, "b"], "name": "/mnt/c/a", "x": [{ "save_path": path }] } });
        let (linux, windows) = (raw(&message("/mnt/c/a")), raw(&message("C:/a")));
        assert_eq!(wsl().outgoing(&linux).get(), windows.get());
        assert_eq!(wsl().incoming(Ok(windows)).unwrap().get(), linux.get());
    }

    #[test]
    fn errors_speak_of_linux_paths() {
        let error = |path: &str, scope: &str| {
            Error::new(ErrorCode::PathOutsideScope, format!("{path} is outside {scope}."))
                .with(json!({ "path": path }))
        };
        let from_windows = error("C:/a", "//wsl.localhost/Ubuntu/home/mod");
        assert_eq!(wsl().incoming(Err(from_windows)).unwrap_err(), error("/mnt/c/a", "/home/mod"));
    }
}
