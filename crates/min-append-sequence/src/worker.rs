use core::num::NonZeroU64;
use core::ops::Range;

/// One of several workers who share a run in blocks of positions, taking turns.
///
/// Deal blocks, and not single picks: a stride can fall into step with the weights, and never show
/// a worker some source.
///
/// ```
/// use core::num::NonZeroU64;
/// use min_append_sequence::Worker;
///
/// let block = NonZeroU64::new(10).expect("it is not 0");
/// let second_of_three = Worker::new(1, 3, block).expect("1 is below 3");
/// assert!(second_of_three.blocks(15..75).eq([15..20, 40..50, 70..75]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Worker {
    index: u64,
    workers: u64,
    block: NonZeroU64,
}

impl Worker {
    /// The only worker, whose one block is the whole run.
    pub const ALONE: Self = Self {
        index: 0,
        workers: 1,
        block: NonZeroU64::MAX,
    };

    /// Returns worker `index`, counted from 0, or `None` if that is not below `workers`.
    pub fn new(index: u64, workers: u64, block: NonZeroU64) -> Option<Self> {
        (index < workers).then_some(Self {
            index,
            workers,
            block,
        })
    }

    /// Returns its blocks within a run, none of them empty. Blocks count from position 0 wherever
    /// the run resumes, so all workers together have each position once.
    pub fn blocks(self, run: Range<u64>) -> impl Iterator<Item = Range<u64>> + Clone {
        // In 128 bits, no product of two of these overflows.
        let size = u128::from(self.block.get());
        let round_len = size * u128::from(self.workers);
        let from = u128::from(run.start);
        let end = u128::from(run.end);
        let first_start = from / round_len * round_len + u128::from(self.index) * size;
        core::iter::successors(Some(first_start), move |start| start.checked_add(round_len))
            .take_while(move |&start| start < end)
            .map(move |start| start.max(from) as u64..(start + size).min(end) as u64)
            .filter(|block| !block.is_empty())
    }
}
