//! ARPA files, as each toolkit writes them. The expected scores are worked out from [`FILE`].

use std::fs::File;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use kgram_model::{Ends, LanguageModel, WordModel};
use nextup_io::models::{ImportOptions, Kind, import};
use nextup_io::{Error, arpa};

use crate::{assert_fails, assert_refused, warned_lines};

/// A pruned model: the trigram `b a </s>` is there, but its context `b a` is not.
pub(crate) const FILE: &str = "\\data\\
ngram 1=5
ngram 2=2
ngram 3=1

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-4\t<unk>
-2\ta\t-0.25
-3\tb\t-0.125

\\2-grams:
-0.5\t<s> a\t-1
-1.5\ta b

\\3-grams:
-0.75\tb a </s>

\\end\\
";

/// Sentences that between them use every row of [`FILE`].
const SENTENCES: [&str; 3] = ["a b a", "b", "z"];

/// The scores of [`SENTENCES`] under [`FILE`], with a term for each word and one for the end.
const SCORES: [f64; 3] = [-0.5 - 2.5 - 2.125 - 0.75, -3.5 - 1.125, -4.5 - 1.0];

fn model_of(file: &str) -> LanguageModel {
    let (model, _) = arpa::read(file.as_bytes()).unwrap();
    model
}

fn score(model: &LanguageModel, sentence: &str) -> f64 {
    let words = sentence.split(' ');
    model.score(words, Ends::Both).log10_probability()
}

/// Returns the scores of [`SENTENCES`].
fn scores(model: &LanguageModel) -> [f64; 3] {
    SENTENCES.map(|sentence| score(model, sentence))
}

fn written(model: &LanguageModel) -> Result<String, Error> {
    let mut bytes = Vec::new();
    arpa::write(&mut bytes, model)?;
    Ok(String::from_utf8(bytes).unwrap())
}

/// Estimates a small model that knows `word`, and other words that could confuse a reader.
fn model_with_word(word: &str) -> LanguageModel {
    let sentences = [vec!["a", word, "a\u{a0}b", "a", "\\end\\"], vec!["a"]];
    let counts = WordModel::train(2, sentences).unwrap();
    LanguageModel::estimate(&counts, 0).unwrap()
}

/// Returns [`FILE`] with one more unigram, which stands before `a`.
fn with_unigram(row: &str) -> String {
    FILE.replace("1=5", "1=6")
        .replace("-2\ta\t", &format!("{row}\n-2\ta\t"))
}

#[test]
fn each_toolkits_way_of_writing_scores_alike() {
    let preamble = "This file begins with the mark \\data\\ and\nngram 1=nr lines.\n\n";
    let from_windows = format!("\u{feff}{}", FILE.replace('\n', " \r\n"));
    let aligned_by_spaces = FILE
        .replace('\t', "  ")
        .replace("=", "=   ")
        .replace("ngram ", "ngram  ");
    let without_blank_lines = FILE.replace("\n\n", "\n").replace("-1.5", "-15E-1");

    for file in [
        FILE.to_owned(),
        format!("{preamble}{FILE}"),
        from_windows,
        aligned_by_spaces,
        FILE.replace("<unk>", "<UNK>").replace("-99", "-inf"),
        without_blank_lines.trim_end().to_owned(),
        FILE.replace("a </s>", "a </s>\t0"),
    ] {
        assert_eq!(scores(&model_of(&file)), SCORES, "{file}");

        let (imported, _) = import(file.as_bytes(), &ImportOptions::new()).unwrap();
        assert_eq!(imported.kind(), Kind::Probabilities);
        let probabilities = imported.into_probabilities().unwrap();
        assert_eq!(scores(probabilities.model()), SCORES, "{file}");
    }
}

#[test]
fn a_packed_file_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.arpa.gz");
    let mut packer = GzEncoder::new(File::create(&path).unwrap(), Compression::default());
    packer.write_all(FILE.as_bytes()).unwrap();
    packer.finish().unwrap();

    let (model, _) = arpa::read_file(&path).unwrap();
    assert_eq!(model.order(), 3);
    assert_eq!(scores(&model), SCORES);
}

#[test]
fn what_is_filled_in_or_changed_is_told() {
    let (_, warnings) = arpa::read(FILE.as_bytes()).unwrap();
    assert_eq!(warnings, []);

    // The missing `<unk>` is given -100, and the score above 0 is lowered to 0.
    let file = FILE
        .replace("1=5", "1=4")
        .replace("-4\t<unk>\n", "")
        .replace("-1.5", "0.01");
    let (model, warnings) = arpa::read(file.as_bytes()).unwrap();
    assert_eq!(scores(&model), [SCORES[0] + 1.5, SCORES[1], -101.5]);
    assert_eq!(warned_lines(&warnings), [7, 14]);
}

#[test]
fn faults_are_named_with_their_lines() {
    for (old, new, line, cause) in [
        ("\\end\\\n", "", 19, "expected \\end\\, found the end"),
        ("2=2", "2=3", 17, "2-gram 3 of the 3 that the header counts"),
        ("2=2", "2=1", 15, "after the 1 2-grams"),
        ("2=2", "2=18446744073709551615", 17, "2-gram 3 of"),
        ("ngram 2=2\n", "", 3, "`ngram 2=COUNT`"),
        ("-1.5\ta b", "\n\n-1.5\t<s> a", 17, "repeated"),
        ("-3\tb", "-3\tc", 15, "among the unigrams, found `b`"),
        ("-1.5\ta b", "-1.5\ta", 15, "2 word(s)"),
        ("-1.5\ta b", "-1.5\ta b a", 15, "2 word(s)"),
        ("-1.5", "nan", 15, "a log10 probability"),
        ("\\3-grams:", "\\4-grams:", 17, "\\3-grams:"),
        ("\\end\\\n", "\\end\\\n\\data\\", 21, "nothing after"),
    ] {
        let file = FILE.replace(old, new);
        assert_fails(arpa::read(file.as_bytes()), line, cause);
    }
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    // Only the last line feed may be missing.
    for len in 0..FILE.len() - 1 {
        assert_refused(arpa::read(&FILE.as_bytes()[..len]), "expected ");
    }
}

#[test]
fn a_toolkits_own_format_is_refused_with_advice() {
    for (start, advice) in [
        ("mmap lm http://\0\0\0", "`ngram score` takes it"),
        ("iARPA\n", "compile-lm"),
    ] {
        assert_refused(arpa::read(start.as_bytes()), advice);
    }
}

#[test]
fn a_written_file_reads_back_exactly() {
    let model = model_with_word("<UNK>");
    let file = written(&model).unwrap();
    let read_back = model_of(&file);

    let words = ["a", "<UNK>", "a\u{a0}b", "z", "a"];
    let expected = model.score(words, Ends::Both);
    assert_eq!(read_back.score(words, Ends::Both), expected);
    assert_eq!(written(&read_back).unwrap(), file);
}

#[test]
fn a_pruned_model_scores_alike_after_it_is_written() {
    let file = written(&model_of(FILE)).unwrap();
    assert_eq!(scores(&model_of(&file)), SCORES);
}

#[test]
fn a_model_with_a_word_that_arpa_cannot_hold_is_refused_whole() {
    for (word, cause) in [
        ("", "is empty"),
        ("x y", "`x y`, which holds white"),
        ("<unk>", "marker"),
        ("</s>", "marker"),
    ] {
        let mut output = Vec::new();
        assert_refused(arpa::write(&mut output, &model_with_word(word)), cause);
        assert_eq!(output, b"", "{word}");
    }
}

#[test]
fn a_marker_may_be_repeated_as_in_kenlm_but_a_word_may_not() {
    let ended_twice = with_unigram("-99\t</s>");
    assert_eq!(scores(&model_of(&ended_twice)), SCORES);

    let with_a_twice = ended_twice
        .replace("1=6", "1=7")
        .replace("-3\tb", "-3\ta\n-3\tb");
    assert_fails(arpa::read(with_a_twice.as_bytes()), 12, "repeated");
}

#[test]
fn unk_in_capitals_is_a_word_if_the_file_has_both_spellings() {
    let capitals_last = with_unigram("-6\t<UNK>");
    let capitals_first = capitals_last.replace("-4\t<unk>\n-6\t<UNK>", "-6\t<UNK>\n-4\t<unk>");
    assert_ne!(capitals_first, capitals_last);

    for file in [capitals_last, capitals_first] {
        let model = model_of(&file);
        assert_eq!(score(&model, "a <UNK>"), -8.75);
        assert_eq!(score(&model, "a z"), -6.75);
    }
}

#[test]
fn an_unknown_word_matches_a_pair_that_has_its_marker() {
    let in_capitals = FILE.replace("<unk>", "<UNK>").replace("a b\n", "a <UNK>\n");
    let without_a_unigram = FILE.replace("<unk>", "c").replace("a b\n", "a <unk>\n");
    for file in [in_capitals, without_a_unigram] {
        assert_eq!(score(&model_of(&file), "a z"), -4.0, "{file}");
    }
}
