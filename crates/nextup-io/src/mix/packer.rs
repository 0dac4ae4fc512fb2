//! Writes the sequences of one source as rows of JSON.

use min_append_sequence::Stretch;

use super::held::HeldShard;
use super::measure::object_of;
use crate::corpus::json;
use crate::error::Error;
use crate::watch::changed;

#[derive(Debug)]
pub(super) struct Packer {
    field: String,
    end_token: Option<u32>,
    /// All of a line that comes before its first token.
    opening: String,
    line: Vec<u8>,
    layout: Layout,
    document: Document,
}

/// The documents of one shard, end to end in the order of one epoch.
#[derive(Debug, Default)]
struct Layout {
    shard_and_epoch: Option<(usize, u64)>,
    rows: Vec<u64>,
    /// Beside each row, the tokens up to its end.
    ends: Vec<u64>,
}

/// The document that was parsed last. A long one is in many sequences.
#[derive(Debug, Default)]
struct Document {
    shard_and_row: Option<(usize, u64)>,
    tokens: Vec<u32>,
}

impl Packer {
    pub(super) fn new(source_name: &str, field: &str, end_token: Option<u32>) -> Self {
        Self {
            field: field.to_owned(),
            end_token,
            opening: format!(
                r#"{{"source": {}, "input_ids": ["#,
                json::string(source_name)
            ),
            line: Vec::new(),
            layout: Layout::default(),
            document: Document::default(),
        }
    }

    pub(super) fn begin_line(&mut self) {
        self.line.clear();
        self.line.extend(self.opening.as_bytes());
    }

    /// Appends the tokens of a stretch of the shard that is held.
    pub(super) fn add(&mut self, stretch: &Stretch, held: &mut HeldShard) -> Result<(), Error> {
        self.lay_out(stretch, &held.lengths);
        let mut position = stretch.tokens.start;
        while position < stretch.tokens.end {
            let index = self.layout.ends.partition_point(|&end| end <= position);
            self.parse(stretch.shard, self.layout.rows[index], held)?;

            let document_end = self.layout.ends[index];
            let document_start = document_end - self.document.tokens.len() as u64;
            let end = document_end.min(stretch.tokens.end);
            let wanted = (position - document_start) as usize..(end - document_start) as usize;
            for &token in &self.document.tokens[wanted] {
                if self.line.len() > self.opening.len() {
                    self.line.extend(b", ");
                }
                self.line
                    .extend(itoa::Buffer::new().format(token).as_bytes());
            }
            position = end;
        }
        Ok(())
    }

    pub(super) fn finish_line(&mut self) -> &[u8] {
        self.line.extend(b"]}");
        &self.line
    }

    fn len_with_end(&self, len: u32) -> u64 {
        u64::from(len) + u64::from(self.end_token.is_some())
    }

    fn lay_out(&mut self, stretch: &Stretch, lengths: &[u32]) {
        let shard_and_epoch = Some((stretch.shard, stretch.epoch));
        if self.layout.shard_and_epoch == shard_and_epoch {
            return;
        }
        self.layout = Layout::default();
        let rows = stretch.rows(lengths.len() as u64);
        let mut ends = Vec::with_capacity(rows.len());
        let mut end = 0;
        for &row in &rows {
            end += self.len_with_end(lengths[row as usize]);
            ends.push(end);
        }
        self.layout = Layout {
            shard_and_epoch,
            rows,
            ends,
        };
    }

    fn parse(&mut self, shard: usize, row: u64, held: &mut HeldShard) -> Result<(), Error> {
        if self.document.shard_and_row == Some((shard, row)) {
            return Ok(());
        }
        let expected_len = self.len_with_end(held.lengths[row as usize]);
        self.document.shard_and_row = None;
        let tokens = &mut self.document.tokens;
        tokens.clear();
        // The row was parsed when its shard was opened, so only a change can make it fail now.
        let object = object_of(held.row(row)?, row + 1);
        let parsed =
            object.and_then(|object| object.for_each_id(&self.field, |id| tokens.push(id)));
        tokens.extend(self.end_token);
        if parsed.is_err() || tokens.len() as u64 != expected_len {
            return Err(Error::in_file(held.path(), changed()));
        }
        self.document.shard_and_row = Some((shard, row));
        Ok(())
    }
}
