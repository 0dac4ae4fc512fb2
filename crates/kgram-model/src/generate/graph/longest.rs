//! The search for the longest walk from a node.
//!
//! The longest walk from a node is one edge, and then the longest walk from that edge's target. So
//! a depth-first search *opens* a node, searches all of its targets, and then *closes* it with the
//! best of its edges.
//!
//! The open nodes are those on the search's path. An edge back to one of them completes a cycle, on
//! which a walk can go round for ever. So an open node counts as [`ENDLESS`], and that length
//! spreads to every node that can reach the cycle.
//!
//! The search has two users, which keep its [`Notes`] in different ways. A
//! [`WalkTable`](super::WalkTable) searches from every node, and keeps arrays.
//! [`NearbyWalks`](super::nearby::NearbyWalks) stops at the first walk that is long enough, and
//! keeps a hash map of the few nodes that it has met.

use super::subgraph::Subgraph;
use crate::memory::{self, Purpose, Shortage};

/// The length of a walk that reaches a cycle. It leaves room to add 1.
pub(super) const ENDLESS: u32 = u32::MAX - 1;

/// The longest walk from a node.
#[derive(Clone, Copy)]
pub(super) struct LongestWalk {
    /// The number of its edges, or [`ENDLESS`].
    pub(super) len: u32,
    /// An edge of the node. It means nothing if the length is 0.
    pub(super) first_edge: u32,
}

/// Tells a search which edges it may take, and keeps what it has found.
pub(super) trait Notes {
    /// The target of an edge, or [`Subgraph::no_edge`] if the search may not take it.
    fn target(&self, edge: u32) -> u32;

    /// The length of the longest walk from a target, or `None` if that is a node that was never
    /// opened. It is [`ENDLESS`] for an open node, and 0 for the two targets that are no nodes.
    fn len(&self, target: u32) -> Option<u32>;

    /// Whether `edge` is better than `earlier_edge` of the same node, when their walks are equally
    /// long.
    fn wins_tie(&self, edge: u32, earlier_edge: u32) -> bool;

    fn open(&mut self, node: u32);

    fn close(&mut self, node: u32, walk: LongestWalk);
}

/// An open node, and the edge that the search has come to among its edges.
#[derive(Clone, Copy)]
struct Visit {
    node: u32,
    edge: u32,
}

/// What a search finds when it goes through the remaining edges of an open node.
enum Finding {
    /// This edge leads to a node that has to be searched first.
    Unopened { edge: u32 },
    /// The path and this edge begin a walk of `len` edges, which is enough.
    LongEnough { edge: u32, len: u32 },
    /// The lengths from all targets are known. The node's edges end before `end`.
    AllKnown { end: u32 },
}

/// A depth-first search for longest walks. What it learns from one start serves the next.
pub(super) struct WalkSearch<'a, N> {
    graph: &'a Subgraph,
    notes: N,
    /// The open nodes that lead to the one in hand, each with the edge that it was left by. Paths
    /// get far too long for recursion.
    path: Vec<Visit>,
}

impl<'a, N: Notes> WalkSearch<'a, N> {
    /// Makes room for a path of `expected_depth` nodes. A longer one is fine.
    #[inline]
    pub(super) fn new(graph: &'a Subgraph, notes: N, expected_depth: usize) -> Self {
        Self {
            graph,
            notes,
            path: Vec::with_capacity(expected_depth),
        }
    }

    /// Makes room for a path through all nodes, so that the search cannot run out of memory.
    pub(super) fn reserve_longest_path(&mut self) -> Result<(), Shortage> {
        memory::reserve(&mut self.path, self.graph.nodes().len(), Purpose::Search)
    }

    /// Returns the length of the longest walk from `start`.
    ///
    /// If it comes upon a walk of `enough` edges or more, it stops there and returns the length of
    /// that one. Some nodes are then still open, so only [`Self::finish`] may follow.
    #[inline]
    pub(super) fn len_from(&mut self, start: u32, enough: Option<u32>) -> u32 {
        if let Some(len) = self.notes.len(start) {
            return len;
        }

        let mut visit = self.open(start);
        loop {
            let node = visit.node;
            match self.scan_edges(visit, enough) {
                Finding::Unopened { edge } => {
                    // The search will come back to this same edge, whose target is known by then.
                    self.path.push(Visit { node, edge });
                    visit = self.open(self.notes.target(edge));
                }
                Finding::LongEnough { edge, len } => {
                    self.path.push(Visit { node, edge });
                    return len;
                }
                Finding::AllKnown { end } => {
                    let walk = self.longest_by_any_edge(node, end);
                    self.notes.close(node, walk);
                    match self.path.pop() {
                        Some(parent) => visit = parent,
                        None => return walk.len,
                    }
                }
            }
        }
    }

    /// Returns the notes, in which the first edges lead along the walks that were found.
    #[inline]
    pub(super) fn finish(mut self) -> N {
        // If the search stopped early, its path is the beginning of the walk that was long enough.
        // The true lengths from those nodes stay unknown, and nothing needs them.
        for visit in self.path {
            let walk = LongestWalk {
                len: ENDLESS,
                first_edge: visit.edge,
            };
            self.notes.close(visit.node, walk);
        }
        self.notes
    }

    #[inline]
    fn open(&mut self, node: u32) -> Visit {
        self.notes.open(node);
        // A node has the number of its first edge.
        Visit { node, edge: node }
    }

    /// Goes through a node's edges, from the one that the visit has come to.
    #[inline]
    fn scan_edges(&self, visit: Visit, enough: Option<u32>) -> Finding {
        let end = self.graph.nodes().after(visit.edge);
        for edge in visit.edge..end {
            let target = self.notes.target(edge);
            let len_after = self.notes.len(target);

            if let Some(enough) = enough
                && target != self.graph.no_edge()
            {
                let len_to_target = self.path.len() as u32 + 1;
                let len = len_to_target.saturating_add(len_after.unwrap_or(0));
                if len >= enough {
                    return Finding::LongEnough { edge, len };
                }
            }
            if len_after.is_none() {
                return Finding::Unopened { edge };
            }
        }
        Finding::AllKnown { end }
    }

    /// The longest walk from a node whose targets are all known, and whose edges end before `end`.
    #[inline]
    fn longest_by_any_edge(&self, node: u32, end: u32) -> LongestWalk {
        let mut longest = LongestWalk {
            len: 0,
            first_edge: node,
        };
        for edge in node..end {
            let target = self.notes.target(edge);
            if target == self.graph.no_edge() {
                continue;
            }
            let len_after = self.notes.len(target).unwrap_or(ENDLESS);
            let len = ENDLESS.min(len_after + 1);
            let is_tied = len == longest.len;
            if len > longest.len || (is_tied && self.notes.wins_tie(edge, longest.first_edge)) {
                longest = LongestWalk {
                    len,
                    first_edge: edge,
                };
            }
        }
        longest
    }
}
