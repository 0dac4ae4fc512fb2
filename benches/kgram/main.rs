//! `kgram-model` against a hash map of runs, `markov` and KenLM.

mod counts;
#[path = "../harness/mod.rs"]
mod harness;
mod kenlm;
mod language_model;

use harness::{Suite, data};

const GENERATED_WORDS: usize = 2_000_000;

fn main() {
    let mut suite = Suite::new("kgram");
    let text = data::text("gcide.txt", GENERATED_WORDS, data::corpus);
    counts::run(&mut suite, &text);
    language_model::run(&mut suite, &text);
    suite.finish();
}
