//! Tools that make one kind of change, which `edit_model` and `manage_texture` can make too. Each only translates
//! its arguments for a draft.

mod arguments;
mod cubes;
mod groups;
mod looks;

pub use self::{cubes::*, groups::*, looks::*};
