use kgram_model::Term;

/// What a field of an ARPA file stands for.
#[inline]
pub(super) fn term(field: &str) -> Term<'_> {
    match field {
        "<s>" => Term::Start,
        "</s>" => Term::End,
        "<unk>" | "<UNK>" => Term::Unknown,
        word => Term::Word(word),
    }
}

/// Whether a byte parts two fields. No-break spaces and the like are letters here, as in KenLM.
#[inline]
pub(super) fn is_separator(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}
