//! What earlier passes learnt. Every entry only ever grows weaker, so passes come to an end.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::merge::Form;
use super::types::Ty;
use super::value::Slot;

/// A place in the code once it is inlined and unrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Site(u32);

impl Site {
    pub(crate) const ROOT: Site = Site(0);
}

/// The guess at what some containers hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Elements(usize);

/// Items, which for a dict are its keys, or a dict's values.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Column {
    Items,
    Values,
}

/// How a class of sets is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// As masks over the first universe that suits their members, if any does.
    Open,
    /// The same, with only the universe of this number to choose from.
    Mask(usize),
    Hashed,
}

/// A shortcut that turned out not to work at some site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// The list must be in memory.
    Memory,
    /// The list must be of words, and not a table.
    Words,
    /// The sequence is indexed in a loop, so should be laid out once.
    Flat,
    /// Something is changed while this generator runs, so it cannot be run early or late.
    Order,
    /// The variable is read after this join, or in this loop.
    Variable(Slot),
}

/// The sites that one thing has had, in the order in which a pass meets it.
#[derive(Default)]
struct Namings {
    sites: SmallVec<[Site; 2]>,
    /// The last pass to meet it, and how often that had before.
    pass: u32,
    visits: usize,
}

#[derive(Default)]
pub(crate) struct Hints {
    sites: FxHashMap<(Site, usize), Namings>,
    site_count: u32,
    pass: u32,
    visits: usize,
    needs: FxHashSet<(Site, Need)>,
    /// The variables that each loop changes; those with no form are dormant.
    pub(super) carried: FxHashMap<Site, BTreeMap<Slot, Option<Form>>>,
    elements_by_site: FxHashMap<Site, Elements>,
    /// A union-find forest, with the guesses at its roots.
    elements: Vec<(usize, [Ty; 2], Storage)>,
    is_dirty: bool,
}

impl Hints {
    /// Starts on other code, whose values may have other types. What loops carry and what needs
    /// memory is likely to be the same, and is only ever too cautious if not.
    pub(crate) fn forget_forms(&mut self) {
        let forms = self.carried.values_mut().flat_map(BTreeMap::values_mut).flatten();
        forms.for_each(|form| *form = Form::NOTHING);
        for (.., storage) in self.elements.iter_mut().filter(|entry| entry.2 != Storage::Hashed) {
            *storage = Storage::Open;
        }
    }

    pub(crate) fn begin_pass(&mut self) {
        (self.pass, self.visits) = (self.pass + 1, 0);
        self.is_dirty = false;
    }

    pub(crate) fn visits(&self) -> usize {
        self.visits
    }

    pub(crate) fn is_dirty(&self) -> bool {
        self.is_dirty
    }

    pub(super) fn spoil_pass(&mut self) {
        self.is_dirty = true;
    }

    /// Never gives the same site twice in a pass.
    pub(crate) fn site(&mut self, parent: Site, what: usize) -> Site {
        let Namings { sites, pass, visits } = self.sites.entry((parent, what)).or_default();
        *visits = if std::mem::replace(pass, self.pass) == self.pass { *visits + 1 } else { 0 };
        if *visits == sites.len() {
            self.site_count += 1;
            sites.push(Site(self.site_count));
        }
        self.visits += 1;
        sites[*visits]
    }

    pub(crate) fn needs(&self, site: Site, need: Need) -> bool {
        self.needs.contains(&(site, need))
    }

    pub(crate) fn require(&mut self, site: Site, need: Need) {
        self.is_dirty |= self.needs.insert((site, need));
    }

    pub(crate) fn new_elements(&mut self, items: Ty, values: Ty, storage: Storage) -> Elements {
        self.elements.push((self.elements.len(), [items, values], storage));
        Elements(self.elements.len() - 1)
    }

    pub(crate) fn elements_at(&mut self, site: Site) -> Elements {
        if let Some(&found) = self.elements_by_site.get(&site) {
            return found;
        }
        let made = self.new_elements(Ty::Never, Ty::Never, Storage::Open);
        self.elements_by_site.insert(site, made);
        made
    }

    fn root(&self, Elements(mut at): Elements) -> usize {
        while self.elements[at].0 != at {
            at = self.elements[at].0;
        }
        at
    }

    pub(crate) fn guess(&self, elements: Elements, column: Column) -> Ty {
        self.elements[self.root(elements)].1[column as usize].likely()
    }

    /// Records that such a value is stored in these containers.
    pub(crate) fn note(&mut self, elements: Elements, column: Column, ty: &Ty) {
        let old = self.elements[self.root(elements)].1[column as usize].clone();
        let new = self.widen(&old, ty);
        if new != old {
            let root = self.root(elements);
            self.elements[root].1[column as usize] = new;
            self.is_dirty = true;
        }
    }

    pub(crate) fn storage(&self, elements: Elements) -> Storage {
        self.elements[self.root(elements)].2
    }

    /// Records that some of these sets are held so. If others are not, all will be hashed.
    pub(crate) fn store_as(&mut self, elements: Elements, storage: Storage) {
        let root = self.root(elements);
        let old = self.elements[root].2;
        self.elements[root].2 = match (old, storage) {
            (Storage::Open, only) | (only, Storage::Open) => only,
            _ if old == storage => old,
            _ => Storage::Hashed,
        };
        self.is_dirty |= self.elements[root].2 != old;
    }

    pub(super) fn unite(&mut self, a: Elements, b: Elements) {
        let (first, second) = (self.root(a), self.root(b));
        if first != second {
            self.elements[second].0 = first;
            let [items, values] = self.elements[second].1.clone();
            self.note(a, Column::Items, &items);
            self.note(a, Column::Values, &values);
            self.store_as(a, self.elements[second].2);
            self.is_dirty = true;
        }
    }
}
