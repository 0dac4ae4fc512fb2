use std::cmp::Reverse;
use std::fmt;

use crate::generate::{Rules, Search, Start};
use crate::model::{Symbols, has_unknown};
use crate::vocabulary::{PADDING, Vocabulary};
use crate::{Constraints, Continuation, Error, Model, Obstacle, Sampler};

/// The end of a prompt, looked up in a model `M`.
///
/// A prompt of fewer than k tokens, or none, matches anywhere in a document, and its context grows
/// to k tokens as the text goes on.
#[must_use]
pub struct Prompt<'m, M> {
    model: &'m M,
    /// The last k tokens at most.
    symbols: Symbols,
    wants_start: bool,
    backs_off: bool,
    start: Option<Start>,
}

impl<'m, M: Vocabulary> Prompt<'m, M> {
    #[inline]
    pub(crate) fn new(model: &'m M, mut symbols: Symbols) -> Self {
        let surplus = symbols.len().saturating_sub(model.ids().k());
        if surplus > 0 {
            symbols.drain(..surplus);
        }
        let start = find(model.ids(), &symbols, false);
        Self { model, symbols, wants_start: false, backs_off: false, start }
    }

    /// Matches a prompt of fewer than k tokens only at the start of a document. The text then
    /// begins with the first k tokens of one. A longer prompt is its own context anywhere.
    pub fn at_start(self) -> Self {
        Self { wants_start: true, ..self }.looked_up()
    }

    /// Cuts a prompt that was never followed by anything to its longest ending that was. Giving up
    /// [`at_start`](Self::at_start) counts as the first cut.
    pub fn back_off(self) -> Self {
        Self { backs_off: true, ..self }.looked_up()
    }

    /// Returns how many of the prompt's last tokens are used. That is at most k.
    pub fn used(&self) -> usize {
        self.start.map_or(self.symbols.len(), |start| start.used)
    }

    /// Returns whether the part used is matched at the start of a document only.
    pub fn is_at_start(&self) -> bool {
        self.start.is_some_and(Start::is_anchored)
    }

    /// Returns the tokens that follow, with how often each does: the most frequent first, and
    /// equally frequent ones in ascending order.
    ///
    /// Takes O(f log R) time for f followers among R runs.
    pub fn followers(&self) -> impl ExactSizeIterator<Item = (M::Token<'m>, u64)> + use<'m, M> {
        let (model, table) = (self.model, &self.model.ids().table);
        let extensions = self.start.into_iter().flat_map(|start| table.extensions(start.phrase));
        let mut followers: Vec<_> =
            extensions.map(|(symbol, phrase)| (symbol, table.total(phrase.rows()))).collect();
        followers.sort_by_key(|&(_, count)| Reverse(count));
        followers.into_iter().map(move |(symbol, count)| (model.token(symbol), count))
    }

    /// Returns the continuation of the highest quality that meets the constraints, and among those
    /// the longest. Returns `None` only if there is none. The answer is the same on every run.
    ///
    /// Takes O(m + log R) time for m tokens once its tables are built, O(R) with banned tokens, and
    /// up to O(m × R) with an ending or an included token.
    ///
    /// # Errors
    ///
    /// If the range of lengths is empty, or past the limit.
    #[inline]
    pub fn best(
        &self,
        constraints: &Constraints<M::Token<'_>>,
    ) -> Result<Option<Continuation<'m, M>>, Error> {
        let text = self.search(constraints)?.as_ref().and_then(Search::best);
        Ok(text.map(|text| Continuation::new(self.model, text)))
    }

    /// Prepares to draw continuations that meet the constraints. Returns `None` if there are none.
    ///
    /// Takes as long as [`Self::best`], and O(R) with a floor.
    ///
    /// # Errors
    ///
    /// As [`Self::best`].
    pub fn sampler(
        &self,
        constraints: &Constraints<M::Token<'_>>,
    ) -> Result<Option<Sampler<'m, M>>, Error> {
        Ok(self.search(constraints)?.and_then(|search| Sampler::new(self.model, search)))
    }

    /// Returns a constraint that makes a continuation impossible, if that takes no more than O(R)
    /// time to find. When only their combination is to blame, it returns `None`.
    pub fn obstacle(&self, constraints: &Constraints<M::Token<'_>>) -> Option<Obstacle> {
        let Constraints { shortest, floor, end, finish, include, banned, .. } = constraints;
        let table = &self.model.ids().table;
        let symbol = |token| self.model.symbol(token);
        let is_unusable = |&token: &_| {
            symbol(token).is_none() || banned.iter().any(|&ban| symbol(ban) == symbol(token))
        };
        let fails = |relaxed: Constraints<_>| matches!(self.best(&relaxed), Ok(None));
        let length = || Constraints::length(*shortest);

        if self.start.is_none_or(|start| *shortest > 0 && !table.is_followed(start.phrase)) {
            Some(Obstacle::Prompt)
        } else if end.iter().any(is_unusable) {
            Some(Obstacle::End)
        } else if include.iter().any(is_unusable) {
            Some(Obstacle::Include)
        } else if *finish && (0..table.len()).all(|row| table.last_symbol(row) != PADDING) {
            Some(Obstacle::Finish)
        } else if fails(length()) {
            Some(Obstacle::Length)
        } else if fails(length().floor(*floor)) {
            Some(Obstacle::Floor)
        } else {
            fails(length().floor(*floor).ban(banned.iter().copied())).then_some(Obstacle::Ban)
        }
    }

    #[inline]
    fn search(&self, constraints: &Constraints<M::Token<'_>>) -> Result<Option<Search<'m>>, Error> {
        let ids = self.model.ids();
        let rules = Rules::new(constraints, ids.table.len(), |token| self.model.symbol(token))?;
        Ok(rules.zip(self.start).map(|(rules, start)| Search {
            table: &ids.table,
            graph: ids.graph(),
            rules,
            start,
        }))
    }

    fn looked_up(mut self) -> Self {
        let (ids, len) = (self.model.ids(), self.symbols.len());
        self.start = find(ids, &self.symbols, self.wants_start && len < ids.k());
        if self.backs_off {
            let endings = (0..=len).filter_map(|cut| find(ids, &self.symbols[cut..], false));
            self.start = self
                .start
                .into_iter()
                .chain(endings)
                .find(|start| ids.table.is_followed(start.phrase));
        }
        self
    }
}

#[inline(always)]
fn find(ids: &Model, symbols: &[u32], is_anchored: bool) -> Option<Start> {
    if has_unknown(symbols) {
        return None;
    }
    let phrase = match ids.graph.get() {
        _ if is_anchored => ids.table.find(&[&[PADDING], symbols].concat())?,
        Some(graph) if symbols.len() == ids.k() => graph.find_context(&ids.table, symbols)?,
        _ => ids.table.find(symbols)?,
    };
    Some(Start { phrase, used: symbols.len() })
}

impl<M> Clone for Prompt<'_, M> {
    fn clone(&self) -> Self {
        Self { symbols: self.symbols.clone(), ..*self }
    }
}

impl<M: Vocabulary> fmt::Debug for Prompt<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prompt")
            .field("used", &self.used())
            .field("is_at_start", &self.is_at_start())
            .finish_non_exhaustive()
    }
}
