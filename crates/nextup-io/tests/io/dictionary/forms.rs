//! The form of a file is told from its rows: what parts the cells, and what quotes mean.

use nextup_io::Setting;
use nextup_io::dictionary::Format;

use super::{detect, listed, read_as};
use crate::{assert_asks_for, assert_fails};

/// Asserts that each line of `text` is found to be an entry, whole and without a weight.
#[track_caller]
fn assert_is_a_word_list(text: &str) {
    let entries: Vec<String> = text.lines().map(|line| format!("{line}=0")).collect();
    assert_eq!(listed(detect(text)), entries.join("|"));
}

#[test]
fn every_form_of_one_list_reads_alike() {
    for text in [
        "new york\t1200000\nc#\t3\n",
        "new york,1200000\r\nc#,3",
        " new york ; 1200000 \n\n;\nc#;3\n",
        "new york 1200000\nc#\t 3\n",
        "new york, 1200000\nc#, 3\n",
        "new york,\t1200000\nc#,\t3\n",
        "Word Count\nnew york 1,200,000\nc# 3\n",
        "sep=|\nTEXT|WEIGHT\nnew york|1.2e6\nc#|3.0\n",
        "My words, 2024 edition\n\nFreq,Note,Word\n\"1,200,000\",x, \"new york\" \n3,,c#\n",
        ";;\n;Wort;;Anzahl;\n;new york;;1.200.000;\n;c#;;3,00;\n",
        "\"new york\"\t\"1 200 000\"\n\"c#\"\t\"3\"\n",
        "1200000\tnew york\n3\tc#\n",
        "new york,12'00'000\nc#,3\nTotal,1200003\n",
        "```csv\nnew york,1200000\nc#,3\n```\n",
    ] {
        assert_eq!(listed(detect(text)), "new york=1200000|c#=3", "{text:?}");
    }
}

#[test]
fn a_word_list_keeps_all_its_words() {
    let text = "word\nnull\nNaN\n2024\nc#\n#tag\nroute 66\nyes, sir\n\"quoted\"\n...\nTotal";
    assert_is_a_word_list(text);
}

#[test]
fn a_word_list_that_a_spreadsheet_saved_loses_its_quotes() {
    for text in [
        "\"a, b\"\nc\n",
        "\"a, b\"\n\"c\"\n",
        "\"a, b\",,\nc,,\n",
        "sep=;\na, b\nc\n",
    ] {
        assert_eq!(listed(detect(text)), "a, b=0|c=0", "{text:?}");
    }
}

#[test]
fn phrases_are_not_taken_for_headers_or_tags() {
    for text in [
        "apple\nbanana\nword count",
        "apple\nword count\ncherry",
        "Level 1 boss\nTop 10 hits",
        "Run, Lola, Run\nAlien\nHeat",
        "Alien\nname, rank\nHeat\nRan",
        "Paris\nState, PA\nAustin, TX\nDover, DE",
        "id\nname\nemail",
    ] {
        assert_is_a_word_list(text);
    }
}

#[test]
fn quotes_and_commas_that_part_nothing_are_text() {
    for (text, expected) in [
        ("\"a\t1\nb\t2\nc\"\t4\n", "\"a=1|b=2|c\"=4"),
        ("5\" nail,1\n\"a,b\",2\n", "5\" nail=1|a,b=2"),
        ("0,000\t1\n0,0\t2\n", "0,000=1|0,0=2"),
    ] {
        assert_eq!(listed(detect(text)), expected);
    }
}

#[test]
fn one_stray_quote_changes_no_other_row() {
    for separator in [",", ";", "\t"] {
        for stray in ["5\" nail", "\"x\"y", "\"open", "\"", "shut\""] {
            for stray_row in 0..3 {
                let mut cells = vec![r#""ab""#, r#""c ""d""""#];
                cells.insert(stray_row, stray);
                let text: String = cells
                    .iter()
                    .map(|cell| format!("{cell}{separator}7\n"))
                    .collect();

                let mut texts = vec!["ab", r#"c "d""#];
                texts.insert(stray_row, stray);
                let entries: Vec<String> = texts.iter().map(|text| format!("{text}=7")).collect();
                assert_eq!(listed(detect(&text)), entries.join("|"), "{text:?}");
            }
        }
    }
}

#[test]
fn rows_of_mixed_forms_are_refused_until_the_format_is_named() {
    for (text, line) in [
        ("a 1\n\nb\nc 2\n", "line 3:"),
        ("a\tNaN\nb\t1\nc\t2\n", "line 1:"),
        ("a,1,x\nb,2,y\n", "line 1:"),
    ] {
        assert_asks_for(detect(text), Setting::Format, line);
    }

    let text = "a 1\nb\nc 2\n";
    assert_eq!(listed(read_as(text, Format::Space)), "a=1|b=0|c=2");
    assert_eq!(listed(read_as(text, Format::Lines)), "a 1=0|b=0|c 2=0");
}

#[test]
fn a_number_that_may_be_part_of_the_text_is_refused_until_the_format_is_named() {
    use Format::{Comma, Lines, Space, Uniq};

    for (text, format, expected) in [
        (
            "Model 3\nSeries 9\nModel 5\n",
            Lines,
            "Model 3=0|Series 9=0|Model 5=0",
        ),
        (
            "Apollo 11,500\nSoyuz 9,300\n",
            Comma,
            "Apollo 11=500|Soyuz 9=300",
        ),
        ("a 0,5\nb 1,25\n", Space, "a=50|b=125"),
        ("500 the\n40 route 66\n", Uniq, "the=500|route 66=40"),
        ("0.5 the\n0.25 then\n", Uniq, "the=50|then=25"),
        (
            "apple,5\nbanana\ncherry\n",
            Comma,
            "apple=5|banana=0|cherry=0",
        ),
        (
            "Aspirin 100 mg\nCodeine 30 mg\n",
            Lines,
            "Aspirin 100 mg=0|Codeine 30 mg=0",
        ),
        (
            "Paris,France\nRome,Italy\n",
            Lines,
            "Paris,France=0|Rome,Italy=0",
        ),
        ("nihao\t你好\t5\n", Lines, "nihao\t你好\t5=0"),
    ] {
        assert_asks_for(detect(text), Setting::Format, "line 1");
        assert_eq!(listed(read_as(text, format)), expected);
    }
}

#[test]
fn the_other_rows_can_show_what_such_a_number_is() {
    for (text, expected) in [
        ("a 5\nb 3\nc 9\na 4\n", "a=5|b=3|c=9|a=4"),
        ("Apollo 11,500\nMir,300\n", "Apollo 11=500|Mir=300"),
        ("Paris, 1919\nAlien\nHeat\n", "Paris, 1919=0|Alien=0|Heat=0"),
    ] {
        assert_eq!(listed(detect(text)), expected);
    }
}

#[test]
fn the_output_of_uniq_is_read() {
    for text in [
        "1234567 a,1\n     12 \n      4 route 66\n      2 weight\n",
        "1234567 a,1\n   4 route 66\n   2 weight",
    ] {
        assert_eq!(listed(detect(text)), "a,1=1234567|route 66=4|weight=2");
    }

    let unaligned = read_as("9 the\n4 then", Format::Uniq);
    assert_eq!(listed(unaligned), "the=9|then=4");
}

#[test]
fn jiebas_weight_and_tag_are_each_optional() {
    let lines_and_entries = [
        ("海港 5 n", "海港=5"),
        ("海鸥 9", "海鸥=9"),
        ("海风", "海风=0"),
        ("海岸 ns", "海岸=0"),
        ("云 tech", "云=0"),
        ("Windows XP", "Windows XP=0"),
        ("Windows 3.1", "Windows 3.1=0"),
        ("iPhone 15 Pro", "iPhone 15 Pro=0"),
        ("wake up", "wake up=0"),
        ("Edu Trust认证 2000", "Edu Trust认证=2000"),
    ];
    let text = lines_and_entries.map(|(line, _)| line).join("\n");
    let expected = lines_and_entries.map(|(_, entry)| entry).join("|");
    assert_eq!(listed(read_as(&text, Format::Jieba)), expected);

    let in_ascii = read_as("a nz\nb 3 verb\nc 4\n", Format::Jieba);
    assert_eq!(listed(in_ascii), "a=0|b=3|c=4");
}

#[test]
fn the_last_of_jiebas_repeated_rows_counts() {
    let text = "海港 5 n\n海鸥 9 n\n海港 7 n\n";
    assert_eq!(listed(detect(text)), "海鸥=9|海港=7");
}

#[test]
fn a_rime_dictionary_is_known_by_its_header() {
    let commented = "# x\n---\nname: y # z\n...\n\n\
                     你好\tni hao\t5\n# c\n丁\tding\t99.93%\n〇\tling\n\
                     # no comment\n#\tjing\n";
    let expected = "nihao:你好=5|ding:丁=9993|ling:〇=0|jing:#=0";
    assert_eq!(listed(detect(commented)), expected);

    let code_first = "---\nversion: 1\ncolumns:\n  - code\n  - text\n...\nni hao\t你好\n";
    assert_eq!(listed(detect(code_first)), "nihao:你好=0");

    let bad_weight = "---\nname: y\n...\n丁\tding\tmany\n";
    assert_fails(detect(bad_weight), 4, "found `many`");
}

#[test]
fn the_word_lists_of_other_programs_are_named() {
    let android = "dictionary=main:xx,locale=xx\n word=harbour,f=90\n";
    for (text, kind) in [
        ("3\nharbour/SM\nhat/S\nhe\n", "Hunspell"),
        ("SET UTF-8\nSFX S Y 1\nSFX S 0 s .\n", "Hunspell"),
        (android, "Android"),
        ("你好 ni'hao 0\n你 ni -1.5\n", "fcitx"),
        ("ni'hao 你好\n", "fcitx"),
        ("[\n  \"tide\",\n  \"ebb\"\n]\n", "JSON array"),
        ("[[\"tide\", 5]]", "JSON array"),
        ("{\"tide\": 5, \"ebb\": 3}", "JSON"),
        (";fcitx\nKeyCode=abc\nLength=4\n[Data]\na 工\n", "fcitx"),
    ] {
        assert_asks_for(detect(text), Setting::Format, kind);

        let as_lines = read_as(text, Format::Lines).unwrap();
        let texts: Vec<&str> = as_lines.entries().map(|entry| entry.text).collect();
        assert_eq!(texts, text.lines().map(str::trim).collect::<Vec<_>>());
    }

    // This only resembles Hunspell's list, with its count and its slashes.
    assert_is_a_word_list("2024\n24/7\nword\n");
}
