//! Buffered bytes in and out, under a checksum.

use std::io::{ErrorKind, Read, Write};

use crate::Error;

const BUFFER: usize = 1 << 16;

pub(crate) struct Output<W> {
    writer: W,
    buffer: Vec<u8>,
    checksum: crc32fast::Hasher,
}

impl<W: Write> Output<W> {
    pub(crate) fn new(writer: W) -> Self {
        Self {
            writer,
            buffer: Vec::new(),
            checksum: crc32fast::Hasher::new(),
        }
    }

    #[inline]
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.buffer.extend(bytes);
    }

    #[inline]
    pub(crate) fn low_bytes(&mut self, number: u32, len: usize) {
        self.buffer.extend(number.to_le_bytes());
        self.buffer.truncate(self.buffer.len() - 4 + len);
    }

    /// Writes seven bits a byte, lowest first.
    pub(crate) fn number(&mut self, mut number: u64) -> Result<(), Error> {
        while number >= 0x80 {
            self.buffer.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.buffer.push(number as u8);
        if self.buffer.len() >= BUFFER {
            self.checksum.update(&self.buffer);
            self.writer.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }

    pub(crate) fn string(&mut self, string: &str) -> Result<(), Error> {
        self.number(string.len() as u64)?;
        self.buffer.extend(string.as_bytes());
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.checksum.update(&self.buffer);
        self.buffer.extend(self.checksum.finalize().to_le_bytes());
        self.writer.write_all(&self.buffer)?;
        Ok(self.writer.flush()?)
    }
}

pub(crate) struct Input<R> {
    reader: R,
    buffer: Vec<u8>,
    /// What is read into the buffer and not yet taken.
    start: usize,
    end: usize,
    /// How many bytes came before the buffer. The checksum covers just those.
    offset: u64,
    checksum: crc32fast::Hasher,
}

pub(crate) const CUT_SHORT: &str = "it is cut short";

impl<R: Read> Input<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self {
            reader,
            buffer: vec![0; BUFFER],
            start: 0,
            end: 0,
            offset: 0,
            checksum: crc32fast::Hasher::new(),
        }
    }

    pub(crate) fn damaged(&self, problem: &'static str) -> Error {
        Error::Damaged {
            offset: self.offset + self.start as u64,
            problem,
        }
    }

    /// The bytes ahead: at least `wanted`, unless the input ends first.
    #[inline]
    pub(crate) fn peek(&mut self, wanted: usize) -> Result<&[u8], Error> {
        if self.end - self.start < wanted {
            self.refill(wanted)?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    /// The buffer grows only as bytes arrive, so a false length reserves nothing.
    #[cold]
    fn refill(&mut self, wanted: usize) -> Result<(), Error> {
        self.checksum.update(&self.buffer[..self.start]);
        self.buffer.copy_within(self.start..self.end, 0);
        self.offset += self.start as u64;
        (self.start, self.end) = (0, self.end - self.start);
        while self.end < wanted {
            if self.end == self.buffer.len() {
                self.buffer.resize(2 * self.end, 0);
            }
            match self.reader.read(&mut self.buffer[self.end..]) {
                Ok(0) => break,
                Ok(read) => self.end += read,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn skip(&mut self, len: usize) {
        self.start += len;
    }

    /// Lets `parse` read at most `longest` bytes, and moves on by as many as it says it took.
    #[inline]
    pub(crate) fn parse<T>(
        &mut self,
        longest: usize,
        parse: impl FnOnce(&[u8]) -> Result<(T, usize), &'static str>,
    ) -> Result<T, Error> {
        let (value, len) = parse(self.peek(longest)?).map_err(|problem| self.damaged(problem))?;
        self.skip(len);
        Ok(value)
    }

    pub(crate) fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        self.parse(N, |bytes| Ok((*bytes.first_chunk().ok_or(CUT_SHORT)?, N)))
    }

    /// A number that is at most `most`.
    #[inline]
    pub(crate) fn number(&mut self, most: u64) -> Result<u64, Error> {
        let number = self.parse(LONGEST_NUMBER, parse_number)?;
        if number <= most {
            Ok(number)
        } else {
            Err(self.damaged("a number is out of range"))
        }
    }

    #[inline]
    pub(crate) fn string<T>(
        &mut self,
        take: impl FnOnce(&str) -> Result<T, &'static str>,
    ) -> Result<T, Error> {
        let len = self.number(usize::MAX as u64)? as usize;
        self.parse(len, |bytes| {
            let string = str::from_utf8(bytes.get(..len).ok_or(CUT_SHORT)?);
            Ok((take(string.map_err(|_| "a text is not UTF-8")?)?, len))
        })
    }

    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.refill(0)?;
        let expected = self.checksum.clone().finalize();
        if u32::from_le_bytes(self.bytes()?) != expected {
            return Err(self.damaged("the checksum does not match"));
        }
        if self.peek(1)?.is_empty() {
            Ok(())
        } else {
            Err(self.damaged("bytes follow its end"))
        }
    }
}

pub(crate) const LONGEST_NUMBER: usize = 10;

/// Returns a number and its length.
#[inline]
pub(crate) fn parse_number(bytes: &[u8]) -> Result<(u64, usize), &'static str> {
    let mut number = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        if at == LONGEST_NUMBER - 1 && byte > 1 {
            return Err("a number overflows");
        }
        number |= u64::from(byte & 0x7F) << (7 * at);
        if byte < 0x80 {
            return Ok((number, at + 1));
        }
    }
    Err(CUT_SHORT)
}
