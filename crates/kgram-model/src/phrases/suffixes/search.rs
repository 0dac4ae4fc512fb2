//! Finds the ranks of the suffixes that begin with each of some phrases.
//!
//! A table gives the ranks of a phrase's first symbol, and the samples narrow them to a few. Only
//! those are compared with the text. Each phrase takes two bisections, one for either end of its
//! ranks. All bisections of a batch take each step together, and prefetch what their next step reads,
//! so that their cache misses overlap.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::guide::{Guide, SAMPLE_STEP};
use super::text::compare;
use crate::machine::prefetch;
use crate::vocabulary::UNKNOWN;

/// The search for one phrase.
#[derive(Clone, Default)]
pub(super) struct Search<'p> {
    /// The phrase after its first symbol.
    rest: &'p [u32],
    /// The least and the greatest sample that it may have.
    samples: [u64; 2],
    /// The ranks of its first symbol.
    ranks: Range<usize>,
    /// Where its start and its end still may be: first among the samples, and then among the ranks.
    /// Each lies in its range, or just at the end of it.
    ends: [Range<usize>; 2],
}

impl<'p> Search<'p> {
    #[inline]
    pub(super) fn new(guide: &Guide, suffix_count: usize, phrase: &'p [u32]) -> Self {
        let Some((&first, rest)) = phrase.split_first() else {
            return Self::default();
        };
        if rest.contains(&UNKNOWN) {
            return Self::default();
        }
        let ranks = guide.ranks_of(first, suffix_count);
        let mut samples = ranks.start.div_ceil(SAMPLE_STEP)..ranks.end.div_ceil(SAMPLE_STEP);
        if rest.is_empty() {
            samples = 0..0;
        }
        prefetch(&guide.samples, middle(&samples));
        Self {
            rest,
            samples: guide.samples_of(rest),
            ranks,
            ends: [samples.clone(), samples],
        }
    }

    /// Returns the answer, once the search has been [run].
    #[inline]
    pub(super) fn ranks(&self) -> Range<usize> {
        let [start, end] = &self.ends;
        start.start..end.start.max(start.start)
    }

    /// Turns the ends that were found among the samples into the ranks that are left to compare.
    #[inline]
    fn go_on_to_ranks(&mut self, sample_len: usize) {
        let Range { start, end } = self.ranks;
        if self.rest.is_empty() {
            self.ends = [start..start, end..end];
            return;
        }
        // Each end lies after the sample before the one that was found, and no later than that one.
        let [mut first, mut last] = self.ends.clone().map(|found| {
            let rank = found.start * SAMPLE_STEP;
            (rank + 1).saturating_sub(SAMPLE_STEP).clamp(start, end)..rank.clamp(start, end)
        });
        // The samples hold only the start of a long phrase, so its ends may be anywhere between.
        if self.rest.len() > sample_len {
            first.end = last.end;
            last.start = first.start;
        }
        self.ends = [first, last];
    }
}

pub(super) fn run<S: Copy + Into<u32>>(
    searches: &mut [Search],
    guide: &Guide,
    suffixes: &[u32],
    symbols: &[S],
) {
    while step_among_samples(searches, &guide.samples) {}
    for search in searches.iter_mut() {
        search.go_on_to_ranks(guide.sample_len());
        for end in &search.ends {
            prefetch(suffixes, middle(end));
        }
    }
    while prefetch_text(searches, suffixes, symbols) {
        step_among_ranks(searches, suffixes, symbols);
    }
}

/// Returns whether any bisection took a step.
#[inline]
fn step_among_samples(searches: &mut [Search], samples: &[u64]) -> bool {
    let mut has_stepped = false;
    for search in searches {
        let [least, greatest] = search.samples;
        let [start, end] = &mut search.ends;
        has_stepped |= halve(start, |index| samples[index] < least);
        has_stepped |= halve(end, |index| samples[index] <= greatest);
        prefetch(samples, middle(start));
        prefetch(samples, middle(end));
    }
    has_stepped
}

/// Asks for the text that the next step compares. Returns whether there is such a step.
#[inline]
fn prefetch_text<S>(searches: &[Search], suffixes: &[u32], symbols: &[S]) -> bool {
    let mut has_step = false;
    for search in searches {
        for end in search.ends.iter().filter(|end| !end.is_empty()) {
            prefetch(symbols, (suffixes[middle(end)] as usize).wrapping_add(1));
            has_step = true;
        }
    }
    has_step
}

#[inline]
fn step_among_ranks<S: Copy + Into<u32>>(searches: &mut [Search], suffixes: &[u32], symbols: &[S]) {
    for search in searches {
        let order_at = |rank: usize| {
            let after_first = (suffixes[rank] as usize).wrapping_add(1);
            compare(symbols, after_first, search.rest)
        };
        let [start, end] = &mut search.ends;
        // The two go the same way until they meet the phrase, and share their comparisons so long.
        if start == end && start.start < start.end {
            let order = order_at(middle(start));
            halve(start, |_| order == Ordering::Less);
            halve(end, |_| order != Ordering::Greater);
        } else {
            halve(start, |rank| order_at(rank) == Ordering::Less);
            halve(end, |rank| order_at(rank) != Ordering::Greater);
        }
        prefetch(suffixes, middle(start));
        prefetch(suffixes, middle(end));
    }
}

#[inline]
fn middle(range: &Range<usize>) -> usize {
    range.start.midpoint(range.end)
}

/// Takes a step of a bisection, unless it has ended. Returns whether it took one.
#[inline]
fn halve(range: &mut Range<usize>, is_before: impl FnOnce(usize) -> bool) -> bool {
    if range.start >= range.end {
        return false;
    }
    let middle = middle(range);
    let is_before = is_before(middle);
    range.start = select_unpredictable(is_before, middle + 1, range.start);
    range.end = select_unpredictable(is_before, range.end, middle);
    true
}
