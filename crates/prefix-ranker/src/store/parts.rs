//! Makes segments, which cannot grow, into a set that can.
//!
//! The parts form a stack, each far smaller than the one below. A new entry goes into a small
//! segment on top. When that is full, the parts that have come too close in size are merged, so an
//! entry is moved O(log n) times.

use super::slots::Place;
use crate::ranking::{EntryState, Part, Presence};
use crate::segment::{self, Draft, KeyRules, Record, Segment, Strings};

/// How many times larger a part is than all those above it, at the least.
const RATIO: u64 = 4;

/// Whatever moves an entry tells `moved` its slot and its new place.
#[derive(Clone, Debug, Default)]
pub(super) struct Parts(Vec<Part>);

impl std::ops::Deref for Parts {
    type Target = [Part];

    #[inline]
    fn deref(&self) -> &[Part] {
        &self.0
    }
}

impl Parts {
    pub(super) fn new(segment: Segment) -> Self {
        Self(Vec::from_iter(
            (segment.len() > 0).then(|| Part::new(segment)),
        ))
    }

    pub(super) fn insert(
        &mut self,
        key_rules: &KeyRules,
        record: Record,
        extra_keys: &Strings,
        mut moved: impl FnMut(u32, Place),
    ) -> Place {
        let has_room = |segment: &Segment| segment.has_room(1 + extra_keys.len());
        if !self.last().is_some_and(|top| has_room(top.segment())) {
            self.merge(&mut moved);
            self.0.push(Part::new(Segment::default()));
        }
        let part = self.len() - 1;
        let entry = if has_room(self[part].segment()) {
            self.0[part].push(record, extra_keys)
        } else {
            let mut draft = Draft::default();
            draft.push(record);
            let Ok(segment) = draft.freeze(key_rules, |_| Ok::<(), std::convert::Infallible>(()));
            self.0[part] = Part::new(segment);
            0
        };
        let place = Place {
            part: part as u32,
            entry,
        };
        moved(record.slot, place);
        place
    }

    #[inline]
    pub(super) fn set_state(&mut self, place: Place, state: EntryState) {
        self.0[place.part as usize].set_state(place.entry, state);
    }

    pub(super) fn remove(&mut self, place: Place, moved: impl FnMut(u32, Place)) {
        self.set_state(
            place,
            EntryState {
                heat: 0,
                presence: Presence::Removed,
            },
        );
        let part = &self[place.part as usize];
        if 2 * part.kept() < part.segment().len() {
            self.replace_from(place.part as usize, moved);
        }
    }

    /// Merges the top part with any below that are too small, if there are such.
    fn merge(&mut self, moved: impl FnMut(u32, Place)) {
        let top = self.len().saturating_sub(1);
        let (mut first, mut above) = (top, self.get(top).map_or(0, |part| u64::from(part.kept())));
        while first > 0 && u64::from(self[first - 1].kept()) <= RATIO * above {
            first -= 1;
            above += u64::from(self[first].kept());
        }
        if first < top {
            self.replace_from(first, moved);
        }
    }

    fn replace_from(&mut self, first: usize, mut moved: impl FnMut(u32, Place)) {
        let (old, mut changed, mut entry) = (self.0.split_off(first), Vec::new(), 0);
        let merged = segment::merge(
            &Vec::from_iter(old.iter().map(Part::segment)),
            |from, number| {
                let state = Some(old[from].state(number))
                    .filter(|state| state.presence != Presence::Removed)?;
                changed.extend((state != EntryState::default()).then_some((entry, state)));
                entry += 1;
                Some(old[from].segment().slot(number))
            },
        );
        (0..merged.len()).for_each(|entry| {
            moved(
                merged.slot(entry),
                Place {
                    part: first as u32,
                    entry,
                },
            )
        });
        let mut part = Part::new(merged);
        changed
            .into_iter()
            .for_each(|(entry, state)| part.set_state(entry, state));
        self.0.extend((entry > 0).then_some(part));
    }
}
