//! The keys as a trie of characters in breadth-first order, for walks that visit much of its top.

use std::ops::Range;

use super::key_rules::MARK;
use super::rows::{Rows, partition_point};

/// In place of a character, for [`MARK`] or any other byte that begins none.
pub(crate) const NO_LETTER: u32 = u32::MAX;

/// Below the first node of one row there is just one more, where most walks end. The rest of the
/// key is read from the row.
#[derive(Clone, Debug)]
pub(crate) struct LetterTrie {
    letters: Vec<u32>,
    /// For each node, and one more.
    first_children: Vec<u32>,
    rows: Vec<Range<u32>>,
}

impl LetterTrie {
    pub(super) fn new(rows: &Rows) -> Self {
        let mut this = Self {
            letters: vec![NO_LETTER],
            first_children: Vec::new(),
            rows: Vec::from([0..rows.len(); 1]),
        };
        let mut depths = std::collections::VecDeque::from([(0, false)]);
        while let Some((depth, is_leaf)) = depths.pop_front() {
            let Range { mut start, end } = this.rows[this.first_children.len()];
            this.first_children.push(this.letters.len() as u32);
            let letter = |row| first_letter(rows.key(row).get(depth..)?);
            let is_single = end - start == 1;
            while start < end && !is_leaf {
                let own = letter(start);
                let next = partition_point(start + 1..end, |row| letter(row) == own);
                if let Some((letter, len)) = own {
                    this.letters.push(letter);
                    this.rows.push(start..next);
                    depths.push_back((depth + len, is_single));
                }
                start = next;
            }
        }
        this.first_children.push(this.letters.len() as u32);
        this
    }

    #[inline]
    pub(crate) fn rows(&self, node: u32) -> Range<u32> {
        self.rows[node as usize].clone()
    }

    /// Each child and its letter.
    #[inline]
    pub(crate) fn children(&self, node: u32) -> impl ExactSizeIterator<Item = (u32, u32)> {
        let children = self.first_children[node as usize]..self.first_children[node as usize + 1];
        children.clone().zip(
            self.letters[children.start as usize..children.end as usize]
                .iter()
                .copied(),
        )
    }

    pub(super) fn memory_usage(&self) -> usize {
        4 * (self.letters.capacity() + self.first_children.capacity() + 2 * self.rows.capacity())
    }
}

/// The character that some bytes begin with, and its length.
#[inline]
pub(crate) fn first_letter(bytes: &[u8]) -> Option<(u32, usize)> {
    Some(match *bytes.first()? {
        ascii @ ..0x80 => (ascii.into(), 1),
        MARK => (NO_LETTER, 1),
        lead => {
            let len = lead.leading_ones() as usize;
            let letter = bytes
                .get(..len)
                .and_then(|bytes| str::from_utf8(bytes).ok()?.chars().next());
            letter.map_or((NO_LETTER, 1), |letter| (letter.into(), len))
        }
    })
}

#[inline]
pub(crate) fn letter_len(letter: u32) -> usize {
    char::from_u32(letter).map_or(1, char::len_utf8)
}
