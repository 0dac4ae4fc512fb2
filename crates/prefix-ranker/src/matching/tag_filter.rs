//! Keeps a search to the entries that have, or lack, some tags.
//!
//! Each tag has a copy of its entries' rows. So one tag that is required, or else all those of which
//! any will do, become the *scopes* that are searched, and the entries outside them cost nothing. The
//! other conditions are checked for each entry that comes up.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::query::Tags;
use crate::ranking::Part;
use crate::segment::{KeyRules, tag_prefix};
use crate::store::Place;

/// The rows that begin with a prefix, in each part.
#[derive(Clone)]
pub(super) struct PrefixRows(SmallVec<[Range<u32>; 2]>);

impl PrefixRows {
    pub(super) fn new(parts: &[Part], prefix: &[u8]) -> Self {
        let rows_in = |part: &Part| part.segment().span(prefix).map_or(0..0, |span| span.rows());
        Self(parts.iter().map(rows_in).collect())
    }

    /// Returns whether an entry has any of them.
    #[inline]
    pub(super) fn include(&self, parts: &[Part], place: Place) -> bool {
        let part = place.part as usize;
        parts[part]
            .segment()
            .rows()
            .has_row_in(place.entry, &self.0[part])
    }

    pub(super) fn len(&self) -> usize {
        self.0.iter().map(|rows| rows.len()).sum()
    }
}

#[derive(Clone)]
pub(super) struct TagFilter {
    scopes: SmallVec<[Vec<u8>; 1]>,
    /// The rows of the tags that an entry has to have, of those of which it needs one, and of those
    /// that it must not have. The scopes are not among them.
    all: Vec<PrefixRows>,
    any: Vec<PrefixRows>,
    none: Vec<PrefixRows>,
}

impl TagFilter {
    /// Makes the filter of a query. `typed_tags` are folded, and are required as well.
    #[inline]
    pub(super) fn new(
        key_rules: &KeyRules,
        parts: &[Part],
        tags: &Tags,
        typed_tags: &[String],
    ) -> Self {
        let prefix_of = |tag: &&str| -> Vec<u8> { tag_prefix(&key_rules.fold(tag)).collect() };
        let rows_of = |tag: &&str| PrefixRows::new(parts, &prefix_of(tag));
        let mut filter = Self {
            scopes: smallvec![Vec::new()],
            all: Vec::new(),
            any: Vec::new(),
            none: tags.none.iter().map(rows_of).collect(),
        };

        let mut required: SmallVec<[Vec<u8>; 1]> = tags.all.iter().map(prefix_of).collect();
        required.extend(typed_tags.iter().map(|tag| tag_prefix(tag).collect()));
        if required.len() > 1 {
            required.sort_by_cached_key(|prefix| PrefixRows::new(parts, prefix).len());
            let others = required.drain(1..);
            filter.all = others
                .map(|prefix| PrefixRows::new(parts, &prefix))
                .collect();
        }

        if !required.is_empty() {
            filter.scopes = required;
            filter.any = tags.any.iter().map(rows_of).collect();
        } else if !tags.any.is_empty() {
            filter.scopes = tags.any.iter().map(prefix_of).collect();
            filter.scopes.sort_unstable();
            filter.scopes.dedup();
        }
        filter
    }

    #[inline]
    pub(super) fn scopes(&self) -> &[Vec<u8>] {
        &self.scopes
    }

    /// Returns whether it is just one scope, in which every entry passes.
    #[inline]
    pub(super) fn is_one_scope(&self) -> bool {
        self.scopes.len() == 1 && self.all.is_empty() && self.any.is_empty() && self.none.is_empty()
    }

    /// Returns whether an entry that was found in a scope passes.
    #[inline]
    pub(super) fn admits(&self, parts: &[Part], place: Place) -> bool {
        let has_tag = |rows: &PrefixRows| rows.include(parts, place);
        self.all.iter().all(has_tag)
            && (self.any.is_empty() || self.any.iter().any(has_tag))
            && !self.none.iter().any(has_tag)
    }

    /// As [`Self::admits`], for any entry.
    pub(super) fn admits_from_anywhere(&self, parts: &[Part], place: Place) -> bool {
        let is_in = |scope: &Vec<u8>| PrefixRows::new(parts, scope).include(parts, place);
        self.scopes.iter().any(is_in) && self.admits(parts, place)
    }
}
