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
        match line.trim_ascii() {
            b"{" => Some(Self::Object),
            b"[" | [b'[', b'{' | b'"', ..] | [b'[', b'[', b'"', ..] => Some(Self::Array),
            [b'[', rest @ ..] if opens_object(rest.trim_ascii_start()) => Some(Self::Array),
            line if opens_object(line) => Some(Self::Row),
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

/// Text that was split into words has spaces between its marks too, but none before a colon.
fn opens_object(text: &[u8]) -> bool {
    let Some(members) = text.strip_prefix(b"{") else { return false };
    if members.starts_with(b"\"") || members == b"}" {
        return true;
    }
    members.trim_ascii_start().starts_with(b"\"") && memchr::memmem::find(members, b"\":").is_some()
}
