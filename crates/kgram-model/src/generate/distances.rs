//! The fewest tokens to a text's end, from each node with each set of tokens owed.
//!
//! Once a text is long enough, it can succeed just if that many are left. So one search backwards
//! from the endings stands for the layers of any number of steps.

use super::goal::Goal;
use super::rules::Owed;
use crate::machine::prefetch;

const NONE: u32 = u32::MAX;

pub(super) struct Distances {
    tokens: Vec<u32>,
    lanes: usize,
}

impl Distances {
    /// Looks no further than `most` tokens.
    pub(super) fn new(goal: Goal, most: u32) -> Self {
        let (Goal { search, graph, .. }, lanes) = (goal, goal.search.rules.lanes());
        let mut this = Self {
            tokens: vec![NONE; (graph.no_edge() as usize + 1) * lanes],
            lanes,
        };
        // The edges into each node, as a list.
        let (mut last_into, mut earlier) = (
            vec![NONE; graph.no_edge() as usize],
            vec![NONE; graph.len() as usize],
        );
        // The edges that succeed with the next number of tokens, and what may be owed after them.
        let mut edges: Vec<(u32, Owed)> = Vec::new();
        for edge in (0..graph.len()).filter(|&edge| goal.keeps(edge)) {
            earlier[edge as usize] =
                std::mem::replace(&mut last_into[graph.target(edge) as usize], edge);
            edges.extend(search.may_end_with(graph.row(edge)).then_some((edge, 0)));
        }
        for tokens in 1..=most {
            let (mut next, mut at) = (Vec::new(), 0);
            while let Some(&(edge, owed)) = edges.get(at) {
                at += 1;
                if let Some(&(later, _)) = edges.get(at + 16) {
                    prefetch(&this.tokens, later as usize * lanes);
                    prefetch(&last_into, later as usize);
                    prefetch(&earlier, later as usize);
                }
                // After the endings, an edge stands for the rest of its list too.
                edges.extend(
                    Some((earlier[edge as usize], owed))
                        .filter(|rest| tokens > 1 && rest.0 != NONE),
                );
                let node = graph.nodes().at_or_before(edge) as usize;
                let paid = if lanes > 1 {
                    search.rules.paid_by(graph.symbol(search.table, edge))
                } else {
                    0
                };
                for before in [owed, owed | paid].into_iter().filter(|_| owed & paid == 0) {
                    let known = &mut this.tokens[node * lanes + usize::from(before)];
                    if *known == NONE {
                        *known = tokens;
                        next.extend(Some((last_into[node], before)).filter(|into| into.0 != NONE));
                    }
                }
            }
            edges = next;
        }
        this
    }

    #[inline]
    pub(super) fn is_within(&self, node: u32, owed: Owed, tokens: u32) -> bool {
        self.tokens[node as usize * self.lanes + usize::from(owed)] <= tokens
    }
}
