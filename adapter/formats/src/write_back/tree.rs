//! JSON text as a tree that remembers where everything stands.

use jsonc_parser::{ast, common::Ranged};

use crate::parse::syntax_tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Scalar,
    Array,
    Object,
}

pub struct Node<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Offset of `text` in the file.
    pub start: usize,
    pub entries: Vec<Entry<'a>>,
}

/// A member of an object or an item of an array.
pub struct Entry<'a> {
    /// Empty in an array.
    pub key: String,
    /// The key as written, with its colon.
    pub head: &'a str,
    pub value: Node<'a>,
}

impl Entry<'_> {
    pub fn start(&self) -> usize {
        self.value.start - self.head.len()
    }
}

impl<'a> Node<'a> {
    pub fn parse(file: &'a str) -> Option<Self> {
        Some(Self::new(file, &syntax_tree(file)?))
    }

    fn new(file: &'a str, value: &ast::Value) -> Self {
        let entry = |key: &str, start: usize, value: &ast::Value| Entry {
            key: key.into(),
            head: &file[start..value.start()],
            value: Self::new(file, value),
        };
        let (kind, entries) = match value {
            ast::Value::Array(array) => {
                (Kind::Array, array.elements.iter().map(|item| entry("", item.start(), item)).collect())
            }
            ast::Value::Object(object) => {
                let members = object.properties.iter();
                (
                    Kind::Object,
                    members
                        .map(|member| entry(member.name.as_str(), member.start(), &member.value))
                        .collect(),
                )
            }
            _ => (Kind::Scalar, Vec::new()),
        };
        Self { kind, text: &file[value.start()..value.end()], start: value.start(), entries }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// What stands between entry `index` and the entry or bracket before it. One past the last entry gives
    /// what stands before the closing bracket.
    pub fn gap(&self, index: usize) -> &'a str {
        let from = index.checked_sub(1).map_or(self.start + 1, |before| self.entries[before].value.end());
        let to = self.entries.get(index).map_or(self.end() - 1, Entry::start);
        &self.text[from - self.start..to - self.start]
    }

    /// How many levels of objects it has.
    pub fn height(&self) -> usize {
        let inner = self.entries.iter().map(|entry| entry.value.height()).max().unwrap_or(0);
        inner + usize::from(self.kind == Kind::Object)
    }

    /// A keyframe's `{"vector": V}` is `V` in a file that writes it so, as `model` shows.
    pub fn spelled_like(&self, model: &Node) -> &Self {
        match &self.entries[..] {
            [only] if only.key == "vector" && model.kind == Kind::Array => &only.value,
            _ => self,
        }
    }
}

/// The number in a key such as `"0.25"`.
pub fn time_in(key: &str) -> Option<f64> {
    key.trim().parse().ok().filter(|time: &f64| time.is_finite())
}
