//! How a row stands for its entry, which says how good a match with it is.

use bytemuck::{Pod, Zeroable};

/// What a row is of the key that it was made from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// The key, or its first word.
    Start,
    LaterWord,
    /// All its words, with nothing between them.
    Glued,
    /// The first letter of each of its words.
    Initials,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Kind {
    pub(crate) form: Form,
    /// If not, the row was made from the entry's own key.
    pub(crate) is_alias: bool,
}

impl Kind {
    /// The only kind in a dictionary that has neither aliases nor words.
    pub(crate) const PLAIN: Self = Self {
        form: Form::Start,
        is_alias: false,
    };
    pub(crate) const COUNT: usize = 2 * Self::FORMS.len();
    const FORMS: [Form; 4] = [Form::Start, Form::LaterWord, Form::Glued, Form::Initials];

    /// Returns a number below [`Self::COUNT`]. Stored indexes depend on it.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.form as usize + usize::from(self.is_alias) * Self::FORMS.len()
    }

    #[inline]
    fn at(index: usize) -> Self {
        Self {
            form: Self::FORMS[index % Self::FORMS.len()],
            is_alias: index >= Self::FORMS.len(),
        }
    }
}

/// A set of kinds. A row has several if its entry's keys give its text in several ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Kinds(u8);

impl Kinds {
    pub(crate) const PLAIN: Self = Self(1);
    pub(crate) const ALL: Self = Self(u8::MAX);

    #[inline]
    pub(crate) fn of(kind: Kind) -> Self {
        Self(1 << kind.index())
    }

    #[inline]
    pub(crate) fn contains(self, kind: Kind) -> bool {
        self.0 & Self::of(kind).0 != 0
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Returns how many of its members come before a kind.
    #[inline]
    pub(super) fn position(self, kind: Kind) -> usize {
        Self(self.0 & (Self::of(kind).0 - 1)).len()
    }

    /// Returns its members, in the order of their indexes.
    #[inline]
    pub(crate) fn iter(self) -> KindsIter {
        KindsIter(self)
    }
}

pub(crate) struct KindsIter(Kinds);

impl Iterator for KindsIter {
    type Item = Kind;

    #[inline]
    fn next(&mut self) -> Option<Kind> {
        let Kinds(bits) = &mut self.0;
        if *bits == 0 {
            return None;
        }
        let index = bits.trailing_zeros() as usize;
        *bits ^= 1 << index;
        Some(Kind::at(index))
    }
}
