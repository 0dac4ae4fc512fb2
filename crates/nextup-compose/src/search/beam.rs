//! The best few readings that end at one place.

use kgram_model::State;

use super::text_hash::TextHash;
use crate::Options;

/// How much each further reading that is wanted widens the beam. Several may share a state.
const PATHS_PER_READING: usize = 4;
/// The margin grows with the width, so that a beam that is wide enough loses nothing by it.
const MARGIN_PER_PATH: f64 = 0.35;

/// A reading of the input up to some place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    pub(super) score: f64,
    pub(super) state: State,
    pub(super) text: TextHash,
    /// The index of the path that it goes on from.
    pub(super) previous: usize,
    /// The index of its last word: in a beam among the proposals, and in a lattice among the words
    /// that are kept.
    pub(super) word: usize,
}

/// Whatever follows adds the same to two paths of one state. So it keeps no more of a state than
/// there are readings wanted, and of those that have one text too, only the best.
pub(super) struct Beam {
    /// The best first. Of equal scores, the earlier offer stays ahead.
    paths: Vec<Path>,
    width: usize,
    reading_count: usize,
    /// How far below the best a path may be.
    margin: f64,
}

impl Beam {
    pub(super) fn new(options: &Options, reading_count: usize) -> Self {
        let extra_width = PATHS_PER_READING.saturating_mul(reading_count - 1);
        // Where several readings are wanted, the last of them may be any distance behind.
        let margin = if reading_count > 1 {
            f64::INFINITY
        } else {
            MARGIN_PER_PATH * options.beam as f64
        };
        Self {
            paths: Vec::new(),
            width: options.beam.saturating_add(extra_width),
            reading_count,
            margin,
        }
    }

    /// Returns whether a score is within the margin of the best so far.
    #[inline]
    pub(super) fn is_near(&self, score: f64) -> bool {
        self.paths
            .first()
            .is_none_or(|best| score >= best.score - self.margin)
    }

    /// Returns whether a path of this score could get in.
    #[inline]
    pub(super) fn has_room_for(&self, score: f64) -> bool {
        let last = self.paths.get(self.width - 1);
        self.is_near(score) && last.is_none_or(|last| score > last.score)
    }

    pub(super) fn offer(&mut self, path: Path) {
        let mut rival = None;
        let mut same_state_count = 0;
        for (index, other) in self.paths.iter().enumerate() {
            if other.state != path.state {
                continue;
            }
            same_state_count += 1;
            if other.text == path.text || same_state_count == self.reading_count {
                rival = Some(index);
                break;
            }
        }
        if let Some(index) = rival {
            if self.paths[index].score >= path.score {
                return;
            }
            self.paths.remove(index);
        }

        let rank = self
            .paths
            .partition_point(|other| other.score >= path.score);
        self.paths.insert(rank, path);
        self.paths.truncate(self.width);
    }

    /// Gives the paths, the best first, and is then empty.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Path> {
        let near_count = self.paths.partition_point(|path| self.is_near(path.score));
        self.paths.drain(..).take(near_count)
    }
}
