//! Undoes gzip, zstd and other encodings.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

use super::encoding::Encoding;
use super::kind::Kind;
use super::{gzip, zstd};
use crate::error::Error;

/// Returns the input as UTF-8, unpacked if it is under gzip or zstd.
///
/// A byte-order mark decides the encoding. Without one it is `encoding`, or else UTF-16 if the
/// first bytes look like that, or else UTF-8. Bytes that are not valid in it come out as invalid
/// UTF-8, so that the reader that gets them can name their line.
///
/// # Errors
///
/// If the first bytes cannot be read, or show UTF-32, an archive or another compression.
pub fn decode<'a>(
    reader: impl Read + 'a,
    encoding: Option<Encoding>,
) -> Result<impl Read + 'a, Error> {
    let mut reader = with_start(Box::new(reader))?;
    match Kind::of(reader.get_ref().0.get_ref()) {
        Some(Kind::Gzip) => reader = with_start(Box::new(gzip::Unpacker::new(reader)))?,
        Some(Kind::Zstd) => reader = with_start(Box::new(zstd::Unpacker::new(reader)))?,
        _ => {}
    }
    let start = reader.get_ref().0.get_ref();
    Kind::refuse(start)?;
    if start.starts_with(b"\xFF\xFE\0\0") || start.starts_with(b"\0\0\xFE\xFF") {
        return Err(Error::Unexpected {
            line: 1,
            expected: "UTF-8 or UTF-16".into(),
            found: "UTF-32".into(),
        });
    }
    let marked = encoding_rs::Encoding::for_bom(start).map(|(marked, _)| marked);
    let encoding =
        marked.or(encoding.map(|named| named.0)).or_else(|| unmarked_utf16(start)).unwrap_or(UTF_8);
    Ok(if encoding == UTF_8 {
        Box::new(reader) as Box<dyn Read>
    } else {
        let decoder = Some(encoding.new_decoder_without_bom_handling());
        Box::new(Transcoder { reader: BufReader::new(reader), decoder, decoded: Cursor::default() })
    })
}

type WithStart<'a> = io::Chain<Cursor<Vec<u8>>, Box<dyn Read + 'a>>;

fn with_start<'a>(mut reader: Box<dyn Read + 'a>) -> io::Result<WithStart<'a>> {
    const START: usize = 1024;
    let (mut start, mut piece) = (Vec::new(), [0; START]);
    // A whole line with no zero in it is neither packed nor UTF-16, and its writer may be waiting.
    while start.len() < START && (start.last() != Some(&b'\n') || start.contains(&0)) {
        match reader.read(&mut piece[start.len()..]).map(|read| &piece[start.len()..][..read]) {
            // A terminal would wait for a second end of input.
            Ok([]) => return Ok(Cursor::new(start).chain(Box::new(io::empty()))),
            Ok(read) => start.extend(read),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(Cursor::new(start).chain(reader))
}

/// Spaces, digits and line breaks put a zero in every other byte, and no unit is a control.
fn unmarked_utf16(start: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let units = start.as_chunks().0;
    let fits = |value: fn([u8; 2]) -> u16| {
        let is_control = |unit: u16| unit < 0x20 && !(0x09..=0x0D).contains(&unit);
        let ascii = units.iter().filter(|&&unit| value(unit) < 0x80).count();
        ascii * 10 > units.len() && !units.iter().any(|&unit| is_control(value(unit)))
    };
    let whole = start.len().is_multiple_of(2);
    [(UTF_16LE, fits(u16::from_le_bytes)), (UTF_16BE, fits(u16::from_be_bytes))]
        .into_iter()
        .find_map(|(encoding, fits)| (whole && fits).then_some(encoding))
}

struct Transcoder<R> {
    reader: BufReader<R>,
    /// `None` once the input has ended.
    decoder: Option<Decoder>,
    decoded: Cursor<Vec<u8>>,
}

impl<R: Read> Read for Transcoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let (input, output) = (self.reader.fill_buf()?, self.decoded.get_mut());
            let is_last = input.is_empty();
            output.resize(1024, 0);
            let (result, read, written) =
                decoder.decode_to_utf8_without_replacement(input, output, is_last);
            output.truncate(written);
            match result {
                DecoderResult::Malformed(..) => output.push(0xFF),
                DecoderResult::InputEmpty if is_last => self.decoder = None,
                _ => {}
            }
            self.reader.consume(read);
            self.decoded.set_position(0);
        }
        self.decoded.read(buffer)
    }
}
