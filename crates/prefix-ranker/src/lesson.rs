//! What a ranker has learned, piece by piece, for those who keep it in a log or a table.

use std::borrow::Cow;

use crate::Faded;

/// One piece of what a ranker has learned. Lessons are taken in order, so a store can keep up by
/// appending them: see [`Ranker::set_lessons`](crate::Ranker::set_lessons).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lesson<'a> {
    /// More about an entry. It adds to the earlier lessons about the same one.
    Entry(LearnedEntry<'a>),
    /// This text is hidden.
    Hide(Cow<'a, str>),
    /// This text is no longer hidden.
    Unhide(Cow<'a, str>),
    /// An entry comes first when something is typed.
    Pin {
        /// What is typed, before folding.
        typed: Cow<'a, str>,
        /// The entry.
        name: EntryName<'a>,
    },
    /// The pin of what was typed in just this spelling is taken back.
    Unpin(Cow<'a, str>),
}

/// What was learned about one entry.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LearnedEntry<'a> {
    /// The entry.
    pub name: EntryName<'a>,
    /// If the user added it, the weight that it has where the dictionary lacks it.
    pub added: Option<u64>,
    /// The aliases that it was added with.
    pub aliases: Vec<Cow<'a, str>>,
    /// The tags that it was added with.
    pub tags: Vec<Cow<'a, str>>,
    /// The code that it was added with, if that had spaces.
    pub code: Option<Cow<'a, str>>,
    /// How often it was used.
    pub uses: u64,
    /// What those uses have faded to, in sums of any times. It is empty if they have no times.
    pub faded: Vec<Faded>,
}

impl<'a> LearnedEntry<'a> {
    /// Returns an entry about which nothing is known, for you to fill in.
    pub fn new(name: EntryName<'a>) -> Self {
        Self {
            name,
            added: None,
            aliases: Vec::new(),
            tags: Vec::new(),
            code: None,
            uses: 0,
            faded: Vec::new(),
        }
    }
}

/// What tells an entry from all others. It does not depend on a folding, so it means the same in
/// every edition of a dictionary.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryName<'a> {
    /// Its key, as given. For an entry that was given none, this is its text.
    pub key: Cow<'a, str>,
    /// Its text.
    pub text: Cow<'a, str>,
    /// The caller's own id for it.
    pub external_id: Option<Cow<'a, str>>,
}

impl<'a> EntryName<'a> {
    /// Returns a name that borrows its parts.
    pub fn new(key: &'a str, text: &'a str, external_id: Option<&'a str>) -> Self {
        Self {
            key: key.into(),
            text: text.into(),
            external_id: external_id.map(Cow::Borrowed),
        }
    }

    /// Returns the same name, owning its parts.
    pub fn into_owned(self) -> EntryName<'static> {
        EntryName {
            key: self.key.into_owned().into(),
            text: self.text.into_owned().into(),
            external_id: self.external_id.map(|id| id.into_owned().into()),
        }
    }

    pub(crate) fn borrowed(&self) -> EntryName<'_> {
        EntryName::new(&self.key, &self.text, self.external_id.as_deref())
    }
}

/// The moment at which a ranker was given its lessons. See
/// [`Ranker::lessons_since`](crate::Ranker::lessons_since).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(pub(crate) u64);
