//! The one shard of a source whose rows can be read in any order.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::listing::Shard;
use super::measure::{Count, Measure};
use crate::error::Error;
use crate::line_index::LineIndex;
use crate::text::decode::unpack;
use crate::text::kind::{is_gzip, is_zstd};
use crate::text::lines::Line;
use crate::watch::Watch;

/// A file is checked whenever it is read. One that fits in its buffer is read only once, so it is
/// checked after so many rows too.
const ROWS_BETWEEN_CHECKS: u64 = 1024;

pub(super) struct HeldShard {
    shard: Shard,
    lines: LineIndex,
    pub(super) count: Count,
    /// The number of tokens in each row, if those were counted.
    pub(super) lengths: Vec<u32>,
    contents: Contents,
}

enum Contents {
    /// A compressed file can only be read from its start, so all of it is in memory.
    Unpacked(Vec<u8>),
    Plain(PlainFile),
}

struct PlainFile {
    reader: Option<BufReader<Watch>>,
    row: Vec<u8>,
    rows_read: u64,
}

impl HeldShard {
    /// Reads through a shard. The one that was held before gives up its memory for that.
    pub(super) fn open(
        shard: &Shard,
        measure: Measure,
        previous: Option<Self>,
    ) -> Result<Self, Error> {
        let mut bytes = match previous.map(|previous| previous.contents) {
            Some(Contents::Unpacked(bytes)) => bytes,
            _ => Vec::new(),
        };
        let mut count = Count::default();
        let mut lengths = Vec::new();
        let count_row = |line: &Line| {
            let of_row = measure.count(line)?;
            count.add(of_row);
            if let Measure::Tokens(_) = measure {
                lengths.try_reserve(1).map_err(std::io::Error::from)?;
                lengths.push(of_row.size as u32);
            }
            Ok(())
        };

        let mut reader = BufReader::new(Watch::reopen(&shard.path, shard.stamp)?);
        let start = reader.fill_buf()?;
        let lines;
        let contents;
        if is_gzip(start) || is_zstd(start) {
            bytes.clear();
            unpack(Box::new(reader))?.read_to_end(&mut bytes)?;
            lines = LineIndex::visiting(&bytes[..], count_row)?;
            contents = Contents::Unpacked(bytes);
        } else {
            lines = LineIndex::visiting(&mut reader, count_row)?;
            contents = Contents::Plain(PlainFile {
                reader: Some(reader),
                row: Vec::new(),
                rows_read: 0,
            });
        }
        Ok(Self {
            shard: shard.clone(),
            lines,
            count,
            lengths,
            contents,
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.shard.path
    }

    /// Returns a row that it has, byte for byte but for its ending.
    pub(super) fn row(&mut self, index: u64) -> Result<&[u8], Error> {
        match &mut self.contents {
            Contents::Unpacked(bytes) => Ok(self.lines.line_in(bytes, index)),
            Contents::Plain(file) => {
                let read = file.read(&self.shard, &self.lines, index);
                read.map_err(|error| Error::in_file(&self.shard.path, error))
            }
        }
    }

    /// Closes its file, which the next row opens again.
    pub(super) fn close(&mut self) {
        if let Contents::Plain(file) = &mut self.contents {
            file.reader = None;
        }
    }

    /// Fails if its file is open, and has changed.
    pub(super) fn check(&self) -> Result<(), Error> {
        if let Contents::Plain(PlainFile {
            reader: Some(reader),
            ..
        }) = &self.contents
        {
            let checked = reader.get_ref().check();
            checked.map_err(|error| Error::in_file(&self.shard.path, error))?;
        }
        Ok(())
    }
}

impl PlainFile {
    fn read(&mut self, shard: &Shard, lines: &LineIndex, index: u64) -> Result<&[u8], Error> {
        let reader = match &mut self.reader {
            Some(reader) => reader,
            closed => closed.insert(BufReader::new(Watch::reopen(&shard.path, shard.stamp)?)),
        };
        self.rows_read += 1;
        if self.rows_read.is_multiple_of(ROWS_BETWEEN_CHECKS) {
            reader.get_ref().check()?;
        }
        lines.read(reader, index, &mut self.row)?;
        Ok(&self.row)
    }
}
