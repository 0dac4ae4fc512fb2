//! Ties that the order of the sources had to decide.
//!
//! A tie decides the counts when the last claim that was granted equals one that is still waiting.
//! A source's quotients ascend strictly, so only its last granted claim and its next one can be
//! part of that tie.

use alloc::vec::Vec;

use crate::claims::Quotient;
use crate::error::Error;
use crate::schedule::Schedule;

/// Sources whose claims were exactly equal, when only some of them could be granted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tie {
    /// Those that got the turn because their index is lower, in ascending order.
    pub winners: Vec<usize>,
    /// Those that went without, in ascending order.
    pub losers: Vec<usize>,
}

/// A claim that may be part of a tie.
struct Contender {
    source: usize,
    quotient: Quotient,
}

impl Schedule {
    /// Returns the tie that decided the counts after this many picks, if one did: the last pick
    /// and the next have exactly equal claims.
    ///
    /// Takes O(M) time.
    ///
    /// ```
    /// let seats = min_append_sequence::Schedule::from_weights([500, 500])?;
    /// assert_eq!(seats.tie_after(3)?.map(|tie| (tie.winners, tie.losers)), Some((vec![0], vec![1])));
    /// assert_eq!(seats.tie_after(4)?, None);
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a count overflows by then.
    pub fn tie_after(&self, picks: u64) -> Result<Option<Tie>, Error> {
        let Some(new_turns) = self.new_turns(picks)? else {
            return Ok(None);
        };

        let granted = self.last_granted_claims(&new_turns);
        let quotients = granted.map(|claim| claim.quotient);
        let Some(last_granted) = quotients.max_by(|a, b| a.compare(*b, self.method())) else {
            // Nothing has been picked yet.
            return Ok(None);
        };

        let losers = self.sources_tied_with(last_granted, self.waiting_claims(&new_turns));
        if losers.is_empty() {
            return Ok(None);
        }
        let winners = self.sources_tied_with(last_granted, self.last_granted_claims(&new_turns));
        Ok(Some(Tie { winners, losers }))
    }

    /// Returns the latest claim of each source that has had a new turn.
    fn last_granted_claims(&self, new_turns: &[u64]) -> impl Iterator<Item = Contender> {
        self.sources()
            .enumerate()
            .filter(|&(index, _)| new_turns[index] > 0)
            .map(|(index, source)| Contender {
                source: index,
                quotient: Quotient::after(&source, new_turns[index] - 1),
            })
    }

    /// Returns the next claim of each source that is due another turn.
    fn waiting_claims(&self, new_turns: &[u64]) -> impl Iterator<Item = Contender> {
        self.sources()
            .enumerate()
            .filter(|(index, source)| source.is_due_turn_after(new_turns[*index]))
            .map(|(index, source)| Contender {
                source: index,
                quotient: Quotient::after(&source, new_turns[index]),
            })
    }

    /// Returns the sources of those claims whose quotient is exactly `tied`.
    fn sources_tied_with(
        &self,
        tied: Quotient,
        claims: impl Iterator<Item = Contender>,
    ) -> Vec<usize> {
        claims
            .filter(|claim| claim.quotient.compare(tied, self.method()).is_eq())
            .map(|claim| claim.source)
            .collect()
    }
}
