//! What the game loads, and how it plays it.
//!
//! ```
//! use bbmcp_rules::{Version, java};
//!
//! let version: Version = "1.21.10".parse().unwrap();
//! let need = java::rotation_need([10.0, 10.0, 0.0]).unwrap();
//! assert_eq!(need.version.to_string(), "1.21.11");
//! assert!(need.refusal(version).is_some());
//! assert_eq!(java::block_version(Some(version)), "1.21.6");
//! ```

pub mod java;
mod version;

pub use version::Version;
