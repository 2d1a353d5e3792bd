//! The plugin and Blockbench again, in Rust: an editor that dials an adapter and carries out its commands.
//!
//! ```
//! use bbmcp_link::{Link, LinkConfig};
//! use bbmcp_protocol::PersonAction;
//! use mock_blockbench::{Mock, Person};
//!
//! # #[tokio::main(flavor = "current_thread")] async fn main() {
//! let link = Link::start(LinkConfig::new(0, Some("secret".into())));
//! let mock = Mock::new(Person::Scripted);
//! let _connection = mock.connect(link.status().port, "secret");
//! link.wait_until(|status| status.editor.is_some()).await;
//!
//! mock.act(PersonAction::NewTab { format: "java_block".into(), name: "mine".into() }).await.unwrap();
//! assert_eq!(mock.project_file().unwrap()["name"], "mine");
//! # }
//! ```
//!
//! - It copies what Blockbench was seen to do, quirks included. Where the two differ, the mock is wrong.
//! - Files are real: commands read and write the directory that was granted.
//! - What it does not simulate, such as meshes, is kept intact or refused by name.

mod checks;
mod codecs;
mod connection;
mod editor;
mod files;
mod handle;
mod ids;
mod model;
mod paths;
mod recovery;
mod refuse;
mod scope;
mod tab;
#[cfg(test)]
mod tests;

pub use connection::Connection;
pub use editor::Fault;
pub use handle::{Mock, Person};
