//! What lies at a path, and how scenarios and recordings spell it.

use std::{collections::HashMap, io::Cursor};

use anyhow::{Context, Result, bail, ensure};
use bbmcp_protocol::{Binary, limits::MAX_IMAGE_SIDE};
use image::{ImageFormat, Rgba, RgbaImage};
use serde::Deserialize;
use serde_json::{Value, json};

/// Contents by path, relative to the scope.
pub type Files = serde_json::Map<String, Value>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Absent,
    File(Vec<u8>),
    Folder,
    Symlink(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Spelled {
    Json(Value),
    Base64(Binary),
    Png(Grid),
    Folder(bool),
    Symlink(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Grid {
    rows: Vec<String>,
    palette: HashMap<char, String>,
    scale: Option<f64>,
}

impl Content {
    pub fn parse(value: &Value) -> Result<Self> {
        Ok(match value {
            Value::Null => Self::Absent,
            Value::String(text) => Self::File(text.clone().into_bytes()),
            _ => match Spelled::deserialize(value)? {
                Spelled::Json(value) => Self::File(serde_json::to_vec_pretty(&value)?),
                Spelled::Base64(bytes) => Self::File(bytes.decode()?),
                Spelled::Png(grid) => Self::File(grid.png()?),
                Spelled::Folder(true) => Self::Folder,
                Spelled::Folder(false) => bail!("Write null for something that is absent."),
                Spelled::Symlink(target) => Self::Symlink(target),
            },
        })
    }

    /// The plainest spelling that `parse` reads back.
    pub fn to_value(&self) -> Value {
        match self {
            Self::Absent => Value::Null,
            Self::File(bytes) => {
                str::from_utf8(bytes).map_or_else(|_| json!({"base64": Binary::encode(bytes)}), Value::from)
            }
            Self::Folder => json!({"folder": true}),
            Self::Symlink(target) => json!({"symlink": target}),
        }
    }
}

impl Grid {
    fn png(&self) -> Result<Vec<u8>> {
        let colours = |row: &String| row.chars().map(|key| self.colour(key)).collect::<Result<Vec<_>>>();
        let rows = self.rows.iter().map(colours).collect::<Result<Vec<_>>>()?;
        let width = rows.first().map_or(0, Vec::len);
        ensure!(width > 0 && rows.iter().all(|row| row.len() == width), "The rows must be equally long.");
        let scale = self.scale.unwrap_or(1.0);
        ensure!(
            scale >= 1.0
                && scale.fract() == 0.0
                && scale * width.max(rows.len()) as f64 <= MAX_IMAGE_SIDE.into(),
            "\"scale\" must be a whole number that keeps the picture within {MAX_IMAGE_SIDE} pixels."
        );
        let scale = scale as u32;
        let picture = RgbaImage::from_fn(width as u32 * scale, rows.len() as u32 * scale, |x, y| {
            rows[(y / scale) as usize][(x / scale) as usize]
        });
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, ImageFormat::Png)?;
        Ok(png.into_inner())
    }

    fn colour(&self, key: char) -> Result<Rgba<u8>> {
        let text = match self.palette.get(&key) {
            None if key == '.' => return Ok(Rgba([0; 4])),
            text => text.with_context(|| format!("The palette has no {key:?}."))?,
        };
        match text.strip_prefix('#').and_then(|digits| hex::decode(digits).ok()).as_deref() {
            Some(&[red, green, blue]) => Ok(Rgba([red, green, blue, 255])),
            Some(&[red, green, blue, alpha]) => Ok(Rgba([red, green, blue, alpha])),
            _ => bail!("{text:?} is not a colour like #c86432 or #c8643280."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_becomes_its_pixels() {
        let grid = json!({"png": {"rows": ["a."], "palette": {"a": "#01020380"}, "scale": 2}});
        let Content::File(png) = Content::parse(&grid).unwrap() else { panic!("not a file") };
        let picture = image::load_from_memory(&png).unwrap().into_rgba8();
        assert_eq!(picture.dimensions(), (4, 2));
        assert_eq!([picture[(1, 1)].0, picture[(2, 0)].0], [[1, 2, 3, 128], [0; 4]]);
    }
}
