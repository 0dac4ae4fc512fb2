//! The one order of entries, across all parts, and an entry's rank in it.

use std::cmp::{Ordering, Reverse};

use crate::ranking::Part;
use crate::segment::{LEADERS, Span, partition_point};
use crate::store::Place;

/// Orders two entries by rank: the better one is less.
#[inline]
pub(super) fn compare_ranks(parts: &[Part], one: Place, other: Place) -> Ordering {
    if one.part != other.part {
        return compare_across_parts(parts, one, other);
    }
    let part = &parts[one.part as usize];
    part.score(one.entry).cmp(&part.score(other.entry))
}

/// A score holds a seniority, which means something only within its own segment. So entries of
/// different parts are compared by what the seniority stands for: weight, and then name.
fn compare_across_parts(parts: &[Part], one: Place, other: Place) -> Ordering {
    let merit = |place: Place| {
        let part = &parts[place.part as usize];
        let heat = part.state(place.entry).heat;
        Reverse((heat, part.segment().weight(place.entry)))
    };
    let name = |place: Place| parts[place.part as usize].segment().name(place.entry);
    let by_merit = merit(one).cmp(&merit(other));
    by_merit.then_with(|| name(one).cmp(&name(other)))
}

/// Returns how many completions of a folded prefix come before an entry, if it is one of them.
pub(crate) fn rank_of(parts: &[Part], prefix: &[u8], target: Place) -> Option<usize> {
    let rows = parts[target.part as usize].segment().rows();
    let mut target_keys = rows.of_entry(target.entry).map(|row| rows.key(row));
    if !target_keys.any(|key| key.starts_with(prefix)) {
        return None;
    }

    let mut rank = 0;
    for (part_index, part) in (0..).zip(parts) {
        if let Some(span) = part.segment().span(prefix) {
            rank += count_ahead(parts, part_index, span, target) as usize;
        }
    }
    Some(rank)
}

/// Returns how many entries of one span rank before the target, by a binary search over its ranks.
fn count_ahead(parts: &[Part], part_index: u32, span: Span, target: Place) -> u32 {
    let part = &parts[part_index as usize];
    let is_ahead = |rank: u32| {
        part.nth(span, rank).is_some_and(|entry| {
            let place = Place::new(part_index, entry);
            compare_ranks(parts, place, target).is_lt()
        })
    };

    // A search over all ranks would begin with a deep one, and so build a deep-rank index. That is
    // avoided if the answer lies among the ranks that can be read without it.
    let count = part.count(span);
    for bound in [LEADERS as u32, Part::SHALLOW_RANKS] {
        if bound < count && !is_ahead(bound - 1) {
            return partition_point(0..bound, is_ahead);
        }
    }
    partition_point(0..count, is_ahead)
}
