//! What a reply must keep from one release to the next: its facts, but not its wording.

use serde_json::Value;

use crate::normalise::{find_uuid, walk_mut};

/// The keys whose values are sentences for a reader.
const PROSE: [&str; 5] = ["summary", "message", "warnings", "notes", "remediation"];
const WIRE_VERSION: &str = "protocol_version";

/// Drops the sentences from two observations, and from `actual` the keys that were added since `expected`.
/// Every changed file still counts.
pub fn keep_substance(expected: &mut Value, actual: &mut Value) {
    for observation in [&mut *expected, &mut *actual] {
        walk_mut(&mut observation["reply"], &mut |part| {
            let Value::Object(members) = part else { return };
            members.retain(|key, _| !PROSE.contains(&key.as_str()) && key != WIRE_VERSION);
        });
    }
    drop_additions(&expected["reply"], &mut actual["reply"]);
    for (path, file) in actual.get_mut("changed").and_then(Value::as_object_mut).into_iter().flatten() {
        // Only a `.bbmodel` has keys here. Other files are text or base64.
        drop_additions(&expected["changed"][path], file);
    }
}

fn drop_additions(expected: &Value, actual: &mut Value) {
    match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) => actual.retain(|key, member| {
            let earlier = expected.get(key).inspect(|earlier| drop_additions(earlier, member));
            // An id is still a placeholder on the other side.
            earlier.is_some() || find_uuid(key).is_some()
        }),
        (Value::Array(expected), Value::Array(actual)) => {
            expected.iter().zip(actual).for_each(|(expected, actual)| drop_additions(expected, actual));
        }
        _ => {}
    }
}
