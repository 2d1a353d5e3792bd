//! What a draft has read. An operation exists only on drafts that know enough for it, so that a tool which reads too
//! little does not compile.

use std::marker::PhantomData;

use bbmcp_protocol::{Pick, Read, Uuid};

pub trait Reading {
    /// Adds what this reading promises to the elements that a tool picks.
    fn widen(picked: Read) -> Read;
}

pub trait HasGroups {}
pub trait HasTextures {}
pub trait HasCubes {}

macro_rules! reading {
    ($(#[$meta:meta])* $name:ident reads [$($part:ident),*] and so $($has:ident),*) => {
        $(#[$meta])*
        pub struct $name;

        impl Reading for $name {
            fn widen(picked: Read) -> Read {
                Read { $($part: Pick::All,)* ..picked }
            }
        }

        $(impl $has for $name {})*
    };
}

/// Only the elements that a tool names.
pub struct Picked;

impl Reading for Picked {
    fn widen(picked: Read) -> Read {
        picked
    }
}

reading!(AllGroups reads [groups] and so HasGroups);
reading!(AllTextures reads [textures] and so HasTextures);
reading!(AllCubes reads [cubes] and so HasCubes);
reading!(AllFaces reads [cubes, textures] and so HasCubes, HasTextures);
reading!(AllButCubes reads [groups, locators, textures] and so HasGroups, HasTextures);
reading!(Whole reads [outline, cubes, groups, locators, textures] and so HasGroups, HasCubes, HasTextures);

/// The pixels of one texture.
pub struct Alone;
/// Also those of every texture that must move with its faces.
pub struct WithLayout;
/// As `WithLayout` if there are cubes to place, and else as `Alone`.
pub struct ForPainting;

/// Pixels to fetch. `Draft::load` takes them in.
pub struct Wanted<P> {
    /// The textures whose images the editor has and the draft has not.
    pub missing: Vec<Uuid>,
    pub(crate) promise: Loaded<P>,
}

/// A texture for which the draft has been given the pixels that `P` stands for, so far as there are any.
pub struct Loaded<P>(Uuid, PhantomData<P>);

impl<P> Loaded<P> {
    pub(crate) fn new(texture: Uuid) -> Self {
        Self(texture, PhantomData)
    }

    pub fn uuid(&self) -> &Uuid {
        &self.0
    }
}
