//! The tree of elements, indexed so that finding or changing one costs the same in a model of any size.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use bbmcp_protocol::{Cube, Group, NodeKind, Uuid};
use indexmap::IndexMap;

use super::Element;

/// Children by rank. Ranks are spread out, so that one fits between two others.
type Siblings = BTreeMap<u64, Uuid>;
const RANK_GAP: u64 = 1 << 32;
/// Undoing a mass removal puts each element before the last, which halving the gap would soon use up.
const NARROW_GAP: u64 = 1 << 16;

struct Slot {
    element: Element,
    rank: u64,
    children: Siblings,
}

/// Callers see to it that every UUID they pass exists, and that no element ends up inside itself.
#[derive(Default)]
pub struct Outliner {
    slots: HashMap<Uuid, Slot>,
    roots: Siblings,
    by_name: HashMap<String, HashSet<Uuid>>,
    counts: [u32; 4],
    alike_cubes: OnceCell<Vec<Vec<Uuid>>>,
}

/// What makes two cubes the same sample.
fn likeness(element: &Element) -> Option<([u64; 3], u8, bool)> {
    let cube = element.cube().filter(|cube| !cube.stand_in)?;
    Some((cube.rotation.map(|angle| (angle + 0.0).to_bits()), cube.light_emission, cube.unexported))
}

impl Outliner {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn count(&self, kind: NodeKind) -> u32 {
        self.counts[kind as usize]
    }

    pub fn get(&self, uuid: &str) -> Option<&Element> {
        self.slots.get(uuid).map(|slot| &slot.element)
    }

    /// In no particular order.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Element> {
        self.by_name.get(name).into_iter().flatten().map(|uuid| &self.slots[uuid].element)
    }

    pub fn children(&self, parent: Option<&str>) -> impl DoubleEndedIterator<Item = &Element> {
        self.siblings(parent).values().map(|uuid| &self.slots[uuid].element)
    }

    /// All that lies inside `parent`, depth first.
    pub fn descendants(&self, parent: Option<&str>) -> impl Iterator<Item = &Element> + use<'_> {
        let mut levels = vec![self.siblings(parent).values()];
        std::iter::from_fn(move || {
            loop {
                let Some(uuid) = levels.last_mut()?.next() else {
                    levels.pop();
                    continue;
                };
                let slot = &self.slots[uuid];
                levels.push(slot.children.values());
                return Some(&slot.element);
            }
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Element> {
        self.descendants(None)
    }

    pub fn cubes(&self) -> impl Iterator<Item = &Cube> {
        self.all().filter_map(Element::cube)
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.all().filter_map(Element::group)
    }

    /// The element, its parent and so on.
    pub fn lineage(&self, uuid: Option<&str>) -> impl Iterator<Item = &Element> + use<'_> {
        std::iter::successors(uuid.and_then(|uuid| self.get(uuid)), |element| self.get(element.parent()?))
    }

    /// Puts elements in outliner order, each once.
    pub fn sort(&self, elements: &mut Vec<&Element>) {
        elements.sort_by_cached_key(|element| {
            let mut ranks: Vec<_> =
                self.lineage(Some(element.uuid())).map(|step| self.slots[step.uuid()].rank).collect();
            ranks.reverse();
            ranks
        });
        elements.dedup_by_key(|element| element.uuid().as_ptr());
    }

    /// Cubes of equal rotation, light and export mark, each set in outliner order.
    pub fn alike_cubes(&self) -> &[Vec<Uuid>] {
        self.alike_cubes.get_or_init(|| {
            let mut sets = IndexMap::<_, Vec<_>>::new();
            for element in self.all() {
                if let Some(likeness) = likeness(element) {
                    sets.entry(likeness).or_default().push(element.uuid().clone());
                }
            }
            sets.into_values().collect()
        })
    }

    pub fn insert(&mut self, element: Element, before: Option<&str>) {
        let uuid = element.uuid().clone();
        self.index(&element);
        self.slots.insert(uuid.clone(), Slot { element, rank: 0, children: Siblings::new() });
        self.attach(&uuid, before);
    }

    /// Takes out an element without children, and says which sibling followed it.
    pub fn remove(&mut self, uuid: &str) -> (Element, Option<Uuid>) {
        let next = self.detach(uuid);
        let element = self.slots.remove(uuid).expect("detached just now").element;
        self.unindex(&element);
        (element, next)
    }

    /// Exchanges an element for one with the same UUID and parent.
    pub fn replace(&mut self, element: Element) -> Element {
        let mut slot = self.slots.remove(element.uuid()).expect("the element exists");
        if likeness(&slot.element) != likeness(&element) {
            self.alike_cubes.take();
        }
        self.unindex(&slot.element);
        self.index(&element);
        let old = std::mem::replace(&mut slot.element, element);
        self.slots.insert(old.uuid().clone(), slot);
        old
    }

    /// Answers the former parent and next sibling.
    pub fn relocate(
        &mut self,
        uuid: &str,
        parent: Option<Uuid>,
        before: Option<&str>,
    ) -> (Option<Uuid>, Option<Uuid>) {
        let next = self.detach(uuid);
        let element = &mut self.slot(uuid).element;
        let former = element.parent().map(str::to_owned);
        element.set_parent(parent);
        self.attach(uuid, before);
        (former, next)
    }

    fn slot(&mut self, uuid: &str) -> &mut Slot {
        self.slots.get_mut(uuid).expect("the element exists")
    }

    fn siblings(&self, parent: Option<&str>) -> &Siblings {
        parent.map_or(&self.roots, |parent| &self.slots[parent].children)
    }

    fn siblings_of(&mut self, uuid: &str) -> &mut Siblings {
        match self.slots[uuid].element.parent().map(str::to_owned) {
            Some(parent) => &mut self.slot(&parent).children,
            None => &mut self.roots,
        }
    }

    fn attach(&mut self, uuid: &str, before: Option<&str>) {
        self.alike_cubes.take();
        let above = before.map(|before| self.slots[before].rank);
        let siblings = self.siblings_of(uuid);
        let below = siblings.range(..above.unwrap_or(u64::MAX)).next_back().map_or(0, |(rank, _)| *rank);
        let rank = match above {
            None => below + RANK_GAP,
            Some(above) if above - below > 1 => below.midpoint(above).max(above.saturating_sub(NARROW_GAP)),
            Some(_) => {
                self.spread_siblings(uuid);
                return self.attach(uuid, before);
            }
        };
        siblings.insert(rank, uuid.to_owned());
        self.slot(uuid).rank = rank;
    }

    fn spread_siblings(&mut self, uuid: &str) {
        let spread: Siblings = (1..)
            .map(|place| place * RANK_GAP)
            .zip(std::mem::take(self.siblings_of(uuid)).into_values())
            .collect();
        for (rank, sibling) in &spread {
            self.slot(sibling).rank = *rank;
        }
        *self.siblings_of(uuid) = spread;
    }

    fn detach(&mut self, uuid: &str) -> Option<Uuid> {
        self.alike_cubes.take();
        let rank = self.slots[uuid].rank;
        let siblings = self.siblings_of(uuid);
        siblings.remove(&rank);
        siblings.range(rank..).next().map(|(_, next)| next.clone())
    }

    fn index(&mut self, element: &Element) {
        self.by_name.entry(element.name().clone()).or_default().insert(element.uuid().clone());
        self.counts[element.kind() as usize] += 1;
    }

    fn unindex(&mut self, element: &Element) {
        let namesakes = self.by_name.get_mut(element.name()).expect("every element is indexed");
        namesakes.remove(element.uuid());
        if namesakes.is_empty() {
            self.by_name.remove(element.name());
        }
        self.counts[element.kind() as usize] -= 1;
    }
}
