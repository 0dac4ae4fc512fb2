//! Writes a row without some stretches of its text, and with every other byte as it was.

use std::io::{self, Write};
use std::ops::Range;

use crate::corpus::json::WrittenPlaces;
use crate::corpus::row_texts::{Form, Text};

/// The stretches that are cut from one row of text, or one piece of a long line.
#[derive(Debug, Default)]
pub(super) struct Cuts {
    /// Places in its text, ascending.
    pub(super) places: Vec<Range<usize>>,
    /// Where a cut begins that has not ended yet. In plain text it may go on over many lines.
    pub(super) open_start: Option<usize>,
}

impl Cuts {
    /// Writes what is left of a row, and gets ready for the next. Returns how many bytes it cut.
    pub(super) fn write(&mut self, text: &Text, output: &mut dyn Write) -> io::Result<usize> {
        let bytes = text.line.bytes;
        let mut copied = 0;
        let mut cut_len = 0;
        for cut in self.take_places_in_bytes(text) {
            output.write_all(&bytes[copied..cut.start.max(copied)])?;
            cut_len += cut.end - cut.start.max(copied);
            copied = cut.end;
        }
        output.write_all(&bytes[copied..])?;
        Ok(cut_len)
    }

    fn take_places_in_bytes(&mut self, text: &Text) -> Vec<Range<usize>> {
        let mut places = std::mem::take(&mut self.places);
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
        if let Some(start) = &mut self.open_start {
            places.push(*start + shift..line.bytes.len());
            *start = 0;
        }
        places
    }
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
