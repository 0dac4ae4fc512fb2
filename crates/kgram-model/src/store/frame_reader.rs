//! Reads a framed file as a stream, without holding all of it.

use std::io::{ErrorKind, Read};

use super::frame::{CUT_SHORT, Format, Problem, START_LEN, WRONG_CHECKSUM};
use super::varint::{self, Parsed};
use crate::Error;
use crate::memory::{self, Purpose};

const BUFFER_LEN: usize = 1 << 16;

/// Hands out the body of a file piece by piece.
///
/// The checksum comes last, so nothing that was read can be trusted before [`Self::finish`].
pub(crate) struct FrameReader<R> {
    reader: R,
    buffer: Vec<u8>,
    /// The bytes of the buffer before this have been handed out.
    taken: usize,
    /// The bytes of the buffer before this have been read from the file.
    filled: usize,
    /// How many bytes of the file came before the buffer. The checksum covers just those.
    dropped: u64,
    checksum: crc32fast::Hasher,
}

impl<R: Read> FrameReader<R> {
    /// Checks the magic and the version, and moves on to the body.
    pub(crate) fn new(format: &Format, reader: R) -> Result<Self, Error> {
        let mut frame = Self {
            reader,
            buffer: vec![0; BUFFER_LEN],
            taken: 0,
            filled: 0,
            dropped: 0,
            checksum: crc32fast::Hasher::new(),
        };
        format.check_start(frame.peek(START_LEN)?)?;
        frame.taken += START_LEN;
        Ok(frame)
    }

    /// The error for a problem at the place that the reader has come to.
    pub(crate) fn damaged(&self, problem: Problem) -> Error {
        Error::Damaged {
            offset: self.dropped + self.taken as u64,
            problem,
        }
    }

    /// Reads one value with `parse`, which is shown at least `longest` bytes unless the file ends first.
    #[inline]
    pub(crate) fn parse<T>(
        &mut self,
        longest: usize,
        parse: impl FnOnce(&[u8]) -> Result<Parsed<T>, Problem>,
    ) -> Result<T, Error> {
        match parse(self.peek(longest)?) {
            Ok(parsed) => {
                self.taken += parsed.len;
                Ok(parsed.value)
            }
            Err(problem) => Err(self.damaged(problem)),
        }
    }

    /// Reads `N` bytes.
    pub(crate) fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        self.parse(N, |bytes| {
            let &value = bytes.first_chunk().ok_or(CUT_SHORT)?;
            Ok(Parsed { value, len: N })
        })
    }

    /// Reads a number, which has to be at most `most`.
    #[inline]
    pub(crate) fn number(&mut self, most: u64) -> Result<u64, Error> {
        let number = self.parse(varint::LONGEST, varint::parse)?;
        if number > most {
            return Err(self.damaged("a number is out of range"));
        }
        Ok(number)
    }

    /// Reads a string, and lends it to `take`, which may find a problem with it.
    #[inline]
    pub(crate) fn string<T>(
        &mut self,
        take: impl FnOnce(&str) -> Result<T, Problem>,
    ) -> Result<T, Error> {
        let len = self.number(usize::MAX as u64)? as usize;
        self.parse(len, |bytes| {
            let bytes = bytes.get(..len).ok_or(CUT_SHORT)?;
            let string = str::from_utf8(bytes).map_err(|_| "a text is not UTF-8")?;
            let value = take(string)?;
            Ok(Parsed { value, len })
        })
    }

    /// Checks that the right checksum comes next, and nothing after it.
    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.drop_taken();
        let expected = self.checksum.clone().finalize();
        let found = u32::from_le_bytes(self.bytes()?);
        if found != expected {
            return Err(self.damaged(WRONG_CHECKSUM));
        }
        if !self.peek(1)?.is_empty() {
            return Err(self.damaged("bytes follow its end"));
        }
        Ok(())
    }

    /// The bytes ahead: at least `wanted`, unless the file ends first.
    #[inline]
    fn peek(&mut self, wanted: usize) -> Result<&[u8], Error> {
        if self.filled - self.taken < wanted {
            self.refill(wanted)?;
        }
        Ok(&self.buffer[self.taken..self.filled])
    }

    #[cold]
    fn refill(&mut self, wanted: usize) -> Result<(), Error> {
        self.drop_taken();
        while self.filled < wanted {
            // `wanted` may come from a damaged length, so the buffer grows only as bytes arrive.
            if self.filled == self.buffer.len() {
                memory::reserve(&mut self.buffer, self.filled, Purpose::File)?;
                self.buffer.resize(2 * self.filled, 0);
            }
            match self.reader.read(&mut self.buffer[self.filled..]) {
                Ok(0) => break,
                Ok(read) => self.filled += read,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    /// Adds what was handed out to the checksum, and moves the rest to the front of the buffer.
    fn drop_taken(&mut self) {
        self.checksum.update(&self.buffer[..self.taken]);
        self.buffer.copy_within(self.taken..self.filled, 0);
        self.dropped += self.taken as u64;
        self.filled -= self.taken;
        self.taken = 0;
    }
}
