//! Pictures of the current project. Cameras are fitted here; the editor only renders.

mod capture;
mod layouts;
mod sheet;
mod shots;

pub use capture::{CaptureGeckolibAnimationFrame, CaptureScreenshot};
pub use layouts::thumbnail;
pub use sheet::{CaptureSheet, SaveSheet};
