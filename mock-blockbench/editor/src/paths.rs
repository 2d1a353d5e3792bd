//! Paths as text: either slash separates, and `.` and `..` are resolved without asking the disk.

/// Splits off `/`, a drive such as `C:/`, or a share such as `//host/share/`.
fn split_root(path: &str) -> (&str, &str) {
    let length = match path.as_bytes() {
        [b'/', b'/', first, ..] if *first != b'/' => {
            path.match_indices('/').nth(3).map_or(path.len(), |(at, _)| at + 1)
        }
        [b'/', ..] => 1,
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => 3,
        _ => 0,
    };
    path.split_at(length)
}

/// The absolute path that `path` means in the folder `base`; none if both are relative.
pub fn resolve(base: &str, path: &str) -> Option<String> {
    let path = path.trim().replace('\\', "/");
    let joined =
        if split_root(&path).0.is_empty() && !base.is_empty() { format!("{base}/{path}") } else { path };
    let (root, rest) = split_root(&joined);
    let mut segments = Vec::new();
    for segment in rest.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name),
        }
    }
    (!root.is_empty()).then(|| format!("{root}{}", segments.join("/")))
}

pub fn is_root(path: &str) -> bool {
    split_root(path).1.is_empty()
}

/// The segments of `path` below `root`, if it lies there.
pub fn below<'a>(root: &str, path: &'a str) -> Option<Vec<&'a str>> {
    match path.strip_prefix(root)? {
        "" => Some(Vec::new()),
        rest => Some(rest.strip_prefix('/')?.split('/').collect()),
    }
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
