//! What stands around a table, and is no part of it.

const FENCE: &str = "```";

/// Blanks the fence of a Markdown code block. Unless lines are taken `as_they_are`, blanks Excel's
/// `sep=;` too, and returns its delimiter.
pub(crate) fn unwrap(text: &mut String, as_they_are: bool) -> Option<u8> {
    let trimmed = text.trim_ascii();
    let is_fenced = trimmed.starts_with(FENCE) && trimmed.lines().skip(1).last() == Some(FENCE);
    if is_fenced {
        text.truncate(text.trim_ascii_end().len() - FENCE.len());
        blank_first_line(text);
    }
    if as_they_are {
        return None;
    }
    let delimiter = declared_delimiter(text.trim_ascii_start().lines().next()?)?;
    blank_first_line(text);
    Some(delimiter)
}

fn blank_first_line(text: &mut String) {
    let start = text.len() - text.trim_ascii_start().len();
    let len = text[start..].lines().next().map_or(0, str::len);
    text.replace_range(start..start + len, "");
}

fn declared_delimiter(line: &str) -> Option<u8> {
    let (sep, rest) = line
        .trim_start_matches('"')
        .as_bytes()
        .split_at_checked("sep=".len())?;
    let (&delimiter, rest) = rest.split_first()?;
    let is_delimiter = delimiter == b'\t' || delimiter.is_ascii_punctuation() && delimiter != b'"';
    let is_filler = |byte: &u8| b"\t;, \"".contains(byte) || *byte == delimiter;
    let is_declared =
        sep.eq_ignore_ascii_case(b"sep=") && is_delimiter && rest.iter().all(is_filler);
    is_declared.then_some(delimiter)
}
