//! Comparing pictures by their decoded pixels.

use std::io::Cursor;

use anyhow::Result;
use image::{AnimationDecoder, ImageFormat, RgbaImage, codecs::gif::GifDecoder};

use super::PicturePair;

/// How far a channel of a rendered pixel may be off.
const CHANNEL_TOLERANCE: u8 = 4;
/// How many of the covered pixels must agree.
const AGREEING_SHARE: f64 = 0.99;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pictures {
    /// Textures: every pixel is equal.
    Exact,
    /// Renders: nearly every covered pixel is nearly equal.
    Rendered,
    /// Renders with untextured faces, whose pattern is Blockbench's own: nearly the same pixels are covered.
    Coverage,
}

#[derive(Clone, Debug)]
pub struct FrameMatch {
    /// Pixels that either picture covers.
    pub covered: u64,
    /// Those of them that agree.
    pub agreeing: u64,
    /// Pixels that disagree in red, over a faint copy of the rest.
    pub difference: RgbaImage,
}

impl FrameMatch {
    pub fn share(&self) -> f64 {
        if self.covered == 0 { 1.0 } else { self.agreeing as f64 / self.covered as f64 }
    }

    pub fn passes(&self, mode: Pictures) -> bool {
        self.share() >= if mode == Pictures::Exact { 1.0 } else { AGREEING_SHARE }
    }
}

/// `None` if the sizes differ. The colour under a transparent pixel never counts.
pub fn frames(expected: &RgbaImage, actual: &RgbaImage, mode: Pictures) -> Option<FrameMatch> {
    if expected.dimensions() != actual.dimensions() {
        return None;
    }
    let backdrop = (mode != Pictures::Exact).then(|| backdrop(expected)).flatten();
    let covers = |pixel: &[u8; 4]| pixel[3] > 0 && Some(*pixel) != backdrop;
    let (mut covered, mut agreeing) = (0, 0);
    let mut marks = Vec::with_capacity(expected.len());
    for (left, right) in expected.as_chunks::<4>().0.iter().zip(actual.as_chunks::<4>().0) {
        if !covers(left) && !covers(right) && (left[3] == 0) == (right[3] == 0) {
            marks.extend_from_slice(&[0; 4]);
            continue;
        }
        let agrees = left == right
            || match mode {
                Pictures::Exact => false,
                Pictures::Rendered => (0..4).all(|at| left[at].abs_diff(right[at]) <= CHANNEL_TOLERANCE),
                Pictures::Coverage => covers(left) == covers(right),
            };
        covered += 1;
        agreeing += u64::from(agrees);
        marks.extend_from_slice(&if agrees { [left[1], left[1], left[1], 70] } else { [255, 0, 0, 255] });
    }
    let difference = RgbaImage::from_raw(expected.width(), expected.height(), marks)?;
    Some(FrameMatch { covered, agreeing, difference })
}

/// The commonest colour of a picture without transparency, such as a sheet: it must not dilute the share.
fn backdrop(picture: &RgbaImage) -> Option<[u8; 4]> {
    let pixels = picture.as_chunks::<4>().0;
    if pixels.iter().any(|pixel| pixel[3] == 0) {
        return None;
    }
    let mut sample: Vec<_> = pixels.iter().step_by(pixels.len() / 1009 + 1).copied().collect();
    sample.sort_unstable();
    sample.chunk_by(|left, right| left == right).max_by_key(|run| run.len()).map(|run| run[0])
}

/// The one frame of a PNG, or all of a GIF.
pub fn decode_frames(bytes: &[u8]) -> Result<Vec<RgbaImage>> {
    if image::guess_format(bytes)? != ImageFormat::Gif {
        return Ok(vec![image::load_from_memory(bytes)?.into_rgba8()]);
    }
    GifDecoder::new(Cursor::new(bytes))?.into_frames().map(|frame| Ok(frame?.into_buffer())).collect()
}

pub(super) fn differing(expected: Vec<u8>, actual: Vec<u8>, mode: Pictures) -> Option<PicturePair> {
    let (verdict, difference) = match (decode_frames(&expected), decode_frames(&actual)) {
        (Ok(left), Ok(right)) if left.len() == right.len() => {
            left.iter().zip(&right).find_map(|(left, right)| describe(left, right, mode))?
        }
        (Ok(left), Ok(right)) => (format!("Expected {} frames, found {}.", left.len(), right.len()), None),
        (Err(cause), _) | (_, Err(cause)) => (format!("A picture cannot be decoded: {cause}"), None),
    };
    Some(PicturePair { expected, actual, difference, verdict })
}

fn describe(expected: &RgbaImage, actual: &RgbaImage, mode: Pictures) -> Option<(String, Option<Vec<u8>>)> {
    let Some(found) = frames(expected, actual, mode) else {
        let sizes = (expected.dimensions(), actual.dimensions());
        return Some((format!("Expected a picture of {:?} pixels, found {:?}.", sizes.0, sizes.1), None));
    };
    if found.passes(mode) {
        return None;
    }
    let rule = match mode {
        Pictures::Exact => "all must be equal".to_owned(),
        Pictures::Rendered => format!("{}% must be within {CHANNEL_TOLERANCE}/255", AGREEING_SHARE * 100.0),
        Pictures::Coverage => format!("{}% must be covered in both", AGREEING_SHARE * 100.0),
    };
    let mut png = Cursor::new(Vec::new());
    let png = found.difference.write_to(&mut png, ImageFormat::Png).ok().map(|()| png.into_inner());
    let differing = found.covered - found.agreeing;
    Some((format!("{differing} of {} covered pixels differ; {rule}.", found.covered), png))
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    /// A 10 by 10 square on a large canvas.
    fn square(canvas: [u8; 4], left: u32, colour: u8) -> RgbaImage {
        let inside = |x, y| (left..left + 10).contains(&x) && y < 10;
        RgbaImage::from_fn(200, 200, |x, y| Rgba(if inside(x, y) { [colour, 0, 0, 255] } else { canvas }))
    }

    #[test]
    fn only_covered_pixels_count_on_any_backdrop() {
        for canvas in [[0; 4], [40, 40, 40, 255]] {
            let passes = |left, colour| {
                [Pictures::Exact, Pictures::Rendered, Pictures::Coverage].map(|mode| {
                    frames(&square(canvas, 5, 100), &square(canvas, left, colour), mode).unwrap().passes(mode)
                })
            };
            assert_eq!(passes(5, 100), [true; 3]);
            assert_eq!(passes(5, 104), [false, true, true]);
            assert_eq!(passes(5, 105), [false, false, true]);
            assert_eq!(passes(6, 100), [false; 3]);
        }
    }
}
