use kgram_model::Term;

/// Returns what a field of an ARPA file stands for.
#[inline]
pub(crate) fn term(field: &str) -> Term<'_> {
    match field {
        "<s>" => Term::Start,
        "</s>" => Term::End,
        "<unk>" => Term::Unknown,
        word => Term::Word(word),
    }
}

/// Returns whether a byte parts two fields. No-break spaces and the like are letters, as in KenLM.
#[inline]
pub(super) fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}
