//! Paths on the wire. The two ends may spell them differently, as WSL and Windows do.

use std::{
    borrow::{Borrow, Cow},
    cell::RefCell,
    fmt,
    ops::Deref,
    path::Path,
    rc::Rc,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use ts_rs::TS;

/// A path in a command or an answer. Those that an editor answers are absolute, with `/`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, TS)]
pub struct WirePath(String);

/// Gives a path's other spelling, or `None` to keep it.
type Respell = Rc<dyn Fn(&str) -> Option<String>>;

thread_local! {
    /// Serde hands a type no context, so this is how `respelling` reaches each path.
    static RESPELL: RefCell<Option<Respell>> = const { RefCell::new(None) };
}

impl WirePath {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Runs `code`, and passes every path that it serialises or deserialises through `respell`.
    ///
    /// ```
    /// use bbmcp_protocol::{TextureImage, WirePath, json};
    ///
    /// let on_windows = |path: &str| Some(path.replacen("/mnt/c", "C:", 1));
    /// let image = TextureImage::File("/mnt/c/pig.png".into());
    /// assert_eq!(WirePath::respelling(on_windows, || json::compact(&image)), r#"{"file":"C:/pig.png"}"#);
    /// assert_eq!(json::compact(&image), r#"{"file":"/mnt/c/pig.png"}"#);
    /// ```
    pub fn respelling<T>(respell: impl Fn(&str) -> Option<String> + 'static, code: impl FnOnce() -> T) -> T {
        struct Restore(Option<Respell>);
        impl Drop for Restore {
            fn drop(&mut self) {
                RESPELL.set(self.0.take());
            }
        }
        let _restore = Restore(RESPELL.replace(Some(Rc::new(respell))));
        code()
    }
}

fn respelled(path: &str) -> Option<String> {
    RESPELL.with_borrow(|respell| respell.as_ref()?(path))
}

impl Serialize for WirePath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(respelled(self).as_deref().unwrap_or(self))
    }
}

impl<'de> Deserialize<'de> for WirePath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|path| Self(respelled(&path).unwrap_or(path)))
    }
}

/// Writes the content of a `.bbmodel`, with the files of its textures and clips treated as `WirePath`s.
pub(crate) fn serialize_project<S: Serializer>(
    project: &Option<Value>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let Some(mut project) = project.as_ref().map(Cow::Borrowed) else { return serializer.serialize_none() };
    for list in ["textures", "animations"] {
        for index in 0..project[list].as_array().map_or(0, Vec::len) {
            if let Some(path) = project[list][index]["path"].as_str().and_then(respelled) {
                project.to_mut()[list][index]["path"] = path.into();
            }
        }
    }
    project.serialize(serializer)
}

/// An error's details have no type, so each text in them is offered for respelling.
pub(crate) fn deserialize_details<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Box<Value>>, D::Error> {
    fn respell(value: &mut Value) {
        match value {
            Value::String(text) => *text = respelled(text).unwrap_or_else(|| std::mem::take(text)),
            Value::Array(items) => items.iter_mut().for_each(respell),
            Value::Object(members) => members.values_mut().for_each(respell),
            _ => {}
        }
    }
    let mut details = Option::<Box<Value>>::deserialize(deserializer)?;
    details.iter_mut().for_each(|details| respell(details));
    Ok(details)
}

impl Deref for WirePath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for WirePath {
    fn borrow(&self) -> &str {
        self
    }
}

impl AsRef<Path> for WirePath {
    fn as_ref(&self) -> &Path {
        Path::new(&self.0)
    }
}

impl fmt::Display for WirePath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl fmt::Debug for WirePath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl From<String> for WirePath {
    fn from(path: String) -> Self {
        Self(path)
    }
}

impl From<&str> for WirePath {
    fn from(path: &str) -> Self {
        Self(path.to_owned())
    }
}

impl From<&String> for WirePath {
    fn from(path: &String) -> Self {
        Self(path.clone())
    }
}

impl From<WirePath> for String {
    fn from(path: WirePath) -> Self {
        path.0
    }
}

impl From<WirePath> for Value {
    fn from(path: WirePath) -> Self {
        path.0.into()
    }
}

impl PartialEq<str> for WirePath {
    fn eq(&self, other: &str) -> bool {
        self.0 == other
    }
}

impl PartialEq<&str> for WirePath {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl PartialEq<String> for WirePath {
    fn eq(&self, other: &String) -> bool {
        self.0 == *other
    }
}
