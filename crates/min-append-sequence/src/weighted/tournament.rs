//! Steps from pick to pick with a tree of losers.
//!
//! Each source enters a knockout tournament with its next claim, and the earlier claim wins a
//! match. The champion is the next pick, and each match remembers its loser. When the champion's
//! claim is granted, its source enters the following one. That has to play only those whom the
//! champion beat, and they are the losers on the way from its leaf to the root.
//!
//! This path is known beforehand, whereas the path through a heap depends on each comparison. So a
//! step has no branch to mispredict, except where two claims are too close for their estimates.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::claimants::Claimants;
use super::seeker::Seeker;
use crate::claims::{Claim, Estimate};

/// Visits ascending positions of a weighted schedule. It is empty until the first visit.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tournament {
    /// The position at which the champion is picked.
    position: u64,
    /// The standing of the claim with which each source is playing.
    standings: Vec<u64>,
    /// The estimate of the claim that each source will enter after that one. It is worked out a
    /// turn early, so that a step's matches need not wait for the arithmetic.
    upcoming: Vec<Estimate>,
    /// Node 0 holds the champion, and every other node the loser of its match.
    ///
    /// With M sources there are M nodes. Node 1 is the final, and the match at node n is between
    /// the winners of 2n and 2n + 1. The number M + s stands for source s itself, and is not stored.
    nodes: Vec<Player>,
}

/// A source, with the estimate of the claim that it is playing with.
#[derive(Clone, Copy, Debug)]
struct Player {
    estimate: Estimate,
    source: u32,
}

impl Player {
    /// Returns `if_true` or `if_false`, without a branch.
    #[inline]
    fn select(condition: bool, if_true: Self, if_false: Self) -> Self {
        // Selecting each field apart keeps both players in registers.
        Self {
            estimate: Estimate::select(condition, if_true.estimate, if_false.estimate),
            source: select_unpredictable(condition, if_true.source, if_false.source),
        }
    }
}

/// The outcome of one match.
struct Outcome {
    winner: Player,
    loser: Player,
}

impl Tournament {
    /// Returns the claim that is granted at `position`. That position must have a pick, and not lie
    /// before the one last visited.
    #[inline]
    pub(crate) fn visit(&mut self, seeker: &Seeker, position: u64) -> Claim {
        let steps = position - self.position;
        let has_started = !self.nodes.is_empty();
        if has_started && is_stepping_faster(steps, self.nodes.len()) {
            for _ in 0..steps {
                self.step(&seeker.claimants);
            }
        } else {
            self.restart(seeker, position);
        }
        self.position = position;
        self.claim_of(self.nodes[0])
    }

    /// Seeks to `position`, and plays the whole tournament there.
    #[inline(never)]
    fn restart(&mut self, seeker: &Seeker, position: u64) {
        let claimants = &seeker.claimants;
        let new_turns = seeker.seek(position).new_turns;

        self.standings.resize(claimants.len(), 0);
        self.upcoming.resize(claimants.len(), Estimate::NEVER);
        for ((source, claimant), &turns) in claimants.iter().zip(&new_turns) {
            let standing = claimant.first_standing + turns;
            self.standings[source as usize] = standing;
            self.upcoming[source as usize] = estimate_after(claimants, source, standing);
        }

        self.play_all_matches(claimants);
    }

    /// Fills the nodes from the standings.
    fn play_all_matches(&mut self, claimants: &Claimants) {
        // A lone source plays no match, and stays the champion that it is made here.
        let sources = claimants.len();
        self.nodes.clear();
        self.nodes.resize(sources, self.player(claimants, 0));

        // A match needs the winners of the two below it. So first each node holds its winner, from
        // the leaves up to the final.
        for node in (1..sources).rev() {
            self.nodes[node] = self.play(claimants, node).winner;
        }
        if let Some(&champion) = self.nodes.get(1) {
            self.nodes[0] = champion;
        }

        // Then each node takes its loser instead. This goes from the final down, so that the nodes
        // below still hold their winners.
        for node in 1..sources {
            self.nodes[node] = self.play(claimants, node).loser;
        }
    }

    /// Plays the match at `node`, while the nodes below it hold their winners.
    #[inline]
    fn play(&self, claimants: &Claimants, node: usize) -> Outcome {
        let left = self.winner_at(claimants, 2 * node);
        let right = self.winner_at(claimants, 2 * node + 1);
        if self.beats(claimants, left, right) {
            Outcome {
                winner: left,
                loser: right,
            }
        } else {
            Outcome {
                winner: right,
                loser: left,
            }
        }
    }

    /// Returns the player who comes up from a leaf, or from a node that holds its winner.
    #[inline]
    fn winner_at(&self, claimants: &Claimants, node: usize) -> Player {
        match node.checked_sub(self.nodes.len()) {
            Some(source) => self.player(claimants, source as u32),
            None => self.nodes[node],
        }
    }

    /// Grants the champion's claim, and finds the next champion.
    #[inline(always)]
    fn step(&mut self, claimants: &Claimants) {
        let source = self.nodes[0].source;
        let index = source as usize;

        // The source moves on to its next claim, whose estimate is ready.
        let standing = self.standings[index] + 1;
        self.standings[index] = standing;
        let mut winner = Player {
            estimate: self.upcoming[index],
            source,
        };
        self.upcoming[index] = estimate_after(claimants, source, standing);

        // At each match on its way up, the loser stays and the winner goes on.
        let leaf = self.nodes.len() + index;
        let mut node = leaf / 2;
        while node > 0 {
            let rival = self.nodes[node];
            let wins_again = self.beats(claimants, winner, rival);
            self.nodes[node] = Player::select(wins_again, rival, winner);
            winner = Player::select(wins_again, winner, rival);
            node /= 2;
        }
        self.nodes[0] = winner;
    }

    /// Returns a source as a player, at its present standing.
    #[inline]
    fn player(&self, claimants: &Claimants, source: u32) -> Player {
        let standing = self.standings[source as usize];
        Player {
            estimate: claimants.estimate_or_never(source, standing),
            source,
        }
    }

    #[inline]
    fn claim_of(&self, player: Player) -> Claim {
        Claim {
            source: player.source,
            standing: self.standings[player.source as usize],
        }
    }

    /// Returns whether the claim of `a` comes before that of `b`.
    #[inline]
    fn beats(&self, claimants: &Claimants, a: Player, b: Player) -> bool {
        // Two spent sources have no claims to compare, and it does not matter which of them wins.
        if a.estimate.is_close_to(b.estimate) && a.estimate != Estimate::NEVER {
            return self.beats_exactly(claimants, a, b);
        }
        a.estimate < b.estimate
    }

    /// As [`Self::beats`], for the rare claims whose estimates are too close to tell.
    #[cold]
    fn beats_exactly(&self, claimants: &Claimants, a: Player, b: Player) -> bool {
        let order = claimants.exact_order(self.claim_of(a), self.claim_of(b));
        order.is_lt()
    }
}

/// Estimates the claim that a source makes after the one at `standing`.
#[inline]
fn estimate_after(claimants: &Claimants, source: u32, standing: u64) -> Estimate {
    // No claim is made at `u64::MAX`, so saturating gives `NEVER`, as it should.
    claimants.estimate_or_never(source, standing.saturating_add(1))
}

/// Returns whether this many steps take less time than one seek, among this many sources.
#[inline]
pub(crate) fn is_stepping_faster(steps: u64, sources: usize) -> bool {
    // A single step is by far the most common case, and is spared the division below.
    steps <= 1 || steps <= steps_per_seek(sources)
}

/// Returns about how many steps take as long as one seek. A seek takes time in proportion to the
/// number of sources, and a step in proportion to its logarithm.
fn steps_per_seek(sources: usize) -> u64 {
    16 + 24 * sources as u64 / u64::from(sources.ilog2() + 2)
}
