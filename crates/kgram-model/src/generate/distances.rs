//! The fewest tokens to a text's end, from each node with each set of tokens owed.
//!
//! Once a text is long enough, it can succeed just if that many are left. So one search backwards
//! from the endings stands for the layers of any number of steps.

use std::collections::VecDeque;

use super::goal::Goal;
use super::rules::Owed;

const NONE: u32 = u32::MAX;

pub(super) struct Distances {
    tokens: Vec<u32>,
    lanes: usize,
}

impl Distances {
    /// Looks no further than `most` tokens.
    pub(super) fn new(goal: Goal, most: u32) -> Self {
        let (Goal { search, graph, .. }, lanes) = (goal, goal.search.rules.lanes());
        let mut this = Self { tokens: vec![NONE; (graph.no_edge() as usize + 1) * lanes], lanes };
        let mut queue = VecDeque::new();
        // Notes that `edge` leads to success in so many tokens, with `owed` left after it.
        let mut reach = |edge: u32, owed: Owed, tokens: u32, queue: &mut VecDeque<_>| {
            let (node, paid) = (
                graph.nodes().at_or_before(edge),
                search.rules.paid_by(graph.symbol(search.table, edge)),
            );
            for before in [owed, owed | paid].into_iter().filter(|_| owed & paid == 0) {
                let known = &mut this.tokens[node as usize * lanes + usize::from(before)];
                if *known == NONE {
                    *known = tokens;
                    queue.push_back((node, before, tokens));
                }
            }
        };

        // The edges into each node, as a list.
        let (mut last_into, mut earlier) =
            (vec![NONE; graph.no_edge() as usize], vec![NONE; graph.len() as usize]);
        for edge in (0..graph.len()).filter(|&edge| goal.keeps(edge)) {
            earlier[edge as usize] =
                std::mem::replace(&mut last_into[graph.target(edge) as usize], edge);
            if search.may_end_with(graph.row(edge)) {
                reach(edge, 0, 1, &mut queue);
            }
        }
        while let Some((node, owed, tokens)) = queue.pop_front().filter(|next| next.2 < most) {
            let mut edge = last_into[node as usize];
            while edge != NONE {
                reach(edge, owed, tokens + 1, &mut queue);
                edge = earlier[edge as usize];
            }
        }
        this
    }

    #[inline]
    pub(super) fn is_within(&self, node: u32, owed: Owed, tokens: u32) -> bool {
        self.tokens[node as usize * self.lanes + usize::from(owed)] <= tokens
    }
}
