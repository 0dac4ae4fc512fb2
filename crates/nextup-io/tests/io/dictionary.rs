use nextup_io::dictionary::{Dictionary, Format, Options, read};
use nextup_io::{DecimalMark, Error, Setting};

use crate::{assert_asks_for, assert_fails};

pub(crate) fn detect(text: &str) -> Result<Dictionary, Error> {
    read(text.as_bytes(), &Options::new())
}

pub(crate) fn listed(dictionary: Result<Dictionary, Error>) -> String {
    let show = |e: nextup_io::dictionary::Entry| {
        if e.key == e.text {
            format!("{}={}", e.text, e.weight)
        } else {
            format!("{}:{}={}", e.key, e.text, e.weight)
        }
    };
    dictionary
        .unwrap()
        .entries()
        .map(show)
        .collect::<Vec<_>>()
        .join("|")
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
    let words = "word\nnull\nNaN\n2024\nc#\n#tag\nroute 66\nyes, sir\n\"quoted\"\n...\nTotal";
    assert_eq!(listed(detect(words)), words.replace('\n', "=0|") + "=0");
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
fn quotes_that_quote_nothing_are_text() {
    assert_eq!(listed(detect("\"a\t1\nb\t2\nc\"\t4\n")), "\"a=1|b=2|c\"=4");
    assert_eq!(
        listed(detect("5\" nail,1\n\"a,b\",2\n")),
        "5\" nail=1|a,b=2"
    );
    assert_eq!(listed(detect("0,000\t1\n0,0\t2\n")), "0,000=1|0,0=2");
}

#[test]
fn decimal_weights_share_one_scale() {
    assert_eq!(listed(detect("a;0,5\nb;1,25\n")), "a=50|b=125");
    assert_eq!(
        listed(detect("a,0.045\nb,2\nc,1e-4\n")),
        "a=450|b=20000|c=1"
    );
    assert_eq!(listed(detect("a,4.5%\nb,0\nc,1%\n")), "a=45|b=0|c=10");
    assert_fails(detect("a,4.5%\nb,2\n"), 2, "with `%`, as on line 1");
    assert_eq!(listed(detect("a\t1.250\nb\t2.500\n")), "a=1250|b=2500");
    let fine = "a,0.5\nb,1.2345678901234567e-08\n";
    assert_eq!(listed(detect(fine)), "a=5000000000000000000|b=123456789012");
    assert_eq!(detect(fine).unwrap().warnings()[0].line, 2);
}

#[test]
fn what_is_ambiguous_is_refused_until_an_option_settles_it() {
    let with = |text: &str, options| listed(read(text.as_bytes(), &options));
    let marks = "a;3\nb;1.250\n";
    assert_asks_for(detect(marks), Setting::Decimal, "line 2");
    assert_eq!(
        with(marks, Options::new().decimal_mark(DecimalMark::Point)),
        "a=300|b=125"
    );
    assert_eq!(
        with(marks, Options::new().decimal_mark(DecimalMark::Comma)),
        "a=3|b=1250"
    );

    for (text, line) in [
        ("a 1\n\nb\nc 2\n", 3),
        ("a\tNaN\nb\t1\nc\t2\n", 1),
        ("a,1,x\nb,2,y\n", 1),
    ] {
        assert_asks_for(detect(text), Setting::Format, &format!("line {line}:"));
    }
    assert_eq!(
        with("a 1\nb\nc 2\n", Options::new().format(Format::Space)),
        "a=1|b=0|c=2"
    );
    assert_eq!(
        with("a 1\nb\nc 2\n", Options::new().format(Format::Lines)),
        "a 1=0|b=0|c 2=0"
    );
}

#[test]
fn bad_weights_are_refused() {
    assert_fails(detect("a,1\nb,-2\n"), 2, "0 or more), found `-2`");
    assert_fails(detect("a,1\nb,18446744073709551616\n"), 2, "64 bits");
    assert_fails(detect("a;1.5\nb;2,5\n"), 2, "decimal mark of its column");
    assert_fails(read(&b"a,1\n\xfc,2\n"[..], &Options::new()), 2, "encoding");
}

#[test]
fn a_total_is_left_out_only_if_it_is_one() {
    let rounded = detect("a,33%\nb,33%\nc,33%\nTOTAL,100%\n").unwrap();
    assert_eq!(
        (rounded.entries().len(), rounded.warnings()[0].line),
        (3, 4)
    );
    assert_eq!(listed(detect("a,1\nb,1\ntotal,1\n")), "a=1|b=1|total=1");
}

#[test]
fn keys_come_from_rime_or_from_a_header() {
    let rime = "# x\n---\nname: y # z\n...\n\n你好\tni hao\t5\n# c\n丁\tding\t99.93%\n〇\tling\n# no comment\n#\tjing\n";
    assert_eq!(
        listed(detect(rime)),
        "nihao:你好=5|ding:丁=9993|ling:〇=0|jing:#=0"
    );
    assert_eq!(
        listed(detect(
            "---\nversion: 1\ncolumns:\n  - code\n  - text\n...\nni hao\t你好\n"
        )),
        "nihao:你好=0"
    );
    assert_fails(
        detect("---\nname: y\n...\n丁\tding\tmany\n"),
        4,
        "found `many`",
    );
    assert_eq!(listed(detect("key,text\nnihao,你好\n")), "nihao:你好=0");
}

#[test]
fn phrases_are_not_taken_for_headers_or_tags() {
    for text in [
        "apple\nbanana\nword count",
        "apple\nword count\ncherry",
        "Level 1 boss\nTop 10 hits",
    ] {
        assert_eq!(listed(detect(text)), text.replace('\n', "=0|") + "=0");
    }
    assert_eq!(
        listed(read(
            "a nz\nb 3 verb\nc 4\n".as_bytes(),
            &Options::new().format(Format::Jieba)
        )),
        "a=0|b=3|c=4"
    );
}

#[test]
fn columns_are_chosen_by_heading_or_by_number() {
    let rows = |text: &str, options: Options| {
        let dictionary = read(text.as_bytes(), &options)?;
        let row = |e: nextup_io::dictionary::Entry| {
            format!(
                "{} {} {} {:?} {:?} {:?}",
                e.text,
                e.key,
                e.weight,
                e.id,
                Vec::from_iter(e.aliases()),
                Vec::from_iter(e.tags())
            )
        };
        Ok::<_, nextup_io::Error>(Vec::from_iter(dictionary.entries().map(row)))
    };
    let table =
        "Towns\nId;Name;Pop;Land;Also\n7;Wien;1 900 000;AT|EU;\"Vienna | Bécs;|\"\n;Graz;;\n";
    let expected = [
        r#"Wien Wien 1900000 Some("7") ["Vienna", "Bécs;"] ["AT", "EU"]"#,
        "Graz Graz 0 None [] []",
    ];
    let chosen = |[id, weight, tags, aliases]: [&str; 4]| {
        Options::new()
            .id_column(id)
            .weight_column(weight)
            .tags_column(tags)
            .aliases_column(aliases)
    };
    assert_eq!(
        rows(table, chosen(["id", "POP", "land", "5"])).unwrap(),
        expected
    );
    assert_eq!(rows(table, chosen(["1", "3", "4", "5"])).unwrap(), expected);
    assert_eq!(
        rows(
            "9\tthe\t2\n",
            Options::new()
                .text_column("2")
                .weight_column("3")
                .key_column("1")
        )
        .unwrap(),
        ["the 9 2 None [] []"]
    );
    assert_eq!(
        rows("5,a\n3,b\n", Options::new().text_column("2")).unwrap(),
        ["a a 5 None [] []", "b b 3 None [] []"]
    );

    crate::assert_fails(
        rows(table, chosen(["id", "people", "4", "5"])),
        2,
        "column `people`",
    );
    crate::assert_fails(rows(table, chosen(["id", "3", "4", "9"])), 2, "column `9`");
    crate::assert_fails(
        rows(table, Options::new().text_column("also")),
        4,
        "a text in its column",
    );
    crate::assert_fails(
        rows("word,n\na,b,1\n", Options::new().weight_column("n")),
        2,
        "no more cells",
    );
}

#[test]
fn one_stray_quote_changes_no_other_row() {
    for separator in [",", ";", "\t"] {
        for stray in ["5\" nail", "\"x\"y", "\"open", "\"", "shut\""] {
            for place in 0..3 {
                let mut rows = vec![("\"ab\"", "ab"), ("\"c \"\"d\"\"\"", "c \"d\"")];
                rows.insert(place, (stray, stray));
                let text =
                    String::from_iter(rows.iter().map(|row| format!("{}{separator}7\n", row.0)));
                assert!(
                    detect(&text)
                        .unwrap()
                        .entries()
                        .map(|e| e.text)
                        .eq(rows.iter().map(|row| row.1)),
                    "{text:?}"
                );
            }
        }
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
    assert_eq!(
        listed(read(
            &b"9 the\n4 then"[..],
            &Options::new().format(Format::Uniq)
        )),
        "the=9|then=4"
    );
}

#[test]
fn the_lowest_rank_is_the_best() {
    let rows = "1,the\n2,will\n4,then\n3,will\n";
    for (header, options) in [
        ("Rank,Word\n", Options::new()),
        ("rank,mot\n", Options::new()),
        ("rank,mot\n", Options::new().text_column("mot")),
        ("", Options::new().rank_column("1")),
    ] {
        assert_eq!(
            listed(read(format!("{header}{rows}").as_bytes(), &options)),
            "the=4|will=3|then=1|will=0"
        );
    }
    assert_eq!(listed(detect("rank,word,count\n1,a,9\n2,b,5\n")), "a=9|b=5");
}

#[test]
fn choosing_the_text_alone_loses_no_weight() {
    let by_first = |text: &str| listed(read(text.as_bytes(), &Options::new().text_column("1")));
    assert_eq!(
        by_first("city,population\nParis,2100\nLyon,500\n"),
        "Paris=2100|Lyon=500"
    );
    assert_eq!(by_first("a,5\nb,\nc,9\n"), "a=5|b=0|c=9");
}

#[test]
fn a_column_of_ids_is_not_taken_for_a_missing_text() {
    assert_fails(
        read(
            &b"id,size\n7,20\n8,30\n"[..],
            &Options::new().weight_column("size"),
        ),
        1,
        "column `text`",
    );
}

#[test]
fn jiebas_weight_and_tag_are_each_optional() {
    let text = "海港 5 n\n海鸥 9\n海风\n海岸 ns\n云 tech\nWindows XP\nWindows 3.1\niPhone 15 Pro\nwake up\nEdu Trust认证 2000\n";
    assert_eq!(
        listed(read(text.as_bytes(), &Options::new().format(Format::Jieba))),
        "海港=5|海鸥=9|海风=0|海岸=0|云=0|Windows XP=0|Windows 3.1=0|iPhone 15 Pro=0|wake up=0|Edu Trust认证=2000"
    );
}

#[test]
fn the_word_lists_of_other_programs_are_named() {
    for (text, kind) in [
        ("3\nharbour/SM\nhat/S\nhe\n", "Hunspell"),
        ("SET UTF-8\nSFX S Y 1\nSFX S 0 s .\n", "Hunspell"),
        (
            "dictionary=main:xx,locale=xx\n word=harbour,f=90\n",
            "Android",
        ),
        ("你好 ni'hao 0\n你 ni -1.5\n", "fcitx"),
        ("ni'hao 你好\n", "fcitx"),
        ("[\n  \"tide\",\n  \"ebb\"\n]\n", "JSON array"),
        ("[[\"tide\", 5]]", "JSON array"),
        ("{\"tide\": 5, \"ebb\": 3}", "JSON"),
        (";fcitx\nKeyCode=abc\nLength=4\n[Data]\na 工\n", "fcitx"),
    ] {
        assert_asks_for(detect(text), Setting::Format, kind);
        assert!(read(text.as_bytes(), &Options::new().format(Format::Lines)).is_ok());
    }
    assert_eq!(listed(detect("2024\n24/7\nword\n")), "2024=0|24/7=0|word=0");
}

#[test]
fn a_number_that_may_be_part_of_the_text_is_refused() {
    for (text, format, entries) in [
        (
            "Model 3\nSeries 9\nModel 5\n",
            Format::Lines,
            "Model 3=0|Series 9=0|Model 5=0",
        ),
        (
            "Apollo 11,500\nSoyuz 9,300\n",
            Format::Comma,
            "Apollo 11=500|Soyuz 9=300",
        ),
        ("a 0,5\nb 1,25\n", Format::Space, "a=50|b=125"),
        (
            "500 the\n40 route 66\n",
            Format::Uniq,
            "the=500|route 66=40",
        ),
        ("0.5 the\n0.25 then\n", Format::Uniq, "the=50|then=25"),
        (
            "apple,5\nbanana\ncherry\n",
            Format::Comma,
            "apple=5|banana=0|cherry=0",
        ),
        (
            "Aspirin 100 mg\nCodeine 30 mg\n",
            Format::Lines,
            "Aspirin 100 mg=0|Codeine 30 mg=0",
        ),
        (
            "Paris,France\nRome,Italy\n",
            Format::Lines,
            "Paris,France=0|Rome,Italy=0",
        ),
        ("nihao\t你好\t5\n", Format::Lines, "nihao\t你好\t5=0"),
    ] {
        assert_asks_for(detect(text), Setting::Format, "line 1");
        assert_eq!(
            listed(read(text.as_bytes(), &Options::new().format(format))),
            entries
        );
    }
    assert_eq!(listed(detect("a 5\nb 3\nc 9\na 4\n")), "a=5|b=3|c=9|a=4");
    assert_eq!(
        listed(detect("Apollo 11,500\nMir,300\n")),
        "Apollo 11=500|Mir=300"
    );
    assert_eq!(
        listed(detect("Paris, 1919\nAlien\nHeat\n")),
        "Paris, 1919=0|Alien=0|Heat=0"
    );
}

#[test]
fn a_column_that_counts_is_no_weight_until_it_is_called_one() {
    for (text, column) in [
        ("1\ta\n2\tb\n3\tc\n", "1"),
        ("a 1\nb 2\nc 3\n", "2"),
        ("no,word\n1,a\n2,b\n3,c\n", "no"),
    ] {
        assert_asks_for(detect(text), Setting::Rank, "counts 1, 2, 3");
        assert_asks_for(detect(text), Setting::Weight, "counts 1, 2, 3");
        let with = |options: Options| listed(read(text.as_bytes(), &options));
        assert_eq!(with(Options::new().rank_column(column)), "a=3|b=2|c=1");
        assert_eq!(with(Options::new().weight_column(column)), "a=1|b=2|c=3");
    }
    assert_eq!(listed(detect("word,count\na,1\nb,2\nc,3\n")), "a=1|b=2|c=3");
}

#[test]
fn a_header_names_the_columns_or_leaves_only_one() {
    for text in [
        "Words,Frequencies (per million)\na,70\nb,9\n",
        "name,population\na,70\nb,9\n",
        "city,id,count\na,5,70\nb,6,9\n",
        "no,name,votes\n1,a,70\n2,b,9\n",
        ",name,votes\n17,a,70\n4,b,9\n",
        "place_id,name,votes\n17,a,70\n4,b,9\n",
        "position,name,votes\n2,a,70\n5,b,9\n",
        "state,2020\na,70\nb,9\n",
        "state,name,population\nX,a,70\nX,b,9\n",
        "title,words\na,70\nb,9\n",
        "tag,count\na,70\nb,9\n",
        "Election,2024\nname,weight\na,70\nb,9\n",
        "word\t\tcount\na\t\t\t70\nb\t9\n",
    ] {
        assert_eq!(listed(detect(text)), "a=70|b=9", "{text:?}");
    }
    for text in [
        "emoji,name\n🐙,a\n🦉,b\n",
        "id,name\n7,a\n900,b\n",
        "name,size\na,\\N\nb,0\n",
    ] {
        assert_eq!(listed(detect(text)), "a=0|b=0", "{text:?}");
    }
    let late = format!("name,views\n{}b,9\n", "a,\n".repeat(5000));
    assert!(listed(detect(&late)).ends_with("a=0|b=9"));
    assert_eq!(listed(detect("position,name\n2,a\n1,b\n")), "a=1|b=2");

    let several = "name,lat,lon\na,48.1,11.6\nb,59.9,10.7\n";
    assert_asks_for(detect(several), Setting::Weight, "`lat`, `lon`");
    assert_eq!(
        listed(read(
            several.as_bytes(),
            &Options::new().weight_column("none")
        )),
        "a=0|b=0"
    );
    assert_asks_for(
        detect("name,height\na,-4\nb,9\n"),
        Setting::Weight,
        "negative",
    );
    assert_asks_for(
        detect("word,freq_rank\na,1\nb,5\n"),
        Setting::Rank,
        "line 1",
    );
    assert_asks_for(
        detect("name,views\na,1.2k\nb,3M\n"),
        Setting::Weight,
        "`views`",
    );
    assert_asks_for(
        detect("city,state,population\na,X,70\nb,Y,9\n"),
        Setting::Text,
        "line 1",
    );
    assert_fails(detect("word,count\na,1\nb 5\n"), 3, "a number");
}

#[test]
fn an_entry_is_not_taken_for_a_header() {
    assert_eq!(
        listed(detect("name,30\nstate,2000\n")),
        "name=30|state=2000"
    );
    assert_eq!(listed(detect("a,2000\nstate,1999\n")), "a=2000|state=1999");
    assert_eq!(listed(detect("word,2024\nb,9\n")), "word=2024|b=9");
    assert_eq!(
        listed(detect("state, county\t5\nb, c\t9\n")),
        "state, county=5|b, c=9"
    );
    for text in [
        "Run, Lola, Run\nAlien\nHeat",
        "Alien\nname, rank\nHeat\nRan",
        "Paris\nState, PA\nAustin, TX\nDover, DE",
        "id\nname\nemail",
    ] {
        assert_eq!(listed(detect(text)), text.replace('\n', "=0|") + "=0");
    }
    assert_fails(detect("a,1\nb,2\nword,count\nc,9\n"), 3, "a number");
}

#[test]
fn ids_aliases_and_tags_are_known_by_their_headings() {
    let first = |text: &str, options: Options| {
        let dictionary = read(text.as_bytes(), &options)?;
        let entry = dictionary.entries().next().unwrap();
        let aliases: Vec<&str> = entry.aliases().collect();
        let tags: Vec<&str> = entry.tags().collect();
        Ok(format!("{} {:?} {aliases:?} {tags:?}", entry.key, entry.id))
    };
    let table = "ID\tname\tAliases\ttag\n7\tWien\tVienna|Bécs\tAT\n";
    let expected = r#"Wien Some("7") ["Vienna", "Bécs"] ["AT"]"#;
    assert_eq!(first(table, Options::new()).unwrap(), expected);
    let commas = table.replace('|', ", ");
    assert_asks_for(first(&commas, Options::new()), Setting::Separator, "line 2");
    assert_eq!(
        first(&commas, Options::new().separator(",")).unwrap(),
        expected
    );

    let codes = "code,name\nOSL,Gardermoen\n";
    assert_eq!(
        first(codes, Options::new()).unwrap(),
        r#"OSL None ["Gardermoen"] []"#
    );
    assert_eq!(
        first(codes, Options::new().key_column("code")).unwrap(),
        "OSL None [] []"
    );
}

#[test]
fn the_last_of_jiebas_repeated_rows_counts() {
    assert_eq!(
        listed(detect("海港 5 n\n海鸥 9 n\n海港 7 n\n")),
        "海鸥=9|海港=7"
    );
}
