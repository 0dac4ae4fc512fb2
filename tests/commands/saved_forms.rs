//! Every input, saved again in every ordinary way, gives the same result.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::sandbox::Sandbox;

/// A command line for each reader, and a text for it to find in the file `in`.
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

/// The same for a learned file. It stands apart, since `--encoding` does not apply to it.
const LEARNED_INPUT: (&str, &str) = (
    "suggest list examples/data/places.tsv z --learned in",
    "nextup-learned 1\nuses\t2\tZürich\nend\n",
);

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

/// Returns the name of each way to save `text`, with the bytes that it gives.
fn saved_forms(text: &str) -> [(&'static str, Vec<u8>); 8] {
    let spaced_out = format!("\n \n{}", text.replace('\n', " \t\n\n\t "));
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (first_half, second_half) = text.as_bytes().split_at(text.len() / 2);
    let packed_in_halves = [gzip(first_half), gzip(second_half)].concat();
    [
        ("lone returns", text.replace('\n', "\r").into()),
        ("blank lines and indents", spaced_out.into()),
        ("no last line ending", text.trim_end().into()),
        ("UTF-16LE", utf16(&windows, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&windows, u16::to_be_bytes)),
        ("packed UTF-16LE", gzip(&utf16(&windows, u16::to_le_bytes))),
        ("two packed halves", packed_in_halves),
        ("Windows", windows.into()),
    ]
}

#[test]
fn ordinary_forms_change_nothing() {
    let sandbox = Sandbox::new();
    for (line, text) in INPUTS.into_iter().chain([LEARNED_INPUT]) {
        sandbox.write("in", text);
        let expected = sandbox.succeed(line);
        assert_ne!(expected.stdout, "", "{line}");

        for (form, bytes) in saved_forms(text) {
            sandbox.write("in", bytes);
            assert_eq!(sandbox.run(line), expected, "{line}, with {form}");
        }
    }
}

#[test]
fn another_encoding_is_asked_for_and_then_read() {
    let sandbox = Sandbox::new();
    for (line, text) in INPUTS {
        // ASCII is the same in both encodings.
        if text.is_ascii() {
            continue;
        }
        sandbox.write("in", text);
        let expected = sandbox.answer(line);

        sandbox.write("in", latin1(text));
        sandbox.assert_fails(line, 2, "in: line ");
        sandbox.assert_fails(line, 2, "--encoding");
        sandbox.assert_prints(&format!("{line} --encoding latin1"), &expected);
    }
}

#[test]
fn binary_files_and_endless_tokens_are_refused() {
    let sandbox = Sandbox::new();
    let gigabyte_of_digits = gzip(&vec![b'7'; 1 << 20]).repeat(1024);
    for (bytes, cause) in [
        (&b"PK\x03\x04\x14\0\0\0\x08\0"[..], "zip"),
        (b"\x7FELF\x02\x01\x01\0\0", "binary"),
        (&gigabyte_of_digits, "within 256 MiB"),
    ] {
        sandbox.write("in", bytes);
        for (line, _) in INPUTS {
            sandbox.assert_fails(line, 2, cause);
        }
    }
}
