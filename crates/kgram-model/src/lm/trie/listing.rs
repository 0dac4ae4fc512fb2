//! Lists the n-grams of a trie in ascending order, which is how they lie.

use super::tables::Trie;
use crate::MAX_ORDER;
use crate::lm::ngram::Listed;

/// Calls `take` with each n-gram, until it fails.
pub(crate) fn try_for_each_ngram<E>(
    trie: &Trie,
    mut take: impl FnMut(Listed) -> Result<(), E>,
) -> Result<(), E> {
    for ngram_len in 1..=trie.order() {
        let mut walk = Walk {
            trie,
            ngram_len,
            symbols: [0; MAX_ORDER],
            next_slots: [0; MAX_ORDER],
            take: &mut take,
        };
        for word in 1..=trie.markers.end() {
            walk.symbols[0] = word;
            walk.visit(1, word, word == 1)?;
        }
    }
    Ok(())
}

/// A walk down to the n-grams of one length.
struct Walk<'a, F> {
    trie: &'a Trie,
    ngram_len: usize,
    symbols: [u32; MAX_ORDER],
    /// For each level, the first slot that was not visited. In a file that was tampered with, ranges
    /// of followers may overlap, and a walk that went into each could take exponential time.
    next_slots: [u32; MAX_ORDER],
    take: F,
}

impl<E, F: FnMut(Listed) -> Result<(), E>> Walk<'_, F> {
    fn visit(&mut self, len: usize, slot: u32, is_first_follower: bool) -> Result<(), E> {
        let trie = self.trie;
        let followers = if len < trie.order() {
            trie.followers(len, slot)
        } else {
            0..0
        };
        if len == self.ngram_len {
            let log10_probability = match len {
                1 => trie.unigrams[slot as usize].log10_probability,
                _ => trie.levels[len - 2].log10_probability(slot),
            };
            return (self.take)(Listed {
                symbols: &self.symbols[..len],
                log10_probability,
                backoff: trie.backoff(len, slot),
                has_followers: !followers.is_empty(),
                is_first_follower,
            });
        }

        let start = followers.start.max(self.next_slots[len]);
        self.next_slots[len] = followers.end.max(start);
        for follower in start..followers.end {
            self.symbols[len] = trie.levels[len - 1].word(follower);
            self.visit(len + 1, follower, follower == start)?;
        }
        Ok(())
    }
}
