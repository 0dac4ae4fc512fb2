//! Reads the files of an index again, and writes them without their repeated tokens.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, Read, Write};
use std::ops::Range;

use super::answers::Stretch;
use super::cutting::Cuts;
use super::options::Reading;
use super::scanning::{Visitor, scan};
use super::tokens::{AnyIndex, Original, Stretches};
use crate::corpus::row_texts::Text;
use crate::error::{Error, Warning, quote};

const EXPECTED: &str = "the files that were indexed, in their order";

/// How much a [`Deduplicator`] has read and cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The tokens that the index has.
    pub tokens: u64,
    /// Those of them that were repeated.
    pub cut_tokens: u64,
    /// The bytes that were left out, in UTF-8.
    pub cut_bytes: u64,
    /// The documents of which no token was left.
    pub dropped_documents: u64,
}

/// Cuts the repeated tokens from the files of an index. See
/// [`Index::deduplicator`](super::Index::deduplicator).
pub struct Deduplicator<'a> {
    index: &'a dyn AnyIndex,
    stretches: Stretches<'a>,
    /// The first stretch of a later document than the current one.
    upcoming: Option<Stretch>,
    current: Current<'a>,
    totals: Totals,
    /// Whether the latest file that gave any output left its last line without an ending.
    is_mid_line: bool,
}

/// The document that the files have come to.
#[derive(Default)]
struct Current<'a> {
    number: u64,
    /// `None` past the last document.
    original: Option<Original<'a>>,
    /// How many of its tokens have come.
    position: usize,
    /// Its stretches that have not ended yet.
    stretches: VecDeque<Range<usize>>,
    is_dropped: bool,
}

impl<'a> Deduplicator<'a> {
    pub(super) fn new(
        index: &'a dyn AnyIndex,
        mut stretches: Stretches<'a>,
    ) -> Result<Self, Error> {
        let mut deduplicator = Self {
            index,
            upcoming: stretches.next().transpose()?,
            stretches,
            current: Current::default(),
            totals: Totals::default(),
            is_mid_line: false,
        };
        deduplicator.begin_document(0)?;
        Ok(deduplicator)
    }

    /// Reads the next file as it was read for the index, and writes what is left of it, unpacked and
    /// in UTF-8. Tells of the bad rows, which are written as they are.
    ///
    /// # Errors
    ///
    /// At the first token that is not the index's, or if reading or writing fails.
    pub fn read(
        &mut self,
        file: impl Read,
        mut output: impl Write,
    ) -> Result<Option<Warning>, Error> {
        let note = match &self.current.original {
            Some(original) => original.note,
            None => self.index.note(0),
        };
        let reading = Reading::from_note(note)?;
        let mut visitor = FileVisitor {
            needs_line_break: self.is_mid_line,
            deduplicator: self,
            output: &mut output,
            cuts: Cuts::new(reading.tokenizer.split),
            line: 1,
            kept_in_line: 0,
        };
        scan(file, &reading, &mut visitor)
    }

    /// Returns how much was cut.
    ///
    /// # Errors
    ///
    /// If the index has more tokens than the files had.
    pub fn finish(self) -> Result<Totals, Error> {
        let all = self.index.sizes().tokens;
        if self.totals.tokens < all {
            let found = format!("only {} of their {all} tokens", self.totals.tokens);
            return Err(Error::unsuitable(EXPECTED, found));
        }
        Ok(self.totals)
    }

    fn begin_document(&mut self, number: u64) -> Result<(), Error> {
        let current = &mut self.current;
        current.number = number;
        current.original = self.index.original(number);
        current.position = 0;
        current.stretches.clear();
        while let Some(stretch) = self.upcoming.take_if(|stretch| stretch.number <= number) {
            current.stretches.push_back(stretch.positions);
            self.upcoming = self.stretches.next().transpose()?;
        }

        let repeated: usize = current.stretches.iter().map(Range::len).sum();
        current.is_dropped = repeated > 0 && repeated == current.token_count();
        self.totals.cut_tokens += repeated as u64;
        self.totals.dropped_documents += u64::from(current.is_dropped);
        Ok(())
    }
}

impl Current<'_> {
    fn token_count(&self) -> usize {
        self.original
            .as_ref()
            .map_or(0, |original| original.token_count)
    }
}

struct FileVisitor<'d, 'a> {
    deduplicator: &'d mut Deduplicator<'a>,
    output: &'d mut dyn Write,
    cuts: Cuts,
    line: u64,
    /// How many tokens of the current line within a row were not cut.
    kept_in_line: usize,
    /// Whether a line feed has to part this file's output from that of the file before.
    needs_line_break: bool,
}

impl Visitor for FileVisitor<'_, '_> {
    fn begin_text(&mut self, text: &Text) -> Result<(), Error> {
        self.line = text.line.number;
        Ok(())
    }

    #[inline]
    fn token(&mut self, token: &str, place: Range<usize>) -> Result<(), Error> {
        let current = &mut self.deduplicator.current;
        let original = current.original.as_mut();
        if !original.is_some_and(|original| (original.goes_on_with)(token)) {
            let found = format!("{}, which the index does not have there", quote(token));
            return Err(Error::described(self.line, EXPECTED, found));
        }

        let stretch = current.stretches.front().cloned().unwrap_or_default();
        if !stretch.contains(&current.position) {
            self.kept_in_line += 1;
        } else if current.position == stretch.start {
            self.cuts.open_start = Some(place.start);
        }
        current.position += 1;
        if current.position == stretch.end {
            current.stretches.pop_front();
            let start = self.cuts.open_start.take().unwrap_or(place.start);
            self.cuts.places.push(start..place.end);
        }
        self.deduplicator.totals.tokens += 1;
        Ok(())
    }

    fn end_line(&mut self, line: Range<usize>, _is_last: bool) -> Result<(), Error> {
        // No stretch of the index crosses a line, so the file is another if one is still open.
        if self.cuts.open_start.is_some() {
            return Err(Error::described(
                self.line,
                EXPECTED,
                "a line that ends early",
            ));
        }
        // A line with no token left goes as a whole.
        if self.kept_in_line == 0
            && let Some(cut) = self.cuts.places.last_mut()
            && cut.start >= line.start
        {
            *cut = line;
        }
        self.kept_in_line = 0;
        Ok(())
    }

    fn end_text(&mut self, text: &Text) -> Result<(), Error> {
        if !text.is_plain && self.cuts.open_start.is_some() {
            return Err(Error::described(
                self.line,
                EXPECTED,
                "a row that ends early",
            ));
        }
        let bytes = text.line.bytes;
        let deduplicator = &mut *self.deduplicator;
        if deduplicator.current.is_dropped {
            deduplicator.totals.cut_bytes += bytes.len() as u64;
            self.cuts.write(text, &mut io::sink())?;
            return Ok(());
        }
        if self.needs_line_break {
            self.output.write_all(b"\n")?;
            self.needs_line_break = false;
        }
        deduplicator.totals.cut_bytes += self.cuts.write(text, self.output)? as u64;
        deduplicator.is_mid_line = !bytes.ends_with(b"\n") && !bytes.ends_with(b"\r");
        Ok(())
    }

    fn end_document(&mut self, _id: Option<&str>) -> Result<(), Error> {
        let current = &self.deduplicator.current;
        if current.position < current.token_count() {
            return Err(Error::described(
                self.line,
                EXPECTED,
                "a document that ends early",
            ));
        }
        self.deduplicator.begin_document(current.number + 1)
    }
}

impl fmt::Debug for Deduplicator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deduplicator")
            .field("totals", &self.totals)
            .finish_non_exhaustive()
    }
}
