//! Which bone, cube or group of one version of a list is which in the two others.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::values::{TAG, plain_text, same};

/// With more pairs of leftovers than this, they are matched by place alone.
const MOST_COMPARISONS: usize = 250_000;

/// One item's index in the base, in mine and in theirs.
pub(super) type Row = [Option<usize>; 3];

struct Pairing<'a> {
    left: Vec<&'a Value>,
    right: Vec<&'a Value>,
    partners: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    /// Pairs the items that surely are the same.
    fn new(left: Vec<&'a Value>, right: Vec<&'a Value>, has_unique_names: bool) -> Self {
        let mut pairing =
            Self { partners: vec![None; left.len()], taken: vec![false; right.len()], left, right };
        pairing.pair_by(|item| Some(item.get(TAG)?.to_string()));
        if has_unique_names {
            pairing.pair_by(|item| Some(item.get("name")?.to_string()));
        }
        pairing.pair_by(|item| item.get(TAG).is_none().then(|| plain_text(item)));
        pairing
    }

    fn join(&mut self, left: usize, right: usize) {
        self.partners[left] = Some(right);
        self.taken[right] = true;
    }

    fn pair_by(&mut self, sign: impl Fn(&Value) -> Option<String>) {
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        for right in (0..self.right.len()).filter(|right| !self.taken[*right]) {
            if let Some(sign) = sign(self.right[right]) {
                waiting.entry(sign).or_default().push_back(right);
            }
        }
        for left in 0..self.left.len() {
            if self.partners[left].is_none()
                && let Some(right) =
                    sign(self.left[left]).and_then(|sign| waiting.get_mut(&sign)?.pop_front())
            {
                self.join(left, right);
            }
        }
    }

    fn is_open(item: &Value) -> bool {
        item.is_object() && item.get(TAG).is_none()
    }

    /// Pairs leftovers that agree in at least `least` of their members, the most alike first.
    fn pair_similar(&mut self, least: f64) {
        let open = |items: &[&Value], is_free: &dyn Fn(usize) -> bool| -> Vec<usize> {
            (0..items.len()).filter(|index| is_free(*index) && Self::is_open(items[*index])).collect()
        };
        let lefts = open(&self.left, &|left| self.partners[left].is_none());
        let rights = open(&self.right, &|right| !self.taken[right]);
        if lefts.len() * rights.len() > MOST_COMPARISONS {
            return;
        }
        let pairs = lefts.iter().flat_map(|left| rights.iter().map(move |right| (*left, *right)));
        let scored = pairs.map(|(left, right)| (likeness(self.left[left], self.right[right]), left, right));
        let mut scored: Vec<_> = scored.filter(|(score, ..)| *score >= least).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.abs_diff(a.2).cmp(&b.1.abs_diff(b.2))));
        for (_, left, right) in scored {
            if self.partners[left].is_none() && !self.taken[right] {
                self.join(left, right);
            }
        }
    }

    /// Pairs what is left over right after partners.
    fn pair_neighbours(&mut self) {
        let mut next = 0;
        for left in 0..self.left.len() {
            let is_free = self.right.get(next).is_some_and(|item| Self::is_open(item)) && !self.taken[next];
            if self.partners[left].is_none() && Self::is_open(self.left[left]) && is_free {
                self.join(left, next);
            }
            next = self.partners[left].map_or(next, |partner| partner + 1);
        }
    }
}

/// What stays of a bone when it is edited, or of a Java element when it is moved.
fn identity(item: &Value, has_unique_names: bool) -> Option<String> {
    match has_unique_names {
        true => Some(item.get("name")?.to_string()),
        false => Some(plain_text(item.get("faces")?) + &item["name"].to_string()),
    }
}

fn likeness(a: &Value, b: &Value) -> f64 {
    let (Some(a), Some(b)) = (a.as_object(), b.as_object()) else { return 0.0 };
    let equal = a.iter().filter(|(key, a)| b.get(*key).is_some_and(|b| same(a, b))).count();
    equal as f64 / a.len().max(b.len()).max(1) as f64
}

/// Every item once, in the order of the merged list. With `may_share_additions`, theirs may hold an altered copy of
/// an item that mine added.
pub(super) fn align<'a>(
    lists: [&'a [Value]; 3],
    has_unique_names: bool,
    may_share_additions: bool,
) -> Vec<Row> {
    let [base, mine, theirs] = lists;
    let added =
        |side: &Pairing| -> Vec<_> { (0..side.taken.len()).filter(|index| !side.taken[*index]).collect() };
    // An item that mine added is not what became of an old one, wherever it stands.
    let with_base = |side: &'a [Value], additions: &HashSet<String>| {
        let mut pairing = Pairing::new(base.iter().collect(), side.iter().collect(), has_unique_names);
        let is_addition = |index: &usize| {
            identity(&side[*index], has_unique_names).is_some_and(|it| additions.contains(&it))
        };
        let reserved: Vec<_> = added(&pairing).into_iter().filter(is_addition).collect();
        reserved.iter().for_each(|index| pairing.taken[*index] = true);
        pairing.pair_similar(0.5);
        pairing.pair_neighbours();
        reserved.iter().for_each(|index| pairing.taken[*index] = false);
        pairing
    };
    let to_mine = with_base(mine, &HashSet::new());
    let additions = added(&to_mine).into_iter().filter_map(|index| identity(&mine[index], has_unique_names));
    let to_theirs = with_base(theirs, &additions.collect());
    let (my_new, their_new) = (added(&to_mine), added(&to_theirs));
    let mut new = Pairing::new(
        my_new.iter().map(|index| &mine[*index]).collect(),
        their_new.iter().map(|index| &theirs[*index]).collect(),
        has_unique_names,
    );
    if may_share_additions && !has_unique_names {
        new.pair_by(|item| identity(item, false));
        new.pair_similar(0.6);
    }
    let kept = (0..base.len()).map(|index| [Some(index), to_mine.partners[index], to_theirs.partners[index]]);
    let by_me = my_new
        .iter()
        .zip(&new.partners)
        .map(|(own, other)| [None, Some(*own), other.map(|at| their_new[at])]);
    let by_them = their_new
        .iter()
        .zip(&new.taken)
        .filter(|(_, taken)| !**taken)
        .map(|(own, _)| [None, None, Some(*own)]);
    let rows: Vec<_> = kept.chain(by_me).chain(by_them).collect();
    let have_i_reordered = !to_mine.partners.iter().flatten().is_sorted();
    ordered(rows, if have_i_reordered { [1, 2] } else { [2, 1] })
}

/// In the order of the side `leading`. What only the side `other` has follows the item that it follows there.
fn ordered(mut rows: Vec<Row>, [leading, other]: [usize; 2]) -> Vec<Row> {
    rows.sort_by_key(|row| row[other]);
    let mut anchor = None;
    let mut placed: Vec<_> = (rows.into_iter())
        .map(|row| {
            if row[other].is_some() {
                anchor = row[leading].or(anchor);
            }
            ((row[leading].or(anchor), row[leading].is_none()), row)
        })
        .collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, row)| row).collect()
}
