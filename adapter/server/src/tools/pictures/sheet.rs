//! Many pictures in one call.

use bbmcp_animation::{clip_points, clip_span};
use bbmcp_protocol::{
    Binary, Clip, Error, ErrorCode, LoopMode, Pick, Read, Snapshot, WriteFiles, limits::MAX_TILES, lookup,
};
use bbmcp_scene::{Preset, encode_gif, encode_png, rest_points};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::layouts;
use super::shots::{
    check_destinations, describe, file, read_animated, reply, shapes, shot, take_pixels, time_in_clip,
};
use crate::{
    Result,
    call::Call,
    reply::Reply,
    tool::{Effect, Tool},
};

const MODEL_VIEWS: [Preset; 6] =
    [Preset::IsometricRight, Preset::North, Preset::East, Preset::Top, Preset::South, Preset::West];
const CLIP_VIEWS: [Preset; 2] = [Preset::IsometricRight, Preset::East];
/// One frame for each tick of the game.
const GIF_CENTISECONDS: f64 = 5.0;
/// A longer clip gets fewer frames a second.
const MAX_GIF_FRAMES: f64 = 120.0;

/// One labelled picture: the model from several sides at one scale (L and R are its own left and right, the
/// line is y=0), an animation over time, or an item in its display slots. The best way to check your work.
/// Lit as in Blockbench: east and west are much darker than their paint, and `shade` is ignored.
/// `save_sheet` writes it to a file.
#[derive(Deserialize, JsonSchema)]
pub struct CaptureSheet {
    /// Default: six sides, or two for an animation (add north for wings). isometric_right shows front and left.
    #[schemars(length(min = 1, max = 11))]
    views: Option<Vec<Preset>>,
    /// Show this GeckoLib animation.
    #[schemars(length(min = 1))]
    animation: Option<String>,
    /// Seconds. Default: six, evenly spread.
    #[schemars(length(min = 1, max = 24), inner(range(min = 0)))]
    times: Option<Vec<f64>>,
    /// Show the display slots: inventory, hands, frame, ground, head.
    #[serde(default)]
    display: bool,
    /// Zoom the views onto this cube or bone.
    focus: Option<String>,
    /// Of each picture. Default 256.
    #[schemars(range(min = 64, max = 768))]
    size: Option<u32>,
}

impl Tool for CaptureSheet {
    const NAME: &'static str = "capture_sheet";
    const EFFECT: Effect = Effect::Look;
    const ELSEWHERE: &'static [(&'static str, &'static str)] =
        &[("output_path", SaveSheet::NAME), ("gif_path", SaveSheet::NAME)];

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        self.check()?;
        let (model, clip) = self.read(call).await?;
        let Sheet { summary, result, png } = self.draw(call, &model, clip.as_ref()).await?;
        Ok(Reply::new(summary, result).with_image(png))
    }
}

/// Saves what `capture_sheet` shows as a PNG, or its animation as a GIF, in the scope.
#[derive(Deserialize, JsonSchema)]
pub struct SaveSheet {
    /// For the PNG. Without it, the sheet is returned.
    output_path: Option<String>,
    /// For the GIF, which is taken from the first view.
    gif_path: Option<String>,
    overwrite: Option<bool>,
    #[serde(flatten)]
    sheet: CaptureSheet,
}

impl Tool for SaveSheet {
    const NAME: &'static str = "save_sheet";
    const EFFECT: Effect = Effect::Capture;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let destinations: Vec<_> = self.output_path.iter().chain(&self.gif_path).collect();
        if self.gif_path.is_some() && self.sheet.animation.is_none() {
            return Err(Error::invalid("gif_path", "needs animation."));
        }
        if destinations.is_empty() {
            return Err(match self.overwrite {
                Some(_) => Error::invalid("overwrite", "needs output_path or gif_path."),
                None => Error::invalid("", "Give output_path or gif_path. capture_sheet only shows a sheet."),
            });
        }
        self.sheet.check()?;
        let (model, clip) = self.sheet.read(call).await?;
        let (overwrite, mut files) = (self.overwrite.unwrap_or(false), Vec::new());
        check_destinations(call, &destinations, overwrite).await?;

        if let Some((path, clip)) = self.gif_path.as_ref().zip(clip.as_ref()) {
            self.sheet.times(clip)?;
            let gif = gif(call, &model, clip, self.sheet.views()[0], self.sheet.side()).await?;
            files.push(file(path, gif, overwrite));
        }
        let Sheet { summary, mut result, png } = self.sheet.draw(call, &model, clip.as_ref()).await?;
        let mut png = Some(png);
        files.extend(self.output_path.as_ref().and_then(|path| Some(file(path, png.take()?, overwrite))));
        let mut written = call.ask(WriteFiles { files, ..WriteFiles::default() }).await?.into_iter();
        if self.gif_path.is_some() {
            result["gif"] = json!(written.next());
        }
        if let Some(sheet) = written.next() {
            result["path"] = sheet.path.into();
            result["bytes"] = sheet.bytes.into();
        }
        Ok(reply(summary, result, png))
    }
}

struct Sheet {
    summary: String,
    result: Value,
    png: Binary,
}

impl CaptureSheet {
    async fn read(&self, call: &mut Call<'_>) -> Result<(Snapshot, Option<Clip>)> {
        match &self.animation {
            Some(name) => read_animated(call, name).await.map(|(model, clip)| (model, Some(clip))),
            None => Ok((call.read(shapes()).await?, None)),
        }
    }

    async fn draw(&self, call: &mut Call<'_>, model: &Snapshot, clip: Option<&Clip>) -> Result<Sheet> {
        let (views, side) = (self.views(), self.side());
        let mut summary = format!("Captured a sheet of {:?}.", model.tab.name);
        let (sheet, shown) = if let Some(clip) = clip {
            let times = self.times(clip)?;
            let sheet = layouts::clip(call, model, clip, views, &times, side).await?;
            (sheet, json!({ "animation": clip.head.name, "times": times, "views": views }))
        } else if self.display {
            let (sheet, unset) = layouts::display(call, model, side).await?;
            if !unset.is_empty() {
                summary += " Slots without a transform show the model unturned, at full size.";
            }
            (sheet, json!({ "slots_without_transform": unset }))
        } else if let Some(focus) = &self.focus {
            let cubes = Pick::Within(vec![focus.clone()]);
            let part = call.read(Read { cubes, groups: Pick::All, ..Read::default() }).await?;
            if part.cubes.is_empty() {
                return Err(lookup::unknown("element", focus));
            }
            (layouts::views(call, &part, views, side).await?, json!({ "views": views }))
        } else {
            (layouts::views(call, model, views, side).await?, json!({ "views": views }))
        };
        if rest_points(model).is_empty() {
            summary += " No cube is visible.";
        }
        let bytes = encode_png(&sheet);
        let result = describe(&bytes, sheet.dimensions().into(), model, shown);
        Ok(Sheet { summary, result, png: Binary::encode(bytes) })
    }

    fn side(&self) -> u32 {
        self.size.unwrap_or(256)
    }

    fn views(&self) -> &[Preset] {
        self.views.as_deref().unwrap_or(if self.animation.is_some() { &CLIP_VIEWS } else { &MODEL_VIEWS })
    }

    fn check(&self) -> Result<()> {
        let animated = self.animation.is_some();
        let tiles = self.views().len() * self.times.as_ref().map_or(6, Vec::len);
        let too_many = format!("times × views is {tiles}, and a sheet holds {MAX_TILES}. Ask for fewer.");
        let faults = [
            (self.times.is_some() && !animated, "times", "needs animation."),
            (
                self.display && (animated || self.views.is_some()),
                "display",
                "takes neither animation nor views.",
            ),
            (
                self.focus.is_some() && (animated || self.display),
                "focus",
                "takes neither animation nor display.",
            ),
            (animated && tiles > MAX_TILES, "views", &too_many),
        ];
        match faults.into_iter().find(|(broken, ..)| *broken) {
            Some((_, field, message)) => Err(Error::invalid(field, message)),
            None => Ok(()),
        }
    }

    /// Within the clip. Its very end is kept, so that a loop's last pose can be held against its first.
    fn times(&self, clip: &Clip) -> Result<Vec<f64>> {
        let Some(times) = &self.times else { return Ok(spread(clip, 6).map(brief).collect()) };
        let length = clip.head.length;
        let within = |&time: &f64| match time_in_clip(clip.head.loop_mode, length, time) {
            _ if length == 0.0 || time == length => Ok(time),
            Some(time) => Ok(brief(time)),
            None => {
                Err(Error::invalid("times", format!("{time} s is past the animation's end, at {length} s.")))
            }
        };
        times.iter().map(within).collect()
    }
}

/// To whole milliseconds, and never later: `time` may be a clip's end.
fn brief(time: f64) -> f64 {
    (time * 1000.0 + 1e-6).floor() / 1000.0
}

/// Even times through a clip. A loop's end is left out, as it is its start again.
fn spread(clip: &Clip, count: u32) -> impl Iterator<Item = f64> {
    let steps = if clip.head.loop_mode == LoopMode::Loop { count } else { (count - 1).max(1) };
    let span = clip_span(clip);
    (0..count).map(move |step| span * (f64::from(step) / f64::from(steps)))
}

async fn gif(call: &mut Call<'_>, model: &Snapshot, clip: &Clip, from: Preset, side: u32) -> Result<Binary> {
    let centiseconds = clip_span(clip) * 100.0;
    let delay = (centiseconds / MAX_GIF_FRAMES).ceil().clamp(GIF_CENTISECONDS, u16::MAX.into());
    let count = (centiseconds / delay).round().clamp(2.0, MAX_GIF_FRAMES) as u32;
    let camera = from.view().fit(&clip_points(model, clip), 1.0);
    let shots: Vec<_> = spread(clip, count).map(|time| shot([side; 2], camera, Some((clip, time)))).collect();
    let bytes = encode_gif(take_pixels(call, &shots).await?, delay as u32).map_err(|cause| {
        Error::new(ErrorCode::BlockbenchError, format!("The GIF could not be made: {cause}"))
    })?;
    Ok(Binary::encode(bytes))
}
