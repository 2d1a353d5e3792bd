//! Holds the mock to Blockbench: both play the same steps, and every reply, file and project must be equal.
//!
//! ```
//! use bbmcp_differential::Generator;
//!
//! // The first step fills the scope with files. Later ones depend on what `learn` was told.
//! assert!(!Generator::new(7).step().files.is_empty());
//! assert_eq!(Generator::new(7).step(), Generator::new(7).step());
//! ```
//!
//! Both back ends share the adapter, so its faults are the same on both and go unseen here. [`check_invariants`]
//! is for those.

mod command;
mod effects;
mod folder;
mod generator;
mod invariants;
mod lockstep;
mod player;
mod shrink;
mod tally;

pub use command::Differential;
pub use folder::{FolderReport, compare_folder};
pub use generator::Generator;
pub use invariants::check_invariants;
pub use lockstep::{Divergence, Rigs};
pub use tally::Tally;
