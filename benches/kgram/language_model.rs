//! The fast form of `LanguageModel` against KenLM.

use std::fs::{self, File};
use std::io::{BufWriter, Write};

use kgram_model::{LanguageModel, WordTrainer};
use nextup_io::corpus::{self, RowReader, Split};
use nextup_io::models::{Model, Probabilities};
use nextup_io::{arpa, write_atomically};

use crate::harness::{Case, Suite, file_size, memory, on_one_thread, quantile, seconds};
use crate::kenlm::{
    ARPA, LOG, OUR_MODEL, TEST_TEXT, THEIR_MODEL, TRAINING_TEXT, Texts, kenlm, kenlm_peak,
    open_our_model, run_against_kenlm, time_scoring_ids,
};

const ORDER: usize = 3;

/// Predictions are timed before each word of so many lines.
const PREDICTED_LINES: usize = 1000;

pub(crate) fn run(suite: &mut Suite, text: &str) {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();

    let Texts { training, test } = Texts::divide(text);
    fs::write(TRAINING_TEXT, &training).unwrap();
    fs::write(TEST_TEXT, &test).unwrap();
    let size = training.split_whitespace().count();
    time_building(suite, size);

    let model = open_our_model();
    let sentences: Vec<Vec<&str>> = test.lines().map(|line| line.split(' ').collect()).collect();
    // The end of each sentence is scored too.
    let tokens = sentences.iter().map(|sentence| sentence.len() + 1).sum();
    let case = suite.case("Score an id, word by word", size, tokens);
    time_scoring_ids(case, &model, &sentences, tokens);
    time_scoring_a_file(suite.case("Open, and score a file of lines", tokens, 1));
    suite
        .case("The first ten predictions, median", size, 1)
        .measure("ours", || median_prediction_time(&model, &sentences))
        .run();

    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
}

/// Leaves both models in their files.
fn time_building(suite: &mut Suite, size: usize) {
    // The later cases need these files, even if a filter skips the timing here.
    let ours = memory::peak_of(estimate_our_model);
    let theirs = kenlm_peak(&lmplz_line(), TRAINING_TEXT, ARPA);
    suite.sizes("Peak memory, from text", ours, "`lmplz -S 2G`", theirs);

    arpa::write(File::create(ARPA).unwrap(), &open_our_model()).unwrap();
    let ours = memory::peak_of(|| on_one_thread(import_our_model));
    let theirs = kenlm_peak(&build_binary_line(), TRAINING_TEXT, LOG);
    suite.sizes("Peak memory, from ARPA", ours, "`build_binary`", theirs);

    let ours = file_size(OUR_MODEL);
    let theirs = file_size(THEIR_MODEL);
    suite.sizes("The file of the fast form", ours, "KenLM", theirs);

    let from_text = suite
        .case("Language model from text, all cores", size, 1)
        .time("ours", estimate_our_model);
    run_against_kenlm(from_text, || {
        kenlm(&lmplz_line(), TRAINING_TEXT, ARPA) + kenlm_binary_from_arpa()
    });

    let from_arpa = suite
        .case("Language model from ARPA", size, 1)
        .time("ours", || on_one_thread(import_our_model))
        .time("ours, all cores", import_our_model);
    run_against_kenlm(from_arpa, kenlm_binary_from_arpa);
}

fn estimate_our_model() {
    let mut trainer = WordTrainer::new(ORDER - 1).unwrap();
    let file = File::open(TRAINING_TEXT).unwrap();
    let options = corpus::Options::new();
    corpus::read(file, Split::Whitespace, &options, |word| match word {
        Some(word) => trainer.push(word),
        None => trainer.end_document(),
    })
    .unwrap();

    let counts = trainer.finish().unwrap();
    let model = LanguageModel::estimate(&counts, 0).unwrap();
    save_our_model(Probabilities::new(model, Split::Whitespace).model());
}

fn import_our_model() {
    let (model, _) = arpa::read_file(ARPA).unwrap();
    save_our_model(&model);
}

fn save_our_model(model: &LanguageModel) {
    write_atomically(OUR_MODEL, |file| model.write_to(file)).unwrap();
}

fn time_scoring_a_file(case: Case) {
    let case = case
        .time("ours", || on_one_thread(score_the_test_file))
        .time("ours, all cores", score_the_test_file);
    run_against_kenlm(case, || {
        kenlm(&format!("query -v sentence {THEIR_MODEL}"), TEST_TEXT, LOG)
    });
}

/// Does what `ngram score` does, but prints what KenLM's `query` does.
fn score_the_test_file() {
    // SAFETY: As in `open_our_model`.
    #[allow(unsafe_code)]
    let model = unsafe { Model::open(OUR_MODEL) }.unwrap();
    let scorer = model.into_scorer(Some(Split::Whitespace)).unwrap();
    let mut output = BufWriter::new(File::create(LOG).unwrap());
    let mut reader = RowReader::new(File::open(TEST_TEXT).unwrap(), Split::Whitespace);
    while let Some(rows) = reader.next_rows().unwrap() {
        for score in scorer.score_rows(&rows).unwrap().into_iter().flatten() {
            let log10_probability = score.log10_probability() as f32;
            writeln!(output, "{log10_probability} {}", score.unknown_words()).unwrap();
        }
    }
}

/// Predicts each word from its first 0, 1 or 2 letters, in turn.
fn median_prediction_time(model: &LanguageModel, sentences: &[Vec<&str>]) -> f64 {
    let mut times = Vec::new();
    for sentence in sentences.iter().take(PREDICTED_LINES) {
        let mut state = model.start();
        for (word, letters) in sentence.iter().zip((0..3).cycle()) {
            let prefix: String = word.chars().take(letters).collect();
            times.push(seconds(|| model.predict(&state, &prefix).take(10).count()));
            model.advance(&mut state, word);
        }
    }
    quantile(0.5, times)
}

fn lmplz_line() -> String {
    format!("lmplz -o {ORDER} -S 2G -T . --discount_fallback")
}

fn build_binary_line() -> String {
    format!("build_binary {ARPA} {THEIR_MODEL}")
}

fn kenlm_binary_from_arpa() -> f64 {
    kenlm(&build_binary_line(), TRAINING_TEXT, LOG)
}
