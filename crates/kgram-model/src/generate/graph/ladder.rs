//! A ladder of ever smaller parts of the graph.
//!
//! A *floor* keeps the edges of at least its count. Each *rung* has at most half the edges of the
//! one below and serves the floors in between, so work at a floor is in proportion to the edges
//! that it keeps, and all rungs together are no larger than the graph.

use std::sync::{Arc, OnceLock};

use super::subgraph::Subgraph;
use super::walks::Walks;
use crate::counts::Table;
use crate::machine::heap_bytes;

/// The edges that the walks of a rung's higher floors may cover in all, if the table is small.
const LEAST_ROOM: usize = 1 << 18;

#[derive(Debug)]
pub(crate) struct Rung {
    subgraph: Subgraph,
    /// The distinct counts that the next rung lacks, ascending.
    floors: Vec<u64>,
    /// For each floor. In an imported table nearly every edge can be a floor of its own, and then
    /// there is room only for the first.
    walks: Vec<OnceLock<Arc<Walks>>>,
}

impl Rung {
    /// Builds the ladder on the whole graph, given the [`distinct_counts`].
    pub(super) fn ladder(
        table: &Table,
        mut subgraph: Subgraph,
        counts: &[(u64, usize)],
    ) -> Vec<Self> {
        let mut edges: usize = counts.iter().map(|&(_, edges)| edges).sum();
        let (mut rungs, mut floors, mut edges_below) = (Vec::new(), Vec::new(), edges);
        for &(count, edges_of_count) in counts {
            if edges <= edges_below / 2 {
                let above = subgraph.above(table, count);
                rungs.push(Self::new(table, subgraph, std::mem::take(&mut floors)));
                (subgraph, edges_below) = (above, edges);
            }
            floors.push(count);
            edges -= edges_of_count;
        }
        rungs.push(Self::new(table, subgraph, floors));
        rungs
    }

    fn new(table: &Table, subgraph: Subgraph, floors: Vec<u64>) -> Self {
        let covered = floors
            .len()
            .saturating_sub(1)
            .saturating_mul(subgraph.len() as usize);
        let has_room = covered <= LEAST_ROOM.max(table.len() as usize / 2);
        let walks = vec![OnceLock::new(); if has_room { floors.len() } else { 1 }];
        Self {
            subgraph,
            floors,
            walks,
        }
    }

    #[inline]
    pub(crate) fn subgraph(&self) -> &Subgraph {
        &self.subgraph
    }

    #[inline]
    pub(crate) fn floors(&self) -> &[u64] {
        &self.floors
    }

    /// The number of floors, from the first on, that keep their walks.
    #[inline]
    pub(crate) fn floors_with_walks(&self) -> usize {
        self.walks.len()
    }

    /// The walks over the edges of one of those floors.
    #[inline]
    pub(crate) fn walks(&self, table: &Table, at: usize) -> &Arc<Walks> {
        self.walks[at].get_or_init(|| {
            let keeps = |edge| at == 0 || self.subgraph.count(table, edge) >= self.floors[at];
            Arc::new(Walks::new(table, &self.subgraph, keeps))
        })
    }

    pub(super) fn memory_usage(&self) -> usize {
        let walks = self
            .walks
            .iter()
            .filter_map(OnceLock::get)
            .map(|walks| walks.memory_usage());
        let own = heap_bytes(&self.floors) + heap_bytes(&self.walks);
        own + self.subgraph.memory_usage() + walks.sum::<usize>()
    }
}

/// Each count that a row without padding has, ascending, and how many have it.
pub(super) fn distinct_counts(table: &Table) -> Vec<(u64, usize)> {
    let (mut small, mut large) = ([0; 256], Vec::new());
    let whole_rows = table.unpadded_rows().filter(|&row| table.is_whole(row));
    for count in whole_rows.map(|row| table.count(row)) {
        match usize::try_from(count)
            .ok()
            .and_then(|count| small.get_mut(count))
        {
            Some(rows) => *rows += 1,
            None => large.push(count),
        }
    }
    large.sort_unstable();
    let large = large
        .chunk_by(|a, b| a == b)
        .map(|equal| (equal[0], equal.len()));
    (0..)
        .zip(small)
        .filter(|&(_, rows)| rows > 0)
        .chain(large)
        .collect()
}
