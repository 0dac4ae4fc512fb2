//! The budget of memory within which an index or a language model is built.

/// The budget of memory, in bytes, unless another is given.
pub const DEFAULT_MEMORY: usize = 1_000_000_000;

/// How much of a budget is left for the buffers of files, the threads and the program itself.
const MOST_RESERVE: usize = 24 << 20;

/// Returns the part of a budget that the library may use.
pub(crate) fn without_reserve(memory: usize) -> usize {
    memory - MOST_RESERVE.min(memory / 4)
}

/// Returns a budget of which the library may use so much.
pub(crate) fn with_reserve(needed: u64) -> u64 {
    needed.saturating_add(needed.div_ceil(3).min(MOST_RESERVE as u64))
}
