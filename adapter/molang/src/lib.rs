//! Molang, the expression language of animation keyframes.
//!
//! ```
//! use bbmcp_molang::{Context, Formula, negate, preview_value};
//!
//! assert_eq!(preview_value("math.sin(q.anim_time * 90) * 4", 1.0), 4.0);
//!
//! // Parse once to evaluate often. A context keeps what formulas assign.
//! let mut context = Context::at(0.5);
//! assert_eq!(Formula::preview("v.x = 3; return v.x * q.anim_time;").value(&mut context), 1.5);
//!
//! assert_eq!(negate("q.anim_time * 2 - 5"), "-q.anim_time * 2 + 5");
//! assert_eq!(negate(&negate("q.anim_time > 1 ? 5 : 0")), "q.anim_time > 1 ? 5 : 0");
//! ```
//!
//! # Traps
//!
//! - Blockbench's preview never fails: whatever it cannot read is 0. That includes `.5`, `%` and `^`, and
//!   `1e-7` is 0 minus 7, so write numbers out in full.
//! - Random functions give the middle of their range, so that pictures and findings repeat.

mod evaluate;
mod formula;
mod functions;
mod negate;
mod preview;
mod scan;

pub use evaluate::Context;
pub use formula::Formula;
pub use negate::negate;
pub use preview::preview_value;
