//! Bounds that both ends keep. Each is far above what real models need.

/// The largest file that is read or opened.
pub const MAX_FILE_BYTES: u32 = 8 * 1024 * 1024;
/// The longest side of a texture, in pixels.
pub const MAX_IMAGE_SIDE: u32 = 8192;
/// How deep groups may nest.
pub const MAX_GROUP_DEPTH: u32 = 128;
/// Cubes, groups and locators in one project.
pub const MAX_ELEMENTS: u32 = 50_000;
/// How long a client may be away and keep its scope and tab.
pub const CLIENT_GRACE_MS: u32 = 30_000;
/// How many call outcomes the editor remembers.
pub const REMEMBERED_CALLS: u32 = 256;
