use std::ops::Range;

use crate::counts::Table;
use crate::machine::{Bits, heap_bytes};

/// Some of the graph's edges, in the order of their rows. A node is known by its first edge.
#[derive(Debug)]
pub(crate) struct Subgraph {
    /// The row of each edge; empty in the whole graph, where the two are the same.
    rows: Vec<u32>,
    /// Those rows' counts and last symbols, which lie far apart in the table.
    labels: Vec<(u64, u32)>,
    /// The node that each edge leads to, or [`Self::dead_end`], or [`Self::no_edge`].
    targets: Vec<u32>,
    /// The nodes, and the dead end after them.
    nodes: Bits,
    /// One more than each node's number in the next smaller subgraph, or 0.
    up: Vec<u32>,
}

impl Subgraph {
    /// Has every row as an edge.
    pub(super) fn whole(mut nodes: Bits, targets: Vec<u32>) -> Self {
        nodes.insert(targets.len() as u32);
        Self {
            rows: Vec::new(),
            labels: Vec::new(),
            targets,
            nodes,
            up: Vec::new(),
        }
    }

    /// Makes the next smaller one, of the unpadded edges whose count is at least `floor`.
    pub(super) fn above(&mut self, table: &Table, floor: u64) -> Self {
        let is_kept = |&edge: &u32| {
            self.count(table, edge) >= floor && (!self.rows.is_empty() || table.is_whole(edge))
        };
        let kept: Vec<u32> = (0..self.len()).filter(is_kept).collect();
        let len = kept.len() as u32;
        let mut nodes = Bits::new(len);
        nodes.insert(len);
        self.up = vec![0; self.targets.len()];
        let mut edges = 0..0;
        for (number, &edge) in (0..).zip(&kept) {
            if edge >= edges.end {
                edges = self.edges(self.nodes.at_or_before(edge));
                self.up[edges.start as usize] = number + 1;
                nodes.insert(number);
            }
        }
        let targets = kept
            .iter()
            .map(|&edge| self.node_above(self.target(edge)).unwrap_or(len))
            .collect();
        let labels = kept
            .iter()
            .map(|&edge| (self.count(table, edge), self.symbol(table, edge)))
            .collect();
        let rows = kept.iter().map(|&edge| self.row(edge)).collect();
        Self {
            rows,
            labels,
            targets,
            nodes,
            up: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.targets.len() as u32
    }

    /// The target of an edge after which there is no other.
    #[inline]
    pub(crate) fn dead_end(&self) -> u32 {
        self.len()
    }

    /// The target of a row that ends in padding, and so adds no token.
    #[inline]
    pub(crate) fn no_edge(&self) -> u32 {
        self.len() + 1
    }

    /// With the dead end.
    #[inline]
    pub(crate) fn nodes(&self) -> &Bits {
        &self.nodes
    }

    #[inline]
    pub(crate) fn targets(&self) -> &[u32] {
        &self.targets
    }

    #[inline]
    pub(crate) fn target(&self, edge: u32) -> u32 {
        self.targets[edge as usize]
    }

    #[inline]
    pub(crate) fn edges(&self, node: u32) -> Range<u32> {
        node..self.nodes.after(node)
    }

    #[inline]
    pub(crate) fn row(&self, edge: u32) -> u32 {
        self.rows.get(edge as usize).copied().unwrap_or(edge)
    }

    #[inline]
    pub(crate) fn count(&self, table: &Table, edge: u32) -> u64 {
        self.labels
            .get(edge as usize)
            .map_or_else(|| table.count(edge), |label| label.0)
    }

    #[inline]
    pub(crate) fn symbol(&self, table: &Table, edge: u32) -> u32 {
        self.labels
            .get(edge as usize)
            .map_or_else(|| table.last_symbol(edge), |label| label.1)
    }

    #[inline]
    pub(crate) fn node_above(&self, node: u32) -> Option<u32> {
        self.up.get(node as usize)?.checked_sub(1)
    }

    pub(super) fn memory_usage(&self) -> usize {
        let numbers = [&self.rows, &self.targets, &self.up].map(heap_bytes);
        numbers.iter().sum::<usize>() + heap_bytes(&self.labels) + self.nodes.memory_usage()
    }

    /// Panics unless the nodes are the contexts, and each edge leads to that of its last k symbols.
    #[cfg(test)]
    pub(super) fn check(&self, table: &Table) {
        let symbols = |edge| Vec::from_iter(table.symbols(self.row(edge)));
        let mut nodes = std::collections::HashMap::new();
        for edge in 0..self.len() {
            let first = *nodes
                .entry(symbols(edge)[..table.k()].to_vec())
                .or_insert(edge);
            assert_eq!(self.nodes.contains(edge), first == edge);
            assert!(edge == 0 || self.row(edge - 1) < self.row(edge));
        }
        assert!(self.nodes.contains(self.dead_end()));
        for edge in 0..self.len() {
            let target = match table.last_symbol(self.row(edge)) {
                crate::vocabulary::PADDING => self.no_edge(),
                _ => nodes
                    .get(&symbols(edge)[1..])
                    .copied()
                    .unwrap_or(self.dead_end()),
            };
            assert_eq!(self.target(edge), target);
            assert_eq!(self.count(table, edge), table.count(self.row(edge)));
            assert_eq!(self.symbol(table, edge), table.last_symbol(self.row(edge)));
        }
    }
}
