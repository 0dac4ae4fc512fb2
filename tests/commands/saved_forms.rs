//! Every input, saved again in every ordinary way, gives the same result.

use std::io::Write;

use crate::sandbox::Sandbox;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let (start, end) = text.as_bytes().split_at(text.len() / 2);
    vec![
        text.replace('\n', "\r").into(),
        format!("\n \n{}", text.replace('\n', " \t\n\n\t ")).into(),
        text.trim_end().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        gzip(&utf16(&windows, u16::to_le_bytes)),
        [gzip(start), gzip(end)].concat(),
        windows.into(),
    ]
}

const INPUTS: [(&str, &str); 9] = [
    ("chatnoi in", "3 1\nä ö ä\n1\n2 ä\n"),
    ("input_method in", "2\nära\närger\n1\när 2\n"),
    ("min_append in", "2 3\n1 1\n2\n3\n9\n"),
    (
        "ngram train --lines -o - in",
        "Grüße aus Köln.\nGrüße zurück!\n",
    ),
    ("ngram import -o - in", "a ü\t3\nü a\t2\n"),
    ("suggest list in ''", "word,weight\nüber,3\nab c,5\n"),
    ("suggest list in ''", "über\nab c\n"),
    (
        "suggest list in ''",
        "---\nname: x\n...\nü\tu e\t5\nö\to e\n",
    ),
    ("schedule counts in 10", "name\tweight\nKöln\t3\nBonn\t2\n"),
];

#[test]
fn ordinary_forms_change_nothing() {
    let sandbox = Sandbox::new();
    let learned = (
        "suggest list examples/data/places.tsv z --learned in",
        "nextup-learned 1\nuses\t2\tZürich\nend\n",
    );
    for (line, text) in INPUTS.into_iter().chain([learned]) {
        let expected = sandbox.write("in", text).run(line);
        assert!(
            expected.code == Some(0) && !expected.stdout.is_empty(),
            "{expected:?}"
        );
        for (index, bytes) in saved_forms(text).into_iter().enumerate() {
            assert_eq!(
                sandbox.write("in", bytes).run(line),
                expected,
                "{line}, form {index}"
            );
        }
    }
}

#[test]
fn another_encoding_is_asked_for_and_then_read() {
    let sandbox = Sandbox::new();
    for (line, text) in INPUTS.into_iter().filter(|(_, text)| !text.is_ascii()) {
        let expected = sandbox.write("in", text).answer(line);
        let unnamed = sandbox
            .write("in", text.chars().map(|c| c as u8).collect::<Vec<_>>())
            .run(line);
        assert_eq!(unnamed.code, Some(2));
        assert!(
            unnamed.stderr.contains("in: line ") && unnamed.stderr.contains("--encoding"),
            "{unnamed:?}"
        );
        assert_eq!(
            sandbox.answer(&format!("{line} --encoding latin1")),
            expected
        );
    }
}

#[test]
fn binary_files_and_endless_tokens_are_refused() {
    let sandbox = Sandbox::new();
    let gigabyte = gzip(&vec![b'7'; 1 << 20]).repeat(1024);
    for (line, _) in INPUTS {
        sandbox
            .write("in", b"PK\x03\x04\x14\0\0\0\x08\0")
            .assert_fails(line, 2, "zip");
        sandbox
            .write("in", b"\x7FELF\x02\x01\x01\0\0")
            .assert_fails(line, 2, "binary");
        sandbox
            .write("in", &gigabyte)
            .assert_fails(line, 2, "within 256 MiB");
    }
}
