//! Visits ascending positions for less than it costs to look each one up.
//!
//! A position is usually in the same round as the last, or at least in the same phase, which saves
//! the division or the binary search. A phase that is visited often has its members written out,
//! which saves the descents of the wavelet tree.

use alloc::vec::Vec;

use super::phases::{Phases, Spot};
use super::rounds::{Members, Rounds};
use super::wavelet::Wavelet;
use crate::claims::Claim;

/// About how many members can be written out in the time of one descent of the wavelet tree.
const MEMBERS_PER_DESCENT: u32 = 32;

/// Remembers what earlier visits found out. All its visits must be to the same [`Rounds`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Walker {
    last_visit: Option<Visit>,
    list: MemberList,
}

/// A position, and where it falls.
#[derive(Clone, Copy, Debug)]
struct Visit {
    position: u64,
    spot: Spot,
}

impl Walker {
    /// Returns the claim that is granted at `position`, which is not before the one last visited.
    #[inline]
    pub(crate) fn visit(&mut self, rounds: &Rounds, position: u64) -> Claim {
        let spot = self.locate(&rounds.phases, position);
        self.last_visit = Some(Visit { position, spot });
        Claim {
            source: self.source_at(rounds, spot),
            standing: spot.standing,
        }
    }

    /// As [`Phases::locate`], but starts from the last visit.
    #[inline]
    fn locate(&self, phases: &Phases, position: u64) -> Spot {
        let Some(last) = self.last_visit else {
            return phases.locate(position);
        };

        let distance = position - last.position;
        let distance_to_next_round = phases.width(last.spot.phase) - last.spot.rank;
        if distance < u64::from(distance_to_next_round) {
            return Spot {
                rank: last.spot.rank + distance as u32,
                ..last.spot
            };
        }

        if phases.has_ended(last.spot.phase, position) {
            phases.locate(position)
        } else {
            phases.locate_in(last.spot.phase, position)
        }
    }

    /// Returns the source that is picked at a spot.
    #[inline]
    fn source_at(&mut self, rounds: &Rounds, spot: Spot) -> u32 {
        if rounds.is_full(spot.phase) {
            return spot.rank;
        }
        match rounds.members() {
            Members::Holes(holes) => holes.member_at(spot),
            Members::Wavelet(wavelet) => {
                let width = rounds.phases.width(spot.phase);
                self.list.member(wavelet, width, spot.rank)
            }
        }
    }
}

/// One phase's members, written out in ascending order.
///
/// Writing them out takes time in proportion to their number, which a caller who skips most
/// positions would never win back. So it is put off until descents have taken about as long.
#[derive(Clone, Debug, Default)]
struct MemberList {
    /// The members of the last phase that was written out. Every later phase has them too.
    members: Vec<u32>,
    /// How many lookups the list has failed to serve since then.
    misses: u32,
}

impl MemberList {
    /// As [`Wavelet::member`], for a `width` that never shrinks from call to call.
    #[inline]
    fn member(&mut self, wavelet: &Wavelet, width: u32, rank: u32) -> u32 {
        let is_up_to_date = self.members.len() == width as usize;
        if !is_up_to_date {
            self.misses += 1;
            if self.misses < width / MEMBERS_PER_DESCENT {
                return wavelet.member(width, rank);
            }
            self.grow_to(wavelet, width);
        }
        self.members[rank as usize]
    }

    /// Adds the sources that have joined since, up to the phase that has `width` members.
    fn grow_to(&mut self, wavelet: &Wavelet, width: u32) {
        let newcomers = &wavelet.by_standing()[self.members.len()..width as usize];
        self.members.extend(newcomers);
        // The stable sort notices that the old members are in order, and merges the rest into them.
        self.members.sort();
        self.misses = 0;
    }
}
