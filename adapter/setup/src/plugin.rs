//! The plugin that this executable carries, and its installed copy.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use bbmcp_disk::Readers;

use crate::config::variable;

pub const ID: &str = "minecraft_blockbench_mcp";
pub const FILE_NAME: &str = "minecraft_blockbench_mcp.js";
pub const BUNDLE: &str = include_str!("../../../plugin/dist/minecraft_blockbench_mcp.js");

/// When set, an adapter leaves the installed copy as it is.
pub(crate) const KEEP_VARIABLE: &str = "BLOCKBENCH_MCP_KEEP_PLUGIN";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Installed {
    Missing,
    Outdated,
    Current,
    Newer,
}

/// The installed copy lies beside the config file, which every registration names.
pub(crate) fn path_beside(config_file: &Path) -> PathBuf {
    config_file.with_file_name(FILE_NAME)
}

pub(crate) fn inspect(path: &Path) -> Installed {
    match fs::read(path) {
        Err(_) => Installed::Missing,
        Ok(bytes) if bytes == BUNDLE.as_bytes() => Installed::Current,
        Ok(bytes) if version(&String::from_utf8_lossy(&bytes)) > version(BUNDLE) => Installed::Newer,
        Ok(_) => Installed::Outdated,
    }
}

pub(crate) fn install(path: &Path) -> io::Result<()> {
    bbmcp_disk::replace(path, BUNDLE, Readers::Usual)
}

/// Upgrades the copy that `setup` installed, if there is one, and says whether it had to. A newer copy stays,
/// so that two clients with different executables do not take turns at it.
pub fn upgrade(config_file: &Path) -> io::Result<bool> {
    let path = path_beside(config_file);
    let outdated = variable(KEEP_VARIABLE).is_none() && inspect(&path) == Installed::Outdated;
    if outdated {
        install(&path)?;
    }
    Ok(outdated)
}

/// The version in a bundle's opening comment.
fn version(bundle: &str) -> Option<[u32; 3]> {
    bundle.lines().next()?.split(' ').find_map(|word| {
        let numbers: Option<Vec<_>> =
            word.trim_end_matches(['.', ',']).split('.').map(|part| part.parse().ok()).collect();
        numbers?.try_into().ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bundle_opens_with_this_version() {
        assert!(version(BUNDLE).is_some());
        assert_eq!(version(BUNDLE), version(env!("CARGO_PKG_VERSION")));
    }

    #[test]
    fn only_an_installed_and_outdated_copy_is_upgraded() {
        let folder = tempfile::tempdir().unwrap();
        let config_file = folder.path().join("config.json");
        let path = path_beside(&config_file);
        assert!(!upgrade(&config_file).unwrap() && !path.exists());
        let newer = "// Plugin 10.0.0\n";
        for (before, after) in [("// Plugin 0.0.9\n", BUNDLE), ("", BUNDLE), (newer, newer), (BUNDLE, BUNDLE)]
        {
            fs::write(&path, before).unwrap();
            assert_eq!(upgrade(&config_file).unwrap(), before != after);
            assert!(fs::read_to_string(&path).unwrap() == after);
        }
    }
}
