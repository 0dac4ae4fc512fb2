use std::fmt::{self, Write as _};
use std::io;

/// Shows text so that it cannot break a row or steer a terminal.
///
/// Control characters, line separators and changes of writing direction become `\t`, `\n`, `\r` or
/// `\u{1b}`. All else stays as it is, backslashes too.
///
/// ```
/// assert_eq!(nextup_io::Escaped("a\tb\x1b[2J").to_string(), r"a\tb\u{1b}[2J");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a str);

pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

pub(crate) fn write_escape(f: &mut fmt::Formatter<'_>, c: char) -> fmt::Result {
    match c {
        '\t' | '\n' | '\r' => write!(f, "{}", c.escape_default()),
        _ => write!(f, "{}", c.escape_unicode()),
    }
}

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.contains(is_unprintable) {
            return f.write_str(self.0);
        }
        for c in self.0.chars() {
            if is_unprintable(c) {
                write_escape(f, c)?;
            } else {
                f.write_char(c)?;
            }
        }
        Ok(())
    }
}

impl Escaped<'_> {
    /// As `write!`, but plain ASCII goes round the formatter.
    #[inline(always)]
    pub(crate) fn write_to(self, writer: &mut impl io::Write) -> io::Result<()> {
        if is_printable_ascii(self.0.as_bytes()) {
            writer.write_all(self.0.as_bytes())
        } else {
            write!(writer, "{self}")
        }
    }
}

/// Reads pieces that overlap, so that a word needs no loop, whose end would be mispredicted.
#[inline(always)]
fn is_printable_ascii(bytes: &[u8]) -> bool {
    let is_printable = |byte: &u8| (b' '..=b'~').contains(byte);
    let all = |piece: &[u8; 4]| {
        piece
            .iter()
            .fold(true, |all, byte| all & is_printable(byte))
    };
    let piece = |at: usize| {
        bytes[at.min(bytes.len() - 4)..]
            .first_chunk()
            .is_some_and(all)
    };
    match bytes.len() {
        len @ 1..4 => all(&[bytes[0], bytes[len / 2], bytes[len - 1], b' ']),
        4..=12 => piece(0) & piece(4) & piece(8),
        _ => bytes.iter().all(is_printable),
    }
}
