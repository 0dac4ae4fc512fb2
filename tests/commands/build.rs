//! `ngram build` and `ngram compact`, token ids, and the binary files of KenLM.

use std::fs;

use crate::sandbox::Sandbox;

const HARBOUR: &str = "examples/data/harbour.txt";
const KENLM: &[u8] = include_bytes!("../../crates/kgram-model/tests/golden/kenlm-probing.bin");

/// Returns a sandbox with the counts of [`HARBOUR`] in `counts`, and as a table in `table`.
fn trained() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeed(&format!("ngram train --lines -o counts {HARBOUR}"));
    sandbox.write("table", sandbox.answer("ngram export counts"));
    sandbox
}

#[test]
fn every_form_is_that_of_training_and_estimating() {
    let sandbox = trained();
    sandbox.write("words", "<unk>\r\nThe FERRY,\r\nleaves at dawn.\r\n");
    for options in ["", "--prune 1", "--prune 0,0,1", "--vocabulary words"] {
        sandbox.succeed(&format!("ngram estimate counts {options} -o exact"));
        sandbox.succeed("ngram compact exact -o small");
        sandbox.write("exported", sandbox.answer("ngram export exact"));
        sandbox.succeed("ngram import --compact -o imported exported");
        sandbox.assert_prints(
            "ngram export imported",
            &sandbox.answer("ngram export small"),
        );

        for input in [HARBOUR, "--counts table"] {
            for (form, file, expected) in [
                ("", "built", "exact"),
                ("--compact", "built", "small"),
                ("--arpa", "arpa", "exported"),
            ] {
                sandbox.succeed(&format!("ngram build {options} {form} -o {file} {input}"));
                sandbox.assert_same_files(file, expected);
            }
        }
    }
    assert!(
        sandbox
            .answer("ngram info exact")
            .contains("distinct words\t7\n")
    );
    assert!(!sandbox.answer("ngram info exact").contains("form"));
    assert!(
        sandbox
            .answer("ngram info small")
            .contains("form\tcompact\n")
    );
}

#[test]
fn the_output_replaces_only_its_own_kind_of_file() {
    let sandbox = trained();
    sandbox.succeed(&format!("ngram build -o lm {HARBOUR}"));
    for output in [
        "--arpa -o lm",
        "--arpa -o table",
        "-o counts",
        "--compact -o table",
    ] {
        sandbox.assert_fails(&format!("ngram build {output} {HARBOUR}"), 2, "to replace");
    }
}

#[test]
fn bad_options_and_too_little_memory_say_what_would_work() {
    let sandbox = Sandbox::new();
    let numbers: Vec<String> = (0..30_000).map(|number| number.to_string()).collect();
    sandbox.write("numbers", numbers.join(" "));
    sandbox.write("blank", "\n");
    sandbox.write("other", "zebra\n");
    fs::create_dir(sandbox.path("temp")).unwrap();
    for (options, cause) in [
        ("--prune 1,1", "the first is 0"),
        ("--prune 0,0,0,1", "up to the highest"),
        ("--vocabulary blank", "the words of a vocabulary"),
        ("--vocabulary other", "some of the corpus's words"),
        ("-k 0", "k from 1 to 11"),
        ("--temp missing", "cannot use a temporary file in missing"),
        ("--temp temp --memory 1M", "allow more with --memory"),
        ("--temp temp --memory 8M", "--compact or --arpa"),
    ] {
        sandbox.assert_fails(&format!("ngram build {options} -o lm numbers"), 2, cause);
    }
    sandbox.assert_fails("ngram build -o lm blank", 2, "found none");
    assert!(!sandbox.path("lm").exists());
    sandbox.succeed("ngram build --temp temp --memory 8M --compact -o lm numbers");
    assert_eq!(fs::read_dir(sandbox.path("temp")).unwrap().count(), 0);
}

#[test]
fn a_table_that_a_stream_could_misread_is_refused() {
    let sandbox = Sandbox::new();
    for (table, cause) in [
        ("a b\t1\na b c\t1\n", "line 2: expected a run of 2 words"),
        ("a\t1\n", "line 1: expected a run of 2 words"),
        ("a b\t1,000\n", "a count in digits"),
        ("a b\t1999\t7\n", "a count in digits"),
        ("\"a b\"\t7\n", "a count in digits"),
        ("<S> a\t7\n", "for padding"),
        ("# documents: multiline\na b\t1\n", "several lines"),
        (
            "# split: words\na b\t1\n# split: whitespace\n",
            "as further up",
        ),
        ("<s> a b\t1\na b </s>\t1\n", "whole sentences"),
        ("<s> a\t1\na b\t1\n", "whole sentences"),
        ("<s> a\t2\na </s>\t1\n", "whole sentences"),
    ] {
        sandbox.write("table", table);
        sandbox.assert_fails("ngram build --counts -o lm table", 2, cause);
    }
}

#[test]
fn counts_with_no_padding_make_a_model() {
    let sandbox = Sandbox::new();
    sandbox.write("pairs", "of the\t90\nof a\t30\nin the\t50\n");
    sandbox.succeed("ngram import -o counts pairs");
    sandbox.succeed("ngram estimate counts -o estimated");
    sandbox.succeed("ngram build --counts -o built pairs");
    sandbox.assert_same_files("built", "estimated");
    let unsplit = "ngram build --counts --vocabulary pairs -o built pairs";
    sandbox.assert_fails(unsplit, 2, "a split for the vocabulary");
    assert!(
        sandbox
            .answer("ngram predict built of")
            .starts_with("the\t")
    );
}

#[test]
fn token_ids_are_read_as_their_digits_would_be() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "ids",
        "{\"ids\":[464, 7,50256]}\n{\"ids\":[]}\n{\"ids\":[7,50256,0]}\n",
    );
    sandbox.write("digits", "464 7 50256\n\n7 50256 0\n");
    for (command, model) in [("train --lines", "counts"), ("build", "lm")] {
        sandbox.succeed(&format!("ngram {command} -o {model} digits"));
        sandbox.succeed(&format!("ngram {command} --field ids -o {model}.ids ids"));
        sandbox.assert_same_files(model, &format!("{model}.ids"));
    }
    for command in ["overlap counts", "score lm"] {
        let expected = sandbox.answer(&format!("ngram {command} digits"));
        sandbox.assert_prints(&format!("ngram {command} --field ids ids"), &expected);
    }
    sandbox.write("floats", "{\"ids\":[1.5]}\n");
    sandbox.assert_fails("ngram score lm --field ids floats", 2, "line 1");
}

#[test]
fn a_binary_file_of_kenlm_scores_and_does_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("theirs", KENLM);
    sandbox.write("text", "the ferry turns\n");
    sandbox.write("capitals", "The Ferry turns\n");
    let scores = sandbox.answer("ngram score theirs text");
    assert!(scores.starts_with("-3.2949\t4\t0\t"), "{scores}");
    assert!(
        sandbox
            .answer("ngram score theirs capitals")
            .contains("\t4\t2\t")
    );
    sandbox.assert_prints("ngram score theirs --split words capitals", &scores);
    assert!(
        sandbox
            .answer("ngram info theirs")
            .starts_with("order\t4\nsplit\twhitespace\n")
    );

    for command in [
        "predict theirs the",
        "export theirs",
        "compact theirs -o lm",
    ] {
        sandbox.assert_fails(
            &format!("ngram {command}"),
            2,
            "KenLM's, which can score, but",
        );
    }
    sandbox.succeed("ngram build -o ours text");
    sandbox.assert_fails(
        "ngram score ours --split whitespace text",
        2,
        "own split, words",
    );
}

#[test]
fn a_model_of_pieces_needs_its_split_named() {
    // The words stand last, each with a NUL after it. They are looked up only by their hashes.
    let start = KENLM
        .windows(6)
        .position(|bytes| bytes == b"<unk>\0")
        .unwrap()
        + 6;
    let words = str::from_utf8(&KENLM[start..])
        .unwrap()
        .split_inclusive('\0');
    let pieces: String = words.flat_map(|word| ["▁", word]).collect();

    let sandbox = Sandbox::new();
    sandbox.write("pieces", [&KENLM[..start], pieces.as_bytes()].concat());
    sandbox.assert_fails(
        &format!("ngram score pieces {HARBOUR}"),
        2,
        "cut into those pieces first",
    );
    sandbox.succeed(&format!("ngram score pieces --split whitespace {HARBOUR}"));
}

#[test]
fn a_tiny_number_is_exported_without_an_exponent() {
    let arpa = "\\data\\\nngram 1=2\n\\1-grams:\n-1e-7 a\n-2 </s>\n\\end\\\n";
    let sandbox = Sandbox::new();
    sandbox
        .write("arpa", arpa)
        .succeed("ngram import -o lm arpa");
    let exported = sandbox.answer("ngram export lm");
    assert!(exported.contains("\n-0.0000001\ta\t") && exported.contains("\n-2\t</s>"));
}
