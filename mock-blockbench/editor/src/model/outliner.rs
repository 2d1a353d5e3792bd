//! The tree of elements, indexed so that finding or changing one costs the same in a model of any size.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use bbmcp_protocol::{Cube, Group, NodeKind, Uuid};
use foldhash::HashMap;
use indexmap::IndexMap;
use slab::Slab;

use super::Element;

/// A key of `Outliner::slots`.
type Id = usize;
/// Children by rank. Ranks are spread out, so that one fits between two others.
type Siblings = BTreeMap<u64, Id>;
const RANK_GAP: u64 = 1 << 32;
/// Undoing a mass removal puts each element before the last, which halving the gap would soon use up.
const NARROW_GAP: u64 = 1 << 16;

struct Slot {
    element: Element,
    parent: Option<Id>,
    rank: u64,
    children: Siblings,
}

/// Callers see to it that every UUID they pass exists, and that no element ends up inside itself.
#[derive(Default)]
pub struct Outliner {
    slots: Slab<Slot>,
    roots: Siblings,
    by_uuid: HashMap<Uuid, Id>,
    by_name: HashMap<String, BTreeSet<Id>>,
    by_kind: [BTreeSet<Id>; 4],
    alike_cubes: OnceCell<Vec<Vec<Id>>>,
}

/// What makes two cubes the same sample.
fn likeness(element: &Element) -> Option<impl Eq + Hash + use<>> {
    let cube = element.cube().filter(|cube| !cube.stand_in)?;
    let lighting = (cube.light_emission, cube.unshaded, cube.shade_direction);
    Some((cube.rotation.map(|angle| (angle + 0.0).to_bits()), lighting, cube.unexported))
}

impl Outliner {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn count(&self, kind: NodeKind) -> u32 {
        self.by_kind[kind as usize].len() as u32
    }

    pub fn get(&self, uuid: &str) -> Option<&Element> {
        self.by_uuid.get(uuid).map(|&id| self.element(id))
    }

    /// In no particular order.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Element> {
        self.by_name.get(name).into_iter().flatten().map(|&id| self.element(id))
    }

    /// In outliner order.
    pub fn of_kind(&self, kind: NodeKind) -> Vec<&Element> {
        let mut ids = Vec::from_iter(self.by_kind[kind as usize].iter().copied());
        ids.sort_by_cached_key(|&id| self.ranks(id));
        ids.into_iter().map(|id| self.element(id)).collect()
    }

    pub fn children(&self, parent: Option<&str>) -> impl DoubleEndedIterator<Item = &Element> {
        self.siblings(self.id(parent)).values().map(|&id| self.element(id))
    }

    /// All that lies inside `parent`, depth first.
    pub fn descendants(&self, parent: Option<&str>) -> impl Iterator<Item = &Element> + use<'_> {
        self.ids_below(self.id(parent)).map(|id| self.element(id))
    }

    pub fn all(&self) -> impl Iterator<Item = &Element> {
        self.descendants(None)
    }

    pub fn cubes(&self) -> impl Iterator<Item = &Cube> {
        self.all().filter_map(Element::cube)
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.of_kind(NodeKind::Group).into_iter().filter_map(Element::group)
    }

    /// The element, its parent and so on.
    pub fn lineage(&self, uuid: &str) -> impl Iterator<Item = &Element> + use<'_> {
        self.upward(self.by_uuid[uuid]).map(|slot| &slot.element)
    }

    /// Puts elements in outliner order, each once.
    pub fn sort(&self, elements: &mut Vec<&Element>) {
        elements.sort_by_cached_key(|element| self.ranks(self.by_uuid[element.uuid()]));
        elements.dedup_by_key(|element| element.uuid().as_ptr());
    }

    /// Cubes of equal rotation, light and export mark, each set in outliner order.
    pub fn alike_cubes(&self) -> impl Iterator<Item = impl Iterator<Item = &Element>> {
        let sets = self.alike_cubes.get_or_init(|| {
            let mut sets = IndexMap::<_, Vec<_>, foldhash::fast::RandomState>::default();
            for id in self.ids_below(None) {
                if let Some(likeness) = likeness(self.element(id)) {
                    sets.entry(likeness).or_default().push(id);
                }
            }
            sets.into_values().collect()
        });
        sets.iter().map(|set| set.iter().map(|&id| self.element(id)))
    }

    pub fn insert(&mut self, element: Element, before: Option<&str>) {
        let uuid = element.uuid().clone();
        let id = self.slots.insert(Slot { element, parent: None, rank: 0, children: Siblings::new() });
        self.by_uuid.insert(uuid, id);
        self.index(id);
        self.attach(id, self.id(before));
    }

    /// Takes out an element without children, and says which sibling followed it.
    pub fn remove(&mut self, uuid: &str) -> (Element, Option<Uuid>) {
        let id = self.by_uuid.remove(uuid).expect("the element exists");
        let next = self.detach(id);
        self.unindex(id);
        (self.slots.remove(id).element, next)
    }

    /// Exchanges an element for one with the same UUID and parent.
    pub fn replace(&mut self, element: Element) -> Element {
        let id = self.by_uuid[element.uuid()];
        let old = &mut self.slots[id].element;
        if likeness(old) != likeness(&element) {
            self.alike_cubes.take();
        }
        if (old.name(), old.kind()) == (element.name(), element.kind()) {
            return std::mem::replace(old, element);
        }
        self.unindex(id);
        let old = std::mem::replace(&mut self.slots[id].element, element);
        self.index(id);
        old
    }

    /// Answers the former parent and next sibling.
    pub fn relocate(
        &mut self,
        uuid: &str,
        parent: Option<Uuid>,
        before: Option<&str>,
    ) -> (Option<Uuid>, Option<Uuid>) {
        let id = self.by_uuid[uuid];
        let next = self.detach(id);
        let element = &mut self.slots[id].element;
        let former = element.parent().map(str::to_owned);
        element.set_parent(parent);
        self.attach(id, self.id(before));
        (former, next)
    }

    fn id(&self, uuid: Option<&str>) -> Option<Id> {
        uuid.map(|uuid| self.by_uuid[uuid])
    }

    fn element(&self, id: Id) -> &Element {
        &self.slots[id].element
    }

    fn upward(&self, id: Id) -> impl Iterator<Item = &Slot> {
        std::iter::successors(Some(&self.slots[id]), |slot| Some(&self.slots[slot.parent?]))
    }

    /// From the root down, so that they sort as the outliner does.
    fn ranks(&self, id: Id) -> Vec<u64> {
        let mut ranks: Vec<_> = self.upward(id).map(|slot| slot.rank).collect();
        ranks.reverse();
        ranks
    }

    fn ids_below(&self, parent: Option<Id>) -> impl Iterator<Item = Id> {
        let mut levels = vec![self.siblings(parent).values()];
        std::iter::from_fn(move || {
            loop {
                let Some(&id) = levels.last_mut()?.next() else {
                    levels.pop();
                    continue;
                };
                let children = &self.slots[id].children;
                if !children.is_empty() {
                    levels.push(children.values());
                }
                return Some(id);
            }
        })
    }

    fn siblings(&self, parent: Option<Id>) -> &Siblings {
        parent.map_or(&self.roots, |parent| &self.slots[parent].children)
    }

    fn siblings_mut(&mut self, parent: Option<Id>) -> &mut Siblings {
        parent.map_or(&mut self.roots, |parent| &mut self.slots[parent].children)
    }

    fn attach(&mut self, id: Id, before: Option<Id>) {
        self.alike_cubes.take();
        let parent = self.id(self.element(id).parent());
        let above = before.map(|before| self.slots[before].rank);
        let siblings = self.siblings_mut(parent);
        let below = siblings.range(..above.unwrap_or(u64::MAX)).next_back().map_or(0, |(rank, _)| *rank);
        let rank = match above {
            None => below + RANK_GAP,
            Some(above) if above - below > 1 => below.midpoint(above).max(above.saturating_sub(NARROW_GAP)),
            Some(_) => {
                self.spread_children(parent);
                return self.attach(id, before);
            }
        };
        siblings.insert(rank, id);
        let slot = &mut self.slots[id];
        (slot.parent, slot.rank) = (parent, rank);
    }

    fn spread_children(&mut self, parent: Option<Id>) {
        let ids = std::mem::take(self.siblings_mut(parent)).into_values();
        let spread: Siblings = (1..).map(|place| place * RANK_GAP).zip(ids).collect();
        for (&rank, &id) in &spread {
            self.slots[id].rank = rank;
        }
        *self.siblings_mut(parent) = spread;
    }

    fn detach(&mut self, id: Id) -> Option<Uuid> {
        self.alike_cubes.take();
        let Slot { parent, rank, .. } = self.slots[id];
        self.siblings_mut(parent).remove(&rank);
        self.siblings(parent).range(rank..).next().map(|(_, &next)| self.element(next).uuid().clone())
    }

    fn index(&mut self, id: Id) {
        let element = &self.slots[id].element;
        self.by_name.entry(element.name().clone()).or_default().insert(id);
        self.by_kind[element.kind() as usize].insert(id);
    }

    fn unindex(&mut self, id: Id) {
        let element = &self.slots[id].element;
        let namesakes = self.by_name.get_mut(element.name()).expect("every element is indexed");
        namesakes.remove(&id);
        if namesakes.is_empty() {
            self.by_name.remove(element.name());
        }
        self.by_kind[element.kind() as usize].remove(&id);
    }
}
