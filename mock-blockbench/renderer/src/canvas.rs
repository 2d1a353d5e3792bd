//! Fills triangles into colour and depth buffers, by a graphics card's rules.

use glam::{DVec2, DVec4, I64Vec2, Vec4Swizzles};
use image::RgbaImage;

use crate::clipping::{Vertex, clip};
use crate::paint::Paint;

/// Corners snap to this many steps a pixel. The snapping decides which of two faces in one plane wins.
const SUBPIXELS: i64 = 16;

pub struct Canvas {
    size: I64Vec2,
    /// Premultiplied, top row first.
    colours: Vec<[u8; 4]>,
    depths: Vec<f32>,
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        let count = width as usize * height as usize;
        let size = I64Vec2::new(width.into(), height.into());
        Self { size, colours: vec![[0; 4]; count], depths: vec![1.0; count] }
    }

    /// The front is the side from which the corners run counter-clockwise.
    pub fn draw(&mut self, triangle: [Vertex; 3], both_sides: bool, paint: &Paint) {
        clip(triangle, |part| self.fill(part, both_sides, paint));
    }

    fn fill(&mut self, triangle: [Vertex; 3], both_sides: bool, paint: &Paint) {
        let half = (self.size * SUBPIXELS).as_dvec2() / 2.0;
        let [a, mut b, mut c] = triangle.map(|Vertex { position, texel }| {
            let on_screen = (position.xy() / position.w * DVec2::new(1.0, -1.0) + 1.0) * half;
            // These four vary linearly across the screen.
            let linear = DVec4::new(texel.x, texel.y, (position.z + position.w) / 2.0, 1.0) / position.w;
            (on_screen.round().as_i64vec2().clamp(I64Vec2::splat(-1 << 28), I64Vec2::splat(1 << 28)), linear)
        });
        let area = (c.0 - a.0).perp_dot(b.0 - a.0);
        if area == 0 || (area < 0 && !both_sides) {
            return;
        }
        if area < 0 {
            std::mem::swap(&mut b, &mut c);
        }
        let (to_b, to_c) = ((b.0 - a.0).as_dvec2(), (c.0 - a.0).as_dvec2());
        let per_x = ((c.1 - a.1) * to_b.y - (b.1 - a.1) * to_c.y) / area.abs() as f64;
        let per_y = ((b.1 - a.1) * to_c.x - (c.1 - a.1) * to_b.x) / area.abs() as f64;

        let centre = |pixel: i64| pixel * SUBPIXELS + SUBPIXELS / 2;
        let top = (a.0.y.min(b.0.y).min(c.0.y) / SUBPIXELS).max(0);
        let bottom = (a.0.y.max(b.0.y).max(c.0.y) / SUBPIXELS).min(self.size.y - 1);
        for y in top..=bottom {
            let edges = [(a.0, b.0), (b.0, c.0), (c.0, a.0)];
            let span =
                edges.iter().fold(0..self.size.x, |span, &(from, to)| narrow(span, centre(y), from, to));
            let at_row = a.1 + per_y * (centre(y) - a.0.y) as f64;
            for x in span {
                let here = at_row + per_x * (centre(x) - a.0.x) as f64;
                let (index, depth) = ((y * self.size.x + x) as usize, here.z as f32);
                if depth <= self.depths[index] && paint.cover(here.xy() / here.w, &mut self.colours[index]) {
                    self.depths[index] = depth;
                }
            }
        }
    }

    pub fn into_image(mut self) -> RgbaImage {
        for [colour @ .., alpha] in self.colours.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | 255)) {
            *colour = colour.map(|value| (f32::from(value) * 255.0 / f32::from(*alpha) + 0.5) as u8);
        }
        RgbaImage::from_raw(self.size.x as u32, self.size.y as u32, self.colours.into_flattened())
            .expect("the buffer has one colour for each pixel")
    }
}

/// The pixels of a row whose centres are on the inner side of an edge. A centre exactly on a left or bottom edge
/// is inside, so triangles that share an edge cover each pixel once.
fn narrow(span: std::ops::Range<i64>, row: i64, from: I64Vec2, to: I64Vec2) -> std::ops::Range<i64> {
    let edge = to - from;
    // How far inside the first pixel's centre is, and what each next pixel adds.
    let first = (I64Vec2::new(SUBPIXELS / 2, row) - from).perp_dot(edge);
    let step = edge.y * SUBPIXELS;
    match step.signum() {
        1 => span.start.max(-first.div_euclid(step))..span.end,
        -1 => span.start..span.end.min((first - 1).div_euclid(-step) + 1),
        _ if first > 0 || (first == 0 && edge.x > 0) => span,
        _ => 0..0,
    }
}
