//! A text that grows token by token, known by its rows in the table.
//!
//! The graph knows only texts of k tokens or more. This also serves within the opening, where a
//! text is a phrase of the table, and where a short text may even end.

use super::query::Query;
use super::rules::Owed;
use crate::counts::PhraseRows;
use crate::vocabulary::PADDING;

/// A text so far. It does not hold its tokens, but all that decides how it can go on or end.
#[derive(Clone, Copy)]
pub(super) struct PartialText {
    /// Up to the end of the opening, the rows that begin with the prompt and the new tokens. After
    /// that, the one row of the text's last run.
    pub(super) phrase: PhraseRows,
    /// The last new token, or padding if there is none.
    pub(super) last_symbol: u32,
    /// The number of new tokens.
    pub(super) len: u32,
    pub(super) owed: Owed,
}

impl PartialText {
    /// The prompt alone.
    #[inline]
    pub(super) fn empty(query: &Query) -> Self {
        Self {
            phrase: query.prompt.phrase,
            last_symbol: PADDING,
            len: 0,
            owed: query.rules.all_owed(),
        }
    }

    /// This text and then `symbol`. `phrase` has the rows of that longer text.
    #[inline]
    pub(super) fn then(self, query: &Query, symbol: u32, phrase: PhraseRows) -> Self {
        Self {
            phrase,
            last_symbol: symbol,
            len: self.len + 1,
            owed: query.rules.owed_after(self.owed, symbol),
        }
    }

    /// Whether it goes past the opening, and so has at least one whole run.
    #[inline]
    pub(super) fn has_walk(self, query: &Query) -> bool {
        self.len > query.opening_len()
    }

    /// The texts with one more token that the rules allow. This one must be shorter than an
    /// opening.
    pub(super) fn extensions(self, query: &Query) -> impl Iterator<Item = Self> {
        let extensions = query.table.extensions(self.phrase);
        extensions
            .filter(|&(symbol, _)| query.rules.allows_symbol(symbol))
            .map(move |(symbol, phrase)| self.then(query, symbol, phrase))
    }

    /// The quality of a text without a walk. Such a text is shorter than a run, so this is its own
    /// count, anywhere in a document.
    pub(super) fn quality_within_opening(self, query: &Query) -> u64 {
        let table = query.table;
        let phrase = self.phrase;
        if query.prompt.is_anchored() {
            // Its rows are only those at the start of a document, so it has to be looked up again
            // without the padding in its first place.
            table.count_phrase((1..phrase.len).map(|place| table.symbol(phrase.start, place)))
        } else if phrase.len == 0 {
            // The empty text counts once for each token, but its rows have the padding too.
            table.count_phrase([])
        } else {
            table.total(phrase.rows())
        }
    }

    /// Whether the rules accept the text as it is, given that they allowed each of its tokens and
    /// runs.
    #[inline]
    pub(super) fn fits(self, query: &Query) -> bool {
        if self.len < query.rules.shortest() || self.owed != 0 {
            return false;
        }
        if self.has_walk(query) {
            query.may_end_with(self.phrase.start)
        } else {
            self.may_end_within_opening(query)
        }
    }

    fn may_end_within_opening(self, query: &Query) -> bool {
        let rules = query.rules;
        rules.may_end_on(self.last_symbol)
            && (!rules.must_finish() || self.finishes_within_opening(query))
            && self.quality_within_opening(query) >= rules.floor()
    }

    /// Whether some document ends with a text that has no walk.
    fn finishes_within_opening(self, query: &Query) -> bool {
        let phrase = self.phrase;
        if query.prompt.used == 0 && self.len == 0 {
            // No document is empty.
            false
        } else if phrase.len > query.table.k() {
            // An anchored opening fills its row, which leaves no place to show what comes next.
            query.finishes_document(phrase.start)
        } else {
            // Padding sorts first. So if it ever follows the phrase, it does in the first row.
            query.table.symbol(phrase.start, phrase.len) == PADDING
        }
    }
}
