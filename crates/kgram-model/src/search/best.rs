//! The best continuation: the longest text at the highest floor that allows one.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::opening::{Opening, Step};
use super::plan::{Goal, Plan, Reach, State};
use super::{Search, Text};

type Openings = SmallVec<[Opening; 1]>;

impl<'m> Search<'m> {
    #[inline]
    pub(crate) fn best(&self) -> Option<Text> {
        let mut best = None;
        if self.rules.longest > self.opening_len() {
            best = self.best_from_rung(0, &self.openings().collect::<Openings>());
        }
        if self.rules.shortest <= self.opening_len() {
            self.improve_within_opening(self.first_step(), &mut best);
        }
        best
    }

    /// Tries the texts that begin as `step` and end within the opening.
    fn improve_within_opening(&self, step: Step, best: &mut Option<Text>) {
        let (quality, most_tokens) =
            (self.short_quality(step.phrase), self.opening_len().min(self.rules.longest));
        let beats = |best: &Option<Text>, tokens: u32| {
            best.as_ref()
                .is_none_or(|best| (quality, tokens as usize) > (best.quality, best.symbols.len()))
        };
        // A longer text is no more frequent.
        if quality < self.rules.floor || !beats(best, most_tokens) {
            return;
        }
        if beats(best, step.tokens) && self.accepts_short(step) {
            *best = Some(Text {
                symbols: self.opening_symbols(step.phrase.start, step.tokens).collect(),
                quality,
            });
        }
        if step.tokens < most_tokens {
            self.steps_after(step).for_each(|next| self.improve_within_opening(next, best));
        }
    }

    /// Tries the higher rungs first: they are smaller, and an answer there is better.
    fn best_from_rung(&self, level: usize, openings: &[Opening]) -> Option<Text> {
        let rung = &self.graph.rungs[level];
        let climb =
            |opening: &Opening| Some(Opening { node: rung.node_above(opening.node)?, ..*opening });
        let mut above = Openings::new();
        above.extend(openings.iter().filter_map(climb));
        if !above.is_empty()
            && let Some(text) = self.best_from_rung(level + 1, &above)
        {
            return Some(text);
        }

        let floors =
            &rung.floors[rung.floors.partition_point(|floor| floor.count < self.rules.floor)..];
        let shortest = self.rules.shortest.max(self.opening_len() + 1);
        let goal = |floor: usize| Goal { rung, floor: floors[floor].count, shortest };
        let lowest = self.attempt(floors.first().map(|_| goal(0))?, openings)?;
        let plan =
            last_success(lowest, 1..floors.len(), |floor| self.attempt(goal(floor), openings));
        self.longest_text(plan, openings)
    }

    #[inline]
    fn attempt(&self, goal: Goal<'m>, openings: &[Opening]) -> Option<Plan<'m>> {
        let plan = self.plan(goal, openings.iter().map(|opening| opening.node));
        openings.iter().any(|&opening| plan.goes_on(self, self.state(opening))).then_some(plan)
    }

    #[inline]
    fn state(&self, Opening { node, owes, .. }: Opening) -> State {
        State { node, tokens: self.opening_len(), owes }
    }

    fn longest_text(&self, plan: Plan<'m>, openings: &[Opening]) -> Option<Text> {
        let (Goal { rung, floor, shortest }, longest) = (plan.goal, self.rules.longest);
        let mut text = Text { quality: floor, ..Text::default() };
        if let Reach::Longest(walks) = &plan.reach {
            let steps = |opening: &Opening| {
                walks[opening.node as usize].len.min(longest - self.opening_len())
            };
            let opening = openings.iter().min_by_key(|opening| Reverse(steps(opening)))?;
            let mut node = opening.node;
            text.symbols.extend(self.opening_symbols(opening.row, self.opening_len()));
            text.symbols.extend((0..steps(opening)).map(|_| {
                let edge = walks[node as usize].first_edge;
                node = rung.target(edge);
                self.table.last_symbol(rung.row(edge))
            }));
            return Some(text);
        }

        // Demand more and more tokens. Most often the greatest length is possible.
        let at_least = |shortest: usize| {
            self.attempt(Goal { rung, floor, shortest: shortest as u32 }, openings)
        };
        let greatest = (shortest < longest).then(|| at_least(longest as usize)).flatten();
        let plan = greatest.unwrap_or_else(|| {
            last_success(plan, shortest as usize + 1..longest as usize, at_least)
        });
        let &opening = openings.iter().find(|&&opening| plan.goes_on(self, self.state(opening)))?;
        let mut state = self.state(opening);
        text.symbols.extend(self.opening_symbols(opening.row, self.opening_len()));
        while state.tokens < plan.goal.shortest {
            let steps = rung
                .edges(state.node)
                .filter_map(|edge| Some((rung.row(edge), plan.follow(self, state, edge)?)));
            let (row, next) = steps.min_by_key(|&(row, _)| Reverse(self.table.count(row)))?;
            text.symbols.push(self.table.last_symbol(row));
            state = next;
        }
        Some(text)
    }
}

/// The result of the last attempt in `range` to succeed, or else `known`. None succeeds after one
/// that fails.
#[inline]
fn last_success<T>(
    mut known: T,
    mut range: std::ops::Range<usize>,
    attempt: impl Fn(usize) -> Option<T>,
) -> T {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        match attempt(middle) {
            Some(success) => (known, range.start) = (success, middle + 1),
            None => range.end = middle,
        }
    }
    known
}
