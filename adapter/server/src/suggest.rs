//! Completes "No cube "lef_arm"" with the names that come closest.

use bbmcp_protocol::{Error, ErrorCode, ListTabs, NodeKind, Pick, Read};
use serde_json::Value;

use crate::{Result, call::Call};

const SUGGESTIONS: usize = 5;
/// Comparing costs the product of both lengths.
const COMPARED_CHARACTERS: usize = 64;

/// The name and kind that an error from `bbmcp_protocol::lookup` missed, unless it has candidates already.
fn missed(error: &Error) -> Option<(String, String)> {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let wanted = error.detail("uuid").or_else(|| error.detail("uuids")?.get(0))?;
    let open = error.code == ErrorCode::NotFound && error.detail("candidates").is_none();
    text(wanted).zip(text(error.detail("kind")?)).filter(|_| open)
}

/// Acts on errors from `bbmcp_protocol::lookup`, and returns any other as it is.
pub async fn add_closest_names(error: Error, call: &mut Call<'_>) -> Error {
    let Some((_, kind)) = missed(&error) else { return error };
    let Ok(names) = names_of(&kind, call).await else { return error };
    with_closest_names(error, |_| names)
}

/// For a tool that knows names which the editor does not have yet. `names` is given the kind.
pub fn with_closest_names(mut error: Error, names: impl FnOnce(&str) -> Vec<String>) -> Error {
    let Some((wanted, kind)) = missed(&error) else { return error };
    let candidates = closest(&wanted, names(&kind));
    error.message += &match &candidates[..] {
        [] => " There is none at all.".to_owned(),
        names => format!(
            " Closest: {}.",
            names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ")
        ),
    };
    if let Some(Value::Object(details)) = error.details.as_deref_mut() {
        details.insert("candidates".into(), candidates.into());
    }
    error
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

/// The few names most like `wanted`, best first. A UUID is like no name, so it gets the first few.
pub fn closest(wanted: &str, names: impl IntoIterator<Item = String>) -> Vec<String> {
    let folded = |name: &str| name.chars().take(COMPARED_CHARACTERS).collect::<String>().to_lowercase();
    let comparable = uuid::Uuid::try_parse(wanted).is_err().then(|| folded(wanted));
    let likeness =
        |name: &str| comparable.as_ref().map_or(0.0, |wanted| strsim::jaro_winkler(wanted, &folded(name)));
    let distinct: indexmap::IndexSet<_> = names.into_iter().collect();
    let mut ranked: Vec<_> = distinct.into_iter().map(|name| (likeness(&name), name)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().take(SUGGESTIONS).map(|(_, name)| name).collect()
}
