//! The graph of contexts, and a ladder of ever smaller parts of it.
//!
//! A floor keeps the edges of at least its count. Each rung of the ladder has at most half the
//! edges of the one below and serves the floors in between, so work at a floor is in proportion to
//! the edges that it keeps, and all rungs together are no larger than the graph.

use std::ops::Range;
use std::sync::OnceLock;

use super::favourites::Trails;
use super::link::link;
use super::longest::{Allowance, Floor};
use crate::counts::{Phrase, RowIndex, Table};
use crate::machine::bits::Bits;
use crate::machine::threads::{for_each_part, join, under_lock};
use crate::vocabulary::PADDING;

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    contexts: RowIndex,
    /// The first has every row of the table as an edge.
    pub(crate) rungs: Vec<Rung>,
    pub(crate) allowance: Allowance,
    /// The rows whose last k tokens end a document.
    finishing: OnceLock<Bits>,
    trails: OnceLock<Trails>,
}

/// Edges in the order of their rows. A node is known by the number of its first edge.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rung {
    /// The row of each edge; empty on the first rung, where the two are the same.
    rows: Vec<u32>,
    /// Those rows' counts and last symbols, which lie far apart in the table.
    labels: Vec<(u64, u32)>,
    /// The node that each edge leads to, or [`Self::dead_end`], or [`Self::no_edge`].
    pub(crate) targets: Vec<u32>,
    /// The nodes, and the dead end after them.
    pub(crate) nodes: Bits,
    /// One more than each node's number on the next rung, or 0.
    up: Vec<u32>,
    /// The distinct counts that the next rung lacks, ascending.
    pub(crate) floors: Vec<Floor>,
}

impl Rung {
    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.targets.len() as u32
    }

    /// The target of an edge after which this rung has no other.
    #[inline]
    pub(crate) fn dead_end(&self) -> u32 {
        self.len()
    }

    /// The target of a row that ends in padding, and so adds no token.
    #[inline]
    pub(crate) fn no_edge(&self) -> u32 {
        self.len() + 1
    }

    #[inline]
    pub(crate) fn row(&self, edge: u32) -> u32 {
        self.rows.get(edge as usize).copied().unwrap_or(edge)
    }

    #[inline]
    pub(crate) fn count(&self, table: &Table, edge: u32) -> u64 {
        self.labels.get(edge as usize).map_or_else(|| table.count(edge), |label| label.0)
    }

    #[inline]
    pub(crate) fn symbol(&self, table: &Table, edge: u32) -> u32 {
        self.labels.get(edge as usize).map_or_else(|| table.last_symbol(edge), |label| label.1)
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
    pub(crate) fn node_above(&self, node: u32) -> Option<u32> {
        self.up.get(node as usize)?.checked_sub(1)
    }

    /// Makes the next rung, of the edges whose count is at least `floor`.
    fn above(&mut self, table: &Table, floor: u64) -> Self {
        let is_kept = |&edge: &u32| {
            self.count(table, edge) >= floor && (!self.rows.is_empty() || is_whole(table, edge))
        };
        let kept: Vec<u32> = (0..self.len()).filter(is_kept).collect();
        let len = kept.len() as u32;
        let mut nodes = Bits::new(len);
        nodes.insert_if(len, true);
        self.up = vec![0; self.targets.len()];
        let mut edges = 0..0;
        for (number, &edge) in (0..).zip(&kept) {
            if edge >= edges.end {
                edges = self.edges(self.nodes.at_or_before(edge));
                self.up[edges.start as usize] = number + 1;
                nodes.insert_if(number, true);
            }
        }
        let targets =
            kept.iter().map(|&edge| self.node_above(self.target(edge)).unwrap_or(len)).collect();
        let labels =
            kept.iter().map(|&edge| (self.count(table, edge), self.symbol(table, edge))).collect();
        let rows = kept.into_iter().map(|edge| self.row(edge)).collect();
        Self { rows, labels, targets, nodes, ..Self::default() }
    }
}

impl Graph {
    pub(crate) fn new(table: &Table) -> Self {
        let len = table.len();
        let mut nodes = Bits::from_fn(len, |row| row == 0 || !table.shares_context(row - 1, row));
        let (contexts, floors) = join(
            len as usize,
            || RowIndex::of_contexts(table, |row| nodes.contains(row), nodes.len()),
            || distinct_counts(table),
        );
        nodes.insert_if(len, true);
        let mut targets = vec![0; len as usize];
        for_each_part(&mut targets, 1, |first, targets| {
            link(table, &contexts, first as u32, targets)
        });

        let mut edges: usize = floors.iter().map(|&(_, edges)| edges).sum();
        let (mut rungs, mut rung, mut room) =
            (Vec::new(), Rung { targets, nodes, ..Rung::default() }, edges);
        for (count, edges_of_count) in floors {
            if edges <= room / 2 {
                let above = rung.above(table, count);
                rungs.push(std::mem::replace(&mut rung, above));
                room = edges;
            }
            rung.floors.push(Floor::new(count));
            edges -= edges_of_count;
        }
        rungs.push(rung);
        Self {
            contexts,
            rungs,
            allowance: Allowance::new(len),
            finishing: OnceLock::new(),
            trails: OnceLock::new(),
        }
    }

    #[inline]
    pub(crate) fn whole(&self) -> &Rung {
        &self.rungs[0]
    }

    #[inline]
    pub(crate) fn trails(&self, table: &Table) -> &Trails {
        self.trails.get_or_init(|| {
            under_lock(table.len(), || Trails::new(table, self.whole(), &self.contexts))
        })
    }

    /// As [`Table::find`], for exactly k symbols.
    #[inline]
    pub(crate) fn find_context(&self, table: &Table, symbols: &[u32]) -> Option<Phrase> {
        let key = table.layout.pack(symbols.iter().copied());
        let hash = self.contexts.hash(&key);
        self.trails.get().inspect(|trails| trails.prefetch(&self.contexts, hash));
        self.context(self.contexts.find_hashed(table, &key, hash)?, symbols.len())
    }

    /// The rows of a target on the first rung, if it is a node.
    #[inline]
    pub(crate) fn context(&self, target: u32, k: usize) -> Option<Phrase> {
        let whole = self.whole();
        (target < whole.dead_end()).then(|| Phrase {
            start: target,
            end: whole.edges(target).end,
            len: k,
        })
    }

    /// Whether the last k tokens of a row end a document.
    #[inline]
    pub(crate) fn finishes(&self, row: u32) -> bool {
        let whole = self.whole();
        let find = || {
            // Padding sorts first, so a context that ends a document says so in its first row.
            let last_contexts =
                Bits::from_fn(whole.len(), |row| whole.target(row) == whole.no_edge());
            Bits::from_fn(whole.len(), |row| last_contexts.contains(whole.target(row)))
        };
        self.finishing.get_or_init(|| under_lock(whole.len(), find)).contains(row)
    }
}

/// Whether a row has no padding.
#[inline]
fn is_whole(table: &Table, row: u32) -> bool {
    row >= table.unpadded_rows().start && table.last_symbol(row) != PADDING
}

/// Each count that a row without padding has, ascending, and how many have it.
fn distinct_counts(table: &Table) -> Vec<(u64, usize)> {
    let (mut small, mut large) = ([0; 256], Vec::new());
    for count in
        table.unpadded_rows().filter(|&row| is_whole(table, row)).map(|row| table.count(row))
    {
        match usize::try_from(count).ok().and_then(|count| small.get_mut(count)) {
            Some(rows) => *rows += 1,
            None => large.push(count),
        }
    }
    large.sort_unstable();
    let large = large.chunk_by(|a, b| a == b).map(|equal| (equal[0], equal.len()));
    (0..).zip(small).filter(|&(_, rows)| rows > 0).chain(large).collect()
}
