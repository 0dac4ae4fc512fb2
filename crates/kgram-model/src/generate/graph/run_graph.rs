//! The graph of one table, with all of its indexes.
//!
//! Linking the runs and building the ladder are done at once. What only some queries need is built
//! on first use.

use super::favourites::Favourite;
use super::ladder::{self, Rung};
use super::subgraph::Subgraph;
use crate::counts::{PhraseRows, RowIndex, Table, with_key};
use crate::machine::{Bits, Lazy, Threads, heap_bytes, prefetch};
use crate::memory::{Purpose, Shortage};
use crate::vocabulary::{PADDING, SymbolLists};

/// The graph of a table's runs. It does not hold the table, so each method has to be given the one
/// that it was made from.
#[derive(Debug)]
pub(crate) struct Graph {
    /// Finds the first row of a context, which is its node in the whole graph.
    contexts: RowIndex,
    /// The ladder, from the whole graph up.
    rungs: Vec<Rung>,
    /// The rows whose last k tokens end a document.
    finishing_rows: Lazy<Bits>,
    /// One for each row and one for the dead end, so that a node or the dead end is an index.
    favourites: Lazy<Vec<Favourite>>,
}

impl Graph {
    /// Links the runs of a table, in O(R) time for R runs.
    pub(crate) fn new(threads: Threads, table: &Table) -> Result<Self, Shortage> {
        let nodes = Bits::from_fn(threads, table.len(), |row| table.begins_context(row))?;
        let (contexts, tallies) = threads.join(
            || RowIndex::of_contexts(threads, table, &nodes),
            || ladder::tally_counts(table),
        );
        let contexts = contexts?;

        // These are the two targets that are no nodes, as the whole subgraph will number them.
        let dead_end = table.len();
        let no_edge = dead_end + 1;
        let targets = contexts.link(threads, table, |row, next_context| {
            if table.last_symbol(row) == PADDING {
                no_edge
            } else {
                next_context.unwrap_or(dead_end)
            }
        })?;

        let whole = Subgraph::whole(nodes, targets);
        Ok(Self {
            contexts,
            rungs: ladder::build(table, whole, &tallies?)?,
            finishing_rows: Lazy::new(),
            favourites: Lazy::new(),
        })
    }

    /// The ladder, from the whole graph up.
    #[inline]
    pub(crate) fn rungs(&self) -> &[Rung] {
        &self.rungs
    }

    /// The rung of the whole graph.
    #[inline]
    pub(crate) fn lowest_rung(&self) -> &Rung {
        &self.rungs[0]
    }

    /// The subgraph that has every row of the table as an edge, under the row's own number.
    #[inline]
    pub(crate) fn whole(&self) -> &Subgraph {
        self.lowest_rung().subgraph()
    }

    /// As [`Table::find`], but a whole context is found by its hash.
    #[inline]
    pub(crate) fn find(&self, table: &Table, symbols: &[u32]) -> Option<PhraseRows> {
        with_key!(table.packing(), K => {
            let packed = table.packing().pack::<K>(symbols.iter().copied());
            if !self.contexts.covers(&packed) {
                return table.find(symbols.iter().copied());
            }
            let node = self.contexts.find(table, packed.key.as_ref())?;
            self.context_rows(node, packed.len)
        })
    }

    /// As [`Self::find`] for each phrase, with their cache misses overlapped. Each phrase has one
    /// of the `answers`, and `fill` is called with that answer, the phrase and its rows.
    pub(crate) fn find_each<A>(
        &self,
        table: &Table,
        phrases: &SymbolLists,
        answers: &mut [A],
        fill: impl Fn(&mut A, &[u32], Option<PhraseRows>),
    ) {
        // To tell where a context's rows end takes its block of the set of nodes.
        let node_blocks = self.whole().nodes().blocks();
        let prefetch_end = |node: u32| prefetch(node_blocks, node as usize / 64);

        with_key!(table.packing(), K => {
            let packed_phrases = phrases.iter().map(|symbols| table.packing().pack::<K>(symbols));
            let found = self.contexts.find_each(table, packed_phrases, prefetch_end);
            for (index, (packed, node)) in found.enumerate() {
                let symbols = phrases.get(index);
                let rows = if self.contexts.covers(&packed) {
                    node.and_then(|node| self.context_rows(node, packed.len))
                } else {
                    table.find(symbols.iter().copied())
                };
                fill(&mut answers[index], symbols, rows);
            }
        })
    }

    /// The rows of the context that a target in the whole graph stands for, or `None` if the target
    /// is no node.
    #[inline]
    pub(crate) fn context_rows(&self, target: u32, k: usize) -> Option<PhraseRows> {
        let whole = self.whole();
        if target >= whole.dead_end() {
            return None;
        }
        let rows = whole.edges(target);
        Some(PhraseRows {
            start: rows.start,
            end: rows.end,
            len: k,
        })
    }

    /// The favourite of each node of the whole graph, and of its dead end.
    #[inline]
    pub(crate) fn favourites(
        &self,
        threads: Threads,
        table: &Table,
    ) -> Result<&[Favourite], Shortage> {
        let favourites = self.favourites.get_or_try(threads, |threads| {
            let whole = self.whole();
            threads.collect(whole.dead_end() as usize + 1, Purpose::Index, |node| {
                Favourite::of(table, whole, node as u32)
            })
        })?;
        Ok(favourites)
    }

    /// The rows whose last k tokens end a document.
    #[inline]
    pub(crate) fn finishing_rows(&self, threads: Threads) -> Result<&Bits, Shortage> {
        self.finishing_rows
            .get_or_try(threads, |threads| self.find_finishing_rows(threads))
    }

    fn find_finishing_rows(&self, threads: Threads) -> Result<Bits, Shortage> {
        let whole = self.whole();
        let ends_in_padding = Bits::from_fn(threads, whole.len(), |row| {
            whole.target(row) == whole.no_edge()
        })?;
        // Padding sorts first. So if padding ever follows a context, it does in the context's first
        // row, and that is the row which a target names.
        Bits::from_fn(threads, whole.len(), |row| {
            ends_in_padding.contains(whole.target(row))
        })
    }

    /// Builds all that would be built on first use.
    pub(crate) fn prepare(&self, threads: Threads, table: &Table) -> Result<(), Shortage> {
        self.favourites(threads, table)?;
        self.finishing_rows(threads)?;

        let floors_with_tables = self.rungs.iter().flat_map(|rung| {
            (0..rung.floors_with_tables()).map(move |floor_index| (rung, floor_index))
        });
        threads.for_each(floors_with_tables, |(rung, floor_index)| {
            // A table that does not fit is left to the first query that needs it.
            _ = rung.walk_table(table, floor_index);
        });
        Ok(())
    }

    pub(crate) fn memory_usage(&self) -> usize {
        self.contexts.memory_usage()
            + self.rungs.iter().map(Rung::memory_usage).sum::<usize>()
            + self.finishing_rows.get().map_or(0, Bits::memory_usage)
            + self.favourites.get().map_or(0, heap_bytes)
    }

    /// Panics unless all that the searches rely on holds.
    #[cfg(test)]
    pub(crate) fn check(&self, table: &Table) {
        ladder::check(table, &self.rungs);
    }
}
