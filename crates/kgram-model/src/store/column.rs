//! An array that may lie in a file.

use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Pod;
use bytes::Bytes;

use crate::memory::{self, Purpose, Shortage};

/// Values that no longer change: built in memory, or part of a file that was opened in place.
///
/// A clone shares them.
#[derive(Clone, Debug)]
pub(crate) struct Column<T> {
    /// They are aligned for `T`, and hold a whole number of values.
    bytes: Bytes,
    values: PhantomData<T>,
}

impl<T: Pod + Send> Column<T> {
    /// Returns `None` if the bytes end within a value. Copies them only if they are not aligned.
    pub(crate) fn from_bytes(bytes: Bytes) -> Result<Option<Self>, Shortage> {
        if !bytes.len().is_multiple_of(size_of::<T>()) {
            return Ok(None);
        }
        let is_aligned = bytemuck::try_cast_slice::<u8, T>(&bytes).is_ok();
        if is_aligned {
            Ok(Some(Self::from_aligned_bytes(bytes)))
        } else {
            let mut copy: Vec<T> = memory::zeroed(bytes.len() / size_of::<T>(), Purpose::File)?;
            bytemuck::cast_slice_mut(&mut copy).copy_from_slice(&bytes);
            Ok(Some(Self::from(copy)))
        }
    }

    /// The caller vouches that the bytes are aligned, and hold a whole number of values.
    pub(super) fn from_aligned_bytes(bytes: Bytes) -> Self {
        Self {
            bytes,
            values: PhantomData,
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// Lets [`Bytes`] own a vector of any values, without a copy.
struct AsBytes<T>(Vec<T>);

impl<T: Pod> AsRef<[u8]> for AsBytes<T> {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod + Send> From<Vec<T>> for Column<T> {
    fn from(values: Vec<T>) -> Self {
        Self::from_aligned_bytes(Bytes::from_owner(AsBytes(values)))
    }
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes)
    }
}
