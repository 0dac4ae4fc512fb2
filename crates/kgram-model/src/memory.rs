//! Asks for the memory of large arrays in a way that can fail.
//!
//! The standard collections abort the program when the allocator refuses them. So each array that
//! grows with a corpus or a model is reserved here, and a refusal becomes an error.

use std::alloc::{Layout, handle_alloc_error};

use bytemuck::Zeroable;
use smallvec::{Array, SmallVec};

/// A vector that cannot double still tries to grow by one part in so many.
const SMALL_STEP: usize = 16;

/// What an array is for.
///
/// It is as wide as a `usize` so that a [`Shortage`] has no padding. Otherwise each `Result` that may
/// hold one is copied in unaligned pieces, which stalls the processor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(usize)]
pub(crate) enum Purpose {
    Text,
    Vocabulary,
    Sorting,
    Runs,
    Ngrams,
    Index,
    Search,
    Output,
    Phrases,
    Listing,
    File,
    #[cfg(feature = "libsais")]
    Suffixes,
}

impl Purpose {
    /// How a message names it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Text => "the text to train on",
            Self::Vocabulary => "the distinct tokens",
            Self::Sorting => "sorting the runs",
            Self::Runs => "the table of runs",
            Self::Ngrams => "the n-grams",
            Self::Index => "an index of the model",
            Self::Search => "the search for a text",
            Self::Output => "the generated text",
            Self::Phrases => "the most frequent phrases",
            Self::Listing => "listing the n-grams in order",
            Self::File => "a part of the file",
            #[cfg(feature = "libsais")]
            Self::Suffixes => "sorting the suffixes",
        }
    }
}

/// An array that did not fit. Unlike an [`Error`](crate::Error), it can be kept and copied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shortage {
    pub(crate) purpose: Purpose,
    pub(crate) bytes: usize,
}

impl Shortage {
    /// That of an array of `len` values.
    pub(crate) fn of<T>(len: usize, purpose: Purpose) -> Self {
        let bytes = len.saturating_mul(size_of::<T>());
        Self { purpose, bytes }
    }
}

/// For a caller that cannot return an error. It ends the program as a standard collection would.
#[inline]
pub(crate) fn or_abort<T>(outcome: Result<T, Shortage>) -> T {
    outcome.unwrap_or_else(|shortage| {
        let layout = Layout::array::<u8>(shortage.bytes).unwrap_or(Layout::new::<u8>());
        handle_alloc_error(layout)
    })
}

/// Makes room for `more` values, in amortised O(1) time for each.
#[inline]
pub(crate) fn reserve<T>(
    values: &mut Vec<T>,
    more: usize,
    purpose: Purpose,
) -> Result<(), Shortage> {
    if values.capacity() - values.len() >= more {
        return Ok(());
    }
    grow(values, more, purpose)
}

#[cold]
fn grow<T>(values: &mut Vec<T>, more: usize, purpose: Purpose) -> Result<(), Shortage> {
    let step = more.max(values.len() / SMALL_STEP);
    if values.try_reserve(more).is_ok() || values.try_reserve_exact(step).is_ok() {
        return Ok(());
    }
    Err(Shortage::of::<T>(
        values.len().saturating_add(step),
        purpose,
    ))
}

/// As [`reserve`], for a vector that is most often small.
#[inline]
pub(crate) fn reserve_small<A: Array>(
    values: &mut SmallVec<A>,
    more: usize,
    purpose: Purpose,
) -> Result<(), Shortage> {
    if values.try_reserve(more).is_ok() {
        return Ok(());
    }
    // It only ever grows to a power of two.
    let len = values.len().saturating_add(more);
    let capacity = len.checked_next_power_of_two().unwrap_or(len);
    Err(Shortage::of::<A::Item>(capacity, purpose))
}

/// As [`reserve`], for `more` bytes of a string.
#[inline]
pub(crate) fn reserve_text(
    text: &mut String,
    more: usize,
    purpose: Purpose,
) -> Result<(), Shortage> {
    let step = more.max(text.len() / SMALL_STEP);
    if text.try_reserve(more).is_ok() || text.try_reserve_exact(step).is_ok() {
        return Ok(());
    }
    Err(Shortage::of::<u8>(text.len().saturating_add(step), purpose))
}

#[inline]
pub(crate) fn push<T>(values: &mut Vec<T>, value: T, purpose: Purpose) -> Result<(), Shortage> {
    reserve(values, 1, purpose)?;
    values.push(value);
    Ok(())
}

pub(crate) fn with_capacity<T>(len: usize, purpose: Purpose) -> Result<Vec<T>, Shortage> {
    let mut values = Vec::new();
    match values.try_reserve_exact(len) {
        Ok(()) => Ok(values),
        Err(_) => Err(Shortage::of::<T>(len, purpose)),
    }
}

/// Whether the allocator would grant an array of `len` values just now.
pub(crate) fn has_room_for<T>(len: usize) -> bool {
    let mut values: Vec<T> = Vec::new();
    let is_granted = values.try_reserve_exact(len).is_ok();
    // The compiler may leave out an allocation that is never used, and take it for granted.
    std::hint::black_box(&mut values);
    is_granted
}

/// So many zeros. Unlike [`filled`], it writes nothing to pages that come fresh from the kernel.
pub(crate) fn zeroed<T: Zeroable>(len: usize, purpose: Purpose) -> Result<Vec<T>, Shortage> {
    bytemuck::try_zeroed_vec(len).map_err(|()| Shortage::of::<T>(len, purpose))
}

pub(crate) fn filled<T: Clone>(value: T, len: usize, purpose: Purpose) -> Result<Vec<T>, Shortage> {
    collect(std::iter::repeat_n(value, len), purpose)
}

#[inline]
pub(crate) fn collect<T>(
    items: impl Iterator<Item = T>,
    purpose: Purpose,
) -> Result<Vec<T>, Shortage> {
    let (fewest, most) = items.size_hint();
    let mut values = with_capacity(fewest, purpose)?;
    if most == Some(fewest) {
        values.extend(items);
        return Ok(values);
    }
    for item in items {
        push(&mut values, item, purpose)?;
    }
    Ok(values)
}

/// A file in memory. A write for which there is no room fails, and does not abort.
#[derive(Default)]
pub(crate) struct FallibleFile(pub(crate) Vec<u8>);

impl std::io::Write for FallibleFile {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;
    use crate::store::Aligned;

    /// No machine has room for so many `u64`.
    const TOO_MANY: usize = usize::MAX / 8;

    #[test]
    fn each_way_to_ask_for_too_much_tells_how_much_and_for_what() {
        let purpose = Purpose::Runs;
        let bytes = 8 * TOO_MANY;
        let expected = Err(Shortage { purpose, bytes });
        assert_eq!(with_capacity::<u64>(TOO_MANY, purpose), expected);
        assert_eq!(zeroed::<u64>(TOO_MANY, purpose), expected);
        assert_eq!(filled(7, TOO_MANY, purpose), expected);
        assert_eq!(collect((0..TOO_MANY).map(|_| 7), purpose), expected);
        assert_eq!(
            Aligned::<u64>::zeroed(TOO_MANY, purpose).err(),
            expected.err()
        );
    }

    #[test]
    fn there_is_room_for_little_but_not_for_too_much() {
        assert!(has_room_for::<u64>(1000));
        assert!(!has_room_for::<u64>(TOO_MANY));
    }

    #[test]
    fn a_vector_that_cannot_grow_keeps_its_values() {
        let mut values = vec![1_u64, 2];
        let shortage = reserve(&mut values, TOO_MANY - 2, Purpose::Text).unwrap_err();
        assert_eq!(values, [1, 2]);
        let bytes = 8 * TOO_MANY;
        let expected =
            format!("out of memory: found no room for {bytes} bytes for the text to train on");
        assert_eq!(Error::from(shortage).to_string(), expected);
    }
}
