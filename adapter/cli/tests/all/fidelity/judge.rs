//! What a file means to the game, worked out with none of the product's code.

use serde_json::{Map, Value, json};

pub type Judge = fn(&Value) -> Value;

pub fn parse(text: &str) -> Value {
    jsonc_parser::parse_to_serde_value(text.trim_start_matches('\u{feff}'), &Default::default()).unwrap()
}

/// Panics at the first place where two files mean different things.
pub fn assert_same(judge: Judge, expected: &str, actual: &str, label: &str) {
    if let Some(place) = difference(&judge(&parse(expected)), &judge(&parse(actual))) {
        panic!("{label}: {place}");
    }
}

fn difference(a: &Value, b: &Value) -> Option<String> {
    let inside = |step: &dyn ToString, a, b| Some(format!("/{}{}", step.to_string(), difference(a, b)?));
    match (a, b) {
        (Value::Object(x), Value::Object(y)) => {
            x.keys().chain(y.keys()).find_map(|key| inside(key, &a[key], &b[key]))
        }
        (Value::Array(x), Value::Array(y)) if x.len() == y.len() => {
            (0..x.len()).find_map(|i| inside(&i, &a[i], &b[i]))
        }
        // Exports keep 5 decimals.
        (Value::Number(_), Value::Number(_)) if (a.as_f64()? - b.as_f64()?).abs() < 1.1e-5 => None,
        _ => (a != b).then(|| format!(": expected {a}, found {b}")),
    }
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn each(value: &Value, mean: impl Fn(&str, &Value) -> Value) -> Map<String, Value> {
    members(value)
        .map(|(key, value)| (key.clone(), mean(key, value)))
        .filter(|(_, value)| *value != json!({}))
        .collect()
}

fn or(value: &Value, default: Value) -> Value {
    if value.is_null() { default } else { value.clone() }
}

fn is_zero(vector: &Value) -> bool {
    items(vector).all(|number| number.as_f64() == Some(0.0))
}

pub fn java_model(model: &Value) -> Value {
    let image = |variable: &str| {
        let mut link = format!("#{variable}");
        for _ in 0..16 {
            let Some(next) = link.strip_prefix('#').and_then(|name| model["textures"][name].as_str()) else {
                break;
            };
            link = next.to_owned();
        }
        json!(link.trim_start_matches("minecraft:"))
    };
    let drawn = items(&model["elements"]).filter(|element| members(&element["faces"]).next().is_some());
    let mut elements: Vec<_> = drawn.map(java_element).collect();
    let place = |element: &Value| {
        ["from", "to"]
            .map(|key| items(&element[key]).map(|n| (n.as_f64().unwrap() * 997.0) as i64).collect::<Vec<_>>())
    };
    elements.sort_by_key(place);
    let slot = |_: &str, slot: &Value| {
        json!([
            or(&slot["rotation"], json!([0, 0, 0])),
            or(&slot["translation"], json!([0, 0, 0])),
            or(&slot["scale"], json!([1, 1, 1]))
        ])
    };
    let mut meaning = model.as_object().unwrap().clone();
    meaning.retain(|key, _| !["credit", "format_version", "groups", "texture_size"].contains(&key.as_str()));
    meaning.insert("elements".into(), elements.into());
    meaning.insert("textures".into(), each(&model["textures"], |variable, _| image(variable)).into());
    meaning.insert("display".into(), each(&model["display"], slot).into());
    meaning.into()
}

fn java_element(element: &Value) -> Value {
    let turn = &element["rotation"];
    let angles = json!(["x", "y", "z"].map(|axis| match turn["axis"].as_str() {
        Some(only) =>
            if only == axis {
                turn["angle"].clone()
            } else {
                json!(0)
            },
        None => or(&turn[axis], json!(0)),
    }));
    let [[x1, y1, z1], [x2, y2, z2]] =
        ["from", "to"].map(|corner| [0, 1, 2].map(|axis| element[corner][axis].as_f64().unwrap()));
    let face = |side: &str, face: &Value| {
        let (left, right) = match side {
            "north" => (16.0 - x2, 16.0 - x1),
            "west" => (z1, z2),
            "east" => (16.0 - z2, 16.0 - z1),
            _ => (x1, x2),
        };
        let (top, bottom) = match side {
            "up" => (z1, z2),
            "down" => (16.0 - z2, 16.0 - z1),
            _ => (16.0 - y2, 16.0 - y1),
        };
        json!({
            "uv": or(&face["uv"], json!([left, top, right, bottom])),
            "rotation": or(&face["rotation"], json!(0)),
            "variable": face["texture"].as_str().unwrap_or("missing").trim_start_matches('#'),
            "cull": face["cullface"],
            "tint": or(&face["tintindex"], json!(-1)),
        })
    };
    json!({
        "from": element["from"],
        "to": element["to"],
        "name": or(&element["name"], json!("cube")),
        "rotation": (!is_zero(&angles)).then(|| json!([angles, turn["origin"], turn["rescale"] == true])),
        "shade": element["shade"] != false,
        "shade_direction": element["shade_direction_override"],
        "light": or(&element["light_emission"], json!(0)),
        "faces": each(&element["faces"], face),
    })
}

pub fn geometry(file: &Value) -> Value {
    let geometry = &file["minecraft:geometry"][0];
    let bone = |bone: &Value| {
        let cube = |cube: &Value| {
            json!({
                "origin": cube["origin"],
                "size": cube["size"],
                "turn": (!is_zero(&cube["rotation"])).then(|| json!([cube["rotation"], or(&cube["pivot"], json!([0, 0, 0]))])),
                "inflate": or(&cube["inflate"], or(&bone["inflate"], json!(0))),
                "mirror": cube["uv"].is_array() && or(&cube["mirror"], bone["mirror"].clone()) == true,
                "uv": cube["uv"],
            })
        };
        let meaning = json!({
            "parent": bone["parent"],
            "pivot": bone["pivot"],
            "rotation": or(&bone["rotation"], json!([0, 0, 0])),
            "reset": bone["reset"] == true,
            "locators": bone["locators"],
            "cubes": items(&bone["cubes"]).map(cube).collect::<Vec<_>>(),
        });
        (bone["name"].as_str().unwrap().to_owned(), meaning)
    };
    let described =
        ["identifier", "texture_width", "texture_height"].map(|key| &geometry["description"][key]);
    json!({"description": described, "count": items(&geometry["bones"]).count(), "bones": Map::from_iter(items(&geometry["bones"]).map(bone))})
}

pub fn animations(file: &Value) -> Value {
    let timed = |map: &Value, mean: fn(&Value) -> Value| -> Value {
        members(map).map(|(time, value)| json!([time.parse::<f64>().unwrap(), mean(value)])).collect()
    };
    let channel = |_: &str, channel: &Value| match channel.as_object() {
        Some(map) if map.is_empty() => json!({}),
        Some(map) if !map.contains_key("vector") && !map.contains_key("post") => timed(channel, keyframe),
        _ => json!([[0, keyframe(channel)]]),
    };
    let clip = |_: &str, clip: &Value| {
        let mut meaning = clip.clone();
        meaning["loop"] = or(&clip["loop"], json!(false));
        meaning["bones"] = each(&clip["bones"], |_, bone| each(bone, channel).into()).into();
        for effects in ["sound_effects", "particle_effects", "timeline"] {
            meaning[effects] = timed(&clip[effects], Value::clone);
        }
        meaning
    };
    each(&file["animations"], clip).into()
}

fn keyframe(keyframe: &Value) -> Value {
    let vector = |value: &Value| {
        let value = value.get("vector").unwrap_or(value);
        let component = |axis| value.get(axis).unwrap_or(value);
        json!([0, 1, 2].map(component).map(|c| {
            c.as_str().and_then(|text| text.trim().parse::<f64>().ok()).map_or(c.clone(), Value::from)
        }))
    };
    let leaving = vector(keyframe.get("post").unwrap_or(keyframe));
    json!({
        "arriving": keyframe.get("pre").map_or(leaving.clone(), vector),
        "leaving": leaving,
        "easing": [keyframe["easing"], keyframe["easingArgs"], keyframe["post"]["easing"]],
        "smooth": keyframe["lerp_mode"],
        "handles": (["left", "left_time", "right", "right_time"].map(|key| &keyframe[key])),
    })
}

#[test]
fn a_small_change_is_noticed() {
    let clip = |easing: &str, time: &str| {
        animations(
            &json!({"animations": {"a": {"bones": {"b": {"scale": {time: {"vector": [1, 1, 1], "easing": easing}}}}}}}),
        )
    };
    assert_eq!(difference(&clip("step", "0.5"), &clip("step", "0.50")), None);
    assert!(difference(&clip("step", "0.5"), &clip("step", "0.5001")).is_some());
    assert!(difference(&clip("step", "0.5"), &clip("linear", "0.5")).is_some());
}
