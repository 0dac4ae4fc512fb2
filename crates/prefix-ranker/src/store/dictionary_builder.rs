//! Collects records in any order, and makes a dictionary of one segment from them.

use super::dictionary::Dictionary;
use super::limits::{check_bytes, check_entries};
use crate::segment::{Draft, KeyRules, Record};
use crate::{Error, memory};

/// What the payloads are called if they do not fit into the memory.
const PAYLOADS: &str = "the entries";

pub(crate) struct DictionaryBuilder<T> {
    key_rules: KeyRules,
    /// The records in the order in which they came. Each one's slot is its index.
    draft: Draft,
    /// The payload of each record.
    payloads: Vec<Option<T>>,
    /// The bytes of the records, without their extra rows.
    bytes: u64,
}

impl<T> DictionaryBuilder<T> {
    pub(crate) fn new(key_rules: KeyRules) -> Self {
        Self {
            key_rules,
            draft: Draft::default(),
            payloads: Vec::new(),
            bytes: 0,
        }
    }

    pub(crate) fn key_rules(&self) -> &KeyRules {
        &self.key_rules
    }

    /// Adds a record whose key is folded by [`Self::key_rules`]. Its name may repeat another's.
    #[inline]
    pub(crate) fn push(&mut self, mut record: Record, payload: T) -> Result<(), Error> {
        self.bytes += record.size();
        check_entries(self.payloads.len() as u64 + 1)?;
        check_bytes(self.bytes)?;

        record.slot = self.draft.len();
        self.draft.push(record)?;
        memory::push(&mut self.payloads, Some(payload), PAYLOADS)?;
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Dictionary<T>, Error> {
        // The payloads follow their records into the sorted order.
        let mut sorted_payloads = memory::with_capacity(self.payloads.len(), PAYLOADS)?;
        let sorted = self.draft.sorted(|origins| {
            let last = origins[origins.len() - 1];
            sorted_payloads.push(self.payloads[last as usize].take());
        })?;

        let check_size = |extra_size| check_bytes(self.bytes.saturating_add(extra_size));
        let segment = sorted.freeze(&self.key_rules, check_size)?;
        Dictionary::new(self.key_rules, segment, sorted_payloads)
    }
}
