//! Writes a compact model from a list of n-grams in ascending order.
//!
//! A record needs its order's codes and the start of its followers, and neither is known when it
//! comes. So the n-grams are spooled, and the file is written from the spools.

use std::io::Write;

use bytemuck::{Pod, Zeroable};

use super::codebook::Tally;
use super::file::begin_file;
use super::level::{CODE_BITS, CODES, LOW_BITS, SPARE_BYTES, Shape};
use super::tables::Unigram;
use crate::lm::ngram::{BackoffWeight, Listed, Markers};
use crate::scratch::{Scratch, Spool, SpoolReader};
use crate::store::ColumnWriter;
use crate::vocabulary::Words;
use crate::{Error, MAX_ROWS};

/// The records are passed on in blocks of so many bytes.
const BLOCK_BYTES: usize = 1 << 14;

pub(crate) struct TrieWriter {
    orders: Vec<SpooledOrder>,
}

struct SpooledOrder {
    ngrams: Spool<SpooledNgram>,
    /// The slot of each first follower.
    starts: Spool<u32>,
    probabilities: Tally,
    backoffs: Tally,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct SpooledNgram {
    word: u32,
    log10_probability: f32,
    backoff: BackoffWeight,
    has_followers: u8,
}

impl TrieWriter {
    pub(crate) fn new(scratch: &Scratch, order: usize) -> Result<Self, Error> {
        let mut orders = Vec::new();
        for _ in 0..order {
            orders.push(SpooledOrder {
                ngrams: Spool::new(scratch)?,
                starts: Spool::new(scratch)?,
                probabilities: Tally::new(),
                backoffs: Tally::new(),
            });
        }
        Ok(Self { orders })
    }

    /// Takes the next n-gram. There has to be a unigram for every symbol but padding.
    #[inline]
    pub(crate) fn add(&mut self, ngram: Listed) -> Result<(), Error> {
        let order = &mut self.orders[ngram.symbols.len() - 1];
        let slot = order.ngrams.len();
        if slot == MAX_ROWS {
            return Err(Error::TooManyNgrams { ngrams: slot + 1 });
        }
        if ngram.is_first_follower {
            order.starts.push(slot as u32)?;
        }
        order.probabilities.add(ngram.log10_probability);
        if ngram.backoff.is_context() {
            order.backoffs.add(ngram.backoff.log10());
        }
        order.ngrams.push(SpooledNgram {
            word: ngram.word(),
            log10_probability: ngram.log10_probability,
            backoff: ngram.backoff,
            has_followers: ngram.has_followers.into(),
        })
    }

    pub(crate) fn finish(
        self,
        note: &str,
        fallback_orders: u32,
        words: &Words,
        writer: impl Write,
    ) -> Result<(), Error> {
        let mut file = begin_file(note, fallback_orders, words, writer)?;
        let lens: Vec<u32> = self
            .orders
            .iter()
            .map(|order| order.ngrams.len() as u32)
            .collect();
        let markers = Markers::after_words(words.len());
        let mut orders = self.orders.into_iter().peekable();
        let mut is_first = true;
        while let Some(order) = orders.next() {
            let shape = Shape::new(markers, orders.peek().is_none());
            let starts = Starts::new(orders.peek_mut())?;
            if is_first {
                write_unigrams(order, starts, &mut file)?;
                file.put(&lens[1..])?;
                is_first = false;
            } else {
                write_level(order, shape, starts, &mut file)?;
            }
        }
        file.finish()
    }
}

/// Tells each n-gram of an order where its followers start. Those of one that has none are an empty
/// range, just before the next followers.
struct Starts<'s> {
    unread: Option<SpoolReader<'s, u32>>,
    next: u32,
    end: u32,
}

impl<'s> Starts<'s> {
    fn new(longer: Option<&'s mut SpooledOrder>) -> Result<Self, Error> {
        let mut starts = Self {
            unread: None,
            next: 0,
            end: 0,
        };
        if let Some(longer) = longer {
            starts.end = longer.ngrams.len() as u32;
            starts.unread = Some(longer.starts.read()?);
            starts.pass_followers()?;
        }
        Ok(starts)
    }

    #[inline]
    fn of(&mut self, ngram: SpooledNgram) -> Result<u32, Error> {
        let start = self.next;
        if ngram.has_followers == 1 {
            self.pass_followers()?;
        }
        Ok(start)
    }

    #[inline]
    fn pass_followers(&mut self) -> Result<(), Error> {
        if let Some(unread) = &mut self.unread {
            self.next = unread.next()?.unwrap_or(self.end);
        }
        Ok(())
    }
}

fn write_unigrams(
    mut order: SpooledOrder,
    mut starts: Starts,
    file: &mut ColumnWriter<impl Write>,
) -> Result<(), Error> {
    let placeholder = |start_of_followers| Unigram {
        log10_probability: 0.0,
        backoff: BackoffWeight::NOT_A_CONTEXT,
        start_of_followers,
    };
    file.begin((order.ngrams.len() + 2) * size_of::<Unigram>() as u64)?;
    file.append(&[placeholder(0)])?;
    let mut ngrams = order.ngrams.read()?;
    while let Some(ngram) = ngrams.next()? {
        file.append(&[Unigram {
            log10_probability: ngram.log10_probability,
            backoff: ngram.backoff,
            start_of_followers: starts.of(ngram)?,
        }])?;
    }
    file.append(&[placeholder(starts.end)])
}

fn write_level(
    mut order: SpooledOrder,
    shape: Shape,
    mut starts: Starts,
    file: &mut ColumnWriter<impl Write>,
) -> Result<(), Error> {
    let probabilities = order.probabilities.into_codebook(CODES);
    let mut values = probabilities.values.clone();
    values.resize(CODES, 0.0);
    file.put(&values)?;

    // The code 0 is for an n-gram that is no context, so that states forget what they did before.
    let backoffs = order.backoffs.into_codebook(CODES - 1);
    let mut weights = vec![BackoffWeight::NOT_A_CONTEXT];
    weights.extend(
        backoffs
            .values
            .iter()
            .map(|&value| BackoffWeight::of_context(value)),
    );
    weights.resize(CODES, BackoffWeight::NOT_A_CONTEXT);
    file.put(&weights)?;

    file.begin(shape.bytes_of(order.ngrams.len() as u32))?;
    let mut records = Records::new(shape);
    let mut ngrams = order.ngrams.read()?;
    while let Some(ngram) = ngrams.next()? {
        let backoff = ngram.backoff;
        let mut backoff_code = 0;
        if backoff.is_context() {
            backoff_code = backoffs.code(backoff.log10()) + 1;
        }
        let codes = [probabilities.code(ngram.log10_probability), backoff_code];
        records.push(ngram.word, codes, starts.of(ngram)?);
        if records.bytes.len() >= BLOCK_BYTES {
            file.append(&records.bytes)?;
            records.bytes.clear();
        }
    }
    records.push_end(starts.end);
    file.append(&records.bytes)?;
    file.put(&records.rises)
}

/// Packs the records of a level.
struct Records {
    shape: Shape,
    len: u32,
    /// The whole bytes that have yet to be written, and the bits after those.
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
    rises: Vec<u32>,
}

impl Records {
    fn new(shape: Shape) -> Self {
        Self {
            shape,
            len: 0,
            bytes: Vec::new(),
            pending: 0,
            pending_bits: 0,
            rises: Vec::new(),
        }
    }

    #[inline]
    fn push(&mut self, word: u32, codes: [u8; 2], start_of_followers: u32) {
        self.rises
            .resize((start_of_followers >> LOW_BITS) as usize, self.len);
        self.len += 1;

        let fields = u32::from(u16::from_le_bytes(codes)) | (start_of_followers << (2 * CODE_BITS));
        let word = u64::from(word) & !(u64::MAX << self.shape.word_bits);
        let record = (u64::from(fields) << self.shape.word_bits) | word;
        self.pending |= (record & !(u64::MAX << self.shape.record_bits)) << self.pending_bits;
        self.pending_bits += self.shape.record_bits;

        let whole_bytes = self.pending_bits / 8;
        self.bytes
            .extend_from_slice(&self.pending.to_le_bytes()[..whole_bytes as usize]);
        self.pending >>= 8 * whole_bytes;
        self.pending_bits %= 8;
    }

    fn push_end(&mut self, end_of_followers: u32) {
        self.push(0, [0, 0], end_of_followers);
        if self.pending_bits > 0 {
            self.bytes.push(self.pending as u8);
        }
        self.bytes.extend([0; SPARE_BYTES]);
    }
}
