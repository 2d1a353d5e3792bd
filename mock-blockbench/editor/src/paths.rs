//! Paths as text: either slash separates, and `.` and `..` are resolved without asking the disk.

use unicode_normalization::UnicodeNormalization;

/// Splits off a drive such as `C:`, a share such as `//host/share`, or the nothing before a first slash.
fn split_root(path: &str) -> Option<(&str, &str)> {
    let share = path.strip_prefix("//").and_then(|rest| {
        let mut names = rest.split('/').map(str::len);
        let (host, share) = (names.next()?, names.next()?);
        (host > 0 && share > 0).then_some(host + share + 3)
    });
    let length = match path.as_bytes() {
        [b'/', ..] => share.unwrap_or(0),
        [drive, b':'] | [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => 2,
        _ => return None,
    };
    Some(path.split_at(length))
}

/// The plain spelling of an absolute path; none for a relative one. Only a root ends in a slash.
pub fn absolute(path: &str) -> Option<String> {
    let path = path.trim().replace('\\', "/");
    let (root, rest) = split_root(&path)?;
    Some(if root.starts_with('/') { joined(root, rest) } else { joined(&root.to_ascii_uppercase(), rest) })
}

/// On Windows, reads Git Bash's `/c/mod` as `c:/mod`.
pub fn from_git_bash(path: &str) -> String {
    let path = path.trim().replace('\\', "/");
    match path.as_bytes() {
        [b'/', drive] | [b'/', drive, b'/', ..] if cfg!(windows) && drive.is_ascii_alphabetic() => {
            format!("{}:{}", char::from(*drive), &path[2..])
        }
        _ => path,
    }
}

fn joined(root: &str, rest: &str) -> String {
    let mut segments = Vec::new();
    for segment in rest.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name),
        }
    }
    format!("{root}/{}", segments.join("/"))
}

/// As `resolve`, but by this system's rules alone, which is how Blockbench itself reads a path.
pub fn resolve_natively(base: &str, path: &str) -> String {
    match path {
        _ if cfg!(windows) => resolve(base, path),
        _ if path.starts_with('/') => path.to_owned(),
        _ => joined("", &format!("{base}/{path}")),
    }
}

/// What `path` means in the absolute folder `base`.
pub fn resolve(base: &str, path: &str) -> String {
    absolute(path).or_else(|| absolute(&format!("{base}/{}", path.trim()))).unwrap_or_default()
}

/// Whether this system takes the absolute path for one, and not for a name in its working directory.
pub fn is_native(path: &str) -> bool {
    cfg!(windows) != (path.starts_with('/') && !path.starts_with("//"))
}

/// The form under which file systems that ignore case and the encoding of accents see one name.
pub fn folded(name: &str) -> String {
    name.nfc().collect::<String>().to_lowercase()
}

/// Whether Windows would give the name a meaning of its own.
pub fn is_reserved(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ').to_ascii_uppercase();
    let is_port =
        matches!(stem.as_bytes(), [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']);
    is_port || ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str()) || name.contains([':', '\0'])
}

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The file's name less its last extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn relative(folder: &str, path: &str) -> String {
    let shared = folder.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count();
    let up = folder.split('/').skip(shared).map(|_| "..");
    up.chain(path.split('/').skip(shared)).collect::<Vec<_>>().join("/")
}
