//! The longest walks from a few nodes, for a floor that keeps no [`WalkTable`](super::WalkTable).
//!
//! The search stops at the first walk that is long enough, and so it mostly stays near the prompt.
//! Its cost follows the nodes that it meets, however large the subgraph is.

use super::longest::{ENDLESS, LongestWalk, Notes, WalkSearch};
use super::subgraph::Subgraph;
use crate::counts::Table;
use crate::vocabulary::Symbols;
use crate::{HashMap, Hasher};

/// A search starts with room for this many nodes, which is what a hash map of 32 slots can hold.
const INITIAL_ROOM: usize = 28;

/// A search for walks over the edges of a subgraph that one floor keeps.
pub(crate) struct NearbyWalks<'a> {
    search: WalkSearch<'a, NearbyNotes<'a>>,
}

impl<'a> NearbyWalks<'a> {
    pub(super) fn new(table: &'a Table, graph: &'a Subgraph, floor: u64) -> Self {
        let notes = NearbyNotes {
            table,
            graph,
            floor,
            walks: HashMap::with_capacity_and_hasher(INITIAL_ROOM, Hasher::default()),
        };
        Self {
            search: WalkSearch::new(graph, notes, INITIAL_ROOM),
        }
    }

    /// The length of the longest walk from `node`, or `enough` if that is less. Once it has
    /// returned `enough`, only [`Self::append_walk`] may follow.
    pub(super) fn len_up_to(&mut self, node: u32, enough: u32) -> u32 {
        self.search.len_from(node, Some(enough)).min(enough)
    }

    /// Appends to `symbols` the walk from `node` for which [`Self::len_up_to`] has returned `len`.
    pub(super) fn append_walk(self, mut node: u32, len: u32, symbols: &mut Symbols) {
        let notes = self.search.finish();
        for _ in 0..len {
            let edge = notes.walks[&node].first_edge;
            symbols.push(notes.graph.symbol(notes.table, edge));
            node = notes.graph.target(edge);
        }
    }
}

/// What a search has found of the nodes that it has met.
struct NearbyNotes<'a> {
    table: &'a Table,
    graph: &'a Subgraph,
    floor: u64,
    /// Has each node that was opened.
    walks: HashMap<u32, LongestWalk>,
}

impl Notes for NearbyNotes<'_> {
    #[inline]
    fn target(&self, edge: u32) -> u32 {
        if self.graph.count(self.table, edge) >= self.floor {
            self.graph.target(edge)
        } else {
            self.graph.no_edge()
        }
    }

    #[inline]
    fn len(&self, target: u32) -> Option<u32> {
        if target >= self.graph.dead_end() {
            return Some(0);
        }
        self.walks.get(&target).map(|walk| walk.len)
    }

    /// Either walk gives a best text, so it takes the later edge and reads no counts.
    #[inline]
    fn wins_tie(&self, _edge: u32, _earlier_edge: u32) -> bool {
        true
    }

    #[inline]
    fn open(&mut self, node: u32) {
        let endless = LongestWalk {
            len: ENDLESS,
            first_edge: node,
        };
        self.walks.insert(node, endless);
    }

    #[inline]
    fn close(&mut self, node: u32, walk: LongestWalk) {
        self.walks.insert(node, walk);
    }
}
