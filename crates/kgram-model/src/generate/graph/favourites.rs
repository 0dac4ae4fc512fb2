use super::subgraph::Subgraph;
use crate::counts::Table;

/// A node's most frequent edge. Counts stop at the greatest `u16`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Favourite {
    pub(crate) symbol: u32,
    /// A node, or the dead end.
    pub(crate) target: u32,
    /// 0 if the node has no edge.
    pub(crate) count: u16,
    pub(crate) runner_up: u16,
}

impl Favourite {
    /// The first of the most frequent edges. A row that is no node has none.
    #[inline]
    pub(super) fn of(table: &Table, whole: &Subgraph, node: u32) -> Self {
        if node == whole.dead_end() || !whole.nodes().contains(node) {
            return Self {
                target: whole.dead_end(),
                ..Self::default()
            };
        }
        let (mut best, mut count, mut runner_up) = (node, 0, 0);
        for edge in whole
            .edges(node)
            .filter(|&edge| whole.target(edge) != whole.no_edge())
        {
            runner_up = table.count(edge).min(count).max(runner_up);
            if table.count(edge) > count {
                (best, count) = (edge, table.count(edge));
            }
        }
        let [count, runner_up] = [count, runner_up].map(|n| u16::try_from(n).unwrap_or(u16::MAX));
        let target = whole.target(best).min(whole.dead_end());
        Self {
            symbol: table.last_symbol(best),
            target,
            count,
            runner_up,
        }
    }
}
