//! The counts of a model together with their graph.

use super::graph::Graph;
use crate::counts::{Counts, PhraseRows, Table};
use crate::machine::{Lazy, Threads};
use crate::memory::Shortage;

/// The counts of runs of symbols, and the graph that links the runs once something is generated.
#[derive(Debug)]
pub(crate) struct LinkedCounts {
    counts: Counts,
    graph: Lazy<Graph>,
}

impl LinkedCounts {
    pub(crate) fn new(table: Table) -> Self {
        Self {
            counts: Counts::new(table),
            graph: Lazy::new(),
        }
    }

    #[inline]
    pub(crate) fn counts(&self) -> &Counts {
        &self.counts
    }

    #[inline]
    pub(crate) fn table(&self) -> &Table {
        self.counts.table()
    }

    /// The length of a context.
    #[inline]
    pub(crate) fn k(&self) -> usize {
        self.table().k()
    }

    /// The graph, which is built on these threads if nobody has needed it yet.
    #[inline]
    pub(crate) fn graph(&self, threads: Threads) -> Result<&Graph, Shortage> {
        self.graph
            .get_or_try(threads, |threads| Graph::new(threads, self.table()))
    }

    /// The rows that begin with up to k symbols.
    #[inline]
    pub(crate) fn find(&self, symbols: &[u32]) -> Option<PhraseRows> {
        // The graph has a hash index of the contexts, but one lookup is no reason to build it.
        match self.graph.get() {
            Some(graph) => graph.find(self.table(), symbols),
            None => self.table().find(symbols.iter().copied()),
        }
    }

    /// Builds every index that a query could need.
    pub(crate) fn prepare(&self) -> Result<(), Shortage> {
        let threads = Threads::all(self.table().len() as usize);
        self.counts.prepare(threads);
        self.graph(threads)?.prepare(threads, self.table())
    }

    /// Builds what a batch of greedy walks needs, on as many threads as that is worth.
    pub(crate) fn prepare_greedy_walks(&self) -> Result<(), Shortage> {
        let threads = Threads::all(self.table().len() as usize);
        self.graph(threads)?.favourites(threads, self.table())?;
        Ok(())
    }

    pub(crate) fn memory_usage(&self) -> usize {
        let graph = self.graph.get().map_or(0, Graph::memory_usage);
        self.counts.memory_usage() + graph
    }
}
