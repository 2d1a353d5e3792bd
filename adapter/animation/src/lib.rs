//! Clips: their edits, and poses over time. Everything here is a pure function.
//!
//! ```
//! use bbmcp_animation::{Skeleton, Upsert, sample_channel};
//! use bbmcp_protocol::{Channel, Clip};
//!
//! let hop = r#"{"name": "hop", "length": 1, "bones": {"body": {"position": [
//!     {"time": 0, "value": [0, 0, 0]}, {"time": 1, "value": [0, 8, 0]}]}}}"#;
//! let clip = Upsert::new(serde_json::from_str(hop)?)?.apply(Clip::default(), &Skeleton::new(["body"], |_| None))?;
//! assert_eq!(sample_channel(&clip, &clip.bones[0], Channel::Position, 0.5), Some([0.0, 4.0, 0.0]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - A stored clip has Blockbench's signs. Tools and files have the game's, and [`values`] converts.
//! - Poses are those of Blockbench's preview. The game differs in places, which the rules know.

pub mod easing;
mod edit;
mod ik;
pub mod keyframes;
mod pose;
mod reach;
pub mod scripts;
mod spec;
mod timing;
mod upsert;
pub mod values;

pub use edit::ClipEdit;
pub use pose::{motions, posed, sample_channel};
pub use reach::{clip_points, clip_span};
pub use spec::{EffectSpec, KeyframeSpec, standard_easings};
pub use upsert::{ClipSpec, Looping, Merge, Skeleton, Upsert};
