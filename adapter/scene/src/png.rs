//! PNG files to pixels and back.

use std::io::Cursor;

use bbmcp_protocol::limits::MAX_IMAGE_SIDE;
use image::codecs::png::{CompressionType, FilterType, PngDecoder, PngEncoder};
use image::{DynamicImage, ImageDecoder, ImageError, RgbaImage};

/// Why bytes are no usable PNG. The text continues a sentence such as "skin.png is".
#[derive(Debug, thiserror::Error)]
pub enum PngError {
    #[error("not a readable PNG ({0})")]
    Unreadable(#[from] ImageError),
    #[error("{0}×{1} pixels, and the limit is {MAX_IMAGE_SIDE} a side")]
    TooLarge(u32, u32),
}

fn decoder(bytes: &[u8]) -> Result<PngDecoder<Cursor<&[u8]>>, PngError> {
    let decoder = PngDecoder::new(Cursor::new(bytes))?;
    match decoder.dimensions() {
        (width, height) if width.max(height) > MAX_IMAGE_SIDE => Err(PngError::TooLarge(width, height)),
        _ => Ok(decoder),
    }
}

/// Width and height, from the header alone.
pub fn png_size(bytes: &[u8]) -> Result<[u32; 2], PngError> {
    Ok(decoder(bytes)?.dimensions().into())
}

/// Reads any colour type and bit depth as 8-bit RGBA.
pub fn decode_png(bytes: &[u8]) -> Result<RgbaImage, PngError> {
    Ok(DynamicImage::from_decoder(decoder(bytes)?)?.into_rgba8())
}

/// Equal pixels give equal bytes.
///
/// # Panics
/// If a side is 0, which PNG cannot hold.
pub fn encode_png(image: &RgbaImage) -> Vec<u8> {
    encode(image, CompressionType::Level(2))
}

/// As `encode_png`, several times faster and about four times as large.
pub fn encode_png_quickly(image: &RgbaImage) -> Vec<u8> {
    encode(image, CompressionType::Fast)
}

fn encode(image: &RgbaImage, compression: CompressionType) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Pixel art repeats whole rows, which the cheapest filter already turns into zeros.
    let encoder = PngEncoder::new_with_quality(&mut bytes, compression, FilterType::Up);
    image.write_with_encoder(encoder).expect("an image with pixels encodes to memory");
    bytes
}

#[cfg(test)]
mod tests {
    use image::{ImageFormat, Rgba};

    use super::*;

    #[test]
    fn every_colour_type_gives_the_same_pixels() {
        let grey = RgbaImage::from_fn(3, 2, |x, _| Rgba([x as u8 * 90, x as u8 * 90, x as u8 * 90, 255]));
        let any = DynamicImage::from(grey.clone());
        let forms: [DynamicImage; 4] = [
            any.to_luma8().into(),
            any.to_luma_alpha16().into(),
            any.to_rgb8().into(),
            any.to_rgba16().into(),
        ];
        for form in forms {
            let mut file = Cursor::new(Vec::new());
            form.write_to(&mut file, ImageFormat::Png).unwrap();
            assert_eq!(decode_png(file.get_ref()).unwrap(), grey);
        }
    }

    #[test]
    fn refuses_what_is_too_large_or_cut_short() {
        let wide = encode_png(&RgbaImage::new(MAX_IMAGE_SIDE + 1, 1));
        assert!(matches!(png_size(&wide), Err(PngError::TooLarge(8193, 1))));
        assert!(matches!(decode_png(&encode_png(&RgbaImage::new(9, 9))[..45]), Err(PngError::Unreadable(_))));
    }
}
