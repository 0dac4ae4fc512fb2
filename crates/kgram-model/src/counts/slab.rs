//! Cuts a text into slabs.

use std::hash::Hasher;

use super::key::{Key, hash_limbs};
use super::packing::Packing;
use crate::vocabulary::PADDING;

/// The share of the distinct runs that an estimate of their number samples.
const ONE_IN: usize = 256;

#[derive(Clone)]
pub(super) struct Slabs<'a> {
    packing: &'a Packing,
    highest: u32,
    text: &'a [u32],
    /// Of the documents that are left.
    ends: &'a [usize],
    at: usize,
    is_at_start: bool,
}

pub(super) struct Slab<'a> {
    pub(super) packing: &'a Packing,
    pub(super) highest: u32,
    pub(super) pieces: Vec<Piece<'a>>,
}

/// The runs that begin among the first `len` symbols of the rest of a document.
pub(super) struct Piece<'a> {
    pub(super) rest: &'a [u32],
    pub(super) len: u32,
    /// Then it also has the runs that begin in the padding before.
    pub(super) is_at_start: bool,
}

impl<'a> Slabs<'a> {
    /// The documents in `text` end at `ends`, and are not empty.
    pub(super) fn new(
        packing: &'a Packing,
        highest: u32,
        text: &'a [u32],
        ends: &'a [usize],
    ) -> Self {
        Self {
            packing,
            highest,
            text,
            ends,
            at: 0,
            is_at_start: true,
        }
    }

    /// Estimates the number of distinct runs from a sample of them, but stops past `enough`.
    pub(super) fn distinct_runs<K: Key>(mut self, enough: usize) -> usize {
        let (hasher, mut sample) = (crate::Hasher::new(), crate::HashMap::default());
        while sample.len() * ONE_IN <= enough
            && let Some(slab) = self.next(1 << 14)
        {
            slab.for_each_run(|key: &K| {
                let hash = hash_limbs(&hasher, key.as_ref()).finish();
                if hash.is_multiple_of(ONE_IN as u64) {
                    sample.insert(hash, ());
                }
            });
        }
        sample.len() * ONE_IN
    }

    /// A slab of about so many runs.
    pub(super) fn next(&mut self, runs: usize) -> Option<Slab<'a>> {
        let (mut pieces, mut room) = (Vec::new(), runs.min(i32::MAX as usize));
        while let (Some(&end), 1..) = (self.ends.first(), room) {
            let (rest, is_at_start) = (&self.text[self.at..end], self.is_at_start);
            let len = rest.len().min(room);
            pieces.push(Piece {
                rest,
                len: len as u32,
                is_at_start,
            });
            room = room.saturating_sub(len + usize::from(is_at_start) * (self.packing.width() - 1));
            (self.at, self.is_at_start) = (self.at + len, len == rest.len());
            self.ends = &self.ends[usize::from(self.is_at_start)..];
        }
        let Self {
            packing, highest, ..
        } = *self;
        (!pieces.is_empty()).then_some(Slab {
            packing,
            highest,
            pieces,
        })
    }
}

impl Slab<'_> {
    #[inline]
    pub(super) fn for_each_run<K: Key>(&self, mut visit: impl FnMut(&K)) {
        let k = self.packing.width() - 1;
        for piece in &self.pieces {
            let mut key = K::blank(self.packing.limbs());
            for place in 0..piece.len as usize + k {
                self.packing.roll(
                    key.as_mut(),
                    piece.rest.get(place).copied().unwrap_or(PADDING),
                );
                if piece.is_at_start || place >= k {
                    visit(&key);
                }
            }
        }
    }
}
