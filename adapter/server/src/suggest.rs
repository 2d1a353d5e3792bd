//! Completes "No cube "lef_arm"" with the names that come closest.

use bbmcp_protocol::{Error, ErrorCode};
use serde_json::Value;

const SUGGESTIONS: usize = 5;
/// Comparing costs the product of both lengths.
const COMPARED_CHARACTERS: usize = 64;

/// The name and kind that an error from `bbmcp_protocol::lookup` missed, unless it has candidates already.
pub fn missed(error: &Error) -> Option<(String, String)> {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let wanted = error.detail("uuid").or_else(|| error.detail("uuids")?.get(0))?;
    let open = error.code == ErrorCode::NotFound && error.detail("candidates").is_none();
    text(wanted).zip(text(error.detail("kind")?)).filter(|_| open)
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
