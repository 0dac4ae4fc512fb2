//! The size of a row.

use super::options::Size;
use crate::corpus::json::{Object, check_room_to_parse};
use crate::error::Error;
use crate::text::lines::Line;

/// What is counted of each row, besides that it is one.
#[derive(Clone, Copy)]
pub(super) enum Measure<'a> {
    Bytes,
    Field(&'a str),
    /// The token ids in a field, without any end token.
    Tokens(&'a str),
}

/// What was counted of a shard, or of a whole source.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Count {
    pub(super) rows: u64,
    /// A field may have fractions, as of seconds. Whole numbers are exact up to 9 × 10^15.
    pub(super) size: f64,
    /// The CRC-32 of one shard's rows, by which an index tells a copy from other data. Sums have none.
    pub(super) checksum: u32,
}

impl Count {
    pub(super) fn add(&mut self, other: Self) {
        self.rows = self.rows.saturating_add(other.rows);
        self.size += other.size;
    }
}

impl<'a> Measure<'a> {
    /// Bytes cost nothing to count, so an index that was made for rows serves for those too.
    pub(super) fn of(size: &'a Size) -> Self {
        match size {
            Size::Rows | Size::Bytes => Self::Bytes,
            Size::Field(field) => Self::Field(field),
            Size::Packed { field, .. } => Self::Tokens(field),
        }
    }

    /// Returns what an index knows it by.
    pub(super) fn name(self) -> String {
        match self {
            Self::Bytes => "bytes".into(),
            Self::Field(field) => format!("field={field}"),
            Self::Tokens(field) => format!("tokens={field}"),
        }
    }

    pub(super) fn count(self, line: &Line) -> Result<Count, Error> {
        let size = match self {
            Self::Bytes => line.content.len() as f64,
            Self::Field(field) => object_of(line.content, line.number)?.size(field)?,
            Self::Tokens(field) => {
                let mut len = 0_u32;
                object_of(line.content, line.number)?.for_each_id(field, |_| len += 1)?;
                len.into()
            }
        };
        Ok(Count {
            rows: 1,
            size,
            checksum: 0,
        })
    }
}

pub(super) fn object_of(row: &[u8], line: u64) -> Result<Object<'_>, Error> {
    check_room_to_parse(row, line)?;
    let not_text = |_| Error::described(line, "a JSON object", "bytes that are not UTF-8");
    Object::parse(str::from_utf8(row).map_err(not_text)?, line)
}
