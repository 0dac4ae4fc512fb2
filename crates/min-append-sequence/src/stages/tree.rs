//! A Huffman tree of the sources, down which each pick of a stage is dealt.
//!
//! A node sees only the picks that reach it, and numbers them from 0. Its split says which side
//! its p-th pick goes to, and how many went there before, which is that pick's number at the child.
//! So a position leads to its source in one walk down, and a turn to its position in one walk up.
//! Heavy sources lie near the root, so the walks are short on average.

use alloc::{vec, vec::Vec};

use super::dealer::{Dealer, Dealt, Node};
use super::huffman::{Join, Queues};
use super::sides::{Side, Sides};
use super::split::{Group, Split};

/// The tree of one stage. It never changes: a query turns copies of the dials.
///
/// Sources and nodes share one range of *ids*. A source's id is its index, and the node at index i
/// of `nodes` has the id `sources + i`. A child's id is always below its parent's.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// The number of sources, including those of weight 0, which are not in the tree.
    sources: usize,
    /// The id of the root. That is a source if only one has a weight.
    root: usize,
    nodes: Vec<Node>,
    /// The split of each node. Only walks up need it, so it is kept out of the way of walks down.
    splits: Vec<Split>,
    /// For each id in the tree but the root's, the index of its parent in `nodes`.
    parents: Vec<u32>,
}

impl Tree {
    /// Returns the tree of these sources, or `None` if none has a weight. Their weights must sum to
    /// a `u64`.
    pub(super) fn new(groups: Vec<Group>) -> Option<Self> {
        let sources = groups.len();
        let mut queues = Queues::new(groups);
        // Each node takes two out of the queues and puts one back, until only the root is left.
        let node_count = queues.len().checked_sub(1)?;

        let mut nodes = Vec::with_capacity(node_count);
        let mut splits = Vec::with_capacity(node_count);
        let mut parents = vec![0; sources + node_count];
        for index in 0..node_count {
            let Join { ids, groups } = queues.join_lightest();
            parents[ids.left] = index as u32;
            parents[ids.right] = index as u32;

            let split = Split::new(groups);
            nodes.push(Node {
                dial: split.dial(),
                children: Sides {
                    left: ids.left as u32,
                    right: ids.right as u32,
                },
            });
            splits.push(split);
        }

        Some(Self {
            sources,
            root: queues.take_lightest(),
            nodes,
            splits,
            parents,
        })
    }

    /// Returns the node with this id, or `None` if the id is a source's.
    #[inline]
    fn node(&self, id: usize) -> Option<&Node> {
        // A source's id wraps round to an index far out of range, so one comparison serves both to
        // tell sources from nodes and to check the bounds.
        self.nodes.get(id.wrapping_sub(self.sources))
    }

    /// Deals the pick that follows the stage's first `picks_before` picks.
    #[inline]
    pub(super) fn seek(&self, picks_before: u64) -> Dealt {
        let mut id = self.root;
        // How many picks reached `id` before the one that is sought.
        let mut earlier_picks = picks_before;
        while let Some(node) = self.node(id) {
            let mut dial = node.dial;
            let earlier_by_side = dial.deal_many(earlier_picks);
            let goes_left = dial.deal_one();
            id = node.children.choose(goes_left) as usize;
            earlier_picks = earlier_by_side.choose(goes_left);
        }
        Dealt {
            source: id,
            earlier_picks,
        }
    }

    /// Returns how many of the stage's first `picks` picks reach each source and each node.
    fn picks_by_id(&self, picks: u64) -> Vec<u64> {
        let mut picks_by_id = vec![0; self.parents.len()];
        picks_by_id[self.root] = picks;
        // Going backwards visits each parent before its children.
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let mut dial = node.dial;
            let by_side = dial.deal_many(picks_by_id[self.sources + index]);
            picks_by_id[node.children.left as usize] = by_side.left;
            picks_by_id[node.children.right as usize] = by_side.right;
        }
        picks_by_id
    }

    /// Returns how many of the stage's first `picks` picks each source gets.
    pub(super) fn picks_by_source(&self, picks: u64) -> Vec<u64> {
        let mut picks_by_id = self.picks_by_id(picks);
        picks_by_id.truncate(self.sources);
        picks_by_id
    }

    /// Returns a dealer that goes on after the stage's first `picks` picks, in O(M) time.
    pub(super) fn dealer_after(&self, picks: u64) -> Dealer {
        Dealer::new(self.root, self.nodes.clone(), self.picks_by_id(picks))
    }

    /// Returns how many picks the stage has to deal until `source` has had `wanted` of them, or
    /// `None` if that overflows. The source has a weight, and `wanted` is at least 1.
    pub(super) fn picks_until(&self, source: usize, wanted: u64) -> Option<u64> {
        let mut id = source;
        // How many picks have to reach `id`.
        let mut picks = wanted;
        while id != self.root {
            let parent = self.parents[id] as usize;
            let side = if self.nodes[parent].children.left as usize == id {
                Side::Left
            } else {
                Side::Right
            };
            picks = self.splits[parent].picks_until(side, picks)?;
            id = self.sources + parent;
        }
        Some(picks)
    }

    /// Returns how many picks the stage has to deal until some source has used up its turns, or
    /// `None` if that overflows.
    ///
    /// `turns_left` has a number for each source, which is at least 1 for those in the tree.
    pub(super) fn picks_until_one_is_spent(
        &self,
        turns_left: impl Iterator<Item = u64>,
    ) -> Option<u64> {
        // For each id, how many picks have to reach it until a source under it is spent. Working
        // from the children to their parents visits each node once, where a walk up from every
        // source would visit the upper ones again and again.
        let mut limits: Vec<Option<u64>> = turns_left.map(Some).collect();
        for (node, split) in self.nodes.iter().zip(&self.splits) {
            let limit_set_by = |side, child: u32| split.picks_until(side, limits[child as usize]?);
            let by_left = limit_set_by(Side::Left, node.children.left);
            let by_right = limit_set_by(Side::Right, node.children.right);
            let limit = match (by_left, by_right) {
                (Some(by_left), Some(by_right)) => Some(by_left.min(by_right)),
                _ => by_left.or(by_right),
            };
            limits.push(limit);
        }
        limits[self.root]
    }
}
