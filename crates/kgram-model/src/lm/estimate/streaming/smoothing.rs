//! Smooths each context from the root of the tree down, and lists the results in order.
//!
//! The spools have the symbols of the input. The model's own are those of the words that it keeps, and
//! the sorter has their ranks in the [`Sequence`] that is wanted.

use super::counting::{Context, Counted, Follower};
use crate::lm::estimate::kneser_ney::{self, Discounts, Group, Ngram};
use crate::lm::ngram::{BackoffWeight, Listed, Markers};
use crate::memory::{self, Purpose};
use crate::scratch::{Field, Record, Sorter, SpoolReader, with_limbs};
use crate::vocabulary::PADDING;
use crate::{Error, MAX_ORDER};

/// The order in which the n-grams of one length are listed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sequence {
    /// That of their symbols.
    Ascending,
    /// That of a table of counts, where padding sorts first. Hash tables that are filled so have the
    /// bytes that an estimate in memory gives them.
    PaddingFirst,
}

/// Calls `take` with each n-gram that is kept. The outer error is its own, and the inner one the
/// first that `take` returned.
pub(crate) fn smooth<E>(
    counted: &mut Counted,
    sequence: Sequence,
    mut take: impl FnMut(Listed) -> Result<(), E>,
) -> Result<Result<(), E>, Error> {
    let layout = Layout::new(counted.orders.len(), counted.markers(), sequence);
    // One copy of the sorter for each width serves every kind of error.
    let mut error = None;
    let mut take_or_stop = |ngram: Listed| take(ngram).map_err(|own| error = Some(own));
    with_limbs!(
        layout.value.end(),
        sort_and_list(counted, layout, &mut take_or_stop)
    )?;
    Ok(error.map_or(Ok(()), Err))
}

/// How a result is packed: the length of its n-gram, the symbols, and a probability or a weight.
#[derive(Clone, Copy)]
struct Layout {
    markers: Markers,
    /// It is added to each symbol, round the end, to give its rank in the sequence.
    rotation: u32,
    symbol_bits: u32,
    /// It is 1 for a back-off weight, which so comes just after its n-gram's probability.
    is_weight: Field,
    value: Field,
}

impl Layout {
    const LEN: Field = Field { start: 0, bits: 4 };

    fn new(order: usize, markers: Markers, sequence: Sequence) -> Self {
        let symbol_bits = markers.end().ilog2() + 1;
        let is_weight = Field {
            start: Self::LEN.end() + order as u32 * symbol_bits,
            bits: 1,
        };
        Self {
            markers,
            // The start and the end of a sentence are the last two symbols.
            rotation: if sequence == Sequence::PaddingFirst {
                2
            } else {
                0
            },
            symbol_bits,
            is_weight,
            value: Field {
                start: is_weight.end(),
                bits: 32,
            },
        }
    }

    #[inline]
    fn place(self, index: usize) -> Field {
        Field {
            start: Self::LEN.end() + index as u32 * self.symbol_bits,
            bits: self.symbol_bits,
        }
    }

    /// Symbols and ranks both go from 1 to that of the end of a sentence.
    #[inline]
    fn rank_of(self, symbol: u32) -> u64 {
        let rank = symbol + self.rotation;
        let end = self.markers.end();
        u64::from(if rank > end { rank - end } else { rank })
    }

    #[inline]
    fn symbol_of(self, rank: u64) -> u32 {
        let rank = rank as u32;
        if rank > self.rotation {
            rank - self.rotation
        } else {
            rank + self.markers.end() - self.rotation
        }
    }
}

/// Takes an n-gram, or says to stop.
type Take<'a> = &'a mut dyn FnMut(Listed) -> Result<(), ()>;

fn sort_and_list<const LIMBS: usize>(
    counted: &mut Counted,
    layout: Layout,
    take: Take,
) -> Result<(), Error> {
    let expected = counted.ngram_counts().iter().sum::<u64>() + counted.kept_context_count();
    let sorter = Sorter::<LIMBS>::new(&counted.scratch, counted.spare_memory, expected, None)?;
    let mut descent = Descent::new(counted, layout, sorter)?;
    descent.smooth_unigrams()?;
    let sorter = descent.into_sorter();
    counted.orders.clear();

    let mut lister = Lister {
        layout,
        take,
        waiting: None,
        symbols: [PADDING; MAX_ORDER],
        len: 0,
    };
    let listed =
        sorter.finish(|records| records.iter().try_for_each(|&record| lister.add(record)))?;
    match listed.and_then(|()| lister.give(None)) {
        Err(Stop::ContextIsMissing) => Err(Error::PartialCounts),
        _ => Ok(()),
    }
}

/// The spools of one depth, and the probabilities after its latest context.
struct Depth<'c> {
    contexts: SpoolReader<'c, Context>,
    followers: SpoolReader<'c, Follower>,
    discounts: Discounts,
    /// By the symbols of the input. Only those of the followers mean anything.
    probabilities: Vec<f64>,
}

struct Descent<'c, const LIMBS: usize> {
    layout: Layout,
    kept_symbols: &'c [u32],
    depths: Vec<Depth<'c>>,
    /// The rank of each word of the current context, the nearest first.
    context: [u64; MAX_ORDER],
    group: Vec<Ngram<(), u32>>,
    sorter: Sorter<LIMBS>,
}

impl<'c, const LIMBS: usize> Descent<'c, LIMBS> {
    fn new(counted: &'c mut Counted, layout: Layout, sorter: Sorter<LIMBS>) -> Result<Self, Error> {
        let symbol_count = counted.kept_symbols.len();
        let mut depths = Vec::new();
        for order in &mut counted.orders {
            depths.push(Depth {
                discounts: order.discounts(),
                contexts: order.contexts.read()?,
                followers: order.followers.read()?,
                probabilities: memory::zeroed(symbol_count, Purpose::Ngrams)?,
            });
        }
        Ok(Self {
            layout,
            kept_symbols: &counted.kept_symbols,
            depths,
            context: [0; MAX_ORDER],
            group: memory::with_capacity(symbol_count + 1, Purpose::Ngrams)?,
            sorter,
        })
    }

    fn into_sorter(self) -> Sorter<LIMBS> {
        self.sorter
    }

    /// Every symbol has a unigram, though no run may end with it. Then come all longer contexts.
    fn smooth_unigrams(&mut self) -> Result<(), Error> {
        let markers = self.layout.markers;
        let uniform = kneser_ney::uniform_probability(markers.word_count());
        // The input has no symbol for the unknown word, which so takes the one after its last.
        let unknown = self.kept_symbols.len() as u32;
        self.group.clear();
        self.group.extend((0..=unknown).map(|id| Ngram {
            context: (),
            id,
            is_kept: id == PADDING || id == unknown || self.kept_symbols[id as usize] != PADDING,
            adjusted_count: 0,
            suffix_probability: uniform,
        }));
        let depth = &mut self.depths[0];
        let root = depth.contexts.take()?;
        for _ in 0..root.follower_count {
            let follower = depth.followers.take()?;
            self.group[follower.word as usize].adjusted_count = follower.adjusted_count;
        }
        // Sums round by their order, and the end of a sentence is the last unigram in memory too.
        self.group.rotate_left(1);
        self.smooth_group(0)?;

        let start = Record::ZERO.with(Layout::LEN, 1);
        let start = start.with(self.layout.place(0), self.layout.rank_of(markers.start()));
        let bits = kneser_ney::LOG10_PROBABILITY_OF_START.to_bits();
        self.sorter
            .push(start.with(self.layout.value, bits.into()))?;

        self.smooth_children(1, root.child_count)
    }

    /// Smooths so many contexts of one depth, each with all that lie below it.
    fn smooth_children(&mut self, depth: usize, count: u32) -> Result<(), Error> {
        for _ in 0..count {
            let (shorter, rest) = self.depths.split_at_mut(depth);
            let parent = &shorter[depth - 1];
            let context = rest[0].contexts.take()?;
            self.group.clear();
            for _ in 0..context.follower_count {
                let follower = rest[0].followers.take()?;
                self.group.push(Ngram {
                    context: (),
                    id: follower.word,
                    is_kept: follower.is_kept == 1,
                    adjusted_count: follower.adjusted_count,
                    suffix_probability: parent.probabilities[follower.word as usize],
                });
            }
            let first_symbol = match context.first_word {
                PADDING => self.layout.markers.start(),
                word => self.kept_symbols[word as usize],
            };
            self.context[depth - 1] = self.layout.rank_of(first_symbol);
            self.smooth_group(depth)?;
            self.smooth_children(depth + 1, context.child_count)?;
        }
        Ok(())
    }

    /// Notes the probabilities of the group for its children, and gives the sorter what is kept.
    #[inline]
    fn smooth_group(&mut self, depth: usize) -> Result<(), Error> {
        let layout = self.layout;
        let Depth {
            discounts,
            probabilities,
            ..
        } = &mut self.depths[depth];
        let group = Group::new(&self.group, discounts);
        // If nothing follows a context in the model, nothing follows a longer one either.
        let Some(weight) = group.backoff_weight() else {
            return Ok(());
        };

        let mut context = Record::ZERO;
        for (index, &rank) in self.context[..depth].iter().rev().enumerate() {
            context = context.with(layout.place(index), rank);
        }
        if depth > 0 {
            let bits = kneser_ney::log10_of_weight(weight).to_bits();
            let record = context
                .with(Layout::LEN, depth as u64)
                .with(layout.is_weight, 1);
            self.sorter.push(record.with(layout.value, bits.into()))?;
        }

        let context = context.with(Layout::LEN, depth as u64 + 1);
        for ((&word, probability), ngram) in group.probabilities().zip(&self.group) {
            if !ngram.is_kept {
                continue;
            }
            let symbol = match self.kept_symbols.get(word as usize) {
                Some(_) if word == PADDING => layout.markers.end(),
                Some(&symbol) => symbol,
                None => layout.markers.unknown(),
            };
            if let Some(noted) = probabilities.get_mut(word as usize) {
                *noted = probability;
            }
            let bits = kneser_ney::log10_of_probability(probability).to_bits();
            let record = context.with(layout.place(depth), layout.rank_of(symbol));
            self.sorter.push(record.with(layout.value, bits.into()))?;
        }
        Ok(())
    }
}

enum Stop {
    /// The caller said so, and has the reason.
    ByCaller,
    /// There is a back-off weight for an n-gram that has no probability.
    ContextIsMissing,
}

/// Joins each n-gram's probability to its back-off weight, if one comes after it.
struct Lister<'a, const LIMBS: usize> {
    layout: Layout,
    take: Take<'a>,
    waiting: Option<Record<LIMBS>>,
    /// The n-gram that was given last.
    symbols: [u32; MAX_ORDER],
    len: usize,
}

impl<const LIMBS: usize> Lister<'_, LIMBS> {
    #[inline]
    fn add(&mut self, record: Record<LIMBS>) -> Result<(), Stop> {
        let layout = self.layout;
        if record.get(layout.is_weight) == 0 {
            self.give(None)?;
            self.waiting = Some(record);
            return Ok(());
        }
        let key = record.without(layout.value).without(layout.is_weight);
        if self.waiting.map(|waiting| waiting.without(layout.value)) != Some(key) {
            return Err(Stop::ContextIsMissing);
        }
        self.give(Some(f32::from_bits(record.get(layout.value) as u32)))
    }

    /// Gives the n-gram that is waiting, if any is.
    #[inline]
    fn give(&mut self, log10_weight: Option<f32>) -> Result<(), Stop> {
        let Some(record) = self.waiting.take() else {
            return Ok(());
        };
        let layout = self.layout;
        let len = record.get(Layout::LEN) as usize;
        let mut is_first_follower = len != self.len;
        for (index, symbol) in self.symbols[..len].iter_mut().enumerate() {
            let new_symbol = layout.symbol_of(record.get(layout.place(index)));
            is_first_follower |= new_symbol != *symbol && index + 1 < len;
            *symbol = new_symbol;
        }
        self.len = len;

        let taken = (self.take)(Listed {
            symbols: &self.symbols[..len],
            log10_probability: f32::from_bits(record.get(layout.value) as u32),
            backoff: log10_weight.map_or(BackoffWeight::NOT_A_CONTEXT, BackoffWeight::of_context),
            has_followers: log10_weight.is_some(),
            is_first_follower,
        });
        taken.map_err(|()| Stop::ByCaller)
    }
}
