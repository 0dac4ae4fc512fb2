//! How far a schedule goes.
//!
//! Its picks stop for the first of three reasons: all sources are spent, a source's count or
//! standing would overflow, or the positions run out. All three are worked out when the schedule is
//! built, so a query checks its position once, and then needs no checked arithmetic.

use super::solver::Engine;
use super::sources::Sources;
use crate::claims::Quotient;
use crate::error::Error;
use crate::pick::POSITIONS;

/// Which positions of a schedule have a pick, and why the others have none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// The number of picks after which all sources are spent, if they ever are.
    total_picks: Option<u128>,
    overflow: Option<Overflow>,
    /// The number of positions that have a pick.
    reachable_picks: u128,
}

/// The first pick that would take a count or a standing beyond `u64::MAX`.
#[derive(Clone, Copy, Debug)]
struct Overflow {
    source: usize,
    position: u64,
}

impl Extent {
    /// Works out how far the schedule of this engine goes.
    pub(crate) fn of(engine: &Engine) -> Self {
        // The sum is `None` as soon as one source has no end of turns.
        let total_picks: Option<u128> = engine
            .sources()
            .iter()
            .map(|source| source.turns_left().map(u128::from))
            .sum();
        let overflow = first_overflow(engine);

        let mut reachable_picks = POSITIONS;
        if let Some(total_picks) = total_picks {
            reachable_picks = reachable_picks.min(total_picks);
        }
        if let Some(overflow) = overflow {
            reachable_picks = reachable_picks.min(overflow.position.into());
        }

        Self {
            total_picks,
            overflow,
            reachable_picks,
        }
    }

    /// Returns the number of picks after which all sources are spent, if they ever are.
    pub(crate) fn total_picks(&self) -> Option<u128> {
        self.total_picks
    }

    /// Returns the number of positions that have a pick.
    pub(crate) fn reachable_picks(&self) -> u128 {
        self.reachable_picks
    }

    /// Returns whether there is a pick at `position`, or fails as [`Self::lasts_for`] does.
    #[inline]
    pub(crate) fn has_pick_at(&self, position: u64) -> Result<bool, Error> {
        self.lasts_for(u128::from(position) + 1)
    }

    /// Returns whether there are at least this many picks. Fails if the caps allow that many, but a
    /// count overflows on the way.
    #[inline]
    pub(crate) fn lasts_for(&self, picks: u128) -> Result<bool, Error> {
        if picks <= self.reachable_picks {
            return Ok(true);
        }
        let caps_allow_it = self.total_picks.is_none_or(|total| picks <= total);
        match self.overflow {
            Some(overflow) if caps_allow_it => Err(Error::CountOverflow {
                index: overflow.source,
                position: overflow.position,
            }),
            _ => Ok(false),
        }
    }
}

/// Returns the first pick that would overflow, if one does so at a position within 64 bits.
fn first_overflow(engine: &Engine) -> Option<Overflow> {
    let source = first_source_to_overflow(engine)?;
    let headroom = engine.sources().get(source).headroom();
    let position = u64::try_from(engine.position_after(source, headroom)).ok()?;
    Some(Overflow { source, position })
}

/// Returns the source that is first to claim a turn when its count or its standing is full.
fn first_source_to_overflow(engine: &Engine) -> Option<usize> {
    // Bare counts all draw level and fill up together. The lowest index then goes first.
    let Sources::Full(sources) = engine.sources() else {
        return Some(0);
    };

    let overflowing_claims = sources
        .iter()
        .enumerate()
        .filter(|(_, source)| source.is_due_turn_after(source.headroom()))
        .map(|(index, source)| (index, Quotient::after(source, source.headroom())));
    // Among equal claims `min_by` returns the first, which is also the one that is picked first.
    let (index, _) = overflowing_claims.min_by(|(_, a), (_, b)| a.compare(*b, engine.method()))?;
    Some(index)
}
