//! Finds white space 64 bytes at a time. A loop over the bytes would be mispredicted at every word.

use super::lines::is_space;

pub(crate) const BLOCK: usize = u64::BITS as usize;

/// Returns a bit for each byte that is white space. The first byte has the lowest.
#[inline(never)]
pub(crate) fn space_bits(block: &[u8; BLOCK]) -> u64 {
    /// A product with this has the low bit of each of eight bytes in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;

    // These comparisons compile to vector code.
    let flags = block.map(|byte| u8::from(is_space(byte)));
    let mut bits = 0;
    for (index, &eight) in flags.as_chunks::<8>().0.iter().enumerate() {
        let gathered = u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56;
        bits |= gathered << (8 * index);
    }
    bits
}

/// Calls `take` with whatever stands between ASCII white space, until it fails.
#[cfg(feature = "corpus")]
#[inline]
pub(crate) fn visit_between_spaces<'t, E>(
    text: &'t str,
    mut take: impl FnMut(&'t str) -> Result<(), E>,
) -> Result<(), E> {
    // The last block is filled up with spaces, of which it has at least one, to end the last word.
    let (whole_blocks, rest) = text.as_bytes().as_chunks::<BLOCK>();
    let mut last_block = [b' '; BLOCK];
    last_block[..rest.len()].copy_from_slice(rest);

    let mut word_start = 0;
    // Its lowest bit says whether the block before ended within a word.
    let mut carry = 0;
    for (number, block) in whole_blocks.iter().chain([&last_block]).enumerate() {
        let in_word = !space_bits(block);
        let after_word_byte = (in_word << 1) | carry;
        carry = in_word >> (BLOCK - 1);

        // Each edge is where a word starts or ends.
        let mut edges = in_word ^ after_word_byte;
        while edges != 0 {
            let bit = edges.trailing_zeros() as usize;
            edges &= edges - 1;
            let place = number * BLOCK + bit;
            if (in_word >> bit) & 1 == 1 {
                word_start = place;
            } else {
                take(&text[word_start..place])?;
            }
        }
    }
    Ok(())
}

#[cfg(all(test, feature = "corpus"))]
mod tests {
    use super::*;

    #[test]
    fn words_are_those_of_a_plain_split() {
        let mut rng = fastrand::Rng::with_seed(1);
        let letters = ['a', 'é', '\u{a0}', '\0', ' ', '\t', '\u{b}', '\r'];
        for len in (0..200).cycle().take(4000) {
            // With few letters to choose from, a text has no space.
            let choices = &letters[..rng.usize(1..=letters.len())];
            let text: String = (0..len)
                .map(|_| choices[rng.usize(..choices.len())])
                .collect();

            let mut words = Vec::new();
            let visited = visit_between_spaces(&text, |word| {
                words.push(word);
                Ok::<(), ()>(())
            });
            let pieces = text.split([' ', '\t', '\u{b}', '\r']);
            let expected: Vec<&str> = pieces.filter(|piece| !piece.is_empty()).collect();
            assert_eq!((visited, words), (Ok(()), expected));
        }
    }
}
