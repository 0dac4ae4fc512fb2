//! Asks for the large arrays of a build in a way that can fail, so that a dictionary which is too
//! large for the memory is an error and does not end the process.

use std::alloc::{Layout, handle_alloc_error};

/// An array could not be made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NoMemory {
    /// What it was for.
    pub(crate) what: &'static str,
    pub(crate) bytes: usize,
}

impl NoMemory {
    /// Ends the process as a `Vec` would. This is for a change that has gone too far to be refused.
    pub(crate) fn abort(self) -> ! {
        handle_alloc_error(Layout::array::<u8>(self.bytes).unwrap_or(Layout::new::<u8>()))
    }
}

/// Makes room for `more` values.
#[inline]
pub(crate) fn reserve<T>(
    values: &mut Vec<T>,
    more: usize,
    what: &'static str,
) -> Result<(), NoMemory> {
    if more <= values.capacity() - values.len() {
        return Ok(());
    }
    grow(values, more, what)
}

#[cold]
fn grow<T>(values: &mut Vec<T>, more: usize, what: &'static str) -> Result<(), NoMemory> {
    if values.try_reserve(more).is_ok() {
        return Ok(());
    }
    // Twice the size did not fit, but an eighth more may, and still keeps growing cheap.
    let more = more.max(values.len() / 8);
    values.try_reserve_exact(more).map_err(|_| NoMemory {
        what,
        bytes: values
            .len()
            .saturating_add(more)
            .saturating_mul(size_of::<T>()),
    })
}

#[inline]
pub(crate) fn push<T>(values: &mut Vec<T>, value: T, what: &'static str) -> Result<(), NoMemory> {
    reserve(values, 1, what)?;
    values.push(value);
    Ok(())
}

#[inline]
pub(crate) fn push_str(text: &mut String, more: &str, what: &'static str) -> Result<(), NoMemory> {
    if text.try_reserve(more.len()).is_err() {
        let bytes = text.len().saturating_add(more.len());
        return Err(NoMemory { what, bytes });
    }
    text.push_str(more);
    Ok(())
}

pub(crate) fn with_capacity<T>(len: usize, what: &'static str) -> Result<Vec<T>, NoMemory> {
    let mut values = Vec::new();
    reserve(&mut values, len, what)?;
    Ok(values)
}

/// Returns `len` copies of a value.
pub(crate) fn filled<T: Clone>(
    value: T,
    len: usize,
    what: &'static str,
) -> Result<Vec<T>, NoMemory> {
    let mut values = with_capacity(len, what)?;
    values.resize(len, value);
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_that_cannot_be_made_is_named_with_its_size() {
        let len = usize::MAX / 4;
        let what = "numbers";
        let bytes = 4 * len;
        assert_eq!(filled(0_u32, len, what), Err(NoMemory { what, bytes }));
    }
}
