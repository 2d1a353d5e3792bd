//! The small files around a model that make the game show it.

use bbmcp_protocol::{DisplayTransform, Settings};
use serde_json::{Value, json};

use crate::layout::{Json, Members, members, present};

fn text(value: &Value) -> String {
    Json::from(value).text()
}

/// For a block that always looks the same.
pub fn blockstate(model: &str) -> String {
    text(&json!({"variants": {"": {"model": model}}}))
}

/// `items/<name>.json`, which Minecraft 1.21.4 and later read. For a GeckoLib item, `model` holds its display.
pub fn item_definition(model: &str, geckolib: bool) -> String {
    text(&if geckolib {
        json!({"model": {"type": "minecraft:special", "base": model, "model": {"type": "geckolib:geckolib"}}})
    } else {
        json!({"model": {"type": "minecraft:model", "model": model}})
    })
}

/// The item of a block, before Minecraft 1.21.4.
pub fn child_model(parent: &str) -> String {
    text(&json!({"parent": parent}))
}

/// The block model of a GeckoLib block, which only names its particles.
pub fn particle_model(texture: Option<&str>) -> String {
    text(&json!({"textures": texture.map_or(json!({}), |texture| json!({"particle": texture}))}))
}

/// The Java model that holds a GeckoLib item's display settings. Minecraft 1.21.4 removed `builtin/entity`.
pub fn display_model(settings: &Settings, builtin_parent: bool) -> String {
    let slots = settings.display.iter().map(|(slot, transform)| (slot.clone(), changes(transform)));
    let slots =
        slots.filter(|(_, changes)| !changes.is_empty()).map(|(slot, changes)| (slot, changes.into()));
    let model = present([
        ("parent", builtin_parent.then(|| "builtin/entity".into())),
        ("gui_light", settings.front_gui_light.then(|| "front".into())),
        ("display", Some(members(slots).into())),
    ]);
    Json::Object(model).text()
}

fn changes(transform: &DisplayTransform) -> Members {
    let parts = [
        ("rotation", transform.rotation, 0.0),
        ("translation", transform.translation, 0.0),
        ("scale", transform.scale, 1.0),
    ];
    members(
        parts
            .into_iter()
            .filter(|(_, value, rest)| *value != [*rest; 3])
            .map(|(key, value, _)| (key, value.into())),
    )
}
