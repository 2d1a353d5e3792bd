//! Draws a model as Blockbench's offscreen view does, in software. Equal input gives equal pixels.
//!
//! ```
//! use bbmcp_protocol::{Cube, Features, Shot};
//! use bbmcp_scene::{Preset, Rig};
//! use mock_renderer::{Scene, render};
//!
//! let cube = Cube { to: [16.0; 3], ..Cube::default() };
//! let camera = Preset::North.view().fit(&Rig::default().corners(&cube), 1.0);
//! let scene = Scene { features: Features::JAVA, resolution: [16, 16], cubes: vec![&cube], ..Scene::default() };
//! let shot = Shot { width: 20, height: 20, camera, current_view: false, pose: None, texture_frame: 0 };
//! assert_eq!(render(&scene, None, &shot).pixels().filter(|pixel| pixel[3] == 255).count(), 18 * 18);
//! ```
//!
//! - Blockbench's faults are drawn too. A translucent texel hides what is drawn behind it later, and faces
//!   in one plane fight.
//! - Blockbench's view ignores a Java cube's `shade` and `light_emission`, and so does this one.
//! - A face without an image gets this crate's own pattern, so only its coverage equals Blockbench's.

mod paint;
mod scene;

pub use scene::{Scene, Skin, render};
