use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::sandbox::Sandbox;

const ARPA: &str = "\\data\\\nngram 1=5\nngram 2=1\n\\1-grams:\n-99 <s>\n-1 </s>\n-5 <unk>\n-3 Ab -1\n-2 Ac\n\
                    \\2-grams:\n-0.5 Ab Ab\n\\end\\\n";

fn imported() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("arpa", ARPA)
        .write("text", b"Ab Ab\r\n\nx  Ac\nAc")
        .answer("ngram import -o lm arpa");
    sandbox
}

#[test]
fn every_line_is_scored_or_filtered() {
    let sandbox = imported();
    let scored = sandbox.run("ngram score lm < text");
    assert_eq!(
        scored.stdout,
        "-5.5000\t3\t0\t68.1292\n-1.0000\t1\t0\t10.0000\n-8.0000\t3\t1\t464.1589\n-3.0000\t2\t0\t31.6228\n"
    );
    assert!(
        scored
            .stderr
            .contains("-17.5000, tokens 9, unknown words 1")
    );
    assert!(
        sandbox
            .answer("ngram score lm text --words")
            .starts_with("Ab\t-3.000000\t1\nAb\t-0.500000\t2\n</s>\t-2.000000\t1\n</s>")
    );
    assert_eq!(
        sandbox.answer("ngram score lm text text --max-perplexity 100"),
        "Ab Ab\r\n\nAc\nAb Ab\r\n\nAc"
    );
    let all = sandbox
        .command("ngram score - text --max-perplexity inf < lm")
        .output()
        .unwrap();
    assert_eq!(all.stdout, sandbox.read("text"));
}

#[test]
fn another_program_can_talk_to_it_through_pipes() {
    let sandbox = imported();
    let mut child = sandbox
        .command("ngram score lm")
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, answer) in [("Ac", "-3.0000"), ("", "-1.0000")] {
        writeln!(child.stdin.as_ref().unwrap(), "{line}").unwrap();
        assert!(answers.next().unwrap().unwrap().starts_with(answer));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn predictions_follow_the_context_and_the_letters() {
    let sandbox = imported();
    assert_eq!(
        sandbox.answer("ngram predict lm '' --start"),
        "Ac\t-2.000000\nAb\t-3.000000\n"
    );
    assert_eq!(
        sandbox.answer("ngram predict lm 'x Ab' -n 1"),
        "Ab\t-0.500000\n"
    );
    assert_eq!(
        sandbox.answer("ngram predict lm Ab --prefix Ac"),
        "Ac\t-3.000000\n"
    );
    sandbox.assert_fails("ngram predict lm Ab --prefix <", 1, "no word begins");
}

#[test]
fn each_kind_of_file_is_told_apart() {
    let sandbox = imported();
    sandbox
        .write("long", "a b\n".repeat(200))
        .answer("ngram train -o counts long");
    sandbox.assert_fails("ngram estimate counts -o lm2", 2, "--lines");
    let notes = sandbox
        .run("ngram estimate counts -o lm2 --documents")
        .stderr;
    assert!(notes.contains("too few counts"), "{notes}");
    assert!(
        sandbox
            .answer("ngram info lm2")
            .starts_with("order\t3\nsplit\twords\ndistinct words\t2\n1-grams\t5\n")
    );
    sandbox
        .write("arpa2", sandbox.answer("ngram export lm2"))
        .answer("ngram import -o lm3 arpa2");
    assert_eq!(
        sandbox.answer("ngram score lm3 text --words"),
        sandbox.answer("ngram score lm2 text --words")
    );

    sandbox.assert_fails("ngram score counts text", 2, "`ngram estimate`");
    sandbox.assert_fails("ngram count lm a", 2, "`ngram train`");
    sandbox.assert_fails("ngram score arpa text", 2, "`ngram import`");
    sandbox.assert_fails(
        "ngram estimate counts -o counts",
        2,
        "found a model of counts",
    );
    sandbox.write("binary", "mmap lm http://\0\0\0\0");
    for line in ["ngram score binary text", "ngram import -o x binary"] {
        sandbox.assert_fails(line, 2, "get the ARPA file");
    }
    sandbox
        .write("table", "a b\t1\n")
        .answer("ngram import -o unpadded table");
    sandbox.assert_fails("ngram estimate unpadded -o x", 2, "padding");
    sandbox
        .write("marked", "a <s>")
        .answer("ngram train --split whitespace -o counts marked");
    sandbox.answer("ngram estimate counts -o lm2");
    sandbox.assert_fails("ngram export lm2", 2, "`<s>`, which is spelt like a marker");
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
    let answer =
        |options: &str| sandbox.answer(&format!("ngram score lm rows --skip-bad {options}"));
    assert_eq!(
        answer(""),
        "-3.0000\t2\t0\t31.6228\n-1.0000\t1\t0\t10.0000\n\n-5.5000\t3\t0\t68.1292\n"
    );
    assert_eq!(answer("--max-perplexity 9"), "");
    assert_eq!(
        answer("--min-perplexity 20 --max-perplexity 40"),
        format!("{}\n", rows[0])
    );
    assert_eq!(
        answer("--min-perplexity 20 --add-field p"),
        "{\"text\": \"Ac\", \"p\": 31.6228}\n{\"p\":68.1292,\"text\":\"Ab Ab\"}"
    );
    sandbox.assert_fails("ngram score lm rows --add-field text", 2, "holds the text");
    sandbox.assert_fails("ngram score lm text --add-field p", 2, "a JSON object");
}
