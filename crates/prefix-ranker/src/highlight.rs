//! Finds the part of a key that matched, in the key as it was written.
//!
//! The match is found in the folded key, and is traced back through the folding.

use std::ops::Range;

use crate::Asked;
use crate::matching::best_key;
use crate::segment::{KeyRules, as_text, words};
use crate::store::{Place, Store};

/// The least number of bytes between two landmarks. Most keys are shorter, and need only their start.
const LANDMARK_SPACING: usize = 64;

/// Which key of an entry matched, and where.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Highlight<'a> {
    /// The one that matched best, as it was written: the entry's own key, or an alias.
    pub key: &'a str,
    /// The bytes of it that matched, ascending and on character boundaries. A pinned entry may have
    /// none.
    pub ranges: Vec<Range<usize>>,
}

impl<'a> Highlight<'a> {
    pub(crate) fn new<T>(store: &'a Store<T>, place: Place, asked: &Asked) -> Self {
        let Some(best) = best_key(store, place, asked) else {
            return Self {
                key: as_text(store.dictionary().record(place).name.key),
                ranges: Vec::new(),
            };
        };
        let tracer = Tracer::new(store.dictionary().key_rules(), best.written, &best.folded);
        Self {
            key: best.written,
            ranges: tracer.ranges_as_written(best.ranges),
        }
    }
}

/// Traces positions in a folded key back to the key as it was written.
///
/// A folding is a black box, so a position in the key is located in the folded key by folding what
/// comes before it. That length only grows, which allows a binary search.
struct Tracer<'a> {
    key_rules: &'a KeyRules,
    key: &'a str,
    /// Where each character of the key starts, and where the last ends.
    boundaries: Vec<usize>,
    /// Ascending, and the first is the start of the key. Folding begins at the nearest of these, since
    /// folding a long key from its start for each of many ranges would take quadratic time.
    landmarks: Vec<Landmark>,
}

/// A position in a key, on either side of which it can be folded separately.
#[derive(Clone, Copy, Default)]
struct Landmark {
    written: usize,
    folded: usize,
}

impl<'a> Tracer<'a> {
    fn new(key_rules: &'a KeyRules, key: &'a str, folded_key: &str) -> Self {
        let starts = key.char_indices().map(|(start, _)| start);
        Self {
            key_rules,
            key,
            boundaries: starts.chain([key.len()]).collect(),
            landmarks: landmarks(key_rules, key, folded_key),
        }
    }

    /// Turns ascending ranges of the folded key into ranges of the key as it was written.
    fn ranges_as_written(&self, folded_ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for folded_range in folded_ranges {
            if folded_range.is_empty() {
                continue;
            }
            let range = self.range_as_written(folded_range);
            // One character can fold to several words, as ½ does. Their ranges then overlap. Those
            // of the words within `openFile` touch.
            match ranges.last_mut() {
                Some(last) if last.end >= range.start => last.end = last.end.max(range.end),
                _ => ranges.push(range),
            }
        }
        ranges
    }

    /// Returns the characters that fold to a range of the folded key, with the marks that follow them.
    fn range_as_written(&self, folded_range: Range<usize>) -> Range<usize> {
        // The range may end within what one character folds to, as "stras" does in "Straße". It is
        // widened to the end of that character.
        let short_of_end = self.boundaries_before(folded_range.end);
        let character_end = self
            .boundaries
            .get(short_of_end)
            .copied()
            .unwrap_or(self.key.len());

        let start = self.last_boundary_up_to(folded_range.start);
        let end = self.last_boundary_up_to(self.folded_position(character_end));
        start..end.max(start)
    }

    /// Taking the last such boundary passes over the marks that fold to nothing.
    fn last_boundary_up_to(&self, folded_position: usize) -> usize {
        let count = self.boundaries_before(folded_position + 1);
        self.boundaries[count.saturating_sub(1)]
    }

    /// Returns how many boundaries lie before a position of the folded key.
    fn boundaries_before(&self, folded_position: usize) -> usize {
        let is_before = |&boundary: &usize| self.folded_position(boundary) < folded_position;
        self.boundaries.partition_point(is_before)
    }

    fn folded_position(&self, boundary: usize) -> usize {
        let passed = self
            .landmarks
            .partition_point(|landmark| landmark.written <= boundary);
        let nearest = self.landmarks[passed - 1];
        nearest.folded
            + self
                .key_rules
                .fold(&self.key[nearest.written..boundary])
                .len()
    }
}

/// Returns the start of a key, and the starts of some of its words. They end at the first stretch
/// that folds differently on its own than within the key.
fn landmarks(key_rules: &KeyRules, key: &str, folded_key: &str) -> Vec<Landmark> {
    let mut latest = Landmark::default();
    let mut landmarks = vec![latest];
    for word in words(key) {
        if word.start < latest.written + LANDMARK_SPACING {
            continue;
        }
        let stretch = key_rules.fold(&key[latest.written..word.start]);
        if !folded_key[latest.folded..].starts_with(&*stretch) {
            break;
        }
        latest = Landmark {
            written: word.start,
            folded: latest.folded + stretch.len(),
        };
        landmarks.push(latest);
    }
    landmarks
}
