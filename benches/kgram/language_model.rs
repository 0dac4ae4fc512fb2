//! `LanguageModel` against KenLM, whose programs are in the folder `KENLM_BIN`, if that is set.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use kgram_model::{Ends, LanguageModel, WordId, WordTrainer};
use nextup_io::corpus::{self, RowReader, Split};
use nextup_io::{arpa, write_atomically};

use crate::harness::{Case, Suite, on_one_thread, quantile, seconds};

const ORDER: usize = 3;

/// One line in so many is held out from training, to be scored.
const LINES_PER_HELD_OUT: usize = 20;
/// The lines that were held out are repeated so often, to make a long text.
const REPEATS: usize = 11;
/// Predictions are timed before each word of so many lines.
const PREDICTED_LINES: usize = 1000;

// The files, all in a temporary folder that is the current one meanwhile.
const TRAINING_TEXT: &str = "train";
const TEST_TEXT: &str = "test";
/// The test text as KenLM's ids.
const TEST_IDS: &str = "ids";
const ARPA: &str = "arpa";
const OUR_MODEL: &str = "ours";
const THEIR_MODEL: &str = "theirs";
/// The output of whatever ran last.
const LOG: &str = "log";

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

/// Lines that are not blank, with one space between their words.
struct Texts {
    training: String,
    test: String,
}

impl Texts {
    fn divide(text: &str) -> Self {
        let mut training = String::new();
        let mut held_out = String::new();
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        for (line, number) in lines.zip(1_usize..) {
            let words: Vec<&str> = line.split_whitespace().collect();
            let tidy_line = words.join(" ") + "\n";
            if number.is_multiple_of(LINES_PER_HELD_OUT) {
                held_out += &tidy_line;
            } else {
                training += &tidy_line;
            }
        }
        Self {
            training,
            test: held_out.repeat(REPEATS),
        }
    }
}

/// Leaves both models in their files.
fn time_building(suite: &mut Suite, size: usize) {
    // A filter may skip these cases, but the later ones still need the files.
    estimate_our_model();
    arpa::write(File::create(ARPA).unwrap(), &open_our_model()).unwrap();
    if has_kenlm() {
        kenlm_binary_from_arpa();
    }

    let from_text = suite
        .case("Language model from text, all cores", size, 1)
        .time("ours", estimate_our_model);
    run_against_kenlm(from_text, || {
        kenlm_arpa_from_text() + kenlm_binary_from_arpa()
    });

    let from_arpa = suite
        .case("Language model from ARPA", size, 1)
        .time("ours", || on_one_thread(import_our_model));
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
    save_our_model(&LanguageModel::estimate(&counts, 0).unwrap());
}

fn import_our_model() {
    let (model, _) = arpa::read_file(ARPA).unwrap();
    save_our_model(&model);
}

fn save_our_model(model: &LanguageModel) {
    write_atomically(OUR_MODEL, |file| model.write_to(file)).unwrap();
}

fn open_our_model() -> LanguageModel {
    // SAFETY: The file is in the benchmark's own folder, and is only ever replaced by renaming.
    #[allow(unsafe_code)]
    let bytes = unsafe { nextup_io::map(OUR_MODEL) }.unwrap();
    LanguageModel::open(bytes).unwrap()
}

fn time_scoring_ids(case: Case, model: &LanguageModel, sentences: &[Vec<&str>], tokens: usize) {
    let ids: Vec<Vec<WordId>> = sentences
        .iter()
        .map(|sentence| sentence.iter().map(|word| model.id(word)).collect())
        .collect();
    let case = case
        .time("ours", || score_word_by_word(model, &ids))
        .time("ours, in a batch", || {
            on_one_thread(|| model.score_each_by_id(&ids, Ends::Both))
        });
    run_against_kenlm(case, || kenlm_seconds_per_query() * tokens as f64);
}

/// The log10 probability of all the sentences.
fn score_word_by_word(model: &LanguageModel, sentences: &[Vec<WordId>]) -> f32 {
    let start = model.start();
    let end = model.end_id();
    let mut total = 0.0;
    for sentence in sentences {
        let mut state = start;
        for &word in sentence {
            total += model.advance_by_id(&mut state, word).log10_probability;
        }
        total += model.advance_by_id(&mut state, end).log10_probability;
    }
    total
}

fn time_scoring_a_file(case: Case) {
    let case = case
        .time("ours", || on_one_thread(score_the_test_file))
        .time("ours, all cores", score_the_test_file);
    run_against_kenlm(case, || {
        kenlm(&format!("query -v sentence {THEIR_MODEL}"), TEST_TEXT, LOG)
    });
}

fn score_the_test_file() {
    let model = open_our_model();
    let mut output = BufWriter::new(File::create(LOG).unwrap());
    let mut reader = RowReader::new(File::open(TEST_TEXT).unwrap(), Split::Whitespace);
    while let Some(rows) = reader.next_rows().unwrap() {
        for score in model.score_each(&rows.sentences(), Ends::Both) {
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

fn has_kenlm() -> bool {
    std::env::var_os("KENLM_BIN").is_some()
}

/// Runs a case, with KenLM in it if that is there. `theirs` returns the seconds that it took.
fn run_against_kenlm<'a>(mut case: Case<'a>, theirs: impl FnMut() -> f64 + 'a) {
    if has_kenlm() {
        case = case.measure("KenLM", theirs);
    }
    case.run();
}

/// Runs a program of KenLM from one file to another. Returns the seconds taken.
fn kenlm(command_line: &str, input: &str, output: &str) -> f64 {
    let folder = std::env::var_os("KENLM_BIN").unwrap();
    let (program, arguments) = command_line.split_once(' ').unwrap();
    let mut command = Command::new(Path::new(&folder).join(program));
    command
        .args(arguments.split(' '))
        .stdin(File::open(input).unwrap())
        .stdout(File::create(output).unwrap())
        .stderr(Stdio::null());
    seconds(|| assert!(command.status().unwrap().success(), "{command_line}"))
}

fn kenlm_arpa_from_text() -> f64 {
    let command_line = format!("lmplz -o {ORDER} -S 2G -T . --discount_fallback");
    kenlm(&command_line, TRAINING_TEXT, ARPA)
}

fn kenlm_binary_from_arpa() -> f64 {
    let command_line = format!("build_binary {ARPA} {THEIR_MODEL}");
    kenlm(&command_line, TRAINING_TEXT, LOG)
}

/// This is taken from KenLM's own report, which leaves out the time to load the model.
fn kenlm_seconds_per_query() -> f64 {
    let look_up_words = format!("kenlm_benchmark -v -m {THEIR_MODEL}");
    kenlm(&look_up_words, TEST_TEXT, TEST_IDS);
    let query = format!("kenlm_benchmark -q -t 1 -m {THEIR_MODEL}");
    kenlm(&query, TEST_IDS, LOG);

    let log = fs::read_to_string(LOG).unwrap();
    let line = log
        .lines()
        .find(|line| line.starts_with("Seconds per query"))
        .unwrap();
    let (_, number) = line.rsplit_once(' ').unwrap();
    number.parse().unwrap()
}
