//! The keys as a trie with a node for each character, for the walks that look for typos.
//!
//! Such a walk tries every child of many nodes near the root. So the nodes are numbered breadth
//! first, which puts the children of a node side by side, and the top of the trie in one place.
//! A *letter* is a character as a number, or [`NO_LETTER`].

use std::collections::VecDeque;
use std::ops::Range;

use super::key_rules::MARK;
use super::rows::{Rows, partition_point};

/// In place of a character, for [`MARK`] or any other byte that begins none.
pub(crate) const NO_LETTER: u32 = u32::MAX;

/// Each vector is indexed by node, and node 0 is the root.
///
/// A key that shares no more letters with any other needs no nodes, since it can be read from its
/// row. It gets one more all the same, because most walks end at that letter and so never read the row.
#[derive(Clone, Debug)]
pub(crate) struct LetterTrie {
    /// The letter that leads to the node.
    letters: Vec<u32>,
    /// The node's children run from here to the next node's first child. It has one value more.
    first_children: Vec<u32>,
    /// The rows that begin with the letters on the way to the node.
    rows: Vec<Range<u32>>,
}

/// A node that has yet to get its children.
struct Unopened {
    /// The bytes of the letters on the way to it.
    depth: usize,
    is_leaf: bool,
}

impl LetterTrie {
    pub(super) fn new(rows: &Rows) -> Self {
        let mut trie = Self {
            letters: Vec::new(),
            first_children: Vec::new(),
            rows: Vec::new(),
        };
        trie.push_node(NO_LETTER, 0..rows.len());

        // Nodes leave this queue in the order of their numbers.
        let mut queue = VecDeque::from([Unopened {
            depth: 0,
            is_leaf: false,
        }]);
        while let Some(unopened) = queue.pop_front() {
            let node = trie.first_children.len();
            trie.first_children.push(trie.letters.len() as u32);
            if !unopened.is_leaf {
                trie.push_children(rows, node, unopened.depth, &mut queue);
            }
        }
        trie.first_children.push(trie.letters.len() as u32);
        trie
    }

    /// Divides a node's rows by their next letter, and adds a child for each letter.
    fn push_children(
        &mut self,
        rows: &Rows,
        node: usize,
        depth: usize,
        queue: &mut VecDeque<Unopened>,
    ) {
        let Range { mut start, end } = self.rows[node];
        let has_one_row = end - start == 1;
        let next_letter = |row| first_letter(rows.key(row).get(depth..)?);
        while start < end {
            let letter = next_letter(start);
            let group_end = partition_point(start + 1..end, |row| next_letter(row) == letter);
            // The keys that end here have no next letter, and get no child.
            if let Some(letter) = letter {
                self.push_node(letter, start..group_end);
                queue.push_back(Unopened {
                    depth: depth + letter_len(letter),
                    is_leaf: has_one_row,
                });
            }
            start = group_end;
        }
    }

    fn push_node(&mut self, letter: u32, rows: Range<u32>) {
        self.letters.push(letter);
        self.rows.push(rows);
    }

    #[inline]
    pub(crate) fn first_row(&self, node: u32) -> u32 {
        self.rows[node as usize].start
    }

    /// Returns each child of a node, and the letter that leads to it.
    #[inline]
    pub(crate) fn children(&self, node: u32) -> impl ExactSizeIterator<Item = (u32, u32)> {
        let first = self.first_children[node as usize];
        let end = self.first_children[node as usize + 1];
        let letters = &self.letters[first as usize..end as usize];
        (first..end).zip(letters.iter().copied())
    }

    pub(super) fn memory_usage(&self) -> usize {
        let numbers = self.letters.capacity() + self.first_children.capacity();
        numbers * size_of::<u32>() + self.rows.capacity() * size_of::<Range<u32>>()
    }
}

/// Returns the letter that some bytes begin with, unless they are empty.
#[inline]
pub(crate) fn first_letter(bytes: &[u8]) -> Option<u32> {
    match *bytes.first()? {
        ascii @ ..0x80 => Some(ascii.into()),
        MARK => Some(NO_LETTER),
        lead => {
            // In UTF-8, the first byte of a character has a leading one for each of its bytes.
            let len = lead.leading_ones() as usize;
            let character = bytes
                .get(..len)
                .and_then(|bytes| str::from_utf8(bytes).ok()?.chars().next());
            Some(character.map_or(NO_LETTER, u32::from))
        }
    }
}

/// Returns how many bytes a letter takes in a key.
#[inline]
pub(crate) fn letter_len(letter: u32) -> usize {
    char::from_u32(letter).map_or(1, char::len_utf8)
}
