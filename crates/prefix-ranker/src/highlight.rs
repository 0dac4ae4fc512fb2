//! Finds the part of a key that matched, in the key as it was written.
//!
//! A search does not keep track of that, since few of its results are ever shown. So the query is
//! matched again against each folded key of the entry, and the result is traced back through the
//! folding.

use std::ops::Range;

use crate::Query;
use crate::matching::Typed;
use crate::segment::{KeyRules, LabelKind, Record, as_text};

/// Which key of an entry matched, and where.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Highlight<'a> {
    /// As it was written: the entry's own key if that matches as well as any, or else an alias.
    pub key: &'a str,
    /// The bytes of it that matched, ascending and on character boundaries.
    pub ranges: Vec<Range<usize>>,
}

impl<'a> Highlight<'a> {
    /// Highlights an entry that the query found with so many edits.
    pub(crate) fn new(key_rules: &KeyRules, record: Record<'a>, query: &Query, edits: u8) -> Self {
        let typed = Typed::new(key_rules, query);
        let own_key = as_text(record.name.key);
        let aliases = record.labels.of_kind(LabelKind::Alias);

        for key in std::iter::once(own_key).chain(aliases) {
            let folded = key_rules.fold(key);
            if let Some(folded_ranges) = typed.matches(&folded, edits, query.whole_only) {
                let ranges = ranges_as_written(key_rules, key, folded_ranges);
                return Self { key, ranges };
            }
        }
        // No key matches only if the index is wrong, or a custom folding does not keep its word.
        Self {
            key: own_key,
            ranges: Vec::new(),
        }
    }
}

/// Turns ascending ranges of the folded key into ranges of the key as it was written.
fn ranges_as_written(
    key_rules: &KeyRules,
    key: &str,
    folded_ranges: Vec<Range<usize>>,
) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for folded_range in folded_ranges {
        if folded_range.is_empty() {
            continue;
        }
        let range = range_as_written(key_rules, key, folded_range);
        // One character can fold to several words, as ½ does. Their ranges then overlap.
        match ranges.last_mut() {
            Some(last) if last.end > range.start => last.end = last.end.max(range.end),
            _ => ranges.push(range),
        }
    }
    ranges
}

/// Returns the characters of a key that fold to a range of the folded key, with the marks that
/// follow them.
///
/// A folding is a black box, so a position in the key is located in the folded key by folding all
/// that comes before it. That length only grows, which allows a binary search.
fn range_as_written(key_rules: &KeyRules, key: &str, folded_range: Range<usize>) -> Range<usize> {
    let starts = key.char_indices().map(|(start, _)| start);
    let boundaries: Vec<usize> = starts.chain([key.len()]).collect();
    let folded_position = |boundary: usize| key_rules.fold(&key[..boundary]).len();
    // Taking the last such boundary passes over the marks that fold to nothing.
    let last_boundary_up_to = |position: usize| {
        let count = boundaries.partition_point(|&boundary| folded_position(boundary) <= position);
        boundaries[count.saturating_sub(1)]
    };

    // The range may end within what one character folds to, as "stras" does in "Straße". It is
    // widened to the end of that character.
    let short_of_end =
        boundaries.partition_point(|&boundary| folded_position(boundary) < folded_range.end);
    let character_end = boundaries.get(short_of_end).copied().unwrap_or(key.len());

    let start = last_boundary_up_to(folded_range.start);
    let end = last_boundary_up_to(folded_position(character_end));
    start..end.max(start)
}
