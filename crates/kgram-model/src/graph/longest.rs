//! The longest walk from each node, over the edges that a floor keeps.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::counts::Table;
use crate::graph::ladder::Rung;

#[derive(Clone, Debug)]
pub(crate) struct Walks {
    /// For each node, and the dead end.
    starts: Vec<Start>,
    /// Their lengths up to 255. A search over floors reads these, which take an eighth of the cache.
    short_lens: Vec<u8>,
    /// In the order in which the search met their nodes, so that a walk mostly reads straight on.
    hops: Vec<Hop>,
}

#[derive(Clone, Copy, Debug)]
struct Start {
    /// The walk's number of edges, or [`ENDLESS`] if it reaches a cycle.
    len: u32,
    hop: u32,
}

/// A token, and where to go on.
#[derive(Clone, Copy, Debug, Default)]
struct Hop {
    symbol: u32,
    next: u32,
}

impl Walks {
    /// The length of the longest walk from a target.
    #[inline]
    pub(crate) fn len(&self, target: u32) -> u32 {
        self.starts[target as usize].len
    }

    /// The length of the longest walk from `node`, or `most` if that is less.
    #[inline]
    pub(crate) fn len_up_to(&self, node: u32, most: u32) -> u32 {
        most.min(if most <= u8::MAX.into() {
            self.short_lens[node as usize].into()
        } else {
            self.len(node)
        })
    }

    /// The first `len` tokens of the longest walk from `node`, which has that many.
    #[inline]
    pub(crate) fn symbols(&self, node: u32, len: u32) -> impl Iterator<Item = u32> {
        let mut hop = Hop { symbol: 0, next: self.starts[node as usize].hop };
        (0..len).map(move |_| {
            hop = self.hops[hop.next as usize];
            hop.symbol
        })
    }
}

const ENDLESS: u32 = u32::MAX - 1;
const UNSEEN: u32 = u32::MAX;

/// A distinct count, and its walks once they were asked for.
#[derive(Clone, Debug)]
pub(crate) struct Floor {
    pub(crate) count: u64,
    walks: OnceLock<Walks>,
}

/// How many more walks may be kept.
///
/// For a corpus, those of all floors take room in proportion to its length. An imported table can
/// have as many floors as rows, so beyond this allowance walks are worked out again each time.
#[derive(Debug)]
pub(crate) struct Allowance(AtomicU64);

impl Allowance {
    pub(crate) fn new(rows: u32) -> Self {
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
    pub(crate) fn new(count: u64) -> Self {
        Self { count, walks: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn walks(
        &self,
        table: &Table,
        rung: &Rung,
        allowance: &Allowance,
    ) -> Cow<'_, Walks> {
        self.walks.get().map_or_else(|| self.work_out(table, rung, allowance), Cow::Borrowed)
    }

    #[cold]
    fn work_out(&self, table: &Table, rung: &Rung, allowance: &Allowance) -> Cow<'_, Walks> {
        let keeps_all = self.count == rung.floors[0].count;
        let walks = || {
            longest_walks(table, rung, |edge| keeps_all || rung.count(table, edge) >= self.count)
        };
        if allowance.take(rung.len()) {
            Cow::Borrowed(self.walks.get_or_init(walks))
        } else {
            Cow::Owned(walks())
        }
    }
}

/// For each node and the dead end, its longest walk over the edges that `keeps` lets through. Among
/// equally long ones it takes that whose first edge is the most frequent.
///
/// This is a depth-first search in which a node counts as endless while it is open, because an edge
/// back to an open node closes a cycle.
#[inline(never)]
pub(crate) fn longest_walks(table: &Table, rung: &Rung, keeps: impl Fn(u32) -> bool) -> Walks {
    let mut starts = vec![Start { len: UNSEEN, hop: 0 }; rung.no_edge() as usize + 1];
    starts[rung.dead_end() as usize..].fill(Start { len: 0, hop: 0 });
    // An edge that is not kept is treated as one that adds no token.
    let targets: Vec<u32> = (0..rung.len())
        .map(|edge| if keeps(edge) { rung.target(edge) } else { rung.no_edge() })
        .collect();

    let (mut hops, mut open) = (Vec::with_capacity(rung.nodes.len()), Vec::new());
    for root in rung.nodes.iter() {
        // The node, and its first edge that has not been followed.
        let mut visit = (starts[root as usize].len == UNSEEN).then_some((root, root));
        while let Some((node, resume)) = visit {
            if starts[node as usize].len == UNSEEN {
                starts[node as usize] = Start { len: ENDLESS, hop: hops.len() as u32 };
                hops.push(Hop::default());
            }
            let (end, after) =
                (rung.nodes.after(resume), |edge: u32| starts[targets[edge as usize] as usize]);
            if let Some(edge) = (resume..end).find(|&edge| after(edge).len == UNSEEN) {
                open.push((node, edge));
                visit = Some((targets[edge as usize], targets[edge as usize]));
                continue;
            }
            let (mut longest, mut best) = (0, node);
            for edge in (node..end).filter(|&edge| targets[edge as usize] != rung.no_edge()) {
                let len = ENDLESS.min(after(edge).len + 1);
                if len > longest
                    || len == longest && rung.count(table, edge) > rung.count(table, best)
                {
                    (longest, best) = (len, edge);
                }
            }
            hops[starts[node as usize].hop as usize] =
                Hop { symbol: rung.symbol(table, best), next: after(best).hop };
            starts[node as usize].len = longest;
            visit = open.pop();
        }
    }
    let short_lens = starts.iter().map(|start| start.len.min(u8::MAX.into()) as u8).collect();
    Walks { starts, short_lens, hops }
}
