//! What does not fit under a limit on memory is refused, and does not abort.

#![cfg(target_os = "linux")]

use crate::sandbox::{Outcome, Sandbox};

#[test]
fn a_model_that_does_not_fit_is_refused() {
    // Each of these words makes 256 runs of 256 places, which is over 20 GB in all.
    let words: String = (0..200_000).map(|number| format!("w{number}\n")).collect();
    let sandbox = Sandbox::new();
    sandbox.write("words", words);

    // Each thread takes address space too, so their number is fixed.
    let train = "RAYON_NUM_THREADS=2 ngram train -k 255 --lines -o model words";
    let outcome = sandbox.shell(&format!("ulimit -v 2000000; {train}"));
    assert_eq!(outcome.code, Some(2), "{outcome:?}");
    outcome.assert_tells("out of memory");
    assert!(!sandbox.path("model").exists());
}

/// Runs a line with 100 MB of address space.
fn run_in_little_memory(sandbox: &Sandbox, line: &str) -> Outcome {
    sandbox.shell(&format!("ulimit -v 100000; RAYON_NUM_THREADS=2 {line}"))
}

#[test]
fn phrases_that_do_not_fit_are_refused() {
    // The model takes a few bits for each word of a run, and the list 16 bytes, or 200 MB in all.
    let mut rng = fastrand::Rng::with_seed(1);
    let words: String = (0..50_000)
        .map(|_| ["ebb ", "flood "][rng.usize(..2)])
        .collect();
    let sandbox = Sandbox::new();
    sandbox.write("words", words);
    sandbox.succeed("ngram train -k 255 -o model words");

    let outcome = run_in_little_memory(&sandbox, "ngram top model -n 50000");
    assert_eq!(outcome.code, Some(2), "{outcome:?}");
    outcome.assert_tells("bytes for the most frequent phrases");
}

#[test]
fn a_text_that_does_not_fit_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("words", "ebb flood ebb flood");
    sandbox.succeed("ngram train -k 1 -o model words");

    for command in ["best", "sample"] {
        let line = format!("ngram {command} model ebb -m 90000000");
        let outcome = run_in_little_memory(&sandbox, &line);
        assert_eq!(outcome.code, Some(2), "{outcome:?}");
        outcome.assert_tells("bytes for the generated text");
    }
}

#[test]
fn repeated_comments_in_a_count_table_are_not_kept() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "table",
        "# split: words\n".repeat(2_000_000) + "ebb tide\t1\n",
    );
    let outcome = run_in_little_memory(&sandbox, "ngram import -o model table");
    assert_eq!(outcome.code, Some(0), "{outcome:?}");
}
