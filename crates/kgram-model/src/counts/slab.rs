//! Cuts a text into slabs, so that its runs can be counted without holding all of them at once.
//!
//! A *slab* is the runs that begin in one stretch of the text. Each run is in exactly one slab,
//! even if it ends beyond that stretch. A slab may span many documents or be a part of one, so it
//! is a list of *pieces*, one for each document that it touches. With k = 2 and `_` for padding,
//! the document `a b c d` could be cut into these two pieces:
//!
//! ```text
//! piece   its runs
//! a b     _ _ a,  _ a b,  a b c,  b c d
//! c d     c d _,  d _ _
//! ```
//!
//! The text holds no padding, and a slab copies nothing. The runs are made as they are visited.

use super::key::Key;
use super::packing::Packing;
use crate::memory::{self, Purpose, Shortage};
use crate::vocabulary::PADDING;

/// The most runs that a slab is cut for. It may get up to k more, and their number has to fit a
/// `u32`.
const MOST_RUNS: usize = i32::MAX as usize;

/// The part of a text that has not been cut into slabs yet. A clone cuts the same part again.
#[derive(Clone)]
pub(super) struct Slabs<'a> {
    packing: &'a Packing,
    highest: u32,
    /// The symbols of all documents.
    text: &'a [u32],
    /// Where in `text` each of the documents that are left ends.
    document_ends: &'a [usize],
    /// Where in `text` the next piece begins.
    position: usize,
    /// Whether a document begins there.
    is_at_document_start: bool,
}

/// The runs that begin in one stretch of a text.
pub(super) struct Slab<'a> {
    packing: &'a Packing,
    highest: u32,
    pieces: Vec<Piece<'a>>,
}

/// The runs that begin in one stretch of one document.
struct Piece<'a> {
    /// The document from the start of the stretch on, since runs reach beyond the stretch.
    rest_of_document: &'a [u32],
    /// The length of the stretch. Each of its symbols begins a run.
    len: u32,
    /// If so, the piece also has the k runs that begin in the padding before the document.
    is_at_document_start: bool,
}

impl Piece<'_> {
    /// How many of its runs begin with padding.
    #[inline]
    fn runs_from_padding(&self, k: usize) -> usize {
        if self.is_at_document_start { k } else { 0 }
    }
}

impl<'a> Slabs<'a> {
    /// No document may be empty, and no symbol may be above `highest`.
    pub(super) fn new(
        packing: &'a Packing,
        highest: u32,
        text: &'a [u32],
        document_ends: &'a [usize],
    ) -> Self {
        Self {
            packing,
            highest,
            text,
            document_ends,
            position: 0,
            is_at_document_start: true,
        }
    }

    /// Cuts off a slab of about so many runs, or of all that are left. Returns `None` at the end.
    pub(super) fn cut(&mut self, runs: usize) -> Option<Slab<'a>> {
        let k = self.packing.run_len() - 1;
        let mut pieces = Vec::new();
        let mut room = runs.min(MOST_RUNS);
        while room > 0
            && let Some(piece) = self.cut_piece(room)
        {
            room = room.saturating_sub(piece.len as usize + piece.runs_from_padding(k));
            pieces.push(piece);
            // A slab of any size will do, so it ends early if its list cannot grow.
            if room > 0 && memory::reserve(&mut pieces, 1, Purpose::Sorting).is_err() {
                break;
            }
        }

        if pieces.is_empty() {
            return None;
        }
        Some(Slab {
            packing: self.packing,
            highest: self.highest,
            pieces,
        })
    }

    /// Cuts up to `most` symbols off the current document. Returns `None` if no document is left.
    #[inline]
    fn cut_piece(&mut self, most: usize) -> Option<Piece<'a>> {
        let (&document_end, later_ends) = self.document_ends.split_first()?;
        let rest_of_document = &self.text[self.position..document_end];
        let len = rest_of_document.len().min(most);
        let piece = Piece {
            rest_of_document,
            len: len as u32,
            is_at_document_start: self.is_at_document_start,
        };

        self.position += len;
        self.is_at_document_start = self.position == document_end;
        if self.is_at_document_start {
            self.document_ends = later_ends;
        }
        Some(piece)
    }
}

impl Slab<'_> {
    #[inline]
    pub(super) fn packing(&self) -> &Packing {
        self.packing
    }

    /// For each symbol, the number of runs that begin with a lower one, and then the number of all.
    pub(super) fn runs_below_each_symbol(&self) -> Result<Vec<u32>, Shortage> {
        let k = self.packing.run_len() - 1;
        let mut runs_below: Vec<u32> = memory::zeroed(self.highest as usize + 2, Purpose::Sorting)?;

        // Count the runs of each symbol in the entry after its own.
        for piece in &self.pieces {
            runs_below[PADDING as usize + 1] += piece.runs_from_padding(k) as u32;
            for &symbol in &piece.rest_of_document[..piece.len as usize] {
                runs_below[symbol as usize + 1] += 1;
            }
        }

        // Then each entry gains those of all lower symbols.
        for symbol in 1..runs_below.len() {
            runs_below[symbol] += runs_below[symbol - 1];
        }
        Ok(runs_below)
    }

    /// Lends the key of each run to `visit`, in the order of the text.
    ///
    /// This is no iterator, because one would have to copy each key, and a wide key is on the heap.
    #[inline]
    pub(super) fn for_each_run<K: Key>(&self, mut visit: impl FnMut(&K)) {
        let k = self.packing.run_len() - 1;
        for piece in &self.pieces {
            // The key is a window that slides over the document. It starts as all padding, and goes
            // on until the piece's last symbol has moved up to its first place.
            let mut key = K::blank(self.packing.limbs());
            for newest in 0..piece.len as usize + k {
                let symbol = piece.rest_of_document.get(newest).copied();
                self.packing.roll(key.as_mut(), symbol.unwrap_or(PADDING));

                // The first k windows still begin with padding. They are runs at the start of a
                // document. Anywhere else the true runs there belong to the piece before.
                if piece.is_at_document_start || newest >= k {
                    visit(&key);
                }
            }
        }
    }
}
