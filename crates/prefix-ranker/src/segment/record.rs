//! One entry with all its fields, borrowed, as it passes into and out of segments.

use std::collections::BTreeSet;

use super::strings::as_text;

/// Stands where the number of an entry is expected and there is none.
pub(crate) const NO_ENTRY: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record<'a> {
    pub(crate) name: Name<'a>,
    pub(crate) labels: Labels<'a>,
    pub(crate) weight: u64,
    /// The number by which the dictionary knows the entry, whichever segment it is in.
    pub(crate) slot: u32,
}

impl<'a> Record<'a> {
    pub(crate) fn code(&self) -> Option<&'a str> {
        self.labels.code_of(self.name.key)
    }

    /// Returns the bytes of the strings that a segment stores for it, without its extra rows.
    pub(crate) fn size(&self) -> u64 {
        let optional_strings = [
            self.name.key_unless_folded(),
            self.name.text_unless_key(),
            self.name.external_id,
            self.labels.unless_empty(),
        ];
        // Each optional string that is present takes one more byte, which says so.
        let present = optional_strings.iter().flatten();
        let optional_size: usize = present.map(|string| string.len() + 1).sum();
        (self.name.folded.len() + optional_size) as u64
    }
}

/// What tells an entry from all others. Entries of equal uses and weight rank in its order, which is
/// that of its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name<'a> {
    /// The key, folded.
    pub(crate) folded: &'a [u8],
    pub(crate) key: &'a [u8],
    pub(crate) text: &'a [u8],
    pub(crate) external_id: Option<&'a [u8]>,
}

impl<'a> Name<'a> {
    #[inline]
    pub(crate) fn new(
        folded: &'a str,
        key: &'a str,
        text: &'a str,
        external_id: Option<&'a str>,
    ) -> Self {
        Self {
            folded: folded.as_bytes(),
            key: key.as_bytes(),
            text: text.as_bytes(),
            external_id: external_id.map(str::as_bytes),
        }
    }

    /// Returns whether the two differ at most in their external ids.
    #[inline]
    pub(super) fn is_namesake_of(&self, other: &Name) -> bool {
        self.folded == other.folded && self.key == other.key && self.text == other.text
    }

    /// Returns the key if it has to be stored, because folding changed it.
    #[inline]
    pub(super) fn key_unless_folded(&self) -> Option<&'a [u8]> {
        unless_equal(self.key, self.folded)
    }

    /// Returns the text if it has to be stored, because it is not the key.
    #[inline]
    pub(super) fn text_unless_key(&self) -> Option<&'a [u8]> {
        unless_equal(self.text, self.key)
    }
}

#[inline]
fn unless_equal<'a>(string: &'a [u8], other: &[u8]) -> Option<&'a [u8]> {
    // Most often the two are the very same slice, and no byte has to be read.
    let is_equal = std::ptr::eq(string, other) || string == other;
    (!is_equal).then_some(string)
}

/// An entry's aliases, tags and code, packed into one string. Each is the byte of its kind, its text, and
/// a closing byte that no text has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Labels<'a> {
    packed: &'a [u8],
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum LabelKind {
    Alias = b'a',
    Tag = b't',
    /// The key, with a space at each of its breaks.
    Code = b'c',
}

/// It makes no difference how the labels of different kinds are interleaved.
impl PartialEq for Labels<'_> {
    fn eq(&self, other: &Self) -> bool {
        let are_equal = |kind| self.of_kind(kind).eq(other.of_kind(kind));
        are_equal(LabelKind::Alias) && are_equal(LabelKind::Tag) && are_equal(LabelKind::Code)
    }
}

impl<'a> Labels<'a> {
    const END: u8 = 0xFF;

    #[inline]
    pub(crate) fn new(packed: &'a [u8]) -> Self {
        Self { packed }
    }

    /// Appends a label to packed ones.
    pub(crate) fn append(packed: &mut Vec<u8>, kind: LabelKind, label: &str) {
        packed.push(kind as u8);
        packed.extend(label.as_bytes());
        packed.push(Self::END);
    }

    pub(crate) fn packed(self) -> &'a [u8] {
        self.packed
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.packed.is_empty()
    }

    /// Returns whether any of them gives its entry more rows.
    #[inline]
    pub(super) fn make_rows(self) -> bool {
        let has = |kind| self.of_kind(kind).next().is_some();
        !self.is_empty() && (has(LabelKind::Alias) || has(LabelKind::Tag))
    }

    #[inline]
    pub(super) fn unless_empty(self) -> Option<&'a [u8]> {
        (!self.is_empty()).then_some(self.packed)
    }

    pub(crate) fn of_kind(self, kind: LabelKind) -> impl Iterator<Item = &'a str> + Clone {
        self.packed
            .split(|&byte| byte == Self::END)
            .filter_map(move |label| label.strip_prefix(&[kind as u8]))
            .map(as_text)
    }

    /// Returns the last code that spells `key`. An entry whose key was set again may have others.
    pub(crate) fn code_of(self, key: &[u8]) -> Option<&'a str> {
        let spells_key = |code: &&str| code.as_bytes().iter().filter(|&&byte| byte != b' ').eq(key);
        self.of_kind(LabelKind::Code).filter(spells_key).last()
    }

    /// Returns these labels and then the others, packed, with each label only where it comes first.
    pub(crate) fn united(self, others: Labels) -> Vec<u8> {
        let mut united = Vec::new();
        let mut seen = BTreeSet::new();
        for packed in [self.packed, others.packed] {
            for label in packed.split_inclusive(|&byte| byte == Self::END) {
                let is_new = seen.insert(label);
                if is_new {
                    united.extend_from_slice(label);
                }
            }
        }
        united
    }
}
