//! The keys as a trie with a node for each character, for the walks that look for typos.
//!
//! Such a walk tries every child of many nodes near the root. So the nodes are numbered breadth
//! first, which puts the children of a node side by side, and the top of the trie in one place.
//! A *letter* is a character as a number, or [`NO_LETTER`].

use std::collections::VecDeque;
use std::ops::Range;

use super::key_rules::MARK;
use super::rows::partition_point;
use super::strings::Strings;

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
    /// The first row that begins with the letters on the way to the node.
    first_rows: Vec<u32>,
}

/// Some sorted keys, and their trie.
#[derive(Clone, Copy)]
pub(crate) struct Letters<'a> {
    pub(super) trie: &'a LetterTrie,
    pub(super) keys: &'a Strings,
}

/// A node that has yet to get its children.
struct Unopened {
    rows: Range<u32>,
    /// The bytes of the letters on the way to it.
    depth: usize,
    is_leaf: bool,
}

impl LetterTrie {
    /// The keys are sorted, and each is a row.
    pub(super) fn new(keys: &Strings) -> Self {
        let mut trie = Self {
            letters: Vec::new(),
            first_children: Vec::new(),
            first_rows: Vec::new(),
        };
        trie.push_node(NO_LETTER, 0);

        // Nodes leave this queue in the order of their numbers.
        let mut queue = VecDeque::from([Unopened {
            rows: 0..keys.len(),
            depth: 0,
            is_leaf: false,
        }]);
        while let Some(node) = queue.pop_front() {
            trie.first_children.push(trie.letters.len() as u32);
            if !node.is_leaf {
                trie.push_children(keys, &node, &mut queue);
            }
        }
        trie.first_children.push(trie.letters.len() as u32);

        trie.letters.shrink_to_fit();
        trie.first_children.shrink_to_fit();
        trie.first_rows.shrink_to_fit();
        trie
    }

    /// Divides a node's rows by their next letter, and adds a child for each letter.
    fn push_children(&mut self, keys: &Strings, node: &Unopened, queue: &mut VecDeque<Unopened>) {
        let Range { mut start, end } = node.rows;
        let has_one_row = end - start == 1;
        let next_letter = |row| first_letter(keys.get(row).get(node.depth..)?);
        while start < end {
            let letter = next_letter(start);
            let group_end = partition_point(start + 1..end, |row| next_letter(row) == letter);
            // The keys that end here have no next letter, and get no child.
            if let Some(letter) = letter {
                self.push_node(letter, start);
                queue.push_back(Unopened {
                    rows: start..group_end,
                    depth: node.depth + letter_len(letter),
                    is_leaf: has_one_row,
                });
            }
            start = group_end;
        }
    }

    fn push_node(&mut self, letter: u32, first_row: u32) {
        self.letters.push(letter);
        self.first_rows.push(first_row);
    }

    pub(super) fn memory_usage(&self) -> usize {
        let numbers = self.letters.len() + self.first_children.len() + self.first_rows.len();
        numbers * size_of::<u32>()
    }
}

impl<'a> Letters<'a> {
    /// Returns the least key below a node.
    #[inline]
    pub(crate) fn first_key(self, node: u32) -> &'a [u8] {
        self.keys.get(self.trie.first_rows[node as usize])
    }

    /// Visits each letter that can follow the first `len` bytes of the keys below a node, with the
    /// node that it leads to. Those are its children or, past a leaf, the next letter of its only key.
    #[inline]
    pub(crate) fn for_each_child(self, node: u32, len: usize, mut visit: impl FnMut(u32, u32)) {
        let mut first_node = self.trie.first_children[node as usize];
        let end = self.trie.first_children[node as usize + 1];
        let mut letters = &self.trie.letters[first_node as usize..end as usize];
        // A leaf's letter goes through the same loop, so that `visit` has one call, and is inlined.
        let next_of_key;
        if letters.is_empty() {
            next_of_key = self.first_key(node).get(len..).and_then(first_letter);
            letters = next_of_key.as_slice();
            first_node = node;
        }
        for (child, &letter) in (first_node..).zip(letters) {
            visit(child, letter);
        }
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
