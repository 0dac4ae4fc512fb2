//! Makes segments, which cannot grow once they are frozen, into a set that can.
//!
//! The parts form a stack, in which as a rule each is larger than all those above it together. A new
//! entry goes into a small segment on top. When that is full, the parts that break the rule are merged,
//! so an entry is moved O(log n) times. A removal only marks its entry, until over half of a part is
//! marks.

use super::slots::{Place, Places};
use crate::ranking::{EntryState, Heat, Part, Presence};
use crate::segment::{self, Draft, ExtraKeys, Record, Segment};

/// The stack, from the bottom up. Each method that moves entries notes their places in [`Places`].
#[derive(Clone, Debug, Default)]
pub(super) struct Parts {
    stack: Vec<Part>,
}

impl Parts {
    pub(super) fn new(segment: Segment) -> Self {
        if segment.len() == 0 {
            return Self::default();
        }
        Self {
            stack: vec![Part::new(segment)],
        }
    }

    #[inline]
    pub(super) fn as_slice(&self) -> &[Part] {
        &self.stack
    }

    /// Adds a record, which has its slot already, and returns its place.
    pub(super) fn insert(
        &mut self,
        record: Record,
        extra_keys: &ExtraKeys,
        places: &mut Places,
    ) -> Place {
        let row_count = 1 + extra_keys.len();
        let entry = match self.stack.last_mut() {
            Some(top) if top.segment().has_room(row_count) => top.push(record, extra_keys),
            _ => {
                self.merge_small_parts(places);
                self.stack.push(Part::new(segment_of(record, extra_keys)));
                0
            }
        };
        let place = Place::new(self.stack.len() as u32 - 1, entry);
        places.set(record.slot, place);
        place
    }

    /// Adds a segment whose entries have their slots already.
    pub(super) fn push(&mut self, segment: Segment, places: &mut Places) {
        self.merge_small_parts(places);
        let part = self.stack.len() as u32;
        for entry in 0..segment.len() {
            places.set(segment.slot(entry), Place::new(part, entry));
        }
        self.stack.push(Part::new(segment));
    }

    /// Sets the heats of some entries, which come in order of their places.
    pub(super) fn set_heats(&mut self, heats: &[(Place, Heat)]) {
        for in_part in heats.chunk_by(|(one, _), (other, _)| one.part == other.part) {
            let part = &mut self.stack[in_part[0].0.part as usize];
            let by_entry = in_part.iter().map(|&(place, heat)| (place.entry, heat));
            part.set_heats(&by_entry.collect::<Vec<_>>());
        }
    }

    #[inline]
    pub(super) fn set_state(&mut self, place: Place, state: EntryState) {
        self.stack[place.part as usize].set_state(place.entry, state);
    }

    pub(super) fn remove(&mut self, place: Place, places: &mut Places) {
        self.set_state(place, EntryState::REMOVED);
        let part = &self.stack[place.part as usize];
        if 2 * part.kept_count() < part.segment().len() {
            // The part shrinks, so those above it may no longer be smaller. They go into it.
            self.merge_from(place.part as usize, places);
        }
    }

    /// Merges from the lowest part that is no larger than all those above it together, if any is.
    fn merge_small_parts(&mut self, places: &mut Places) {
        let mut lowest_small_part = None;
        let mut size_above = 0;
        for (index, part) in self.stack.iter().enumerate().rev() {
            let size = u64::from(part.kept_count());
            if size <= size_above {
                lowest_small_part = Some(index);
            }
            size_above += size;
        }
        if let Some(first) = lowest_small_part {
            self.merge_from(first, places);
        }
    }

    /// Replaces the part at `first`, and all above it, by one part without their removed entries.
    fn merge_from(&mut self, first: usize, places: &mut Places) {
        let old_parts = self.stack.split_off(first);
        let old_segments: Vec<_> = old_parts.iter().map(Part::segment).collect();

        // A segment knows nothing of uses or hiding, so those are carried over beside it.
        let mut carried_states = Vec::new();
        let mut merged = segment::merge(&old_segments, |source, new_entry| {
            let old_part = &old_parts[source.segment as usize];
            let state = old_part.state(source.entry);
            if state.presence == Presence::Removed {
                return None;
            }
            if state != EntryState::default() {
                carried_states.push((new_entry, state));
            }
            Some(old_part.segment().slot(source.entry))
        });
        if merged.len() == 0 {
            return;
        }
        merged.build_key_filter();

        for entry in 0..merged.len() {
            places.set(merged.slot(entry), Place::new(first as u32, entry));
        }
        let mut part = Part::new(merged);
        for (entry, state) in carried_states {
            part.set_state(entry, state);
        }
        self.stack.push(part);
    }
}

/// Returns a segment of one record. It can grow, unless the record alone has too many rows for that.
fn segment_of(record: Record, extra_keys: &ExtraKeys) -> Segment {
    let mut segment = Segment::default();
    if !segment.has_room(1 + extra_keys.len()) {
        return Draft::freeze_one(record, extra_keys).unwrap_or_else(|failure| failure.abort());
    }
    segment.push(record, extra_keys);
    segment
}

#[cfg(test)]
mod tests {
    use crate::segment::{KeyRules, Labels, Name, Record};
    use crate::store::{Dictionary, DictionaryBuilder, Place};

    fn record(key: &str) -> Record<'_> {
        Record {
            name: Name::new(key, key, key, None),
            labels: Labels::default(),
            weight: 0,
            slot: 0,
        }
    }

    fn dictionary_of(entry_count: u32) -> Dictionary<()> {
        let mut builder = DictionaryBuilder::new(KeyRules::default());
        for number in 0..entry_count {
            builder.push(record(&number.to_string()), ()).unwrap();
        }
        builder.finish().unwrap()
    }

    /// Returns the size of each segment, with its removed entries, from the bottom up.
    fn sizes(dictionary: &Dictionary<()>) -> Vec<u32> {
        let parts = dictionary.parts().iter();
        parts.map(|part| part.segment().len()).collect()
    }

    #[test]
    fn parts_are_merged_when_they_come_close_in_size() {
        let mut dictionary = dictionary_of(1000);
        let mut inserted = 0;
        for (inserts, expected) in [
            (64, &[1000, 64][..]),
            (65, &[1000, 64, 1]),
            (129, &[1000, 128, 1]),
            (193, &[1000, 128, 64, 1]),
            (257, &[1000, 256, 1]),
            (1025, &[2024, 1]),
        ] {
            while inserted < inserts {
                inserted += 1;
                let key = format!("new {inserted}");
                dictionary.insert(record(&key), ()).unwrap();
            }
            assert_eq!(sizes(&dictionary), expected);
        }
    }

    #[test]
    fn parts_of_falling_sizes_stay_few() {
        let mut dictionary = dictionary_of(0);
        for size in (1..=200).rev() {
            let keys: Vec<String> = (0..size).map(|n| format!("{size} {n:03}")).collect();
            let records = keys.iter().map(|key| record(key));
            dictionary.insert_sorted(records, |_| ()).unwrap();

            let sizes = sizes(&dictionary);
            let entry_count: u32 = sizes.iter().sum();
            assert!(sizes.len() as u32 <= entry_count.ilog2() + 2, "{sizes:?}");
        }
    }

    #[test]
    fn a_part_is_built_again_once_over_half_of_it_is_removed() {
        let mut dictionary = dictionary_of(100);
        for entry in 0..50 {
            dictionary.remove(Place::new(0, entry));
        }
        assert_eq!(sizes(&dictionary), [100]);
        dictionary.remove(Place::new(0, 50));
        assert_eq!(sizes(&dictionary), [49]);
    }
}
