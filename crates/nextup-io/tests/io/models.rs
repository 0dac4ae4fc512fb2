use kgram_model::WordModel;
use nextup_io::corpus::{Options, RowReader, Split};
use nextup_io::models::{Counts, ImportOptions, Model, Trainer, import};
use nextup_io::{Error, Setting};

use crate::assert_asks_for;

fn train(text: &str, split: Split, joins_lines: bool) -> Counts {
    let mut trainer = Trainer::new(2, split).unwrap();
    trainer
        .read(text.as_bytes(), &Options::new().join_lines(joins_lines))
        .unwrap();
    trainer.finish().unwrap()
}

/// A model as a release stored it, with these words as they are.
fn stored_with_note(words: &str, note: &str) -> Counts {
    let mut bytes = Vec::new();
    let model = WordModel::train(2, [words.split(' ')]).unwrap();
    model.with_note(note).write_to(&mut bytes).unwrap();
    Model::read(&bytes[..]).unwrap().into_counts().unwrap()
}

fn bytes_of(model: &Model) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write_to(&mut bytes).unwrap();
    bytes
}

fn exported(model: &Model) -> String {
    let mut text = Vec::new();
    model.export(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn imported(text: &str, split: Option<Split>) -> Result<Model, Error> {
    Ok(import(text.as_bytes(), &ImportOptions::new().split(split))?.0)
}

const AWKWARD: &str = "Don’t İt ⚓\u{FE0F} 10\u{a0}000";

#[test]
fn a_stored_model_splits_by_the_rule_that_it_names() {
    for (note, words) in [
        ("words", "don’t|i\u{307}t|⚓\u{FE0F}|10|000"),
        ("unified", "don't|i\u{307}t|⚓\u{FE0F}|10|000"),
        ("words-2", "don't|it|⚓|10|000"),
        ("whitespace", "Don’t|İt|⚓\u{FE0F}|10|000"),
        ("my own note", "Don’t|İt|⚓\u{FE0F}|10|000"),
        ("whitespace-2", "Don’t|İt|⚓\u{FE0F}|10\u{a0}000"),
    ] {
        assert_eq!(
            stored_with_note("a", note).split().split(AWKWARD).join("|"),
            words,
            "{note}"
        );
    }
}

#[test]
fn an_older_model_merges_with_a_new_one_of_its_family() {
    for (note, split) in [
        ("words", Split::Words),
        ("unified", Split::Words),
        ("whitespace", Split::Whitespace),
    ] {
        let text = "Don’t İt ⚓\u{FE0F}";
        let old = stored_with_note(
            &stored_with_note("a", note).split().split(text).join(" "),
            note,
        );
        let new = train(text, split, false);
        let expected = bytes_of(&Model::Counts(train(
            &format!("{text}\n{text}"),
            split,
            false,
        )));
        for sum in [old.clone().merge(new.clone()), new.merge(old.clone())] {
            assert!(bytes_of(&Model::Counts(sum.unwrap())) == expected, "{note}");
        }
        assert_eq!(old.clone().merge(old).unwrap().model().note(), note);
    }
    assert!(
        train("a", Split::Words, false)
            .merge(train("a", Split::Whitespace, false))
            .is_err()
    );
}

#[test]
fn export_and_import_keep_the_split_and_the_mark() {
    let text = "the # split: words\nthe ebb";
    for counts in [
        train(text, Split::Words, false),
        train(text, Split::Whitespace, true),
        stored_with_note("the tide", "words"),
        stored_with_note("the tide", "whitespace"),
    ] {
        let probabilities = counts
            .clone()
            .with_documents_as_sentences()
            .estimate(0)
            .unwrap();
        let arpa = exported(&Model::Probabilities(probabilities));
        assert!(arpa.starts_with(&format!("# split: {}\n\\data\\\n", counts.split())));
        assert_eq!(
            imported(&arpa, None)
                .unwrap()
                .into_probabilities()
                .unwrap()
                .split(),
            counts.split()
        );

        let twice = Model::Counts(counts.clone().merge(counts.clone()).unwrap());
        let joined = exported(&Model::Counts(counts)).repeat(2);
        assert!(
            bytes_of(&imported(&joined, None).unwrap()) == bytes_of(&twice),
            "{joined}"
        );
    }
}

#[test]
fn a_split_that_cannot_be_right_is_refused() {
    let split_of = |text: &str, split| Ok(imported(text, split)?.into_counts()?.split());
    let mixed = "# split: words\na b\t1\n# split: whitespace\nb c\t1\n";
    assert_asks_for(split_of(mixed, None), Setting::Split, "line 3");
    assert_eq!(
        split_of(mixed, Some(Split::Whitespace)).unwrap(),
        Split::Whitespace
    );
    assert_asks_for(
        split_of("# split: bytes\na b\t1\n", None),
        Setting::Split,
        "`bytes`",
    );
    assert_asks_for(
        split_of("A B\t1\nB c\t1\n", Some(Split::Words)),
        Setting::Split,
        "2 of 3",
    );
    assert_eq!(split_of("a b\t1\n", None).unwrap(), Split::Words);
    assert_eq!(split_of("a B\t1\n", None).unwrap(), Split::Whitespace);
}

#[test]
fn the_counts_of_whole_documents_are_not_taken_for_sentences() {
    let joined = train("a b\nb c\n", Split::Words, true);
    let sum = train("a c", Split::Words, true)
        .merge(joined.clone())
        .unwrap();
    let table = exported(&Model::Counts(joined.clone()));
    let again = imported(&table, Some(Split::Whitespace))
        .unwrap()
        .into_counts()
        .unwrap();
    let unmarked_book = stored_with_note("a b ".repeat(200).trim(), "unified");
    for counts in [joined, sum, again, unmarked_book] {
        assert_asks_for(counts.estimate(0), Setting::Lines, "several lines");
        assert!(counts.with_documents_as_sentences().estimate(0).is_ok());
    }
    assert!(train("a b\n\n", Split::Words, true).estimate(0).is_ok());
}

#[test]
fn a_very_long_row_is_scored_as_a_batch_would_score_it() {
    let probabilities = train("a b\nb a a", Split::Whitespace, false)
        .estimate(0)
        .unwrap();
    let line = "a b c ".repeat(400_000);
    let rows = RowReader::new(line.as_bytes(), Split::Whitespace)
        .next_rows()
        .unwrap()
        .unwrap();
    let batch = probabilities
        .model()
        .score_each(&rows.sentences(), kgram_model::Ends::Both);
    assert_eq!(probabilities.score_rows(&rows).unwrap(), [Some(batch[0])]);

    let other_split = RowReader::new(&b"a"[..], Split::Words)
        .next_rows()
        .unwrap()
        .unwrap();
    assert!(probabilities.score_rows(&other_split).is_err());
}
