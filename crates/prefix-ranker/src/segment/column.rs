//! Values in a row: in memory, where they can grow, or part of a file that was opened in place.

use std::ops::{Deref, Range};

use bytemuck::Pod;
use bytes::Bytes;

#[derive(Clone, Debug)]
pub(crate) enum Column<T> {
    Owned(Vec<T>),
    /// Aligned for `T`, and a whole number of them.
    Shared(Bytes),
}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self::Owned(Vec::new())
    }
}

impl<T> FromIterator<T> for Column<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self::Owned(values.into_iter().collect())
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
    #[inline]
    pub(crate) fn to_mut(&mut self) -> &mut Vec<T> {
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
    /// For a column that is left empty where each value would be its own index.
    #[inline(always)]
    pub(crate) fn or_index(&self, index: u32) -> u32 {
        self.get(index as usize).copied().unwrap_or(index)
    }
}

/// A column of any type, as a file sees it.
pub(crate) trait AnyColumn {
    fn bytes(&self) -> &[u8];

    /// Returns `None` if the bytes end within a value. Copies them only if they are not aligned.
    fn load(&mut self, bytes: Bytes) -> Option<()>;

    fn shrink(&mut self);
}

impl<T: Pod> AnyColumn for Column<T> {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }

    fn load(&mut self, bytes: Bytes) -> Option<()> {
        bytes.len().is_multiple_of(size_of::<T>()).then_some(())?;
        *self = match bytemuck::try_cast_slice::<u8, T>(&bytes) {
            Ok(_) => Self::Shared(bytes),
            Err(_) => Self::Owned(bytemuck::pod_collect_to_vec(&bytes)),
        };
        Some(())
    }

    fn shrink(&mut self) {
        self.to_mut().shrink_to_fit();
    }
}

/// Lists a type's columns, in the order in which they are stored.
macro_rules! columns {
    ($($($field:ident).+),*) => {
        pub(crate) fn columns(&self) -> Vec<&dyn $crate::segment::column::AnyColumn> {
            vec![$(&self.$($field).+),*]
        }

        pub(crate) fn columns_mut(&mut self) -> Vec<&mut dyn $crate::segment::column::AnyColumn> {
            vec![$(&mut self.$($field).+),*]
        }
    };
}
pub(crate) use columns;

/// Strings of bytes. One that is out of range is empty, so no file can cause a panic here.
#[derive(Clone, Debug, Default)]
pub(crate) struct Strings {
    pub(super) bytes: Column<u8>,
    pub(super) ends: Column<u32>,
}

impl Strings {
    pub(crate) fn len(&self) -> u32 {
        self.ends.len() as u32
    }

    #[inline]
    pub(crate) fn push(&mut self, string: &[u8]) {
        self.bytes.to_mut().extend_from_slice(string);
        self.ends.to_mut().push(self.bytes.len() as u32);
    }

    pub(crate) fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    pub(super) fn insert(&mut self, index: u32, string: &[u8]) {
        let start = index
            .checked_sub(1)
            .map_or(0, |before| self.ends[before as usize]);
        let (bytes, ends) = (self.bytes.to_mut(), self.ends.to_mut());
        bytes.extend_from_slice(string);
        bytes[start as usize..].rotate_right(string.len());
        ends.insert(index as usize, start);
        ends[index as usize..]
            .iter_mut()
            .for_each(|end| *end += string.len() as u32);
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> &[u8] {
        self.bytes.get(self.range(index)).unwrap_or_default()
    }

    #[inline(always)]
    fn range(&self, index: u32) -> Range<usize> {
        let (ends, index) = (&*self.ends, index as usize);
        let Some(&end) = ends.get(index) else {
            return 0..0;
        };
        ends.get(index.wrapping_sub(1))
            .map_or(0, |&start| start as usize)..end as usize
    }

    /// Brings these strings into the cache together.
    #[inline]
    pub(crate) fn fetch(&self, indexes: impl Iterator<Item = u32>) {
        let (bytes, ends) = (&*self.bytes, &*self.ends);
        let near_end = |index: u32| bytes.get(*ends.get(index as usize)? as usize);
        std::hint::black_box(indexes.filter_map(near_end).fold(0, |any, byte| any | byte));
    }

    /// Appends a string that most indexes lack. It is stored behind a mark, so that it can be empty.
    #[inline]
    pub(super) fn set_optional(&mut self, index: u32, string: Option<&[u8]>) {
        if let Some(string) = string {
            self.ends
                .to_mut()
                .resize(index as usize, self.bytes.len() as u32);
            self.bytes.to_mut().push(b'=');
            self.push(string);
        }
    }

    #[inline(always)]
    pub(super) fn optional(&self, index: u32) -> Option<&[u8]> {
        self.get(index).get(1..)
    }
}

/// What was stored as text. Only a file that lies can make it anything else.
#[inline]
pub(crate) fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}
