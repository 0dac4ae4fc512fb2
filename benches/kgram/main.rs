//! `kgram-model` against a hash map of runs, `markov` and KenLM.

mod counts;
#[path = "../harness/mod.rs"]
mod harness;
mod language_model;

use harness::{Suite, data};

fn main() {
    let (mut suite, text) = (
        Suite::new("kgram"),
        data::text("gcide.txt", 2_000_000, data::corpus),
    );
    counts::run(&mut suite, &text);
    language_model::run(&mut suite, &text);
    suite.finish();
}
