//! Building within a budget of memory, and the compact form, against KenLM and its smallest trie.

mod harness;
#[path = "kgram/kenlm.rs"]
mod kenlm;

use std::fs::{self, File};

use harness::{Suite, data, file_size, memory};
use kenlm::{
    ARPA, LOG, OUR_MODEL, TEST_TEXT, THEIR_MODEL, TRAINING_TEXT, Texts, has_kenlm, kenlm,
    kenlm_peak, open_our_model, run_against_kenlm, time_scoring_ids,
};
use nextup_io::corpus::{Options, Split};
use nextup_io::models::{BuildOptions, Builder, Built};

const GENERATED_WORDS: usize = 5_000_000;
const BUDGET_IN_MB: usize = 300;
const LARGE_ORDER: usize = 5;

fn main() {
    let mut suite = Suite::new("large-models");
    let code = data::text("code.txt", GENERATED_WORDS, data::corpus);
    let prose = data::text("gcide.txt", GENERATED_WORDS, data::corpus);

    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    time_building(&mut suite, code);
    let texts = Texts::divide(&prose);
    for order in [3, 5] {
        time_scoring(&mut suite, &texts, order);
    }
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
    suite.finish();
}

fn time_building(suite: &mut Suite, text: String) {
    let size = text.split_ascii_whitespace().count();
    fs::write(TRAINING_TEXT, text).unwrap();

    let to_arpa = suite
        .case("Text to ARPA, order 5, in 300 MB, all cores", size, 1)
        .time("ours", || {
            let file = File::create(ARPA).unwrap();
            build(LARGE_ORDER).write_arpa(file).unwrap();
        });
    run_against_kenlm(to_arpa, || kenlm_arpa_from_text(LARGE_ORDER));

    let to_compact = suite
        .case("Text to a compact model, likewise", size, 1)
        .time("ours", || build_compact(LARGE_ORDER));
    run_against_kenlm(to_compact, || kenlm_trie_from_text(LARGE_ORDER));

    let ours = memory::peak_of(|| build_compact(LARGE_ORDER));
    let of_lmplz = kenlm_peak(&lmplz_line(LARGE_ORDER), TRAINING_TEXT, ARPA);
    let of_trie = kenlm_peak(&trie_line(), TRAINING_TEXT, LOG);
    let what = "Peak memory, to a compact model in 300 MB";
    suite.sizes(what, ours, "KenLM", of_lmplz.max(of_trie));
    note_file_sizes(suite, "`code.txt`", LARGE_ORDER);
}

fn note_file_sizes(suite: &mut Suite, text: &str, order: usize) {
    let what = format!("The compact file of {text}, order {order}");
    suite.sizes(&what, file_size(OUR_MODEL), "KenLM", file_size(THEIR_MODEL));
}

fn time_scoring(suite: &mut Suite, texts: &Texts, order: usize) {
    fs::write(TRAINING_TEXT, &texts.training).unwrap();
    fs::write(TEST_TEXT, &texts.test).unwrap();
    build_compact(order);
    if has_kenlm() {
        kenlm_trie_from_text(order);
    }
    note_file_sizes(suite, "`gcide.txt`", order);

    let size = texts.training.split_whitespace().count();
    let lines = texts.test.lines();
    let sentences: Vec<Vec<&str>> = lines.map(|line| line.split(' ').collect()).collect();
    // The end of each sentence is scored too.
    let tokens = sentences.iter().map(|sentence| sentence.len() + 1).sum();
    let work = format!("Score an id in the compact form, order {order}");
    let case = suite.case(&work, size, tokens);
    time_scoring_ids(case, &open_our_model(), &sentences, tokens);
}

fn build(order: usize) -> Built {
    let options = BuildOptions::new()
        .k(Some(order - 1))
        .split(Some(Split::Whitespace))
        .memory(BUDGET_IN_MB * 1_000_000)
        .temporary_folder(Some(".".into()));
    let mut builder = Builder::new(options);
    let text = File::open(TRAINING_TEXT).unwrap();
    builder
        .read_text(text, &Options::new().plain(true))
        .unwrap();
    builder.finish().unwrap()
}

fn build_compact(order: usize) {
    nextup_io::write_atomically(OUR_MODEL, |file| build(order).write_compact(file)).unwrap();
}

fn lmplz_line(order: usize) -> String {
    format!("lmplz -o {order} -S {BUDGET_IN_MB}M -T . --discount_fallback")
}

fn trie_line() -> String {
    format!("build_binary -q 8 -b 8 -a 22 trie {ARPA} {THEIR_MODEL}")
}

fn kenlm_arpa_from_text(order: usize) -> f64 {
    kenlm(&lmplz_line(order), TRAINING_TEXT, ARPA)
}

fn kenlm_trie_from_text(order: usize) -> f64 {
    kenlm_arpa_from_text(order) + kenlm(&trie_line(), TRAINING_TEXT, LOG)
}
