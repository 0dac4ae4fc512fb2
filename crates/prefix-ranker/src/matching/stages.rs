//! Divides a query into stages.
//!
//! Matches are ordered first by their edits, then, if the query asks for that, whole keys before
//! longer ones, and only then by their scores. A *stage* is one class of those first two. With one
//! typo and `whole_first`, the stages are: whole keys with no edit, prefixes with no edit, whole keys
//! with one edit, prefixes with one edit.

use std::cmp::Ordering;

use crate::Asked;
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

impl WholeKeys {
    pub(super) fn of(asked: &Asked) -> Self {
        if asked.whole_only {
            Self::Only
        } else if asked.whole_first {
            Self::First
        } else {
            Self::Mixed
        }
    }
}

/// The stages of one query.
#[derive(Clone, Copy)]
pub(super) struct Stages {
    pub(super) whole_keys: WholeKeys,
    pub(super) allowed_edits: u8,
}

impl Stages {
    pub(super) fn first(self) -> Stage {
        self.first_with(0)
    }

    /// Returns the stage that follows, or `None` after the last.
    pub(super) fn after(self, stage: Stage) -> Option<Stage> {
        if stage.is_whole && self.whole_keys == WholeKeys::First {
            return Some(Stage {
                edits: stage.edits,
                is_whole: false,
            });
        }
        let may_edit_more = stage.edits < self.allowed_edits;
        may_edit_more.then(|| self.first_with(stage.edits + 1))
    }

    pub(super) fn all(self) -> impl Iterator<Item = Stage> {
        std::iter::successors(Some(self.first()), move |&stage| self.after(stage))
    }

    fn first_with(self, edits: u8) -> Stage {
        Stage {
            edits,
            is_whole: self.whole_keys != WholeKeys::Mixed,
        }
    }
}
