//! Merging pictures, pixel by pixel.

use bbmcp_scene::image::{Rgba, RgbaImage};

use super::{Merged, Versions, Winner, values::print};

const CLEAR: Rgba<u8> = Rgba([0; 4]);

/// Beyond an image's edge it is clear, and editors keep different colours under clear pixels.
fn shown(image: &RgbaImage, x: u32, y: u32) -> Rgba<u8> {
    image.get_pixel_checked(x, y).filter(|pixel| pixel[3] > 0).copied().unwrap_or(CLEAR)
}

fn places(image: &RgbaImage) -> impl Iterator<Item = (u32, u32)> {
    image.enumerate_pixels().map(|(x, y, _)| (x, y))
}

pub fn same_picture(a: &RgbaImage, b: &RgbaImage) -> bool {
    a.dimensions() == b.dimensions()
        && a.pixels().zip(b.pixels()).all(|(a, b)| a == b || (a[3] == 0 && b[3] == 0))
}

/// Equal for the same picture.
pub fn picture_print(image: &RgbaImage) -> u32 {
    let pixels = image.pixels().flat_map(|pixel| if pixel[3] > 0 { pixel.0 } else { CLEAR.0 });
    print(image.width().to_le_bytes().into_iter().chain(pixels).collect::<Vec<_>>())
}

/// A picture may have grown to the right and down in the project. One that was resized on disk merges with nothing.
pub fn merge_pixels(images: Versions<&RgbaImage>, winner: Option<Winner>) -> Merged<RgbaImage> {
    let Versions { first, last, mine, disk } = images;
    let is_behind = disk.dimensions() == first.dimensions()
        && places(first)
            .all(|(x, y)| shown(first, x, y) == shown(last, x, y) || shown(first, x, y) == shown(disk, x, y));
    let may_redo = winner == Some(Winner::Project) && disk.dimensions() == first.dimensions();
    let base = if is_behind { first } else { last };
    if disk.dimensions() != base.dimensions() || mine.width() < base.width() || mine.height() < base.height()
    {
        return Merged::whole(mine, disk, winner, "its size");
    }
    let (mut kept, mut contested) = (0, 0);
    let content = RgbaImage::from_fn(mine.width(), mine.height(), |x, y| {
        let [was, own, theirs] = [base, mine, disk].map(|image| shown(image, x, y));
        let is_my_edit = own != was || (may_redo && own != shown(first, x, y));
        if theirs == was || theirs == own || (is_my_edit && winner == Some(Winner::Project)) {
            return *mine.get_pixel(x, y);
        }
        kept += 1;
        contested += usize::from(own != was && winner.is_none());
        theirs
    });
    let pixels = |amount: usize| Vec::from_iter((amount > 0).then(|| format!("{amount} of its pixels")));
    Merged { content, kept: pixels(kept), conflicts: pixels(contested) }
}

impl Merged<RgbaImage> {
    /// Of two pictures that cannot be mixed, as they differ in `part`.
    pub fn whole(mine: &RgbaImage, disk: &RgbaImage, winner: Option<Winner>, part: &str) -> Self {
        let listed = |wanted: bool| Vec::from_iter(wanted.then(|| part.to_owned()));
        Self {
            content: if winner == Some(Winner::Project) { mine } else { disk }.clone(),
            kept: listed(winner != Some(Winner::Project)),
            conflicts: listed(winner.is_none()),
        }
    }
}
