//! Some or all of the graph's edges, laid out so that a walk needs no search.
//!
//! The edges are numbered in the order of their rows. The table is sorted, so the edges out of one
//! node are neighbours, and a node is known by the number of its first edge. An edge then holds
//! only its *target*, and a bit set of the nodes tells where each node's edges end.

use std::ops::Range;

use crate::counts::Table;
use crate::machine::{Bits, heap_bytes};
use crate::memory::{self, Purpose, Shortage};

/// Some of the graph's edges, and the nodes that they leave from.
///
/// The *whole* subgraph has every row of the table as an edge, and numbers them as the table does.
/// Each other one is made from a larger one by [`Self::above`].
#[derive(Debug)]
pub(crate) struct Subgraph {
    /// The row of each edge. It is empty in the whole subgraph, where an edge is its own row.
    rows: Vec<u32>,
    /// A label for each edge. It is empty in the whole subgraph, which reads the table.
    labels: Vec<Label>,
    /// The node that each edge leads to, or [`Self::dead_end`], or [`Self::no_edge`].
    targets: Vec<u32>,
    /// The nodes and the dead end. The dead end marks where the edges of the last node end.
    nodes: Bits,
    /// For each node, 1 more than its number in the next smaller subgraph, or 0 if it is not there.
    /// It is empty if there is no smaller subgraph.
    nodes_above: Vec<u32>,
}

/// A copy of what the table says of an edge. The rows of a small subgraph lie far apart in the
/// table, so to read them there would take a cache miss each.
#[derive(Clone, Copy, Debug)]
struct Label {
    count: u64,
    /// The last symbol of the run.
    symbol: u32,
}

impl Subgraph {
    /// The whole subgraph. `nodes` has the first row of each context, and `targets` has one for
    /// each row.
    pub(super) fn whole(mut nodes: Bits, targets: Vec<u32>) -> Self {
        let dead_end = targets.len() as u32;
        nodes.insert(dead_end);
        Self {
            rows: Vec::new(),
            labels: Vec::new(),
            targets,
            nodes,
            nodes_above: Vec::new(),
        }
    }

    /// Makes the next smaller subgraph, of the edges without padding whose count is at least
    /// `floor`. From then on, [`Self::node_above`] leads into it.
    pub(super) fn above(&mut self, table: &Table, floor: u64) -> Result<Self, Shortage> {
        let kept = self.edges_at_floor(table, floor)?;
        let nodes = self.number_nodes_above(&kept)?;

        // A node that has lost all its edges is gone, so an edge into it comes to the dead end.
        let dead_end = kept.len() as u32;
        let targets = kept
            .iter()
            .map(|&edge| self.node_above(self.target(edge)).unwrap_or(dead_end));
        let labels = kept.iter().map(|&edge| self.label(table, edge));
        let rows = kept.iter().map(|&edge| self.row(edge));
        Ok(Self {
            rows: memory::collect(rows, Purpose::Index)?,
            labels: memory::collect(labels, Purpose::Index)?,
            targets: memory::collect(targets, Purpose::Index)?,
            nodes,
            nodes_above: Vec::new(),
        })
    }

    /// The edges without padding whose count is at least `floor`, in ascending order.
    fn edges_at_floor(&self, table: &Table, floor: u64) -> Result<Vec<u32>, Shortage> {
        // Only the whole subgraph has rows with padding.
        let may_have_padding = self.rows.is_empty();
        let kept = (0..self.len())
            .filter(|&edge| self.count(table, edge) >= floor)
            .filter(|&edge| !may_have_padding || table.has_no_padding(edge));
        memory::collect(kept, Purpose::Index)
    }

    /// Fills `nodes_above` for the subgraph of the `kept` edges, and returns that subgraph's nodes.
    fn number_nodes_above(&mut self, kept: &[u32]) -> Result<Bits, Shortage> {
        let dead_end_above = kept.len() as u32;
        let mut new_nodes = Bits::new(dead_end_above)?;
        new_nodes.insert(dead_end_above);
        self.nodes_above = memory::zeroed(self.targets.len(), Purpose::Index)?;

        // The first edge that a node keeps gives the node its new number.
        let mut next_node = 0;
        for (edge_above, &edge) in (0..).zip(kept) {
            if edge >= next_node {
                let node = self.source(edge);
                self.nodes_above[node as usize] = edge_above + 1;
                new_nodes.insert(edge_above);
                next_node = self.nodes.after(node);
            }
        }
        Ok(new_nodes)
    }

    fn label(&self, table: &Table, edge: u32) -> Label {
        Label {
            count: self.count(table, edge),
            symbol: self.symbol(table, edge),
        }
    }

    /// The number of edges.
    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.targets.len() as u32
    }

    /// The target of an edge that leads to a context with no edges here. A walk can take such an
    /// edge, but only as its last.
    #[inline]
    pub(crate) fn dead_end(&self) -> u32 {
        self.len()
    }

    /// The target of a row that ends in padding. Such a row adds no token, so no walk can take it.
    /// This is the greatest target.
    #[inline]
    pub(crate) fn no_edge(&self) -> u32 {
        self.len() + 1
    }

    /// The nodes, and the dead end after them.
    #[inline]
    pub(crate) fn nodes(&self) -> &Bits {
        &self.nodes
    }

    /// The target of each edge.
    #[inline]
    pub(crate) fn targets(&self) -> &[u32] {
        &self.targets
    }

    #[inline]
    pub(crate) fn target(&self, edge: u32) -> u32 {
        self.targets[edge as usize]
    }

    /// The node that an edge leaves from.
    #[inline]
    pub(crate) fn source(&self, edge: u32) -> u32 {
        self.nodes.at_or_before(edge)
    }

    /// The edges out of a node, which must not be the dead end.
    #[inline]
    pub(crate) fn edges(&self, node: u32) -> Range<u32> {
        node..self.nodes.after(node)
    }

    /// The row of an edge in the table.
    #[inline]
    pub(crate) fn row(&self, edge: u32) -> u32 {
        self.rows.get(edge as usize).copied().unwrap_or(edge)
    }

    #[inline]
    pub(crate) fn count(&self, table: &Table, edge: u32) -> u64 {
        match self.labels.get(edge as usize) {
            Some(label) => label.count,
            None => table.count(edge),
        }
    }

    /// The symbol that an edge adds to a text.
    #[inline]
    pub(crate) fn symbol(&self, table: &Table, edge: u32) -> u32 {
        match self.labels.get(edge as usize) {
            Some(label) => label.symbol,
            None => table.last_symbol(edge),
        }
    }

    /// The number of a node in the next smaller subgraph, if it still has an edge there.
    #[inline]
    pub(crate) fn node_above(&self, node: u32) -> Option<u32> {
        self.nodes_above.get(node as usize)?.checked_sub(1)
    }

    pub(super) fn memory_usage(&self) -> usize {
        heap_bytes(&self.rows)
            + heap_bytes(&self.labels)
            + heap_bytes(&self.targets)
            + self.nodes.memory_usage()
            + heap_bytes(&self.nodes_above)
    }

    /// Panics unless the nodes are the contexts, and each edge leads to that of its last k symbols.
    #[cfg(test)]
    pub(super) fn check(&self, table: &Table) {
        assert!(self.rows.is_sorted_by(|earlier, later| earlier < later));
        let runs: Vec<Vec<u32>> = (0..self.len())
            .map(|edge| table.symbols(self.row(edge)).collect())
            .collect();

        let mut node_of_context = std::collections::HashMap::new();
        for (edge, run) in (0..).zip(&runs) {
            let node = *node_of_context.entry(&run[..table.k()]).or_insert(edge);
            assert_eq!(self.nodes.contains(edge), node == edge);
        }
        assert!(self.nodes.contains(self.dead_end()));

        for (edge, run) in (0..).zip(&runs) {
            let symbol = run[table.k()];
            let target = match node_of_context.get(&run[1..]) {
                _ if symbol == crate::vocabulary::PADDING => self.no_edge(),
                Some(&node) => node,
                None => self.dead_end(),
            };
            assert_eq!(self.target(edge), target);
            assert_eq!(self.symbol(table, edge), symbol);
            assert_eq!(self.count(table, edge), table.count(self.row(edge)));
        }
    }
}
