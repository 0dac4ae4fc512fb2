//! A body that is made of a header and columns, which are used where they lie.
//!
//! The header is a struct of numbers. A column is its length in bytes, as 8 bytes; zeros up to the
//! next cache line of the file; and then its values, just as they are in memory. So such a file
//! needs a little-endian machine.

use std::io::Write;

use bytemuck::Pod;
use bytes::Bytes;

use super::aligned::CACHE_LINE;
use super::column::Column;
use super::frame::{CUT_SHORT, Format, FrameWriter, START_LEN};
use crate::Error;
use crate::memory::{self, Purpose};

fn check_byte_order() -> Result<(), Error> {
    if cfg!(target_endian = "big") {
        let problem = "a file that is used in place needs a little-endian machine";
        return Err(std::io::Error::other(problem).into());
    }
    Ok(())
}

/// Writes a file of columns.
pub(crate) struct ColumnWriter<W> {
    frame: FrameWriter<W>,
}

impl<W: Write> ColumnWriter<W> {
    /// Begins a file with its header.
    pub(crate) fn new(format: &Format, header: &impl Pod, writer: W) -> Result<Self, Error> {
        check_byte_order()?;
        let mut frame = FrameWriter::new(format, writer);
        frame.put(bytemuck::bytes_of(header))?;
        Ok(Self { frame })
    }

    /// Appends a column.
    pub(crate) fn put<T: Pod>(&mut self, values: &[T]) -> Result<(), Error> {
        self.begin(size_of_val(values) as u64)?;
        self.append(values)
    }

    /// Begins a column of so many bytes, all of which have to be [appended](Self::append).
    pub(crate) fn begin(&mut self, len: u64) -> Result<(), Error> {
        self.frame.put(&len.to_le_bytes())?;
        let offset = self.frame.offset();
        let padding = offset.next_multiple_of(CACHE_LINE as u64) - offset;
        self.frame.put(&[0; CACHE_LINE][..padding as usize])
    }

    pub(crate) fn append<T: Pod>(&mut self, values: &[T]) -> Result<(), Error> {
        self.frame.put(bytemuck::cast_slice(values))
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        self.frame.finish()
    }
}

/// Hands out the columns of a file, in the order in which they were written.
pub(crate) struct ColumnReader {
    /// The file without its checksum.
    file: Bytes,
    /// Where the next column's length is.
    offset: usize,
}

impl ColumnReader {
    /// Checks the frame, which takes one pass over the file. Returns the header, and a reader that
    /// stands at the first column.
    pub(crate) fn open<H: Pod>(format: &Format, file: Bytes) -> Result<(H, Self), Error> {
        format.check_file(&file)?;
        Self::open_unchecked(format, file)
    }

    /// As [`Self::open`], but leaves out the checksum, and so reads only the start.
    pub(crate) fn open_unchecked<H: Pod>(format: &Format, file: Bytes) -> Result<(H, Self), Error> {
        check_byte_order()?;
        let body_end = format.body_end(&file)?;
        let header_end = START_LEN + size_of::<H>();
        if header_end > body_end {
            return Err(Error::Damaged {
                offset: file.len() as u64,
                problem: CUT_SHORT,
            });
        }
        let header = bytemuck::pod_read_unaligned(&file[START_LEN..header_end]);
        let reader = Self {
            file: file.slice(..body_end),
            offset: header_end,
        };
        Ok((header, reader))
    }

    /// Takes the next column.
    pub(crate) fn column<T: Pod + Send>(&mut self) -> Result<Column<T>, Error> {
        let bytes = self.next_bytes().ok_or_else(|| self.impossible())?;
        Column::from_bytes(bytes)?.ok_or_else(|| self.impossible())
    }

    /// Takes the next column, which has to be UTF-8.
    ///
    /// It is copied before it is checked. A mapped file can change at any time, and a `str` that
    /// is not UTF-8 makes safe code read out of bounds.
    pub(crate) fn text(&mut self) -> Result<String, Error> {
        let bytes = self.next_bytes().ok_or_else(|| self.impossible())?;
        let copy = memory::collect(bytes.iter().copied(), Purpose::File)?;
        String::from_utf8(copy).map_err(|_| self.impossible())
    }

    /// Checks that no column is left.
    pub(crate) fn finish(&self) -> Result<(), Error> {
        if self.offset != self.file.len() {
            return Err(self.impossible());
        }
        Ok(())
    }

    /// The error for columns, among those taken so far, that no release would have written.
    pub(crate) fn impossible(&self) -> Error {
        Error::Damaged {
            offset: self.offset as u64,
            problem: "a column is impossible",
        }
    }

    /// Returns `None` if the next column does not lie within the file.
    fn next_bytes(&mut self) -> Option<Bytes> {
        let &len = self.file[self.offset..].first_chunk()?;
        let len = usize::try_from(u64::from_le_bytes(len)).ok()?;
        let start = (self.offset + size_of::<u64>()).next_multiple_of(CACHE_LINE);
        let end = start.checked_add(len)?;
        if end > self.file.len() {
            return None;
        }
        self.offset = end;
        Some(self.file.slice(start..end))
    }
}
