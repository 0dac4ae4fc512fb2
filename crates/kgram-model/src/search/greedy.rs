//! A short cut at the lowest floor, which keeps every edge and so has the dearest table of walks.
//!
//! Taking the most frequent edge each time nearly always gets far enough there.

use super::graph::Rung;
use super::longest::Hop;
use super::opening::Opening;
use super::{Search, Text};
use crate::table::Table;
use crate::threads::{GRAIN, for_each_part};
use crate::vocabulary::PADDING;

impl Search<'_> {
    /// The longest text that the rules allow after `opening`, over all edges, if greed finds it.
    #[inline]
    pub(super) fn greedy_text(&self, quality: u64, opening: &Opening) -> Option<Text> {
        let whole = self.graph.whole();
        let favourites = self.graph.favourites.get_or_init(|| favourites(self.table, whole));
        let (mut text, mut node, mut had_choice) =
            (self.text_from(opening, quality), opening.node, false);
        for _ in self.opening_len()..self.rules.longest {
            let Some(hop) = favourites.get(node as usize).filter(|hop| hop.symbol != PADDING)
            else {
                return (!had_choice).then_some(text);
            };
            had_choice |= !whole.nodes.contains(node + 1);
            text.symbols.push(hop.symbol);
            node = hop.next;
        }
        Some(text)
    }
}

/// For each node, its most frequent edge, or padding if it has none.
fn favourites(table: &Table, whole: &Rung) -> Vec<Hop> {
    let mut hops = vec![Hop::default(); whole.len() as usize];
    for_each_part(&mut hops, GRAIN, &|first, hops| {
        for (hop, node) in
            hops.iter_mut().zip(first as u32..).filter(|&(_, node)| whole.nodes.contains(node))
        {
            let merit = |&edge: &u32| (whole.target(edge) != whole.no_edge(), table.count(edge));
            let edge = whole.edges(node).rev().max_by_key(merit).unwrap_or(node);
            *hop = Hop { symbol: table.last_symbol(edge), next: whole.target(edge) };
        }
    });
    hops
}
