use std::ops::Range;

use crate::Query;
use crate::matching::Typed;
use crate::segment::{KeyRules, LabelKind, Record, text};

/// Which key of an entry matched, and where.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Highlight<'a> {
    /// As it was written: the entry's own key if that matches as well as any, or else an alias.
    pub key: &'a str,
    /// The bytes of it that matched, ascending and on character boundaries.
    pub ranges: Vec<Range<usize>>,
}

pub(crate) fn highlight<'a>(
    key_rules: &KeyRules,
    record: Record<'a>,
    query: &Query,
    edits: u8,
) -> Highlight<'a> {
    let (own, typed) = (text(record.name.key), Typed::new(key_rules, query));
    let matching = |key: &'a str| {
        let parts = typed.matches(&key_rules.fold(key), edits, query.whole_only)?;
        let written = parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .map(|part| as_written(key_rules, key, part));
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for range in written {
            // One character can fold to several words.
            match ranges.last_mut().filter(|last| last.end > range.start) {
                Some(last) => last.end = last.end.max(range.end),
                None => ranges.push(range),
            }
        }
        Some(Highlight { key, ranges })
    };
    let mut keys = [own]
        .into_iter()
        .chain(record.labels.of_kind(LabelKind::Alias));
    keys.find_map(matching).unwrap_or(Highlight {
        key: own,
        ranges: Vec::new(),
    })
}

/// The characters of a key that fold to a part of the folded key, with the marks that follow them.
fn as_written(key_rules: &KeyRules, key: &str, part: Range<usize>) -> Range<usize> {
    let bounds = Vec::from_iter(key.char_indices().map(|(at, _)| at).chain([key.len()]));
    let folded_len = |&bound: &usize| key_rules.fold(&key[..bound]).len();
    let last_within = |len: usize| {
        bounds[bounds
            .partition_point(|bound| folded_len(bound) <= len)
            .saturating_sub(1)]
    };
    let reaching = bounds
        .get(bounds.partition_point(|bound| folded_len(bound) < part.end))
        .unwrap_or(&key.len())
        .to_owned();
    let start = last_within(part.start);
    start..last_within(folded_len(&reaching)).max(start)
}
