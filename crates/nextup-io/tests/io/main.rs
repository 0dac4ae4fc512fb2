//! Reads files in the forms that people save them in, and in damaged ones.

mod arpa;
mod completer;
mod contest;
mod corpus;
mod counts;
mod dictionary;
mod learned;
mod models;
mod mutations;
mod readers;
mod rime;
mod sources;
mod split;
mod text;

use std::io::Read;

use fastrand::Rng;
use nextup_io::{Error, Setting};

/// Text full of what the formats have to escape.
fn awkward_text(rng: &mut Rng) -> String {
    const PIECES: [&str; 19] = [
        "a", "é", " ", "\t", "\n", "\r", "\\", "\\s", "\\e", "\"", ",", "<s>", "</s>", "#", "7",
        "\0", "\u{a0}", "\u{feff}", "end",
    ];
    (0..rng.usize(..4))
        .map(|_| PIECES[rng.usize(..PIECES.len())])
        .collect()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T, Error>, line: u64, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(
        message.starts_with(&format!("line {line}: ")) && message.contains(cause),
        "{message}"
    );
}

/// Asserts a refusal that has `cause` in its message, and that `setting` would settle.
#[track_caller]
fn assert_asks_for<T: std::fmt::Debug>(result: Result<T, Error>, setting: Setting, cause: &str) {
    let error = result.unwrap_err();
    assert!(
        error.settings().contains(&setting) && error.to_string().contains(cause),
        "{error:?}"
    );
}

/// Gives a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let len = buffer.len().min(self.1.usize(1..6));
        self.0.read(&mut buffer[..len])
    }
}
