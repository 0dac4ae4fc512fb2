//! Steps from pick to pick with a tree of losers.
//!
//! Each inner node keeps the claim that lost its match. Replacing the winner replays one fixed path
//! to the root, so unlike a heap's there is no branch on the data, but for close calls.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::Weighted;
use crate::method::Estimate;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tournament {
    /// The position of the winner's pick.
    position: u64,
    standings: Vec<u64>,
    /// Each source's claim after its present one, worked out before a step has to wait for it.
    upcoming: Vec<Estimate>,
    /// The winner, then the losers in heap order. Source s is the leaf `len + s`.
    nodes: Vec<Player>,
}

#[derive(Clone, Copy, Debug)]
struct Player {
    estimate: Estimate,
    source: u32,
}

impl Tournament {
    /// The source and standing of the pick at `position`, which must exist and not be before the
    /// one last visited.
    #[inline]
    pub(crate) fn visit(&mut self, weighted: &Weighted, position: u64) -> (u32, u64) {
        let steps = position - self.position;
        if self.nodes.is_empty() || (steps > 1 && steps > steps_per_seek(self.nodes.len())) {
            self.restart(weighted, position);
        } else {
            (0..steps).for_each(|_| self.step(weighted));
        }
        self.position = position;
        let source = self.nodes[0].source;
        (source, self.standings[source as usize])
    }

    /// Whether stepping from one position to another is faster than seeking.
    pub(crate) fn can_step(sources: usize, from: u64, to: u64) -> bool {
        to - from <= steps_per_seek(sources)
    }

    #[inline(never)]
    fn restart(&mut self, weighted: &Weighted, position: u64) {
        let taken = weighted.seek(position).taken;
        self.standings.clear();
        self.standings.extend(
            weighted
                .bidders
                .iter()
                .zip(taken)
                .map(|(b, turns)| b.first + turns),
        );

        // First each node takes its subtree's winner, bottom up; then, top down, its loser.
        let len = self.standings.len();
        self.upcoming.clear();
        let upcoming = |(&standing, source): (&u64, u32)| {
            weighted.estimate(source, standing.saturating_add(1))
        };
        self.upcoming
            .extend(self.standings.iter().zip(0..).map(upcoming));
        self.nodes.clear();
        self.nodes.resize(len, self.player(weighted, 0));
        let play = |this: &Self, node: usize| {
            let [a, b] = [2 * node, 2 * node + 1].map(|child| match child.checked_sub(len) {
                Some(source) => this.player(weighted, source as u32),
                None => this.nodes[child],
            });
            if this.beats(weighted, a, b) {
                (a, b)
            } else {
                (b, a)
            }
        };
        for node in (1..len).rev() {
            self.nodes[node] = play(self, node).0;
        }
        self.nodes[0] = self.nodes[1.min(len - 1)];
        for node in 1..len {
            self.nodes[node] = play(self, node).1;
        }
    }

    #[inline(always)]
    fn step(&mut self, weighted: &Weighted) {
        let source = self.nodes[0].source;
        let standing = &mut self.standings[source as usize];
        *standing += 1;
        let upcoming = weighted.estimate(source, standing.saturating_add(1));
        let mut winner = Player {
            estimate: core::mem::replace(&mut self.upcoming[source as usize], upcoming),
            source,
        };
        let mut node = (self.nodes.len() + source as usize) / 2;
        while node > 0 {
            let rival = self.nodes[node];
            let wins = self.beats(weighted, winner, rival);
            self.nodes[node] = select(wins, rival, winner);
            winner = select(wins, winner, rival);
            node /= 2;
        }
        self.nodes[0] = winner;
    }

    #[inline]
    fn player(&self, weighted: &Weighted, source: u32) -> Player {
        Player {
            estimate: weighted.estimate(source, self.standings[source as usize]),
            source,
        }
    }

    #[inline]
    fn beats(&self, weighted: &Weighted, a: Player, b: Player) -> bool {
        if a.estimate.is_close_to(b.estimate) && a.estimate != Estimate::NEVER {
            return self.beats_exactly(weighted, a, b);
        }
        a.estimate < b.estimate
    }

    #[cold]
    fn beats_exactly(&self, weighted: &Weighted, a: Player, b: Player) -> bool {
        let claim = |player: Player| (player.source, self.standings[player.source as usize]);
        weighted.exact_order(claim(a), claim(b)).is_lt()
    }
}

#[inline]
fn select(first: bool, a: Player, b: Player) -> Player {
    Player {
        estimate: Estimate(select_unpredictable(first, a.estimate.0, b.estimate.0)),
        source: select_unpredictable(first, a.source, b.source),
    }
}

/// About how many steps take as long as one seek.
fn steps_per_seek(sources: usize) -> u64 {
    16 + 24 * sources as u64 / u64::from(sources.ilog2() + 2)
}
