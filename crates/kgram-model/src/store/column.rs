use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use bytes::Bytes;

use crate::machine::Threads;

pub(crate) const CACHE_LINE: usize = 64;
pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Values that no longer change: built in memory, or part of a file that was opened in place.
#[derive(Clone, Debug)]
pub(crate) struct Column<T> {
    /// Aligned for `T`, and a whole number of them.
    bytes: Bytes,
    values: PhantomData<T>,
}

struct Owner<T>(Vec<T>);

impl<T: Pod> AsRef<[u8]> for Owner<T> {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod + Send> Column<T> {
    /// Returns `None` if the bytes end within a value. Copies them only if they are not aligned.
    pub(crate) fn from_bytes(bytes: Bytes) -> Option<Self> {
        if !bytes.len().is_multiple_of(size_of::<T>()) {
            None
        } else if bytemuck::try_cast_slice::<u8, T>(&bytes).is_ok() {
            Some(Self {
                bytes,
                values: PhantomData,
            })
        } else {
            Some(bytemuck::pod_collect_to_vec(&bytes).into())
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl<T: Pod + Send> From<Vec<T>> for Column<T> {
    fn from(values: Vec<T>) -> Self {
        Self {
            bytes: Bytes::from_owner(Owner(values)),
            values: PhantomData,
        }
    }
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes)
    }
}

/// Values that begin a cache line, and can become a [`Column`].
///
/// On Linux many of them get huge pages, which saves most page faults, and a walk through the page
/// tables for each lookup.
#[derive(Debug)]
pub(crate) struct Aligned<T> {
    room: Room,
    used: Range<usize>,
    values: PhantomData<T>,
}

#[derive(Debug)]
enum Room {
    Heap(Vec<u8>),
    #[cfg(target_os = "linux")]
    Pages(memmap2::MmapMut),
}

impl Room {
    fn zeroed(bytes: usize) -> Self {
        #[cfg(target_os = "linux")]
        if bytes >= HUGE_PAGE
            && let Ok(pages) = memmap2::MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE))
        {
            _ = pages.advise(memmap2::Advice::HugePage);
            return Self::Pages(pages);
        }
        Self::Heap(vec![0; bytes])
    }
}

impl AsRef<[u8]> for Room {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            #[cfg(target_os = "linux")]
            Self::Pages(bytes) => bytes,
        }
    }
}

impl<T: Pod> Aligned<T> {
    pub(crate) fn zeroed(len: usize) -> Self {
        let room = Room::zeroed(len * size_of::<T>() + CACHE_LINE);
        let start = room.as_ref().as_ptr().addr().wrapping_neg() % CACHE_LINE;
        Self {
            room,
            used: start..start + len * size_of::<T>(),
            values: PhantomData,
        }
    }

    /// The `len` values that `make` gives for their indexes.
    pub(crate) fn from_fn(threads: Threads, len: usize, make: impl Fn(usize) -> T + Sync) -> Self
    where
        T: Send,
    {
        let mut values = Self::zeroed(len);
        threads.for_each_part(&mut values, |first, part| {
            part.iter_mut()
                .zip(first..)
                .for_each(|(value, at)| *value = make(at));
        });
        values
    }

    pub(crate) fn freeze(self) -> Column<T> {
        Column {
            bytes: Bytes::from_owner(self.room).slice(self.used),
            values: PhantomData,
        }
    }
}

impl<T: Pod> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.room.as_ref()[self.used.clone()])
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        let bytes: &mut [u8] = match &mut self.room {
            Room::Heap(bytes) => bytes,
            #[cfg(target_os = "linux")]
            Room::Pages(bytes) => bytes,
        };
        bytemuck::cast_slice_mut(&mut bytes[self.used.clone()])
    }
}
