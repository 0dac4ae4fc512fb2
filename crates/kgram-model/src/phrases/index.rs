//! The index: it asks each shard in that shard's symbols, and joins their answers.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use super::answers::{Document, Match, Next, Occurrence, Phrase};
use super::repeats::Repeats;
use super::shard::Shard;
use super::suffixes::{covered, longest_length, longest_phrase};
use crate::machine::Threads;
use crate::vocabulary::{PADDING, Symbols};
use crate::{AsToken, Error, Token};

/// A search takes about as long as so many of the items by which threads are given work.
const ITEMS_PER_SEARCH: usize = 32;

/// A suffix array over documents of words (`str`) or of token ids (`u32`). See [the module](super).
///
/// Positions and numbers count from 0. In the costs, n is the number of a shard's tokens, and each
/// shard is asked in turn. A clone shares all that is large.
pub struct PhraseIndex<T: Token + ?Sized = str> {
    shards: Vec<Shard<T>>,
    /// The number of each shard's first document.
    first_numbers: Vec<u64>,
}

impl<T: Token + ?Sized> PhraseIndex<T> {
    /// Makes an index of shards, whose documents then follow each other in this order. They may have
    /// been built apart, and nothing is sorted again.
    pub fn new(shards: impl IntoIterator<Item = Shard<T>>) -> Self {
        let shards: Vec<_> = shards.into_iter().collect();
        let mut first_numbers = Vec::new();
        let mut number = 0;
        for shard in &shards {
            first_numbers.push(number);
            number += shard.document_count();
        }
        Self {
            shards,
            first_numbers,
        }
    }

    /// Builds an index in memory. For ids of documents, or a budget, see
    /// [`ShardBuilder`](super::ShardBuilder).
    ///
    /// Takes O(n) time.
    ///
    /// # Errors
    ///
    /// If it does not fit in memory, or a document has two billion tokens.
    #[cfg(feature = "libsais")]
    pub fn from_documents(
        documents: impl IntoIterator<Item = impl IntoIterator<Item = impl AsToken<T>>>,
    ) -> Result<Self, Error> {
        let mut shards = Vec::new();
        let mut builder = super::builder::ShardBuilder::new(usize::MAX, |shard| {
            shards.push(shard);
            Ok(())
        });
        for document in documents {
            builder.add_document(document, None)?;
        }
        builder.finish()?;
        Ok(Self::new(shards))
    }

    /// Returns its shards.
    pub fn shards(&self) -> &[Shard<T>] {
        &self.shards
    }

    /// Returns the number of tokens in all documents.
    pub fn token_count(&self) -> u64 {
        self.shards.iter().map(Shard::token_count).sum()
    }

    /// Returns the number of documents, empty ones too.
    pub fn document_count(&self) -> u64 {
        self.shards.iter().map(Shard::document_count).sum()
    }

    /// Returns the number of documents that have a token. One of several passages counts for each.
    fn passage_count(&self) -> u64 {
        let count_of = |shard: &Shard<T>| u64::from(shard.documents.filled_passages);
        self.shards.iter().map(count_of).sum()
    }

    /// Returns the document with this number, if there is one.
    pub fn document(&self, number: u64) -> Option<Document<'_, T>> {
        let begun = self.first_numbers.partition_point(|&first| first <= number);
        let shard_index = begun.checked_sub(1)?;
        let shard = &self.shards[shard_index];
        let first_number = self.first_numbers[shard_index];
        let index = number - first_number;
        (index < shard.document_count()).then(|| Document::new(shard, first_number, index as usize))
    }

    /// Returns how often a phrase occurs. Its occurrences may overlap, and the empty phrase has none.
    ///
    /// Takes O(len(phrase) log n) time at worst.
    #[inline]
    pub fn count(&self, phrase: &[impl AsToken<T>]) -> u64 {
        let count_in = |shard: &Shard<T>| shard.array.ranks(&symbols(shard, phrase)).len() as u64;
        self.shards.iter().map(count_in).sum()
    }

    /// As [`Self::count`] for each phrase, but several times as fast. Under the feature `parallel`, it
    /// uses all cores.
    pub fn count_each<W: AsToken<T>>(&self, phrases: &[impl AsRef<[W]> + Sync]) -> Vec<u64> {
        let threads = Threads::all(phrases.len().saturating_mul(ITEMS_PER_SEARCH));
        threads.answer(phrases, 0, |phrases, counts| {
            let mut all_symbols = Vec::new();
            for shard in &self.shards {
                let tokens = phrases.iter().flat_map(|phrase| phrase.as_ref());
                all_symbols.clear();
                all_symbols.extend(T::symbols_in_place(&shard.vocabulary, tokens));

                let mut rest = &all_symbols[..];
                let mut in_symbols = Vec::with_capacity(phrases.len());
                for phrase in phrases {
                    in_symbols.extend(rest.split_off(..phrase.as_ref().len()));
                }
                shard.array.add_counts(&in_symbols, counts);
            }
        })
    }

    /// Returns what follows the longest ending of a prompt that a token ever followed. That ending
    /// may be empty, and then every token follows it.
    ///
    /// Takes a few counts, and O(log n) time for each distinct follower.
    pub fn next(&self, prompt: &[impl AsToken<T>]) -> Next<T::Ref<'_>> {
        let mut ending_len = 0;
        for shard in &self.shards {
            let prompt = symbols(shard, prompt);
            let is_followed = |len| shard.array.has_follower(&prompt[prompt.len() - len..]);
            ending_len = longest_length(ending_len, prompt.len(), is_followed);
        }
        let ending = &prompt[prompt.len() - ending_len..];

        let mut counts = BTreeMap::new();
        let mut ends = if ending.is_empty() {
            self.passage_count()
        } else {
            0
        };
        for shard in &self.shards {
            let ending = symbols(shard, ending);
            shard.array.visit_followers(&ending, |symbol, count| {
                if symbol == PADDING {
                    ends += count;
                } else {
                    *counts.entry(shard.token(symbol)).or_insert(0) += count;
                }
            });
        }
        let mut followers: Vec<_> = counts.into_iter().collect();
        followers.sort_by_key(|&(_, count)| Reverse(count));
        Next {
            ending_len,
            followers,
            ends,
        }
    }

    /// Returns the first places where a phrase stands, up to `most` of them, in order.
    ///
    /// Takes a count, and a step for every few hundred occurrences in the shards that it needs.
    pub fn find(&self, phrase: &[impl AsToken<T>], most: usize) -> Vec<Occurrence<'_, T>> {
        let mut found = Vec::new();
        for shard_index in 0..self.shards.len() {
            if found.len() == most {
                break;
            }
            found.extend(self.find_in(shard_index, phrase, most - found.len()));
        }
        found
    }

    fn find_in<W: AsToken<T>>(
        &self,
        shard_index: usize,
        phrase: &[W],
        most: usize,
    ) -> impl Iterator<Item = Occurrence<'_, T>> + use<'_, T, W> {
        let shard = &self.shards[shard_index];
        let first_number = self.first_numbers[shard_index];
        let len = phrase.len();
        let offsets = shard.array.first_offsets(&symbols(shard, phrase), most);
        offsets.into_iter().map(move |offset| {
            let start = offset as usize;
            Occurrence::new(shard, first_number, start..start.saturating_add(len))
        })
    }

    /// Returns the stretches of a text that are covered by phrases of at least `least_len` tokens
    /// that the index has, and its longest such phrase of any length. A length of 0 counts as 1.
    ///
    /// Takes about a count for each token.
    ///
    /// ```
    /// # #[cfg(feature = "libsais")] {
    /// let index = kgram_model::PhraseIndex::<u32>::from_documents([[1, 2, 3, 4], [7, 8, 9, 1]])?;
    /// let found = index.match_text(&[2, 3, 0, 7, 8, 9], 3);
    /// assert_eq!(found.covered, [3..6]);
    /// assert_eq!(found.longest.map(|phrase| phrase.source.document().number()), Some(1));
    /// # }
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn match_text(&self, text: &[impl AsToken<T>], least_len: usize) -> Match<'_, T> {
        let least_len = least_len.max(1);
        let mut stretches = Vec::new();
        let mut longest = 0..0;
        let mut longest_shard = 0;
        for (shard_index, shard) in self.shards.iter().enumerate() {
            let text = symbols(shard, text);
            // A shorter phrase would neither cover anything nor be the longest.
            let worth_finding = longest.len().clamp(1, least_len);
            let Some(found) = longest_phrase(&shard.array, &text, worth_finding) else {
                continue;
            };
            if found.len() >= least_len {
                covered(&shard.array, &text, least_len, |phrase| {
                    stretches.push(phrase)
                });
                join_touching(&mut stretches);
            }
            if (found.len(), Reverse(found.start)) > (longest.len(), Reverse(longest.start)) {
                longest = found;
                longest_shard = shard_index;
            }
        }

        let mut source = None;
        if !longest.is_empty() {
            source = self
                .find_in(longest_shard, &text[longest.clone()], 1)
                .next();
        }
        Match {
            covered: stretches,
            longest: source.map(|source| Phrase {
                positions: longest,
                source,
            }),
        }
    }

    /// As [`Self::match_text`] for each text. Under the feature `parallel`, it uses all cores.
    pub fn match_each<W: AsToken<T>>(
        &self,
        texts: &[impl AsRef<[W]> + Sync],
        least_len: usize,
    ) -> Vec<Match<'_, T>> {
        let tokens: usize = texts.iter().map(|text| text.as_ref().len()).sum();
        let blank = Match {
            covered: Vec::new(),
            longest: None,
        };
        let mut matches = vec![blank; texts.len()];
        let threads = Threads::all(tokens.saturating_mul(ITEMS_PER_SEARCH));
        threads.for_each(texts.iter().zip(&mut matches), |(text, found)| {
            *found = self.match_text(text.as_ref(), least_len);
        });
        matches
    }

    /// Returns each whole stretch of repeated tokens, in order. A token is repeated if it lies in a
    /// window of `window_len` tokens that also begins at an earlier place. So the first copy of a
    /// passage is in no stretch, and of `a a a …` only the first token is left. A length of 0 counts as 1.
    ///
    /// It allocates at most about `memory` bytes. With two bits for each token and four bytes for each
    /// distinct token of each shard, it takes one pass, which compares a window for each token. With
    /// less, it takes the shards in batches, and a pass for each pair of those.
    ///
    /// ```
    /// # #[cfg(feature = "libsais")] {
    /// let index = kgram_model::PhraseIndex::<u32>::from_documents([[1, 2, 3, 4], [9, 1, 2, 3]])?;
    /// let repeat = index.repeats(2, 1 << 30)?.next().expect("there is one")?;
    /// assert_eq!((repeat.document.number(), repeat.positions), (1, 1..4));
    /// # }
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `memory` is too little for two shards. The iterator gives an error if memory runs out.
    pub fn repeats(&self, window_len: usize, memory: usize) -> Result<Repeats<'_, T>, Error> {
        Repeats::new(&self.shards, window_len.max(1), memory)
    }
}

#[inline]
fn symbols<T: Token + ?Sized>(shard: &Shard<T>, tokens: &[impl AsToken<T>]) -> Symbols {
    T::symbols_in_place(&shard.vocabulary, tokens.iter()).collect()
}

/// Sorts ranges, and joins those that overlap or touch.
fn join_touching(ranges: &mut Vec<Range<usize>>) {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, kept| {
        let touches = later.start <= kept.end;
        if touches {
            kept.end = kept.end.max(later.end);
        }
        touches
    });
}

impl<T: Token + ?Sized> Clone for PhraseIndex<T> {
    fn clone(&self) -> Self {
        Self::new(self.shards.iter().cloned())
    }
}

impl<T: Token + ?Sized> fmt::Debug for PhraseIndex<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PhraseIndex")
            .field("shards", &self.shards)
            .finish_non_exhaustive()
    }
}
