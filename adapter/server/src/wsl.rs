//! With the adapter in WSL and Blockbench on Windows, paths change their spelling as they cross the wire, so
//! clients and tools see only Linux paths.

use std::{env, fs, process::Command, sync::LazyLock};

use bbmcp_link::Link;
use bbmcp_protocol::{Error, WirePath, raw};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;

use crate::Result;

/// An answer as it is, for an editor on this side of WSL.
pub fn decode<T: DeserializeOwned>(answer: &RawValue) -> Result<T> {
    serde_json::from_str(answer.get()).map_err(|cause| Error::wrong_shape(&cause))
}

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

    /// The command, with its paths spelled for Windows.
    pub fn outgoing(&'static self, command: &impl Serialize) -> Box<RawValue> {
        WirePath::respelling(|path| self.to_windows(path), || raw(command))
    }

    /// The answer or the error, with its paths spelled for Linux.
    pub fn incoming<T: DeserializeOwned>(&'static self, outcome: Result<Box<RawValue>>) -> Result<T> {
        let in_text = |text: String, mount: &Mount| {
            text.replace(&format!("{}/", mount.windows), &format!("{}/", mount.linux))
        };
        let read = || match outcome {
            Ok(answer) => decode(&answer),
            Err(error) => {
                let error: Error = decode(&raw(&error))?;
                Err(Error { message: self.mounts.iter().fold(error.message, in_text), ..error })
            }
        };
        WirePath::respelling(|path| self.to_linux(path), read)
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

#[cfg(test)]
mod tests {
    use bbmcp_protocol::{Command, Edit, ErrorCode, Located, OpenTab, Settings, Texture, TextureImage};
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    const MOUNTS: &str = r"/dev/sdc / ext4 rw,relatime 0 0
drivers /usr/lib/wsl/drivers 9p ro,dirsync,aname=drivers;fmask=222,mmap 0 0
C:\134 /mnt/c 9p rw,noatime,dirsync,aname=drvfs;path=C:\;uid=1000;symlinkroot=/mnt/,mmap 0 0
D: /win/my\040disk drvfs rw,noatime,uid=1000 0 0
drvfs /mnt/c/nas 9p rw,aname=drvfs;path=UNC\nas\mods;symlinkroot=/mnt/ 0 0
";

    fn wsl() -> &'static Wsl {
        static WSL: LazyLock<Wsl> = LazyLock::new(|| Wsl::new(r"\\wsl.localhost\Ubuntu\", MOUNTS));
        &WSL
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
    fn paths_are_told_by_their_type_and_not_by_their_key() {
        let edits = |path: &str| {
            let texture = Texture { name: "/mnt/c/a".into(), path: Some(path.into()), ..Texture::default() };
            let extra_keys = [("path", "/mnt/c/a"), ("other_path", "C:/a")];
            let extra_keys = extra_keys.map(|(key, text)| (key.to_owned(), json!(text))).into();
            let image = Some(TextureImage::File(path.into()));
            vec![Edit::PutTexture { texture, image }, Settings { extra_keys, ..Settings::default() }.into()]
        };
        assert_eq!(wsl().outgoing(&edits("/mnt/c/a")).get(), raw(&edits("C:/a")).get());
        assert_eq!(wsl().incoming(Ok(raw(&edits("C:/a")))), Ok(edits("/mnt/c/a")));
    }

    #[test]
    fn the_files_that_a_project_names_are_respelled() {
        let open = |path: &str| {
            let textures = json!([{ "path": path, "name": "/mnt/c/a" }, 1]);
            let project = json!({ "textures": textures, "animations": [{ "path": path }] });
            Command::from(OpenTab {
                uuid: "1".into(),
                path: path.into(),
                imported: false,
                project: Some(project),
            })
        };
        assert_eq!(wsl().outgoing(&open("/mnt/c/a")).get(), raw(&open("C:/a")).get());
    }

    #[test]
    fn errors_speak_of_linux_paths() {
        let error = |path: &str, scope: &str| {
            Error::new(ErrorCode::PathOutsideScope, format!("{path} is outside {scope}."))
                .with(json!({ "path": path, "completed": [path], "reason": "EIO" }))
        };
        let from_windows = error("C:/a", "//wsl.localhost/Ubuntu/home/mod");
        assert_eq!(wsl().incoming::<()>(Err(from_windows)), Err(error("/mnt/c/a", "/home/mod")));
        let refused = |path| Located::Refused(error(path, "it").with(json!({ "path": path })));
        let Ok(Located::Refused(within_an_answer)) = wsl().incoming(Ok(raw(&refused("C:/a")))) else {
            panic!()
        };
        assert_eq!(within_an_answer.detail("path"), Some(&json!("/mnt/c/a")));
    }
}
