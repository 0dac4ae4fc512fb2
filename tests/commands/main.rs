//! Runs the examples as processes.

mod contest;
mod docs;
mod durability;
mod ngram;
mod sandbox;
mod saved_forms;
mod schedule;
mod suggest;
#[cfg(unix)]
mod terminal;
