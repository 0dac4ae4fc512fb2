//! The chance that a free text succeeds, from each node at each length in each lane.
//!
//! A sampler that only avoids dead ends puts an included token off until the last moment. The aim
//! is rather that texts come as often as they would by drawing freely and keeping those that fit.
//! That is so if each token is drawn by its own weight times the chance that a free text succeeds
//! after it.
//!
//! A free text stops at the first ending that fits. If no ending was asked for, it stops at the
//! greatest length, or where the rules leave it no way on. The chance at a node is the sum, over
//! its edges, of the edge's probability times the chance after it. So the chances at each length
//! follow from those at the next, and one pass backwards finds them all.

use super::goal::WalkGoal;
use super::opening::Opening;
use super::partial_text::PartialText;
use super::query::Query;
use super::rules::Owed;
use super::weights::FreeDraw;
use crate::machine::Threads;
use crate::memory::{self, Purpose, Shortage};

/// The most chances that a sampler keeps. They take four bytes each.
const MOST_CHANCES: usize = 1 << 27;

/// Once the greatest chance at a length is below this, all at that length are scaled up.
const RESCALE_BELOW: f64 = 1e-20;

/// The chances for one query at one temperature.
///
/// A node's own number is that of its first edge, which leaves gaps. Here each node of the whole
/// graph goes by its *rank* among the nodes instead, and the dead end has the last rank.
pub(super) struct Chances {
    temperature: f64,
    /// The rank of each node and of the dead end.
    ranks: Vec<u32>,
    /// For each rank, whether the rules leave that node no edge.
    is_stuck: Vec<bool>,
    /// For each length from that of the opening to the greatest, the lanes of each rank side by
    /// side. The chances at one length may all have been multiplied by some factor.
    by_length: Vec<Vec<PackedChance>>,
}

/// The upper half of an `f64`. A chance needs few digits, but gets far too small for an `f32`.
///
/// Chances are not negative, so these bits compare as the chances do.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct PackedChance(u32);

impl PackedChance {
    #[inline]
    fn new(chance: f64) -> Self {
        Self((chance.to_bits() >> u32::BITS) as u32)
    }

    #[inline]
    fn get(self) -> f64 {
        f64::from_bits(u64::from(self.0) << u32::BITS)
    }
}

impl Chances {
    /// Whether the chances for a query are few enough to be kept.
    pub(super) fn would_fit_in_memory(query: &Query) -> bool {
        let lengths = (query.rules.longest() + 1).saturating_sub(query.opening_len()) as usize;
        let at_each_length = query.graph.whole().nodes().len() * query.rules.lanes();
        lengths.saturating_mul(at_each_length) <= MOST_CHANCES
    }

    /// Takes O(R) time for each length and lane, for R runs.
    pub(super) fn new(threads: Threads, query: &Query, temperature: f64) -> Result<Self, Shortage> {
        let ranks = rank_nodes(query)?;
        let graph = FreeGraph::new(query, &ranks, temperature)?;

        let mut by_length: Vec<Vec<PackedChance>> = Vec::new();
        for len in (query.opening_len()..=query.rules.longest()).rev() {
            let at_next_length = by_length.last().map(Vec::as_slice);
            let mut chances = graph.chances_at(threads, len, at_next_length)?;
            // A text that stops has the chance 1, so chances that are weighed against that have to
            // stay true. Where it is too short to stop, only their ratios matter.
            if len < query.rules.shortest() {
                rescale_if_tiny(&mut chances);
            }
            memory::push(&mut by_length, chances, Purpose::Search)?;
        }
        by_length.reverse();

        let is_stuck = (0..graph.node_count()).map(|rank| graph.edges_of(rank).is_empty());
        Ok(Self {
            temperature,
            ranks,
            is_stuck: memory::collect(is_stuck, Purpose::Search)?,
            by_length,
        })
    }

    /// The chance that a free text which begins with `text` succeeds, on a scale that is the same
    /// for all texts of its length. `text` has at least one new token.
    pub(super) fn after(&self, query: &Query, text: PartialText) -> f64 {
        if query.rules.has_ending() && text.fits(query) {
            return 1.0;
        }

        let by_going_on = if text.len >= query.rules.longest() {
            None
        } else if text.len < query.opening_len() {
            self.by_going_on_in_opening(query, text)
        } else {
            self.by_going_on_in_graph(query, text)
        };
        // A text that cannot go on stops, and then it either fits or does not.
        by_going_on.unwrap_or_else(|| f64::from(text.fits(query)))
    }

    /// Nothing is kept for the texts within the opening, so this sums over their next tokens.
    /// Returns `None` if the rules allow none.
    fn by_going_on_in_opening(&self, query: &Query, text: PartialText) -> Option<f64> {
        let draw = FreeDraw::after(query, text.phrase, self.temperature);
        let chances = text.extensions(query).map(|longer| {
            let count = query.table.total(longer.phrase.rows());
            draw.probability(count) * self.after(query, longer)
        });
        chances.reduce(|sum, chance| sum + chance)
    }

    /// Looks up a text whose opening is complete. Returns `None` if the rules leave it no edge.
    fn by_going_on_in_graph(&self, query: &Query, text: PartialText) -> Option<f64> {
        let row = text.phrase.start;
        let node = if text.has_walk(query) {
            query.graph.whole().target(row)
        } else {
            Opening::new(query, row, text.owed).node()
        };
        let rank = self.ranks[node as usize] as usize;
        if self.is_stuck[rank] {
            return None;
        }

        let chances = &self.by_length[(text.len - query.opening_len()) as usize];
        Some(chances[rank * query.rules.lanes() + usize::from(text.owed)].get())
    }
}

/// The rank of each node of the whole graph and of its dead end, at the index of its number.
fn rank_nodes(query: &Query) -> Result<Vec<u32>, Shortage> {
    let whole = query.graph.whole();
    let mut ranks = memory::zeroed(whole.dead_end() as usize + 1, Purpose::Search)?;
    for (rank, node) in (0..).zip(whole.nodes().iter()) {
        ranks[node as usize] = rank;
    }
    Ok(ranks)
}

/// Multiplies all chances by one factor if they are close to underflow, as those of a long text
/// get.
fn rescale_if_tiny(chances: &mut [PackedChance]) {
    let greatest = chances.iter().copied().max().unwrap_or_default().get();
    if greatest > 0.0 && greatest < RESCALE_BELOW {
        for chance in chances {
            *chance = PackedChance::new(chance.get() / greatest);
        }
    }
}

/// The edges that the rules allow, with all that the pass backwards needs of them. It reads them
/// once for each length and lane, so they are worked out beforehand.
struct FreeGraph<'a> {
    query: &'a Query<'a>,
    edges: Vec<FreeEdge>,
    /// 0, and then for each rank, where the edges of that node end.
    bounds: Vec<usize>,
}

struct FreeEdge {
    /// The probability that a free text takes this edge from its node. A text that draws an edge
    /// which the rules forbid has failed, so those of one node may add up to less than 1.
    probability: f64,
    target_rank: u32,
    paid: Owed,
    /// Whether an ending was asked for, and this edge is one.
    is_ending: bool,
}

impl<'a> FreeGraph<'a> {
    fn new(query: &'a Query<'a>, ranks: &[u32], temperature: f64) -> Result<Self, Shortage> {
        let goal = WalkGoal::in_whole_graph(query);
        let mut edges = Vec::new();
        let mut bounds = vec![0];
        for node in goal.graph.nodes().iter() {
            // The dead end has a rank, but no context.
            if let Some(context) = query.graph.context_rows(node, query.table.k()) {
                let draw = FreeDraw::after(query, context, temperature);
                for edge in context.rows().filter(|&edge| goal.keeps(edge)) {
                    let free_edge = FreeEdge {
                        probability: draw.probability(goal.count(edge)),
                        target_rank: ranks[goal.graph.target(edge) as usize],
                        paid: query.rules.paid_by(goal.symbol(edge)),
                        is_ending: query.rules.has_ending() && goal.may_end_with(edge),
                    };
                    memory::push(&mut edges, free_edge, Purpose::Search)?;
                }
            }
            memory::push(&mut bounds, edges.len(), Purpose::Search)?;
        }
        Ok(Self {
            query,
            edges,
            bounds,
        })
    }

    /// The number of ranks.
    fn node_count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    fn edges_of(&self, rank: usize) -> &[FreeEdge] {
        &self.edges[self.bounds[rank]..self.bounds[rank + 1]]
    }

    /// The chances of all texts of `len` new tokens, given those for one token more. The greatest
    /// length has no next one.
    fn chances_at(
        &self,
        threads: Threads,
        len: u32,
        at_next_length: Option<&[PackedChance]>,
    ) -> Result<Vec<PackedChance>, Shortage> {
        let rules = self.query.rules;
        let lanes = rules.lanes();
        // If an ending was asked for, a text that is merely out of edges or out of length has
        // failed.
        let may_stop_here = !rules.has_ending() && len >= rules.shortest();
        let may_end_next = len + 1 >= rules.shortest();

        threads.collect(self.node_count() * lanes, Purpose::Search, |index| {
            // The number of lanes is a power of 2, so these divide by it without a division.
            let rank = index >> lanes.ilog2();
            let owed = (index & (lanes - 1)) as Owed;

            let edges = self.edges_of(rank);
            let chance = match at_next_length {
                Some(next) if !edges.is_empty() => edges
                    .iter()
                    .map(|edge| edge.chance(owed, may_end_next, next, lanes))
                    .sum(),
                _ => f64::from(may_stop_here && owed == 0),
            };
            PackedChance::new(chance)
        })
    }
}

impl FreeEdge {
    /// The chance that a free text which owes `owed` takes this edge and succeeds. `may_end` says
    /// whether the text is long enough with the edge, and `next` has the chances at that length.
    #[inline]
    fn chance(&self, owed: Owed, may_end: bool, next: &[PackedChance], lanes: usize) -> f64 {
        let owed_after = owed & !self.paid;
        if owed_after == 0 && self.is_ending && may_end {
            return self.probability;
        }
        let index = self.target_rank as usize * lanes + usize::from(owed_after);
        self.probability * next[index].get()
    }
}
