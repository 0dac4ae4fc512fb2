//! Asks for the memory that a long line needs, so that a lack of it is an error and not an abort.

use std::collections::TryReserveError;
use std::hint::black_box;

/// A word or a row of up to this many bytes needs too little memory to ask first.
pub(super) const SHORT_TEXT: usize = 1 << 16;

/// Fails unless so many bytes could be allocated. It goes before a call into a library that has no
/// way to fail.
pub(super) fn check_room(bytes: usize) -> Result<(), TryReserveError> {
    let mut trial: Vec<u8> = Vec::new();
    trial.try_reserve_exact(bytes)?;
    // The compiler may take an allocation that is never used to have succeeded.
    black_box(&mut trial);
    Ok(())
}
