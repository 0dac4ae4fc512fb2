//! Tells a sampler after which tokens a text can still succeed.
//!
//! After the opening, that is what the query's [`Viability`] knows. Within the opening it is found
//! by trying the ways to complete it, up to the first that succeeds.

use super::goal::{WalkGoal, WalkState};
use super::opening::Opening;
use super::partial_text::PartialText;
use super::query::Query;
use super::viability::Viability;
use crate::counts::PhraseRows;
use crate::memory::Shortage;

/// Adds tokens to the texts of one query, but only those after which they can succeed.
pub(super) struct ViableSteps<'a> {
    goal: WalkGoal<'a>,
    viability: &'a Viability,
}

impl<'a> ViableSteps<'a> {
    /// Works out what [`Self::new`] needs. Returns `None` if no text can succeed.
    pub(super) fn prepare(query: &Query) -> Result<Option<Viability>, Shortage> {
        let goal = WalkGoal::in_whole_graph(query);
        let starts = Opening::all(query).map(|opening| opening.node());
        let viability = Viability::new(goal, query.graph.lowest_rung(), starts)?;

        let steps = ViableSteps::new(query, &viability);
        let is_possible = steps.can_succeed_from_opening(PartialText::empty(query));
        Ok(is_possible.then_some(viability))
    }

    /// `viability` is what [`Self::prepare`] gave for the same query.
    pub(super) fn new(query: &'a Query, viability: &'a Viability) -> Self {
        Self {
            goal: WalkGoal::in_whole_graph(query),
            viability,
        }
    }

    /// The rows that the next token is drawn from, or `None` if the text ends here.
    #[inline]
    pub(super) fn context_after(&self, text: PartialText) -> Option<PhraseRows> {
        let query = self.goal.query;
        if text.len == query.rules.longest() {
            return None;
        }
        if query.rules.has_ending() && text.fits(query) {
            return None;
        }

        let k = query.table.k();
        if text.phrase.len <= k {
            return Some(text.phrase);
        }
        // The phrase fills a row, so the context is the last k symbols of that row.
        let target = self.goal.graph.target(text.phrase.start);
        query.graph.context_rows(target, k)
    }

    /// `text` with the token that comes after `context` in one of its rows, if that can succeed.
    #[inline]
    pub(super) fn step_by_row(
        &self,
        text: PartialText,
        context: PhraseRows,
        row: u32,
    ) -> Option<PartialText> {
        let table = self.goal.query.table;
        if context.len == table.k() {
            // A whole run has just this one row, so there is nothing to search for.
            let run = PhraseRows {
                start: row,
                end: row + 1,
                len: context.len + 1,
            };
            return self.step(text, context, table.last_symbol(row), run);
        }
        let symbol = table.symbol(row, context.len);
        self.step(text, context, symbol, table.extend(context, symbol)?)
    }

    /// `text` with `symbol`, if that can succeed. `phrase` has the rows of `context` and `symbol`.
    #[inline]
    pub(super) fn step(
        &self,
        text: PartialText,
        context: PhraseRows,
        symbol: u32,
        phrase: PhraseRows,
    ) -> Option<PartialText> {
        let query = self.goal.query;
        let longer = text.then(query, symbol, phrase);
        let can_succeed = if longer.has_walk(query) {
            // In the whole graph a context's first row is its node, and a run's row is its edge.
            let state = WalkState {
                node: context.start,
                len: text.len,
                owed: text.owed,
            };
            let next = self.viability.follow(&self.goal, state, phrase.start);
            next.is_some()
        } else {
            query.rules.allows_symbol(symbol) && self.can_succeed_from_opening(longer)
        };
        can_succeed.then_some(longer)
    }

    /// Whether a text that has no walk yet fits, or can be made to.
    fn can_succeed_from_opening(&self, text: PartialText) -> bool {
        let query = self.goal.query;
        if text.fits(query) {
            return true;
        }
        if text.len == query.opening_len() {
            let opening = Opening::new(query, text.phrase.start, text.owed);
            return self.viability.can_go_on(&self.goal, opening.state());
        }
        if text.len >= query.rules.longest() {
            return false;
        }
        let mut longer_texts = text.extensions(query);
        longer_texts.any(|longer| self.can_succeed_from_opening(longer))
    }
}
