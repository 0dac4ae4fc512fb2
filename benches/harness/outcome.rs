//! What was measured, and the statistics of it.

use super::memory::Memory;

/// The times of one case.
pub(super) struct Outcome {
    pub(super) work: String,
    pub(super) size: usize,
    /// Whether it belongs in the table of how the time grows.
    pub(super) is_growth: bool,
    /// One for each entrant, of which there is at least one.
    pub(super) timings: Vec<Timing>,
}

impl Outcome {
    /// The first entrant, which the others are compared with.
    pub(super) fn ours(&self) -> &Timing {
        &self.timings[0]
    }

    pub(super) fn others(&self) -> &[Timing] {
        &self.timings[1..]
    }
}

/// The bytes of one thing, ours and a peer's.
pub(super) struct Sizes {
    pub(super) what: String,
    pub(super) ours: Option<u64>,
    pub(super) peer: String,
    pub(super) theirs: Option<u64>,
}

/// The times of one entrant.
pub(super) struct Timing {
    pub(super) who: String,
    /// The time of one operation, in each round.
    pub(super) seconds: Vec<f64>,
    pub(super) memory: Option<Memory>,
}

/// One entrant's time over another's: the median over the rounds, and the quartiles around it.
pub(super) struct Ratio {
    pub(super) low: f64,
    pub(super) median: f64,
    pub(super) high: f64,
}

impl Timing {
    /// Whether it is another library's, and not one more way to use ours.
    pub(super) fn is_peer(&self) -> bool {
        !self.who.starts_with("ours")
    }

    pub(super) fn median_seconds(&self) -> f64 {
        quantile(0.5, self.seconds.iter().copied())
    }

    /// Compares times only within a round, since the machine's speed drifts between rounds.
    pub(super) fn over(&self, ours: &Self) -> Ratio {
        let rounds = self.seconds.iter().zip(&ours.seconds);
        let ratios = rounds.map(|(theirs, ours)| theirs / ours);
        // A quartile may lie halfway between two rounds. These shares then choose the outer one on
        // both sides, whereas 0.25 would be rounded inwards.
        Ratio {
            low: quantile(0.24, ratios.clone()),
            median: quantile(0.5, ratios.clone()),
            high: quantile(0.76, ratios),
        }
    }
}

/// The time that this share of the times stay within. There has to be at least one.
pub(crate) fn quantile(share: f64, times: impl IntoIterator<Item = f64>) -> f64 {
    let mut times: Vec<f64> = times.into_iter().collect();
    times.sort_by(f64::total_cmp);
    let last = times.len() - 1;
    let index = (last as f64 * share).round() as usize;
    times[index]
}
