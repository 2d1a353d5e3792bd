//! Repeatable randomness that depends on position alone, so that separate strokes and cubes agree.

use bbmcp_scene::glam::{DVec3, IVec3};

#[derive(Clone, Copy, Debug)]
pub(super) struct Noise(pub u64);

impl Noise {
    /// Another, unrelated noise for each number.
    pub fn fork(self, number: i32) -> Self {
        let mut state = (self.0 ^ u64::from(number as u32)).wrapping_add(0x9e37_79b9_7f4a_7c15);
        state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(state ^ state >> 31)
    }

    /// From -1 to 1, unrelated from cell to cell.
    pub fn cell(self, x: i32, y: i32) -> f64 {
        (self.fork(x).fork(y).0 >> 11) as f64 / (1u64 << 52) as f64 - 1.0
    }

    /// From 0 to just under `limit`.
    pub fn below(self, limit: i32, x: i32, y: i32) -> i32 {
        (self.fork(x).fork(y).0 % limit as u64) as i32
    }

    /// From -1 to 1, changing smoothly over about one unit.
    pub fn smooth(self, point: DVec3) -> f64 {
        let (cell, within) = (point.floor().as_ivec3(), point - point.floor());
        let weight = within * within * (3.0 - 2.0 * within);
        let corners = (0..if within.z == 0.0 { 4 } else { 8 })
            .map(|index| IVec3::new(index & 1, index >> 1 & 1, index >> 2));
        let share = |corner: IVec3| {
            let at = cell.wrapping_add(corner);
            DVec3::select(corner.cmpeq(IVec3::ONE), weight, 1.0 - weight).element_product()
                * self.fork(at.z).cell(at.x, at.y)
        };
        corners.map(share).sum()
    }

    /// Blobs of about `width` by `height` pixels.
    pub fn clusters(self, x: i32, y: i32, width: f64, height: f64) -> f64 {
        // The slant keeps the lattice from showing as rows and columns.
        let (x, y) = (f64::from(x), f64::from(y));
        self.smooth(DVec3::new((x + 0.3 * y) / width + 0.37, y / height + 0.21 * x / width + 0.11, 0.0))
    }

    /// Runs of one value, `shortest` to `longest` pixels long and one wide, that start apart in each lane.
    pub fn dashes(self, along: i32, lane: i32, shortest: i32, longest: i32) -> f64 {
        let period = shortest + longest;
        let along = along.wrapping_add(self.fork(1).below(period, lane, 0));
        let (pair, within) = (along.div_euclid(period), along.rem_euclid(period));
        let split = shortest + self.fork(2).below(longest - shortest + 1, lane, pair);
        self.fork(i32::from(within >= split) + 3).cell(lane, pair)
    }
}
