//! A += v: `N M`, then N values, then `Q`, then Q positions.

use std::io::{self, Read, Write};

use super::scanner::Scanner;
use crate::Error;

const MAX_M: u64 = 100_000_000;

/// A whole input, with values and positions counted from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// The starting values.
    pub start: Vec<u32>,
    /// M. Every value is below it.
    pub sources: usize,
    /// The positions asked for.
    pub positions: Vec<u64>,
}

/// Reads a whole input.
///
/// # Errors
///
/// If it is malformed, or M is above 100 million.
pub fn read(reader: impl Read) -> Result<Input, Error> {
    let mut scanner = Scanner::new(reader);
    let mut start = Vec::new();
    let mut positions = Vec::new();
    let len = scanner.number("N, the number of starting values", 0..=u64::MAX)?;
    let sources = scanner.number("M, the greatest value", 1..=MAX_M)?;
    scanner.numbers(len, "a starting value", 1..=sources, |value| {
        start.push(value as u32 - 1)
    })?;
    let queries = scanner.number("Q, the number of queries", 0..=u64::MAX)?;
    scanner.numbers(queries, "a position", 1..=u64::MAX, |position| {
        positions.push(position - 1)
    })?;
    scanner.finish()?;
    Ok(Input {
        start,
        sources: sources as usize,
        positions,
    })
}

/// Writes one value as a line, counted from 1.
///
/// # Errors
///
/// If the writer fails.
#[inline]
pub fn write_answer(mut writer: impl Write, value: u32) -> io::Result<()> {
    writer.write_all(itoa::Buffer::new().format(u64::from(value) + 1).as_bytes())?;
    writer.write_all(b"\n")
}
