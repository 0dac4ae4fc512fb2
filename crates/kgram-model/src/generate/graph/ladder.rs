//! A ladder of ever smaller parts of the graph.
//!
//! A *floor* is a count, and keeps the edges of at least that count. Only the counts that occur
//! need to be floors. The lowest *rung* is the whole graph. The next begins at the first floor that
//! keeps at most half as many edges, and so on. A rung serves all floors up to the next rung, and
//! each of them keeps over half as many edges as its first. So work at a floor is in proportion to
//! the edges that it keeps, and all higher rungs together are no larger than the whole graph.

use std::sync::Arc;

use super::nearby::NearbyWalks;
use super::subgraph::Subgraph;
use super::walks::WalkTable;
use super::walks_at_floor::WalksAtFloor;
use crate::counts::Table;
use crate::machine::{Lazy, Threads, heap_bytes};
use crate::memory::{self, Purpose, Shortage};

/// However small the table is, the walk tables of a rung's higher floors may cover this many edges
/// in all.
const LEAST_ROOM_FOR_WALK_TABLES: usize = 1 << 18;

/// Counts below this are tallied in an array. Nearly all are, so few have to be sorted.
const SMALL_COUNTS: usize = 256;

/// One subgraph of the ladder, with the floors that it serves.
#[derive(Debug)]
pub(crate) struct Rung {
    subgraph: Subgraph,
    /// The distinct counts that this rung has and the next lacks, in ascending order.
    floors: Vec<u64>,
    /// The longest walks at each floor, found on first use. Where there is no room for all, only
    /// the first floor has a place here.
    walk_tables: Vec<Lazy<Arc<WalkTable>>>,
}

/// A count, and how many edges have it.
pub(super) struct CountTally {
    count: u64,
    edges: usize,
}

/// Tallies the counts of the rows without padding, in ascending order of count.
pub(super) fn tally_counts(table: &Table) -> Result<Vec<CountTally>, Shortage> {
    let mut edges_of_small_count = [0; SMALL_COUNTS];
    let mut large_counts = Vec::new();
    for row in table.rows_from_tokens() {
        if !table.has_no_padding(row) {
            continue;
        }
        let count = table.count(row);
        if count < SMALL_COUNTS as u64 {
            edges_of_small_count[count as usize] += 1;
        } else {
            memory::push(&mut large_counts, count, Purpose::Index)?;
        }
    }

    let mut tallies = Vec::new();
    for (count, edges) in (0..).zip(edges_of_small_count) {
        if edges > 0 {
            tallies.push(CountTally { count, edges });
        }
    }
    large_counts.sort_unstable();
    for equal_counts in large_counts.chunk_by(|a, b| a == b) {
        let tally = CountTally {
            count: equal_counts[0],
            edges: equal_counts.len(),
        };
        memory::push(&mut tallies, tally, Purpose::Index)?;
    }
    Ok(tallies)
}

/// Builds the rungs, from the whole graph up. There is always at least that one.
pub(super) fn build(
    table: &Table,
    whole: Subgraph,
    tallies: &[CountTally],
) -> Result<Vec<Rung>, Shortage> {
    let mut rungs = Vec::new();
    let mut edges_at_floor: usize = tallies.iter().map(|tally| tally.edges).sum();

    // These three describe the rung that is still gathering its floors.
    let mut subgraph = whole;
    let mut floors = Vec::new();
    let mut edges_of_rung = edges_at_floor;

    for tally in tallies {
        if edges_at_floor <= edges_of_rung / 2 {
            let smaller = subgraph.above(table, tally.count)?;
            rungs.push(Rung::new(table, subgraph, floors));
            subgraph = smaller;
            floors = Vec::new();
            edges_of_rung = edges_at_floor;
        }
        memory::push(&mut floors, tally.count, Purpose::Index)?;
        edges_at_floor -= tally.edges;
    }
    rungs.push(Rung::new(table, subgraph, floors));
    Ok(rungs)
}

impl Rung {
    fn new(table: &Table, subgraph: Subgraph, floors: Vec<u64>) -> Self {
        // A walk table is as large as the rung. Text has few floors to a rung, but in an imported
        // table nearly every edge can be a floor of its own, and tables for all would take
        // quadratic space.
        let higher_floors = floors.len().saturating_sub(1);
        let needed = higher_floors.saturating_mul(subgraph.len() as usize);
        let room = LEAST_ROOM_FOR_WALK_TABLES.max(table.len() as usize / 2);
        let floors_with_tables = if needed <= room { floors.len() } else { 1 };
        Self {
            subgraph,
            floors,
            walk_tables: (0..floors_with_tables).map(|_| Lazy::new()).collect(),
        }
    }

    #[inline]
    pub(crate) fn subgraph(&self) -> &Subgraph {
        &self.subgraph
    }

    /// The floors that it serves, in ascending order.
    #[inline]
    pub(crate) fn floors(&self) -> &[u64] {
        &self.floors
    }

    /// The index of its first floor that is at least `count`, or the number of its floors.
    #[inline]
    pub(crate) fn first_floor_from(&self, count: u64) -> usize {
        self.floors.partition_point(|&floor| floor < count)
    }

    /// The number of floors, from the first on, that keep a walk table.
    pub(super) fn floors_with_tables(&self) -> usize {
        self.walk_tables.len()
    }

    /// The longest walks at one of its floors: from that floor's table if it keeps one, and
    /// otherwise by a search.
    #[inline]
    pub(crate) fn walks_at<'a>(
        &'a self,
        table: &'a Table,
        floor_index: usize,
    ) -> Result<WalksAtFloor<'a>, Shortage> {
        if let Some(walks) = self.walk_table(table, floor_index)? {
            return Ok(WalksAtFloor::Table(walks));
        }
        let floor = self.floors[floor_index];
        Ok(WalksAtFloor::Nearby(NearbyWalks::new(
            table,
            &self.subgraph,
            floor,
        )))
    }

    /// The table of the longest walks at one of its floors, if that floor keeps one.
    #[inline]
    pub(crate) fn walk_table(
        &self,
        table: &Table,
        floor_index: usize,
    ) -> Result<Option<&Arc<WalkTable>>, Shortage> {
        let Some(place) = self.walk_tables.get(floor_index) else {
            return Ok(None);
        };
        let build = |_| self.find_walks(table, floor_index).map(Arc::new);
        place.get_or_try(Threads::Caller, build).map(Some)
    }

    fn find_walks(&self, table: &Table, floor_index: usize) -> Result<WalkTable, Shortage> {
        let floor = self.floors[floor_index];
        // The first floor keeps all of the rung, so no count has to be read for it.
        WalkTable::new(table, &self.subgraph, |edge| {
            floor_index == 0 || self.subgraph.count(table, edge) >= floor
        })
    }

    pub(super) fn memory_usage(&self) -> usize {
        let built_tables = self.walk_tables.iter().filter_map(Lazy::get);
        let in_tables: usize = built_tables.map(|walks| walks.memory_usage()).sum();
        self.subgraph.memory_usage()
            + heap_bytes(&self.floors)
            + heap_bytes(&self.walk_tables)
            + in_tables
    }
}

/// Panics unless each count is a floor of one rung, each rung has just the edges of its first
/// floor, and each node knows its number on the next rung.
#[cfg(test)]
pub(super) fn check(table: &Table, rungs: &[Rung]) {
    let whole_rows = (0..table.len()).filter(|&row| table.has_no_padding(row));
    let counts: std::collections::BTreeSet<u64> =
        whole_rows.clone().map(|row| table.count(row)).collect();
    assert!(rungs.iter().flat_map(Rung::floors).eq(&counts));
    assert_eq!(rungs[0].subgraph.len(), table.len());
    for rung in rungs {
        rung.subgraph.check(table);
    }

    for pair in rungs.windows(2) {
        let below = &pair[0].subgraph;
        let above = &pair[1].subgraph;
        let floor = pair[1].floors[0];
        let rows_above: Vec<u32> = (0..above.len()).map(|edge| above.row(edge)).collect();
        let kept_rows = whole_rows.clone().filter(|&row| table.count(row) >= floor);
        assert!(kept_rows.eq(rows_above.iter().copied()));
        assert!(2 * above.len() <= below.len());

        for node in below.nodes().iter().filter(|&node| node < below.dead_end()) {
            let mut rows = below.edges(node).map(|edge| below.row(edge));
            let first_kept = rows.find_map(|row| rows_above.binary_search(&row).ok());
            assert_eq!(below.node_above(node), first_kept.map(|edge| edge as u32));
        }
    }
}
