//! The best text among the floors of one rung.
//!
//! A higher floor only removes edges, so if a walk fits at one floor, it fits at all below. A
//! binary search therefore finds the highest, and that floor is the text's quality. On most rungs
//! that are asked no walk fits at all, so the lowest floor is tried first.

use std::cell::Cell;
use std::cmp::Reverse;
use std::ops::Range;

use super::goal::WalkGoal;
use super::graph::{Rung, WalksAtFloor};
use super::opening::Opening;
use super::query::{GeneratedText, Query};
use super::viability::Viability;
use crate::machine::{last_success, partition_point};
use crate::memory::Shortage;

/// The best text at those of a rung's floors that are at least `least_quality`. The openings' nodes
/// are numbered as on that rung, and no walk may fit on a higher rung.
#[inline]
pub(super) fn best_on_rung(
    query: &Query,
    rung: &Rung,
    least_quality: u64,
    openings: &[Opening],
) -> Result<Option<GeneratedText>, Shortage> {
    let floor_indexes = rung.first_floor_from(least_quality)..rung.floors().len();
    if floor_indexes.is_empty() {
        return Ok(None);
    }

    let search = RungSearch {
        query,
        rung,
        openings,
        shortage: Cell::new(None),
    };
    let best = if query.rules.are_plain() {
        search.best_under_plain_rules(floor_indexes)
    } else {
        search.best_under_any_rules(floor_indexes)
    };
    match search.shortage.get() {
        Some(shortage) => Err(shortage),
        None => Ok(best),
    }
}

/// A query on one rung, with the openings whose nodes are there.
struct RungSearch<'a> {
    query: &'a Query<'a>,
    rung: &'a Rung,
    openings: &'a [Opening],
    /// Why a step ran out of memory. The binary searches take that step for one without a text, so
    /// their result then means nothing.
    shortage: Cell<Option<Shortage>>,
}

/// A goal that some walk meets, with all that it takes to find that walk.
struct Solution<'a> {
    goal: WalkGoal<'a>,
    viability: Viability,
    /// The first opening after which the goal can be met.
    opening: Opening,
}

impl<'a> RungSearch<'a> {
    /// What a step has made, unless it ran out of memory, which is then noted.
    #[inline]
    fn note_shortage<T>(&self, outcome: Result<T, Shortage>) -> Option<T> {
        if let Err(shortage) = outcome {
            self.shortage.set(Some(shortage));
        }
        outcome.ok()
    }

    /// Under plain rules any walk fits if it is long enough, so the longest walks are all that it
    /// takes.
    fn best_under_plain_rules(&self, floor_indexes: Range<usize>) -> Option<GeneratedText> {
        if !self.has_long_enough_walk(floor_indexes.start) {
            return None;
        }
        let higher = floor_indexes.start as u32 + 1..floor_indexes.end as u32;
        let first_too_high =
            partition_point(higher, |index| self.has_long_enough_walk(index as usize));
        let floor_index = first_too_high as usize - 1;

        let walks = self.note_shortage(self.rung.walks_at(self.query.table, floor_index))?;
        self.longest_text(walks, self.rung.floors()[floor_index])
    }

    /// Whether, at one of the rung's floors, some opening has a walk that reaches the least length.
    #[inline]
    fn has_long_enough_walk(&self, floor_index: usize) -> bool {
        let needed = self.query.shortest_with_walk() - self.query.opening_len();
        let walks = self.rung.walks_at(self.query.table, floor_index);
        let Some(mut walks) = self.note_shortage(walks) else {
            return false;
        };
        for opening in self.openings {
            if walks.len_up_to(opening.node(), needed) == needed {
                return true;
            }
        }
        false
    }

    /// The longest text that the rules allow, given the longest walks at a floor. It has the first
    /// of the openings after which a text can be that long.
    #[inline]
    fn longest_text(&self, mut walks: WalksAtFloor, floor: u64) -> Option<GeneratedText> {
        let most_edges = self.query.rules.longest() - self.query.opening_len();
        let mut best_opening = self.openings.first()?;
        let mut best_edges = 0;
        for opening in self.openings {
            let edges = walks.len_up_to(opening.node(), most_edges);
            if edges > best_edges {
                best_opening = opening;
                best_edges = edges;
            }
            if edges == most_edges {
                break;
            }
        }

        let mut text = best_opening.begin_text(self.query, floor);
        self.note_shortage(text.reserve(best_edges))?;
        walks.append_walk(best_opening.node(), best_edges, &mut text.symbols);
        Some(text)
    }

    /// Finds the highest floor, then the greatest length at that floor, and then a text for both.
    fn best_under_any_rules(&self, floor_indexes: Range<usize>) -> Option<GeneratedText> {
        let at_highest_floor = self.solve_at_highest_floor(floor_indexes)?;
        if let Viability::LongestWalks(walks) = &at_highest_floor.viability {
            // The rules only ban tokens, so the greatest length can be read off.
            return self.longest_text(WalksAtFloor::Table(walks), at_highest_floor.goal.floor);
        }
        let solution = self.solve_at_greatest_length(at_highest_floor);
        self.note_shortage(solution.text())?
    }

    fn solve_at_highest_floor(&self, floor_indexes: Range<usize>) -> Option<Solution<'a>> {
        let shortest = self.query.shortest_with_walk();
        let solve_at = |index: usize| self.solve(self.rung.floors()[index], shortest);

        let at_lowest = solve_at(floor_indexes.start)?;
        let higher = floor_indexes.start + 1..floor_indexes.end;
        Some(last_success(at_lowest, higher, solve_at))
    }

    /// Raises the least length of a solution as far as it will go.
    ///
    /// The possible lengths may have gaps, so a binary search cannot ask for a text of exactly some
    /// length. It asks for one of at least that length, which only gets harder as the length grows.
    fn solve_at_greatest_length(&self, solution: Solution<'a>) -> Solution<'a> {
        let floor = solution.goal.floor;
        let shortest = solution.goal.shortest;
        let longest = self.query.rules.longest();
        if shortest == longest {
            return solution;
        }

        // Most often the greatest length that the rules allow is possible.
        if let Some(at_longest) = self.solve(floor, longest) {
            return at_longest;
        }
        let between = shortest as usize + 1..longest as usize;
        last_success(solution, between, |len| self.solve(floor, len as u32))
    }

    /// Returns `None` unless a text of at least `shortest` new tokens fits at this floor.
    fn solve(&self, floor: u64, shortest: u32) -> Option<Solution<'a>> {
        let goal = WalkGoal {
            query: self.query,
            graph: self.rung.subgraph(),
            floor,
            shortest,
        };
        let starts = self.openings.iter().map(Opening::node);
        let viability = self.note_shortage(Viability::new(goal, self.rung, starts))?;

        let mut openings = self.openings.iter();
        let &opening = openings.find(|opening| viability.can_go_on(&goal, opening.state()))?;
        Some(Solution {
            goal,
            viability,
            opening,
        })
    }
}

impl Solution<'_> {
    /// The text that takes, at each node, the most frequent edge after which it can still succeed.
    ///
    /// The goal's least length must be the greatest that is possible. Every walk that succeeds then
    /// has exactly that length.
    fn text(&self) -> Result<Option<GeneratedText>, Shortage> {
        let goal = &self.goal;
        let mut text = self.opening.begin_text(goal.query, goal.floor);
        let mut state = self.opening.state();
        while state.len < goal.shortest {
            let viable_edges = goal.graph.edges(state.node).filter_map(|edge| {
                let next = self.viability.follow(goal, state, edge)?;
                Some((edge, next))
            });
            // Among equal counts this takes the first edge, where `max_by_key` would take the last.
            let most_frequent = viable_edges.min_by_key(|&(edge, _)| Reverse(goal.count(edge)));
            let Some((edge, next)) = most_frequent else {
                return Ok(None);
            };
            text.push(goal.symbol(edge))?;
            state = next;
        }
        Ok(Some(text))
    }
}
