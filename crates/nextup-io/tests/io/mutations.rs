//! The fuzz targets' checks, on seeded changes to good inputs.

use fastrand::Rng;
use nextup_io::Error;

use crate::readers;

/// How many damaged copies of each sample are read.
const TRIALS: u64 = 3000;

/// Bytes that mean something in some format, or that no text should have.
const SPECIAL_BYTES: &[u8] = b"\t\n\r \",;.09e%\\\x1b\0\xff";

/// Returns `sample` after 1 to 3 edits. Each puts up to two bytes in the place of up to two others.
fn damage(sample: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let special = *rng.choice(SPECIAL_BYTES).unwrap();
        let familiar = *rng.choice(sample).unwrap();
        let end = bytes.len().min(start + rng.usize(..3));
        let inserted = [special, familiar].into_iter().take(rng.usize(..=2));
        bytes.splice(start..end, inserted);
    }
    bytes
}

/// Gives `read` damaged copies of `sample`. It checks for itself whatever it accepts, and its
/// refusals have to be safe to print.
#[track_caller]
fn assert_survives_damage(read: fn(&[u8]) -> Result<(), Error>, sample: &str) {
    read(sample.as_bytes()).unwrap();

    let mut refusals = 0;
    for seed in 0..TRIALS {
        let bytes = damage(sample.as_bytes(), &mut Rng::with_seed(seed));
        if let Err(error) = read(&bytes) {
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
            refusals += 1;
        }
    }

    // Unless both outcomes occur, half of the checks have not run.
    assert!(refusals > 0, "no copy of {sample:?} was refused");
    assert!(refusals < TRIALS, "no copy of {sample:?} was accepted");
}

#[test]
fn damaged_lines_are_indexed_soundly() {
    assert_survives_damage(readers::line_index, "a\r\n\n");
}

#[test]
fn damaged_corpora_are_read_soundly() {
    assert_survives_damage(readers::corpus, "Grüße, 你好!\r\nDon't stop.\n");

    let row = r#"{"id": [1], "text": "\"a\" (é),\n\ud800"}"#;
    assert_survives_damage(readers::json_lines, row);
}

#[test]
fn damaged_arpa_files_are_read_soundly() {
    assert_survives_damage(readers::arpa, crate::arpa::FILE);
}

#[test]
fn damaged_counts_are_read_soundly() {
    for sample in [
        "# split: words\na b\t1\n# documents: multiline\na\t1\n",
        "<s> a \\u{e9}\t3\na é </s>\t1\n",
    ] {
        assert_survives_damage(readers::counts, sample);
    }
    for sample in [
        "# split: words\n<s> a\t2\na b\t2\nb </s>\t2\n",
        "a b c\t7\nb c d\t1\n",
    ] {
        assert_survives_damage(readers::streamed_counts, sample);
    }
}

#[test]
fn damaged_contest_inputs_are_read_soundly() {
    let chatnoi = "4 2\na b é c\n2\n3 a b\n1 b é\n";
    assert_survives_damage(readers::chatnoi, chatnoi);

    let input_method = "2\nhello é\n2\nhe 2\ng 99999999999999999999999\n";
    assert_survives_damage(readers::input_method, input_method);

    let min_append = "3 3\n1 1 2\n2\n1 1000000000000000000\n";
    assert_survives_damage(readers::min_append, min_append);
}

#[test]
fn damaged_dictionaries_are_read_soundly() {
    for sample in [
        "sep=;\nTitle\nWord;Count\n\"a;b\";1.200,5\né;3e2\nTotal;1500,5\n",
        "a b 3 nz\nc# 40 n\n海 5 v\n",
        "---\nname: x\ncolumns: [text, code, weight]\n...\n丁\tding\t99.93%\n",
        "id,name,aliases,position\n7,a,b|c,2\n9,é,\\N,1\n",
    ] {
        assert_survives_damage(readers::dictionary, sample);
    }
}

#[test]
fn damaged_learned_files_are_read_soundly() {
    for sample in [
        include_str!("../golden/learned-v1.txt"),
        include_str!("../golden/learned-v2.txt"),
    ] {
        assert_survives_damage(readers::learned, sample);
    }
}

#[test]
fn damaged_tables_of_sources_are_read_soundly() {
    for sample in [
        "name,weight,from,cap\na,1,,\nb,3,5,7\n",
        "name,weight,count,cap\n\"a,é\",4.5%,1 000,\nb,67%,2,9\nTotal,71.5%,,\n",
        "Vote\nparty\t\tvotes\nTotal\t9\na\t\t7\nb\t2\nSubtotal\t9\n",
        "0.7 data/a\n0.3 data/é\n",
    ] {
        assert_survives_damage(readers::sources, sample);
    }
}
