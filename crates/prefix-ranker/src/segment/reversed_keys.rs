//! The whole keys of a segment spelt backwards, to find those that end as a typed word does.

use super::letter_trie::{LetterTrie, Letters};
use super::sorting::sorted_order;
use super::strings::Strings;

#[derive(Clone, Debug)]
pub(crate) struct ReversedKeys {
    /// Sorted, and each once.
    keys: Strings,
    trie: LetterTrie,
}

impl ReversedKeys {
    /// Takes the sorted keys of a segment's rows.
    pub(super) fn new(forward_keys: &Strings) -> Self {
        let mut unsorted = Strings::default();
        let mut previous = None;
        for key in forward_keys.iter() {
            // Only in an index that lies do keys overlap, and so add up to more than their column.
            if unsorted.size() + key.len() as u64 > forward_keys.size() {
                break;
            }
            // The row of a tag or of a later word has a mark, which is no UTF-8. It is no whole key.
            if previous != Some(key)
                && let Ok(text) = str::from_utf8(key)
            {
                unsorted.push(reversed(text).as_bytes());
            }
            previous = Some(key);
        }

        let order = sorted_order(&unsorted, |_| {}).unwrap_or_else(|failure| failure.abort());
        let mut keys = Strings::default();
        let room = keys.reserve(order.len(), unsorted.size() as usize, "the keys");
        room.unwrap_or_else(|failure| failure.abort());
        for item in order {
            keys.push(unsorted.get(item.index));
        }
        let trie = LetterTrie::new(&keys);
        Self { keys, trie }
    }

    pub(super) fn letters(&self) -> Letters<'_> {
        Letters {
            trie: &self.trie,
            keys: &self.keys,
        }
    }

    pub(super) fn memory_usage(&self) -> usize {
        let ends = self.keys.len() as usize * size_of::<u32>();
        self.keys.size() as usize + ends + self.trie.memory_usage()
    }
}

/// Returns the letters of a text from the last to the first.
pub(crate) fn reversed(text: &str) -> String {
    let mut letters = String::with_capacity(text.len());
    letters.extend(text.chars().rev());
    letters
}
