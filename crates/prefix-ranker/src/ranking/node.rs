//! What is kept for a prefix with many completions: their number, the best few, and on demand all.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::rank_tree::RankedList;
use super::score::Score;

/// How many completions are ready without the deep-rank index.
pub(crate) const PAGE: usize = 10;

/// Positions in rank order.
pub(crate) type Page = [u32; PAGE];

#[derive(Clone, Debug, Default)]
pub(super) struct Ranking {
    pub(super) live: u32,
    pub(super) top: Top,
    pub(super) deep: OnceLock<RankedList>,
}

/// The best entries in order, filled up with `Score::NONE`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Top {
    scores: [Score; PAGE],
    pub(super) positions: Page,
}

impl Default for Top {
    fn default() -> Self {
        Self { scores: [Score::NONE; PAGE], positions: [0; PAGE] }
    }
}

impl Top {
    /// Whether an entry of the span that has this score is among them.
    #[inline]
    pub(super) fn holds(&self, score: Score) -> bool {
        score <= self.scores[PAGE - 1]
    }

    /// Takes in an entry whose score was `old`, if its better score `new` earns it a place.
    #[inline]
    pub(super) fn promote(&mut self, position: u32, old: Score, new: Score) {
        if new < self.scores[PAGE - 1] {
            let mut at = self.scores[..PAGE - 1].iter().filter(|&&score| score < old).count();
            while at > 0 && new < self.scores[at - 1] {
                (self.scores[at], self.positions[at]) =
                    (self.scores[at - 1], self.positions[at - 1]);
                at -= 1;
            }
            (self.scores[at], self.positions[at]) = (new, position);
        }
    }

    #[inline]
    pub(super) fn offer(&mut self, position: u32, score: Score) {
        self.promote(position, Score::NONE, score);
    }

    pub(super) fn offer_all(&mut self, other: &Self) {
        other.positions.iter().zip(other.scores).for_each(|(&at, score)| self.offer(at, score));
    }
}

/// Changes a score in the deep-rank index of each of `nodes` that has one. The nodes ascend.
#[inline]
pub(super) fn rescore_deep(
    mut rankings: &mut [Ranking],
    nodes: impl Iterator<Item = usize>,
    old: Score,
    new: Score,
) {
    let (mut lists, mut passed, mut tallest) = (SmallVec::<[_; 16]>::new(), 0, 0);
    for node in nodes {
        let upto = rankings.split_off_mut(..=node - std::mem::replace(&mut passed, node + 1));
        if let Some(list) = upto.and_then(|rankings| rankings.last_mut()?.deep.get_mut()) {
            let change = list.begin();
            tallest = tallest.max(change.height);
            lists.push((list, change));
        }
    }
    let lists = &mut lists[..];
    for height in (1..=tallest).rev() {
        // Only the lowest branches are too many to stay in the cache.
        if height == 1 {
            lists
                .iter()
                .filter(|(_, change)| change.height == 1)
                .for_each(|(list, change)| list.fetch_branches(*change));
        }
        lists
            .iter_mut()
            .filter(|(_, change)| change.height == height)
            .for_each(|(list, change)| list.descend(change, old, new));
    }
    lists.iter().for_each(|(list, change)| list.fetch_leaves(*change));
    lists.iter_mut().for_each(|(list, change)| list.complete(*change, old, new));
}
