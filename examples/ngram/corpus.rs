//! Reads text, plain or in JSON Lines.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use kgram_model::WordTrainer;
use nextup_io::Warning;
use nextup_io::corpus::{self, RowReader, Rows, Split};

use crate::cli::{self, Output};

#[derive(clap::Args)]
pub(crate) struct Corpus {
    /// Read JSON Lines, and take each row's text from this field
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
    #[command(flatten)]
    text: cli::Text,
}

impl Corpus {
    pub(crate) fn plain(text: cli::Text) -> Self {
        Self { field: None, text }
    }

    /// A file or a row of JSON is a document, or else each of its lines is.
    pub(crate) fn train(
        &self,
        file: &Path,
        split: Split,
        by_lines: bool,
        trainer: &mut WordTrainer,
    ) -> Result<()> {
        let mut take = |word: Option<&str>, ends_row: bool| match word {
            Some(word) => trainer.push(word),
            None if by_lines || ends_row => trainer.end_document(),
            None => {}
        };
        self.read(file, |input| {
            if self.field.is_none() {
                return Ok(corpus::read(input, split, |word| take(word, false))?);
            }
            for_each_block(RowReader::new(input, split).field(self.field.as_deref()), |rows| {
                let sentences = rows.sentences();
                for (_, row) in rows.iter() {
                    for at in row.clone() {
                        sentences[at].iter().for_each(|word| take(Some(word), false));
                        take(None, at + 1 == row.end);
                    }
                }
                Ok(())
            })
        })?;
        trainer.end_document();
        Ok(())
    }

    /// Streams files to `answer` in blocks of rows, and prints what it wrote after each.
    pub(crate) fn answer(
        &self,
        files: &[PathBuf],
        split: Split,
        output: &mut Output,
        mut answer: impl FnMut(&Rows, &mut Output) -> Result<()>,
    ) -> Result<()> {
        files.iter().try_for_each(|file| {
            self.read(file, |input| {
                let reader = RowReader::new(input, split).field(self.field.as_deref());
                for_each_block(reader, |rows| {
                    answer(rows, output).and_then(|()| Ok(output.flush()?))
                })
            })
        })
    }

    fn read(
        &self,
        file: &Path,
        read: impl FnOnce(&mut dyn Read) -> Result<Option<Warning>>,
    ) -> Result<()> {
        let bad_bytes = self.text.read(file, |input| {
            let mut input = BufReader::new(input);
            let is_unread_json = corpus::is_json_lines(input.fill_buf()?) && self.field.is_none();
            cli::warn(file, is_unread_json.then_some("this looks like JSON Lines, but is read as plain text; name the field of the text with --field"));
            read(&mut input)
        })?;
        cli::warn(
            file,
            bad_bytes.map(|warning| format!("{warning}; if the file is not UTF-8, use --encoding")),
        );
        Ok(())
    }
}

fn for_each_block(
    mut reader: RowReader<&mut dyn Read>,
    mut take: impl FnMut(&Rows) -> Result<()>,
) -> Result<Option<Warning>> {
    while let Some(rows) = reader.next_rows()? {
        take(&rows)?;
    }
    Ok(reader.finish()?)
}
