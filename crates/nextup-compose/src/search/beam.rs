//! The best few readings that end at one place.

use kgram_model::State;

use super::text_hash::TextHash;

/// A reading of the input up to some place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    pub(super) score: f64,
    pub(super) state: State,
    pub(super) text: TextHash,
    /// The index of the path that it goes on from, and that of its last word.
    pub(super) previous: usize,
    pub(super) word: usize,
}

/// Whatever follows adds the same to two paths of one state. So it keeps no more of a state than
/// there are readings wanted, and of those that have one text too, only the best.
pub(super) struct Beam {
    /// The best first. Of equal scores, the earlier offer stays ahead.
    paths: Vec<Path>,
    width: usize,
    reading_count: usize,
}

impl Beam {
    pub(super) fn new(width: usize, reading_count: usize) -> Self {
        Self {
            paths: Vec::new(),
            width,
            reading_count,
        }
    }

    /// Returns whether a path of this score could get in.
    #[inline]
    pub(super) fn has_room_for(&self, score: f64) -> bool {
        self.paths
            .get(self.width - 1)
            .is_none_or(|last| score > last.score)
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
        self.paths.drain(..)
    }
}
