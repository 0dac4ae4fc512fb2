//! A short cut that takes the most frequent edge each time, and often knows that none is better.
//!
//! A better walk has to leave this one before its weakest edge, by an edge that is more frequent
//! than that. So there is none unless some runner-up on the way is that frequent.

use std::hint::black_box;

use super::graph::Rung;
use super::opening::Opening;
use super::{Search, Text};
use crate::table::Table;
use crate::threads::{GRAIN, for_each_part};

/// A node's most frequent edge. Counts stop at the greatest `u16`.
#[derive(Clone, Copy, Debug, Default)]
struct Favourite {
    symbol: u32,
    /// The favourite of the node that it leads to.
    next: u32,
    /// 0 if the node has no edge.
    count: u16,
    runner_up: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Favourites {
    /// For each node, where its favourite is.
    places: Vec<u32>,
    /// Mostly in the order in which they are taken, so that a walk reads straight on.
    trails: Vec<Favourite>,
}

pub(super) enum Greed {
    /// The text is the best.
    Best,
    /// The text has the greatest length, so only a higher quality beats it.
    Full,
    Impossible,
    Unsure,
}

impl Search<'_> {
    /// Goes on from `opening`, which `text` holds, under rules that concern only length and floor.
    #[inline]
    pub(super) fn walk_greedily(&self, opening: &Opening, text: &mut Text) -> Greed {
        let Favourites { places, trails } =
            self.graph.favourites.get_or_init(|| Favourites::new(self.table, self.graph.whole()));
        let (shortest, longest) = (self.shortest_walk(), self.rules.longest);
        let mut place = places[opening.node as usize];
        black_box(trails.get(place as usize + 4).map(|later| later.runner_up));

        // The most frequent runner-up so far, and before the weakest edge.
        let (mut quality, mut rival, mut early_rival) = (u16::MAX, 0, 0);
        for _ in self.opening_len()..shortest {
            let edge = trails[place as usize];
            if edge.count == 0 {
                return if rival == 0 { Greed::Impossible } else { Greed::Unsure };
            }
            early_rival = if edge.count < quality { rival } else { early_rival };
            (quality, rival) = (quality.min(edge.count), rival.max(edge.runner_up));
            text.symbols.push(edge.symbol);
            place = edge.next;
        }
        text.quality = quality.into();
        let mut is_longest = true;
        for _ in shortest..longest {
            let edge = trails[place as usize];
            if edge.count < quality {
                is_longest = rival < quality;
                break;
            }
            rival = rival.max(edge.runner_up);
            text.symbols.push(edge.symbol);
            place = edge.next;
        }
        match () {
            () if quality == u16::MAX || !is_longest => Greed::Unsure,
            () if early_rival > quality => Greed::Full,
            () => Greed::Best,
        }
    }
}

impl Favourites {
    /// How many trails are laid side by side, so that their cache misses overlap.
    const LANES: usize = 16;

    fn new(table: &Table, whole: &Rung) -> Self {
        const UNPLACED: u32 = u32::MAX;
        // Here `next` is still a node. The dead end is one too.
        let mut by_node = vec![Favourite::default(); whole.dead_end() as usize + 1];
        for_each_part(&mut by_node[..whole.len() as usize], GRAIN, &|first, favourites| {
            for (slot, node) in favourites.iter_mut().zip(first as u32..) {
                if whole.nodes.contains(node) {
                    *slot = favourite(table, whole, node);
                }
            }
        });

        let lane_len = whole.nodes.len().div_ceil(Self::LANES);
        let mut trails = vec![Favourite::default(); lane_len * Self::LANES];
        let mut places = vec![UNPLACED; by_node.len()];
        let (mut roots, mut heads) = (whole.nodes.iter(), [whole.dead_end(); Self::LANES]);
        'laying: for step in 0..lane_len {
            let fetched = |&head: &u32| places[head as usize] | by_node[head as usize].next;
            black_box(heads.iter().map(fetched).fold(0, |any, bits| any | bits));
            for (head, place) in heads.iter_mut().zip((step..).step_by(lane_len)) {
                let is_unplaced = |&node: &u32| places[node as usize] == UNPLACED;
                let Some(node) =
                    Some(*head).filter(is_unplaced).or_else(|| roots.find(is_unplaced))
                else {
                    break 'laying;
                };
                places[node as usize] = place as u32;
                trails[place] = by_node[node as usize];
                *head = trails[place].next;
            }
        }
        drop(by_node);
        for_each_part(&mut trails, GRAIN, &|_, favourites| {
            favourites.iter_mut().for_each(|edge| edge.next = places[edge.next as usize]);
        });
        Self { places, trails }
    }

    /// Brings the start of a walk from `node` into the cache.
    #[inline]
    pub(super) fn fetch(&self, node: u32) {
        black_box(self.places[node as usize]);
    }
}

/// The first of a node's most frequent edges.
#[inline]
fn favourite(table: &Table, whole: &Rung, node: u32) -> Favourite {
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
