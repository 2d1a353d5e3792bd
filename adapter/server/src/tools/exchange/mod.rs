//! The export tools. What goes where is planned in `bbmcp_assets::export`.

mod assets;
mod deliver;
mod destination;
mod project;
mod report;

pub use self::{
    assets::ExportAssets,
    destination::{ExportGeckolibAnimations, ExportGeckolibModel, ExportModel, write_texture},
};
