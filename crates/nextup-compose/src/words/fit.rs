//! The checks that an entry has to pass besides having a key that matches.

use super::input::is_accent;

/// Returns where a code has spaces, as numbers of its other characters.
pub(crate) fn breaks_of(code: &str) -> impl Iterator<Item = usize> {
    let spaces = code
        .chars()
        .enumerate()
        .filter(|&(_, character)| character == ' ');
    spaces
        .enumerate()
        .map(|(spaces_before, (index, _))| index - spaces_before)
}

/// Returns whether each separator has a break of the code for itself. Each typo may have moved them
/// apart by one.
pub(super) fn has_breaks_for(
    code: &str,
    mut separators: impl Iterator<Item = usize>,
    edits: usize,
) -> bool {
    let mut breaks = breaks_of(code);
    separators.all(|separator| breaks.any(|at| at.abs_diff(separator) <= edits))
}

/// Returns whether what was typed can be a mistyping of a key. It has to have more letters than
/// typos, or any word would do for it. And the key has to have all that is no letter, or a comma
/// would be mended by dropping it.
pub(super) fn can_be_mistyped(typed: &str, key: &str, edits: usize) -> bool {
    let letter_count = typed.chars().filter(|c| c.is_alphabetic()).count();
    let mut in_key = key.chars();
    let mut others = typed
        .chars()
        .filter(|&c| !c.is_alphabetic() && !is_accent(c));
    letter_count > edits && others.all(|other| in_key.any(|c| c == other))
}
