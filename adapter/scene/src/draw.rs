//! Labels, lines and boxes on a picture. Whatever falls outside it is left out.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_6X12};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Line;
use embedded_graphics::text::{Baseline, Text};
use image::{Pixel as _, Rgba, RgbaImage};

/// Every character's cell at scale 1, spacing included.
pub const CHARACTER_SIZE: [u32; 2] = [6, 10];

/// Blends `colour` over a rectangle.
pub fn rectangle(image: &mut RgbaImage, [x, y]: [i32; 2], [width, height]: [u32; 2], colour: Rgba<u8>) {
    let within = |start: i32, length: u32, limit: u32| {
        start.max(0) as u32..(start.saturating_add_unsigned(length).max(0) as u32).min(limit)
    };
    for row in within(y, height, image.height()) {
        for column in within(x, width, image.width()) {
            image.get_pixel_mut(column, row).blend(&colour);
        }
    }
}

/// A line one pixel wide, both ends included.
pub fn line(image: &mut RgbaImage, from: [i32; 2], to: [i32; 2], colour: Rgba<u8>) {
    for point in Line::new(from.into(), to.into()).points() {
        rectangle(image, point.into(), [1, 1], colour);
    }
}

/// One line of text with its top left corner at `at`. Characters beyond Latin-1 show as `?`.
pub fn text(image: &mut RgbaImage, at: [i32; 2], text: &str, scale: u32, colour: Rgba<u8>) {
    let (text, style) = (text.replace('\n', " "), MonoTextStyle::new(&FONT_6X12, BinaryColor::On));
    let mut pen = Pen { image, origin: at.into(), scale, colour };
    // The font's top two rows hold only the accents of capitals.
    let Ok(_) = Text::with_baseline(&text, Point::new(0, -2), style, Baseline::Top).draw(&mut pen);
}

pub fn text_width(text: &str, scale: u32) -> u32 {
    text.chars().count() as u32 * CHARACTER_SIZE[0] * scale
}

struct Pen<'a> {
    image: &'a mut RgbaImage,
    origin: Point,
    scale: u32,
    colour: Rgba<u8>,
}

impl OriginDimensions for Pen<'_> {
    fn size(&self) -> Size {
        self.image.dimensions().into()
    }
}

impl DrawTarget for Pen<'_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, dots: I) -> Result<(), Infallible> {
        for Pixel(dot, _) in dots {
            rectangle(
                self.image,
                (self.origin + dot * self.scale as i32).into(),
                [self.scale; 2],
                self.colour,
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_scales_and_is_cut_at_the_border() {
        let inked = |at, scale| {
            let mut image = RgbaImage::new(text_width("Lö", 2), 20);
            text(&mut image, at, "Lö", scale, Rgba([0, 0, 0, 255]));
            image.pixels().filter(|pixel| pixel[3] == 255).count()
        };
        assert_eq!(inked([0, 0], 2), 4 * inked([0, 0], 1));
        assert!((1..inked([0, 0], 1)).contains(&inked([-6, -1], 1)));
    }
}
