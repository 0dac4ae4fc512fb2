use fastrand::Rng;
use nextup_io::Error;
use nextup_io::counts::{Options, Table, read, write_run};

use crate::{assert_fails, awkward_text};

fn table(text: &str) -> Result<Table, Error> {
    read(text.as_bytes(), &Options::new())
}

fn runs(table: &Table) -> Vec<(Vec<Option<String>>, u64)> {
    let mut runs: Vec<_> = table
        .runs()
        .map(|(run, count)| (run.into_iter().map(|word| word.map(String::from)).collect(), count))
        .collect();
    runs.sort();
    runs
}

#[test]
fn any_words_are_read_back_as_written() {
    for seed in 0..20_000 {
        let rng = &mut Rng::with_seed(seed);
        let mut document: Vec<_> = (0..rng.usize(3..6)).map(|_| Some(awkward_text(rng))).collect();
        if rng.bool() {
            document = [vec![None; 2], document, vec![None; 2]].concat();
        }
        let mut expected: Vec<_> =
            document.windows(3).map(|run| (run.to_vec(), rng.u64(..))).collect();
        let mut written = Vec::new();
        for (run, count) in &expected {
            write_run(&mut written, run.iter().map(Option::as_deref), *count).unwrap();
        }
        expected.sort();
        let text = String::from_utf8(written).unwrap();
        assert_eq!(table(&text).map(|table| runs(&table)).ok(), Some(expected), "{text:?}");
    }
}

#[test]
fn single_padding_is_completed() {
    let full = table("<s> <s> a\t2\n<s> a b\t2\na b </s>\t2\nb </s> </s>\t2\n").unwrap();
    assert_eq!(runs(&table("ngram,count\n<s> a b,2\na b </s>,2\n").unwrap()), runs(&full));
}

#[test]
fn faults_are_named_with_their_line() {
    assert_fails(table(""), 1, "end of the input");
    assert_fails(table("\njust some text\n"), 2, "a tab and a count");
    assert_fails(table("a\t1\n"), 1, "2 to 256 words");
    assert_fails(table("a b\t1\na b c\t1\n"), 2, "run of 2 words");
    assert_fails(table("a </s> b\t1\n"), 1, "only after");
    assert_fails(table("a b\t1\nb c\t2\nc d\tmany\n"), 3, "many");
    assert_fails(table("a b\t1.5\n"), 1, "whole number");
}
