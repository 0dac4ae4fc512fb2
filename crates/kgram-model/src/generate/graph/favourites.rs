//! The most frequent edge out of each node.
//!
//! A greedy walk reads one small record for each token, and never looks at the table.

use super::subgraph::Subgraph;
use crate::counts::Table;
use crate::vocabulary::PADDING;

/// A node's most frequent edge in the whole graph, or the first of them if several tie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Favourite {
    /// The symbol that the edge adds.
    pub(crate) symbol: u32,
    /// A node, or the dead end.
    pub(crate) target: u32,
    /// The edge's count, or 0 if the node has no edge.
    pub(crate) count: u16,
    /// The greatest count among the node's other edges, or 0 if it has no other.
    pub(crate) runner_up: u16,
}

impl Favourite {
    /// Counts are cut off here to keep the record small, so this stands for any count from here up.
    pub(crate) const SATURATED: u16 = u16::MAX;

    /// The favourite of `node`. That may also be the dead end or a row that is no node, and neither
    /// has an edge.
    #[inline]
    pub(super) fn of(table: &Table, whole: &Subgraph, node: u32) -> Self {
        if node == whole.dead_end() || !whole.nodes().contains(node) {
            return Self::none(whole);
        }

        let mut best_edge = node;
        let mut best_count = 0;
        let mut runner_up = 0;
        for edge in whole.edges(node) {
            if whole.target(edge) == whole.no_edge() {
                continue;
            }
            // Of this edge and the best so far, the less frequent may be the runner-up.
            let count = table.count(edge);
            runner_up = runner_up.max(count.min(best_count));
            if count > best_count {
                best_edge = edge;
                best_count = count;
            }
        }

        if best_count == 0 {
            return Self::none(whole);
        }
        Self {
            symbol: table.last_symbol(best_edge),
            target: whole.target(best_edge),
            count: saturate(best_count),
            runner_up: saturate(runner_up),
        }
    }

    /// What stands in for a favourite where there is no edge.
    #[inline]
    fn none(whole: &Subgraph) -> Self {
        Self {
            symbol: PADDING,
            target: whole.dead_end(),
            count: 0,
            runner_up: 0,
        }
    }
}

#[inline]
fn saturate(count: u64) -> u16 {
    u16::try_from(count).unwrap_or(Favourite::SATURATED)
}
