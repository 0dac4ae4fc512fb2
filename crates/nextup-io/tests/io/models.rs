//! A model remembers how its text was split, and whether its documents had several lines. Both
//! survive storing, merging, exporting and importing.

use kgram_model::{Ends, LanguageModel, WordModel};
use nextup_io::corpus::{Options, RowReader, Rows, Split};
use nextup_io::models::{Counts, ImportOptions, Model, Pruning, Scorer, Trainer, import};
use nextup_io::{Error, Setting};

use crate::{assert_asks_for, assert_refused};

fn train(text: &str, split: Split, options: &Options) -> Counts {
    let mut trainer = Trainer::new(2, split).unwrap();
    trainer.read(text.as_bytes(), options).unwrap();
    trainer.finish().unwrap()
}

/// Trains with each line as a document.
fn train_on_lines(text: &str, split: Split) -> Counts {
    train(text, split, &Options::new())
}

/// Trains with the whole text as one document.
fn train_on_whole(text: &str, split: Split) -> Counts {
    train(text, split, &Options::new().join_lines(true))
}

/// Opens a model as a release stored it: of these words as they are, and with this note.
fn stored_with_note(words: &str, note: &str) -> Counts {
    let model = WordModel::train(2, [words.split(' ')]).unwrap();
    let mut bytes = Vec::new();
    model.with_note(note).write_to(&mut bytes).unwrap();
    Model::read(&bytes[..]).unwrap().into_counts().unwrap()
}

/// Returns the split by which a stored model with this note is asked.
fn split_named_by(note: &str) -> Split {
    stored_with_note("a", note).split()
}

fn merged(first: &Counts, second: &Counts) -> Counts {
    first.clone().merge(second.clone()).unwrap()
}

fn bytes_of(counts: Counts) -> Vec<u8> {
    let mut bytes = Vec::new();
    Model::Counts(counts).write_to(&mut bytes).unwrap();
    bytes
}

fn exported(model: Model) -> String {
    let mut text = Vec::new();
    model.export(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn imported(text: &str, split: Option<Split>) -> Result<Model, Error> {
    let (model, _) = import(text.as_bytes(), &ImportOptions::new().split(split))?;
    Ok(model)
}

/// Imports a table of counts, and returns the split that it is given.
fn imported_split(table: &str, asked_for: Option<Split>) -> Result<Split, Error> {
    let counts = imported(table, asked_for)?.into_counts()?;
    Ok(counts.split())
}

fn first_rows(text: &str, split: Split) -> Rows {
    let mut reader = RowReader::new(text.as_bytes(), split);
    reader.next_rows().unwrap().unwrap()
}

/// Returns a model of each split, both trained afresh and as the first release stored it.
fn models_of_every_split() -> [Counts; 4] {
    // The words look like the comment that names the split in an exported file.
    let text = "the # split: words\nthe ebb";
    [
        train_on_lines(text, Split::Words),
        train_on_whole(text, Split::Whitespace),
        stored_with_note("the tide", "words"),
        stored_with_note("the tide", "whitespace"),
    ]
}

#[test]
fn a_stored_model_splits_by_the_rule_that_it_names() {
    let text = "Don’t İt ⚓\u{FE0F} 10\u{a0}000";
    for (note, expected) in [
        ("words", "don’t|i\u{307}t|⚓\u{FE0F}|10|000"),
        ("unified", "don't|i\u{307}t|⚓\u{FE0F}|10|000"),
        ("words-2", "don't|it|⚓|10|000"),
        ("whitespace", "Don’t|İt|⚓\u{FE0F}|10|000"),
        ("my own note", "Don’t|İt|⚓\u{FE0F}|10|000"),
        ("whitespace-2", "Don’t|İt|⚓\u{FE0F}|10\u{a0}000"),
    ] {
        let words = split_named_by(note).split(text);
        assert_eq!(words.join("|"), expected, "{note}");
    }
}

#[test]
fn an_older_model_merges_with_a_new_one_of_its_family() {
    let text = "Don’t İt ⚓\u{FE0F}";
    for (note, split) in [
        ("words", Split::Words),
        ("unified", Split::Words),
        ("whitespace", Split::Whitespace),
    ] {
        let old_words = split_named_by(note).split(text);
        let old = stored_with_note(&old_words.join(" "), note);
        let new = train_on_lines(text, split);

        // The old words are spelt the new way, as if both texts had been trained on together.
        let expected = bytes_of(train_on_lines(&format!("{text}\n{text}"), split));
        assert_eq!(bytes_of(merged(&old, &new)), expected, "{note}");
        assert_eq!(bytes_of(merged(&new, &old)), expected, "{note}");

        assert_eq!(merged(&old, &old).model().note(), note);
    }
}

#[test]
fn models_of_different_families_do_not_merge() {
    let by_words = train_on_lines("a", Split::Words);
    let by_whitespace = train_on_lines("a", Split::Whitespace);
    let cause = "the split words, found the split whitespace";
    assert_refused(by_words.merge(by_whitespace), cause);
}

#[test]
fn an_exported_arpa_file_keeps_the_split() {
    for counts in models_of_every_split() {
        let split = counts.split();
        let probabilities = counts
            .with_documents_as_sentences()
            .estimate(&Pruning::new())
            .unwrap();

        let arpa = exported(Model::Probabilities(probabilities));
        let start = format!("# split: {split}\n\\data\\\n");
        assert!(arpa.starts_with(&start), "{arpa}");

        let model = imported(&arpa, None).unwrap();
        assert_eq!(model.into_probabilities().unwrap().split(), split);
    }
}

#[test]
fn exported_tables_that_are_joined_import_as_the_merged_models() {
    for counts in models_of_every_split() {
        let expected = bytes_of(merged(&counts, &counts));

        let joined = exported(Model::Counts(counts)).repeat(2);
        let model = imported(&joined, None).unwrap();
        assert_eq!(bytes_of(model.into_counts().unwrap()), expected, "{joined}");
    }
}

#[test]
fn a_split_that_cannot_be_right_is_refused() {
    let two_splits = "# split: words\na b\t1\n# split: whitespace\nb c\t1\n";
    for (table, asked_for, cause) in [
        (two_splits, None, "line 3"),
        ("# split: bytes\na b\t1\n", None, "`bytes`"),
        ("A B\t1\nB c\t1\n", Some(Split::Words), "2 of 3"),
    ] {
        assert_asks_for(imported_split(table, asked_for), Setting::Split, cause);
    }

    let settled = imported_split(two_splits, Some(Split::Whitespace));
    assert_eq!(settled.unwrap(), Split::Whitespace);
}

#[test]
fn a_split_that_is_not_named_is_told_from_the_words() {
    for (table, split) in [("a b\t1\n", Split::Words), ("a B\t1\n", Split::Whitespace)] {
        assert_eq!(imported_split(table, None).unwrap(), split);
    }
}

#[test]
fn the_counts_of_whole_documents_are_not_taken_for_sentences() {
    let of_two_lines = train_on_whole("a b\nb c\n", Split::Words);
    let after_merging = merged(&train_on_whole("a c", Split::Words), &of_two_lines);
    let table = exported(Model::Counts(of_two_lines.clone()));
    let model = imported(&table, Some(Split::Whitespace)).unwrap();
    let after_importing = model.into_counts().unwrap();
    // This note does not say whether lines were joined, so the length of the document has to.
    let unmarked_book = stored_with_note("a b ".repeat(200).trim(), "unified");

    for counts in [of_two_lines, after_merging, after_importing, unmarked_book] {
        assert_asks_for(
            counts.estimate(&Pruning::new()),
            Setting::Lines,
            "several lines",
        );

        let expected = LanguageModel::estimate(counts.model(), 0).unwrap();
        let estimated = counts
            .with_documents_as_sentences()
            .estimate(&Pruning::new())
            .unwrap();
        let score = estimated.model().score(["a", "b"], Ends::Both);
        assert_eq!(score, expected.score(["a", "b"], Ends::Both));
    }
}

#[test]
fn a_whole_document_of_one_line_is_a_sentence() {
    let whole = train_on_whole("a b\n\n", Split::Words)
        .estimate(&Pruning::new())
        .unwrap();
    let by_lines = train_on_lines("a b\n", Split::Words)
        .estimate(&Pruning::new())
        .unwrap();
    let expected = exported(Model::Probabilities(by_lines));
    assert_eq!(exported(Model::Probabilities(whole)), expected);
}

#[test]
fn a_very_long_row_is_scored_as_a_batch_would_score_it() {
    let counts = train_on_lines("a b\nb a a", Split::Whitespace);
    let probabilities = counts.estimate(&Pruning::new()).unwrap();
    let rows = first_rows(&"a b c ".repeat(400_000), Split::Whitespace);

    let model = probabilities.model();
    let batch = model.score_each(&rows.sentences(), Ends::Both);
    assert_eq!(
        Scorer::from(probabilities).score_rows(&rows).unwrap(),
        [Some(batch[0])]
    );
}

#[test]
fn rows_of_another_split_are_not_scored() {
    let counts = train_on_lines("a b\nb a a", Split::Whitespace);
    let probabilities = counts.estimate(&Pruning::new()).unwrap();
    let rows = first_rows("a", Split::Words);
    let cause = "the model's split, whitespace, found words";
    assert_refused(Scorer::from(probabilities).score_rows(&rows), cause);
}

#[test]
fn many_texts_score_as_each_does_alone() {
    let counts = train_on_lines("the tide turns\nthe ferry leaves\n", Split::Words);
    let estimated = counts.estimate(&Pruning::new()).unwrap();
    let scorer = Scorer::from(estimated);

    let rng = &mut fastrand::Rng::with_seed(1);
    let pieces = ["The ", "tide ", "ferry", " turns", "\n", " ", "é"];
    let mut texts = vec![String::new(); 5000];
    for text in &mut texts {
        for _ in 0..rng.usize(..12) {
            text.push_str(pieces[rng.usize(..pieces.len())]);
        }
    }

    for ends in [Ends::Both, Ends::Neither] {
        let alone = texts.iter().map(|text| scorer.score_text(text, ends));
        let expected: Vec<_> = alone.map(Result::unwrap).collect();
        assert_eq!(scorer.score_texts(&texts, ends).unwrap(), expected);
    }
}
