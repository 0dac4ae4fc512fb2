use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Pod;
use bytes::Bytes;

pub(crate) const CACHE_LINE: usize = 64;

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
            Some(Self { bytes, values: PhantomData })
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
        Self { bytes: Bytes::from_owner(Owner(values)), values: PhantomData }
    }
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes)
    }
}

/// A [`Column`] in the making, which begins a cache line.
pub(crate) struct Aligned<T> {
    room: Vec<u64>,
    used: std::ops::Range<usize>,
    values: PhantomData<T>,
}

impl<T: Pod> Aligned<T> {
    pub(crate) fn zeroed(len: usize) -> Self {
        let room = vec![0u64; (len * size_of::<T>() + CACHE_LINE).div_ceil(8)];
        let start = room.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        Self { room, used: start..start + len * size_of::<T>(), values: PhantomData }
    }

    pub(crate) fn freeze(self) -> Column<T> {
        Column { bytes: Bytes::from_owner(Owner(self.room)).slice(self.used), values: PhantomData }
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&bytemuck::cast_slice::<u64, u8>(&self.room)[self.used.clone()])
    }
}

impl<T: Pod> std::ops::DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        let bytes = bytemuck::cast_slice_mut::<u64, u8>(&mut self.room);
        bytemuck::cast_slice_mut(&mut bytes[self.used.clone()])
    }
}
