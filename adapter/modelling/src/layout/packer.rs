//! Finds room for rectangles on a grid of pixels.

use std::collections::HashMap;

use bbmcp_scene::glam::{DVec2, UVec2};

use crate::sheet::{Area, Patch};

/// Which pixels are taken: one bit each.
#[derive(Clone)]
pub(crate) struct Occupancy {
    size: UVec2,
    rows: Vec<Vec<u64>>,
    /// For each size and alignment, the first row that may still have room.
    first_rows: HashMap<(UVec2, u32), u32>,
}

impl Occupancy {
    pub fn new(size: UVec2) -> Self {
        let rows = vec![vec![0; size.x.div_ceil(64) as usize]; size.y as usize];
        Self { size, rows, first_rows: HashMap::new() }
    }

    /// The same pixels taken, on a grid that is no smaller.
    pub fn grown(&self, size: UVec2) -> Self {
        let mut grown = Self::new(size);
        grown.rows.iter_mut().zip(&self.rows).for_each(|(new, old)| new[..old.len()].copy_from_slice(old));
        grown
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The same places taken at another scale, on the least grid that holds them.
    pub fn zoomed(&self, zoom: DVec2) -> Self {
        let taken = || Area::whole(self.size).pixels(self.size).filter(|pixel| self.is_taken(*pixel));
        let scaled = |pixel: UVec2| {
            Patch { start: pixel.as_dvec2() * zoom, end: (pixel + 1).as_dvec2() * zoom }.area()
        };
        let whole = (self.size.as_dvec2() * zoom).round().as_uvec2();
        let last = taken().reduce(UVec2::max).map_or(UVec2::ZERO, |last| scaled(last).max().as_uvec2());
        let mut zoomed = Self::new(last.min(whole));
        taken().for_each(|pixel| zoomed.take(scaled(pixel)));
        zoomed
    }

    /// Whether all of the area lies on the grid, and none of it is taken.
    pub fn is_free(&self, area: Area) -> bool {
        area.clipped(self.size) == area && !area.pixels(self.size).any(|pixel| self.is_taken(pixel))
    }

    pub fn take(&mut self, area: Area) {
        let area = area.clipped(self.size);
        let (left, right) = (area.min.x as u32, area.max().x as u32);
        for row in &mut self.rows[area.min.y as usize..area.max().y as usize] {
            for word in left / 64..right.div_ceil(64) {
                let below = |x: u32| u64::MAX.unbounded_shr(64 - x.saturating_sub(word * 64).min(64));
                row[word as usize] |= below(right) & !below(left);
            }
        }
    }

    /// Takes one pixel, and says whether it was free.
    pub fn claim(&mut self, pixel: UVec2) -> bool {
        let was_free = !self.is_taken(pixel);
        self.rows[pixel.y as usize][pixel.x as usize / 64] |= 1 << (pixel.x % 64);
        was_free
    }

    pub fn is_taken(&self, pixel: UVec2) -> bool {
        self.rows[pixel.y as usize][pixel.x as usize / 64] >> (pixel.x % 64) & 1 == 1
    }

    /// The topmost, then leftmost free place whose corner is a multiple of `step`.
    pub fn find(&mut self, size: UVec2, step: u32) -> Option<UVec2> {
        let first = self.first_rows.get(&(size, step)).copied().unwrap_or(0);
        let mut band = Vec::new();
        let place = (first..=self.size.y.checked_sub(size.y)?).step_by(step as usize).find_map(|y| {
            let rows = &self.rows[y as usize..(y + size.y) as usize];
            // Most rows above the frontier are full, which the first one already shows.
            self.gap(&rows[0], size.x, step)?;
            band.clone_from(&rows[0]);
            rows[1..].iter().for_each(|row| band.iter_mut().zip(row).for_each(|(all, word)| *all |= word));
            Some(UVec2::new(self.gap(&band, size.x, step)?, y))
        })?;
        self.first_rows.insert((size, step), place.y);
        Some(place)
    }

    fn gap(&self, row: &[u64], width: u32, step: u32) -> Option<u32> {
        let next = |from: u32, taken: bool| {
            (from / 64..row.len() as u32).find_map(|index| {
                let word = if taken { row[index as usize] } else { !row[index as usize] };
                let word = word & u64::MAX << from.saturating_sub(index * 64);
                (word != 0).then(|| index * 64 + word.trailing_zeros())
            })
        };
        let mut x = 0;
        loop {
            x = next(x, false)?.next_multiple_of(step);
            if x + width > self.size.x {
                return None;
            }
            match next(x, true).filter(|taken| *taken < x + width) {
                Some(taken) => x = taken + 1,
                None => return Some(x),
            }
        }
    }
}
