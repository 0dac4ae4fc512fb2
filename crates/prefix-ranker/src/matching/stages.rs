//! Divides a query into stages, and finds the matches of each for one typed piece.
//!
//! Matches are ordered first by their edits, then, if the query asks for that, whole keys before
//! longer ones, and only then by rank. A *stage* is one class of those first two, so within a stage
//! the order is just the rank. With one typo and `whole_first`, the stages are: whole keys with no
//! edit, prefixes with no edit, whole keys with one edit, prefixes with one edit.

use std::cmp::Ordering;

use super::merge::Merge;
use super::piece::Piece;
use super::typed::Typed;
use super::typo_walk::{SpanMatch, TypoWalk};
use crate::Query;
use crate::ranking::Part;
use crate::segment::{KeyRules, tag_prefix};
use crate::store::Place;

/// An entry that matched, and the edits that it took.
#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub(crate) place: Place,
    pub(crate) edits: u8,
}

/// The matches that take exactly so many edits, of whole keys or of their starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stage {
    pub(super) edits: u8,
    pub(super) is_whole: bool,
}

/// The earlier stage is less.
impl Ord for Stage {
    fn cmp(&self, other: &Self) -> Ordering {
        let whole_first = other.is_whole.cmp(&self.is_whole);
        self.edits.cmp(&other.edits).then(whole_first)
    }
}

impl PartialOrd for Stage {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// What a query says about the keys that were typed to their end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum WholeKeys {
    /// They rank among the longer keys, and have no stages of their own.
    Mixed,
    /// Their stage comes before that of all keys with as many edits, which has them again.
    First,
    /// Theirs are the only stages.
    Only,
}

/// A query, made ready to run.
#[derive(Clone)]
pub(super) struct Stages {
    pub(super) typed: Typed,
    pub(super) whole_keys: WholeKeys,
    /// What all the rows to look at begin with: the prefix of the query's tag, or nothing.
    pub(super) scope: Vec<u8>,
}

impl Stages {
    pub(super) fn new(key_rules: &KeyRules, query: &Query) -> Self {
        let whole_keys = if query.whole_only {
            WholeKeys::Only
        } else if query.whole_first {
            WholeKeys::First
        } else {
            WholeKeys::Mixed
        };
        let scope = match query.tag {
            Some(tag) => tag_prefix(tag).collect(),
            None => Vec::new(),
        };
        Self {
            typed: Typed::new(key_rules, query),
            whole_keys,
            scope,
        }
    }

    pub(super) fn first(&self) -> Stage {
        self.first_with(0)
    }

    /// Returns the stage that follows, or `None` after the last.
    pub(super) fn after(&self, stage: Stage) -> Option<Stage> {
        if stage.is_whole && self.whole_keys == WholeKeys::First {
            return Some(Stage {
                edits: stage.edits,
                is_whole: false,
            });
        }
        self.first_beyond(stage.edits)
    }

    /// Returns the first stage with more than so many edits, if there is one.
    pub(super) fn first_beyond(&self, edits: u8) -> Option<Stage> {
        let may_edit_more = edits < self.typed.allowed_edits();
        may_edit_more.then(|| self.first_with(edits + 1))
    }

    fn first_with(&self, edits: u8) -> Stage {
        Stage {
            edits,
            is_whole: self.whole_keys != WholeKeys::Mixed,
        }
    }

    /// Returns what the rows to look at begin with, if they match a piece exactly.
    pub(super) fn in_scope(&self, piece: &Piece) -> Vec<u8> {
        [&self.scope, piece.text.as_bytes()].concat()
    }

    /// Returns the entries that match in a stage, if the match is not by words. Some may have matched
    /// in an earlier stage too.
    pub(super) fn candidates(&self, parts: &[Part], stage: Stage) -> Merge {
        let piece = self.typed.longest_piece();
        match stage.edits {
            0 => self.exact_candidates(parts, piece, stage),
            _ => self.mistyped_candidates(parts, piece, stage),
        }
    }

    fn exact_candidates(&self, parts: &[Part], piece: &Piece, stage: Stage) -> Merge {
        let key = self.in_scope(piece);
        if !stage.is_whole {
            return Merge::of_prefix(parts, &key);
        }
        let mut candidates = Merge::default();
        for (part_index, part) in (0..).zip(parts) {
            if let Some(span) = part.segment().span_of_key(&key) {
                candidates.push(parts, part_index, span);
            }
        }
        candidates
    }

    fn mistyped_candidates(&self, parts: &[Part], piece: &Piece, stage: Stage) -> Merge {
        let mut candidates = Merge::default();
        for (part_index, part) in (0..).zip(parts) {
            let walk = TypoWalk {
                segment: part.segment(),
                pattern: piece.pattern(),
                allowed_edits: stage.edits,
                wants_whole_keys: stage.is_whole,
            };
            walk.run(&self.scope, |span, found| {
                if self.belongs_to(stage, found) {
                    candidates.push(parts, part_index, span);
                }
            });
        }
        candidates
    }

    /// A walk reports all spans with up to the stage's edits. This picks those of the stage itself.
    fn belongs_to(&self, stage: Stage, found: SpanMatch) -> bool {
        match found {
            SpanMatch::Prefix { edits } => !stage.is_whole && edits == stage.edits,
            SpanMatch::Whole {
                edits,
                edits_as_prefix,
            } => {
                // A key whose start takes fewer edits has come in an earlier stage of prefixes.
                let came_earlier = self.whole_keys == WholeKeys::First && edits_as_prefix < edits;
                edits == stage.edits && !came_earlier
            }
        }
    }
}
