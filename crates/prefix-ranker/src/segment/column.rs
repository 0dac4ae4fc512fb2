//! An array of plain values that is either in memory, where it can grow, or part of a file that was
//! opened in place. Everything in a segment is made of these, so opening one copies nothing.

use std::ops::Deref;

use bytemuck::Pod;
use bytes::Bytes;

#[derive(Clone, Debug)]
pub(super) enum Column<T> {
    Owned(Vec<T>),
    /// Bytes of a file. They are aligned for `T`, and hold a whole number of values.
    Shared(Bytes),
}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self::Owned(Vec::new())
    }
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Owned(values) => values,
            Self::Shared(bytes) => bytemuck::cast_slice(bytes),
        }
    }
}

impl<T: Pod> Column<T> {
    /// Returns the values to change them. If they are in a file, they are copied first.
    #[inline]
    pub(super) fn to_mut(&mut self) -> &mut Vec<T> {
        if let Self::Shared(_) = self {
            *self = Self::Owned(self.to_vec());
        }
        match self {
            Self::Owned(values) => values,
            Self::Shared(_) => unreachable!("it was just copied"),
        }
    }
}

impl Column<u32> {
    /// Returns the value at an index, or the index itself past the end. A column in which each value
    /// would be its own index is left empty, and read with this.
    #[inline(always)]
    pub(super) fn get_or_index(&self, index: u32) -> u32 {
        self.get(index as usize).copied().unwrap_or(index)
    }
}

/// A column of any type, as a file sees it.
pub(super) trait AnyColumn {
    fn bytes(&self) -> &[u8];

    /// Takes these bytes as its values, and copies them only if they are not aligned. Returns `None`
    /// if they end within a value.
    fn load(&mut self, bytes: Bytes) -> Option<()>;

    fn shrink_to_fit(&mut self);
}

impl<T: Pod> AnyColumn for Column<T> {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }

    fn load(&mut self, bytes: Bytes) -> Option<()> {
        if !bytes.len().is_multiple_of(size_of::<T>()) {
            return None;
        }
        let is_aligned = bytemuck::try_cast_slice::<u8, T>(&bytes).is_ok();
        *self = if is_aligned {
            Self::Shared(bytes)
        } else {
            Self::Owned(bytemuck::pod_collect_to_vec(&bytes))
        };
        Some(())
    }

    fn shrink_to_fit(&mut self) {
        self.to_mut().shrink_to_fit();
    }
}

/// Defines `columns` and `columns_mut`, which list these fields of a type in the order in which they
/// are stored. With one list for both, writing and reading cannot disagree.
macro_rules! stored_columns {
    ($($($field:ident).+),*) => {
        pub(super) fn columns(&self) -> Vec<&dyn $crate::segment::column::AnyColumn> {
            vec![$(&self.$($field).+),*]
        }

        pub(super) fn columns_mut(&mut self) -> Vec<&mut dyn $crate::segment::column::AnyColumn> {
            vec![$(&mut self.$($field).+),*]
        }
    };
}
pub(super) use stored_columns;
