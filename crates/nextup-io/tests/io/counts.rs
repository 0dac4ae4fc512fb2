//! Tables of counts, with a run of words and its count on each line.

use fastrand::Rng;
use nextup_io::Error;
use nextup_io::counts::{Options, Table, read, write_run};

use crate::{assert_fails, awkward_text};

/// One line of a table. A word that is `None` is padding.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    words: Vec<Option<String>>,
    count: u64,
}

fn table(text: &str) -> Result<Table, Error> {
    read(text.as_bytes(), &Options::new())
}

/// Reads a table that has to be good, and returns its runs in sorted order.
#[track_caller]
fn runs(text: &str) -> Vec<Run> {
    let table = table(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    let mut runs = Vec::new();
    for (words, count) in table.runs() {
        let words = words.into_iter().map(|word| word.map(String::from));
        runs.push(Run {
            words: words.collect(),
            count,
        });
    }
    runs.sort();
    runs
}

/// Returns the run that has these words, where `_` stands for padding.
fn run(words: &str, count: u64) -> Run {
    let words = words.split(' ').map(|word| match word {
        "_" => None,
        word => Some(word.to_owned()),
    });
    Run {
        words: words.collect(),
        count,
    }
}

fn written(runs: &[Run]) -> String {
    let mut bytes = Vec::new();
    for run in runs {
        let words = run.words.iter().map(Option::as_deref);
        write_run(&mut bytes, words, run.count).unwrap();
    }
    String::from_utf8(bytes).unwrap()
}

#[test]
fn any_words_are_read_back_as_written() {
    for seed in 0..20_000 {
        let rng = &mut Rng::with_seed(seed);
        let mut document: Vec<_> = (0..rng.usize(3..6))
            .map(|_| Some(awkward_text(rng)))
            .collect();
        if rng.bool() {
            document = [vec![None; 2], document, vec![None; 2]].concat();
        }

        let mut expected = Vec::new();
        for words in document.windows(3) {
            expected.push(Run {
                words: words.to_vec(),
                count: rng.u64(..),
            });
        }
        let text = written(&expected);
        expected.sort();
        assert_eq!(runs(&text), expected, "{text:?}");
    }
}

#[test]
fn single_padding_is_completed() {
    let expected = ["_ _ a", "_ a b", "a b _", "b _ _"].map(|words| run(words, 2));
    let full = "<s> <s> a\t2\n<s> a b\t2\na b </s>\t2\nb </s> </s>\t2\n";
    let single = "ngram,count\n<s> a b,2\na b </s>,2\n";
    assert_eq!(runs(full), expected);
    assert_eq!(runs(single), expected);
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, line, cause) in [
        ("", 1, "end of the input"),
        ("\njust some text\n", 2, "a tab and a count"),
        ("a\t1\n", 1, "2 to 256 words"),
        ("a b\t5\nb c\t4\nnew york c\t1\n", 3, "as long as most"),
        ("a b c\t5\nb c d\t4\nx y\t1\n", 3, "as long as most"),
        ("a </s> b\t1\n", 1, "only after"),
        ("a b\t1\nb c\t2\nc d\tmany\n", 3, "many"),
        ("a b\t1.5\n", 1, "whole number"),
    ] {
        assert_fails(table(text), line, cause);
    }
}

#[test]
fn the_highest_of_several_orders_is_taken_and_capital_markers_pad() {
    let expected = [
        run("_ _ _ a", 1),
        run("_ _ a _", 1),
        run("_ a _ _", 1),
        run("a _ _ _", 1),
        run("w x y z", 2),
    ];
    let padded = "<s> <s> <s> a\t1\n\
                  <s> <s> a </s>\t1\n\
                  <s> a </s> </s>\t1\n\
                  a </s> </s> </s>\t1\n\
                  w x y z\t2\n";
    assert_eq!(runs(padded), expected);

    let from_srilm = "a\t1\n<s> a\t1\n<s> a </s>\t1\nw x\t2\nw x y\t2\nw x y z\t2\n";
    let in_capitals = from_srilm.replace("s>", "S>");
    for text in [from_srilm, &in_capitals] {
        assert_eq!(runs(text), expected);

        let table = table(text).unwrap();
        let message = &table.warnings()[0].message;
        assert!(message.contains("the 5 shorter"), "{message}");
    }
}

#[test]
fn a_capital_marker_is_a_word_if_it_is_escaped_or_the_file_has_small_ones() {
    let escaped = written(&[run("<S> a", 1)]);
    assert_eq!(runs(&escaped), [run("<S> a", 1)]);

    let mixed = "<S> a\t1\na </s>\t1\n";
    assert_eq!(runs(mixed), [run("<S> a", 1), run("a _", 1)]);
}

#[test]
fn quotes_are_words_where_most_quote_nothing() {
    let text = "\" a b\t1\nc \" d\t1\ne f \"\t1\ng \" h\t1\n\" i \"\t1\n";
    let expected = ["\" a b", "\" i \"", "c \" d", "e f \"", "g \" h"];
    assert_eq!(runs(text), expected.map(|words| run(words, 1)));
    assert_eq!(table(text).unwrap().warnings(), []);
}
