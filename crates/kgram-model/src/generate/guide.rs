//! Tells a sampler which steps can still succeed, in the opening and after it.

use super::Search;
use super::opening::Step;
use super::plan::{Goal, Plan, State};
use crate::counts::Phrase;

#[derive(Clone)]
pub(crate) struct Guide<'m> {
    search: Search<'m>,
    plan: Plan<'m>,
}

impl<'m> Guide<'m> {
    /// Returns `None` if no text can succeed.
    pub(crate) fn new(search: Search<'m>) -> Option<Self> {
        let goal = Goal {
            rung: search.graph.whole(),
            floor: search.rules.floor,
            shortest: search.rules.shortest,
        };
        let plan = search.plan(goal, search.openings().map(|opening| opening.node));
        Some(Self { search, plan }).filter(|guide| guide.opening_succeeds(guide.first_step()))
    }

    pub(crate) fn first_step(&self) -> Step {
        self.search.first_step()
    }

    /// The rows that the next token is drawn from, or `None` if the text ends here.
    #[inline]
    pub(crate) fn context_after(&self, step: Step) -> Option<Phrase> {
        let Search { table, graph, rules, .. } = &self.search;
        if step.tokens == rules.longest || rules.has_ending() && self.is_complete(step) {
            None
        } else if step.phrase.len > table.k() {
            graph.context(graph.whole().target(step.phrase.start), table.k())
        } else {
            Some(step.phrase)
        }
    }

    /// The step by the token that `row` has after `context`, if it can succeed.
    #[inline]
    pub(crate) fn step_through(&self, step: Step, context: Phrase, row: u32) -> Option<Step> {
        let table = self.search.table;
        if context.len == table.k() {
            return self.step_to(
                step,
                table.last_symbol(row),
                Phrase { start: row, end: row + 1, len: context.len + 1 },
            );
        }
        let symbol = table.symbol(row, context.len);
        self.step_to(step, symbol, table.extend(context, symbol)?)
    }

    /// The step by `symbol`, which leads to `phrase`, if it can succeed.
    #[inline]
    pub(crate) fn step_to(&self, step: Step, symbol: u32, phrase: Phrase) -> Option<Step> {
        let (search, next) = (&self.search, self.search.step(step, symbol, phrase));
        if next.tokens <= search.opening_len() {
            return (search.rules.allow(symbol) && self.opening_succeeds(next)).then_some(next);
        }
        let state = State { node: phrase.start, tokens: step.tokens, owes: step.owes };
        self.plan.follow(search, state, phrase.start)?;
        Some(Step { weakest: step.weakest.min(search.table.count(phrase.start)), ..next })
    }

    pub(crate) fn quality(&self, step: Step) -> u64 {
        if step.tokens <= self.search.opening_len() {
            self.search.short_quality(step.phrase)
        } else {
            step.weakest
        }
    }

    fn is_complete(&self, step: Step) -> bool {
        let search = &self.search;
        if step.tokens <= search.opening_len() {
            return search.accepts_short(step);
        }
        step.tokens >= search.rules.shortest && !step.owes && search.may_end_with(step.phrase.start)
    }

    fn opening_succeeds(&self, step: Step) -> bool {
        let search = &self.search;
        if search.accepts_short(step) {
            true
        } else if step.tokens == search.opening_len() {
            self.plan.goes_on(search, search.state_after_opening(step.phrase.start, step.owes))
        } else {
            step.tokens < search.rules.longest
                && search.steps_after(step).any(|next| self.opening_succeeds(next))
        }
    }
}
