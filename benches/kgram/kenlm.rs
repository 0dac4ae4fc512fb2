//! What the races against KenLM share. Its programs are in the folder `KENLM_BIN`, if that is set.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use kgram_model::{Ends, LanguageModel, WordId};

use crate::harness::{Case, memory, on_one_thread, seconds};

/// One line in so many is held out from training, to be scored.
const LINES_PER_HELD_OUT: usize = 20;
/// The lines that were held out are repeated so often, to make a long text.
const REPEATS: usize = 11;

// The files, all in a temporary folder that is the current one meanwhile.
pub(crate) const TRAINING_TEXT: &str = "train";
pub(crate) const TEST_TEXT: &str = "test";
/// The test text as KenLM's ids.
const TEST_IDS: &str = "ids";
pub(crate) const ARPA: &str = "arpa";
pub(crate) const OUR_MODEL: &str = "ours";
pub(crate) const THEIR_MODEL: &str = "theirs";
/// The output of whatever ran last.
pub(crate) const LOG: &str = "log";

/// Lines that are not blank, with one space between their words.
pub(crate) struct Texts {
    pub(crate) training: String,
    pub(crate) test: String,
}

impl Texts {
    pub(crate) fn divide(text: &str) -> Self {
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

pub(crate) fn open_our_model() -> LanguageModel {
    // SAFETY: The file is in the benchmark's own folder, and is only ever replaced by renaming.
    #[allow(unsafe_code)]
    let bytes = unsafe { nextup_io::map(OUR_MODEL) }.unwrap();
    LanguageModel::open(bytes).unwrap()
}

pub(crate) fn time_scoring_ids(
    case: Case,
    model: &LanguageModel,
    sentences: &[Vec<&str>],
    tokens: usize,
) {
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

pub(crate) fn has_kenlm() -> bool {
    std::env::var_os("KENLM_BIN").is_some()
}

/// Runs a case, with KenLM in it if that is there. `theirs` returns the seconds that it took.
pub(crate) fn run_against_kenlm<'a>(mut case: Case<'a>, theirs: impl FnMut() -> f64 + 'a) {
    if has_kenlm() {
        case = case.measure("KenLM", theirs);
    }
    case.run();
}

/// Runs a program of KenLM from one file to another. Returns the seconds taken.
pub(crate) fn kenlm(command_line: &str, input: &str, output: &str) -> f64 {
    let mut command = kenlm_command(command_line, input, output);
    seconds(|| assert!(command.status().unwrap().success(), "{command_line}"))
}

/// As [`kenlm`], if it is there, but returns the most bytes that the program held.
pub(crate) fn kenlm_peak(command_line: &str, input: &str, output: &str) -> Option<u64> {
    if !has_kenlm() {
        return None;
    }
    memory::peak_of_process(&mut kenlm_command(command_line, input, output))
}

fn kenlm_command(command_line: &str, input: &str, output: &str) -> Command {
    let folder = std::env::var_os("KENLM_BIN").unwrap();
    let (program, arguments) = command_line.split_once(' ').unwrap();
    let mut command = Command::new(Path::new(&folder).join(program));
    command
        .args(arguments.split(' '))
        .stdin(File::open(input).unwrap())
        .stdout(File::create(output).unwrap())
        .stderr(Stdio::null());
    command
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
