//! What can be judged without a person.

use bbmcp_protocol::{Binary, ErrorCode, sha256};
use bbmcp_scene::{decode_png, image::RgbaImage};
use serde::Serialize;
use serde_json::{Value, json};

use crate::failure::Failure;

const REQUIRED_TOOLS: [&str; 7] = [
    "health",
    "get_plugin_status",
    "create_geckolib_project",
    "create_group",
    "create_cubes",
    "upsert_geckolib_animation",
    "capture_geckolib_animation_frame",
];

/// `listed` is the result of `tools/list`.
pub fn require_tools(listed: &Value) -> Result<(), Failure> {
    let offered =
        |name: &str| listed["tools"].as_array().into_iter().flatten().any(|tool| tool["name"] == name);
    match REQUIRED_TOOLS.into_iter().filter(|name| !offered(name)).collect::<Vec<_>>().join(", ") {
        absent if absent.is_empty() => Ok(()),
        absent => Err(Failure::coded(ErrorCode::UnsupportedCommand, format!("The adapter lacks {absent}."))),
    }
}

#[derive(Debug, Serialize)]
pub struct Frame {
    index: usize,
    pub file: String,
    bytes: usize,
    sha256: String,
    request: Value,
    metadata: Value,
    #[serde(skip)]
    pub png: Vec<u8>,
    #[serde(skip)]
    pub pixels: RgbaImage,
}

impl Frame {
    pub fn new(
        index: usize,
        request: Value,
        metadata: Value,
        image: Option<&Binary>,
    ) -> Result<Self, Failure> {
        let png = image.and_then(|image| image.decode().ok()).unwrap_or_default();
        let pixels = decode_png(&png).map_err(|cause| {
            let remedy = "Update the plugin with `minecraft-blockbench-mcp setup`, and restart Blockbench.";
            Failure::new(
                ErrorCode::InvalidParams,
                "bad_capture",
                format!("Frame {index} is {cause}."),
                remedy,
            )
        })?;
        let (file, sha256) = (format!("frame-{index}.png"), sha256(&png));
        Ok(Self { index, file, bytes: png.len(), sha256, request, metadata, png, pixels })
    }

    fn checks(&self) -> [Check; 2] {
        let covered = self.pixels.pixels().filter(|pixel| pixel[3] > 0).count();
        // As numbers, 1 and 1.0 are the same answer.
        let echoed = |(key, asked): &(&String, &Value)| {
            let given = &self.metadata[key];
            given == *asked || (asked.is_number() && given.as_f64() == asked.as_f64())
        };
        let request = self.request.as_object().into_iter().flatten();
        let mut wrong: Vec<_> = request.filter(|field| !echoed(field)).map(|(key, _)| key.as_str()).collect();
        wrong.extend((!self.metadata["rendered_time"].is_number()).then_some("rendered_time"));
        [
            Check {
                name: format!("frame-{}-non-empty-png", self.index),
                ok: covered > 0,
                details: json!({ "bytes": self.bytes, "covered_pixels": covered }),
            },
            Check {
                name: format!("frame-{}-metadata-echo", self.index),
                ok: wrong.is_empty(),
                details: json!({ "rendered_time": self.metadata["rendered_time"], "wrong_fields": wrong }),
            },
        ]
    }
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: String,
    pub ok: bool,
    details: Value,
}

pub fn sanity_checks(frames: &[Frame]) -> Vec<Check> {
    // An encoder may give equal pixels different bytes.
    let distinct = frames.windows(2).all(|pair| pair[0].pixels != pair[1].pixels);
    let details = json!({ "sha256": frames.iter().map(|frame| &frame.sha256).collect::<Vec<_>>() });
    let last = Check { name: "captured-frame-hashes-distinct".into(), ok: distinct, details };
    frames.iter().flat_map(Frame::checks).chain([last]).collect()
}

#[cfg(test)]
mod tests {
    use bbmcp_scene::encode_png;

    use super::*;

    fn frame(index: usize, alpha: u8, metadata: Value) -> Frame {
        let png = Binary::encode(encode_png(&RgbaImage::from_pixel(1, 1, [9, 9, 9, alpha].into())));
        Frame::new(index, json!({"time": 1}), metadata, Some(&png)).unwrap()
    }

    #[test]
    fn each_check_fails_on_its_own_fault() {
        let good = || json!({"time": 1.0, "rendered_time": 1});
        let failed = |second| {
            let checks = sanity_checks(&[frame(0, 255, good()), second]).into_iter();
            checks.filter(|check| !check.ok).map(|check| check.name).collect::<Vec<_>>()
        };
        assert_eq!(failed(frame(1, 200, good())), [""; 0]);
        assert_eq!(failed(frame(1, 0, good())), ["frame-1-non-empty-png"]);
        assert_eq!(failed(frame(1, 200, json!({"time": 2, "rendered_time": 1}))), ["frame-1-metadata-echo"]);
        assert_eq!(failed(frame(1, 200, json!({"time": 1}))), ["frame-1-metadata-echo"]);
        assert_eq!(failed(frame(1, 255, good())), ["captured-frame-hashes-distinct"]);
    }

    #[test]
    fn a_capture_must_be_a_png() {
        for image in [None, Some(&Binary::encode("GIF89a"))] {
            assert_eq!(Frame::new(0, json!({}), json!({}), image).unwrap_err().code, "E_INVALID_PARAMS");
        }
    }

    #[test]
    fn an_absent_tool_is_named() {
        let listed: Vec<_> = REQUIRED_TOOLS[1..].iter().map(|name| json!({"name": name})).collect();
        let failure = require_tools(&json!({"tools": listed})).unwrap_err();
        assert_eq!(
            (failure.code.as_str(), failure.category),
            ("E_UNSUPPORTED_COMMAND", "required_tool_absent")
        );
        assert_eq!(failure.message, "The adapter lacks health.");
    }
}
