//! The `.png.mcmeta` file that makes the game animate a texture.

use serde_json::{Value, json};

use crate::{SyntaxError, layout::Json, parse_json, write_back::amend};

/// Ticks for each frame, unless asked otherwise.
const FRAME_TIME: u32 = 2;

/// The size of one frame, if an image of `size` is a strip of several that each have the shape of `resolution`.
pub fn frame_size([width, height]: [u32; 2], resolution: [u32; 2]) -> Option<[u32; 2]> {
    let frame =
        u32::try_from((u64::from(width) * u64::from(resolution[1])).checked_div(resolution[0].into())?)
            .ok()?;
    (frame > 0 && height > frame && height.is_multiple_of(frame)).then_some([width, frame])
}

fn animation([width, height]: [u32; 2], frame_time: Option<u32>) -> Value {
    let mut animation = json!({"frametime": frame_time.unwrap_or(FRAME_TIME)});
    // The game takes frames to be square.
    if width != height {
        (animation["width"], animation["height"]) = (width.into(), height.into());
    }
    animation
}

pub fn animated(frame: [u32; 2], frame_time: Option<u32>) -> String {
    Json::from(&json!({"animation": animation(frame, frame_time)})).text()
}

/// An existing file, byte for byte unless `frame_time` changes it.
pub fn updated(
    file: &[u8],
    frame: Option<[u32; 2]>,
    frame_time: Option<u32>,
) -> Result<Vec<u8>, SyntaxError> {
    let (Some(frame), Some(ticks)) = (frame, frame_time) else { return Ok(file.to_vec()) };
    parse_json(file)?;
    let text = amend(String::from_utf8_lossy(file).into_owned(), |root| match &mut root["animation"] {
        Value::Object(existing) => drop(existing.insert("frametime".into(), ticks.into())),
        absent => *absent = animation(frame, frame_time),
    });
    Ok(text.into_bytes())
}
