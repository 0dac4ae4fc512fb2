//! The symbols that are no token's.

/// The symbol before a document's start and after its end. It sorts before every token.
pub(crate) const PADDING: u32 = 0;

/// The symbol of a token that the model has not seen.
pub(crate) const UNKNOWN: u32 = u32::MAX;

/// The symbols of one phrase. A short one needs no allocation.
pub(crate) type Symbols = smallvec::SmallVec<[u32; 12]>;

/// Checks that a run has tokens, and padding only before and after them. If not, returns the place
/// of the first padding that is wrong.
pub(crate) fn misplaced_padding(is_padding: impl Iterator<Item = bool>) -> Option<usize> {
    let mut has_token = false;
    let mut first_padding_after_tokens = None;
    for (place, is_padding) in is_padding.enumerate() {
        if is_padding {
            if has_token && first_padding_after_tokens.is_none() {
                first_padding_after_tokens = Some(place);
            }
        } else if first_padding_after_tokens.is_some() {
            return first_padding_after_tokens;
        } else {
            has_token = true;
        }
    }
    if has_token { None } else { Some(0) }
}
