//! The catalogue. To add a tool, declare its type in a module here and list it below.

mod connection;
mod editing;
mod exchange;
mod files;
mod geckolib;
mod history;
mod inspect;
mod page;
pub mod pictures;
mod projects;
mod validation;

use crate::tool::Entry;

macro_rules! catalogue {
    ($($tool:ty,)*) => {
        pub static TOOLS: [Entry; [$(stringify!($tool)),*].len()] = [$(Entry::of::<$tool>()),*];
    };
}

catalogue! {
    // Connection and files
    connection::Health,
    connection::GetPluginStatus,
    files::ProposeScopedDirectory,
    files::ListFiles,
    files::ReadFile,
    files::WriteFiles,

    // Projects
    inspect::GetProjectState,
    inspect::GetElements,
    projects::CreateProject,
    projects::SelectProject,
    projects::SaveProject,
    projects::CloseProject,

    // Opening and exporting
    exchange::OpenModel,
    exchange::ExportModel,
    exchange::ExportAssets,

    // Editing
    editing::EditModel,
    editing::PaintTexture,
    editing::PackUv,
    editing::ManageTexture,
    editing::GetTexture,
    editing::CreateCubes,
    editing::UpdateCube,
    editing::SetCubeUv,
    editing::DeleteCubes,
    editing::CreateGroup,
    editing::UpdateGroup,
    editing::DeleteGroup,
    editing::SetTextureResolution,
    editing::AssignTexture,
    editing::SetDisplayTransform,
    history::Undo,
    history::Redo,

    // GeckoLib
    geckolib::CreateGeckolibProject,
    geckolib::OpenGeckolibModel,
    geckolib::ImportGeckolibAnimations,
    geckolib::UpsertGeckolibAnimation,
    geckolib::GetGeckolibAnimation,
    geckolib::DeleteGeckolibAnimation,
    geckolib::ExportGeckolibModel,
    geckolib::ExportGeckolibAnimations,

    // Pictures
    pictures::CaptureSheet,
    pictures::CaptureScreenshot,
    pictures::CaptureGeckolibAnimationFrame,

    // Validation
    validation::ValidateProject,
    validation::ValidateGeckolibFile,
}

pub fn find(name: &str) -> Option<&'static Entry> {
    TOOLS.iter().find(|tool| tool.name == name)
}
