//! Entries in columns. A column that no entry needs takes no memory.

use super::column::{Column, Strings, columns, text};

/// What tells an entry from all others, and orders those of equal uses and weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name<'a> {
    pub(crate) folded: &'a [u8],
    pub(crate) key: &'a [u8],
    pub(crate) text: &'a [u8],
    pub(crate) id: Option<&'a [u8]>,
}

impl<'a> Name<'a> {
    #[inline]
    pub(crate) fn new(folded: &'a str, key: &'a str, text: &'a str, id: Option<&'a str>) -> Self {
        Self {
            folded: folded.as_bytes(),
            key: key.as_bytes(),
            text: text.as_bytes(),
            id: id.map(str::as_bytes),
        }
    }
}

/// One entry of the dictionary.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record<'a> {
    pub(crate) name: Name<'a>,
    pub(crate) labels: Labels<'a>,
    pub(crate) weight: u64,
    pub(crate) slot: u32,
}

impl Record<'_> {
    /// The bytes of text that it takes at most, in any one column.
    pub(crate) fn size(&self) -> u64 {
        let Name {
            folded,
            key,
            text,
            id,
        } = self.name;
        let optional = [
            variant(key, folded),
            variant(text, key),
            id,
            self.labels.packed(),
        ];
        (folded.len()
            + optional
                .iter()
                .flatten()
                .map(|bytes| bytes.len() + 1)
                .sum::<usize>()) as u64
    }
}

#[inline]
fn variant<'a>(string: &'a [u8], base: &[u8]) -> Option<&'a [u8]> {
    (!std::ptr::eq(string, base) && string != base).then_some(string)
}

/// An entry's aliases and tags: each is its kind, its text, and a byte that no text has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Labels<'a>(pub(crate) &'a [u8]);

#[derive(Clone, Copy)]
pub(crate) enum LabelKind {
    Alias = b'a' as isize,
    Tag = b't' as isize,
}

impl<'a> Labels<'a> {
    const END: u8 = 0xFF;

    pub(crate) fn append(packed: &mut Vec<u8>, kind: LabelKind, label: &str) {
        packed.push(kind as u8);
        packed.extend(label.as_bytes());
        packed.push(Self::END);
    }

    pub(crate) fn of_kind(self, kind: LabelKind) -> impl Iterator<Item = &'a str> + Clone {
        self.0
            .split(|&byte| byte == Self::END)
            .filter_map(move |label| label.strip_prefix(&[kind as u8]))
            .map(text)
    }

    /// These, and those of `others` that are new.
    pub(crate) fn united(self, others: Labels) -> Vec<u8> {
        let mut seen = std::collections::BTreeSet::new();
        let all = [self.0, others.0]
            .into_iter()
            .flat_map(|packed| packed.split_inclusive(|&byte| byte == Self::END));
        all.filter(|&label| seen.insert(label))
            .flatten()
            .copied()
            .collect()
    }

    fn packed(self) -> Option<&'a [u8]> {
        (!self.0.is_empty()).then_some(self.0)
    }
}

/// All of the records but their folded keys, which the rows hold.
#[derive(Clone, Debug, Default)]
pub(super) struct Entries {
    /// Where they differ from the folded keys.
    keys: Strings,
    /// Where they differ from the keys.
    texts: Strings,
    ids: Strings,
    labels: Strings,
    /// Without their trailing zeros.
    weights: Column<u64>,
    /// Empty while each is its entry's number.
    slots: Column<u32>,
}

impl Entries {
    columns!(
        keys.bytes,
        keys.ends,
        texts.bytes,
        texts.ends,
        ids.bytes,
        ids.ends,
        labels.bytes,
        labels.ends,
        weights
    );

    #[inline]
    pub(super) fn push(
        &mut self,
        entry: u32,
        Record {
            name,
            labels,
            weight,
            slot,
        }: Record,
    ) {
        self.keys
            .set_optional(entry, variant(name.key, name.folded));
        self.texts.set_optional(entry, variant(name.text, name.key));
        self.ids.set_optional(entry, name.id);
        self.labels.set_optional(entry, labels.packed());
        if weight != 0 {
            self.weights.to_mut().resize(entry as usize, 0);
            self.weights.to_mut().push(weight);
        }
        if slot != entry {
            let slots = self.slots.to_mut();
            slots.extend(slots.len() as u32..entry);
            slots.push(slot);
        }
    }

    #[inline]
    pub(super) fn record<'a>(&'a self, entry: u32, folded: &'a [u8]) -> Record<'a> {
        let labels = Labels(self.labels.optional(entry).unwrap_or_default());
        Record {
            name: self.name(entry, folded),
            labels,
            weight: self.weight(entry),
            slot: self.slot(entry),
        }
    }

    #[inline]
    pub(super) fn name<'a>(&'a self, entry: u32, folded: &'a [u8]) -> Name<'a> {
        let key = self.own_key(entry).unwrap_or(folded);
        Name {
            folded,
            key,
            text: self.own_text(entry).unwrap_or(key),
            id: self.ids.optional(entry),
        }
    }

    #[inline(always)]
    pub(super) fn own_key(&self, entry: u32) -> Option<&[u8]> {
        self.keys.optional(entry)
    }

    #[inline(always)]
    pub(super) fn own_text(&self, entry: u32) -> Option<&[u8]> {
        self.texts.optional(entry)
    }

    #[inline]
    pub(super) fn weight(&self, entry: u32) -> u64 {
        self.weights.get(entry as usize).copied().unwrap_or(0)
    }

    /// The bytes of its strings.
    pub(super) fn size(&self) -> u64 {
        [&self.keys, &self.texts, &self.ids, &self.labels]
            .map(Strings::size)
            .iter()
            .sum()
    }

    pub(super) fn has_labels(&self) -> bool {
        self.labels.len() > 0
    }

    pub(super) fn has_weights(&self) -> bool {
        !self.weights.is_empty()
    }

    #[inline]
    pub(super) fn slot(&self, entry: u32) -> u32 {
        self.slots.or_index(entry)
    }

    pub(super) fn slots_size(&self) -> usize {
        size_of_val(&*self.slots)
    }
}
