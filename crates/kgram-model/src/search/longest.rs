//! The longest walk from each node, over the edges that a floor keeps.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::graph::Rung;
use crate::table::Table;

#[derive(Clone, Copy, Debug)]
pub(super) struct Walk {
    /// Its number of edges, or [`ENDLESS`] if it reaches a cycle.
    pub(super) len: u32,
    pub(super) first_edge: u32,
}

const ENDLESS: u32 = u32::MAX - 1;
const UNSEEN: u32 = u32::MAX;

/// A distinct count, and its walks once they were asked for.
#[derive(Clone, Debug)]
pub(super) struct Floor {
    pub(super) count: u64,
    walks: OnceLock<Vec<Walk>>,
}

/// How many more walks may be kept.
///
/// For a corpus, those of all floors take room in proportion to its length. An imported table can
/// have as many floors as rows, so beyond this allowance walks are worked out again each time.
#[derive(Debug)]
pub(super) struct Allowance(AtomicU64);

impl Allowance {
    pub(super) fn new(rows: u32) -> Self {
        Self(AtomicU64::new(4 * u64::from(rows) + (1 << 22)))
    }

    fn take(&self, walks: u32) -> bool {
        self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(walks.into())).is_ok()
    }
}

impl Clone for Allowance {
    fn clone(&self) -> Self {
        Self(AtomicU64::new(self.0.load(Relaxed)))
    }
}

impl Floor {
    pub(super) fn new(count: u64) -> Self {
        Self { count, walks: OnceLock::new() }
    }

    #[inline]
    pub(super) fn walks(
        &self,
        table: &Table,
        rung: &Rung,
        allowance: &Allowance,
    ) -> Cow<'_, [Walk]> {
        let work_out = || {
            let keeps_all = self.count == rung.floors[0].count;
            longest_walks(table, rung, |row| keeps_all || table.count(row) >= self.count)
        };
        match self.walks.get() {
            Some(walks) => Cow::Borrowed(walks),
            None if allowance.take(rung.len()) => Cow::Borrowed(self.walks.get_or_init(work_out)),
            None => Cow::Owned(work_out()),
        }
    }
}

/// For each node and the dead end, its longest walk over the rows that `keeps` lets through. Among
/// equally long ones it takes that whose first edge is the most frequent.
///
/// This is a depth-first search in which a node counts as endless while it is open, because an edge
/// back to an open node closes a cycle.
#[inline(never)]
pub(super) fn longest_walks(table: &Table, rung: &Rung, keeps: impl Fn(u32) -> bool) -> Vec<Walk> {
    let mut walks = vec![Walk { len: UNSEEN, first_edge: 0 }; rung.len() as usize + 1];
    walks[rung.dead_end() as usize].len = 0;
    let is_kept = |&edge: &u32| rung.target(edge) != rung.no_edge() && keeps(rung.row(edge));
    let mut open = Vec::new();
    for root in rung.nodes.iter() {
        open.extend((walks[root as usize].len == UNSEEN).then_some(root));
        while let Some(&node) = open.last() {
            // While a node is open, `first_edge` says how far its edges have been followed.
            if walks[node as usize].len == UNSEEN {
                walks[node as usize] = Walk { len: ENDLESS, first_edge: node };
            }
            let resume = walks[node as usize].first_edge;
            let edges = resume..rung.nodes.after(resume);
            let is_unseen = |&edge: &u32| walks[rung.target(edge) as usize].len == UNSEEN;
            if let Some(edge) = edges.clone().filter(is_kept).find(is_unseen) {
                walks[node as usize].first_edge = edge;
                open.push(rung.target(edge));
                continue;
            }
            let mut best = Walk { len: 0, first_edge: node };
            for edge in (node..edges.end).filter(is_kept) {
                let len = ENDLESS.min(walks[rung.target(edge) as usize].len + 1);
                let count = |edge| table.count(rung.row(edge));
                if len > best.len || len == best.len && count(edge) > count(best.first_edge) {
                    best = Walk { len, first_edge: edge };
                }
            }
            walks[node as usize] = best;
            open.pop();
        }
    }
    walks
}
