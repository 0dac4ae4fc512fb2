//! Reads the distinct windows of one shard in their order.

use crate::machine::Bits;
use crate::memory::Shortage;
use crate::phrases::suffixes::SuffixArray;
use crate::vocabulary::PADDING;

/// The text of a suffix is asked for so many suffixes before it is read.
const LEAD: usize = 16;

pub(super) struct Windows<'a> {
    array: &'a SuffixArray,
    window_len: usize,
    /// The offsets at which a whole window begins, less those that are known to be its first copy.
    marks: Bits,
    /// The rank of the first suffix that is not yet read.
    rank: usize,
}

impl<'a> Windows<'a> {
    pub(super) fn new(array: &'a SuffixArray, window_len: usize) -> Result<Self, Shortage> {
        let mut marks = Bits::new(array.text.len() as u32)?;
        let mut tokens_ahead = 0;
        for offset in (0..array.text.len()).rev() {
            if array.text.get(offset) == PADDING {
                tokens_ahead = 0;
            } else {
                tokens_ahead += 1;
            }
            if tokens_ahead >= window_len {
                marks.insert(offset as u32);
            }
        }
        Ok(Self {
            array,
            window_len,
            marks,
            rank: 0,
        })
    }

    /// Passes all copies of the next window, and returns the offset of the earliest.
    #[inline]
    pub(super) fn next(&mut self) -> Option<u32> {
        let mut earliest = self.peek()?;
        self.rank += 1;
        while let Some(offset) = self.peek() {
            let text = &self.array.text;
            if !text.are_equal(earliest as usize, offset as usize, self.window_len) {
                break;
            }
            earliest = earliest.min(offset);
            self.rank += 1;
        }
        Some(earliest)
    }

    /// Moves on to a suffix that begins with a whole window, and returns its offset.
    #[inline]
    fn peek(&mut self) -> Option<u32> {
        let suffixes = &self.array.suffixes[..];
        loop {
            if let Some(&later) = suffixes.get(self.rank + LEAD)
                && self.is_marked(later)
            {
                self.array.text.prefetch(later as usize);
            }
            let offset = *suffixes.get(self.rank)?;
            if self.is_marked(offset) {
                return Some(offset);
            }
            self.rank += 1;
        }
    }

    #[inline]
    fn is_marked(&self, offset: u32) -> bool {
        (offset as usize) < self.array.text.len() && self.marks.contains(offset)
    }

    /// Notes that a window that was passed is the first copy of all.
    #[inline]
    pub(super) fn unmark(&mut self, offset: u32) {
        self.marks.remove(offset);
    }

    pub(super) fn into_marks(self) -> Bits {
        self.marks
    }
}
