//! The memory of large tables while they are built.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use bytes::Bytes;

use super::column::Column;
use crate::machine::Threads;
use crate::memory::{self, Purpose, Shortage};

pub(super) const CACHE_LINE: usize = 64;
pub(super) const HUGE_PAGE: usize = 2 << 20;

/// An array of a fixed length that begins at a cache line, and can become a [`Column`].
///
/// On Linux a large one asks for huge pages. That saves most page faults while it is filled, and
/// later a walk through the page tables for each random lookup.
#[derive(Debug)]
pub(crate) struct Aligned<T> {
    memory: Memory,
    /// The bytes of `memory` that hold the values.
    used: Range<usize>,
    values: PhantomData<T>,
}

impl<T: Pod> Aligned<T> {
    pub(crate) fn zeroed(len: usize, purpose: Purpose) -> Result<Self, Shortage> {
        // The memory may begin anywhere, so take a cache line more and skip to the first boundary.
        let bytes = len.saturating_mul(size_of::<T>());
        let Some(memory) = Memory::zeroed(bytes.saturating_add(CACHE_LINE)) else {
            return Err(Shortage { purpose, bytes });
        };
        let address = memory.as_ref().as_ptr().addr();
        let skipped = address.next_multiple_of(CACHE_LINE) - address;
        Ok(Self {
            memory,
            used: skipped..skipped + bytes,
            values: PhantomData,
        })
    }

    /// The `len` values that `make` gives for their indexes.
    pub(crate) fn from_fn(
        threads: Threads,
        len: usize,
        purpose: Purpose,
        make: impl Fn(usize) -> T + Sync,
    ) -> Result<Self, Shortage>
    where
        T: Send,
    {
        let mut values = Self::zeroed(len, purpose)?;
        threads.for_each_part(&mut values, |first, part| {
            for (offset, value) in part.iter_mut().enumerate() {
                *value = make(first + offset);
            }
        });
        Ok(values)
    }

    /// Keeps only so many of its first values. The memory of the others is not given back.
    #[cfg(feature = "libsais")]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.used.end = self.used.end.min(self.used.start + len * size_of::<T>());
    }

    /// Ends the building. Nothing is copied.
    pub(crate) fn freeze(self) -> Column<T>
    where
        T: Send,
    {
        let bytes = Bytes::from_owner(self.memory).slice(self.used);
        Column::from_aligned_bytes(bytes)
    }
}

impl<T: Pod> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        let mut copy = memory::or_abort(Self::zeroed(self.len(), Purpose::Index));
        copy.copy_from_slice(self);
        copy
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory.as_ref()[self.used.clone()])
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory.as_mut()[self.used.clone()])
    }
}

/// Bytes from the allocator, or straight from the kernel.
#[derive(Debug)]
enum Memory {
    Heap(Vec<u8>),
    #[cfg(target_os = "linux")]
    Pages(memmap2::MmapMut),
}

impl Memory {
    fn zeroed(bytes: usize) -> Option<Self> {
        #[cfg(target_os = "linux")]
        if bytes >= HUGE_PAGE
            && let Some(whole_pages) = bytes.checked_next_multiple_of(HUGE_PAGE)
            && let Ok(pages) = memmap2::MmapMut::map_anon(whole_pages)
        {
            // A kernel that has no huge pages refuses this, and small ones serve as well.
            _ = pages.advise(memmap2::Advice::HugePage);
            return Some(Self::Pages(pages));
        }
        bytemuck::try_zeroed_vec(bytes).ok().map(Self::Heap)
    }
}

impl AsRef<[u8]> for Memory {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            #[cfg(target_os = "linux")]
            Self::Pages(bytes) => bytes,
        }
    }
}

impl AsMut<[u8]> for Memory {
    #[inline]
    fn as_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Heap(bytes) => bytes,
            #[cfg(target_os = "linux")]
            Self::Pages(bytes) => bytes,
        }
    }
}
