//! Between projects and the files of a mod.

mod assets;
mod content;
mod deliver;
mod destination;
mod java;
mod opening;
mod pack;
mod target;
mod texture_files;

use bbmcp_protocol::{Error, ErrorCode, Format, Snapshot};

pub use self::{
    assets::ExportAssets,
    content::Content,
    destination::Destination,
    java::{ExportModel, OpenModel},
    opening::*,
    pack::{Pack, first_files, locate},
};
use crate::Result;

/// `instead` names the tool for other projects.
pub fn require_format(project: &Snapshot, format: Format, instead: &str) -> Result<()> {
    if project.tab.format == format {
        return Ok(());
    }
    let message =
        format!("This needs a {format} project, and the current one is {}. {instead}", project.tab.format);
    Err(Error::new(ErrorCode::FormatUnsupported, message))
}
