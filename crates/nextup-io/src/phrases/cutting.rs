//! Writes a row without some stretches of its text, and with every other byte as it was.

use std::io::{self, Write};
use std::ops::Range;

use crate::corpus::Split;
use crate::corpus::json::WrittenPlaces;
use crate::corpus::row_texts::{Form, Text};

/// So many characters on either side of a cut decide whether they would join into one word.
const NEIGHBOURHOOD: usize = 4;

/// The stretches that are cut from one row of text, or one piece of a long line.
#[derive(Debug)]
pub(super) struct Cuts {
    /// Places in its text, ascending.
    pub(super) places: Vec<Range<usize>>,
    /// Where a cut begins that has not ended yet. In plain text it may go on over many lines.
    pub(super) open_start: Option<usize>,
    split: Split,
    /// The last characters that were kept before a cut, perhaps in an earlier line.
    kept_end: String,
}

impl Cuts {
    pub(super) fn new(split: Split) -> Self {
        Self {
            places: Vec::new(),
            open_start: None,
            split,
            kept_end: String::new(),
        }
    }

    /// Writes what is left of a row, and gets ready for the next. Returns how many bytes it cut.
    pub(super) fn write(&mut self, text: &Text, output: &mut dyn Write) -> io::Result<usize> {
        let needs_space = self.find_joints(text);
        let cuts = self.places_in_bytes(text);
        self.places.clear();
        // A cut that is still open goes on from the start of the next line.
        self.open_start = self.open_start.and(Some(0));

        let bytes = text.line.bytes;
        let mut copied = 0;
        let mut cut_len = 0;
        for (index, cut) in cuts.into_iter().enumerate() {
            let start = cut.start.max(copied);
            output.write_all(&bytes[copied..start])?;
            cut_len += cut.end - start;
            copied = cut.end;
            if needs_space.get(index) == Some(&true) {
                output.write_all(b" ")?;
            }
        }
        output.write_all(&bytes[copied..])?;
        Ok(cut_len)
    }

    /// Returns for each cut that has ended whether the words on its two sides would run together,
    /// as Latin words do when the Chinese between them goes.
    fn find_joints(&mut self, text: &Text) -> Vec<bool> {
        let Some(field) = text.field.filter(|field| field.form != Form::Ids) else {
            return Vec::new();
        };
        let all = &*field.text;
        let last_end = self.open_start.unwrap_or(all.len());
        let mut needs_space = Vec::new();
        let mut kept_start = 0;
        for (index, cut) in self.places.iter().enumerate() {
            keep_end(&mut self.kept_end, &all[kept_start..cut.start]);
            kept_start = cut.end;
            let next_cut = self.places.get(index + 1);
            let kept = &all[kept_start..next_cut.map_or(last_end, |next| next.start)];
            let after: String = kept.chars().take(NEIGHBOURHOOD).collect();
            needs_space.push(would_join(self.split, &self.kept_end, &after));
        }
        if self.open_start.is_some() || text.is_cut {
            keep_end(&mut self.kept_end, &all[kept_start..last_end]);
        } else {
            self.kept_end.clear();
        }
        needs_space
    }

    /// Returns where the row's bytes have the cuts, with the one that is open.
    fn places_in_bytes(&self, text: &Text) -> Vec<Range<usize>> {
        let mut places = self.places.clone();
        let Some(field) = text.field else {
            return places;
        };
        match field.form {
            Form::AsItIs => {}
            Form::JsonString => {
                // Only a row that is valid text has a field.
                let row = text.line.text().unwrap_or_default();
                let mut written = WrittenPlaces::new(&row[field.place.clone()]);
                for place in &mut places {
                    *place = written.of(place.start)..written.of(place.end);
                }
            }
            Form::Ids => {
                for place in &mut places {
                    take_in_a_comma(&field.text, place);
                }
            }
        }

        let line = text.line;
        let marks_len = line.content.as_ptr().addr() - line.bytes.as_ptr().addr();
        let shift = marks_len + field.place.start;
        for place in &mut places {
            *place = place.start + shift..place.end + shift;
        }
        if let Some(start) = self.open_start {
            places.push(start + shift..line.bytes.len());
        }
        places
    }
}

/// Appends `more` to `end`, and keeps only the last few characters of that.
fn keep_end(end: &mut String, more: &str) {
    let start_of_end = |text: &str| {
        let last_few = text.char_indices().rev().take(NEIGHBOURHOOD);
        last_few.last().map_or(0, |(start, _)| start)
    };
    end.push_str(&more[start_of_end(more)..]);
    end.drain(..start_of_end(end));
}

fn would_join(split: Split, before: &str, after: &str) -> bool {
    if before.ends_with([' ', '\n']) || after.starts_with([' ', '\n']) {
        return false;
    }
    split.split(&format!("{before}{after}")) != split.split(&format!("{before} {after}"))
}

/// Widens a cut of some ids up to the next id, or else back to the one before. In the text of an
/// array, each comma is a space.
fn take_in_a_comma(ids: &str, place: &mut Range<usize>) {
    let after = ids[place.end..].trim_ascii_start();
    if after.is_empty() {
        place.start = ids[..place.start].trim_ascii_end().len().max(1);
    } else {
        place.end = ids.len() - after.len();
    }
}
