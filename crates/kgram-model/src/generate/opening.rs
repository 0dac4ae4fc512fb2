//! The first tokens of a text, until the context has k of them.

use super::Search;
use super::plan::State;
use crate::counts::Phrase;
use crate::model::Symbols;
use crate::vocabulary::PADDING;

/// A text so far.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// In the opening, the rows that begin with the text. After it, the row of its last run.
    pub(crate) phrase: Phrase,
    /// The last new token, or padding if there is none.
    pub(crate) symbol: u32,
    /// The number of new tokens.
    pub(crate) tokens: u32,
    pub(super) owes: bool,
    /// The least count among the runs after the opening.
    pub(super) weakest: u64,
}

/// A whole opening, which the rules allow.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub(super) node: u32,
    pub(super) owes: bool,
    /// A row that holds its tokens.
    pub(super) row: u32,
}

impl Search<'_> {
    /// The number of new tokens that complete the first context.
    #[inline]
    pub(super) fn opening_len(&self) -> u32 {
        (self.table.k() - self.start.used) as u32
    }

    #[inline]
    pub(super) fn first_step(&self) -> Step {
        Step {
            phrase: self.start.phrase,
            symbol: PADDING,
            tokens: 0,
            owes: self.rules.include.is_some(),
            weakest: u64::MAX,
        }
    }

    #[inline]
    pub(super) fn step(&self, step: Step, symbol: u32, phrase: Phrase) -> Step {
        Step {
            phrase,
            symbol,
            tokens: step.tokens + 1,
            owes: self.rules.still_owed(step.owes, symbol),
            ..step
        }
    }

    /// The steps that the rules allow after one that leaves the opening incomplete.
    pub(super) fn steps_after(&self, step: Step) -> impl Iterator<Item = Step> {
        let allowed =
            self.table.extensions(step.phrase).filter(|&(symbol, _)| self.rules.allow(symbol));
        allowed.map(move |(symbol, phrase)| self.step(step, symbol, phrase))
    }

    /// The first `tokens` new tokens of an opening that `row` holds.
    #[inline]
    pub(super) fn opening_symbols(&self, row: u32, tokens: u32) -> impl Iterator<Item = u32> {
        let first = self.start.phrase.len;
        (first..first + tokens as usize).map(move |place| self.table.symbol(row, place))
    }

    /// Where the graph takes over from a whole opening that begins at `row`.
    #[inline]
    pub(super) fn state_after_opening(&self, row: u32, owes: bool) -> State {
        let node = if self.start.is_anchored() { self.graph.whole().target(row) } else { row };
        State { node, tokens: self.opening_len(), owes }
    }

    pub(super) fn openings(&self) -> impl Iterator<Item = Opening> {
        let whole = self.graph.whole();
        // An anchored opening takes up a whole row, and any other the rows of a context.
        let next = move |&row: &u32| {
            Some(if self.start.is_anchored() { row + 1 } else { whole.nodes.after(row) })
        };
        let rows = std::iter::successors(Some(self.start.phrase.start), move |row| {
            if *row < self.start.phrase.end { next(row) } else { None }
        });
        rows.take_while(|&row| row < self.start.phrase.end).filter_map(move |row| {
            let mut symbols = self.opening_symbols(row, self.opening_len());
            let owes = symbols.try_fold(self.rules.include.is_some(), |owes, symbol| {
                self.rules.allow(symbol).then(|| self.rules.still_owed(owes, symbol))
            })?;
            let node = self.state_after_opening(row, owes).node;
            (node < whole.dead_end()).then_some(Opening { node, owes, row })
        })
    }

    /// The quality of a text that ends within the opening: its count, anywhere in a document.
    pub(super) fn short_quality(&self, phrase: Phrase) -> u64 {
        if phrase.len > 0 && !self.start.is_anchored() {
            return self.table.total(phrase.rows());
        }
        let tokens: Symbols =
            (1..phrase.len).map(|place| self.table.symbol(phrase.start, place)).collect();
        self.table.count_of(&tokens)
    }

    /// Whether the rules accept a text that ends within the opening.
    pub(super) fn accepts_short(&self, Step { phrase, symbol, tokens, owes, .. }: Step) -> bool {
        let finishes = || match phrase.len {
            _ if self.start.used + tokens as usize == 0 => false,
            len if len > self.table.k() => self.graph.finishes(phrase.start),
            len => self.table.symbol(phrase.start, len) == PADDING,
        };
        tokens >= self.rules.shortest
            && !owes
            && self.rules.may_end_on(symbol)
            && (!self.rules.finish || finishes())
            && self.short_quality(phrase) >= self.rules.floor
    }
}
