use super::favourites::Favourite;
use super::ladder::{self, Rung};
use super::subgraph::Subgraph;
use crate::counts::{PhraseRows, RowIndex, Table, with_key};
use crate::machine::{Bits, Lazy, Threads, heap_bytes, prefetch};
use crate::vocabulary::{PADDING, SymbolLists};

#[derive(Debug)]
pub(crate) struct Graph {
    contexts: RowIndex,
    /// The first has every row of the table as an edge.
    rungs: Vec<Rung>,
    /// The rows whose last k tokens end a document.
    finishing: Lazy<Bits>,
    /// For each row, and the dead end.
    favourites: Lazy<Vec<Favourite>>,
}

impl Graph {
    pub(crate) fn new(threads: Threads, table: &Table) -> Self {
        let nodes = Bits::from_fn(threads, table.len(), |row| table.begins_context(row));
        let (contexts, counts) = threads.join(
            || RowIndex::of_contexts(threads, table, &nodes),
            || ladder::distinct_counts(table),
        );
        let (dead_end, no_edge) = (table.len(), table.len() + 1);
        let targets = contexts.link(threads, table, |row, next| match table.last_symbol(row) {
            PADDING => no_edge,
            _ => next.unwrap_or(dead_end),
        });
        let rungs = Rung::ladder(table, Subgraph::whole(nodes, targets), &counts);
        Self {
            contexts,
            rungs,
            finishing: Lazy::new(),
            favourites: Lazy::new(),
        }
    }

    #[inline]
    pub(crate) fn rungs(&self) -> &[Rung] {
        &self.rungs
    }

    #[inline]
    pub(crate) fn whole(&self) -> &Subgraph {
        self.rungs[0].subgraph()
    }

    /// As [`Table::find`], but by hash for k symbols.
    #[inline]
    pub(crate) fn find(&self, table: &Table, symbols: &[u32]) -> Option<PhraseRows> {
        with_key!(table.packing(), K => {
            let phrase = table.packing().pack::<K>(symbols.iter().copied());
            if !self.contexts.covers(&phrase) {
                return table.find(symbols.iter().copied());
            }
            self.context(self.contexts.find(table, phrase.key.as_ref())?, phrase.len)
        })
    }

    /// As [`Self::find`] for each. `take` is given its index too.
    pub(crate) fn find_each(
        &self,
        table: &Table,
        phrases: &SymbolLists,
        mut take: impl FnMut(usize, Option<PhraseRows>),
    ) {
        let prefetch_end = |row: u32| prefetch(self.whole().nodes().blocks(), row as usize / 64);
        with_key!(table.packing(), K => {
            let packed = phrases.iter().map(|symbols| table.packing().pack::<K>(symbols));
            let found = self.contexts.find_each(table, packed, prefetch_end);
            found.enumerate().for_each(|(at, (packed, row))| match self.contexts.covers(&packed) {
                true => take(at, row.and_then(|row| self.context(row, packed.len))),
                false => take(at, table.find(phrases.get(at).iter().copied())),
            });
        })
    }

    /// The rows of a target in the whole graph, if it is a node.
    #[inline]
    pub(crate) fn context(&self, target: u32, k: usize) -> Option<PhraseRows> {
        let whole = self.whole();
        let rows = (target < whole.dead_end()).then(|| whole.edges(target))?;
        Some(PhraseRows {
            start: rows.start,
            end: rows.end,
            len: k,
        })
    }

    #[inline]
    pub(crate) fn favourites(&self, threads: Threads, table: &Table) -> &[Favourite] {
        self.favourites.get_or_build(threads, |threads| {
            let of = |row| Favourite::of(table, self.whole(), row as u32);
            threads.collect(table.len() as usize + 1, of)
        })
    }

    /// The rows whose last k tokens end a document.
    #[inline]
    pub(crate) fn finishing(&self, threads: Threads) -> &Bits {
        self.finishing.get_or_build(threads, |threads| {
            let whole = self.whole();
            // Padding sorts first, so a context that ends a document says so in its first row.
            let last = Bits::from_fn(threads, whole.len(), |row| {
                whole.target(row) == whole.no_edge()
            });
            Bits::from_fn(threads, whole.len(), |row| last.contains(whole.target(row)))
        })
    }

    pub(crate) fn prepare(&self, threads: Threads, table: &Table) {
        self.favourites(threads, table);
        self.finishing(threads);
        let floors = self
            .rungs
            .iter()
            .flat_map(|rung| (0..rung.floors_with_walks()).map(move |at| (rung, at)));
        threads.for_each(floors, |(rung, at)| _ = rung.walks(table, at));
    }

    pub(crate) fn memory_usage(&self) -> usize {
        self.contexts.memory_usage()
            + self.rungs.iter().map(Rung::memory_usage).sum::<usize>()
            + self.finishing.get().map_or(0, Bits::memory_usage)
            + self.favourites.get().map_or(0, heap_bytes)
    }

    /// Panics unless each rung has just the edges of its floors, and the way up to the next.
    #[cfg(test)]
    pub(crate) fn check(&self, table: &Table) {
        let whole_rows = || (0..table.len()).filter(|&row| table.is_whole(row));
        let counts =
            std::collections::BTreeSet::from_iter(whole_rows().map(|row| table.count(row)));
        assert!(self.rungs.iter().flat_map(Rung::floors).eq(&counts));
        assert_eq!(self.whole().len(), table.len());
        self.rungs
            .iter()
            .for_each(|rung| rung.subgraph().check(table));
        for (below, rung) in self.rungs.iter().map(Rung::subgraph).zip(&self.rungs[1..]) {
            let (above, floor) = (rung.subgraph(), rung.floors()[0]);
            let kept = whole_rows().filter(|&row| table.count(row) >= floor);
            assert!(kept.eq((0..above.len()).map(|edge| above.row(edge))));
            assert!(2 * above.len() <= below.len());
            for node in below.nodes().iter().filter(|&node| node < below.dead_end()) {
                let has_row = |edge| (0..above.len()).find(|&up| above.row(up) == below.row(edge));
                assert_eq!(below.node_above(node), below.edges(node).find_map(has_row));
            }
        }
    }
}
