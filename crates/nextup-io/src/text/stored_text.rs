//! Escapes that can be undone, for files that are read again.

use std::borrow::Cow;
use std::fmt::{self, Write as _};

use crate::escape::{is_unprintable, write_escape};

/// Shows text with no white space at its ends, and none but spaces within it.
pub(crate) struct Stored<'a> {
    pub(crate) text: &'a str,
    pub(crate) keeps_inner_spaces: bool,
}

impl fmt::Display for Stored<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_odd =
            |c: char| is_unprintable(c) || c.is_whitespace() || matches!(c, '\\' | '\u{FEFF}');
        if !self.text.contains(is_odd) {
            return f.write_str(if self.text.is_empty() {
                r"\e"
            } else {
                self.text
            });
        }
        for (place, c) in self.text.char_indices() {
            let is_inner = place > 0 && place + 1 < self.text.len();
            match c {
                ' ' if is_inner && self.keeps_inner_spaces => f.write_char(c)?,
                ' ' => f.write_str(r"\s")?,
                '\\' => f.write_str(r"\\")?,
                _ if is_odd(c) => write_escape(f, c)?,
                _ => f.write_char(c)?,
            }
        }
        Ok(())
    }
}

/// A backslash that begins no escape stands for itself.
pub(crate) fn unescape(mut text: &str) -> Cow<'_, str> {
    if text == r"\e" {
        return Cow::Borrowed("");
    }
    let mut plain = String::new();
    while let Some(backslash) = memchr::memchr(b'\\', text.as_bytes()) {
        let before = &text[..backslash];
        let after = &text[backslash + 1..];
        let (c, len) = match after.as_bytes().first() {
            Some(b's') => (' ', 1),
            Some(b't') => ('\t', 1),
            Some(b'n') => ('\n', 1),
            Some(b'r') => ('\r', 1),
            Some(&same @ (b'\\' | b'<' | b'"')) => (same.into(), 1),
            _ => code_point(after).unwrap_or(('\\', 0)),
        };
        plain.push_str(before);
        plain.push(c);
        text = &after[len..];
    }
    if plain.is_empty() {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(plain + text)
    }
}

/// Reads `u{1b}`, and returns its length too.
fn code_point(text: &str) -> Option<(char, usize)> {
    let rest = text.strip_prefix("u{")?;
    let digits = rest.bytes().take(7).position(|byte| byte == b'}')?;
    let value = u32::from_str_radix(&rest[..digits], 16).ok()?;
    Some((char::from_u32(value)?, "u{}".len() + digits))
}
