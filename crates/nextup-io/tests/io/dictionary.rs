//! Dictionaries, from a bare list of words to a table with many columns. Under the default options
//! a file is read rightly, or refused with the option that settles it.

use nextup_io::dictionary::{Dictionary, Entry, Format, Options, read};
use nextup_io::{DecimalMark, Error, Setting};

use crate::{assert_asks_for, assert_fails, warned_lines};

fn read_with(text: &str, options: Options) -> Result<Dictionary, Error> {
    read(text.as_bytes(), &options)
}

fn read_as(text: &str, format: Format) -> Result<Dictionary, Error> {
    read_with(text, Options::new().format(format))
}

/// Reads under the default options, which leave everything to be told from the text.
pub(crate) fn detect(text: &str) -> Result<Dictionary, Error> {
    read_with(text, Options::new())
}

/// Shows the entries as `text=weight`, with `|` between them. A key that is not the text stands
/// before it, as in `key:text=weight`.
#[track_caller]
pub(crate) fn listed(dictionary: Result<Dictionary, Error>) -> String {
    let mut shown = Vec::new();
    for entry in dictionary.unwrap().entries() {
        if entry.key == entry.text {
            shown.push(format!("{}={}", entry.text, entry.weight));
        } else {
            shown.push(format!("{}:{}={}", entry.key, entry.text, entry.weight));
        }
    }
    shown.join("|")
}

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

#[test]
fn decimal_weights_share_one_scale() {
    for (text, expected) in [
        ("a;0,5\nb;1,25\n", "a=50|b=125"),
        ("a,0.045\nb,2\nc,1e-4\n", "a=450|b=20000|c=1"),
        ("a,4.5%\nb,0\nc,1%\n", "a=45|b=0|c=10"),
        ("a\t1.250\nb\t2.500\n", "a=1250|b=2500"),
    ] {
        assert_eq!(listed(detect(text)), expected);
    }
}

#[test]
fn a_weight_that_is_too_fine_for_the_scale_is_rounded_and_told() {
    let text = "a,0.5\nb,1.2345678901234567e-08\n";
    assert_eq!(listed(detect(text)), "a=5000000000000000000|b=123456789012");
    assert_eq!(warned_lines(detect(text).unwrap().warnings()), [2]);
}

#[test]
fn a_mark_that_may_part_thousands_is_refused_until_an_option_settles_it() {
    let text = "a;3\nb;1.250\n";
    assert_asks_for(detect(text), Setting::Decimal, "line 2");

    for (mark, expected) in [
        (DecimalMark::Point, "a=300|b=125"),
        (DecimalMark::Comma, "a=3|b=1250"),
    ] {
        let options = Options::new().decimal_mark(mark);
        assert_eq!(listed(read_with(text, options)), expected);
    }
}

#[test]
fn bad_rows_are_refused_with_their_line() {
    for (text, line, cause) in [
        ("a,1\nb,-2\n", 2, "0 or more), found `-2`"),
        ("a,1\nb,18446744073709551616\n", 2, "64 bits"),
        ("a;1.5\nb;2,5\n", 2, "decimal mark of its column"),
        ("a,4.5%\nb,2\n", 2, "with `%`, as on line 1"),
        ("word,count\na,1\nb 5\n", 3, "a number"),
        ("a,1\nb,2\nword,count\nc,9\n", 3, "a number"),
    ] {
        assert_fails(detect(text), line, cause);
    }

    let in_latin_1 = b"a,1\n\xfc,2\n";
    assert_fails(read(&in_latin_1[..], &Options::new()), 2, "encoding");
}

#[test]
fn a_total_is_left_out_only_if_it_is_one() {
    let rounded = "a,33%\nb,33%\nc,33%\nTOTAL,100%\n";
    assert_eq!(listed(detect(rounded)), "a=33|b=33|c=33");
    assert_eq!(warned_lines(detect(rounded).unwrap().warnings()), [4]);

    assert_eq!(listed(detect("a,1\nb,1\ntotal,1\n")), "a=1|b=1|total=1");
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
        // A word that is listed twice weighs by its best rank alone, since ranks do not add up.
        let dictionary = read_with(&format!("{header}{rows}"), options);
        assert_eq!(listed(dictionary), "the=4|will=3|then=1|will=0");
    }
    assert_eq!(listed(detect("position,name\n2,a\n1,b\n")), "a=1|b=2");
}

#[test]
fn a_count_is_preferred_to_a_rank() {
    assert_eq!(listed(detect("rank,word,count\n1,a,9\n2,b,5\n")), "a=9|b=5");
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

        let as_ranks = read_with(text, Options::new().rank_column(column));
        assert_eq!(listed(as_ranks), "a=3|b=2|c=1");
        let as_weights = read_with(text, Options::new().weight_column(column));
        assert_eq!(listed(as_weights), "a=1|b=2|c=3");
    }
    assert_eq!(listed(detect("word,count\na,1\nb,2\nc,3\n")), "a=1|b=2|c=3");
}

/// Shows all of each entry: its text, key, weight, id, aliases and tags.
#[track_caller]
fn listed_in_full(dictionary: Result<Dictionary, Error>) -> Vec<String> {
    dictionary.unwrap().entries().map(show_in_full).collect()
}

fn show_in_full(entry: Entry) -> String {
    let aliases: Vec<&str> = entry.aliases().collect();
    let tags: Vec<&str> = entry.tags().collect();
    format!(
        "{} {} {} {:?} {aliases:?} {tags:?}",
        entry.text, entry.key, entry.weight, entry.id
    )
}

/// A table under a title, whose headings mostly have no meaning to the reader.
const TOWNS: &str = "Towns
Id;Name;Pop;Land;Also
7;Wien;1 900 000;AT|EU;\"Vienna | Bécs;|\"
;Graz;;
";

/// Chooses the columns of [`TOWNS`] by their numbers.
fn columns_of_towns() -> Options {
    Options::new()
        .id_column("1")
        .weight_column("3")
        .tags_column("4")
        .aliases_column("5")
}

#[test]
fn columns_are_chosen_by_heading_or_by_number() {
    let by_heading = columns_of_towns()
        .id_column("id")
        .weight_column("POP")
        .tags_column("land");
    let expected = [
        r#"Wien Wien 1900000 Some("7") ["Vienna", "Bécs;"] ["AT", "EU"]"#,
        "Graz Graz 0 None [] []",
    ];
    for options in [by_heading, columns_of_towns()] {
        assert_eq!(listed_in_full(read_with(TOWNS, options)), expected);
    }
}

#[test]
fn columns_are_chosen_in_a_table_without_a_header() {
    let options = Options::new()
        .key_column("1")
        .text_column("2")
        .weight_column("3");
    let with_keys = read_with("9\tthe\t2\n", options);
    assert_eq!(listed_in_full(with_keys), ["the 9 2 None [] []"]);

    let weights_first = read_with("5,a\n3,b\n", Options::new().text_column("2"));
    let expected = ["a a 5 None [] []", "b b 3 None [] []"];
    assert_eq!(listed_in_full(weights_first), expected);
}

#[test]
fn a_chosen_column_that_does_not_fit_the_table_is_refused() {
    let by_id = || columns_of_towns().id_column("id");
    for (options, line, cause) in [
        (by_id().weight_column("people"), 2, "column `people`"),
        (by_id().aliases_column("9"), 2, "column `9`"),
        (
            Options::new().text_column("also"),
            4,
            "a text in its column",
        ),
    ] {
        assert_fails(read_with(TOWNS, options), line, cause);
    }

    let too_wide = read_with("word,n\na,b,1\n", Options::new().weight_column("n"));
    assert_fails(too_wide, 2, "no more cells");
}

#[test]
fn choosing_the_text_alone_loses_no_weight() {
    let cities = "city,population\nParis,2100\nLyon,500\n";
    for (text, expected) in [
        (cities, "Paris=2100|Lyon=500"),
        ("a,5\nb,\nc,9\n", "a=5|b=0|c=9"),
    ] {
        let options = Options::new().text_column("1");
        assert_eq!(listed(read_with(text, options)), expected);
    }
}

#[test]
fn a_column_of_ids_is_not_taken_for_a_missing_text() {
    let options = Options::new().weight_column("size");
    let result = read_with("id,size\n7,20\n8,30\n", options);
    assert_fails(result, 1, "column `text`");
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
}

#[test]
fn entries_weigh_nothing_if_no_column_has_weights() {
    for text in [
        "emoji,name\n🐙,a\n🦉,b\n",
        "id,name\n7,a\n900,b\n",
        "name,size\na,\\N\nb,0\n",
    ] {
        assert_eq!(listed(detect(text)), "a=0|b=0", "{text:?}");
    }
}

#[test]
fn a_column_whose_first_number_comes_late_has_the_weights() {
    let text = format!("name,views\n{}b,9\n", "a,\n".repeat(5000));
    assert_eq!(listed(detect(&text)), "a=0|".repeat(5000) + "b=9");
}

#[test]
fn a_header_that_leaves_a_doubt_is_refused_until_a_column_is_chosen() {
    let coordinates = "name,lat,lon\na,48.1,11.6\nb,59.9,10.7\n";
    let two_texts = "city,state,population\na,X,70\nb,Y,9\n";
    for (text, setting, cause) in [
        (coordinates, Setting::Weight, "`lat`, `lon`"),
        ("name,height\na,-4\nb,9\n", Setting::Weight, "negative"),
        ("name,views\na,1.2k\nb,3M\n", Setting::Weight, "`views`"),
        ("word,freq_rank\na,1\nb,5\n", Setting::Rank, "line 1"),
        (two_texts, Setting::Text, "line 1"),
    ] {
        assert_asks_for(detect(text), setting, cause);
    }

    let unweighted = read_with(coordinates, Options::new().weight_column("none"));
    assert_eq!(listed(unweighted), "a=0|b=0");
}

#[test]
fn an_entry_is_not_taken_for_a_header() {
    for (text, expected) in [
        ("name,30\nstate,2000\n", "name=30|state=2000"),
        ("a,2000\nstate,1999\n", "a=2000|state=1999"),
        ("word,2024\nb,9\n", "word=2024|b=9"),
        ("state, county\t5\nb, c\t9\n", "state, county=5|b, c=9"),
    ] {
        assert_eq!(listed(detect(text)), expected);
    }
}

#[test]
fn ids_aliases_and_tags_are_known_by_their_headings() {
    let with_bars = "ID\tname\tAliases\ttag\n7\tWien\tVienna|Bécs\tAT\n";
    let expected = [r#"Wien Wien 0 Some("7") ["Vienna", "Bécs"] ["AT"]"#];
    assert_eq!(listed_in_full(detect(with_bars)), expected);

    // A comma may be part of an alias, so it parts them only on request.
    let with_commas = with_bars.replace('|', ", ");
    assert_asks_for(detect(&with_commas), Setting::Separator, "line 2");
    let parted = read_with(&with_commas, Options::new().separator(","));
    assert_eq!(listed_in_full(parted), expected);
}

#[test]
fn keys_are_known_by_their_heading() {
    assert_eq!(listed(detect("key,text\nnihao,你好\n")), "nihao:你好=0");
}

#[test]
fn an_entry_with_a_code_is_found_by_its_text_too_unless_the_key_was_chosen() {
    let text = "code,name\nOSL,Gardermoen\n";
    let with_alias = [r#"Gardermoen OSL 0 None ["Gardermoen"] []"#];
    assert_eq!(listed_in_full(detect(text)), with_alias);

    let by_code_alone = read_with(text, Options::new().key_column("code"));
    let without_alias = ["Gardermoen OSL 0 None [] []"];
    assert_eq!(listed_in_full(by_code_alone), without_alias);
}
