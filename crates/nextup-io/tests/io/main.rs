//! Reads files in the forms that people save them in, and in damaged ones.

mod arpa;
mod contest;
mod counts;
mod dictionary;
mod learned;
mod mutations;
mod readers;
mod rows;
mod sources;
mod text;

use fastrand::Rng;

/// Text full of what the formats have to escape.
fn awkward_text(rng: &mut Rng) -> String {
    const PIECES: [&str; 19] = [
        "a", "é", " ", "\t", "\n", "\r", "\\", "\\s", "\\e", "\"", ",", "<s>", "</s>", "#", "7",
        "\0", "\u{a0}", "\u{feff}", "end",
    ];
    (0..rng.usize(..4)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T, nextup_io::Error>, line: u64, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.starts_with(&format!("line {line}: ")) && message.contains(cause), "{message}");
}
