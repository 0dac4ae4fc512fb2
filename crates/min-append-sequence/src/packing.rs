//! Cuts the endless stream of a source's documents into sequences of one length.
//!
//! Every epoch has the same number of tokens, and so has each shard in every epoch. So a token's epoch
//! is a division, and its shard a bisection. Within the shard, a cursor keeps the running total after
//! each *block* of documents, as far as it has been asked, and works out the one block that it needs.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use crate::error::Error;
use crate::shards::{BLOCK_LEN, EpochOrder, Shards, Stretch, tokens_of};

/// How many epochs a cursor keeps. A sequence may lie in two.
const MOST_EPOCHS: usize = 4;

/// Says which pieces of which documents make the sequence of each turn. The documents stand end to
/// end, in the order of [`Epochs`](crate::Epochs), epoch after epoch, so nothing is padded or lost.
///
/// That is the same on every machine and in every release. It holds 4 bytes for each document, and a
/// clone takes O(1) time.
///
/// ```
/// use min_append_sequence::Packing;
///
/// let mut cursor = Packing::new([3, 0, 6], 4)?.cursor();
/// let mut pieces = |turn| cursor.pieces(turn).map(|piece| (piece.document, piece.tokens)).collect::<Vec<_>>();
/// assert_eq!(pieces(0), [(0, 0..3), (2, 0..1)]);
/// assert_eq!(pieces(2), [(2, 5..6), (0, 0..3)]);
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Packing {
    /// For each shard, the lengths of its documents.
    lengths: Arc<[Vec<u32>]>,
    /// Their sizes are numbers of tokens.
    shards: Shards,
    sequence_len: u64,
}

/// A part of a document in a sequence. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Piece {
    /// The index of the document's shard, or 0 if there are no shards.
    pub shard: usize,
    /// The index of the document within that.
    pub document: usize,
    /// Which of its tokens.
    pub tokens: Range<usize>,
}

impl Packing {
    /// Takes the number of tokens in each document. If an end token is to follow each, count it in.
    ///
    /// Takes O(n) time.
    ///
    /// # Errors
    ///
    /// If there are no tokens, or `sequence_len` is 0.
    pub fn new(lengths: impl IntoIterator<Item = u32>, sequence_len: u64) -> Result<Self, Error> {
        Self::of_shards([lengths], sequence_len)
    }

    /// As [`Self::new`], with the documents in the order of [`Shards`].
    ///
    /// # Errors
    ///
    /// As [`Self::new`].
    pub fn of_shards(
        shards: impl IntoIterator<Item = impl IntoIterator<Item = u32>>,
        sequence_len: u64,
    ) -> Result<Self, Error> {
        if sequence_len == 0 {
            return Err(Error::EmptySequences);
        }
        let lengths: Arc<[Vec<u32>]> = shards
            .into_iter()
            .map(|of_shard| of_shard.into_iter().collect())
            .collect();
        let mut sizes = Vec::new();
        for of_shard in lengths.iter() {
            let size: u128 = of_shard.iter().map(|&len| u128::from(len)).sum();
            sizes.push(u64::try_from(size).map_err(|_| Error::SizesOverflow)?);
        }
        if sizes.iter().all(|&size| size == 0) {
            return Err(Error::NoTokens);
        }
        Ok(Self {
            lengths,
            shards: Shards::new(sizes)?,
            sequence_len,
        })
    }

    /// Gives each epoch an order of its own.
    #[must_use]
    pub fn shuffled(self, seed: u64) -> Self {
        Self {
            shards: self.shards.shuffled(seed),
            ..self
        }
    }

    /// Returns the lengths of each shard's documents.
    pub fn lengths(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.lengths.iter().map(Vec::as_slice)
    }

    /// Returns the number of tokens in an epoch.
    pub fn total_tokens(&self) -> u64 {
        self.shards.total()
    }

    /// Returns a cursor, in O(1) time. For each of the last four epochs that it was asked about, it
    /// grows to a quarter of a byte for each document.
    pub fn cursor(&self) -> PackingCursor {
        PackingCursor {
            packing: self.clone(),
            epochs: Vec::new(),
            block: Block::default(),
        }
    }
}

impl fmt::Debug for Packing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Packing")
            .field("total_tokens", &self.total_tokens())
            .field("sequence_len", &self.sequence_len)
            .finish_non_exhaustive()
    }
}

/// Answers for a [`Packing`], and holds what it has worked out. Give each thread its own.
#[derive(Clone)]
pub struct PackingCursor {
    packing: Packing,
    /// The one that was asked about last comes last.
    epochs: Vec<EnteredEpoch>,
    /// The block of the latest piece, in which the next most likely lies too.
    block: Block,
}

#[derive(Clone)]
struct EnteredEpoch {
    order: EpochOrder,
    /// For each shard, the number of its tokens up to the end of each of its first few blocks.
    block_ends: Vec<Vec<u64>>,
}

/// Some documents that follow each other in one shard and epoch.
#[derive(Clone, Default)]
struct Block {
    epoch: u64,
    shard: usize,
    /// The tokens of the shard that it has.
    tokens: Range<u64>,
    documents: [u64; BLOCK_LEN],
    /// Beside each document, the shard's tokens up to its end. A short block repeats the last.
    ends: [u64; BLOCK_LEN],
}

impl PackingCursor {
    /// Returns the pieces of the sequence of a turn, in order.
    ///
    /// The first turn that goes so far into an epoch takes a pass over the lengths up to there. Any
    /// other takes O(log n) time, and O(1) for each piece.
    pub fn pieces(&mut self, turn: u64) -> impl Iterator<Item = Piece> {
        Pieces {
            left: tokens_of(turn, self.packing.sequence_len),
            cursor: self,
        }
    }

    /// Returns the rest of the document that has this position of the endless stream.
    fn piece_from(&mut self, position: u128) -> Piece {
        let (epoch, offset) = self.packing.shards.epoch_of(position);
        self.enter(epoch);
        let entered = self.epochs.last_mut().expect("one was just entered");
        let stretch = entered.order.stretch_from(&self.packing.shards, offset);
        let lengths = &self.packing.lengths[stretch.shard];
        if !self.block.has_start_of(&stretch) {
            self.block = Block::find(&stretch, lengths, &mut entered.block_ends[stretch.shard]);
        }

        let token = stretch.tokens.start;
        let index = self.block.ends.partition_point(|&end| end <= token);
        let document = self.block.documents[index] as usize;
        let len = lengths[document] as usize;
        let left = (self.block.ends[index] - token) as usize;
        Piece {
            shard: stretch.shard,
            document,
            tokens: len - left..len,
        }
    }

    /// Makes an epoch the last of those that it keeps.
    fn enter(&mut self, epoch: u64) {
        if let Some(index) = self
            .epochs
            .iter()
            .rposition(|known| known.order.epoch == epoch)
        {
            self.epochs[index..].rotate_left(1);
            return;
        }
        if self.epochs.len() == MOST_EPOCHS {
            self.epochs.remove(0);
        }
        self.epochs.push(EnteredEpoch {
            order: EpochOrder::new(&self.packing.shards, epoch),
            block_ends: alloc::vec![Vec::new(); self.packing.lengths.len()],
        });
    }
}

impl fmt::Debug for PackingCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PackingCursor")
            .field("packing", &self.packing)
            .finish_non_exhaustive()
    }
}

impl Block {
    /// Returns the block in which a stretch begins, and adds to `block_ends` as far as that.
    fn find(stretch: &Stretch, lengths: &[u32], block_ends: &mut Vec<u64>) -> Self {
        let mut index = block_ends.partition_point(|&end| end <= stretch.tokens.start);
        loop {
            let start = block_ends[..index].last().copied().unwrap_or(0);
            let block = Self::new(stretch, lengths, index, start);
            if index == block_ends.len() {
                block_ends.push(block.tokens.end);
            }
            if block.has_start_of(stretch) {
                return block;
            }
            index += 1;
        }
    }

    /// Works out the block at an index of a stretch's shard, before which lie `start` tokens.
    fn new(stretch: &Stretch, lengths: &[u32], index: usize, start: u64) -> Self {
        let first_place = index * BLOCK_LEN;
        let len = BLOCK_LEN.min(lengths.len() - first_place);
        let mut documents = core::array::from_fn(|offset| (first_place + offset) as u64);
        stretch.shuffle(&mut documents[..len], lengths.len() as u64);

        let mut ends = [0; BLOCK_LEN];
        let mut end = start;
        for offset in 0..len {
            end += u64::from(lengths[documents[offset] as usize]);
            ends[offset] = end;
        }
        ends[len..].fill(end);
        Self {
            epoch: stretch.epoch,
            shard: stretch.shard,
            tokens: start..end,
            documents,
            ends,
        }
    }

    fn has_start_of(&self, stretch: &Stretch) -> bool {
        self.epoch == stretch.epoch
            && self.shard == stretch.shard
            && self.tokens.contains(&stretch.tokens.start)
    }
}

struct Pieces<'a> {
    cursor: &'a mut PackingCursor,
    left: Range<u128>,
}

impl Iterator for Pieces<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        if self.left.is_empty() {
            return None;
        }
        let mut piece = self.cursor.piece_from(self.left.start);
        let len = (self.left.end - self.left.start).min(piece.tokens.len() as u128);
        piece.tokens.end = piece.tokens.start + len as usize;
        self.left.start += len;
        Some(piece)
    }
}
