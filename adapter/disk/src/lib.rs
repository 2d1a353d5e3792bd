//! Replacing files whole, also while another program holds them.
//!
//! ```
//! use bbmcp_disk::{Readers, create, replace};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("pictures/pig.png");
//! create(&path, "first")?;
//! assert!(create(&path, "second").is_err());
//! replace(&path, "third", Readers::Usual)?;
//! assert_eq!(std::fs::read_to_string(path)?, "third");
//! # std::io::Result::Ok(())
//! ```

mod held;
mod whole_file;

pub use held::{POLL, patiently, unless_gone};
pub use whole_file::*;
