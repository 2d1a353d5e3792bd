//! The colour of a point on a face.

use glam::{DVec2, DVec3};
use image::RgbaImage;

/// Pixel centres often fall exactly between two texels. OpenGL then takes the right or upper one.
const TIE_BREAK: DVec2 = DVec2::new(1e-7, -1e-7);

/// A texel with less is a hole.
const LEAST_ALPHA: u8 = 3;

const MARKER_COLOURS: [[u8; 3]; 10] = [
    [150, 215, 240],
    [240, 225, 140],
    [235, 180, 130],
    [235, 145, 145],
    [190, 160, 225],
    [145, 170, 235],
    [135, 225, 165],
    [195, 230, 130],
    [235, 165, 205],
    [195, 200, 210],
];

pub enum Surface<'a> {
    Image(&'a RgbaImage),
    /// A texture whose image did not load.
    Missing,
    /// No texture: the cube's marker colour.
    Marker(u8),
}

#[derive(Clone, Copy)]
enum Mode {
    Normal,
    /// Opaque; the less alpha a texel has, the less the light dims it.
    Emissive,
    /// Brightens what lies behind.
    Additive,
}

impl Mode {
    fn named(render_mode: &str) -> Self {
        match render_mode {
            "emissive" => Self::Emissive,
            "additive" => Self::Additive,
            _ => Self::Normal,
        }
    }
}

/// Whether any of a texture's texels lets what lies behind it show through.
pub fn blends(pixels: Option<&RgbaImage>, render_mode: &str) -> bool {
    // Counting, unlike searching, is done many texels at a time.
    let translucent = |image: &RgbaImage| {
        let alphas = image.as_chunks().0.iter().map(|texel| u32::from_le_bytes(*texel) >> 24);
        alphas.filter(|alpha| (LEAST_ALPHA.into()..255).contains(alpha)).count() > 0
    };
    match Mode::named(render_mode) {
        Mode::Normal => pixels.is_some_and(translucent),
        Mode::Emissive => false,
        Mode::Additive => true,
    }
}

pub struct Paint<'a> {
    surface: Surface<'a>,
    mode: Mode,
    light: f32,
    /// The least and the greatest texel that is shown.
    bounds: [DVec2; 2],
}

impl<'a> Paint<'a> {
    /// Light is fixed to the world: 1 from above, 0.5 from below, 0.8 north and south, 0.6 east and west.
    pub fn new(surface: Surface<'a>, render_mode: &str, normal: DVec3) -> Self {
        let light = 0.75 + 0.25 * normal.y + 0.05 * normal.z.powi(2) - 0.15 * normal.x.powi(2);
        let bounds = [DVec2::NEG_INFINITY, DVec2::INFINITY];
        Self { surface, mode: Mode::named(render_mode), light: light as f32, bounds }
    }

    /// Shows only the texels between two opposite corners of a face.
    pub fn keep_between(&mut self, a: DVec2, b: DVec2) {
        let (least, most) = (a.min(b), a.max(b));
        // A face without width or height on its texture keeps its tie break.
        let margin = DVec2::select(least.cmplt(most), TIE_BREAK.abs(), -TIE_BREAK.abs());
        self.bounds = [least + margin, most - margin];
    }

    #[inline]
    fn colour(&self, texel: DVec2) -> [u8; 4] {
        let floor = |value: f64| value as i64 - i64::from((value as i64 as f64) > value && value > -1e15);
        let odd = |cell: f64| (floor(texel.x / cell) ^ floor(texel.y / cell)) & 1 == 1;
        match self.surface {
            // Beyond the image, its edge repeats.
            Surface::Image(image) => {
                let within = |at: f64, size: u32| (at as u32).min(size - 1);
                image.get_pixel(within(texel.x, image.width()), within(texel.y, image.height())).0
            }
            Surface::Missing if odd(4.0) => [40, 36, 44, 255],
            Surface::Missing => [225, 70, 205, 255],
            Surface::Marker(index) => {
                let colour = MARKER_COLOURS[usize::from(index) % MARKER_COLOURS.len()];
                let [red, green, blue] = colour.map(|value| value - if odd(1.0) { 12 } else { 0 });
                [red, green, blue, 255]
            }
        }
    }
}

impl bbmcp_raster::Paint for Paint<'_> {
    #[inline]
    fn cover(&self, texel: DVec2, pixel: &mut [u8; 4]) -> bool {
        let [red, green, blue, alpha] =
            self.colour((texel + TIE_BREAK).max(self.bounds[0]).min(self.bounds[1]));
        if alpha < LEAST_ALPHA {
            return false;
        }
        if let (255, Mode::Normal) = (alpha, self.mode) {
            let lit = |value: u8| (f32::from(value) * self.light + 0.5) as u8;
            *pixel = [lit(red), lit(green), lit(blue), 255];
            return true;
        }
        let opacity = f32::from(alpha) / 255.0;
        // The shares of the texel's colour, of full alpha, and of the pixel that make the result.
        let (colour, coverage, kept) = match self.mode {
            Mode::Normal => (self.light * opacity, opacity, 1.0 - opacity),
            Mode::Emissive => (1.0 - (1.0 - self.light) * opacity, 1.0, 0.0),
            Mode::Additive => (self.light * opacity, opacity * opacity, 1.0),
        };
        let [red, green, blue] = [red, green, blue].map(|value| f32::from(value) * colour);
        for (under, over) in pixel.iter_mut().zip([red, green, blue, 255.0 * coverage]) {
            *under = (over + f32::from(*under) * kept + 0.5) as u8;
        }
        true
    }
}
