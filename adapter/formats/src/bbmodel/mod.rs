//! Blockbench's project files. The editor reads them; this is what comes before.

mod check;
mod upgrade;

pub use check::check;
pub use upgrade::upgrade;
