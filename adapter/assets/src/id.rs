//! The ids by which the game's files name each other.

/// Such as `mymod:block/lamp`. Any text makes one; [`Self::is_valid`] says whether the game takes it.
#[derive(Clone, Copy, Debug)]
pub struct ResourceId<'a> {
    /// None where the game assumes `minecraft`.
    pub written_namespace: Option<&'a str>,
    pub path: &'a str,
}

impl<'a> ResourceId<'a> {
    pub fn new(id: &'a str) -> Self {
        let (namespace, path) = id.split_once(':').unwrap_or(("", id));
        Self { written_namespace: Some(namespace).filter(|name| !name.is_empty()), path }
    }

    /// None for an id whose file could lie anywhere else than below its namespace.
    pub fn confined(id: &'a str) -> Option<Self> {
        let is_plain =
            |segment: &str| !matches!(segment, "" | "." | "..") && !segment.contains(['/', '\\', ':', '#']);
        Some(Self::new(id)).filter(|id| is_plain(id.namespace()) && id.path.split('/').all(is_plain))
    }

    pub fn namespace(self) -> &'a str {
        self.written_namespace.unwrap_or("minecraft")
    }

    pub fn is_valid(self) -> bool {
        !self.namespace().contains('/') && is_resource_path(self.namespace()) && is_resource_path(self.path)
    }

    /// The resource that it names as a model.
    pub fn model(self) -> String {
        format!("{}/models/{}.json", self.namespace(), self.path)
    }

    /// The resource that it names as a texture.
    pub fn texture(self) -> String {
        format!("{}/textures/{}.png", self.namespace(), self.path)
    }
}

pub(crate) fn is_id_letter(letter: char) -> bool {
    matches!(letter, 'a'..='z' | '0'..='9' | '_' | '-' | '.')
}

/// Whether the game takes this as a namespace or a path.
pub fn is_resource_path(path: &str) -> bool {
    path.chars().all(|letter| is_id_letter(letter) || letter == '/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_never_leaves_its_folder() {
        assert_eq!(ResourceId::confined("block/a").unwrap().texture(), "minecraft/textures/block/a.png");
        for id in ["m:../a", "C:/a", "C:\\a", "..:a", "a/b:c", "#all", ""] {
            assert!(ResourceId::confined(id).is_none(), "{id}");
        }
    }
}
