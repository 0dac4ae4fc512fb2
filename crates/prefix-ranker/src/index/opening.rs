//! Makes a dictionary of an index: in place if it can, and otherwise by building it again.

use bytes::Bytes;

use super::folding_field;
use crate::Error;
use crate::segment::{KeyRules, Segment, as_text, stored};
use crate::store::{Dictionary, DictionaryBuilder};

pub(crate) struct Opened<T> {
    pub(crate) dictionary: Dictionary<T>,
    pub(crate) note: String,
}

/// Opens an index. `asked` is what the caller's builder says, which the index fills in but must not
/// contradict. `payload` makes each entry's payload from its number and its stored bytes.
pub(crate) fn open<T, E: From<Error>>(
    file: Bytes,
    asked: KeyRules,
    mut payload: impl FnMut(usize, &[u8]) -> Result<T, E>,
) -> Result<Opened<T>, E> {
    let stored::Contents {
        segment,
        attachments,
        has_known_layout,
    } = stored::open(file)?;

    if asked.by_words && !attachments.by_words {
        return Err(Error::NoWords.into());
    }
    let agreement = folding_field::agree(&attachments.folding, &segment, asked.folding)?;
    let key_rules = KeyRules {
        folding: agreement.folding,
        by_words: attachments.by_words,
    };

    let mut payloads = Vec::with_capacity(segment.len() as usize);
    for entry in 0..segment.len() {
        let bytes = attachments.payloads.get(entry);
        payloads.push(Some(payload(entry as usize, bytes)?));
    }

    let dictionary = if has_known_layout && agreement.has_current_keys {
        Dictionary::new(key_rules, segment, payloads)?
    } else {
        build_again(key_rules, &segment, payloads.into_iter().flatten())?
    };
    Ok(Opened {
        dictionary,
        note: attachments.note,
    })
}

/// Builds a dictionary of a segment's entries. Nothing is lost by that, because a segment keeps
/// every key and alias as it was given, beside the folded forms.
fn build_again<T>(
    key_rules: KeyRules,
    segment: &Segment,
    payloads: impl Iterator<Item = T>,
) -> Result<Dictionary<T>, Error> {
    let mut dictionary = DictionaryBuilder::new(key_rules);
    for (entry, payload) in (0..).zip(payloads) {
        let mut record = segment.record(entry);
        let folded_key = dictionary.key_rules().fold(as_text(record.name.key));
        record.name.folded = folded_key.as_bytes();
        dictionary.push(record, payload)?;
    }
    dictionary.finish()
}
