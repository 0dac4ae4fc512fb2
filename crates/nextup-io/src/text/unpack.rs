//! Unpacks gzip and zstd, and says in a sentence what is wrong with a file that is damaged.

use std::io::{self, BufRead, ErrorKind, Read};

use flate2::bufread::GzDecoder;

use crate::watch::is_change;

/// Large dumps are packed with `zstd --long=31`.
const LARGEST_WINDOW_LOG: u32 = 31;

const CUT: &str = "is cut short";
const JUNK: &str = "has other data after its end";

/// A gzip file, which may have many members, and zeros after each.
pub(super) struct Gzip<R> {
    /// It is `None` once the input has ended.
    member: Option<GzDecoder<R>>,
}

impl<R: BufRead> Gzip<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            member: Some(GzDecoder::new(source)),
        }
    }
}

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let read = member
                .read(buffer)
                .map_err(|error| explain("gzip", error))?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            match next_after_zeros(member.get_mut())? {
                None => self.member = None,
                Some(0x1F) => {
                    let ended = self.member.take();
                    self.member = ended.map(|ended| GzDecoder::new(ended.into_inner()));
                }
                Some(_) => return Err(fault("gzip", JUNK)),
            }
        }
        Ok(0)
    }
}

/// Tapes and archives pad a file to whole blocks. Returns the byte that follows the zeros, unread.
fn next_after_zeros(source: &mut impl BufRead) -> io::Result<Option<u8>> {
    loop {
        let block = source.fill_buf()?;
        let zeros = block.iter().take_while(|&&byte| byte == 0).count();
        if zeros == 0 {
            return Ok(block.first().copied());
        }
        source.consume(zeros);
    }
}

/// A zstd file, which may have many frames. They share one window.
pub(super) struct Zstd<R>(zstd::Decoder<'static, R>);

impl<R: BufRead> Zstd<R> {
    pub(super) fn new(source: R) -> io::Result<Self> {
        let mut decoder = zstd::Decoder::with_buffer(source)?;
        // On a 32-bit machine, zstd refuses a limit above 2^30 bytes.
        decoder.window_log_max(LARGEST_WINDOW_LOG.min(usize::BITS - 2))?;
        Ok(Self(decoder))
    }
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| explain("zstd", error))
    }
}

fn explain(packer: &str, error: io::Error) -> io::Error {
    // The system's errors are not about the data, and nor is a change of the file.
    if error.raw_os_error().is_some() || error.kind() == ErrorKind::Interrupted || is_change(&error)
    {
        return error;
    }
    if error.kind() == ErrorKind::UnexpectedEof {
        return fault(packer, CUT);
    }
    if error.kind() == ErrorKind::OutOfMemory {
        return fault(packer, "has a window that does not fit in memory");
    }
    // The library of zstd tells its other errors apart only by their names.
    match error.to_string().as_str() {
        "Unknown frame descriptor" => fault(packer, JUNK),
        "Dictionary mismatch" => fault(packer, "needs a dictionary; unpack it with `zstd -d -D`"),
        "Frame requires too much memory for decoding" => {
            fault(packer, "has a window of over 2 GiB")
        }
        other => fault(packer, &format!("is damaged: {other}")),
    }
}

fn fault(packer: &str, problem: &str) -> io::Error {
    io::Error::new(
        ErrorKind::InvalidData,
        format!("the {packer} data {problem}"),
    )
}
