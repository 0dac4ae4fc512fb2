//! Writes, opens and edits the bytes of indexes, for the tests of several files.

use std::ops::Range;
use std::sync::Arc;

use prefix_ranker::{Builder, Error, Query, Ranker};

/// Where the header has the version and the layout.
pub(crate) const VERSION_OFFSET: usize = 8;
pub(crate) const LAYOUT_OFFSET: usize = 12;
/// Where the first column begins, with its length. It is the folding field.
const FOLDING_OFFSET: usize = 16;

/// Returns a ranker's index, with a byte for each payload other than 0.
pub(crate) fn written(ranker: &Ranker<u8>) -> Vec<u8> {
    let mut file = Vec::new();
    let encode = |&payload: &u8, bytes: &mut Vec<u8>| {
        if payload > 0 {
            bytes.push(payload);
        }
    };
    ranker.write_with(&mut file, encode).unwrap();
    file
}

fn decode(_entry: usize, bytes: &[u8]) -> Result<u8, Error> {
    Ok(bytes.first().copied().unwrap_or(0))
}

pub(crate) fn open(file: &[u8]) -> Result<Ranker<u8>, Error> {
    open_by(Ranker::builder(), file)
}

pub(crate) fn open_by(builder: Builder, file: &[u8]) -> Result<Ranker<u8>, Error> {
    builder.open_with(file.to_vec(), decode)
}

/// Returns whether an index is used where it lies. One that is built again lets go of its bytes.
pub(crate) fn opens_in_place(file: &[u8]) -> bool {
    let bytes: Arc<[u8]> = file.into();
    let _ranker = Ranker::builder().open(Arc::clone(&bytes)).unwrap();
    Arc::strong_count(&bytes) > 1
}

/// Returns a file that was edited, with its checksum made right again.
pub(crate) fn with_checksum(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(file.len() - 4);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

pub(crate) fn with_unknown_layout(file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    file[LAYOUT_OFFSET] = 99;
    with_checksum(file)
}

fn folding_field_range(file: &[u8]) -> Range<usize> {
    let len = u64::from_le_bytes(*file[FOLDING_OFFSET..].first_chunk().unwrap());
    let start = FOLDING_OFFSET + 8;
    start..start + len as usize
}

pub(crate) fn folding_field(file: &[u8]) -> &str {
    str::from_utf8(&file[folding_field_range(file)]).unwrap()
}

/// Returns the same index, but for what it says of its folding.
pub(crate) fn with_folding_field(file: &[u8], field: &str) -> Vec<u8> {
    let next_column = folding_field_range(file).end.next_multiple_of(8);
    let mut edited = file[..FOLDING_OFFSET].to_vec();
    edited.extend((field.len() as u64).to_le_bytes());
    edited.extend(field.as_bytes());
    edited.resize(edited.len().next_multiple_of(8), 0);
    edited.extend(&file[next_column..]);
    with_checksum(edited)
}

/// Returns the folding field that this build writes for `fold_loosely`.
pub(crate) fn current_loose_field() -> String {
    let empty = Ranker::builder().fold_loosely().empty();
    folding_field(&written(&empty)).to_owned()
}

/// Returns all that a query finds, in order, with every field of each entry.
pub(crate) fn answers(ranker: &Ranker<u8>, query: &Query) -> Vec<String> {
    let mut answers = Vec::new();
    for found in ranker.search(query) {
        let id = found.external_id();
        let payload = found.payload();
        let aliases: Vec<_> = found.aliases().collect();
        let tags: Vec<_> = found.tags().collect();
        answers.push(format!("{found:?} {id:?} {payload} {aliases:?} {tags:?}"));
    }
    answers
}
