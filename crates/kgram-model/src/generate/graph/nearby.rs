//! The longest walk from a few nodes, for a floor that keeps no walks.
//!
//! It is the search of [`Walks`](super::Walks), but it stops at the first walk that is long enough,
//! and so it mostly stays near the prompt.

use std::ops::Range;

use super::subgraph::Subgraph;
use super::walks::ENDLESS;
use crate::HashMap;
use crate::counts::Table;

pub(crate) struct Nearby<'a> {
    table: &'a Table,
    graph: &'a Subgraph,
    floor: u64,
    /// The length and first edge of the longest walk from each node so far. An open node counts as
    /// endless, by the edge that is being followed.
    seen: HashMap<u32, (u32, u32)>,
}

struct Open {
    node: u32,
    untried: Range<u32>,
    longest: (u32, u32),
}

impl<'a> Nearby<'a> {
    pub(crate) fn new(table: &'a Table, graph: &'a Subgraph, floor: u64) -> Self {
        let mut seen = HashMap::with_capacity_and_hasher(28, crate::Hasher::default());
        seen.insert(graph.dead_end(), (0, 0));
        Self {
            table,
            graph,
            floor,
            seen,
        }
    }

    /// The length of the longest walk from `start`, or `enough` if that is less. In that case the
    /// search is left unfinished, and only [`Self::symbols`] may follow.
    pub(crate) fn len_up_to(&mut self, start: u32, enough: u32) -> u32 {
        let graph = self.graph;
        let open = |node| Open {
            node,
            untried: graph.edges(node),
            longest: (0, node),
        };
        let mut path = Vec::from_iter((!self.seen.contains_key(&start)).then(|| open(start)));
        while let (steps, Some(last)) = (path.len() as u32, path.last_mut()) {
            let is_kept = |&edge: &u32| {
                graph.count(self.table, edge) >= self.floor && graph.target(edge) != graph.no_edge()
            };
            let Some(edge) = last.untried.find(is_kept) else {
                self.seen.insert(last.node, last.longest);
                path.pop();
                continue;
            };
            self.seen.insert(last.node, (ENDLESS, edge));
            match self.seen.get(&graph.target(edge)) {
                _ if steps >= enough => break,
                Some(&(after, _)) if after >= enough - steps => break,
                Some(&(after, _)) => last.longest = last.longest.max((after + 1, edge)),
                None => {
                    // The edge is tried again once its target is known.
                    last.untried.start = edge;
                    path.push(open(graph.target(edge)));
                }
            }
        }
        self.seen[&start].0.min(enough)
    }

    /// The tokens of that walk, as far as it goes.
    pub(crate) fn symbols(&self, mut node: u32) -> impl Iterator<Item = u32> {
        std::iter::repeat_with(move || {
            let (_, edge) = self.seen[&node];
            node = self.graph.target(edge);
            self.graph.symbol(self.table, edge)
        })
    }
}
