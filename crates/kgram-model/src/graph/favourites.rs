//! Each node's most frequent edge, laid out so that following them mostly reads straight on.

use crate::counts::{RowIndex, Table};
use crate::graph::ladder::Rung;
use crate::machine::bits::Bits;
use crate::machine::prefetch::prefetch;
use crate::machine::threads::collect;

/// A node's most frequent edge. Counts stop at the greatest `u16`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Favourite {
    pub(crate) symbol: u32,
    /// The place of the next node's favourite.
    next: u32,
    /// 0 if the node has no edge.
    pub(crate) count: u16,
    pub(crate) runner_up: u16,
}

#[derive(Clone, Debug)]
pub(crate) struct Trails {
    favourites: Vec<Favourite>,
    /// For each node and the dead end, where its favourite is.
    places: Vec<u32>,
    /// The same for each slot of the index of contexts, to be read before the node is known.
    places_by_slot: Vec<u32>,
}

/// The trails of so many rows stay in the cache.
const CACHED: usize = 1 << 15;
/// How many trails are laid side by side, so that their cache misses overlap.
const LANES: usize = 16;

impl Trails {
    pub(crate) fn new(table: &Table, whole: &Rung, contexts: &RowIndex) -> Self {
        let by_node =
            collect(whole.dead_end() as usize + 1, 1, |node| favourite(table, whole, node as u32));
        let mut places = collect(by_node.len(), 1, |node| by_node[node].next);
        let order = lay_out(&whole.nodes, &mut places);
        let favourites = collect(order.len(), 1, |place| {
            order.get(place + 24).inspect(|&&node| prefetch(&by_node, node as usize));
            let favourite = by_node[order[place] as usize];
            Favourite { next: places[favourite.next as usize], ..favourite }
        });
        drop((by_node, order));
        let places_by_slot = contexts.notes(|node| places[node as usize]);
        Self { favourites, places, places_by_slot }
    }

    /// The favourites from `node` on, without end.
    #[inline]
    pub(crate) fn follow(&self, node: u32) -> impl Iterator<Item = Favourite> {
        let mut place = self.places[node as usize];
        std::iter::repeat_with(move || {
            let favourite = self.favourites[place as usize];
            place = favourite.next;
            favourite
        })
    }

    /// Brings into the cache the start of the trail from the context that has this hash.
    #[inline]
    pub(crate) fn prefetch(&self, contexts: &RowIndex, hash: u64) {
        if self.places.len() > CACHED
            && let Some((node, place)) = contexts.first_with_note(&self.places_by_slot, hash)
        {
            prefetch(&self.places, node as usize);
            prefetch(&self.favourites, place as usize);
            prefetch(&self.favourites, place as usize + 5);
        }
    }
}

/// The first of a node's most frequent edges. Its `next` is still a node.
#[inline]
fn favourite(table: &Table, whole: &Rung, node: u32) -> Favourite {
    if node == whole.dead_end() || !whole.nodes.contains(node) {
        return Favourite { next: whole.dead_end(), ..Favourite::default() };
    }
    let (mut best, mut count, mut runner_up) = (node, 0, 0);
    for edge in whole.edges(node).filter(|&edge| whole.target(edge) != whole.no_edge()) {
        runner_up = table.count(edge).min(count).max(runner_up);
        if table.count(edge) > count {
            (best, count) = (edge, table.count(edge));
        }
    }
    let [count, runner_up] = [count, runner_up].map(|n| u16::try_from(n).unwrap_or(u16::MAX));
    let next = whole.target(best).min(whole.dead_end());
    Favourite { symbol: table.last_symbol(best), next, count, runner_up }
}

/// Turns each node's next node into a place of its own, where possible just before that node's.
/// Returns the node at each place.
fn lay_out(nodes: &Bits, links: &mut [u32]) -> Vec<u32> {
    let lane_len = nodes.len().div_ceil(LANES) as u32;
    let (mut unplaced, mut roots) = (nodes.clone(), nodes.iter());
    let (mut heads, mut order) = ([0; LANES], vec![0; LANES * lane_len as usize]);
    for step in 0..lane_len {
        for (head, lane) in heads.iter_mut().zip(0..) {
            let Some(node) = [*head].into_iter().chain(&mut roots).find(|&n| unplaced.remove(n))
            else {
                return order;
            };
            *head = std::mem::replace(&mut links[node as usize], lane * lane_len + step);
            order[(lane * lane_len + step) as usize] = node;
            prefetch(links, *head as usize);
        }
    }
    order
}
