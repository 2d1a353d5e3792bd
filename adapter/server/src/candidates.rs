//! Asks the editor for the names that a failed call may have meant.

use bbmcp_protocol::{Error, ListTabs, NodeKind, Pick, Read};

use crate::{
    Result,
    call::Call,
    suggest::{missed, with_closest_names},
};

/// Acts on errors from `bbmcp_protocol::lookup`, and returns any other as it is.
pub async fn add_closest_names(error: Error, call: &mut Call<'_>) -> Error {
    let Some((_, kind)) = missed(&error) else { return error };
    let Ok(names) = names_of(&kind, call).await else { return error };
    with_closest_names(error, |_| names)
}

async fn names_of(kind: &str, call: &mut Call<'_>) -> Result<Vec<String>> {
    let only = match kind {
        "project" => return Ok(call.ask(ListTabs {}).await?.into_iter().map(|tab| tab.name).collect()),
        "texture" => {
            let textures = call.read(Read { textures: Pick::All, ..Read::default() }).await?.textures;
            return Ok(textures.into_iter().map(|texture| texture.name).collect());
        }
        "cube" => Some(NodeKind::Cube),
        "group" => Some(NodeKind::Group),
        "locator" => Some(NodeKind::Locator),
        _ => None,
    };
    let outline = call.read(Read { outline: Pick::All, ..Read::default() }).await?.outline;
    let wanted = |kind| only.map_or(kind != NodeKind::Other, |only| only == kind);
    Ok(outline.into_iter().filter(|node| wanted(node.kind)).map(|node| node.name).collect())
}
