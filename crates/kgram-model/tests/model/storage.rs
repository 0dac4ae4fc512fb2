//! Storing, merging and importing models of counts, and what becomes of files that are wrong.

use std::io::{self, ErrorKind, Read};

use fastrand::Rng;
use kgram_model::{Constraints, Error, Model, Prompt, Trainer, WordModel, WordTrainer};

use crate::plain::Corpus;

const GOLDEN_WORDS: &[u8] = include_bytes!("../golden/words-v1.kgram");
const GOLDEN_IDS: &[u8] = include_bytes!("../golden/ids-v1.kgram");

/// Every file has its magic, then its version, then its body, and last its checksum.
const VERSION_START: usize = 8;
const BODY_START: usize = 12;
const CHECKSUM_LEN: usize = 4;

const CUT_SHORT: &str = "it is cut short";

/// The places of a run, and its count.
type Run<T> = (Vec<Option<T>>, u64);

fn stored(model: &Model) -> Vec<u8> {
    let mut file = Vec::new();
    model.write_to(&mut file).unwrap();
    file
}

fn runs(model: &Model) -> Vec<Run<u32>> {
    let runs = model.runs();
    runs.map(|(run, count)| (run.collect(), count)).collect()
}

fn word_runs(model: &WordModel) -> Vec<Run<&str>> {
    let runs = model.runs();
    runs.map(|(run, count)| (run.collect(), count)).collect()
}

/// Where a file of words was found to be damaged, and how.
#[track_caller]
fn damage(file: &[u8]) -> (usize, &'static str) {
    match WordModel::read_from(file) {
        Err(Error::Damaged { offset, problem }) => (offset as usize, problem),
        other => panic!("expected damage, found {other:?}"),
    }
}

fn golden_words_without_checksum() -> Vec<u8> {
    GOLDEN_WORDS[..GOLDEN_WORDS.len() - CHECKSUM_LEN].to_vec()
}

fn with_checksum(mut file: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&file);
    file.extend(checksum.to_le_bytes());
    file
}

fn random_corpus(rng: &mut Rng) -> Corpus {
    let k = [1, 2, 5, 40][rng.usize(..4)];
    let tokens = [1, 4, 900][rng.usize(..3)];
    Corpus::random(rng, k, tokens, 300)
}

#[test]
fn a_model_is_read_as_it_was_written() {
    for seed in 0..100 {
        let corpus = random_corpus(&mut Rng::with_seed(seed));
        let note = "é".repeat(seed as usize);
        let written = corpus.model().with_note(&note);
        let read = Model::read_from(&stored(&written)[..]).unwrap();

        assert_eq!(read.k(), corpus.k);
        assert_eq!(read.note(), note);
        assert_eq!(read.tokens().collect::<Vec<_>>(), corpus.tokens);
        assert_eq!(runs(&read), runs(&written));
    }
}

#[test]
fn merging_gives_the_model_of_all_documents() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let corpus = random_corpus(rng);
        let cut = rng.usize(..=corpus.documents.len());
        let (first, second) = corpus.documents.split_at(cut);
        let first = Model::train(corpus.k, first).unwrap().with_note("both");
        let second = Model::train(corpus.k, second).unwrap().with_note("both");

        let whole = corpus.model().with_note("both");
        assert_eq!(stored(&first.merge(&second).unwrap()), stored(&whole));
    }
}

#[test]
fn importing_the_runs_in_any_order_gives_the_same_model() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let whole = random_corpus(rng).model();

        // Each run comes twice, with a part of its count each time.
        let mut parts = Vec::new();
        for (run, count) in runs(&whole) {
            let part = rng.u64(..=count);
            parts.push((run.clone(), part));
            parts.push((run, count - part));
        }
        rng.shuffle(&mut parts);

        let mut trainer = Trainer::new(whole.k()).unwrap();
        for (run, count) in parts {
            trainer.add_run(run, count).unwrap();
        }
        assert_eq!(stored(&trainer.finish().unwrap()), stored(&whole));
    }
}

#[test]
fn models_that_differ_do_not_merge() {
    let model = |k, note| Model::train(k, [[7]]).unwrap().with_note(note);

    let error = model(1, "a").merge(&model(2, "a")).unwrap_err();
    assert!(matches!(error, Error::DifferentK { ours: 1, theirs: 2 }));

    let error = model(1, "a").merge(&model(1, "b")).unwrap_err();
    assert!(
        matches!(error, Error::DifferentNotes { ours, theirs } if ours == "a" && theirs == "b")
    );
}

/// The runs are written out, so that a fault which the reader shares with the trainer would show.
#[test]
fn the_golden_words_open_whole() {
    let expected = [
        (vec![None, None, Some("a")], 1),
        (vec![None, None, Some("你好")], 1),
        (vec![None, Some("a"), Some("Straße")], 1),
        (vec![None, Some("你好"), None], 1),
        (vec![Some(""), None, None], 1),
        (vec![Some("<s>"), Some(""), None], 1),
        (vec![Some("Straße"), Some("<s>"), Some("")], 1),
        (vec![Some("Straße"), Some("a"), Some("Straße")], 1),
        (vec![Some("a"), Some("Straße"), Some("<s>")], 1),
        (vec![Some("a"), Some("Straße"), Some("a")], 1),
        (vec![Some("a"), Some("a"), Some("a")], 1 << 40),
        (vec![Some("你好"), None, None], 1),
    ];
    let model = WordModel::read_from(GOLDEN_WORDS).unwrap();
    assert_eq!(word_runs(&model), expected);
    assert_eq!(model.k(), 2);
    assert_eq!(model.note(), "golden");
    let tokens: Vec<_> = model.tokens().collect();
    assert_eq!(tokens, ["", "<s>", "Straße", "a", "你好"]);
    assert_eq!(model.total_documents(), 2);
    assert_eq!(model.count(["a", "Straße"]).unwrap(), 2);
}

#[test]
fn the_golden_words_are_written_alike() {
    let mut trainer = WordTrainer::new(2).unwrap();
    trainer.add_document(["a", "Straße", "a", "Straße", "<s>", ""]);
    trainer.add_document(["你好"]);
    trainer.add_run([Some("a"); 3], 1 << 40).unwrap();
    let model = trainer.finish().unwrap().with_note("golden");

    let mut file = Vec::new();
    model.write_to(&mut file).unwrap();
    assert_eq!(file, GOLDEN_WORDS);
}

#[test]
fn the_golden_ids_open_whole_and_are_written_alike() {
    let mut expected = vec![
        (vec![None, Some(0)], 1),
        (vec![Some(0), Some(1)], 2),
        (vec![Some(1), None], 1),
    ];
    for id in 1..299 {
        expected.push((vec![Some(id), Some(id + 1)], 1));
    }
    expected.push((vec![Some(299), Some(u32::MAX)], 1));
    expected.push((vec![Some(u32::MAX), Some(0)], 1));
    assert_eq!(runs(&Model::read_from(GOLDEN_IDS).unwrap()), expected);

    let document = (0..300).chain([u32::MAX, 0, 1]);
    assert_eq!(stored(&Model::train(1, [document]).unwrap()), GOLDEN_IDS);
}

#[test]
fn a_model_of_the_other_kind_is_refused_as_that() {
    let error = Model::read_from(GOLDEN_WORDS).unwrap_err();
    assert!(matches!(
        error,
        Error::WrongKind {
            expected: "ids",
            found: "words"
        }
    ));

    let error = WordModel::read_from(GOLDEN_IDS).unwrap_err();
    assert!(matches!(
        error,
        Error::WrongKind {
            expected: "words",
            found: "ids"
        }
    ));
}

#[test]
fn other_files_are_no_models() {
    let language_model = include_bytes!("../golden/language-v1.lm");
    for file in [&b""[..], b"in", b"in the beginning", language_model] {
        assert!(matches!(Model::read_from(file), Err(Error::NotAModel)));
        assert!(matches!(WordModel::read_from(file), Err(Error::NotAModel)));
    }
}

fn golden_words_as_version(version: u32) -> Vec<u8> {
    let mut file = golden_words_without_checksum();
    file[VERSION_START..BODY_START].copy_from_slice(&version.to_le_bytes());
    with_checksum(file)
}

#[test]
fn version_zero_is_damage() {
    let file = golden_words_as_version(0);
    assert_eq!(damage(&file), (VERSION_START, "its version is 0"));
}

#[test]
fn a_newer_version_is_named_whatever_follows_it() {
    for newer in [2, 257, 1 << 16, u32::MAX] {
        let file = golden_words_as_version(newer);
        for file in [&file[..], &file[..BODY_START]] {
            let error = WordModel::read_from(file).unwrap_err();
            assert!(matches!(error, Error::NewerVersion { version } if version == newer));
        }
    }
}

#[test]
fn a_file_that_ends_within_its_magic_or_version_is_cut_short() {
    // A part of a version must not be taken for the version 0, or for a newer one.
    for version in [0, 1, 2] {
        let file = golden_words_as_version(version);
        for len in 1..BODY_START {
            assert_eq!(damage(&file[..len]), (len, CUT_SHORT));
        }
    }
}

#[test]
fn a_file_that_ends_anywhere_later_is_cut_short() {
    for len in BODY_START..GOLDEN_WORDS.len() {
        let (offset, problem) = damage(&GOLDEN_WORDS[..len]);
        assert_eq!(problem, CUT_SHORT, "cut at {len}");
        assert!((BODY_START..=len).contains(&offset), "cut at {len}");
    }
}

#[test]
fn bytes_after_the_checksum_are_damage() {
    let file = [GOLDEN_WORDS, b"x"].concat();
    assert_eq!(damage(&file), (GOLDEN_WORDS.len(), "bytes follow its end"));
}

#[test]
fn every_changed_byte_gives_the_error_for_its_place() {
    for position in 0..GOLDEN_WORDS.len() {
        for flipped_bits in 1..=255 {
            let mut file = GOLDEN_WORDS.to_vec();
            file[position] ^= flipped_bits;
            let error = WordModel::read_from(&file[..]).unwrap_err();

            let is_expected = match (position, file[position]) {
                (..VERSION_START, _) => matches!(error, Error::NotAModel),
                (VERSION_START, 0) => matches!(error, Error::Damaged { .. }),
                (..BODY_START, _) => matches!(error, Error::NewerVersion { .. }),
                (BODY_START, 0) => matches!(error, Error::WrongKind { .. }),
                _ => matches!(error, Error::Damaged { .. }),
            };
            assert!(is_expected, "{flipped_bits:#x} at {position}: {error}");
        }
    }
}

#[test]
fn each_rule_of_the_body_is_checked_under_a_mended_checksum() {
    const OUT_OF_ORDER: &str = "its contents are out of order";
    const IMPOSSIBLE: &str = "a run is impossible";

    // Where things are in the golden file. Its first run is the bytes 0, 0 0 4, 1: no shared
    // symbols, its three symbols, and its count. Its second is 2, 5, 1.
    const K: usize = BODY_START + 1;
    const NOTE: usize = 15;
    const WORD_A: usize = 36;
    const FIRST_RUN: usize = 45;
    const SECOND_RUN: usize = 50;

    for (position, byte, expected) in [
        (BODY_START, 2, "its kind is neither ids nor words"),
        (K, 0, "its k is out of range"),
        (NOTE, 0xFF, "a text is not UTF-8"),
        // The word `A` belongs before `Straße`.
        (WORD_A, b'A', OUT_OF_ORDER),
        // The first run has no run before it to share symbols with.
        (FIRST_RUN, 1, OUT_OF_ORDER),
        // Padding lies between two tokens.
        (FIRST_RUN + 1, 4, IMPOSSIBLE),
        // The run is all padding.
        (FIRST_RUN + 3, 0, IMPOSSIBLE),
        // There are only five words.
        (FIRST_RUN + 3, 6, IMPOSSIBLE),
        // The count is 0.
        (FIRST_RUN + 4, 0, IMPOSSIBLE),
        // The second run repeats the first, in either of two ways, or is below it.
        (SECOND_RUN, 3, OUT_OF_ORDER),
        (SECOND_RUN + 1, 4, OUT_OF_ORDER),
        (SECOND_RUN + 1, 3, OUT_OF_ORDER),
    ] {
        let mut file = golden_words_without_checksum();
        file[position] = byte;
        let (_, problem) = damage(&with_checksum(file));
        assert_eq!(problem, expected, "{byte} at {position}");
    }

    // The last byte is the count of the last run. Nine full bytes before it make it `u64::MAX`.
    let mut file = golden_words_without_checksum();
    let last = file.len() - 1;
    file.splice(last..last, [0xFF; 9]);
    let (_, problem) = damage(&with_checksum(file));
    assert_eq!(problem, "its counts overflow");
}

/// Checks that a model's best text and its samples do not contradict each other.
fn check_generating(prompt: &Prompt<WordModel>, wanted: &Constraints<&str>, seed: u64) {
    let best = prompt.best(wanted).unwrap();
    let sampler = prompt.sampler(wanted).unwrap();
    assert_eq!(best.is_some(), sampler.is_some());
    if let (Some(best), Some(sampler)) = (best, sampler) {
        let quality = sampler.sample(seed).quality();
        assert!((1..=best.quality()).contains(&quality));
    }
}

#[test]
fn damage_under_a_mended_checksum_is_refused_or_harmless() {
    let mut opened = 0;
    for seed in 0..30_000 {
        let rng = &mut Rng::with_seed(seed);
        let mut file = golden_words_without_checksum();
        for _ in 0..rng.usize(1..4) {
            let position = rng.usize(BODY_START..file.len());
            // A small byte is more likely to be a valid symbol or length.
            file[position] = if rng.bool() { rng.u8(..6) } else { rng.u8(..) };
        }
        let Ok(model) = WordModel::read_from(&with_checksum(file)[..]) else {
            continue;
        };
        opened += 1;

        assert!(model.tokens().is_sorted_by(|a, b| a < b));
        assert!(word_runs(&model).is_sorted_by(|(a, _), (b, _)| a < b));

        let words = model.tokens().skip(rng.usize(..6)).take(rng.usize(..3));
        let prompt = model.prompt(words).at_start().back_off();
        check_generating(&prompt, &Constraints::lengths(0..=6), seed);
        check_generating(&prompt, &Constraints::lengths(1..=6).finish(), seed);
    }
    assert!(opened > 500, "only {opened} files opened");
}

/// Gives one byte at a time and is interrupted before each, as a slow pipe may be.
struct Trickle<'a> {
    bytes: &'a [u8],
    was_interrupted: bool,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.was_interrupted {
            self.was_interrupted = true;
            return Err(ErrorKind::Interrupted.into());
        }
        self.was_interrupted = false;
        self.bytes.read(&mut buffer[..1])
    }
}

#[test]
fn a_file_may_arrive_byte_by_byte() {
    let trickle = Trickle {
        bytes: GOLDEN_IDS,
        was_interrupted: false,
    };
    assert_eq!(stored(&Model::read_from(trickle).unwrap()), GOLDEN_IDS);
}

struct BrokenReader;

impl Read for BrokenReader {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(ErrorKind::TimedOut.into())
    }
}

#[test]
fn a_failing_reader_is_reported_and_not_taken_for_damage() {
    for len in 0..=GOLDEN_WORDS.len() {
        let reader = GOLDEN_WORDS[..len].chain(BrokenReader);
        let error = WordModel::read_from(reader).unwrap_err();
        assert!(matches!(error, Error::Io(error) if error.kind() == ErrorKind::TimedOut));
    }
}

#[test]
fn a_failing_writer_is_reported() {
    let model = Model::read_from(GOLDEN_IDS).unwrap();
    for room in [0, 100, GOLDEN_IDS.len() - 1] {
        let mut too_small = vec![0; room];
        let error = model.write_to(&mut too_small[..]).unwrap_err();
        assert!(matches!(error, Error::Io(error) if error.kind() == ErrorKind::WriteZero));
    }
}
