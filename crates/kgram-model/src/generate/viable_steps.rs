//! Tells a sampler which steps can still succeed, in the opening and after it.

use super::goal::{Goal, State};
use super::opening::{Opening, Step};
use super::query::Search;
use super::viability::Reach;
use crate::counts::PhraseRows;

pub(super) struct Guide<'a> {
    goal: Goal<'a>,
    reach: &'a Reach,
}

impl<'a> Guide<'a> {
    /// What [`Self::new`] needs. Returns `None` if no text can succeed.
    pub(super) fn prepare(search: &Search) -> Option<Reach> {
        let starts = Opening::all(search).map(|opening| opening.node());
        let reach = Reach::new(whole_goal(search), &search.graph.rungs()[0], starts);
        Guide::new(search, &reach)
            .opening_succeeds(Step::first(search))
            .then_some(reach)
    }

    pub(super) fn new(search: &'a Search, reach: &'a Reach) -> Self {
        Self {
            goal: whole_goal(search),
            reach,
        }
    }

    /// The rows that the next token is drawn from, or `None` if the text ends here.
    #[inline]
    pub(super) fn context_after(&self, step: Step) -> Option<PhraseRows> {
        let Search {
            table,
            graph,
            rules,
            ..
        } = self.goal.search;
        if step.tokens == rules.longest() || rules.has_ending() && step.is_answer(self.goal.search)
        {
            None
        } else if step.phrase.len > table.k() {
            graph.context_rows(graph.whole().target(step.phrase.start), table.k())
        } else {
            Some(step.phrase)
        }
    }

    /// The step by the token that `row` has after `context`, if it can succeed.
    #[inline]
    pub(super) fn step_through(&self, step: Step, context: PhraseRows, row: u32) -> Option<Step> {
        let table = self.goal.search.table;
        if context.len == table.k() {
            let run = PhraseRows {
                start: row,
                end: row + 1,
                len: context.len + 1,
            };
            return self.step_to(step, table.last_symbol(row), run);
        }
        let symbol = table.symbol(row, context.len);
        self.step_to(step, symbol, table.extend(context, symbol)?)
    }

    /// The step by `symbol`, which leads to `phrase`, if it can succeed.
    #[inline]
    pub(super) fn step_to(&self, step: Step, symbol: u32, phrase: PhraseRows) -> Option<Step> {
        let search = self.goal.search;
        let next = step.then(search, symbol, phrase);
        if next.tokens <= search.opening_len() {
            return (search.rules.allow(symbol) && self.opening_succeeds(next)).then_some(next);
        }
        let state = State {
            node: phrase.start,
            tokens: step.tokens,
            owed: step.owed,
        };
        self.reach
            .follow(&self.goal, state, phrase.start)
            .map(|_| next)
    }

    fn opening_succeeds(&self, step: Step) -> bool {
        let search = self.goal.search;
        if step.is_answer(search) {
            true
        } else if step.tokens == search.opening_len() {
            let opening = Opening::new(search, step.phrase.start, step.owed);
            self.reach.goes_on(&self.goal, opening.state())
        } else {
            step.tokens < search.rules.longest()
                && step
                    .next_steps(search)
                    .any(|next| self.opening_succeeds(next))
        }
    }
}

pub(super) fn whole_goal<'a>(search: &'a Search) -> Goal<'a> {
    let Search { graph, rules, .. } = search;
    Goal {
        search,
        graph: graph.whole(),
        floor: rules.floor(),
        shortest: rules.shortest(),
    }
}
