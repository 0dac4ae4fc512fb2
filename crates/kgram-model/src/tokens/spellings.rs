//! A list of words in which a short one is a single cache miss away.

use crate::machine::prefetch::prefetch;

const CELL: usize = 16;
/// In place of a length, says that the word is a long one.
const LONG: usize = CELL;

#[derive(Clone, Debug, Default)]
pub(crate) struct Words {
    /// For each word, its bytes or else its number among the long ones, then zeros, then its length.
    /// The number has seven bits a byte, so that all this is text.
    cells: String,
    long_words: String,
    long_ends: Vec<usize>,
}

impl Words {
    pub(crate) fn len(&self) -> u32 {
        (self.cells.len() / CELL) as u32
    }

    /// Returns the word's id.
    #[inline]
    pub(crate) fn push(&mut self, word: &str) -> u32 {
        const ZEROS: &str = "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
        let (id, start) = (self.len(), self.cells.len());
        if word.len() < CELL {
            self.cells.push_str(word);
        } else {
            let number = self.long_ends.len() as u64;
            self.cells.extend((0..5).rev().map(|at| char::from((number >> (7 * at)) as u8 & 0x7F)));
            self.long_words.push_str(word);
            self.long_ends.push(self.long_words.len());
        }
        self.cells.push_str(ZEROS);
        self.cells.truncate(start + CELL - 1);
        self.cells.push(char::from(word.len().min(LONG) as u8));
        id
    }

    #[inline]
    pub(crate) fn get(&self, id: u32) -> &str {
        match usize::from(self.cell(id)[CELL - 1]) {
            LONG => self.long_word(id),
            len => &self.cells[id as usize * CELL..][..len],
        }
    }

    fn long_word(&self, id: u32) -> &str {
        let number = self.cell(id)[..5].iter().fold(0, |sum, &digit| sum << 7 | usize::from(digit));
        let start = number.checked_sub(1).map_or(0, |before| self.long_ends[before]);
        &self.long_words[start..self.long_ends[number]]
    }

    #[inline]
    fn cell(&self, id: u32) -> &[u8; CELL] {
        &self.cells.as_bytes().as_chunks().0[id as usize]
    }

    /// Orders as the word's first eight bytes do.
    pub(crate) fn sort_key(&self, id: u32) -> u64 {
        let cell = self.cell(id);
        let is_long = usize::from(cell[CELL - 1]) == LONG;
        let bytes = if is_long { self.long_word(id).as_bytes() } else { cell };
        bytes.first_chunk().map_or(0, |&eight| u64::from_be_bytes(eight))
    }

    /// The words with these ids, which are all of them, in that order.
    pub(crate) fn reordered(self, ids: impl ExactSizeIterator<Item = u32>) -> Self {
        let mut cells = String::with_capacity(ids.len() * CELL);
        ids.for_each(|id| cells.push_str(&self.cells[id as usize * CELL..][..CELL]));
        Self { cells, ..self }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|id| self.get(id))
    }

    /// Brings these words into the cache together, unless all fit there.
    #[inline]
    pub(crate) fn prefetch(&self, ids: impl Iterator<Item = u32>) {
        if self.len() >= 1 << 14 {
            ids.for_each(|id| prefetch(self.cells.as_bytes(), id as usize * CELL));
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.cells.shrink_to_fit();
        self.long_words.shrink_to_fit();
        self.long_ends.shrink_to_fit();
    }
}
