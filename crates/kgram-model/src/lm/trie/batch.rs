//! Scores many texts with their cache misses overlapped.
//!
//! The context of a word's n-gram is the shorter n-gram of the word before. So once one order is
//! known for all words, their searches in the next do not depend on each other. They take each step
//! of their bisections together.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::level::Level;
use super::tables::Trie;
use crate::lm::probing::{History, Match, NO_SLOT, WordOfText};

/// So many searches are under way together.
const BATCH: usize = 64;

/// What is known of one word so far.
struct Progress {
    word: u32,
    /// The slot of the latest n-gram that ends with it, or [`NO_SLOT`].
    slot: u32,
    found: Match,
}

/// The search for one word among the followers of its context.
struct Search {
    /// That of the word among all.
    index: usize,
    word: u32,
    context_slot: u32,
    /// If the word is a follower, it is among these.
    slots: Range<u32>,
}

/// Scores texts that each begin with the history `first`. Calls `take` for each word in turn, with
/// the number of its text.
pub(crate) fn score_texts(
    trie: &Trie,
    first: &History,
    words: &[WordOfText],
    mut take: impl FnMut(usize, Match),
) {
    let mut progress: Vec<Progress> = words.iter().map(|word| begin(trie, word.symbol)).collect();
    let mut searches = Vec::with_capacity(BATCH);
    for context_len in 1..trie.order() {
        let first_context = trie.contexts(first).get(context_len - 1);
        let first_slot = first_context.map_or(NO_SLOT, |context| context.slot);
        let mut previous_slot = NO_SLOT;
        for index in 0..words.len() {
            let begins_text = index == 0 || words[index - 1].text != words[index].text;
            let context_slot = if begins_text {
                first_slot
            } else {
                previous_slot
            };
            previous_slot = std::mem::replace(&mut progress[index].slot, NO_SLOT);
            if context_slot != NO_SLOT {
                searches.push(Search {
                    index,
                    word: progress[index].word,
                    context_slot,
                    slots: 0..0,
                });
            }
            if searches.len() == BATCH || index + 1 == words.len() {
                run(trie, context_len, &mut searches, &mut progress);
                searches.clear();
            }
        }
    }
    for (word, progress) in words.iter().zip(progress) {
        take(word.text, progress.found);
    }
}

#[inline]
fn begin(trie: &Trie, symbol: u32) -> Progress {
    let word = trie.known_symbol(symbol);
    Progress {
        word,
        slot: word,
        found: Match {
            log10_probability: trie.unigrams[word as usize].log10_probability,
            ngram_len: 1,
            is_unknown: word == trie.markers.unknown(),
        },
    }
}

fn run(trie: &Trie, context_len: usize, searches: &mut [Search], progress: &mut [Progress]) {
    if context_len > 1 {
        for search in searches.iter() {
            trie.levels[context_len - 2].prefetch(search.context_slot);
        }
    }
    let level = &trie.levels[context_len - 1];
    for search in searches.iter_mut() {
        search.slots = trie.followers(context_len, search.context_slot);
        level.prefetch(middle(&search.slots));
    }
    narrow(level, searches);

    for search in searches {
        let slot = search.slots.start;
        let progress = &mut progress[search.index];
        if !search.slots.is_empty() && level.word(slot) == search.word {
            progress.slot = slot;
            progress.found.log10_probability = level.log10_probability(slot);
            progress.found.ngram_len = context_len + 1;
        } else {
            let weight = trie.backoff(context_len, search.context_slot);
            progress.found.log10_probability = weight.apply_to(progress.found.log10_probability);
        }
    }
}

/// Leaves each search at most one slot. Those that are done are moved out of the way.
#[inline]
fn narrow(level: &Level, searches: &mut [Search]) {
    let mut open: [u8; BATCH] = std::array::from_fn(|index| index as u8);
    let mut open_count = searches.len();
    while open_count > 0 {
        let mut still_open = 0;
        for position in 0..open_count {
            let Search { slots, word, .. } = &mut searches[usize::from(open[position])];
            let half = middle(slots);
            let is_in_upper_half = level.word(half) <= *word;
            slots.start = select_unpredictable(is_in_upper_half, half, slots.start);
            slots.end = select_unpredictable(is_in_upper_half, slots.end, half);
            level.prefetch(middle(slots));

            open[still_open] = open[position];
            still_open += usize::from(slots.end - slots.start > 1);
        }
        open_count = still_open;
    }
}

#[inline]
fn middle(slots: &Range<u32>) -> u32 {
    slots.start.midpoint(slots.end)
}
