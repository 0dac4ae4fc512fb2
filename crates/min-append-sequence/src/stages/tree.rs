//! A Huffman tree of the sources, down which each pick is dealt.

use alloc::{vec, vec::Vec};
use core::hint::select_unpredictable;
use core::mem::replace;

use super::split::{Dial, Group, Split};

/// The sources have the numbers below `sources`, and the nodes the next, children before parents.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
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

impl Node {
    #[inline]
    fn deal(&mut self) -> u32 {
        select_unpredictable(self.dial.turn(), self.children[0], self.children[1])
    }
}

impl Tree {
    /// Returns `None` if no source has a weight. The weights sum to a `u64`.
    pub(crate) fn new(mut groups: Vec<Group>) -> Option<Self> {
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
            children
                .iter()
                .for_each(|&child| tree.parents[child] = place as u32);
            tree.nodes.push(Node {
                dial: split.dial(),
                children: children.map(|id| id as u32),
            });
            tree.splits.push(split);
            tree.root = groups.len();
            groups.push(Group {
                weight: left.weight + right.weight,
                debt: left.debt + right.debt,
            });
        }
        Some(tree)
    }

    /// The source of the pick that has `before` picks before it, and how many of those it had.
    #[inline]
    pub(crate) fn seek(&self, mut before: u64) -> (usize, u64) {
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

    /// How many of this many picks each source gets, and then each node.
    fn dealt(&self, picks: u64) -> Vec<u64> {
        let mut taken = vec![0; self.parents.len()];
        taken[self.root] = picks;
        for (place, &Node { mut dial, children }) in self.nodes.iter().enumerate().rev() {
            let [left, right] = children.map(|child| child as usize);
            [taken[left], taken[right]] = dial.skip(taken[self.sources + place]);
        }
        taken
    }

    /// How many of this many picks each source gets.
    pub(crate) fn taken(&self, picks: u64) -> Vec<u64> {
        let mut taken = self.dealt(picks);
        taken.truncate(self.sources);
        taken
    }

    pub(crate) fn dealer_after(&self, picks: u64) -> Dealer {
        let (mut nodes, mut taken) = (self.nodes.clone(), self.dealt(picks));
        let ahead = nodes
            .iter_mut()
            .zip(taken.drain(self.sources..))
            .map(|(node, picks)| {
                node.dial.skip(picks);
                node.deal()
            });
        Dealer {
            root: self.root,
            ahead: ahead.collect(),
            nodes,
            taken,
        }
    }

    /// The fewest picks of which a source with a weight gets `picks`, if that fits.
    pub(crate) fn picks_until(&self, source: usize, mut picks: u64) -> Option<u64> {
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
    pub(crate) fn picks_until_spent(&self, turns_left: impl Iterator<Item = u64>) -> Option<u64> {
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
pub(crate) struct Dealer {
    root: usize,
    nodes: Vec<Node>,
    /// Where each node sends its next pick, so that the way down waits for no arithmetic.
    ahead: Vec<u32>,
    /// How many picks each source has had.
    taken: Vec<u64>,
}

impl Dealer {
    /// As [`Tree::seek`], for the next pick.
    #[inline]
    pub(crate) fn deal(&mut self) -> (usize, u64) {
        let mut id = self.root;
        while let Some(place) = id.checked_sub(self.taken.len()) {
            id = replace(&mut self.ahead[place], self.nodes[place].deal()) as usize;
        }
        self.taken[id] += 1;
        (id, self.taken[id] - 1)
    }
}
