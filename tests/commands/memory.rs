//! What does not fit under a limit on memory is refused, and does not abort.

#![cfg(target_os = "linux")]

use crate::sandbox::Sandbox;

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
