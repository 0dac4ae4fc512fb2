//! A short cut to the best text, for rules that concern only the length and the floor.
//!
//! The *greedy* walk takes the most frequent edge at each node. Let its quality be q, which is the
//! count of its weakest edge. A better walk has only edges of counts above q. It cannot come as far
//! as the node of that weakest edge, since no edge there is more frequent. So it has to leave the
//! greedy walk at an earlier node, by another edge whose count is above q. Each node's favourite
//! holds the count of its runner-up, and so the greedy walk sees by itself whether there is one.

use super::graph::Favourite;
use super::query::{GeneratedText, Query};
use crate::machine::{Threads, prefetch};
use crate::memory::Shortage;

/// The most edges of one walk that a batch prefetches. More would push other walks out of the
/// cache.
const MOST_PREFETCHED_EDGES: u32 = 32;

/// What a greedy walk has proved. It pays no heed to the floor that the rules ask for.
pub(super) enum GreedyVerdict {
    /// Its text is the best.
    Best,
    /// No text of the same quality is longer than its text, but one of a higher quality may exist.
    LongestOfItsQuality,
    /// No text is long enough.
    Impossible,
    /// Nothing is known, and the text means nothing.
    Unsure,
}

/// Appends the greedy walk from `node` to `text`, which has the opening, and sets its quality.
#[inline]
pub(super) fn walk_greedily(
    query: &Query,
    favourites: &[Favourite],
    mut node: u32,
    text: &mut GeneratedText,
) -> Result<GreedyVerdict, Shortage> {
    let shortest = query.shortest_with_walk();

    let mut quality = Favourite::SATURATED;
    // A rival is an edge that the walk has passed over. These are the greatest counts among all
    // rivals so far, and among those at the nodes before that of the weakest edge.
    let mut best_rival = 0;
    let mut best_rival_before_weakest = 0;

    // The edges up to the least length have to be taken, so they decide the quality.
    for _ in query.opening_len()..shortest {
        let edge = favourites[node as usize];
        if edge.count == 0 {
            // The walk is stuck. If it never had a choice, there is no other walk.
            return match best_rival {
                0 => Ok(GreedyVerdict::Impossible),
                _ => Ok(GreedyVerdict::Unsure),
            };
        }
        if edge.count < quality {
            quality = edge.count;
            best_rival_before_weakest = best_rival;
        }
        best_rival = best_rival.max(edge.runner_up);
        text.push(edge.symbol)?;
        node = edge.target;
    }
    if quality == Favourite::SATURATED {
        // Every count on the way was cut off, so the true quality is unknown.
        return Ok(GreedyVerdict::Unsure);
    }

    // Further edges are taken for as long as they do not lower the quality.
    for _ in shortest..query.rules.longest() {
        let edge = favourites[node as usize];
        if edge.count < quality {
            if best_rival >= quality {
                // A walk by that rival may have the same quality and get further.
                return Ok(GreedyVerdict::Unsure);
            }
            break;
        }
        best_rival = best_rival.max(edge.runner_up);
        text.push(edge.symbol)?;
        node = edge.target;
    }

    text.quality = quality.into();
    if best_rival_before_weakest > quality {
        Ok(GreedyVerdict::LongestOfItsQuality)
    } else {
        Ok(GreedyVerdict::Best)
    }
}

/// Brings into the cache what the greedy walks of these queries will read.
///
/// One walk is a chain of cache misses. This takes one edge of each walk in turn, so that by the
/// time it comes back to a walk, the edge that it prefetched for that one has arrived.
pub(crate) fn prefetch_greedy_walks<'a>(queries: impl Iterator<Item = Query<'a>>) {
    let mut scouts: Vec<Scout> = queries.filter_map(Scout::new).collect();
    while !scouts.is_empty() {
        for scout in &mut scouts {
            scout.advance();
        }
        scouts.retain(|scout| scout.edges_left > 0);
    }
}

/// Runs along one greedy walk before the search does.
struct Scout<'a> {
    /// Those of the query's model. The queries of a batch need not have the same one.
    favourites: &'a [Favourite],
    node: u32,
    /// How many edges after the favourite of `node` have yet to be prefetched.
    edges_left: u32,
}

impl<'a> Scout<'a> {
    /// Returns `None` unless the query will begin with a greedy walk from its prompt.
    #[inline]
    fn new(query: Query<'a>) -> Option<Self> {
        if !query.rules.are_plain() || query.opening_len() > 0 {
            return None;
        }
        let edges = query.rules.longest().min(MOST_PREFETCHED_EDGES);
        Some(Self {
            favourites: query.graph.favourites(Threads::Caller, query.table).ok()?,
            node: query.prompt.phrase.start,
            edges_left: edges.saturating_sub(1),
        })
    }

    #[inline]
    fn advance(&mut self) {
        self.node = self.favourites[self.node as usize].target;
        prefetch(self.favourites, self.node as usize);
        self.edges_left = self.edges_left.saturating_sub(1);
    }
}
