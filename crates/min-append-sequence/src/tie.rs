use alloc::vec::Vec;

use crate::{Error, Schedule};

/// Sources whose claims were exactly equal, when only some of them could be granted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tie {
    /// Those that got the turn because their index is lower, in ascending order.
    pub winners: Vec<usize>,
    /// Those that went without, in ascending order.
    pub losers: Vec<usize>,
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
        let Some(taken) = self.taken_after(picks)? else {
            return Ok(None);
        };
        let states = || self.sources.iter().zip(taken.iter().copied()).enumerate();
        let granted = || states().filter_map(|(i, (s, n))| Some((i, s.claim(n.checked_sub(1)?))));
        let waiting = states()
            .filter(|(_, (source, taken))| source.turns_left() != Some(*taken))
            .map(|(index, (source, taken))| (index, source.claim(taken)));
        let Some((_, last)) = granted().max_by(|a, b| self.method().compare(a.1, b.1)) else {
            return Ok(None);
        };
        let if_tied = |(index, claim)| self.method().compare(claim, last).is_eq().then_some(index);
        let losers: Vec<usize> = waiting.filter_map(if_tied).collect();
        let tie = Tie {
            winners: granted().filter_map(if_tied).collect(),
            losers,
        };
        Ok((!tie.losers.is_empty()).then_some(tie))
    }
}
