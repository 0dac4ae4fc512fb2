//! The longest walk from every node of a subgraph.
//!
//! Every beginning of a walk is a walk too. So the longest one tells which lengths are possible
//! from a node, and gives a text for each of them.

use super::longest::{ENDLESS, LongestWalk, Notes, WalkSearch};
use super::subgraph::Subgraph;
use crate::counts::Table;
use crate::machine::heap_bytes;
use crate::memory::{self, Purpose, Shortage};
use crate::vocabulary::Symbols;

/// What stands for the length from a node that the search has not opened yet.
const UNOPENED: u32 = u32::MAX;

/// The longest walk from each node, over some of a subgraph's edges. Among equally long walks it
/// has the one whose first edge is the most frequent.
#[derive(Debug)]
pub(crate) struct WalkTable {
    /// Has a place for every target, though only some edges have the number of a node.
    heads: Vec<WalkHead>,
    /// One for each node, in the order in which the search opened them. The search follows walks,
    /// so a walk mostly reads straight on here, where it would jump about in `heads`.
    hops: Vec<Hop>,
}

/// How long the longest walk from a node is, and where to read it.
#[derive(Clone, Copy, Debug)]
struct WalkHead {
    len: u32,
    /// An index into the hops.
    first_hop: u32,
}

/// The first edge of a node's longest walk.
#[derive(Clone, Copy, Debug, Default)]
struct Hop {
    /// The symbol that the edge adds.
    symbol: u32,
    /// The index of the hop from the edge's target.
    next: u32,
}

impl WalkTable {
    /// Finds the longest walks over the edges for which `keeps` holds, in O(edges) time.
    #[inline(never)]
    pub(crate) fn new(
        table: &Table,
        graph: &Subgraph,
        keeps: impl Fn(u32) -> bool,
    ) -> Result<Self, Shortage> {
        // The search reads each target twice, so it pays to ask `keeps` once beforehand.
        let kept_target = |edge| {
            if keeps(edge) {
                graph.target(edge)
            } else {
                graph.no_edge()
            }
        };
        let notes = TableNotes {
            table,
            graph,
            targets: memory::collect((0..graph.len()).map(kept_target), Purpose::Search)?,
            walks: Self::unsearched(graph)?,
        };

        let mut search = WalkSearch::new(graph, notes, 0);
        search.reserve_longest_path()?;
        for node in graph.nodes().iter() {
            search.len_from(node, None);
        }
        Ok(search.finish().walks)
    }

    /// A table in which no node has been opened.
    fn unsearched(graph: &Subgraph) -> Result<Self, Shortage> {
        let unopened = WalkHead {
            len: UNOPENED,
            first_hop: 0,
        };
        let mut heads = memory::filled(unopened, graph.no_edge() as usize + 1, Purpose::Search)?;
        heads[graph.dead_end() as usize].len = 0;
        heads[graph.no_edge() as usize].len = 0;
        Ok(Self {
            heads,
            hops: memory::with_capacity(graph.nodes().len(), Purpose::Search)?,
        })
    }

    /// The number of edges in the longest walk from a target. If the walk reaches a cycle, this is
    /// more than any length that can be asked for.
    #[inline]
    pub(crate) fn len(&self, target: u32) -> u32 {
        self.heads[target as usize].len
    }

    /// Appends to `symbols` the first `len` of the longest walk from `node`, which must have that
    /// many.
    #[inline]
    pub(super) fn append_walk(&self, node: u32, len: u32, symbols: &mut Symbols) {
        let mut hop_index = self.heads[node as usize].first_hop;
        for _ in 0..len {
            let hop = self.hops[hop_index as usize];
            symbols.push(hop.symbol);
            hop_index = hop.next;
        }
    }

    pub(super) fn memory_usage(&self) -> usize {
        heap_bytes(&self.heads) + heap_bytes(&self.hops)
    }
}

/// A walk table that a search is filling.
struct TableNotes<'a> {
    table: &'a Table,
    graph: &'a Subgraph,
    /// The target of each edge, or "no edge" if it is not kept.
    targets: Vec<u32>,
    walks: WalkTable,
}

impl Notes for TableNotes<'_> {
    #[inline]
    fn target(&self, edge: u32) -> u32 {
        self.targets[edge as usize]
    }

    #[inline]
    fn len(&self, target: u32) -> Option<u32> {
        match self.walks.len(target) {
            UNOPENED => None,
            len => Some(len),
        }
    }

    #[inline]
    fn wins_tie(&self, edge: u32, earlier_edge: u32) -> bool {
        self.graph.count(self.table, edge) > self.graph.count(self.table, earlier_edge)
    }

    #[inline]
    fn open(&mut self, node: u32) {
        // The hop gets its place at once, because a cycle leads back to it before it is filled in.
        self.walks.heads[node as usize] = WalkHead {
            len: ENDLESS,
            first_hop: self.walks.hops.len() as u32,
        };
        self.walks.hops.push(Hop::default());
    }

    #[inline]
    fn close(&mut self, node: u32, walk: LongestWalk) {
        let target = self.target(walk.first_edge);
        let hop = Hop {
            symbol: self.graph.symbol(self.table, walk.first_edge),
            next: self.walks.heads[target as usize].first_hop,
        };
        let head = &mut self.walks.heads[node as usize];
        head.len = walk.len;
        self.walks.hops[head.first_hop as usize] = hop;
    }
}
