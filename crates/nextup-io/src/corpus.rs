//! Splits running text into words.

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::chunks::Chunks;
use crate::error::{Error, Warning, quote};

/// A way to split text. It displays as, and parses from, `words` or `whitespace`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Split {
    /// Words and punctuation marks by Unicode's word boundaries, in lower case and NFC.
    #[default]
    Words,
    /// Whatever stands between Unicode white space, exactly as it is.
    Whitespace,
}

impl Split {
    /// Returns the words of `text`.
    pub fn split(self, text: &str) -> Vec<String> {
        let mut words = Vec::new();
        self.for_each(text, &mut String::new(), |word| words.push(word.to_owned()));
        words
    }

    #[inline]
    fn for_each(self, text: &str, buffer: &mut String, mut take: impl FnMut(&str)) {
        for piece in text.split_whitespace() {
            if self == Self::Whitespace || piece.bytes().all(|byte| byte.is_ascii_lowercase()) {
                take(piece);
                continue;
            }
            for word in piece.split_word_bounds().filter(|word| !word.chars().all(is_invisible)) {
                buffer.clear();
                if word.is_ascii() {
                    buffer.push_str(word);
                    buffer.make_ascii_lowercase();
                } else {
                    buffer.extend(word.to_lowercase().nfc());
                }
                take(buffer);
            }
        }
    }
}

/// Neither a word nor a punctuation mark.
fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{200B}'..='\u{200F}' | '\u{FEFF}')
}

impl FromStr for Split {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known =
            [Self::Words, Self::Whitespace].into_iter().find(|split| split.to_string() == name);
        known.ok_or_else(|| Error::UnknownName {
            expected: "words or whitespace",
            found: quote(name),
        })
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Words { "words" } else { "whitespace" })
    }
}

/// Streams a text to `take`: `Some` for each word, and `None` for each line break.
///
/// A few bytes that are not UTF-8 become U+FFFD, and the warning returned tells of them.
///
/// # Errors
///
/// If the input is binary, has an endless token, or is plainly in another encoding: over 100 of its
/// bytes, and over one in a thousand, are not UTF-8.
pub fn read(
    reader: impl Read,
    split: Split,
    mut take: impl FnMut(Option<&str>),
) -> Result<Option<Warning>, Error> {
    let (mut chunks, mut text, mut buffer) = (Chunks::new(reader), String::new(), String::new());
    let mut bad = BadBytes::default();
    while chunks.append_lossily(&mut text, |line, bytes| {
        bad.note(line, bytes);
        Ok(())
    })? {
        // Only the end shows whether bad bytes are few, unless they are very many.
        if bad.bytes > (chunks.bytes_read / 100).max(100_000) {
            return Err(Error::Encoding { line: bad.first_line });
        }
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                take(None);
            }
            split.for_each(line, &mut buffer, |word| take(Some(word)));
        }
        text.clear();
    }
    let BadBytes { bytes, lines, first_line, .. } = bad;
    if bytes > (chunks.bytes_read / 1000).max(100) {
        return Err(Error::Encoding { line: first_line });
    }
    let message = format!(
        "replaced {bytes} invalid byte(s) on {lines} line(s), of which this is the first, by U+FFFD"
    );
    Ok((bytes > 0).then_some(Warning { line: first_line, message }))
}

#[derive(Default)]
struct BadBytes {
    bytes: u64,
    lines: u64,
    first_line: u64,
    last_line: u64,
}

impl BadBytes {
    fn note(&mut self, line: u64, bytes: usize) {
        if self.bytes == 0 {
            self.first_line = line;
        }
        self.bytes += bytes as u64;
        self.lines += u64::from(line != self.last_line);
        self.last_line = line;
    }
}
