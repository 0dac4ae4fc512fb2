//! Makes tiers, which cannot grow, into a set that can.
//!
//! The tiers form a stack, each far smaller than the one below. A new entry goes on top, and tiers
//! that have come too close in size are merged, so an entry is moved O(log n) times.

use crate::ranking::{Row, Rows, Tier};
use crate::store::slots::Slots;

/// How many times larger a tier is than all those above it, at the least.
const RATIO: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tiers {
    tiers: Vec<Tier>,
}

/// Where an entry is, until the next change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(crate) tier: usize,
    pub(crate) position: u32,
}

impl std::ops::Deref for Tiers {
    type Target = [Tier];

    #[inline]
    fn deref(&self) -> &[Tier] {
        &self.tiers
    }
}

impl Tiers {
    /// Slots number the positions of all tiers in one run, from the bottom up.
    #[inline]
    pub(crate) fn locate(&self, mut number: u32) -> Place {
        let mut tier = 0;
        while number as usize >= self.tiers[tier].len() {
            number -= self.tiers[tier].len() as u32;
            tier += 1;
        }
        Place { tier, position: number }
    }

    #[inline]
    pub(crate) fn row(&self, place: Place) -> Row<'_> {
        self.tiers[place.tier].row(place.position)
    }

    pub(crate) fn find(&self, folded: &str, key: &str, text: &str) -> Option<Place> {
        let mut tiers = self.tiers.iter().enumerate();
        tiers.find_map(|(tier, t)| Some(Place { tier, position: t.find(folded, key, text)? }))
    }

    pub(crate) fn push<T>(&mut self, tier: Tier, slots: &mut Slots<T>) {
        let below = self.tiers.iter().map(Tier::len).sum::<usize>() as u32;
        (0..tier.len() as u32).for_each(|at| slots.set_place(tier.slot(at), Some(below + at)));
        self.tiers.extend((tier.len() > 0).then_some(tier));
    }

    pub(crate) fn insert<T>(&mut self, row: Row, slots: &mut Slots<T>) {
        let mut rows = Rows::default();
        rows.push(row);
        self.merge(self.tiers.len(), rows, slots);
    }

    pub(crate) fn remove<T>(&mut self, place: Place, slots: &mut Slots<T>) {
        let tier = &mut self.tiers[place.tier];
        slots.set_place(tier.slot(place.position), None);
        tier.remove(place.position);
        if tier.live() * 2 < tier.len() {
            self.merge(place.tier, Rows::default(), slots);
        }
    }

    /// Moves an entry to the top tier, with another weight and other uses.
    pub(crate) fn reinsert<T>(
        &mut self,
        place: Place,
        weight: u64,
        uses: u64,
        slots: &mut Slots<T>,
    ) {
        let mut rows = Rows::default();
        rows.push(Row { weight, uses, ..self.row(place) });
        self.remove(place, slots);
        self.merge(self.tiers.len(), rows, slots);
    }

    /// Returns where the entry is afterwards.
    #[inline]
    pub(crate) fn set_uses<T>(&mut self, place: Place, uses: u64, slots: &mut Slots<T>) -> Place {
        let tier = &mut self.tiers[place.tier];
        if tier.set_uses(place.position, uses) {
            return place;
        }
        let (weight, id) = (tier.weight(place.position), slots.id(tier.slot(place.position)));
        self.reinsert(place, weight, uses, slots);
        self.locate(slots.place(id).expect("it was just put back"))
    }

    /// Replaces the tiers from `first` up, and any below that are too small, by one that also
    /// holds `rows`.
    fn merge<T>(&mut self, mut first: usize, mut rows: Rows, slots: &mut Slots<T>) {
        let mut len = rows.len() + self.tiers[first..].iter().map(Tier::live).sum::<usize>();
        while first > 0 && self.tiers[first - 1].live() <= RATIO * len {
            first -= 1;
            len += self.tiers[first].live();
        }
        for tier in self.tiers.drain(first..) {
            (0..tier.len() as u32)
                .filter(|&at| tier.is_live(at))
                .for_each(|at| rows.push(tier.row(at)));
        }
        let mut sorted = Rows::with_room_for(&rows);
        rows.sorted().iter().for_each(|row| sorted.push(rows.get(row.index)));
        self.push(Tier::new(sorted), slots);
    }
}
