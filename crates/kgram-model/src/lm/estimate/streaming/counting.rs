//! Sorts the runs by their contexts read backwards, and adds up their counts from the leaves of that
//! tree to its root. Each context is spooled with its followers, in the spools of its depth.

use bytemuck::{Pod, Zeroable};

use super::input::{Input, NOTHING, Run, Runs};
use crate::lm::estimate::fallback_orders::FallbackOrders;
use crate::lm::estimate::kneser_ney::{
    self, CountsOfCounts, Discounts, Evidence, Pruning, Thresholds,
};
use crate::lm::ngram::Markers;
use crate::memory::{self, Purpose, Shortage};
use crate::scratch::{Field, Record, Scratch, Sorter, Spool, with_limbs};
use crate::vocabulary::{PADDING, Words, WordsBuilder};
use crate::{Error, MAX_ORDER};

/// A context, as it is spooled.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Context {
    /// The word by which it is longer than its parent, or padding for the start of a sentence.
    pub(super) first_word: u32,
    pub(super) follower_count: u32,
    pub(super) child_count: u32,
}

/// A word after a context, or padding for the end of a sentence.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct Follower {
    pub(super) word: u32,
    pub(super) adjusted_count: u64,
    pub(super) is_kept: u8,
}

/// The contexts of one length, and so the n-grams of one order.
pub(super) struct CountedOrder {
    pub(super) contexts: Spool<Context>,
    pub(super) followers: Spool<Follower>,
    tally: CountsOfCounts,
    pruning: Pruning,
    kept_count: u64,
    kept_context_count: u64,
}

impl CountedOrder {
    pub(super) fn discounts(&self) -> Discounts {
        self.tally.discounts().unwrap_or(Discounts::FALLBACK)
    }
}

/// All that smoothing needs.
pub(crate) struct Counted {
    /// The words that the model keeps.
    pub(crate) words: Words,
    /// For each symbol of the input, the word's symbol in the model, or padding if it is left out.
    pub(super) kept_symbols: Vec<u32>,
    pub(super) orders: Vec<CountedOrder>,
    pub(crate) scratch: Scratch,
    /// What the words leave of the budget.
    pub(crate) spare_memory: usize,
}

impl Counted {
    /// Returns the number of n-grams that are kept, for each length from 1.
    pub(crate) fn ngram_counts(&self) -> Vec<u64> {
        let mut counts: Vec<u64> = self.orders.iter().map(|order| order.kept_count).collect();
        counts[0] = self.markers().end().into();
        counts
    }

    pub(super) fn kept_context_count(&self) -> u64 {
        self.orders
            .iter()
            .map(|order| order.kept_context_count)
            .sum()
    }

    pub(crate) fn fallback_orders(&self) -> FallbackOrders {
        let mut fallback_orders = FallbackOrders::default();
        for (order, ngram_len) in self.orders.iter().zip(1..) {
            if order.tally.discounts().is_none() {
                fallback_orders.insert(ngram_len);
            }
        }
        fallback_orders
    }

    pub(crate) fn markers(&self) -> Markers {
        Markers::after_words(self.words.len())
    }
}

/// Counts the n-grams of every order. Those with a word that is not wanted are pruned.
pub(crate) fn count(
    input: Input,
    thresholds: &Thresholds,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Counted, Error> {
    let k = input.k;
    let scratch = input.scratch.clone();
    let spare_memory = input.memory - input.memory_for_words().min(input.memory / 4 * 3);
    let (all_words, runs) = input.finish()?;

    let mut words = WordsBuilder::new();
    let mut kept_symbols = memory::zeroed(all_words.len() as usize + 1, Purpose::Vocabulary)?;
    for (word, symbol) in all_words.iter().zip(1..) {
        if is_wanted(word) {
            words.push(word)?;
            kept_symbols[symbol] = words.len();
        }
    }
    let layout = Layout::new(k, all_words.len(), runs.greatest_count);
    drop(all_words);

    let mut counted = Counted {
        words: words.finish(),
        kept_symbols,
        orders: Vec::new(),
        scratch,
        spare_memory,
    };
    for ngram_len in 1..=k + 1 {
        counted.orders.push(CountedOrder {
            contexts: Spool::new(&counted.scratch)?,
            followers: Spool::new(&counted.scratch)?,
            tally: CountsOfCounts::default(),
            pruning: thresholds.pruning(ngram_len),
            kept_count: 0,
            kept_context_count: 0,
        });
    }
    with_limbs!(
        layout.count.end(),
        sort_and_add_up(runs, layout, &mut counted)
    )?;
    Ok(counted)
}

/// How a run is packed: its context, its word, and its count.
#[derive(Clone, Copy)]
struct Layout {
    k: usize,
    symbol_bits: u32,
    count: Field,
}

impl Layout {
    fn new(k: usize, word_count: u32, greatest_count: u64) -> Self {
        // One symbol after the words' stands for nothing.
        let symbol_bits = (word_count + 1).ilog2() + 1;
        let count = Field {
            start: (k as u32 + 1) * symbol_bits,
            bits: greatest_count.ilog2() + 1,
        };
        Self {
            k,
            symbol_bits,
            count,
        }
    }

    #[inline]
    fn place(self, index: usize) -> Field {
        Field {
            start: index as u32 * self.symbol_bits,
            bits: self.symbol_bits,
        }
    }

    #[inline]
    fn pack<const LIMBS: usize>(self, run: &Run) -> Record<LIMBS> {
        let mut record = Record::ZERO.with(self.count, run.count);
        for (index, &symbol) in run.context[..self.k].iter().enumerate() {
            let place = self.place(index);
            record = record.with(place, u64::from(symbol) & place.greatest());
        }
        record.with(self.place(self.k), run.word.into())
    }

    #[inline]
    fn unpack<const LIMBS: usize>(self, record: Record<LIMBS>, run: &mut Run) {
        for (index, symbol) in run.context[..self.k].iter_mut().enumerate() {
            let place = self.place(index);
            let packed = record.get(place);
            *symbol = if packed == place.greatest() {
                NOTHING
            } else {
                packed as u32
            };
        }
        run.word = record.get(self.place(self.k)) as u32;
        run.count = record.get(self.count);
    }
}

fn sort_and_add_up<const LIMBS: usize>(
    runs: Runs,
    layout: Layout,
    counted: &mut Counted,
) -> Result<(), Error> {
    let count = Some(layout.count);
    let mut sorter =
        Sorter::<LIMBS>::new(&counted.scratch, counted.spare_memory, runs.len(), count)?;
    runs.visit(|run| sorter.push(layout.pack(run)))?;

    let mut climb = Climb::new(counted)?;
    let mut run = Run {
        context: [PADDING; MAX_ORDER],
        word: PADDING,
        count: 0,
    };
    sorter.finish(|records| {
        for &record in records {
            layout.unpack(record, &mut run);
            climb.add(&run)?;
        }
        Ok::<(), Error>(())
    })??;
    climb.finish()
}

/// What is known of a word after an open context.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Sums {
    occurrences: u64,
    words_before: u32,
}

/// A context whose runs have not all come yet.
struct OpenContext {
    first_word: u32,
    /// Whether the model keeps all its words.
    is_wanted: bool,
    child_count: u32,
    /// By symbol. They are 0 but for the followers.
    sums: Vec<Sums>,
    followers: Vec<u32>,
}

impl OpenContext {
    #[inline]
    fn add(&mut self, word: u32, occurrences: u64, words_before: u32) {
        let sums = &mut self.sums[word as usize];
        if sums.occurrences == 0 {
            self.followers.push(word);
        }
        sums.occurrences = sums.occurrences.saturating_add(occurrences);
        sums.words_before += words_before;
    }
}

/// The path from the root of the tree to the context of the latest run.
struct Climb<'c> {
    kept_symbols: &'c [u32],
    orders: &'c mut [CountedOrder],
    /// One for each depth, of which those up to `depth` are open.
    path: Vec<OpenContext>,
    depth: usize,
}

impl<'c> Climb<'c> {
    fn new(counted: &'c mut Counted) -> Result<Self, Shortage> {
        let symbol_count = counted.kept_symbols.len();
        let mut path = Vec::new();
        for _ in &counted.orders {
            path.push(OpenContext {
                first_word: NOTHING,
                is_wanted: true,
                child_count: 0,
                sums: memory::zeroed(symbol_count, Purpose::Ngrams)?,
                followers: memory::with_capacity(symbol_count, Purpose::Ngrams)?,
            });
        }
        Ok(Self {
            kept_symbols: &counted.kept_symbols,
            orders: &mut counted.orders,
            path,
            depth: 0,
        })
    }

    #[inline]
    fn add(&mut self, run: &Run) -> Result<(), Error> {
        let mut depth = 0;
        for &word in &run.context[..self.path.len() - 1] {
            if word == NOTHING {
                break;
            }
            depth += 1;
            if depth > self.depth || self.path[depth].first_word != word {
                self.close_below(depth - 1)?;
                self.open(word);
            }
            if word == PADDING {
                break;
            }
        }
        self.close_below(depth)?;
        self.path[depth].add(run.word, run.count, 0);
        Ok(())
    }

    #[inline]
    fn is_wanted(&self, symbol: u32) -> bool {
        symbol == PADDING || self.kept_symbols[symbol as usize] != PADDING
    }

    #[inline]
    fn open(&mut self, first_word: u32) {
        let is_wanted = self.path[self.depth].is_wanted && self.is_wanted(first_word);
        self.path[self.depth].child_count += 1;
        self.depth += 1;
        let context = &mut self.path[self.depth];
        context.first_word = first_word;
        context.is_wanted = is_wanted;
        context.child_count = 0;
    }

    #[inline]
    fn close_below(&mut self, depth: usize) -> Result<(), Error> {
        while self.depth > depth {
            self.spool_deepest()?;
            self.depth -= 1;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<(), Error> {
        self.close_below(0)?;
        self.spool_deepest()
    }

    /// Spools the deepest open context, adds its followers to its parent's, and clears them.
    fn spool_deepest(&mut self) -> Result<(), Error> {
        let is_longest = self.depth + 1 == self.path.len();
        let (shorter, rest) = self.path.split_at_mut(self.depth);
        let context = &mut rest[0];
        let order = &mut self.orders[self.depth];
        order.contexts.push(Context {
            first_word: context.first_word,
            follower_count: context.followers.len() as u32,
            child_count: context.child_count,
        })?;

        let kept_before = order.kept_count;
        context.followers.sort_unstable();
        for word in context.followers.drain(..) {
            let sums = std::mem::replace(&mut context.sums[word as usize], Sums::zeroed());
            let adjusted_count = kneser_ney::adjusted_count(Evidence {
                occurrences: sums.occurrences,
                words_before: sums.words_before.into(),
                opens_sentence: context.first_word == PADDING,
                is_longest,
            });
            let is_wanted = word == PADDING || self.kept_symbols[word as usize] != PADDING;
            let is_kept = context.is_wanted && is_wanted && order.pruning.keeps(sums.occurrences);
            order.tally.add(adjusted_count);
            order.kept_count += u64::from(is_kept);
            order.followers.push(Follower {
                word,
                adjusted_count,
                is_kept: is_kept.into(),
            })?;
            if let Some(parent) = shorter.last_mut() {
                parent.add(word, sums.occurrences, u32::from(adjusted_count > 0));
            }
        }
        order.kept_context_count += u64::from(order.kept_count > kept_before);
        Ok(())
    }
}
