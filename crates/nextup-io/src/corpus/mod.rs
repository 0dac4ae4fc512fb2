//! Splits running text into words, and joins them again.

#[cfg(feature = "json")]
mod json;
mod prose;
mod rows;
mod split;

use std::io::Read;

pub use self::prose::prose;
pub use self::rows::{RowReader, Rows};
pub use self::split::Split;
use crate::error::{Error, Warning};
use crate::text::bad_bytes::BadBytes;
use crate::text::chunks::Chunks;

/// Returns whether a text begins as JSON Lines do. Read as plain text, those give braces and
/// escapes for words.
pub fn is_json_lines(start: &[u8]) -> bool {
    let start = start.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(start).trim_ascii_start();
    let name =
        start.strip_prefix(b"{").and_then(|rest| rest.trim_ascii_start().strip_prefix(b"\""));
    let after_name = name.and_then(|name| name.split(|&byte| byte == b'"').nth(1));
    after_name.is_some_and(|rest| rest.trim_ascii_start().starts_with(b":"))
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
        bad.check(chunks.bytes_read)?;
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                take(None);
            }
            split.for_each(line, &mut buffer, |word| take(Some(word)));
        }
        text.clear();
    }
    bad.finish(chunks.bytes_read)
}
