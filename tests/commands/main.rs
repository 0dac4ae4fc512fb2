//! Runs the examples as processes.

mod build;
mod contest;
mod docs;
mod durability;
mod in_use;
mod language_model;
mod long_lines;
mod memory;
mod mix;
mod ngram;
mod phrases;
mod sandbox;
mod saved_forms;
mod schedule;
mod sentences;
mod suggest;
#[cfg(unix)]
mod terminal;
