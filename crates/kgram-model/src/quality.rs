//! The quality of a sentence, which is the count of its rarest run.

use std::ops::Range;
use std::slice::Windows;

use crate::Error;
use crate::counts::{Counts, WORK_OF_A_COUNT};
use crate::machine::Threads;
use crate::vocabulary::SymbolLists;

/// How well a corpus supports a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Quality {
    /// The count of its rarest run of k + 1 tokens, or its own count if it is shorter.
    pub count: u64,
    /// Where the first such run is in the sentence.
    pub weakest: Range<usize>,
}

impl Quality {
    /// Fails if the sentence is empty.
    pub(crate) fn of(counts: &Counts, sentence: &[u32]) -> Result<Self, Error> {
        let run_len = run_len(counts, sentence.len());
        counts.check_phrase_len(run_len)?;

        let mut quality = Self::before_any_run(run_len);
        for (start, run) in runs_of(counts, sentence).enumerate() {
            let count = counts.count(run.iter().copied())?;
            quality.take_in(start..start + run_len, count);
        }
        Ok(quality)
    }

    /// As [`Self::of`] for each sentence, as a batch.
    ///
    /// The sentences are still tokens, and `lens` has their lengths. `look_up` turns some of them
    /// into symbols, on whichever thread those are given to.
    pub(crate) fn of_each<S: Sync>(
        counts: &Counts,
        sentences: &[S],
        lens: impl ExactSizeIterator<Item = usize>,
        look_up: impl Fn(&[S]) -> SymbolLists + Sync,
    ) -> Result<Vec<Self>, Error> {
        let mut whole_runs = 0;
        for len in lens {
            counts.check_phrase_len(run_len(counts, len))?;
            whole_runs += len.saturating_sub(counts.table().k());
        }
        counts.announce_runs(whole_runs, Threads::all);

        let threads = Threads::all(WORK_OF_A_COUNT * whole_runs);
        let blank = Self::before_any_run(0);
        let qualities = threads.answer(sentences, blank, |part, qualities| {
            Self::write_each(counts, &look_up(part), qualities);
        });
        Ok(qualities)
    }

    /// Writes the quality of each sentence into `qualities`. No sentence may be empty.
    fn write_each(counts: &Counts, sentences: &SymbolLists, qualities: &mut [Self]) {
        // The runs of all sentences are counted as one stream, so that the lookups can run ahead
        // across the ends of short sentences.
        let runs = sentences
            .slices()
            .flat_map(|sentence| runs_of(counts, sentence));
        let mut run_counts = vec![0; runs.clone().count()];
        counts.count_each(runs.map(|run| run.iter().copied()), &mut run_counts);

        let mut counts_left = run_counts.as_slice();
        for (sentence, quality) in sentences.slices().zip(qualities) {
            let (own_counts, later_counts) = counts_left.split_at(runs_of(counts, sentence).len());
            *quality = Self::of_run_counts(own_counts, run_len(counts, sentence.len()));
            counts_left = later_counts;
        }
    }

    /// The quality of a sentence whose runs, of `run_len` tokens each, have these counts.
    fn of_run_counts(run_counts: &[u64], run_len: usize) -> Self {
        let mut quality = Self::before_any_run(run_len);
        for (start, &count) in run_counts.iter().enumerate() {
            quality.take_in(start..start + run_len, count);
        }
        quality
    }

    /// What [`Self::take_in`] starts from. It is also right if every run has the greatest count.
    fn before_any_run(run_len: usize) -> Self {
        Self {
            count: u64::MAX,
            weakest: 0..run_len,
        }
    }

    /// Makes this run the weakest, if it is rarer than all before it.
    #[inline]
    fn take_in(&mut self, run: Range<usize>, count: u64) {
        if count < self.count {
            self.count = count;
            self.weakest = run;
        }
    }
}

/// The length of the runs that a sentence of so many tokens is judged by. One that is shorter than
/// k + 1 is its own only run.
fn run_len(counts: &Counts, tokens: usize) -> usize {
    tokens.min(counts.table().k() + 1)
}

/// The runs that a sentence is judged by. It must not be empty.
fn runs_of<'s>(counts: &Counts, sentence: &'s [u32]) -> Windows<'s, u32> {
    sentence.windows(run_len(counts, sentence.len()))
}
