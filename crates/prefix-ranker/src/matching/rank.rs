use super::merge::Hit;
use crate::ranking::Part;
use crate::segment::{LEADERS, partition_point};
use crate::store::Place;

/// How many completions of a folded prefix come before an entry, if it is one of them.
pub(crate) fn rank_of(parts: &[Part], prefix: &[u8], place: Place) -> Option<usize> {
    let hit = |place| Hit { place, edits: 0 };
    let ahead_in = |(part, from): (u32, &Part)| {
        let span = from.segment().span(prefix)?;
        let is_before = |entry| {
            hit(Place { part, entry })
                .compare(hit(place), parts)
                .is_lt()
        };
        let is_ahead = |rank| from.nth(span, rank).is_some_and(is_before);
        // Looking at the first pages first spares their entries the deep-rank index.
        let count = from.count(span);
        let end = [LEADERS as u32, Part::SHALLOW]
            .into_iter()
            .find(|&end| end < count && !is_ahead(end - 1));
        Some(partition_point(0..end.unwrap_or(count), is_ahead) as usize)
    };
    let rows = parts[place.part as usize].segment().rows();
    let completes = rows
        .of_entry(place.entry)
        .any(|row| rows.key(row).starts_with(prefix));
    completes.then(|| (0..).zip(parts).filter_map(ahead_in).sum())
}
