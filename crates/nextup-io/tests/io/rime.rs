use std::fs;

use nextup_io::dictionary::{Dictionary, Options, read_file};
use nextup_io::{Error, Setting};

use crate::dictionary::{detect, listed};
use crate::{assert_asks_for, assert_fails};

fn file(header: &str, rows: &str) -> String {
    format!("---\nname: demo\n{header}\n...\n{rows}")
}

/// Reads the first of these files from a folder that has them all.
fn among(files: &[(&str, &str)]) -> Result<Dictionary, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    read_file(folder.path().join(files[0].0), &Options::new())
}

#[test]
fn rows_are_read_as_librime_reads_them() {
    let odd = detect(&file("", "\tni\t5\n \tspace\n你\tni\t3\ta\tb\n你好\n"));
    assert!(
        odd.as_ref()
            .unwrap()
            .warnings()
            .iter()
            .map(|warning| warning.line)
            .eq([5, 8])
    );
    assert_eq!(listed(odd), "space: =0|ni:你=3|你好=0");
    let repeated = "你\tni\t5 # common\n泥\tni\t7\n你\tni\t9\n你\tnei\t# rare\n";
    assert_eq!(
        listed(detect(&file("", repeated))),
        "ni:你=5|ni:泥=7|nei:你=0"
    );
    let in_order = file("sort: original", "泥\tni\t1\n\n你\tni\t9\n");
    assert_eq!(listed(detect(&in_order)), "ni:泥=2|ni:你=1");
}

#[test]
fn the_header_is_yaml() {
    for header in [
        "columns: [\n  code,\n  text\n]",
        "columns:\n  [code,\n text] # c\nsort: by_weight",
        "\"columns\":\t['code', \"text\"]\nvocabulary: ~\nimport_tables:",
        "encoder:\n  columns: [text]\n  rules:\n    - {length: 2}\ncolumns:\n- code\n- text",
    ] {
        assert_eq!(
            listed(detect(&file(header, "ni\t你\n"))),
            "ni:你=0",
            "{header:?}"
        );
    }
    assert_fails(detect(&file("columns: [code]", "ni")), 1, "`text`");
    assert!(
        detect(&file("columns: [code", "ni"))
            .unwrap_err()
            .to_string()
            .contains("YAML")
    );
}

#[test]
fn weights_that_are_left_out_come_from_the_vocabulary() {
    let main = file(
        "vocabulary: ../mine",
        "好\thao\n貉\thao\t5%\n号\thao\t7\n蚝\thao\n",
    );
    let with = |vocabulary| among(&[("d", &main), ("mine.txt", vocabulary)]);
    assert_eq!(
        listed(with("好\t9000\n貉\t210\n号\t500\n")),
        "hao:好=9000|hao:貉=11|hao:号=7|hao:蚝=0"
    );
    assert_eq!(
        listed(with("貉\t2\n")),
        "hao:好=0|hao:貉=1|hao:号=7|hao:蚝=0"
    );
    assert!(
        with("好\tmany")
            .unwrap_err()
            .to_string()
            .contains("mine.txt: line 1")
    );
    assert_asks_for(among(&[("d", &main)]), Setting::Vocabulary, "`mine.txt`");
}

#[test]
fn imported_tables_are_read_from_beside_the_file() {
    let main = file("import_tables: [demo, cn/more]", "你\tni\t5\n");
    let more = "---\nname: more\ncolumns: [code, text, weight]\nimport_tables: [cn/more]\n...\nni\t你\t1\nni\t泥\t9\n";
    let with = |more: &str| among(&[("d", &main), ("cn/more.dict.yaml", more)]);
    assert_eq!(listed(with(more)), "ni:你=5|ni:泥=9");
    let fault = with(&more.replace('9', "x")).unwrap_err();
    assert!(
        fault.to_string().contains("more.dict.yaml: line 7"),
        "{fault}"
    );

    let outside = file("import_tables: [../more]", "");
    for refused in [
        among(&[("d", &main)]),
        detect(&main),
        among(&[("a/d", &outside), ("more.dict.yaml", more)]),
    ] {
        assert!(
            refused
                .unwrap_err()
                .to_string()
                .contains("more.dict.yaml` beside it")
        );
    }
}
