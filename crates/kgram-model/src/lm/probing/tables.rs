//! Scores a word: by the longest n-gram that ends with it, plus the back-off weights of the longer
//! contexts that it never followed.

use std::hint::select_unpredictable;

use super::followers::Followers;
use super::hash_table::{Entry, NOWHERE, find, hash_after, key, prefetch_bucket};
use crate::MAX_ORDER;
use crate::lm::score::WordScore;
use crate::lm::state::{Context, State};
use crate::machine::{Staged, Threads, prefetch};
use crate::store::{Aligned, Column};

/// The symbols that are no words, in a model of so many words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Markers(pub(crate) u32);

impl Markers {
    pub(crate) fn unknown(self) -> u32 {
        self.0 + 1
    }

    pub(crate) fn start(self) -> u32 {
        self.0 + 2
    }

    pub(crate) fn end(self) -> u32 {
        self.0 + 3
    }

    /// The size of a table that symbols index.
    pub(crate) fn symbols(self) -> usize {
        self.0 as usize + 4
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub(crate) entries: Column<Entry>,
    pub(crate) followers: Followers,
}

/// The orders may come from a file that lies, so no place in an entry or a state is trusted.
#[derive(Clone, Debug)]
pub(crate) struct Backoff {
    /// The first is indexed by symbol.
    orders: Vec<Order>,
    seed: u32,
}

impl Backoff {
    pub(crate) fn new(tables: Vec<Aligned<Entry>>, markers: Markers, seed: u32) -> Self {
        let threads = Threads::all(tables.iter().map(|table| table.len()).sum());
        let followers = threads.collect(tables.len(), |at| {
            Followers::new(threads, &tables[at], markers.0)
        });
        let orders = tables.into_iter().zip(followers);
        let orders = orders.map(|(table, followers)| Order {
            entries: table.freeze(),
            followers,
        });
        Self {
            orders: orders.collect(),
            seed,
        }
    }

    /// Returns `None` unless there is a unigram for each symbol, and the orders are not too many.
    pub(crate) fn from_orders(orders: Vec<Order>, markers: Markers, seed: u32) -> Option<Self> {
        let unigrams = &orders.first()?.entries;
        let fits = orders.len() <= MAX_ORDER
            && orders
                .iter()
                .all(|order| order.entries.len() < NOWHERE as usize)
            && unigrams.len() == markers.symbols()
            && unigrams
                .iter()
                .zip(0..)
                .all(|(entry, symbol)| entry.key() == key(0, symbol));
        fits.then_some(Self { orders, seed })
    }

    pub(crate) fn orders(&self) -> &[Order] {
        &self.orders
    }

    #[inline]
    pub(crate) fn markers(&self) -> Markers {
        Markers(self.orders[0].entries.len() as u32 - 4)
    }

    /// The number of n-grams of this length.
    pub(crate) fn count(&self, len: usize) -> usize {
        self.orders[len - 1]
            .entries
            .iter()
            .filter(|entry| entry.word != Entry::ABSENT.word)
            .count()
    }

    /// The state at the start of a sentence.
    pub(crate) fn start(&self) -> State {
        let mut state = State::default();
        self.advance(&mut state, self.markers().start());
        state
    }

    /// Any number that is no symbol stands for the unknown word.
    #[inline(always)]
    pub(crate) fn advance(&self, state: &mut State, symbol: u32) -> WordScore {
        let (unigrams, unknown) = (&*self.orders[0].entries, self.markers().unknown());
        let word = if (1..unigrams.len() as u32).contains(&symbol) {
            symbol
        } else {
            unknown
        };
        let longest = self.contexts(state).len();
        let (mut probability, mut matched) = (unigrams[word as usize].probability, 1);
        let mut kept = usize::from(unigrams[word as usize].matters());
        let mut newer = Context {
            place: word,
            hash: hash_after(self.seed, word),
        };

        // No branch waits for an entry, so that the next word's lookups can start meanwhile.
        for (len, orders) in (1..longest + 1).zip(self.orders.windows(2)) {
            let (context, table) = (state.contexts()[len - 1], &*orders[1].entries);
            state.set(len, newer);
            newer.hash = hash_after(context.hash, word);
            newer.place = find(table, newer.hash, key(context.place, word));
            let (entry, is_found) = (entry(table, newer.place), newer.place != NOWHERE);
            let weight = self::entry(&orders[0].entries, context.place).backoff;
            probability = select_unpredictable(is_found, entry.probability, probability + weight);
            matched = select_unpredictable(is_found, len + 1, matched);
            kept = select_unpredictable(entry.matters(), len + 1, kept);
        }
        state.set(longest + 1, newer);
        state.keep(kept.min(self.orders.len() - 1));
        WordScore {
            log10_probability: probability,
            matched,
            is_unknown: word == unknown,
        }
    }

    /// Scores texts that each begin in the state `first`, with all their lookups overlapped.
    /// `words` has the number of its text with each symbol, and `take` is given it back.
    #[inline]
    pub(crate) fn advance_each(
        &self,
        first: State,
        words: impl Iterator<Item = (usize, u32)>,
        mut take: impl FnMut(usize, WordScore),
    ) {
        // The early stage knows no places, so it fetches every n-gram that could end with a word.
        let (mut text, mut hashes, mut len) = (usize::MAX, [0; MAX_ORDER], 0);
        let fetched = words.inspect(|&(number, word)| {
            if std::mem::replace(&mut text, number) != number {
                len = self.contexts(&first).len();
                hashes
                    .iter_mut()
                    .zip(first.contexts())
                    .for_each(|(hash, known)| *hash = known.hash);
            }
            prefetch(&self.orders[0].entries, word as usize);
            let mut newer = hash_after(self.seed, word);
            for (hash, order) in hashes[..len].iter_mut().zip(&self.orders[1..]) {
                newer = hash_after(std::mem::replace(hash, newer), word);
                prefetch_bucket(&order.entries, newer);
            }
            (hashes[len], len) = (newer, (len + 1).min(self.orders.len() - 1));
        });
        let (mut text, mut state) = (usize::MAX, first);
        for (number, word) in fetched.ahead() {
            if std::mem::replace(&mut text, number) != number {
                state = first;
            }
            take(number, self.advance(&mut state, word));
        }
    }

    #[inline]
    pub(crate) fn contexts<'s>(&self, state: &'s State) -> &'s [Context] {
        &state.contexts()[..state.contexts().len().min(self.orders.len() - 1)]
    }
}

#[inline(always)]
pub(crate) fn entry(table: &[Entry], place: u32) -> &Entry {
    table.get(place as usize).unwrap_or(&Entry::ABSENT)
}
