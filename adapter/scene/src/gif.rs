use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, ImageResult, RgbaImage};

/// An endlessly repeating GIF that shows each frame for `centiseconds`. Translucent pixels turn opaque.
pub fn encode_gif(frames: impl IntoIterator<Item = RgbaImage>, centiseconds: u32) -> ImageResult<Vec<u8>> {
    let delay = Delay::from_numer_denom_ms(centiseconds * 10, 1);
    let mut bytes = Vec::new();
    // The speed matters only to frames of more than 256 colours, for which it samples every tenth pixel.
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, 10);
    encoder.set_repeat(Repeat::Infinite)?;
    encoder.encode_frames(frames.into_iter().map(|frame| Frame::from_parts(frame, 0, 0, delay)))?;
    drop(encoder);
    Ok(bytes)
}
