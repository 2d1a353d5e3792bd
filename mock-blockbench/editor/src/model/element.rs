//! One line of the outliner, with all that it stores.

use bbmcp_protocol::{Cube, Group, Locator, Node, NodeKind, Uuid};

use super::Kept;

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Cube(Box<Cube>),
    Group(Group),
    Locator(Locator),
    /// A mesh or the like. All else about it is in `Element::kept`.
    Other(Node),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub body: Body,
    pub kept: Kept,
    /// By side, the faces of a cube whose UV a Java export leaves out.
    pub without_uv: [bool; 6],
}

macro_rules! field {
    ($body:expr, $field:ident $(, $mutable:tt)?) => {
        match $body {
            Body::Cube(cube) => &$($mutable)? cube.$field,
            Body::Group(group) => &$($mutable)? group.$field,
            Body::Locator(locator) => &$($mutable)? locator.$field,
            Body::Other(node) => &$($mutable)? node.$field,
        }
    };
}

impl Element {
    pub fn new(body: Body, kept: Kept) -> Self {
        Self { body, kept, without_uv: [false; 6] }
    }

    pub fn uuid(&self) -> &Uuid {
        field!(&self.body, uuid)
    }

    pub fn name(&self) -> &String {
        field!(&self.body, name)
    }

    pub fn parent(&self) -> Option<&str> {
        field!(&self.body, parent).as_deref()
    }

    pub fn set_parent(&mut self, parent: Option<Uuid>) {
        *field!(&mut self.body, parent, mut) = parent;
    }

    pub fn kind(&self) -> NodeKind {
        match &self.body {
            Body::Cube(cube) if !cube.stand_in => NodeKind::Cube,
            Body::Group(_) => NodeKind::Group,
            Body::Locator(_) => NodeKind::Locator,
            Body::Cube(_) | Body::Other(_) => NodeKind::Other,
        }
    }

    pub fn node(&self) -> Node {
        let parent = self.parent().map(str::to_owned);
        Node { uuid: self.uuid().clone(), name: self.name().clone(), kind: self.kind(), parent }
    }

    pub fn cube(&self) -> Option<&Cube> {
        if let Body::Cube(cube) = &self.body { Some(cube) } else { None }
    }

    pub fn group(&self) -> Option<&Group> {
        if let Body::Group(group) = &self.body { Some(group) } else { None }
    }

    pub fn locator(&self) -> Option<&Locator> {
        if let Body::Locator(locator) = &self.body { Some(locator) } else { None }
    }

    /// Blockbench's name for the kind of an `Other`, such as `mesh`.
    pub fn other_type(&self) -> Option<&str> {
        self.kept.get("type")?.as_str()
    }

    pub fn is_exported(&self) -> bool {
        match &self.body {
            Body::Cube(cube) => !cube.unexported && !cube.stand_in,
            Body::Group(group) => !group.unexported,
            Body::Locator(_) | Body::Other(_) => self.kept.get("export") != Some(&false.into()),
        }
    }
}
