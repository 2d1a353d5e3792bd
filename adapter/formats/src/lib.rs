//! Model and animation files to and from model data.
//!
//! ```
//! use bbmcp_formats::{layout::Json, parse_json};
//!
//! let value = parse_json(b"{\"from\": [0, 0.1234567, 8.0]} // a corner").unwrap();
//! assert_eq!(Json::from(&value).text(), "{\n\t\"from\": [0, 0.12346, 8]\n}");
//! ```

pub mod bbmodel;
pub mod layout;
mod parse;

pub use parse::{SyntaxError, parse_json};
