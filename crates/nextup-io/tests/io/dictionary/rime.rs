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

/// Returns the entries after the first `written`, each as `text=code`.
fn made(dictionary: Result<Dictionary, Error>, written: usize) -> String {
    let dictionary = dictionary.unwrap();
    let entries = dictionary.entries().skip(written);
    let rows: Vec<_> = entries.map(|e| format!("{}={}", e.text, e.code)).collect();
    rows.join("|")
}

#[test]
fn a_phrase_gets_a_code_for_each_usual_reading_of_its_characters() {
    let characters = "银\tyin\n行\txing\t60\n行\thang\t36\n行\theng\t4\n";
    let text = file("", &format!("银行\t\t7\n{characters}"));
    assert_eq!(made(detect(&text), 4), "银行=yin hang|银行=yin xing");
    assert!(listed(detect(&text)).ends_with("|yinhang:银行=7|yinxing:银行=7"));
    assert!(detect(&text).unwrap().warnings().is_empty());

    // Of the 2^10 readings, 32 are made. With a last character that has no code, none is tried.
    let many = file("", &format!("{characters}{}\n", "行".repeat(10)));
    assert_eq!(detect(&many).unwrap().entries().len(), 4 + 32);
    let dead_end = file("", &format!("{characters}{}?\n", "行".repeat(31)));
    assert_eq!(detect(&dead_end).unwrap().warnings().len(), 1);
}

#[test]
fn the_phrases_of_the_vocabulary_are_added_within_the_limits_of_the_header() {
    let vocabulary = "你好\t90\n好好\t70\n好你\t5\n你好你\t80\n你们\t60\n";
    let with_limits = |limits| {
        let header = format!("use_preset_vocabulary: true\n{limits}");
        let main = file(&header, "你\tni\n好\thao\n好好\thao hao r\t1\n");
        read_first_of(&[("d", &main), ("essay.txt", vocabulary)])
    };
    let all = "你好=ni hao|你好你=ni hao ni|好你=hao ni";
    assert_eq!(made(with_limits(""), 3), all);
    let limited = with_limits("max_phrase_length: 2\nmin_phrase_weight: 10");
    assert!(listed(limited).ends_with("好好=1|nihao:你好=90"));
    assert_fails(with_limits("max_phrase_length: two"), 4, "a number");
}

#[test]
fn a_reading_of_exactly_five_percent_makes_phrases() {
    let main = file("vocabulary: v", "恶\te\t95%\n恶\twu\t5%\n可\tke\n");
    for weight in 1..200 {
        let vocabulary = format!("恶\t{weight}\n可恶\t1\n");
        let dictionary = read_first_of(&[("d", &main), ("v.txt", &vocabulary)]);
        assert_eq!(made(dictionary, 3), "可恶=ke e|可恶=ke wu");
    }
}

#[test]
fn the_rules_of_an_encoder_choose_letters_from_the_codes_of_the_characters() {
    let header = "columns: [text, code, stem]
encoder:
  exclude_patterns: ['z.*']
  tail_anchor: \"'\"
  rules:
    - length_equal: 2
      formula: AaAzBaBbBz
    - {length_in_range: [3, 4], formula: AaBzCaYzZz}";
    let characters = "一\tm\n明\tab\n明\tzxy\n我\tq\thq'i\n說\tyrcru\n";
    for (phrase, expected) in [
        ("說說", "yuyru"),
        // A letter that was taken is not taken again from the end.
        ("一明", "mab"),
        // The stem stands for the code, and its last letter is the one before the anchor.
        ("明我", "abhqi"),
        ("一我明", "mqab"),
        ("一明說一", "mbyum"),
    ] {
        let text = file(header, &format!("{characters}{phrase}\n"));
        assert_eq!(made(detect(&text), 5), format!("{phrase}={expected}"));
    }
    let too_long = file(header, &format!("{characters}一一一一一\n"));
    assert_eq!(made(detect(&too_long), 5), "一一一一一=一一一一一");

    for (wrong, cause) in [("AaAzB", "formula"), ("aAAzBa", "formula"), ("~", "a rule")] {
        let text = file(&header.replace("AaAzBa", wrong).replace("~BbBz", ""), "");
        assert_refused(detect(&text), cause);
    }
    let text = file(&header.replace("z.*", "(z"), "");
    assert_fails(detect(&text), 5, "a regular expression");
}
