//! The mathematics of interpolated modified Kneser-Ney.
//!
//! Each n-gram has an [adjusted count](adjusted_count), and gives up a [discount](Discounts) from
//! it. The n-grams with one context are a [`Group`]. What a group gives up is shared out among all
//! words, as the next shorter context would share it:
//!
//! ```text
//!                     kept(context, word) + given_up(context) × p(word | shorter context)
//! p(word | context) = -------------------------------------------------------------------
//!                                              total(context)
//! ```
//!
//! The shorter context is the context without its first word. A word that never followed the
//! context has kept nothing, so its probability is the shorter context's times `given_up / total`.
//! That ratio is the context's back-off weight. Below the unigrams, all words are
//! [equally probable](uniform_probability).
//!
//! An order takes two passes, and each reads a stream: one for [`Discounts::estimate`], and one for
//! an [`Interpolation`], which needs the probabilities of the order below. Nothing here holds much
//! more than one group, or knows how n-grams are stored.

use std::iter::Fuse;

use crate::Error;

/// The start of a sentence is only ever a context, and has no probability. By convention, ARPA
/// files give it this one.
pub(super) const LOG10_PROBABILITY_OF_START: f32 = -99.0;

/// What the corpus shows of one n-gram.
pub(super) struct Evidence {
    pub(super) occurrences: u64,
    /// How many distinct words come just before it. The start of a sentence counts as one.
    pub(super) words_before: u64,
    /// Whether its first symbol is the start of a sentence.
    pub(super) opens_sentence: bool,
    /// Whether it is of the model's highest order.
    pub(super) is_longest: bool,
}

/// The count that an n-gram is smoothed with.
///
/// A shorter n-gram matters most where a longer one was never seen. What tells of that is how many
/// different words it comes after, and not how often it occurs. The longest n-grams and those that
/// open a sentence have nothing before them in the model, so they keep their occurrences.
#[inline]
pub(super) fn adjusted_count(evidence: Evidence) -> u64 {
    if evidence.is_longest || evidence.opens_sentence {
        evidence.occurrences
    } else {
        evidence.words_before
    }
}

/// The probability that the unigrams are interpolated with, in a model of so many words.
pub(super) fn uniform_probability(word_count: u32) -> f64 {
    // Besides the words, the end of a sentence and the unknown word can be predicted.
    let outcomes = word_count + 2;
    1.0 / f64::from(outcomes)
}

/// A probability as a model stores it.
#[inline]
pub(super) fn log10_of_probability(probability: f64) -> f32 {
    // Rounding must not take a probability above 1.
    log10_of_weight(probability).min(0.0)
}

/// A back-off weight as a model stores it.
#[inline]
pub(super) fn log10_of_weight(weight: f64) -> f32 {
    // The narrow logarithm is quicker, and a model's bytes depend on how it rounds. But a tiny
    // number loses its digits as an `f32`, or becomes 0.
    let narrow = weight as f32;
    if narrow.is_normal() {
        narrow.log10()
    } else {
        weight.log10() as f32
    }
}

/// Counts of 1 and of 2 have discounts of their own. All from this one up share a third.
const SHARED_DISCOUNT_FROM: usize = 3;

/// A discount below this is 0 but for rounding. A context whose n-grams all had it would give up
/// nothing, and every other word would have the probability 0 after it.
const LEAST_DISCOUNT: f64 = 1e-12;

/// If a group gives up less than this share of its total, the difference between its counts and
/// what they keep is mostly rounding.
const LEAST_EXACT_SHARE: f64 = 1e-9;

/// What the n-grams of one order give up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Discounts {
    /// For an adjusted count of 0, of 1, of 2, and of 3 or more. None is above its count.
    by_count: [f64; SHARED_DISCOUNT_FROM + 1],
}

impl Discounts {
    /// For an order whose own cannot be estimated. KenLM falls back on the same.
    pub(super) const FALLBACK: Self = Self {
        by_count: [0.0, 0.5, 1.0, 1.5],
    };

    /// Estimates them from the adjusted counts of all n-grams of an order, pruned or not, which may
    /// come in any sequence. Returns `None` if the counts are too few or too odd to tell, as
    /// they are if a discount comes out as 0 or less.
    ///
    /// If n(c) n-grams have the count c, Chen and Goodman's estimate is
    ///
    /// ```text
    /// discount(c) = c − (c + 1) × y × n(c + 1) / n(c),  where y = n(1) / (n(1) + 2 × n(2))
    /// ```
    pub(super) fn estimate(adjusted_counts: impl Iterator<Item = u64>) -> Option<Self> {
        let mut tally = CountsOfCounts::default();
        for count in adjusted_counts {
            tally.add(count);
        }
        tally.discounts()
    }

    fn of_tallies(n: [f64; LUMPED_COUNT + 1]) -> Option<Self> {
        if n[1..=SHARED_DISCOUNT_FROM].contains(&0.0) {
            return None;
        }

        let y = n[1] / (n[1] + 2.0 * n[2]);
        let mut by_count = [0.0; SHARED_DISCOUNT_FROM + 1];
        for count in 1..=SHARED_DISCOUNT_FROM {
            let kept = (count + 1) as f64 * y * n[count + 1] / n[count];
            let discount = count as f64 - kept;
            if discount < LEAST_DISCOUNT {
                return None;
            }
            by_count[count] = discount;
        }
        Some(Self { by_count })
    }

    #[inline]
    fn of(&self, adjusted_count: u64) -> f64 {
        self.by_count[adjusted_count.min(SHARED_DISCOUNT_FROM as u64) as usize]
    }
}

/// The discounts depend on how many n-grams have each count up to 4. All counts from this one up
/// are tallied together, which is quicker than a branch to skip them.
const LUMPED_COUNT: usize = 5;

/// For each adjusted count below [`LUMPED_COUNT`], how many n-grams have it; and then all the rest.
#[derive(Default)]
pub(super) struct CountsOfCounts([u64; LUMPED_COUNT + 1]);

impl CountsOfCounts {
    #[inline]
    pub(super) fn add(&mut self, adjusted_count: u64) {
        self.0[adjusted_count.min(LUMPED_COUNT as u64) as usize] += 1;
    }

    /// As [`Discounts::estimate`].
    pub(super) fn discounts(&self) -> Option<Discounts> {
        Discounts::of_tallies(self.0.map(|tally| tally as f64))
    }
}

/// For each order from the first, how often an n-gram may occur and be pruned. The last holds for
/// the rest. They never fall, so an n-gram that is kept has its context and its suffix kept too.
#[derive(Clone, Debug, Default)]
pub(crate) struct Thresholds(Vec<u64>);

impl Thresholds {
    pub(crate) fn new(thresholds: &[u64]) -> Result<Self, Error> {
        let thresholds = thresholds.to_vec();
        if thresholds.first().is_some_and(|&first| first > 0) || !thresholds.is_sorted() {
            return Err(Error::Thresholds { thresholds });
        }
        Ok(Self(thresholds))
    }

    pub(crate) fn check_order(&self, order: usize) -> Result<(), Error> {
        if self.0.len() > order.max(2) {
            let thresholds = self.0.clone();
            return Err(Error::Thresholds { thresholds });
        }
        Ok(())
    }

    pub(super) fn pruning(&self, ngram_len: usize) -> Pruning {
        let threshold = self.0.get(ngram_len - 1).or(self.0.last());
        Pruning::new(ngram_len, threshold.copied().unwrap_or(0))
    }
}

/// Which n-grams of one order the model keeps.
///
/// It goes by occurrences, and not by adjusted counts. An n-gram's context and its suffix occur at
/// least as often as it does, so they are kept if it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pruning {
    fewest_occurrences: u64,
}

impl Pruning {
    /// Leaves out the n-grams of this length that occur at most `threshold` times. Unigrams are all
    /// kept, so that every word has a probability.
    pub(super) fn new(ngram_len: usize, threshold: u64) -> Self {
        let fewest_occurrences = if ngram_len == 1 {
            0
        } else {
            threshold.saturating_add(1)
        };
        Self { fewest_occurrences }
    }

    #[inline]
    pub(super) fn keeps(self, occurrences: u64) -> bool {
        occurrences >= self.fewest_occurrences
    }
}

/// An n-gram, as an [`Interpolation`] reads it.
#[derive(Clone, Copy)]
pub(super) struct Ngram<Context, Id> {
    /// Anything that is equal for two n-grams exactly if their contexts are.
    pub(super) context: Context,
    /// Whatever the caller needs to know the n-gram by when it gets the probability.
    pub(super) id: Id,
    /// If not, it is pruned.
    pub(super) is_kept: bool,
    pub(super) adjusted_count: u64,
    /// The probability that the order below gave its suffix. For a unigram it is the uniform one.
    pub(super) suffix_probability: f64,
}

/// How the counts of one order are split into what is kept and what is given up.
impl Discounts {
    /// The part of its adjusted count that an n-gram keeps. One that is pruned gives up all of it.
    #[inline]
    fn discounted_count<Context, Id>(&self, ngram: &Ngram<Context, Id>) -> f64 {
        if !ngram.is_kept {
            return 0.0;
        }
        ngram.adjusted_count as f64 - self.of(ngram.adjusted_count)
    }

    /// What these n-grams give up, found without a subtraction, in which a huge count would swallow
    /// its discount.
    #[cold]
    fn sum_of_discounts<Context, Id>(&self, ngrams: &[Ngram<Context, Id>]) -> f64 {
        let mut sum = 0.0;
        for ngram in ngrams {
            sum += if ngram.is_kept {
                self.of(ngram.adjusted_count)
            } else {
                ngram.adjusted_count as f64
            };
        }
        sum
    }
}

/// How many n-grams an [`Interpolation`] reads at a time. They fit in the fastest cache.
const BATCH_LEN: usize = 512;

/// Smooths one order. It reads a stream of n-grams, and hands them out again a [`Group`] at a time.
pub(super) struct Interpolation<Stream: Iterator> {
    stream: Fuse<Stream>,
    discounts: Discounts,
    /// The n-grams that were read last. A group has to be in here whole, so this grows to at most
    /// a batch more than the largest group, which has at most one n-gram for each symbol.
    buffer: Vec<Stream::Item>,
    /// How many n-grams at the front of the buffer have been handed out.
    handed_out: usize,
}

impl<Context, Id, Stream> Interpolation<Stream>
where
    Context: PartialEq,
    Stream: Iterator<Item = Ngram<Context, Id>>,
{
    /// The stream has to be sorted by context, and to include the n-grams that will be pruned.
    pub(super) fn new(stream: Stream, discounts: Discounts) -> Self {
        Self {
            stream: stream.fuse(),
            discounts,
            buffer: Vec::new(),
            handed_out: 0,
        }
    }

    /// Gives all n-grams that have the next context.
    #[inline]
    pub(super) fn next_group(&mut self) -> Option<Group<'_, Context, Id>> {
        if !self.read_until_waiting(1) {
            return None;
        }

        // The group ends before the first n-gram of another context, or with the stream.
        let mut len = 1;
        while self.read_until_waiting(len + 1) {
            let waiting = &self.buffer[self.handed_out..];
            if waiting[len].context != waiting[0].context {
                break;
            }
            len += 1;
        }

        let start = self.handed_out;
        self.handed_out += len;
        let ngrams = &self.buffer[start..self.handed_out];
        Some(Group::new(ngrams, &self.discounts))
    }

    /// Sees to it that `wanted` n-grams wait to be handed out, where at most one is lacking.
    /// Returns `false` if the stream has no more.
    #[inline]
    fn read_until_waiting(&mut self, wanted: usize) -> bool {
        if self.handed_out + wanted <= self.buffer.len() {
            return true;
        }
        self.read_batch();
        // That dropped the n-grams which were handed out, so all that are in the buffer wait.
        wanted <= self.buffer.len()
    }

    /// Drops the n-grams that were handed out, and reads some more.
    ///
    /// A stream may have to fetch each suffix's probability from a random place. This loop does
    /// nothing but read, so the processor overlaps those fetches.
    #[inline(never)]
    fn read_batch(&mut self) {
        self.buffer.drain(..self.handed_out);
        self.handed_out = 0;
        self.buffer.extend(self.stream.by_ref().take(BATCH_LEN));
    }
}

/// The n-grams that have one context. There is at least one.
pub(super) struct Group<'a, Context, Id> {
    ngrams: &'a [Ngram<Context, Id>],
    discounts: &'a Discounts,
    /// The sum of their adjusted counts.
    total: f64,
    /// The part of the total that they do not keep.
    given_up: f64,
}

impl<'a, Context, Id> Group<'a, Context, Id> {
    #[inline]
    pub(super) fn new(ngrams: &'a [Ngram<Context, Id>], discounts: &'a Discounts) -> Self {
        let mut total = 0.0;
        let mut given_up = 0.0;
        for ngram in ngrams {
            let count = ngram.adjusted_count as f64;
            total += count;
            // `given_up += count - kept` would round differently, and change a model's bytes.
            given_up = given_up + count - discounts.discounted_count(ngram);
        }
        if given_up < LEAST_EXACT_SHARE * total {
            given_up = discounts.sum_of_discounts(ngrams);
        }
        // Counts without padding may leave a context no evidence, and it then passes everything on.
        if total == 0.0 {
            total = 1.0;
            given_up = 1.0;
        }
        Self {
            ngrams,
            discounts,
            total,
            given_up,
        }
    }

    #[inline]
    pub(super) fn context(&self) -> &'a Context {
        &self.ngrams[0].context
    }

    /// The id of each n-gram, and the probability of its last word after the context. They come in
    /// the order of the stream, and the pruned ones too.
    #[inline]
    pub(super) fn probabilities(&self) -> impl Iterator<Item = (&'a Id, f64)> {
        self.ngrams.iter().map(|ngram| {
            let kept = self.discounts.discounted_count(ngram);
            let shared_out = self.given_up * ngram.suffix_probability;
            (&ngram.id, (kept + shared_out) / self.total)
        })
    }

    /// The back-off weight of the context. Returns `None` if all the n-grams are pruned: then the
    /// weight is 1, and in the model nothing begins with the context.
    #[inline]
    pub(super) fn backoff_weight(&self) -> Option<f64> {
        if !self.ngrams.iter().any(|ngram| ngram.is_kept) {
            return None;
        }
        Some(self.given_up / self.total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(found: &[f64], expected: &[f64]) {
        assert_eq!(found.len(), expected.len());
        for (one, other) in found.iter().zip(expected) {
            assert!((one - other).abs() < 1e-12, "{found:?} {expected:?}");
        }
    }

    /// The discounts of an order in which `tallies[c]` n-grams have the count c.
    fn discounts_of(tallies: &[usize]) -> Option<Discounts> {
        let counts = tallies
            .iter()
            .zip(0..)
            .flat_map(|(&tally, count)| std::iter::repeat_n(count, tally));
        Discounts::estimate(counts)
    }

    #[test]
    fn only_what_is_no_suffix_keeps_its_occurrences() {
        let count = |opens_sentence, is_longest| {
            adjusted_count(Evidence {
                occurrences: 7,
                words_before: 2,
                opens_sentence,
                is_longest,
            })
        };
        assert_eq!(count(false, false), 2);
        assert_eq!(count(true, false), 7);
        assert_eq!(count(false, true), 7);
        assert_eq!(count(true, true), 7);
    }

    #[test]
    fn discounts_follow_the_formula_and_ignore_counts_of_0_and_above_4() {
        // Here y = 30 / (30 + 2 × 10) = 0.6.
        let expected = [0.0, 0.6, 1.1, 2.04];
        assert_close(
            &discounts_of(&[0, 30, 10, 5, 2]).unwrap().by_count,
            &expected,
        );
        let with_others = discounts_of(&[9, 30, 10, 5, 2, 7, 3, 1]).unwrap();
        assert_close(&with_others.by_count, &expected);

        let discounts = [0, 1, 2, 3, 4, u64::MAX].map(|count| with_others.of(count));
        assert_close(&discounts, &[0.0, 0.6, 1.1, 2.04, 2.04, 2.04]);
    }

    #[test]
    fn discounts_need_counts_of_1_and_2_and_3_but_not_of_4() {
        assert_eq!(discounts_of(&[]), None);
        assert_eq!(discounts_of(&[5, 0, 10, 5, 2]), None);
        assert_eq!(discounts_of(&[5, 30, 0, 0, 0]), None);
        assert_eq!(discounts_of(&[5, 30, 0, 5, 2]), None);
        assert_eq!(discounts_of(&[5, 30, 10, 0, 0]), None);
        let without_fours = discounts_of(&[0, 30, 10, 5]).unwrap();
        assert_close(&without_fours.by_count, &[0.0, 0.6, 1.1, 3.0]);
    }

    #[test]
    fn a_discount_has_to_be_above_0() {
        // In all of these y = 0.5.
        let above_zero = discounts_of(&[0, 6, 3, 3, 3]).unwrap();
        assert_eq!(above_zero.by_count, [0.0, 0.5, 0.5, 1.0]);
        assert_eq!(discounts_of(&[0, 6, 3, 4, 1]), None);
        assert_eq!(discounts_of(&[0, 6, 3, 2, 3]), None);
        assert_eq!(discounts_of(&[0, 6, 3, 5, 6]), None);
        assert_eq!(discounts_of(&[0, 6, 3, 4, 7]), None);
    }

    #[test]
    fn pruning_takes_what_is_at_most_the_threshold_but_no_unigram() {
        assert!(!Pruning::new(2, 3).keeps(3));
        assert!(Pruning::new(2, 3).keeps(4));
        assert!(Pruning::new(5, 0).keeps(1));
        assert!(!Pruning::new(2, u64::MAX).keeps(u64::MAX - 1));
        assert!(Pruning::new(1, 3).keeps(0));
    }

    #[test]
    fn the_uniform_probability_covers_the_end_and_the_unknown_word() {
        assert_eq!(uniform_probability(6), 0.125);
    }

    #[test]
    fn only_a_probability_is_capped_at_1() {
        assert!((log10_of_probability(0.01) + 2.0).abs() < 1e-6);
        assert_eq!(log10_of_probability(1.001), 0.0);
        assert!((log10_of_weight(100.0) - 2.0).abs() < 1e-6);
    }

    #[test]
    fn numbers_too_small_for_an_f32_have_their_logarithms() {
        for exponent in [-37, -38, -44, -46, -300] {
            let tiny = 10.0_f64.powi(exponent);
            assert!((log10_of_probability(tiny) - exponent as f32).abs() < 1e-4);
            assert!((log10_of_weight(tiny) - exponent as f32).abs() < 1e-4);
        }
    }

    /// All that an interpolation hands out.
    #[derive(Default)]
    struct Output {
        contexts: Vec<&'static str>,
        weights: Vec<Option<f64>>,
        words: String,
        probabilities: Vec<f64>,
    }

    /// Smooths two groups with the fallback discounts. The adjusted counts of the first add up to
    /// 8, and that of the second is 2.
    fn interpolate(threshold: u64) -> Output {
        let ngram = |context, id, occurrences, adjusted_count, suffix_probability| Ngram {
            context,
            id,
            is_kept: Pruning::new(2, threshold).keeps(occurrences),
            adjusted_count,
            suffix_probability,
        };
        let ngrams = [
            ngram("we", 'a', 6, 1, 0.5),
            ngram("we", 'b', 2, 2, 0.25),
            ngram("we", 'c', 9, 5, 0.125),
            ngram("you", 'd', 2, 2, 0.25),
        ];

        let mut output = Output::default();
        let mut interpolation = Interpolation::new(ngrams.into_iter(), Discounts::FALLBACK);
        while let Some(group) = interpolation.next_group() {
            output.contexts.push(group.context());
            output.weights.push(group.backoff_weight());
            for (&word, probability) in group.probabilities() {
                output.words.push(word);
                output.probabilities.push(probability);
            }
        }
        output
    }

    #[test]
    fn each_group_shares_out_its_discounts() {
        let output = interpolate(0);
        assert_eq!(output.contexts, ["we", "you"]);
        assert_eq!(output.words, "abcd");
        // The first group gives up 0.5 + 1 + 1.5, and the second 1.
        assert_eq!(output.weights, [Some(3.0 / 8.0), Some(1.0 / 2.0)]);
        let expected = [
            (0.5 + 3.0 * 0.5) / 8.0,
            (1.0 + 3.0 * 0.25) / 8.0,
            (3.5 + 3.0 * 0.125) / 8.0,
            (1.0 + 1.0 * 0.25) / 2.0,
        ];
        assert_eq!(output.probabilities, expected);
    }

    #[test]
    fn an_ngram_that_occurs_too_seldom_gives_up_all_of_its_count() {
        // This prunes b and d. It keeps a, although the adjusted count of that is lower.
        let output = interpolate(2);
        assert_eq!(output.weights, [Some(4.0 / 8.0), None]);
        let expected = [
            (0.5 + 4.0 * 0.5) / 8.0,
            (4.0 * 0.25) / 8.0,
            (3.5 + 4.0 * 0.125) / 8.0,
            0.25,
        ];
        assert_eq!(output.probabilities, expected);
    }

    #[test]
    fn a_group_is_whole_wherever_a_batch_ends() {
        let cases: [&[usize]; 5] = [
            &[],
            &[BATCH_LEN],
            &[BATCH_LEN, 1],
            &[BATCH_LEN - 1, 1, 1],
            &[1, BATCH_LEN, 3 * BATCH_LEN, 2],
        ];
        for group_lens in cases {
            let mut ngrams = Vec::new();
            for (context, &len) in group_lens.iter().enumerate() {
                ngrams.extend((0..len).map(|id| Ngram {
                    context,
                    id,
                    is_kept: true,
                    adjusted_count: 1,
                    suffix_probability: 0.0,
                }));
            }

            let mut interpolation = Interpolation::new(ngrams.into_iter(), Discounts::FALLBACK);
            for (context, &len) in group_lens.iter().enumerate() {
                let group = interpolation.next_group().unwrap();
                assert_eq!(*group.context(), context);
                assert!(group.probabilities().map(|(&id, _)| id).eq(0..len));
            }
            assert!(interpolation.next_group().is_none());
        }
    }
}
