//! A texture's layers. Tools work on the image that they come to, and this brings the layers in line with it.

use bbmcp_protocol::{Binary, Layer, LayerEffect, LayerPixels, limits::MAX_IMAGE_SIDE};
use bbmcp_scene::encode_png;
use bbmcp_scene::glam::{I64Vec2, UVec2};
use image::{Rgba, RgbaImage, imageops};

const CLEAR: Rgba<u8> = Rgba([0; 4]);

#[derive(Clone, Debug)]
pub(crate) struct Layers {
    /// From the bottom up.
    stack: Vec<DraftLayer>,
    /// What they come to.
    flat: RgbaImage,
}

#[derive(Clone, Debug)]
struct DraftLayer {
    index: Option<u32>,
    effect: LayerEffect,
    offset: I64Vec2,
    image: RgbaImage,
    changed: bool,
}

fn size_of(image: &RgbaImage) -> I64Vec2 {
    UVec2::from(image.dimensions()).as_i64vec2()
}

impl DraftLayer {
    /// The part of it that lies on an image like `flat`.
    fn over(&self, flat: &RgbaImage) -> RgbaImage {
        let neutral = if self.effect == LayerEffect::Mask { Rgba([255; 4]) } else { CLEAR };
        let mut part = RgbaImage::from_pixel(flat.width(), flat.height(), neutral);
        imageops::replace(&mut part, &self.image, self.offset.x, self.offset.y);
        part
    }

    /// Replaces the part that lay on `flat`. What reaches beyond it stays, as long as an image can hold both.
    fn set_part(&mut self, flat: &RgbaImage, part: RgbaImage) {
        let (min, max) =
            (self.offset.min(I64Vec2::ZERO), (self.offset + size_of(&self.image)).max(size_of(&part)));
        let lies_within =
            min == I64Vec2::ZERO && (self.offset + size_of(&self.image)).cmple(size_of(flat)).all();
        self.changed = true;
        if lies_within || (max - min).max_element() > MAX_IMAGE_SIDE.into() {
            (self.offset, self.image) = (I64Vec2::ZERO, part);
            return;
        }
        let mut whole = RgbaImage::new((max - min).x as u32, (max - min).y as u32);
        imageops::replace(&mut whole, &self.image, (self.offset - min).x, (self.offset - min).y);
        imageops::replace(&mut whole, &RgbaImage::new(flat.width(), flat.height()), -min.x, -min.y);
        imageops::replace(&mut whole, &part, -min.x, -min.y);
        (self.offset, self.image) = (min, whole);
    }

    /// Gives these pixels of the image these colours.
    fn paint(&mut self, flat: &RgbaImage, pixels: impl Iterator<Item = (u32, u32, Rgba<u8>)>) {
        let (mut part, mut differs) = (self.over(flat), false);
        for (x, y, colour) in pixels {
            differs |= std::mem::replace(part.get_pixel_mut(x, y), colour) != colour;
        }
        if differs {
            self.set_part(flat, part);
        }
    }
}

impl Layers {
    /// Each layer comes with its decoded PNG.
    pub fn new(layers: Vec<(Layer, RgbaImage)>, flat: RgbaImage) -> Self {
        let read = |(Layer { effect, size, pixels }, image): (Layer, RgbaImage)| {
            let [width, height] = size.map(|side| side.clamp(1, MAX_IMAGE_SIDE));
            let image = match image.dimensions() == (width, height) {
                true => image,
                false => imageops::resize(&image, width, height, imageops::FilterType::Nearest),
            };
            DraftLayer {
                index: pixels.index,
                effect,
                offset: pixels.offset.map(i64::from).into(),
                image,
                changed: false,
            }
        };
        Self { stack: layers.into_iter().map(read).collect(), flat }
    }

    /// What each holds of paint, hidden or not, on an image of the texture's size.
    pub fn paint_in_each(&self) -> impl Iterator<Item = RgbaImage> {
        self.stack
            .iter()
            .filter(|layer| layer.effect != LayerEffect::Mask)
            .map(|layer| layer.over(&self.flat))
    }

    /// With every layer, hidden ones too, moved about by a function of the whole image.
    pub fn rearranged<E>(&self, moved: impl Fn(&RgbaImage) -> Result<RgbaImage, E>) -> Result<Self, E> {
        let mut stack = self.stack.clone();
        for layer in &mut stack {
            let before = layer.over(&self.flat);
            let after = moved(&before)?;
            if after != before {
                layer.set_part(&self.flat, after);
            }
        }
        Ok(Self { stack, flat: moved(&self.flat)? })
    }

    /// The changes that make the layers come to `wanted`, unless it has another size.
    ///
    /// Paint goes on the top visible layer, or on a new one if that would alter it. Where paint is not opaque,
    /// the visible layers below are cleared, as they would show through.
    pub fn changes_for(mut self, wanted: &RgbaImage) -> Option<Vec<LayerPixels>> {
        if wanted.dimensions() != self.flat.dimensions() {
            return None;
        }
        let pairs = wanted.enumerate_pixels().zip(self.flat.pixels());
        let painted: Vec<_> =
            pairs.filter(|((.., new), old)| new != old).map(|((x, y, new), _)| (x, y, *new)).collect();
        let is_visible = |layer: &DraftLayer| layer.effect != LayerEffect::Hidden;
        if self
            .stack
            .iter()
            .rfind(|layer| is_visible(layer))
            .is_none_or(|top| top.effect != LayerEffect::Plain)
        {
            let image = RgbaImage::new(1, 1);
            self.stack.push(DraftLayer {
                index: None,
                effect: LayerEffect::Plain,
                offset: I64Vec2::ZERO,
                image,
                changed: false,
            });
        }
        let mut visible = self.stack.iter_mut().rev().filter(|layer| is_visible(layer));
        visible.next()?.paint(&self.flat, painted.iter().copied());
        for below in visible.filter(|layer| layer.effect != LayerEffect::Mask) {
            let see_through = painted.iter().filter(|(.., colour)| colour[3] < 255);
            below.paint(&self.flat, see_through.map(|&(x, y, _)| (x, y, CLEAR)));
        }
        let change = |layer: DraftLayer| LayerPixels {
            index: layer.index,
            offset: layer.offset.as_ivec2().into(),
            png: Binary::encode(encode_png(&layer.image)),
        };
        Some(self.stack.into_iter().filter(|layer| layer.changed).map(change).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: [u8; 4] = [255, 0, 0, 255];
    const BLUE: [u8; 4] = [0, 0, 255, 255];
    const NONE: [u8; 4] = [0; 4];

    fn row(pixels: &[[u8; 4]]) -> RgbaImage {
        RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap()
    }

    fn layers(stack: &[(LayerEffect, i32, &[[u8; 4]])], flat: &[[u8; 4]]) -> Layers {
        let layer = |(&(effect, x, pixels), index): (&(LayerEffect, i32, &[[u8; 4]]), u32)| {
            let place = LayerPixels { index: Some(index), offset: [x, 0], png: Binary::default() };
            (Layer { effect, size: [pixels.len() as u32, 1], pixels: place }, row(pixels))
        };
        Layers::new(stack.iter().zip(0..).map(layer).collect(), row(flat))
    }

    fn changes(layers: Layers, wanted: &[[u8; 4]]) -> Vec<(Option<u32>, i32, RgbaImage)> {
        let decoded = |it: LayerPixels| {
            (it.index, it.offset[0], bbmcp_scene::decode_png(&it.png.decode().unwrap()).unwrap())
        };
        layers.changes_for(&row(wanted)).unwrap().into_iter().map(decoded).collect()
    }

    #[test]
    fn paint_goes_on_the_top_visible_layer_and_erasing_through_all_of_them() {
        use LayerEffect::{Hidden, Plain};
        let stack =
            layers(&[(Plain, 0, &[RED, RED]), (Plain, -1, &[BLUE]), (Hidden, 0, &[BLUE, BLUE])], &[RED, RED]);
        assert_eq!(changes(stack.clone(), &[RED, BLUE]), [(Some(1), -1, row(&[BLUE, NONE, BLUE]))]);
        assert_eq!(changes(stack, &[NONE, RED]), [(Some(0), 0, row(&[NONE, RED]))]);
    }

    #[test]
    fn paint_gets_a_new_layer_above_one_that_would_alter_it() {
        for effect in [LayerEffect::Blended, LayerEffect::Mask] {
            let stack =
                layers(&[(LayerEffect::Plain, 0, &[RED, RED]), (effect, 0, &[RED, RED])], &[RED, RED]);
            assert_eq!(changes(stack, &[RED, BLUE]), [(None, 0, row(&[NONE, BLUE]))]);
        }
    }

    #[test]
    fn hidden_layers_move_with_the_image() {
        let stack =
            layers(&[(LayerEffect::Plain, 0, &[RED, RED]), (LayerEffect::Hidden, 1, &[BLUE])], &[RED, RED]);
        let flipped = stack.rearranged(|image| Ok::<_, ()>(imageops::flip_horizontal(image))).unwrap();
        assert_eq!(changes(flipped, &[RED, RED]), [(Some(1), 0, row(&[BLUE, NONE]))]);
    }
}
