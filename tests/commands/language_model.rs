//! The commands of `ngram` that make and ask a language model.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::sandbox::Sandbox;

/// A model whose scores are round enough to be worked out in the head.
const ARPA: &str = r"\data\
ngram 1=5
ngram 2=1
\1-grams:
-99 <s>
-1 </s>
-5 <unk>
-3 Ab -1
-2 Ac
\2-grams:
-0.5 Ab Ab
\end\
";

/// Four lines: one that ends as on Windows, a blank one, one with an unknown word, and one that has
/// no ending.
const TEXT: &str = "Ab Ab\r\n\nx  Ac\nAc";

/// Returns a sandbox that has [`ARPA`] in `arpa`, its model in `lm`, and [`TEXT`] in `text`.
fn imported() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("arpa", ARPA);
    sandbox.write("text", TEXT);
    sandbox.succeed("ngram import -o lm arpa");
    sandbox
}

/// As [`imported`], and with `counts` too, whose one document has 200 lines.
fn imported_and_trained() -> Sandbox {
    let sandbox = imported();
    sandbox.write("long", "a b\n".repeat(200));
    sandbox.succeed("ngram train -o counts long");
    sandbox
}

#[test]
fn every_line_is_scored() {
    let outcome = imported().succeed("ngram score lm < text");
    let expected = "-5.5000\t3\t0\t68.1292\n\
                    -1.0000\t1\t0\t10.0000\n\
                    -8.0000\t3\t1\t464.1589\n\
                    -3.0000\t2\t0\t31.6228\n";
    assert_eq!(outcome.stdout, expected);
    outcome.assert_tells("-17.5000, tokens 9, unknown words 1");
}

#[test]
fn every_word_is_scored() {
    let outcome = imported().succeed("ngram score lm text --words");
    let expected = "Ab\t-3.000000\t1\nAb\t-0.500000\t2\n</s>\t-2.000000\t1\n\
                    </s>\t-1.000000\t1\n\
                    x\t-5.000000\t1\nAc\t-2.000000\t1\n</s>\t-1.000000\t1\n\
                    Ac\t-2.000000\t1\n</s>\t-1.000000\t1\n";
    assert_eq!(outcome.stdout, expected);
    outcome.assert_tells("-17.5000, tokens 9, unknown words 1");
}

#[test]
fn lines_that_pass_the_filter_are_printed_as_they_are() {
    let sandbox = imported();
    sandbox.assert_prints("ngram score - text --max-perplexity inf < lm", TEXT);

    // The last line of the first file is given an ending, so that the next does not join it.
    let line = "ngram score lm text text --max-perplexity 100";
    sandbox.assert_prints(line, "Ab Ab\r\n\nAc\nAb Ab\r\n\nAc");
}

#[test]
fn another_program_can_talk_to_it_through_pipes() {
    let sandbox = imported();
    let mut command = sandbox.command("ngram score lm");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();

    for (question, expected) in [
        ("Ac", "-3.0000\t2\t0\t31.6228"),
        ("", "-1.0000\t1\t0\t10.0000"),
    ] {
        writeln!(questions, "{question}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), expected);
    }

    drop(questions);
    assert!(child.wait().unwrap().success());
}

#[test]
fn predictions_follow_the_context_and_the_letters() {
    let sandbox = imported();
    for (arguments, expected) in [
        ("'' --start", "Ac\t-2.000000\nAb\t-3.000000\n"),
        ("'x Ab' -n 1", "Ab\t-0.500000\n"),
        ("Ab --prefix Ac", "Ac\t-3.000000\n"),
    ] {
        sandbox.assert_prints(&format!("ngram predict lm {arguments}"), expected);
    }

    // The markers, such as `</s>`, are not words.
    sandbox.assert_fails("ngram predict lm Ab --prefix <", 1, "no word begins");
}

#[test]
fn a_document_of_several_lines_is_a_sentence_only_on_request() {
    let sandbox = imported_and_trained();
    sandbox.assert_fails("ngram estimate counts -o estimated", 2, "--lines");

    let outcome = sandbox.succeed("ngram estimate counts -o estimated --documents");
    outcome.assert_tells("too few counts");

    let expected = "order\t3\nsplit\twords\ndistinct words\t2\n\
                    1-grams\t5\n2-grams\t4\n3-grams\t4\n\
                    fallback discounts\t1\nfallback discounts\t2\nfallback discounts\t3\n";
    sandbox.assert_prints("ngram info estimated", expected);
}

#[test]
fn an_exported_model_scores_alike_when_it_is_imported() {
    let sandbox = imported_and_trained();
    sandbox.succeed("ngram estimate counts -o estimated --documents");
    sandbox.write("exported", sandbox.answer("ngram export estimated"));
    sandbox.succeed("ngram import -o copy exported");

    // All the words of `text` are unknown to this model, and all those of `long` are known.
    let expected = sandbox.answer("ngram score estimated text long --words");
    sandbox.assert_prints("ngram score copy text long --words", &expected);
}

#[test]
fn each_kind_of_file_is_told_apart() {
    let sandbox = imported_and_trained();
    sandbox.write("kenlm", "mmap lm http://\0\0\0\0");
    for (line, advice) in [
        ("ngram score counts text", "`ngram estimate`"),
        ("ngram count lm a", "`ngram train`"),
        ("ngram score arpa text", "`ngram import`"),
        ("ngram estimate counts -o counts", "found a model of counts"),
        ("ngram score kenlm text", "cut short"),
        ("ngram import -o new kenlm", "`ngram score` takes it"),
    ] {
        sandbox.assert_fails(line, 2, advice);
    }
}

#[test]
fn a_word_that_is_spelt_like_a_marker_is_not_exported() {
    let sandbox = Sandbox::new();
    sandbox.write("text", "a <s>");
    sandbox.succeed("ngram train --split whitespace -o counts text");
    sandbox.succeed("ngram estimate counts -o lm");
    sandbox.assert_fails("ngram export lm", 2, "`<s>`, which is spelt like a marker");
}

#[test]
fn a_model_may_be_replaced_by_one_of_its_kind() {
    let sandbox = imported_and_trained();
    sandbox.succeed("ngram train --lines -o counts text");
    sandbox.succeed("ngram estimate counts -o lm");

    sandbox.succeed("ngram train --lines -o fresh-counts text");
    sandbox.succeed("ngram estimate fresh-counts -o fresh-lm");
    sandbox.assert_same_files("counts", "fresh-counts");
    sandbox.assert_same_files("lm", "fresh-lm");
}

#[test]
fn rows_of_json_are_filtered_and_given_their_perplexity() {
    let sandbox = imported();
    let rows = [
        r#"{"text": "Ac"}"#,
        r#"{"text": ""}"#,
        "{",
        r#"{"p":0,"text":"Ab Ab"}"#,
    ];
    sandbox.write("rows", rows.join("\n"));

    let scores = "-3.0000\t2\t0\t31.6228\n-1.0000\t1\t0\t10.0000\n\n-5.5000\t3\t0\t68.1292\n";
    let first_row = "{\"text\": \"Ac\"}\n";
    let with_fields = "{\"text\": \"Ac\", \"p\": 31.6228}\n{\"p\":68.1292,\"text\":\"Ab Ab\"}";
    for (options, expected) in [
        ("", scores),
        ("--max-perplexity 9", ""),
        ("--min-perplexity 20 --max-perplexity 40", first_row),
        ("--min-perplexity 20 --add-field p", with_fields),
    ] {
        let line = format!("ngram score lm rows --skip-bad {options}");
        sandbox.assert_prints(&line, expected);
    }

    sandbox.assert_fails("ngram score lm rows --add-field text", 2, "holds the text");
    sandbox.assert_fails("ngram score lm text --add-field p", 2, "a JSON object");
}
