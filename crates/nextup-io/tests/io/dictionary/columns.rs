//! Which column holds what: as a header says, as the cells show, or as the options choose.

use nextup_io::dictionary::{Dictionary, Entry, Options};
use nextup_io::{Error, Setting};

use super::{detect, listed, read_with};
use crate::{assert_asks_for, assert_fails};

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
