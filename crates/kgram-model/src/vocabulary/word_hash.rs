//! Turns a word into what the index compares, and into its hash.
//!
//! Stored language models hold an index that was built with this hash, so it must never change.

/// The longest word, in bytes, that a slot of the index holds whole.
const INLINE: usize = 11;

/// The bytes of a head and a tail together.
pub(super) const PROBE_BYTES: usize = INLINE + 1;

/// The length byte of every word that is longer than [`INLINE`].
const LONG: u32 = INLINE as u32 + 1;

/// Where the length byte is within a tail.
const LENGTH_SHIFT: u32 = 24;

/// A word that is ready to be looked up: 12 bytes that stand for it, and their hash.
///
/// | The word | `head`, 8 bytes | `tail`, 3 bytes | `tail`, last byte |
/// | --- | --- | --- | --- |
/// | Short | Its first bytes, then zeros | Its bytes 9 to 11, or zeros | Its length |
/// | Long | Its first bytes | Some of a hash of all of it | [`LONG`] |
///
/// So two short words are equal exactly if their heads and tails are. Two long words with equal heads
/// and tails are very likely equal, but have to be compared.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    head: u64,
    /// The tail is the high half, and the hash the low. They share a field because Rust passes a
    /// struct of two numbers in registers, and one of three through memory.
    tail_and_hash: u64,
}

impl Probe {
    #[inline]
    pub(super) fn head(self) -> u64 {
        self.head
    }

    #[inline]
    pub(super) fn tail(self) -> u32 {
        (self.tail_and_hash >> 32) as u32
    }

    #[inline]
    pub(super) fn hash(self) -> usize {
        self.tail_and_hash as u32 as usize
    }

    /// Whether the word is short, so that the probe holds all of it.
    #[inline]
    pub(super) fn holds_word(self) -> bool {
        self.tail() >> LENGTH_SHIFT < LONG
    }

    /// Spells out the word of a probe that [holds](Self::holds_word) it, in `buffer`.
    #[inline]
    pub(super) fn spell(self, buffer: &mut [u8; PROBE_BYTES]) -> &str {
        buffer[..8].copy_from_slice(&self.head.to_le_bytes());
        buffer[8..].copy_from_slice(&self.tail().to_le_bytes());
        let len = (self.tail() >> LENGTH_SHIFT) as usize;
        str::from_utf8(&buffer[..len]).expect("the probe was made of a whole string")
    }
}

/// Makes probes. Which hashes they get depends on its seed.
#[derive(Clone, Copy, Debug)]
pub(super) struct WordHasher {
    seed: u64,
    /// Two numbers that are made of the seed, and mixed into every hash.
    secrets: [u64; 2],
}

impl WordHasher {
    pub(super) fn new(seed: u64) -> Self {
        // The constants are only well-mixed bits: those of π, and of the golden ratio.
        let salts = [0x243F_6A88_85A3_08D3, 0x1319_8A2E_0370_7344];
        let secrets = salts.map(|salt| folded_product(seed ^ salt, 0x9E37_79B9_7F4A_7C15));
        Self { seed, secrets }
    }

    /// A hasher whose seed nobody knows, so that no text can be made to collide under it.
    pub(super) fn random() -> Self {
        Self::new(crate::Hasher::new().hash_one(0))
    }

    pub(super) fn seed(&self) -> u64 {
        self.seed
    }

    #[inline(always)]
    pub(super) fn probe(&self, word: &str) -> Probe {
        let bytes = word.as_bytes();
        let len = bytes.len();

        // Each range of lengths is read in a fixed number of pieces, which may overlap. A loop over
        // the bytes would end at a different point for each word, and so be mispredicted.
        let head;
        let tail;
        if len < 4 {
            head = up_to_three_bytes(bytes);
            tail = 0;
        } else {
            head = first_eight_bytes(bytes);
            tail = if len <= INLINE {
                bytes_after_the_eighth(bytes)
            } else {
                (self.hash_long_word(bytes) >> 40) as u32
            };
        }

        let length_byte = len.min(LONG as usize) as u32;
        self.probe_of_parts(head, tail | (length_byte << LENGTH_SHIFT))
    }

    /// The probe of the word that has this head and tail.
    #[inline]
    pub(super) fn probe_of_parts(&self, head: u64, tail: u32) -> Probe {
        let folded = folded_product(head ^ self.secrets[0], u64::from(tail) ^ self.secrets[1]);
        // The high bits of a product are the best mixed, so the hash is taken from those.
        let mixed = folded.wrapping_mul(self.secrets[1] | 1);
        let hash = (mixed >> 32) ^ (mixed >> 48);
        Probe {
            head,
            tail_and_hash: (u64::from(tail) << 32) | hash,
        }
    }

    /// Hashes each whole piece of eight bytes, and then the last eight, which cover what is left.
    fn hash_long_word(&self, bytes: &[u8]) -> u64 {
        let (whole_pieces, _) = bytes.as_chunks::<8>();
        let mut hash = bytes.len() as u64;
        for &piece in whole_pieces.iter().chain(bytes.last_chunk()) {
            let piece = u64::from_le_bytes(piece);
            hash = folded_product(piece ^ self.secrets[0], hash ^ self.secrets[1]);
        }
        hash
    }
}

/// The two halves of a full product, combined. Each bit of it depends on all bits of both factors.
#[inline]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    (product as u64) ^ ((product >> 64) as u64)
}

/// A word of at most three bytes, as a little-endian number.
#[inline(always)]
fn up_to_three_bytes(bytes: &[u8]) -> u64 {
    if bytes.is_empty() {
        return 0;
    }
    // The first, the middle and the last byte are all of them, although some may be the same one.
    let in_place = |index: usize| u64::from(bytes[index]) << (8 * index);
    in_place(0) | in_place(bytes.len() / 2) | in_place(bytes.len() - 1)
}

/// Up to the first eight bytes of a word that has at least four, as a little-endian number.
#[inline(always)]
fn first_eight_bytes(bytes: &[u8]) -> u64 {
    let second_start = (bytes.len() - 4).min(4);
    four_bytes_at(bytes, 0) | (four_bytes_at(bytes, second_start) << (8 * second_start))
}

/// What a word of 4 to [`INLINE`] bytes has after its eighth byte, as a little-endian number.
#[inline(always)]
fn bytes_after_the_eighth(bytes: &[u8]) -> u32 {
    let last_four = four_bytes_at(bytes, bytes.len() - 4);
    let after_the_eighth = bytes.len().saturating_sub(8);
    let among_the_first_eight = 4 - after_the_eighth;
    (last_four >> (8 * among_the_first_eight)) as u32
}

#[inline(always)]
fn four_bytes_at(bytes: &[u8], start: usize) -> u64 {
    match bytes[start..].first_chunk() {
        Some(&four) => u32::from_le_bytes(four).into(),
        None => 0,
    }
}
