//! Blockbench's project files. The editor reads them; this is what comes before.

mod bounds;
mod upgrade;

pub use bounds::check_bounds;
pub use upgrade::upgrade;
