//! Spools sentences and counted runs, and gives them back as runs of symbols once all words are known.

use crate::scratch::{Scratch, Spool};
use crate::vocabulary::{Interner, PADDING, Sorted, Words};
use crate::{Error, MAX_ORDER};

/// So many numbers are gathered before they are spooled, and before the budget is checked.
const BLOCK_LEN: usize = 1 << 12;

/// What stands before the words of a [`Run`]'s context if nothing is known to stand there.
pub(super) const NOTHING: u32 = u32::MAX;

/// A word, or padding for the end of a sentence, after its context.
pub(super) struct Run {
    /// The nearest word first. It ends early at padding, which is the start of a sentence, or at
    /// [`NOTHING`]. A run that ends so is only there to be a context, and adds to no adjusted count.
    pub(super) context: [u32; MAX_ORDER],
    pub(super) word: u32,
    pub(super) count: u64,
}

pub(crate) struct Input {
    pub(super) k: usize,
    pub(super) scratch: Scratch,
    pub(super) memory: usize,
    interner: Interner,
    /// The number of each word of the sentences, with padding after each sentence.
    text: Spool<u32>,
    block: Vec<u32>,
    is_in_sentence: bool,
    /// For each counted run, the numbers of its places and the two halves of its count.
    counted: Spool<u32>,
    counted_total: u64,
    balance: Balance,
    has_padding: bool,
}

/// Tells whether runs can be those of whole sentences, in which each context is left as often as it is
/// reached. It adds up a hash of the one, and takes away that of the other.
#[derive(Default)]
struct Balance {
    hasher: ahash::RandomState,
    sum: u64,
}

impl Balance {
    fn add(&mut self, run: &[u32], count: u64) {
        let k = run.len() - 1;
        let left = &run[..k];
        // The end of a sentence leads back to the start of one.
        let reached = if run[k] == PADDING {
            &[PADDING; MAX_ORDER][..k]
        } else {
            &run[1..]
        };
        let change = self
            .hasher
            .hash_one(left)
            .wrapping_sub(self.hasher.hash_one(reached));
        self.sum = self.sum.wrapping_add(change.wrapping_mul(count));
    }

    fn is_even(&self) -> bool {
        self.sum == 0
    }
}

/// An input whose words are known.
pub(super) struct Runs {
    k: usize,
    /// The symbol of each number.
    symbols: Vec<u32>,
    text: Spool<u32>,
    counted: Spool<u32>,
    /// No run's count is greater.
    pub(super) greatest_count: u64,
    has_padding: bool,
}

impl Input {
    pub(crate) fn new(k: usize, scratch: Scratch, memory: usize) -> Result<Self, Error> {
        let order = k.saturating_add(1);
        if k == 0 {
            return Err(Error::ContextLength { k });
        }
        if order > MAX_ORDER {
            return Err(Error::Order { order });
        }
        Ok(Self {
            k,
            memory,
            interner: Interner::default(),
            text: Spool::new(&scratch)?,
            block: Vec::new(),
            is_in_sentence: false,
            counted: Spool::new(&scratch)?,
            counted_total: 0,
            balance: Balance::default(),
            has_padding: false,
            scratch,
        })
    }

    #[cfg_attr(not(feature = "tempfile"), allow(dead_code))]
    pub(crate) fn k(&self) -> usize {
        self.k
    }

    #[inline]
    #[cfg_attr(not(feature = "tempfile"), allow(dead_code))]
    pub(crate) fn push(&mut self, word: &str) -> Result<(), Error> {
        self.interner.push(word, &mut self.block);
        self.is_in_sentence = true;
        if self.block.len() >= BLOCK_LEN {
            self.spool_block()?;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn end_sentence(&mut self) {
        if self.is_in_sentence {
            self.block.push(PADDING);
            self.is_in_sentence = false;
            self.has_padding = true;
        }
    }

    fn spool_block(&mut self) -> Result<(), Error> {
        self.interner.flush(&mut self.block);
        self.text.extend(&self.block)?;
        self.block.clear();
        self.check_vocabulary()
    }

    /// Returns the number that stands for a word in [`Self::add_run`].
    pub(crate) fn number(&mut self, word: &str) -> Result<u32, Error> {
        let number = self.interner.number(word);
        self.check_vocabulary()?;
        Ok(number)
    }

    /// Takes a run of k + 1 places, with padding only before and after its words, and a count above 0.
    pub(crate) fn add_run(&mut self, places: &[u32], count: u64) -> Result<(), Error> {
        let total = self.counted_total.checked_add(count);
        self.counted_total = total.ok_or(Error::CountOverflow)?;
        self.has_padding |= places.contains(&PADDING);
        // Such a run only repeats what the one before it in its document says.
        if places.ends_with(&[PADDING, PADDING]) {
            return Ok(());
        }
        self.balance.add(places, count);
        for &number in places {
            self.counted.push(number)?;
        }
        self.counted.push(count as u32)?;
        self.counted.push((count >> u32::BITS) as u32)
    }

    /// Returns what is kept for each word while the runs are sorted.
    pub(super) fn memory_for_words(&self) -> usize {
        // A word has its bounds and two symbols. At each depth it has two counts and a place in a
        // list, or later a probability, and it may be in the one group that is being smoothed.
        let bytes_per_word = 48 + 16 * (self.k + 1);
        self.interner.len() * bytes_per_word + self.interner.text_len()
    }

    /// The words have to fit while they are sorted, and leave a quarter for sorting the runs.
    #[inline]
    fn check_vocabulary(&self) -> Result<(), Error> {
        self.interner.check_memory()?;
        let needed = self
            .interner
            .most_memory()
            .max(self.memory_for_words() / 3 * 4);
        if needed > self.memory {
            return Err(Error::VocabularyTooLarge {
                words: self.interner.len(),
                needed,
            });
        }
        Ok(())
    }

    /// Ends the last sentence, and returns the words and the runs.
    pub(super) fn finish(mut self) -> Result<(Words, Runs), Error> {
        self.end_sentence();
        self.spool_block()?;
        let total = self.counted_total.checked_add(self.text.len());
        let greatest_count = total.ok_or(Error::CountOverflow)?;
        if self.text.len() + self.counted.len() == 0 {
            return Err(Error::NoDocuments);
        }
        if self.has_padding && !self.balance.is_even() {
            return Err(Error::PartialCounts);
        }
        let Sorted { words, symbols } = self.interner.finish()?;
        let runs = Runs {
            k: self.k,
            symbols,
            text: self.text,
            counted: self.counted,
            greatest_count,
            has_padding: self.has_padding,
        };
        Ok((words, runs))
    }
}

impl Runs {
    /// Returns how many runs [`Self::visit`] gives.
    pub(super) fn len(&self) -> u64 {
        let counted = self.counted.len() / (self.k as u64 + 3);
        let copies = if self.has_padding { 1 } else { self.k as u64 };
        self.text.len() + counted * copies
    }

    #[inline]
    pub(super) fn visit(
        mut self,
        mut take: impl FnMut(&Run) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut run = Run {
            context: [PADDING; MAX_ORDER],
            word: PADDING,
            count: 1,
        };
        let mut text = self.text.read()?;
        while let Some(number) = text.next()? {
            run.word = self.symbols[number as usize];
            take(&run)?;
            if run.word == PADDING {
                run.context = [PADDING; MAX_ORDER];
            } else {
                run.context.copy_within(..MAX_ORDER - 1, 1);
                run.context[0] = run.word;
            }
        }

        let k = self.k;
        let mut counted = self.counted.read()?;
        while let Some(first) = counted.next()? {
            run.context[k - 1] = self.symbols[first as usize];
            for place in (0..k - 1).rev() {
                run.context[place] = self.symbols[counted.take()? as usize];
            }
            run.word = self.symbols[counted.take()? as usize];
            run.count = u64::from(counted.take()?);
            run.count |= u64::from(counted.take()?) << u32::BITS;
            take(&run)?;

            // In whole sentences, each start of a run is the end of another. Without them, the model
            // might lack the n-gram that should have the back-off weight of this run's context.
            if !self.has_padding {
                for _ in 1..k {
                    run.word = run.context[0];
                    run.context.copy_within(1..k, 0);
                    run.context[k - 1] = NOTHING;
                    take(&run)?;
                }
            }
        }
        Ok(())
    }
}
