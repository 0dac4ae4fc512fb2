//! Knows JSON by its first line.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JsonStart {
    /// An object begins on this line with its first member, as a row of JSON Lines does.
    Row,
    /// An object that is spread over lines.
    Object,
    Array,
}

impl JsonStart {
    /// Takes the first line that is not blank.
    pub(crate) fn of(line: &[u8]) -> Option<Self> {
        let (opener, rest) = line.trim_ascii().split_first()?;
        match (opener, rest.trim_ascii_start()) {
            (b'{', []) => Some(Self::Object),
            (b'{', b"}") => Some(Self::Row),
            (b'{', _) if opens_string(rest) => Some(Self::Row),
            (b'[', []) => Some(Self::Array),
            (b'[', _) if rest.starts_with(b"{") || opens_string(rest) => Some(Self::Array),
            (b'[', [b'{' | b'[', inner @ ..]) if opens_string(inner) => Some(Self::Array),
            _ => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Row => "JSON",
            Self::Object => "a JSON object over several lines",
            Self::Array => "a JSON array",
        }
    }
}

/// Text that was split into words has a space on both sides of a quote.
fn opens_string(text: &[u8]) -> bool {
    text.starts_with(b"\"") || matches!(text.trim_ascii_start(), [b'"', next, ..] if *next != b' ')
}
