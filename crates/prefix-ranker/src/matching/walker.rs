//! Goes down a trie of letters with the automaton. The letters on the way to a node are the *path*.

use super::automaton::{Pattern, State, UNTYPED_LETTER};
use crate::segment::{Letters, NO_LETTER, first_letter, letter_len};

/// What to look for, and where.
#[derive(Clone, Copy)]
pub(super) struct Walker<'a> {
    pub(super) letters: Letters<'a>,
    pub(super) pattern: &'a Pattern,
    pub(super) allowed_edits: u8,
    /// The walk drops a way that has taken all its edits with fewer typed letters than this used up.
    pub(super) careful_letters: usize,
}

/// A path that the walk has reached.
#[derive(Clone, Copy)]
pub(super) struct Path {
    /// The deepest node of the trie on the path. Past a leaf, the path follows its only key.
    node: u32,
    /// The length of the path in bytes, with the scope.
    pub(super) len: usize,
    pub(super) state: State,
    /// The fewest edits from what was typed to any start of the path.
    pub(super) prefix_edits: u8,
    /// Whether the keys below have yet to be reported as prefixes.
    pub(super) wants_prefixes: bool,
}

impl<'a> Walker<'a> {
    /// A walker that misses nothing.
    pub(super) fn new(letters: Letters<'a>, pattern: &'a Pattern, allowed_edits: u8) -> Self {
        Self {
            letters,
            pattern,
            allowed_edits,
            careful_letters: 0,
        }
    }

    /// Follows `scope`, which takes no edits, letter by letter, and starts the automaton there.
    pub(super) fn start(&self, scope: &[u8], wants_prefixes: bool) -> Option<Path> {
        let state = self.pattern.start();
        let mut path = Path {
            node: 0,
            len: 0,
            state,
            prefix_edits: self.pattern.edits(&state),
            wants_prefixes,
        };
        while let Some(wanted) = first_letter(&scope[path.len..]) {
            let mut child = None;
            self.letters
                .for_each_child(path.node, path.len, |node, letter| {
                    if letter == wanted && child.is_none() {
                        child = Some(node);
                    }
                });
            path.node = child?;
            path.len += letter_len(wanted);
        }
        Some(path)
    }

    /// Returns the letters of a path, with the scope.
    #[inline]
    pub(super) fn bytes(&self, path: &Path) -> &'a [u8] {
        let key = self.letters.first_key(path.node);
        key.get(..path.len).unwrap_or_default()
    }

    /// Returns the key that is just the path. If there is one, it sorts first below it.
    #[inline]
    pub(super) fn key_ending_with(&self, path: &Path) -> Option<&'a [u8]> {
        let key = self.letters.first_key(path.node);
        (key.len() == path.len).then_some(key)
    }

    #[inline]
    pub(super) fn has_unreported_prefix(&self, path: &Path) -> bool {
        path.wants_prefixes && path.prefix_edits <= self.allowed_edits
    }

    /// Adds the paths that are one letter longer, and may still lead to something to report.
    #[inline]
    pub(super) fn push_children(&self, path: &Path, pending: &mut Vec<Path>) {
        // Only the few letters that were typed about here take a step of the automaton each. All
        // others lead to one state, and that only if there is an edit to spare.
        let expected = self.pattern.expected(&path.state, self.allowed_edits);
        let after_others = self.after_untyped_letter(&path.state);

        self.letters
            .for_each_child(path.node, path.len, |node, letter| {
                // A mark at the very start begins the rows of the tags, which were not asked for.
                if letter == NO_LETTER && path.len == 0 {
                    return;
                }
                let state = if letter == NO_LETTER {
                    path.state.ended()
                } else if expected.may_contain(letter) {
                    self.step(&path.state, letter)
                } else if let Some(state) = after_others {
                    state
                } else {
                    return;
                };
                let child = Path {
                    node,
                    len: path.len + letter_len(letter),
                    state,
                    prefix_edits: path.prefix_edits.min(self.pattern.edits(&state)),
                    wants_prefixes: path.wants_prefixes,
                };
                if self.can_match(&state) || self.has_unreported_prefix(&child) {
                    pending.push(child);
                }
            });
    }

    /// Returns the state after a letter that was not typed about here, unless no key can match then.
    #[inline]
    fn after_untyped_letter(&self, state: &State) -> Option<State> {
        if state.fewest_edits_ahead() >= self.allowed_edits {
            return None;
        }
        let next = self.step(state, UNTYPED_LETTER);
        self.can_match(&next).then_some(next)
    }

    /// Returns whether a key that goes on from a state can be near enough.
    #[inline]
    pub(super) fn can_match(&self, state: &State) -> bool {
        state.fewest_edits_ahead() <= self.allowed_edits
    }

    #[inline]
    fn step(&self, state: &State, letter: u32) -> State {
        let next = self.pattern.step(state, letter);
        next.sparing_an_edit(self.allowed_edits, self.careful_letters)
    }
}
