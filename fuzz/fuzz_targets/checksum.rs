//! Makes stored files whose checksum is right whatever else is wrong, so that the fuzzer reaches
//! the checks behind the checksum. This is not a target itself.

#![allow(dead_code, reason = "no target needs all of it")]

/// Every stored file ends with the CRC-32 of all that comes before it.
const CHECKSUM_LEN: usize = 4;

/// Returns `contents` with their checksum after them.
pub(crate) fn with_checksum(mut contents: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&contents);
    contents.extend(checksum.to_le_bytes());
    contents
}

/// Returns a good file of at most 64 KiB with `edits` made to it, and its checksum mended.
///
/// Each edit takes three bytes: two for an offset, and one for the byte to put there.
pub(crate) fn edited(file: &[u8], edits: &[u8]) -> Vec<u8> {
    let mut contents = file[..file.len() - CHECKSUM_LEN].to_vec();
    let (edits, _) = edits.as_chunks();
    for &[low, high, byte] in edits {
        let offset = usize::from(u16::from_le_bytes([low, high])) % contents.len();
        contents[offset] = byte;
    }
    with_checksum(contents)
}
