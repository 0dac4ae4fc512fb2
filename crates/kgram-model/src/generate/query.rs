//! One request for a text, and the text that answers it.

use super::graph::Graph;
use super::rules::Rules;
use crate::counts::{PhraseRows, Table};
use crate::machine::Threads;
use crate::memory::{self, Purpose, Shortage};
use crate::vocabulary::{PADDING, Symbols};

/// The rows of the table that a prompt matches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PromptMatch {
    /// The rows that begin with the tokens used. If those have to begin a document, the phrase has
    /// one place of padding before them.
    pub(crate) phrase: PhraseRows,
    /// How many of the prompt's last tokens are used. It is at most k.
    pub(crate) used: usize,
}

impl PromptMatch {
    /// The match of a prompt that may be anywhere in a document, given the rows that begin with it.
    #[inline]
    pub(crate) fn anywhere(phrase: PhraseRows) -> Self {
        Self {
            phrase,
            used: phrase.len,
        }
    }

    /// Matches fewer than k symbols at the start of a document, which is just after padding.
    pub(crate) fn at_start(table: &Table, symbols: &[u32]) -> Option<Self> {
        let padded = std::iter::once(PADDING).chain(symbols.iter().copied());
        Some(Self {
            phrase: table.find(padded)?,
            used: symbols.len(),
        })
    }

    /// Whether it is *anchored*: matched only at the start of a document. It then has fewer than k
    /// tokens.
    #[inline]
    pub(crate) fn is_anchored(self) -> bool {
        self.phrase.len > self.used
    }
}

/// A prompt and its rules, with the model that they are put to. A search changes none of it.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub(crate) table: &'a Table,
    pub(crate) graph: &'a Graph,
    pub(crate) rules: &'a Rules,
    pub(crate) prompt: PromptMatch,
}

impl Query<'_> {
    /// The number of new tokens that grow the prompt to a whole context.
    #[inline]
    pub(super) fn opening_len(&self) -> u32 {
        (self.table.k() - self.prompt.used) as u32
    }

    /// The fewest new tokens of a text that fits and goes on after its opening.
    #[inline]
    pub(super) fn shortest_with_walk(&self) -> u32 {
        self.rules.shortest().max(self.opening_len() + 1)
    }

    /// The `len` symbols that come after the prompt in `row`, which is one of the prompt's rows.
    #[inline]
    pub(super) fn opening_symbols(&self, row: u32, len: u32) -> impl Iterator<Item = u32> {
        let first_place = self.prompt.phrase.len;
        let places = first_place..first_place + len as usize;
        places.map(move |place| self.table.symbol(row, place))
    }

    /// Whether the last k tokens of a row end a document.
    #[inline]
    pub(super) fn finishes_document(&self, row: u32) -> bool {
        // They were found when the query was made, so this cannot fail.
        memory::or_abort(self.graph.finishing_rows(Threads::Caller)).contains(row)
    }

    /// Whether the rules accept the ending of a text whose last run is this row.
    #[inline]
    pub(super) fn may_end_with(&self, row: u32) -> bool {
        self.rules.may_end_on(self.table.last_symbol(row))
            && (!self.rules.must_finish() || self.finishes_document(row))
    }
}

/// The answer to a query.
#[derive(Clone)]
pub(crate) struct GeneratedText {
    /// The new tokens, without the prompt.
    pub(crate) symbols: Symbols,
    /// The quality of the prompt's tokens that were used together with the new ones.
    pub(crate) quality: u64,
}

impl GeneratedText {
    /// Makes room for `more` symbols.
    #[inline]
    pub(super) fn reserve(&mut self, more: u32) -> Result<(), Shortage> {
        memory::reserve_small(&mut self.symbols, more as usize, Purpose::Output)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, symbol: u32) -> Result<(), Shortage> {
        self.reserve(1)?;
        self.symbols.push(symbol);
        Ok(())
    }
}
