use std::io::Write;

use kgram_model::{Ends, LanguageModel, WordModel};
use nextup_io::arpa;
use nextup_io::corpus::Split;
use nextup_io::models::{ImportOptions, Kind, Probabilities, import};

use crate::assert_fails;

/// The context `b a` was pruned away.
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

fn scores(file: &str) -> [f64; 3] {
    let model = arpa::read(file.as_bytes()).unwrap().0;
    ["a b a", "b", "z"].map(|text| model.score(text.split(' '), Ends::Both).log10_probability())
}

const SCORES: [f64; 3] = [-0.5 - 2.5 - 2.125 - 0.75, -3.5 - 1.125, -4.5 - 1.0];

#[test]
fn each_toolkits_way_of_writing_scores_alike() {
    let preamble = "This file begins with the mark \\data\\ and\nngram 1=nr lines.\n\n";
    for file in [
        FILE.into(),
        format!("{preamble}{FILE}"),
        format!("\u{feff}{}", FILE.replace('\n', " \r\n")),
        FILE.replace('\t', "  ")
            .replace("=", "=   ")
            .replace("ngram ", "ngram  "),
        FILE.replace("<unk>", "<UNK>").replace("-99", "-inf"),
        FILE.replace("\n\n", "\n")
            .replace("-1.5", "-15E-1")
            .trim_end()
            .into(),
        FILE.replace("a </s>", "a </s>\t0"),
    ] {
        let (model, _) = import(file.as_bytes(), &ImportOptions::new()).unwrap();
        assert_eq!(model.kind(), Kind::Probabilities);
        assert_eq!(scores(&file), SCORES, "{file}");
    }

    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("model.arpa.gz");
    let mut packer =
        flate2::write::GzEncoder::new(std::fs::File::create(&path).unwrap(), <_>::default());
    packer
        .write_all(FILE.as_bytes())
        .and_then(|()| packer.finish())
        .unwrap();
    assert_eq!(arpa::read_file(&path).unwrap().0.order(), 3);
}

#[test]
fn what_is_filled_in_or_changed_is_told() {
    let file = FILE
        .replace("1=5", "1=4")
        .replace("-4\t<unk>\n", "")
        .replace("-1.5", "0.01");
    assert_eq!(scores(&file), [SCORES[0] + 1.5, SCORES[1], -101.5]);
    let warnings = arpa::read(file.as_bytes()).unwrap().1;
    assert!(
        warnings.iter().map(|warning| warning.line).eq([7, 14]),
        "{warnings:?}"
    );
    assert_eq!(arpa::read(FILE.as_bytes()).unwrap().1, []);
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
        assert_fails(arpa::read(FILE.replace(old, new).as_bytes()), line, cause);
    }
    for len in 0..FILE.len() - 1 {
        assert!(arpa::read(&FILE.as_bytes()[..len]).is_err());
    }
    for (start, advice) in [
        ("mmap lm http://\0\0\0", "get the ARPA file"),
        ("iARPA\n", "compile-lm"),
    ] {
        assert!(
            arpa::read(start.as_bytes())
                .unwrap_err()
                .to_string()
                .contains(advice)
        );
    }
}

#[test]
fn a_written_file_reads_back_exactly_or_is_refused_whole() {
    let estimate = |word| {
        let counts = WordModel::train(2, [vec!["a", word, "a\u{a0}b", "a", "\\end\\"], vec!["a"]]);
        LanguageModel::estimate(&counts.unwrap(), 0).unwrap()
    };
    let text = |model: &LanguageModel| {
        let mut bytes = Vec::new();
        arpa::write(&mut bytes, model).map(|()| String::from_utf8(bytes).unwrap())
    };
    let model = Probabilities::new(estimate("<UNK>"), Split::Whitespace)
        .model()
        .clone();
    let words = ["a", "<UNK>", "a\u{a0}b", "z", "a"];
    let again = arpa::read(text(&model).unwrap().as_bytes()).unwrap().0;
    assert_eq!(
        again.score(words, Ends::Both),
        model.score(words, Ends::Both)
    );
    assert_eq!(text(&again).unwrap(), text(&model).unwrap());
    assert_eq!(
        scores(&text(&arpa::read(FILE.as_bytes()).unwrap().0).unwrap()),
        SCORES
    );

    for (word, cause) in [
        ("", "is empty"),
        ("x y", "`x y`, which holds white"),
        ("<unk>", "marker"),
        ("</s>", "marker"),
    ] {
        assert!(
            text(&estimate(word))
                .unwrap_err()
                .to_string()
                .contains(cause),
            "{word}"
        );
    }
}

#[test]
fn the_markers_are_read_as_kenlm_reads_them() {
    let with_unigram = |row: &str| {
        FILE.replace("1=5", "1=6")
            .replace("-2\ta\t", &format!("{row}\n-2\ta\t"))
    };
    let score = |file: &str, word: &str| {
        let (model, _) = arpa::read(file.as_bytes()).unwrap();
        model.score(["a", word], Ends::Both).log10_probability()
    };
    let ended_twice = with_unigram("-99\t</s>");
    assert_eq!(scores(&ended_twice), SCORES);
    assert_fails(
        arpa::read(
            ended_twice
                .replace("1=6", "1=7")
                .replace("-3\tb", "-3\ta\n-3\tb")
                .as_bytes(),
        ),
        12,
        "repeated",
    );

    // Which of the two comes first makes no difference.
    let both = with_unigram("-6\t<UNK>");
    let swapped = both
        .replace("-4\t<unk>", "?")
        .replace("-6\t<UNK>", "-4\t<unk>")
        .replace('?', "-6\t<UNK>");
    for file in [both, swapped] {
        assert_eq!([score(&file, "<UNK>"), score(&file, "z")], [-8.75, -6.75]);
    }
    assert_eq!(
        score(
            &FILE.replace("<unk>", "<UNK>").replace("a b\n", "a <UNK>\n"),
            "z"
        ),
        -4.0
    );
    let in_a_pair_alone = FILE.replace("<unk>", "c").replace("a b\n", "a <unk>\n");
    assert_eq!(score(&in_a_pair_alone, "z"), -4.0);
}
