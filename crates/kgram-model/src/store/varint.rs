//! Numbers that take only as many bytes as they need (LEB128).
//!
//! Each byte holds seven bits of the number, lowest first. Its high bit says that more follow.

use super::frame::{CUT_SHORT, Problem};

/// The most bytes that a `u64` takes.
pub(crate) const LONGEST: usize = 10;

const MORE_FOLLOW: u8 = 0x80;

/// A value that was read from the start of some bytes.
pub(crate) struct Parsed<T> {
    pub(crate) value: T,
    /// How many bytes it took.
    pub(crate) len: usize,
}

#[inline]
pub(crate) fn push(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= u64::from(MORE_FOLLOW) {
        bytes.push(number as u8 | MORE_FOLLOW);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Appends a string as its length and then its bytes.
pub(crate) fn push_string(bytes: &mut Vec<u8>, string: &str) {
    push(bytes, string.len() as u64);
    bytes.extend(string.as_bytes());
}

#[inline]
pub(crate) fn parse(bytes: &[u8]) -> Result<Parsed<u64>, Problem> {
    let mut value = 0;
    for (index, &byte) in bytes.iter().enumerate() {
        // Nine bytes hold 63 bits, which leaves only one for the tenth.
        if index == LONGEST - 1 && byte > 1 {
            return Err("a number overflows");
        }
        value |= u64::from(byte & !MORE_FOLLOW) << (7 * index);
        if byte & MORE_FOLLOW == 0 {
            let len = index + 1;
            return Ok(Parsed { value, len });
        }
    }
    Err(CUT_SHORT)
}
