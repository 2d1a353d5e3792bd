//! Several pictures in one, labelled.

use bbmcp_protocol::Camera;
use glam::{DMat4, DVec2, DVec3};
use image::{GenericImage, Pixel, Rgba, RgbaImage};

use crate::draw::{self, CHARACTER_SIZE, text_width};
use crate::{View, projection_matrix, view_matrix};

/// Both dark and pale models stand out against it.
const BACKDROP: Rgba<u8> = Rgba([168, 178, 190, 255]);
const FRAME: Rgba<u8> = Rgba([38, 42, 50, 255]);
const LETTERING: Rgba<u8> = Rgba([240, 240, 240, 255]);
const GUIDE: Rgba<u8> = Rgba([92, 104, 122, 255]);
/// Between tiles, and around text.
const GAP: u32 = 2;

/// One picture of a sheet. Guides are drawn first and the model over them.
pub struct Tile {
    label: String,
    canvas: RgbaImage,
    to_clip: DMat4,
}

impl Tile {
    pub fn new(label: impl Into<String>, [width, height]: [u32; 2], camera: &Camera) -> Self {
        let to_clip = projection_matrix(camera, f64::from(width) / f64::from(height)) * view_matrix(camera);
        Self { label: label.into(), canvas: RgbaImage::from_pixel(width, height, BACKDROP), to_clip }
    }

    fn size(&self) -> DVec2 {
        DVec2::new(self.canvas.width().into(), self.canvas.height().into())
    }

    fn pixel(&self, point: DVec3) -> [i32; 2] {
        let seen = self.to_clip.project_point3(point).truncate().clamp(DVec2::splat(-9.0), DVec2::splat(9.0));
        ((seen * DVec2::new(1.0, -1.0) + 1.0) / 2.0 * self.size()).floor().as_ivec2().into()
    }

    /// A guide line between two points in space.
    pub fn line(&mut self, from: DVec3, to: DVec3) {
        let (from, to) = (self.pixel(from), self.pixel(to));
        draw::line(&mut self.canvas, from, to, GUIDE);
    }

    /// The level y = 0, in a view that sees it edge on.
    pub fn ground(&mut self, view: &View) {
        if view.up.y > 0.9999 && !view.perspective {
            let ([_, row], width) = (self.pixel(DVec3::ZERO), self.canvas.width());
            draw::rectangle(&mut self.canvas, [0, row], [width, 1], GUIDE);
        }
    }

    pub fn show(&mut self, picture: &RgbaImage) {
        for (row, picture_row) in self.canvas.rows_mut().zip(picture.rows()) {
            for (under, over) in row.zip(picture_row) {
                match over[3] {
                    0 => {}
                    255 => *under = *over,
                    _ => under.blend(over),
                }
            }
        }
    }

    /// Writes in the top corners which of the model's own sides lie that way. It looks north.
    pub fn mark_sides(&mut self, view: &View) {
        let right = view.right();
        let (mut marks, along) =
            if right.x.abs() > 0.5 { (["L", "R"], right.x) } else { (["front", "back"], right.z) };
        if along < 0.0 {
            marks.reverse();
        }
        let scale = if self.canvas.width() < 200 { 1 } else { 2 };
        let far = self.canvas.width().saturating_sub(text_width(marks[1], scale) + GAP);
        for (mark, x) in marks.into_iter().zip([2 * GAP, far]) {
            draw::text(&mut self.canvas, [x as i32, GAP as i32], mark, scale, FRAME);
        }
    }
}

/// Lays tiles out in rows under a title, each centred in a cell as large as the largest.
pub fn compose(title: &str, tiles: &[Tile], columns: u32) -> RgbaImage {
    let largest =
        |side: fn(&RgbaImage) -> u32| tiles.iter().map(|tile| side(&tile.canvas)).max().unwrap_or(1);
    let (width, height) = (largest(RgbaImage::width), largest(RgbaImage::height));
    let sheet_width = columns * (width + GAP) + GAP;
    let scale_for = |text: &str, room: u32| if text_width(text, 2) + GAP <= room { 2 } else { 1 };
    let strip = |scale: u32| CHARACTER_SIZE[1] * scale + 2 * GAP;
    let title_scale = scale_for(title, sheet_width - GAP);
    let scale = tiles.iter().map(|tile| scale_for(&tile.label, width)).min().unwrap_or(1);

    let rows = (tiles.len() as u32).div_ceil(columns);
    let mut sheet =
        RgbaImage::from_pixel(sheet_width, strip(title_scale) + rows * (height + strip(scale)), FRAME);
    draw::text(&mut sheet, [2 * GAP as i32, GAP as i32], title, title_scale, LETTERING);
    for (index, tile) in (0..).zip(tiles) {
        let x = GAP + index % columns * (width + GAP);
        let y = strip(title_scale) + index / columns * (height + strip(scale));
        let (left, top) = (x + (width - tile.canvas.width()) / 2, y + (height - tile.canvas.height()) / 2);
        sheet.copy_from(&tile.canvas, left, top).expect("the sheet has a cell for each tile");
        let label: String = tile.label.chars().take((width / text_width(" ", scale)) as usize).collect();
        let indent = (width - text_width(&label, scale)) / 2;
        draw::text(&mut sheet, [(x + indent) as i32, (y + height + GAP) as i32], &label, scale, LETTERING);
    }
    sheet
}
