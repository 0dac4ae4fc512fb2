//! The longest walk from each node, over the edges that a floor keeps.

use super::subgraph::Subgraph;
use crate::counts::Table;
use crate::machine::heap_bytes;

/// The length of a walk that reaches a cycle.
pub(super) const ENDLESS: u32 = u32::MAX - 1;
const UNSEEN: u32 = u32::MAX;

#[derive(Debug)]
pub(crate) struct Walks {
    /// For each node, and the dead end.
    starts: Vec<Start>,
    /// In the order in which the search met their nodes, so that a walk mostly reads straight on.
    hops: Vec<Hop>,
}

#[derive(Clone, Copy, Debug)]
struct Start {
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
    /// Among equally long walks it takes that whose first edge is the most frequent.
    ///
    /// This is a depth-first search in which a node counts as endless while it is open, because an
    /// edge back to an open node closes a cycle.
    #[inline(never)]
    pub(crate) fn new(table: &Table, graph: &Subgraph, keeps: impl Fn(u32) -> bool) -> Self {
        let mut starts = vec![
            Start {
                len: UNSEEN,
                hop: 0
            };
            graph.no_edge() as usize + 1
        ];
        starts[graph.dead_end() as usize..].fill(Start { len: 0, hop: 0 });
        // An edge that is not kept is treated as one that adds no token.
        let targets: Vec<u32> = (0..graph.len())
            .map(|edge| {
                if keeps(edge) {
                    graph.target(edge)
                } else {
                    graph.no_edge()
                }
            })
            .collect();

        let (mut hops, mut open) = (Vec::with_capacity(graph.nodes().len()), Vec::new());
        for root in graph.nodes().iter() {
            // The node, and its first edge that has not been followed.
            let mut visit = (starts[root as usize].len == UNSEEN).then_some((root, root));
            while let Some((node, resume)) = visit {
                if starts[node as usize].len == UNSEEN {
                    starts[node as usize] = Start {
                        len: ENDLESS,
                        hop: hops.len() as u32,
                    };
                    hops.push(Hop::default());
                }
                let end = graph.nodes().after(resume);
                let after = |edge: u32| starts[targets[edge as usize] as usize];
                if let Some(edge) = (resume..end).find(|&edge| after(edge).len == UNSEEN) {
                    open.push((node, edge));
                    visit = Some((targets[edge as usize], targets[edge as usize]));
                    continue;
                }
                let (mut longest, mut best) = (0, node);
                for edge in (node..end).filter(|&edge| targets[edge as usize] != graph.no_edge()) {
                    let len = ENDLESS.min(after(edge).len + 1);
                    if len > longest
                        || len == longest && graph.count(table, edge) > graph.count(table, best)
                    {
                        (longest, best) = (len, edge);
                    }
                }
                hops[starts[node as usize].hop as usize] = Hop {
                    symbol: graph.symbol(table, best),
                    next: after(best).hop,
                };
                starts[node as usize].len = longest;
                visit = open.pop();
            }
        }
        Self { starts, hops }
    }

    /// The number of edges in the longest walk from a target.
    #[inline]
    pub(crate) fn len(&self, target: u32) -> u32 {
        self.starts[target as usize].len
    }

    /// The tokens of the longest walk from `node`, as far as that goes.
    #[inline]
    pub(crate) fn symbols(&self, node: u32) -> impl Iterator<Item = u32> {
        let mut hop = Hop {
            symbol: 0,
            next: self.starts[node as usize].hop,
        };
        std::iter::repeat_with(move || {
            hop = self.hops[hop.next as usize];
            hop.symbol
        })
    }

    pub(super) fn memory_usage(&self) -> usize {
        heap_bytes(&self.starts) + heap_bytes(&self.hops)
    }
}
