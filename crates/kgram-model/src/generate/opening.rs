//! The first tokens of a text, until the context has k of them.

use super::goal::State;
use super::query::{Search, Text};
use super::rules::Owed;
use crate::counts::PhraseRows;
use crate::vocabulary::PADDING;

/// A text so far.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// In the opening, the rows that begin with the text. After it, the row of its last run.
    pub(super) phrase: PhraseRows,
    /// The last new token, or padding if there is none.
    pub(super) symbol: u32,
    /// The number of new tokens.
    pub(super) tokens: u32,
    pub(super) owed: Owed,
}

impl Step {
    #[inline]
    pub(super) fn first(search: &Search) -> Self {
        Self {
            phrase: search.start.phrase,
            symbol: PADDING,
            tokens: 0,
            owed: search.rules.owed(),
        }
    }

    #[inline]
    pub(super) fn then(self, search: &Search, symbol: u32, phrase: PhraseRows) -> Self {
        let owed = self.owed & !search.rules.paid_by(symbol);
        Self {
            phrase,
            symbol,
            tokens: self.tokens + 1,
            owed,
        }
    }

    /// The steps that the rules allow after one that leaves the opening incomplete.
    pub(super) fn next_steps(self, search: &Search) -> impl Iterator<Item = Self> {
        let extensions = search.table.extensions(self.phrase);
        let allowed = extensions.filter(|&(symbol, _)| search.rules.allow(symbol));
        allowed.map(move |(symbol, phrase)| self.then(search, symbol, phrase))
    }

    /// The quality of a text that ends within the opening: its count, anywhere in a document.
    pub(super) fn short_quality(self, search: &Search) -> u64 {
        let (table, phrase) = (search.table, self.phrase);
        if phrase.len > 0 && !search.start.is_anchored() {
            return table.total(phrase.rows());
        }
        table.count_of((1..phrase.len).map(|place| table.symbol(phrase.start, place)))
    }

    /// Whether the rules accept the text as it is, given that they allowed each step.
    #[inline]
    pub(super) fn is_answer(self, search: &Search) -> bool {
        if self.tokens <= search.opening_len() {
            return self.is_short_answer(search);
        }
        self.tokens >= search.rules.shortest()
            && self.owed == 0
            && search.may_end_with(self.phrase.start)
    }

    /// Whether the rules accept a text that ends within the opening.
    fn is_short_answer(self, search: &Search) -> bool {
        let (
            Self {
                phrase,
                symbol,
                tokens,
                owed,
            },
            rules,
        ) = (self, search.rules);
        let finishes = || match phrase.len {
            _ if search.start.used + tokens as usize == 0 => false,
            len if len > search.table.k() => search.finishes(phrase.start),
            len => search.table.symbol(phrase.start, len) == PADDING,
        };
        tokens >= rules.shortest()
            && owed == 0
            && rules.may_end_on(symbol)
            && (!rules.must_finish() || finishes())
            && self.short_quality(search) >= rules.floor()
    }
}

/// A whole opening, which the rules allow.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    /// Where the graph takes over.
    state: State,
    /// A row that holds its tokens.
    row: u32,
}

impl Opening {
    #[inline]
    pub(super) fn new(search: &Search, row: u32, owed: Owed) -> Self {
        let node = if search.start.is_anchored() {
            search.graph.whole().target(row)
        } else {
            row
        };
        Self {
            state: State {
                node,
                tokens: search.opening_len(),
                owed,
            },
            row,
        }
    }

    /// All from which the graph goes on.
    pub(super) fn all(search: &Search) -> impl Iterator<Item = Self> {
        let (whole, rows, rules) = (
            search.graph.whole(),
            search.start.phrase.rows(),
            search.rules,
        );
        // An anchored opening takes up a whole row, and any other the rows of a context.
        let next = move |&row: &u32| {
            let next = if search.start.is_anchored() {
                row + 1
            } else {
                whole.nodes().after(row)
            };
            (next < rows.end).then_some(next)
        };
        std::iter::successors(search.start.phrase.rows().next(), next).filter_map(move |row| {
            let mut symbols = search.opening_symbols(row, search.opening_len());
            let owed = symbols.try_fold(rules.owed(), |owed, symbol| {
                rules.allow(symbol).then(|| owed & !rules.paid_by(symbol))
            })?;
            Some(Self::new(search, row, owed)).filter(|opening| opening.node() < whole.dead_end())
        })
    }

    #[inline]
    pub(super) fn state(&self) -> State {
        self.state
    }

    #[inline]
    pub(super) fn node(&self) -> u32 {
        self.state.node
    }

    /// The same opening, for a subgraph in which its node has this number.
    #[inline]
    pub(super) fn at(self, node: u32) -> Self {
        Self {
            state: State { node, ..self.state },
            ..self
        }
    }

    /// The text that begins with it.
    #[inline]
    pub(super) fn text(&self, search: &Search, quality: u64) -> Text {
        let mut text = Text {
            quality,
            ..Text::default()
        };
        search
            .opening_symbols(self.row, self.state.tokens)
            .for_each(|at| text.symbols.push(at));
        text
    }
}
