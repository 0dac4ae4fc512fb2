//! Divides a run of positions among workers.
//!
//! All positions from 0 on are cut into blocks of one length, and the blocks go to the workers in
//! turn. So a worker needs to know only its own index to find its part.

use core::num::NonZeroU64;
use core::ops::Range;

/// One of several workers who share a run in blocks of positions, taking turns.
///
/// Give each worker blocks, and not every n-th pick. Such a stride can fall into step with the
/// weights, so that a worker never sees some source.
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

    /// Returns worker `index`, counted from 0, or `None` if that is not below `workers`. `block` is
    /// the number of positions in a block.
    pub fn new(index: u64, workers: u64, block: NonZeroU64) -> Option<Self> {
        if index >= workers {
            return None;
        }
        Some(Self {
            index,
            workers,
            block,
        })
    }

    /// Returns its blocks within a run, none of them empty. Blocks count from position 0 wherever
    /// the run resumes, so all workers together have each position once.
    pub fn blocks(self, run: Range<u64>) -> impl Iterator<Item = Range<u64>> + Clone {
        // In 128 bits, no product of two of these numbers overflows.
        let run_start = u128::from(run.start);
        let run_end = u128::from(run.end);
        let block_len = u128::from(self.block.get());

        // In one cycle, each worker has one block. Begin with the cycle in which the run starts.
        let cycle_len = block_len * u128::from(self.workers);
        let first_cycle_start = run_start - run_start % cycle_len;
        let first_block_start = first_cycle_start + u128::from(self.index) * block_len;
        let block_starts = core::iter::successors(Some(first_block_start), move |start| {
            start.checked_add(cycle_len)
        });

        // The run can cut the first and the last block short, or start after the first has ended.
        block_starts
            .take_while(move |&block_start| block_start < run_end)
            .map(move |block_start| {
                let start = block_start.max(run_start) as u64;
                let end = (block_start + block_len).min(run_end) as u64;
                start..end
            })
            .filter(|block| !block.is_empty())
    }
}
