//! The best continuation: the longest text at the highest floor that allows one.

use std::cmp::Reverse;

use super::greedy::Greed;
use super::opening::{Opening, Step};
use super::plan::{Goal, Plan, Reach, State};
use super::{Search, Text};
use crate::counts::partition_point;
use crate::graph::longest::Walks;

impl<'m> Search<'m> {
    #[inline]
    pub(crate) fn best(&self) -> Option<Text> {
        let row = self.start.phrase.start;
        let mut best = match self.opening_len() {
            len if len >= self.rules.longest => None,
            0 => self.best_walk(&[Opening { node: row, owes: self.rules.include.is_some(), row }]),
            _ => self.best_walk(&self.openings().collect::<Vec<_>>()),
        };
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

    /// The fewest new tokens of a text that goes on after its opening.
    #[inline]
    pub(super) fn shortest_walk(&self) -> u32 {
        self.rules.shortest.max(self.opening_len() + 1)
    }

    #[inline]
    fn best_walk(&self, openings: &[Opening]) -> Option<Text> {
        let floor = self.rules.floor;
        if let ([opening], true) = (openings, self.rules.are_plain()) {
            let mut text = self.text_from(opening, 0);
            match self.walk_greedily(opening, &mut text) {
                Greed::Best => return (text.quality >= floor).then_some(text),
                Greed::Impossible => return None,
                Greed::Longest if text.quality >= floor => {
                    return self.best_from_rung(0, text.quality + 1, openings).or(Some(text));
                }
                Greed::Longest | Greed::Unsure => {}
            }
        }
        self.best_from_rung(0, floor, openings)
    }

    /// Tries the higher rungs first: they are smaller, and an answer there is better.
    fn best_from_rung(&self, level: usize, lowest: u64, openings: &[Opening]) -> Option<Text> {
        let rung = self.graph.rungs.get(level)?;
        let climb =
            |opening: &Opening| Some(Opening { node: rung.node_above(opening.node)?, ..*opening });
        let from_above = |openings: &[Opening]| self.best_from_rung(level + 1, lowest, openings);
        let above = match openings {
            [] => return None,
            [only] => climb(only).and_then(|above| from_above(&[above])),
            _ => from_above(&openings.iter().filter_map(climb).collect::<Vec<_>>()),
        };
        if above.is_some() {
            return above;
        }

        let too_low = rung.floors.partition_point(|floor| floor.count < lowest);
        let floors = rung.floors.get(too_low..).filter(|floors| !floors.is_empty())?;
        let shortest = self.shortest_walk();
        if self.rules.are_plain() {
            let walks =
                |at: u32| floors[at as usize].walks(self.table, rung, &self.graph.allowance);
            let needed = shortest - self.opening_len();
            let fits = |at: u32| {
                let walks = walks(at);
                let len = |opening: &Opening| walks.len_up_to(opening.node, needed);
                openings.iter().map(len).max() == Some(needed)
            };
            let at = fits(0).then(|| partition_point(1..floors.len() as u32, fits) - 1)?;
            return self.longest_walk(floors[at as usize].count, &walks(at), openings);
        }
        let attempt =
            |at: usize| self.attempt(Goal { rung, floor: floors[at].count, shortest }, openings);
        self.longest_text(last_success(attempt(0)?, 1..floors.len(), attempt), openings)
    }

    /// The text begun with an opening.
    #[inline]
    fn text_from(&self, opening: &Opening, quality: u64) -> Text {
        let mut text = Text { quality, ..Text::default() };
        if self.opening_len() > 0 {
            text.symbols.extend(self.opening_symbols(opening.row, self.opening_len()));
        }
        text
    }

    #[inline]
    fn longest_walk(&self, floor: u64, walks: &Walks, openings: &[Opening]) -> Option<Text> {
        let steps = |opening: &Opening| {
            walks.len_up_to(opening.node, self.rules.longest - self.opening_len())
        };
        let opening = openings.iter().min_by_key(|opening| Reverse(steps(opening)))?;
        let mut text = self.text_from(opening, floor);
        text.symbols.extend(walks.symbols(opening.node, steps(opening)));
        Some(text)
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
        if let Reach::Longest(walks) = &plan.reach {
            return self.longest_walk(floor, walks, openings);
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
        let (mut state, mut text) = (self.state(opening), self.text_from(&opening, floor));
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
