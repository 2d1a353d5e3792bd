//! Finds the boxes that meet a box, in logarithmic time.

use std::cmp::Ordering;

use bbmcp_scene::Bounds;

/// A balanced tree in one list: the middle entry of each range is the root of that range.
#[derive(Clone)]
pub(super) struct Tree {
    entries: Vec<Entry>,
    /// Each box's place among the entries.
    places: Vec<usize>,
}

#[derive(Clone)]
struct Entry {
    index: usize,
    own: Bounds,
    /// Around the whole range.
    all: Bounds,
    removed: bool,
    /// How many of the range have not been removed.
    left: usize,
}

impl Tree {
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut entries: Vec<_> = boxes
            .enumerate()
            .map(|(index, own)| Entry { index, own, all: own, removed: false, left: 0 })
            .collect();
        arrange(&mut entries);
        let mut places = vec![0; entries.len()];
        entries.iter().enumerate().for_each(|(place, entry)| places[entry.index] = place);
        Self { entries, places }
    }

    /// The indices of the boxes that touch or overlap `bounds`.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let meets =
            move |other: &Bounds| other.min.cmple(bounds.max).all() && other.max.cmpge(bounds.min).all();
        let mut pending = vec![&self.entries[..]];
        std::iter::from_fn(move || {
            while let Some(range) = pending.pop() {
                let middle = range.len() / 2;
                let Some(root) = range.get(middle).filter(|root| root.left > 0 && meets(&root.all)) else {
                    continue;
                };
                pending.extend([&range[middle + 1..], &range[..middle]]);
                if !root.removed && meets(&root.own) {
                    return Some(root.index);
                }
            }
            None
        })
    }

    /// Takes a box out of later searches. False if it was out already.
    pub fn remove(&mut self, index: usize) -> bool {
        let place = self.places[index];
        if std::mem::replace(&mut self.entries[place].removed, true) {
            return false;
        }
        let mut range = 0..self.entries.len();
        loop {
            let middle = range.start + range.len() / 2;
            self.entries[middle].left -= 1;
            range = match place.cmp(&middle) {
                Ordering::Less => range.start..middle,
                Ordering::Equal => return true,
                Ordering::Greater => middle + 1..range.end,
            };
        }
    }
}

fn arrange(range: &mut [Entry]) {
    let Some(all) = range.iter().map(|entry| entry.own).reduce(Bounds::union) else { return };
    let centres = Bounds::around(range.iter().map(|entry| entry.own.centre())).unwrap_or(all);
    let (axis, count) = (centres.size().max_position(), range.len());
    let key = |entry: &Entry| entry.own.min[axis] + entry.own.max[axis];
    let (before, root, after) =
        range.select_nth_unstable_by(count / 2, |a, b| key(a).total_cmp(&key(b)).then(a.index.cmp(&b.index)));
    (root.all, root.left) = (all, count);
    arrange(before);
    arrange(after);
}

pub(super) fn grown(bounds: Bounds, margin: f64) -> Bounds {
    Bounds { min: bounds.min - margin, max: bounds.max + margin }
}

#[cfg(test)]
mod tests {
    use bbmcp_scene::glam::DVec3;

    use super::*;

    #[test]
    fn finds_what_a_full_search_finds() {
        let corner = |index: usize| {
            DVec3::from([(7, 17), (11, 13), (5, 19)].map(|(step, size)| (index * step % size) as f64))
        };
        let boxes: Vec<_> = (0..200)
            .map(|index| Bounds { min: corner(index), max: corner(index) + (index % 4) as f64 })
            .collect();
        let mut tree = Tree::new(boxes.iter().copied());
        assert!((0..200).step_by(3).all(|index| tree.remove(index)) && !tree.remove(0));
        for probe in &boxes {
            let mut found: Vec<_> = tree.near(*probe).collect();
            found.sort_unstable();
            let meets = |index: &usize| {
                boxes[*index].min.max(probe.min).cmple(boxes[*index].max.min(probe.max)).all()
            };
            assert_eq!(found, (0..200).filter(|index| index % 3 != 0).filter(meets).collect::<Vec<_>>());
        }
    }
}
