//! Reads files in the forms that people save them in, and in damaged ones.

mod arpa;
mod completer;
mod contest;
mod corpus;
mod counts;
mod dictionary;
mod learned;
mod learned_log;
mod models;
mod mutations;
mod readers;
mod sources;
mod split;
mod text;

use std::fmt::Debug;
use std::io::{self, Read};

use fastrand::Rng;
use nextup_io::{Error, Setting, Warning};

/// Returns a short text, perhaps empty, that is full of what the formats have to escape.
fn awkward_text(rng: &mut Rng) -> String {
    const PIECES: [&str; 19] = [
        "a", "é", " ", "\t", "\n", "\r", "\\", "\\s", "\\e", "\"", ",", "<s>", "</s>", "#", "7",
        "\0", "\u{a0}", "\u{feff}", "end",
    ];
    let mut text = String::new();
    for _ in 0..rng.usize(..4) {
        text += PIECES[rng.usize(..PIECES.len())];
    }
    text
}

/// Asserts a refusal that has `cause` in its message.
#[track_caller]
fn assert_refused<T: Debug>(result: Result<T, Error>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "no {cause:?} in {message:?}");
}

/// Asserts a refusal that names this line, and has `cause` in its message.
#[track_caller]
fn assert_fails<T: Debug>(result: Result<T, Error>, line: u64, cause: &str) {
    let message = result.unwrap_err().to_string();
    let start = format!("line {line}: ");
    assert!(message.starts_with(&start), "no {start:?} in {message:?}");
    assert!(message.contains(cause), "no {cause:?} in {message:?}");
}

/// Asserts a refusal that has `cause` in its message, and that `setting` would settle.
#[track_caller]
fn assert_asks_for<T: Debug>(result: Result<T, Error>, setting: Setting, cause: &str) {
    let error = result.unwrap_err();
    let message = error.to_string();
    assert!(error.settings().contains(&setting), "{error:?}");
    assert!(message.contains(cause), "no {cause:?} in {message:?}");
}

/// Returns the line that each warning concerns.
fn warned_lines(warnings: &[Warning]) -> Vec<u64> {
    warnings.iter().map(|warning| warning.line).collect()
}

/// An input that gives from 1 to 5 bytes at a time, as a pipe may.
struct Trickle<'a> {
    unread: &'a [u8],
    rng: Rng,
}

impl<'a> Trickle<'a> {
    fn new(bytes: &'a [u8], seed: u64) -> Self {
        Self {
            unread: bytes,
            rng: Rng::with_seed(seed),
        }
    }
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.rng.usize(1..6));
        self.unread.read(&mut buffer[..len])
    }
}
