use std::ops::Range;

use crate::Error;
use crate::counts::Counts;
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
    pub(crate) fn of(counts: &Counts, sentence: &[u32]) -> Result<Self, Error> {
        let len = run_len(counts, sentence.len());
        counts.check_len(len)?;
        let found = sentence
            .windows(len)
            .map(|run| counts.count(run.iter().copied()));
        Ok(Self::weakest(found.flatten(), len))
    }

    /// `symbols` looks up a part of the sentences, whose lengths are `lens`.
    pub(crate) fn of_each<S: Sync>(
        counts: &Counts,
        sentences: &[S],
        lens: impl ExactSizeIterator<Item = usize>,
        symbols: impl Fn(&[S]) -> SymbolLists + Sync,
    ) -> Result<Vec<Self>, Error> {
        let mut runs = 0;
        for len in lens {
            counts.check_len(run_len(counts, len))?;
            runs += len.saturating_sub(counts.table().k());
        }
        counts.expect_runs(runs, Threads::all);
        Ok(Threads::all(8 * runs).answer(
            sentences,
            Self {
                count: 0,
                weakest: 0..0,
            },
            |part, qualities| {
                let sentences = symbols(part);
                let runs_of =
                    |sentence| <[u32]>::windows(sentence, run_len(counts, <[u32]>::len(sentence)));
                let runs = sentences.slices().flat_map(runs_of);
                let mut found = vec![0; runs.clone().count()];
                counts.count_each(runs.map(|run| run.iter().copied()), &mut found);
                let mut found = found.into_iter();
                for (sentence, quality) in sentences.slices().zip(qualities) {
                    *quality = Self::weakest(
                        found.by_ref().take(runs_of(sentence).len()),
                        run_len(counts, sentence.len()),
                    );
                }
            },
        ))
    }

    fn weakest(counts: impl Iterator<Item = u64>, len: usize) -> Self {
        let (count, start) = counts.zip(0..).min().unwrap_or_default();
        Self {
            count,
            weakest: start..start + len,
        }
    }
}

fn run_len(counts: &Counts, tokens: usize) -> usize {
    tokens.min(counts.table().k() + 1)
}
