//! Rime's dictionaries: a header in YAML, rows with tabs, and the other files that the header
//! names.

use std::fs;

use nextup_io::dictionary::{Dictionary, Options, read_file};
use nextup_io::{Error, Setting};

use super::{detect, listed};
use crate::{assert_asks_for, assert_fails, assert_refused, warned_lines};

/// Returns a dictionary named `demo`. With a header of one line, its rows start on line 5.
fn file(header: &str, rows: &str) -> String {
    format!("---\nname: demo\n{header}\n...\n{rows}")
}

/// Writes each text under its name in one folder, and reads the first as a dictionary.
fn read_first_of(files: &[(&str, &str)]) -> Result<Dictionary, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    let (first_name, _) = files[0];
    read_file(folder.path().join(first_name), &Options::new())
}

#[test]
fn odd_rows_are_read_as_librime_reads_them() {
    // The rows have no text, a space as the text, too many cells, and no code.
    let text = file("", "\tni\t5\n \tspace\n你\tni\t3\ta\tb\n你好\n");
    assert_eq!(listed(detect(&text)), "space: =0|ni:你=3|你好=0");
    assert_eq!(warned_lines(detect(&text).unwrap().warnings()), [5, 8]);
}

#[test]
fn the_first_of_repeated_rows_counts() {
    let rows = "你\tni\t5 # common\n泥\tni\t7\n你\tni\t9\n你\tnei\t# rare\n";
    assert_eq!(listed(detect(&file("", rows))), "ni:你=5|ni:泥=7|nei:你=0");
}

#[test]
fn the_original_order_takes_the_place_of_the_weights() {
    let text = file("sort: original", "泥\tni\t1\n\n你\tni\t9\n");
    assert_eq!(listed(detect(&text)), "ni:泥=2|ni:你=1");
}

#[test]
fn the_header_is_yaml() {
    for header in [
        "columns: [\n  code,\n  text\n]",
        "columns:\n  [code,\n text] # c\nsort: by_weight",
        "\"columns\":\t['code', \"text\"]\nvocabulary: ~\nimport_tables:",
        "encoder:\n  columns: [text]\n  rules:\n    - {length: 2}\ncolumns:\n- code\n- text",
    ] {
        let text = file(header, "ni\t你\n");
        assert_eq!(listed(detect(&text)), "ni:你=0", "{header:?}");
    }

    assert_fails(detect(&file("columns: [code]", "ni")), 1, "`text`");
    assert_refused(detect(&file("columns: [code", "ni")), "YAML");
}

#[test]
fn weights_that_are_left_out_come_from_the_vocabulary() {
    // Only the last part of the vocabulary's name counts, so it cannot lead out of the folder.
    let rows = "好\thao\n貉\thao\t5%\n号\thao\t7\n蚝\thao\n";
    let main = file("vocabulary: ../mine", rows);
    let with_vocabulary = |vocabulary| read_first_of(&[("d", &main), ("mine.txt", vocabulary)]);

    // A percentage is a share of the vocabulary's weight, and is never rounded to 0.
    for (vocabulary, expected) in [
        (
            "好\t9000\n貉\t210\n号\t500\n",
            "hao:好=9000|hao:貉=11|hao:号=7|hao:蚝=0",
        ),
        ("貉\t2\n", "hao:好=0|hao:貉=1|hao:号=7|hao:蚝=0"),
    ] {
        assert_eq!(listed(with_vocabulary(vocabulary)), expected);
    }
    assert_refused(with_vocabulary("好\tmany"), "mine.txt: line 1");

    let alone = read_first_of(&[("d", &main)]);
    assert_asks_for(alone, Setting::Vocabulary, "`mine.txt`");
}

/// A table for others to import. It has columns of its own, and it imports itself.
const IMPORTED: &str = "---
name: more
columns: [code, text, weight]
import_tables: [cn/more]
...
ni\t你\t1
ni\t泥\t9
";

#[test]
fn imported_tables_are_read_from_beside_the_file() {
    let main = file("import_tables: [demo, cn/more]", "你\tni\t5\n");

    let both = read_first_of(&[("d", &main), ("cn/more.dict.yaml", IMPORTED)]);
    assert_eq!(listed(both), "ni:你=5|ni:泥=9");

    let damaged = IMPORTED.replace('9', "x");
    let with_damage = read_first_of(&[("d", &main), ("cn/more.dict.yaml", &damaged)]);
    assert_refused(with_damage, "more.dict.yaml: line 7");
}

#[test]
fn an_imported_table_that_is_not_beside_the_file_is_refused() {
    let main = file("import_tables: [demo, cn/more]", "你\tni\t5\n");
    let missing = read_first_of(&[("d", &main)]);
    let without_a_folder = detect(&main);

    let reaching_out = file("import_tables: [../more]", "");
    let outside = read_first_of(&[("a/d", &reaching_out), ("more.dict.yaml", IMPORTED)]);

    for result in [missing, without_a_folder, outside] {
        assert_refused(result, "more.dict.yaml` beside it");
    }
}
