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
        .map(|(run, count)| {
            (
                run.into_iter().map(|word| word.map(String::from)).collect(),
                count,
            )
        })
        .collect();
    runs.sort();
    runs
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
        let mut expected: Vec<_> = document
            .windows(3)
            .map(|run| (run.to_vec(), rng.u64(..)))
            .collect();
        let mut written = Vec::new();
        for (run, count) in &expected {
            write_run(&mut written, run.iter().map(Option::as_deref), *count).unwrap();
        }
        expected.sort();
        let text = String::from_utf8(written).unwrap();
        assert_eq!(
            table(&text).map(|table| runs(&table)).ok(),
            Some(expected),
            "{text:?}"
        );
    }
}

#[test]
fn single_padding_is_completed() {
    let full = table("<s> <s> a\t2\n<s> a b\t2\na b </s>\t2\nb </s> </s>\t2\n").unwrap();
    assert_eq!(
        runs(&table("ngram,count\n<s> a b,2\na b </s>,2\n").unwrap()),
        runs(&full)
    );
}

#[test]
fn faults_are_named_with_their_line() {
    assert_fails(table(""), 1, "end of the input");
    assert_fails(table("\njust some text\n"), 2, "a tab and a count");
    assert_fails(table("a\t1\n"), 1, "2 to 256 words");
    assert_fails(
        table("a b\t5\nb c\t4\nnew york c\t1\n"),
        3,
        "as long as most",
    );
    assert_fails(table("a b c\t5\nb c d\t4\nx y\t1\n"), 3, "as long as most");
    assert_fails(table("a </s> b\t1\n"), 1, "only after");
    assert_fails(table("a b\t1\nb c\t2\nc d\tmany\n"), 3, "many");
    assert_fails(table("a b\t1.5\n"), 1, "whole number");
}

#[test]
fn the_highest_of_several_orders_is_taken_and_capital_markers_pad() {
    let padded = "<s> <s> <s> a\t1\n<s> <s> a </s>\t1\n<s> a </s> </s>\t1\na </s> </s> </s>\t1\nw x y z\t2\n";
    let srilm = "a\t1\n<s> a\t1\n<s> a </s>\t1\nw x\t2\nw x y\t2\nw x y z\t2\n";
    for text in [srilm, &srilm.replace("s>", "S>")] {
        assert_eq!(runs(&table(text).unwrap()), runs(&table(padded).unwrap()));
        assert!(
            table(text).unwrap().warnings()[0]
                .message
                .contains("the 5 shorter")
        );
    }
    let mut written = Vec::new();
    write_run(&mut written, [Some("<S>"), Some("a")], 1).unwrap();
    for text in [str::from_utf8(&written).unwrap(), "<S> a\t1\na </s>\t1\n"] {
        assert_eq!(
            runs(&table(text).unwrap())[0].0,
            [Some("<S>".into()), Some("a".into())]
        );
    }
}

#[test]
fn quotes_are_words_where_most_quote_nothing() {
    let table = table("\" a b\t1\nc \" d\t1\ne f \"\t1\ng \" h\t1\n\" i \"\t1\n").unwrap();
    assert_eq!((runs(&table).len(), table.warnings().len()), (5, 0));
}
