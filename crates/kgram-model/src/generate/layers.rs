//! The states from which a walk can succeed, under rules with an ending or included tokens.
//!
//! The *layer* of a length has the nodes and lanes from which a text of that many new tokens can be
//! completed by one or more further edges. The layer of the greatest length is empty, and each
//! other follows from the one after it. So they are worked out backwards, and kept in three forms:
//!
//! ```text
//! end of the opening                                                        greatest length
//! |------- listed -------|------------ swept ------------|---------- distances ----------|
//! ```
//!
//! - Near the prompt only a few nodes can be reached. Those are found forwards and *listed*, and
//!   only they are decided.
//! - From where a list would be too long, a layer is a bit set over all nodes, which is *swept*.
//! - Where one more token makes the text long enough, all that matters is whether an ending is near
//!   enough. If there are many such lengths, one table of *distances* stands for them all.
//!
//! Any of the three stretches may be empty.

use std::ops::Range;
use std::sync::Arc;

use super::distances::Distances;
use super::goal::{WalkGoal, WalkState};
use super::rules::Owed;
use super::sweep::{BitLayer, Sweeper};
use crate::memory::{self, Purpose, Shortage};

/// About how many edges can be swept in the time that one edge of a listed node takes.
const SWEPT_EDGES_PER_LISTED_EDGE: usize = 24;

/// About how many sweeps take as long as finding all distances.
const SWEEPS_PER_DISTANCES: u32 = 32;

/// The layers of one goal.
pub(super) struct Layers {
    /// The lengths that have a layer: from that of the opening up to, but not with, the greatest.
    lengths: Range<u32>,
    /// The layers of the first lengths. Each is in ascending order of node.
    listed: Vec<Vec<ListedNode>>,
    /// The layers of the lengths after those. Equal neighbours are one allocation.
    swept: Vec<Arc<BitLayer>>,
    /// Stands for the layers of all remaining lengths. If it is `None`, those are empty.
    distances: Option<Distances>,
}

/// A node of a listed layer.
struct ListedNode {
    node: u32,
    /// A bit for each lane in which a walk can go on from the node.
    viable_lanes: u16,
}

impl Layers {
    /// Works out the layers for the walks from the nodes `starts`.
    pub(super) fn new(goal: WalkGoal, starts: impl Iterator<Item = u32>) -> Result<Self, Shortage> {
        let lengths = goal.query.opening_len()..goal.query.rules.longest();
        let reachable = list_reachable(goal, starts, lengths.len())?;
        let first_unlisted = lengths.start + reachable.lists.len() as u32;

        let mut layers = Self {
            lengths,
            listed: reachable.lists,
            swept: Vec::new(),
            distances: None,
        };
        if !reachable.is_complete {
            layers.find_unlisted(goal, first_unlisted)?;
        }
        for index in (0..layers.listed.len()).rev() {
            layers.decide_list(goal, index);
        }
        Ok(layers)
    }

    /// Fills in the swept layers and the distances, for the lengths from `first_unlisted` on.
    fn find_unlisted(&mut self, goal: WalkGoal, first_unlisted: u32) -> Result<(), Shortage> {
        let longest = self.lengths.end;
        // From this length on, any further edge makes the text long enough.
        let first_free = first_unlisted.max(goal.shortest.saturating_sub(1));
        let free_lengths = longest.saturating_sub(first_free);

        if free_lengths <= SWEEPS_PER_DISTANCES {
            if first_unlisted < longest {
                self.swept = sweep_back(goal, first_unlisted..longest, BitLayer::empty(goal)?)?;
            }
            return Ok(());
        }

        let distances = Distances::new(goal, free_lengths)?;
        if first_unlisted < first_free {
            let first_free_layer = BitLayer::from_fn(goal, |node, owed| {
                distances.is_within(node, owed, free_lengths)
            })?;
            self.swept = sweep_back(goal, first_unlisted..first_free, first_free_layer)?;
        }
        self.distances = Some(distances);
        Ok(())
    }

    /// Turns a list of the nodes that can be reached into a list of those that can succeed. All
    /// later layers must have been decided.
    fn decide_list(&mut self, goal: WalkGoal, index: usize) {
        let len = self.lengths.start + index as u32;
        // The list is taken out for the while, so that the later layers can be read as it changes.
        let mut list = std::mem::take(&mut self.listed[index]);
        for listed in &mut list {
            listed.viable_lanes = self.viable_lanes(goal, listed.node, len);
        }
        list.retain(|listed| listed.viable_lanes != 0);
        self.listed[index] = list;
    }

    /// A bit for each lane in which a text of `len` new tokens can go on from `node`.
    fn viable_lanes(&self, goal: WalkGoal, node: u32, len: u32) -> u16 {
        let mut lanes = 0;
        for owed in 0..goal.query.rules.lanes() as Owed {
            if self.has_good_edge(goal, WalkState { node, len, owed }) {
                lanes |= 1 << owed;
            } else if owed == 0 {
                // A walk that fails while it owes nothing fails with any debt too.
                break;
            }
        }
        lanes
    }

    /// Whether the state's node has an edge after which the walk can succeed, by the next layer.
    #[inline]
    fn has_good_edge(&self, goal: WalkGoal, state: WalkState) -> bool {
        let can_go_on = |next| self.can_go_on(next);
        let mut edges = goal.graph.edges(state.node);
        edges.any(|edge| goal.follow(state, edge, can_go_on).is_some())
    }

    /// Whether one or more further edges can complete the text.
    #[inline]
    pub(super) fn can_go_on(&self, state: WalkState) -> bool {
        let index = (state.len - self.lengths.start) as usize;
        if let Some(list) = self.listed.get(index) {
            let found = list.binary_search_by_key(&state.node, |listed| listed.node);
            return found.is_ok_and(|place| (list[place].viable_lanes >> state.owed) & 1 == 1);
        }
        if let Some(layer) = self.swept.get(index - self.listed.len()) {
            return layer.contains(state.node, state.owed);
        }
        let Some(distances) = &self.distances else {
            return false;
        };
        let tokens_left = self.lengths.end.saturating_sub(state.len);
        distances.is_within(state.node, state.owed, tokens_left)
    }
}

/// The nodes that walks can be at after 0, 1, 2... edges.
struct Reachable {
    /// One list for each number of edges, with no lane decided yet.
    lists: Vec<Vec<ListedNode>>,
    /// Whether the lists cover all that walks can reach. If not, the next would have been too long.
    is_complete: bool,
}

/// Lists the nodes for up to `most_lists` layers, for as long as a list is cheaper than a sweep.
fn list_reachable(
    goal: WalkGoal,
    starts: impl Iterator<Item = u32>,
    most_lists: usize,
) -> Result<Reachable, Shortage> {
    let graph = goal.graph;
    let most_edges = graph.len() as usize / SWEPT_EDGES_PER_LISTED_EDGE;
    let mut reachable = Reachable {
        lists: Vec::new(),
        is_complete: false,
    };

    // Each node has an edge, so this many starts are too many, and there is no need to find the
    // rest.
    let mut nodes = memory::collect(starts.take(most_edges + 1), Purpose::Search)?;
    if nodes.len() > most_edges {
        return Ok(reachable);
    }

    while !nodes.is_empty() && reachable.lists.len() < most_lists {
        nodes.sort_unstable();
        nodes.dedup();
        let edges: usize = nodes.iter().map(|&node| graph.edges(node).len()).sum();
        if edges > most_edges {
            return Ok(reachable);
        }

        let list = nodes.iter().map(|&node| ListedNode {
            node,
            viable_lanes: 0,
        });
        let list = memory::collect(list, Purpose::Search)?;
        memory::push(&mut reachable.lists, list, Purpose::Search)?;
        nodes = nodes_one_edge_on(goal, &nodes)?;
    }
    reachable.is_complete = true;
    Ok(reachable)
}

/// The nodes to which the goal's edges lead from these nodes, in any order and with repeats.
fn nodes_one_edge_on(goal: WalkGoal, nodes: &[u32]) -> Result<Vec<u32>, Shortage> {
    let graph = goal.graph;
    let targets = nodes
        .iter()
        .flat_map(|&node| graph.edges(node))
        .filter(|&edge| goal.keeps(edge))
        .map(|edge| graph.target(edge))
        .filter(|&target| target != graph.dead_end());
    memory::collect(targets, Purpose::Search)
}

/// The layers of these lengths in ascending order, given the layer of the length after them.
fn sweep_back(
    goal: WalkGoal,
    lengths: Range<u32>,
    layer_after: BitLayer,
) -> Result<Vec<Arc<BitLayer>>, Shortage> {
    let sweeper = Sweeper::new(goal)?;
    let mut layers = memory::with_capacity(lengths.len(), Purpose::Search)?;
    let mut latest = Arc::new(layer_after);
    // A sweep depends only on the latest layer and on `may_stop`. So once one has changed nothing,
    // none will until `may_stop` changes. This holds the value for which that is known.
    let mut settled_for = None;

    for len in lengths.rev() {
        let may_stop = len + 1 >= goal.shortest;
        if settled_for != Some(may_stop) {
            let layer = sweeper.sweep(&latest, may_stop)?;
            settled_for = (layer == *latest).then_some(may_stop);
            latest = Arc::new(layer);
        }
        layers.push(Arc::clone(&latest));
    }
    layers.reverse();
    Ok(layers)
}
