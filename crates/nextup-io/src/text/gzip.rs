//! Unpacks a gzip file, which may have many members, and zeros after them.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

/// Holds no member once the input has ended.
pub(super) struct Unpacker<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> Unpacker<R> {
    pub(super) fn new(source: R) -> Self {
        Self(Some(GzDecoder::new(BufReader::with_capacity(1 << 15, source))))
    }
}

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !buffer.is_empty()) {
            if let read @ 1.. = member.read(buffer)? {
                return Ok(read);
            }
            let has_more = skip_zeros(member.get_mut())?;
            self.0 =
                self.0.take().filter(|_| has_more).map(|ended| GzDecoder::new(ended.into_inner()));
        }
        Ok(0)
    }
}

/// Tapes and archives pad a file to whole blocks. Returns whether anything follows.
fn skip_zeros(source: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let block = source.fill_buf()?;
        match block.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!block.is_empty()),
            zeros => source.consume(zeros),
        }
    }
}
