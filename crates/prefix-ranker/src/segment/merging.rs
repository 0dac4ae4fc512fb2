//! Makes one segment of several. Their rows are sorted already, and so are their entries by
//! seniority, so nothing is folded or sorted again: both orders are only merged.

use std::cmp::Ordering;

use super::building::Draft;
use super::frozen::Segment;
use super::record::NO_ENTRY;
use super::rows::ExtraRow;

/// An entry of one of the segments that are merged.
#[derive(Clone, Copy)]
pub(crate) struct SourceEntry {
    /// The index of its segment among them.
    pub(crate) segment: u32,
    pub(crate) entry: u32,
}

/// A row of one of the segments that are merged.
#[derive(Clone, Copy)]
struct SourceRow {
    segment: u32,
    row: u32,
}

/// Merges the entries that `keep` chooses.
///
/// `keep` is asked about each entry in the order of the result, and is told the number that it would
/// have there. It returns the entry's slot, or `None` to leave it out.
pub(crate) fn merge(
    segments: &[&Segment],
    mut keep: impl FnMut(SourceEntry, u32) -> Option<u32>,
) -> Segment {
    // For each segment, the number that each of its entries gets, or `NO_ENTRY` if it is left out.
    let mut new_numbers: Vec<Vec<u32>> = segments
        .iter()
        .map(|segment| vec![NO_ENTRY; segment.len() as usize])
        .collect();
    let mut draft = Draft::default();
    // An extra row may sort before its entry's own row, so these are renumbered afterwards.
    let mut extra_rows = Vec::new();

    for_each_row_in_order(segments, |source| {
        let segment = segments[source.segment as usize];
        let Some(entry) = segment.owner(source.row) else {
            extra_rows.push(source);
            return;
        };
        let source_entry = SourceEntry {
            segment: source.segment,
            entry,
        };
        if let Some(slot) = keep(source_entry, draft.len()) {
            new_numbers[source.segment as usize][entry as usize] = draft.len();
            let mut record = segment.record(entry);
            record.slot = slot;
            draft.push(record).unwrap_or_else(|failure| failure.abort());
        }
    });

    let extra_rows = renumbered(segments, &new_numbers, extra_rows);
    let runs_by_seniority = segments
        .iter()
        .zip(&new_numbers)
        .flat_map(|(segment, numbers)| in_order_of_seniority(segment, numbers));
    draft
        .into_segment(extra_rows.into_iter(), runs_by_seniority)
        .unwrap_or_else(|failure| failure.abort())
}

/// Returns the extra rows of the entries that were kept, with the new numbers of those.
fn renumbered<'a>(
    segments: &[&'a Segment],
    new_numbers: &[Vec<u32>],
    extra_rows: Vec<SourceRow>,
) -> Vec<ExtraRow<'a>> {
    let mut kept = Vec::new();
    for source in extra_rows {
        let rows = segments[source.segment as usize].rows();
        let entry = new_numbers[source.segment as usize][rows.entry(source.row) as usize];
        if entry != NO_ENTRY {
            let key = rows.key(source.row);
            let kinds = rows.kinds(source.row);
            kept.push(ExtraRow { key, entry, kinds });
        }
    }
    kept
}

/// Returns the new numbers of the entries that were kept of one segment, in their old seniority.
fn in_order_of_seniority(segment: &Segment, new_numbers: &[u32]) -> Vec<u32> {
    let mut order = vec![NO_ENTRY; new_numbers.len()];
    // An index that lies may give an entry a seniority that is taken, or out of range. No entry may
    // get lost by that, so those come last.
    let mut left_over = Vec::new();
    for (entry, &number) in (0..).zip(new_numbers) {
        match order.get_mut(segment.seniority(entry) as usize) {
            Some(held) if *held == NO_ENTRY => *held = number,
            _ => left_over.push(number),
        }
    }
    order.append(&mut left_over);
    order.retain(|&number| number != NO_ENTRY);
    order
}

/// Visits the rows of all segments in order.
///
/// The first segments are the largest. So it merges from the last to the first, which passes over
/// the most rows the fewest times, and the rows of the first are never put in a list at all.
fn for_each_row_in_order(segments: &[&Segment], visit: impl FnMut(SourceRow)) {
    if segments.is_empty() {
        return;
    }
    let mut later_rows = Vec::new();
    for index in (1..segments.len()).rev() {
        let mut merged =
            Vec::with_capacity(later_rows.len() + segments[index].rows().len() as usize);
        merge_rows(segments, index as u32, &later_rows, |row| merged.push(row));
        later_rows = merged;
    }
    merge_rows(segments, 0, &later_rows, visit);
}

/// Visits in order the rows of one segment and `later_rows`, which are in order themselves.
fn merge_rows(
    segments: &[&Segment],
    index: u32,
    later_rows: &[SourceRow],
    mut visit: impl FnMut(SourceRow),
) {
    let segment = segments[index as usize];
    let row_count = segment.rows().len();
    let mut next = SourceRow {
        segment: index,
        row: 0,
    };
    for &later in later_rows {
        let later_segment = segments[later.segment as usize];
        let later_key = later_segment.rows().key(later.row);
        while next.row < row_count {
            // Keys differ early, so comparing them as iterators beats a call to `memcmp`.
            let by_key = segment.rows().key(next.row).iter().cmp(later_key);
            let order = by_key.then_with(|| order_of_equal_keys(segments, next, later));
            if order.is_ge() {
                break;
            }
            visit(next);
            next.row += 1;
        }
        visit(later);
    }
    while next.row < row_count {
        visit(next);
        next.row += 1;
    }
}

/// Among rows of one key, the own rows come first, in the order of their names.
fn order_of_equal_keys(segments: &[&Segment], one: SourceRow, other: SourceRow) -> Ordering {
    let owner_name = |source: SourceRow| {
        let segment = segments[source.segment as usize];
        segment.owner(source.row).map(|entry| segment.name(entry))
    };
    match (owner_name(one), owner_name(other)) {
        (Some(name), Some(other_name)) => name.cmp(&other_name),
        (Some(_), None) => Ordering::Less,
        (None, Some(_)) => Ordering::Greater,
        (None, None) => Ordering::Equal,
    }
}
