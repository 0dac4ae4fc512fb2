//! Deals picks one after another, with one addition at each node on the way down.
//!
//! A seek has to multiply at each node, to bring its dial to the right place. A dealer instead has
//! a copy of all nodes, and leaves each dial where the last pick moved it.

use alloc::vec::Vec;

use super::dial::Dial;
use super::sides::Sides;

/// The part of a node that dealing reads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) dial: Dial,
    /// The ids of its children, as the tree gives them.
    pub(super) children: Sides<u32>,
}

impl Node {
    /// Deals one pick, and returns the id of the child that gets it.
    #[inline]
    fn deal_one(&mut self) -> u32 {
        let goes_left = self.dial.deal_one();
        self.children.choose(goes_left)
    }
}

/// Where a pick ends up in a stage's tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dealt {
    pub(super) source: usize,
    /// How many picks the source had before this one, since the stage began.
    pub(super) earlier_picks: u64,
}

/// A stage's tree, stopped between two picks.
#[derive(Clone, Debug)]
pub(crate) struct Dealer {
    /// The id of the root.
    root: usize,
    /// Each node's dial is one pick ahead: it has dealt the pick in `next_children` already.
    nodes: Vec<Node>,
    /// The child that each node sends its next pick to. Because that is known beforehand, the way
    /// down is a chain of loads, and does not wait for the dials' arithmetic.
    next_children: Vec<u32>,
    /// How many picks each source has had.
    source_picks: Vec<u64>,
}

impl Dealer {
    /// Returns the dealer that goes on after each source and node has had the number of picks
    /// that `picks_by_id` gives. The dials of `nodes` have dealt nothing yet.
    pub(super) fn new(root: usize, mut nodes: Vec<Node>, mut picks_by_id: Vec<u64>) -> Self {
        let sources = picks_by_id.len() - nodes.len();

        let mut next_children = Vec::with_capacity(nodes.len());
        for (node, &picks) in nodes.iter_mut().zip(&picks_by_id[sources..]) {
            node.dial.deal_many(picks);
            next_children.push(node.deal_one());
        }

        picks_by_id.truncate(sources);
        Self {
            root,
            nodes,
            next_children,
            source_picks: picks_by_id,
        }
    }

    /// Deals the next pick.
    #[inline]
    pub(crate) fn deal(&mut self) -> Dealt {
        let sources = self.source_picks.len();
        let mut id = self.root;
        while id >= sources {
            let node = id - sources;
            id = self.next_children[node] as usize;
            self.next_children[node] = self.nodes[node].deal_one();
        }

        let earlier_picks = self.source_picks[id];
        self.source_picks[id] += 1;
        Dealt {
            source: id,
            earlier_picks,
        }
    }
}
