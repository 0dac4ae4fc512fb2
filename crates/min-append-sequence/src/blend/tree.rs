//! A Huffman tree of the sources, down which each pick is dealt.

use alloc::{vec, vec::Vec};
use core::hint::select_unpredictable;

use super::split::{Dial, Group, Split};

/// The sources have the numbers below `sources`, and the nodes the next, children before parents.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    sources: usize,
    root: usize,
    nodes: Vec<Node>,
    splits: Vec<Split>,
    /// The place of each one's parent in `nodes`.
    parents: Vec<u32>,
}

/// What dealing a pick reads.
#[derive(Clone, Copy, Debug)]
struct Node {
    dial: Dial,
    children: [u32; 2],
}

impl Tree {
    /// Returns `None` if no source has a weight. The weights sum to a `u64`.
    pub(super) fn new(mut groups: Vec<Group>) -> Option<Self> {
        let sources = groups.len();
        let mut leaves: Vec<usize> = (0..sources).filter(|&id| groups[id].weight > 0).collect();
        leaves.sort_by_key(|&id| groups[id].weight);
        let joins = leaves.len().checked_sub(1)?;
        let mut tree = Self {
            sources,
            root: leaves[0],
            nodes: Vec::with_capacity(joins),
            splits: Vec::with_capacity(joins),
            parents: vec![0; sources + joins],
        };
        // Nodes are made in order of weight, so they are a second sorted queue.
        let (mut leaves, mut nodes) = (leaves.into_iter().peekable(), sources..);
        for place in 0..joins {
            let mut take_lightest = || {
                let node = groups.get(nodes.start);
                let is_first = |&leaf: &usize| node.is_none_or(|n| groups[leaf].weight <= n.weight);
                leaves.next_if(is_first).or_else(|| nodes.next())
            };
            let children = [take_lightest()?, take_lightest()?];
            let [left, right] = children.map(|child| groups[child]);
            let split = Split::new([left, right]);
            children.iter().for_each(|&child| tree.parents[child] = place as u32);
            tree.nodes.push(Node { dial: split.dial(), children: children.map(|id| id as u32) });
            tree.splits.push(split);
            tree.root = groups.len();
            groups.push(Group { weight: left.weight + right.weight, debt: left.debt + right.debt });
        }
        Some(tree)
    }

    /// The source of the pick that has `before` picks before it, and how many of those it had.
    #[inline]
    pub(super) fn seek(&self, mut before: u64) -> (usize, u64) {
        let mut id = self.root;
        while let Some(&Node { mut dial, children }) = self.nodes.get(id.wrapping_sub(self.sources))
        {
            let dealt = dial.skip(before);
            let is_left = dial.turn();
            id = select_unpredictable(is_left, children[0], children[1]) as usize;
            before = select_unpredictable(is_left, dealt[0], dealt[1]);
        }
        (id, before)
    }

    /// The state of every node after this many picks.
    pub(super) fn dealer_after(&self, picks: u64) -> Dealer {
        let (mut nodes, mut taken) = (self.nodes.clone(), vec![0; self.parents.len()]);
        taken[self.root] = picks;
        for (place, node) in nodes.iter_mut().enumerate().rev() {
            let [left, right] = node.children.map(|child| child as usize);
            [taken[left], taken[right]] = node.dial.skip(taken[self.sources + place]);
        }
        taken.truncate(self.sources);
        Dealer { root: self.root, nodes, taken }
    }

    /// The fewest picks of which a source with a weight gets `picks`, if that fits.
    pub(super) fn picks_until(&self, source: usize, mut picks: u64) -> Option<u64> {
        let mut id = source;
        while id != self.root {
            let parent = self.parents[id] as usize;
            let side = usize::from(self.nodes[parent].children[1] as usize == id);
            picks = self.splits[parent].picks_until(side, picks)?;
            id = self.sources + parent;
        }
        Some(picks)
    }

    /// The fewest picks that use up the turns that some source has left, if that fits.
    pub(super) fn picks_until_spent(&self, turns_left: impl Iterator<Item = u64>) -> Option<u64> {
        let mut lasts: Vec<Option<u64>> = turns_left.take(self.sources).map(Some).collect();
        for (node, split) in self.nodes.iter().zip(&self.splits) {
            let by_side =
                |side: usize| split.picks_until(side, lasts[node.children[side] as usize]?);
            lasts.push([0, 1].into_iter().filter_map(by_side).min());
        }
        lasts[self.root]
    }
}

/// Deals one pick after another, with an addition at each node.
#[derive(Clone, Debug)]
pub(super) struct Dealer {
    root: usize,
    nodes: Vec<Node>,
    /// How many picks each source has had.
    pub(super) taken: Vec<u64>,
}

impl Dealer {
    /// As [`Tree::seek`], for the next pick.
    #[inline]
    pub(super) fn deal(&mut self) -> (usize, u64) {
        let mut id = self.root;
        while let Some(node) = self.nodes.get_mut(id.wrapping_sub(self.taken.len())) {
            id =
                select_unpredictable(node.dial.turn(), node.children[0], node.children[1]) as usize;
        }
        self.taken[id] += 1;
        (id, self.taken[id] - 1)
    }
}
