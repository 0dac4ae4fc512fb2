//! What stands around a table, and is no part of it.

/// Blanks the fence of a Markdown code block. Unless lines are taken `as_they_are`, blanks Excel's
/// `sep=;` too, and returns its delimiter.
pub(crate) fn unwrap(text: &mut String, as_they_are: bool) -> Option<u8> {
    if text.trim_ascii().starts_with("```") && text.trim_ascii().ends_with("\n```") {
        text.truncate(text.trim_ascii_end().len() - "```".len());
        blank_first_line(text);
    }
    let declared = declared_delimiter(text.trim_ascii_start().lines().next()?);
    declared.filter(|_| !as_they_are).inspect(|_| blank_first_line(text))
}

fn blank_first_line(text: &mut String) {
    let start = text.len() - text.trim_ascii_start().len();
    text.replace_range(start..start + text[start..].lines().next().map_or(0, str::len), "");
}

fn declared_delimiter(line: &str) -> Option<u8> {
    let (sep, rest) = line.trim_start_matches('"').as_bytes().split_at_checked(4)?;
    let (&delimiter, rest) = rest.split_first()?;
    let is_delimiter = delimiter == b'\t' || delimiter.is_ascii_punctuation() && delimiter != b'"';
    let is_filler = |byte: &u8| b"\t;, \"".contains(byte) || *byte == delimiter;
    (sep.eq_ignore_ascii_case(b"sep=") && is_delimiter && rest.iter().all(is_filler))
        .then_some(delimiter)
}
