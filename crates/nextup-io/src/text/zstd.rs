//! Unpacks a zstd file, which may have many frames.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

pub(crate) struct Unpacker<R> {
    source: BufReader<R>,
    frame: FrameDecoder,
}

impl<R: Read> Unpacker<R> {
    pub(crate) fn new(source: R) -> Self {
        let mut frame = FrameDecoder::new();
        // Large dumps are packed with `--long=31`.
        frame.set_max_window_size(1 << 31);
        Self { source: BufReader::new(source), frame }
    }

    /// Returns `false` at the end of the input.
    fn begin_frame(&mut self) -> io::Result<bool> {
        let stored = self.frame.get_checksum_from_data();
        if stored.is_some() && stored != self.frame.get_calculated_checksum() {
            return Err(damaged("the checksum does not match"));
        }
        while !self.source.fill_buf()?.is_empty() {
            match self.frame.reset(&mut self.source) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => {
                    if io::copy(&mut self.source.by_ref().take(length.into()), &mut io::sink())?
                        < length.into()
                    {
                        return Err(damaged("it is cut short"));
                    }
                }
                begun => return begun.map(|()| true).map_err(damaged),
            }
        }
        Ok(false)
    }
}

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                self.frame
                    .decode_blocks(&mut self.source, BlockDecodingStrategy::UptoBlocks(1))
                    .map_err(damaged)?;
            } else if !self.begin_frame()? {
                return Ok(0);
            }
        }
        self.frame.read(buffer)
    }
}

fn damaged(problem: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the zstd data is damaged: {problem}"))
}
