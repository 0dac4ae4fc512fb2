//! Turns a file's bytes into UTF-8.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::encoding::Encoding;
use super::kind::{self, refuse_other_kinds};
use super::unpack::{Gzip, Zstd};
use crate::error::Error;

const BUFFER: usize = 1 << 17;
/// So many bytes show whether an input is under gzip or zstd.
const MAGIC_LEN: usize = 4;

/// Returns the input as UTF-8, unpacked if it is under gzip or zstd.
///
/// A byte-order mark decides the encoding. Without one it is `encoding`, or else UTF-8. Bytes that
/// are not valid in it come out as invalid UTF-8, so that the reader that gets them can name their
/// line. It waits for no more than the first line.
///
/// # Errors
///
/// If the first bytes cannot be read, or show another kind of file, such as an archive or UTF-32.
pub fn decode<'a>(
    reader: impl Read + 'a,
    encoding: Option<Encoding>,
) -> Result<impl Read + 'a, Error> {
    let unpacked = Peeked::new(unpack(Box::new(reader))?, kind::START)?;
    let marked = encoding_rs::Encoding::for_bom(&unpacked.start).map(|(marked, _)| marked);
    let encoding = marked.or(encoding.map(|named| named.0)).unwrap_or(UTF_8);
    let is_utf16 = encoding == UTF_16LE || encoding == UTF_16BE;
    if !is_utf16 || kind::is_utf32(&unpacked.start) {
        refuse_other_kinds(&unpacked.start, "plain text")?;
    }
    if encoding == UTF_8 {
        return Ok(unpacked.into_reader());
    }
    // The library waits for three bytes that could be a mark, and a first line may be shorter. So
    // it is handed a mark to strip.
    let marked = "\u{FEFF}".as_bytes().chain(unpacked.into_reader());
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .bom_sniffing(false)
        .strip_bom(true)
        .build_with_buffer(marked, vec![0; BUFFER])?;
    Ok(Box::new(BufReader::new(Unreplaced(decoder))))
}

/// Returns the input, unpacked if it is under gzip or zstd.
pub(crate) fn unpack<'a>(reader: Box<dyn Read + 'a>) -> io::Result<Box<dyn Read + 'a>> {
    let packed = Peeked::new(reader, MAGIC_LEN)?;
    if kind::is_gzip(&packed.start) {
        Ok(Box::new(Gzip::new(BufReader::with_capacity(
            BUFFER,
            packed.into_reader(),
        ))))
    } else if kind::is_zstd(&packed.start) {
        Ok(Box::new(Zstd::new(BufReader::with_capacity(
            BUFFER,
            packed.into_reader(),
        ))?))
    } else {
        Ok(packed.into_reader())
    }
}

/// An input whose first bytes have been read, and will be read again.
struct Peeked<'a> {
    start: Vec<u8>,
    rest: Box<dyn Read + 'a>,
}

impl<'a> Peeked<'a> {
    /// Reads what has arrived, and waits only until that is `wanted` bytes or a whole line.
    fn new(mut rest: Box<dyn Read + 'a>, wanted: usize) -> io::Result<Self> {
        let mut start = vec![0; BUFFER];
        let mut len = 0;
        while len < wanted && memchr::memchr2(b'\n', b'\r', &start[..len]).is_none() {
            match rest.read(&mut start[len..]) {
                Ok(0) => {
                    // A terminal would wait for a second end of input.
                    rest = Box::new(io::empty());
                    break;
                }
                Ok(read) => len += read,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        start.truncate(len);
        Ok(Self { start, rest })
    }

    fn into_reader(self) -> Box<dyn Read + 'a> {
        Box::new(Cursor::new(self.start).chain(self.rest))
    }
}

/// Turns each U+FFFD of a decoder back into invalid bytes. The decoder writes whole characters into
/// any buffer that has room for one.
struct Unreplaced<R>(R);

impl<R: Read> Read for Unreplaced<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        let mut rest = &mut buffer[..read];
        while let Some(place) = memchr::memmem::find(rest, "\u{FFFD}".as_bytes()) {
            rest[place] = 0xFF;
            rest = &mut rest[place..];
        }
        Ok(read)
    }
}
