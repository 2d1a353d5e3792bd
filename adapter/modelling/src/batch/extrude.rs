//! A character grid as few cubes.

use bbmcp_protocol::{Axis, Error, Side, limits::MAX_EXTRUDED_SIDE};
use bbmcp_scene::glam::DVec3;
use bbmcp_scene::{outward, right_and_up};

use super::{Batch, Batchable, CubeOp, Extrude};
use crate::grid::Grid;
use crate::{Joint, tidy};

/// Cells of one thickness, from the top left one.
struct Slab {
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    depth: f64,
}

/// Covers the cells that have a depth with rectangles, each time taking the largest at the first free cell.
fn slabs(width: usize, mut depths: Vec<Option<f64>>) -> Vec<Slab> {
    let mut slabs = Vec::new();
    for start in 0..depths.len() {
        let Some(depth) = depths[start] else { continue };
        let (x, y) = (start % width, start / width);
        let (mut best, mut reach) = ((1, 1), width - x);
        for (below, row) in depths.chunks(width).skip(y).enumerate() {
            reach = row[x..x + reach].iter().take_while(|cell| **cell == Some(depth)).count();
            if reach * (below + 1) > best.0 * best.1 {
                best = (reach, below + 1);
            }
        }
        depths.chunks_mut(width).skip(y).take(best.1).for_each(|row| row[x..x + best.0].fill(None));
        slabs.push(Slab { x, y, width: best.0, height: best.1, depth });
    }
    slabs
}

impl<R: Batchable> Batch<'_, R> {
    pub(super) fn extrude(&mut self, op: &Extrude) -> Result<(), Error> {
        let grid = Grid::parse(&op.rows, MAX_EXTRUDED_SIDE, &self.draft.field("rows"))?;
        let name = &op.name;
        let depth = op.depth.unwrap_or(1.0);
        let mut depths = op.depths.iter().flatten();
        if depth < 0.0 || depths.clone().any(|(_, depth)| *depth < 0.0) {
            return Err(self.draft.invalid("depth", "A thickness cannot be negative."));
        }
        if let Some((key, _)) = depths.find(|(key, _)| key.is_empty()) {
            return Err(self.draft.invalid("depths", format!("{key:?} names no character of the rows.")));
        }
        let depth_of = |cell: char| {
            op.depths.iter().flatten().find(|(key, _)| key.contains(cell)).map_or(depth, |(_, own)| *own)
        };
        let depth_at = |x, y| grid.at(x, y).map(depth_of);
        let cells = (0..grid.height * grid.width)
            .map(|at| depth_at((at % grid.width) as i64, (at / grid.width) as i64));
        let slabs = slabs(grid.width, cells.collect());
        if slabs.is_empty() {
            return Err(self
                .draft
                .invalid("rows", "Every cell is empty. Use any character but \".\" for a solid one."));
        }

        let front = [Side::East, Side::Up, Side::South][op.axis.unwrap_or(Axis::Z) as usize];
        let ((right, up), towards) = (right_and_up(front), outward(front));
        let extent = right.abs() * grid.width as f64 + up.abs() * grid.height as f64 + towards * depth;
        let centred = DVec3::from(self.draft.centre()) - extent * DVec3::new(0.5, 0.0, 0.5);
        let middle = op.from.map_or(centred, DVec3::from) + extent / 2.0;
        let top_left = middle + (up * grid.height as f64 - right * grid.width as f64) / 2.0;

        let pivot = op.pivot.unwrap_or(middle.to_array());
        let joint = Joint { origin: Some(pivot), rotation: None };
        let group =
            self.draft.add_group(name.clone(), self.parent(op.parent.as_deref())?.flatten(), joint)?;
        for (index, slab) in slabs.iter().enumerate() {
            let first = top_left + right * slab.x as f64 - up * slab.y as f64 - towards * slab.depth / 2.0;
            let last = first + right * slab.width as f64 - up * slab.height as f64 + towards * slab.depth;
            let [from, to] =
                [first.min(last), first.max(last)].map(|corner| Some(corner.to_array().map(tidy)));
            let cube = CubeOp { from, to, ..CubeOp::default() };
            let id = self.new_cube(&cube, format!("{name}_{}", index + 1), Some(group))?;
            let [x, y, width, height] = [slab.x, slab.y, slab.width, slab.height].map(|cells| cells as i64);
            let covers = |x, y| depth_at(x, y).is_some_and(|depth| depth >= slab.depth);
            let buried = [
                (-right, (y..y + height).all(|y| covers(x - 1, y))),
                (right, (y..y + height).all(|y| covers(x + width, y))),
                (up, (x..x + width).all(|x| covers(x, y - 1))),
                (-up, (x..x + width).all(|x| covers(x, y + height))),
            ];
            self.draft.change_cube(id, |cube| {
                for side in Side::ALL.into_iter().filter(|side| buried.contains(&(outward(*side), true))) {
                    if !cube.box_uv {
                        cube.face_mut(side).disabled = true;
                        cube.face_mut(side).texture = None;
                    }
                }
            });
        }
        if let Some(angles) = op.rotation {
            self.turn(group, angles.into(), pivot.into());
        }
        Ok(())
    }
}
