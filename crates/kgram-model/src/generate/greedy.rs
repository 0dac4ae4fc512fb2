//! A short cut that takes the most frequent edge each time, and often knows that none is better.
//!
//! A better walk has to leave this one before its weakest edge, by an edge that is more frequent
//! than that. So there is none unless some runner-up on the way is that frequent.

use super::query::{Search, Text};
use crate::machine::{Threads, prefetch};

pub(super) enum Greed {
    /// The text is the best.
    Best,
    /// No text of its quality is longer, so only a higher quality beats it.
    Longest,
    Impossible,
    Unsure,
}

/// Goes on from the opening in `text`, under rules that concern only length and floor.
#[inline]
pub(super) fn walk_greedily(search: &Search, mut node: u32, text: &mut Text) -> Greed {
    let favourites = search.graph.favourites(Threads::Caller, search.table);
    let mut edges = std::iter::repeat_with(|| {
        let favourite = favourites[node as usize];
        node = favourite.target;
        favourite
    });
    let (shortest, longest) = (search.shortest_walk(), search.rules.longest());

    // The rivals are the most frequent runner-up so far, and that before the weakest edge.
    let (mut quality, mut rival, mut early_rival) = (u16::MAX, 0, 0);
    for (_, edge) in (search.opening_len()..shortest).zip(&mut edges) {
        if edge.count == 0 {
            return if rival == 0 {
                Greed::Impossible
            } else {
                Greed::Unsure
            };
        }
        early_rival = if edge.count < quality {
            rival
        } else {
            early_rival
        };
        (quality, rival) = (quality.min(edge.count), rival.max(edge.runner_up));
        text.symbols.push(edge.symbol);
    }
    if quality == super::graph::Favourite::SATURATED {
        return Greed::Unsure;
    }
    for (_, edge) in (shortest..longest).zip(edges) {
        if edge.count < quality {
            if rival >= quality {
                return Greed::Unsure;
            }
            break;
        }
        rival = rival.max(edge.runner_up);
        text.symbols.push(edge.symbol);
    }
    text.quality = quality.into();
    if early_rival > quality {
        Greed::Longest
    } else {
        Greed::Best
    }
}

/// Brings the first edges of these searches' greedy walks into the cache, a step of each in turn.
pub(crate) fn prefetch_walks<'a>(searches: impl Iterator<Item = Search<'a>>) {
    const STEPS: u32 = 32;
    let walk = |Search {
                    table,
                    graph,
                    rules,
                    start,
                }: Search<'a>| {
        let is_greedy = rules.are_plain() && start.used == table.k();
        let favourites = is_greedy.then(|| graph.favourites(Threads::Caller, table))?;
        Some((
            favourites,
            start.phrase.start as usize,
            rules.longest().clamp(1, STEPS),
        ))
    };
    let mut walks: Vec<_> = searches.filter_map(walk).collect();
    while !walks.is_empty() {
        let mut kept = 0;
        for at in 0..walks.len() {
            let (favourites, node, steps) = walks[at];
            let next = favourites[node].target as usize;
            prefetch(favourites, next);
            walks[kept] = (favourites, next, steps - 1);
            kept += usize::from(steps > 2);
        }
        walks.truncate(kept);
    }
}
