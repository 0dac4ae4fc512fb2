//! What `fold_loosely` passes over, and what it keeps apart.

use prefix_ranker::{Ranker, fold_loosely};

use crate::texts;

pub(crate) fn finds(typed: &str, key: &str) -> bool {
    let ranker = Ranker::builder().fold_loosely().build([key]).unwrap();
    texts(ranker.completions(typed)) == [key]
}

#[test]
fn case_form_accents_and_strokes_fold() {
    for (typed, key) in [
        ("uber", "Über"),
        ("u\u{308}b", "Über"),
        ("ÜB", "u\u{308}ber"),
        ("strasse", "Straße"),
        ("STRAẞE", "strasse"),
        ("lodz", "Łódź"),
        ("soren", "Søren"),
        ("dong", "Đồng"),
        ("istanbul", "İstanbul"),
        ("coeur", "cœur"),
        ("οδος", "ΟΔΌΣΤΡΩΜΑ"),
        ("ωδη", "ᾠδή"),
        ("fin", "ﬁn"),
        ("abc", "ＡＢＣ"),
        ("ЙО", "и\u{306}од"),
        ("が", "か\u{3099}く"),
        ("ガ", "ｶﾞｽ"),
    ] {
        assert!(finds(typed, key), "{typed} {key}");
    }
}

#[test]
fn what_people_leave_out_folds() {
    for (plain, full) in [
        ("mia's", "Mia’s"),
        ("hawai'i", "Hawaiʻi"),
        ("o´neil", "OʼNeil"),
        ("орел", "Орёл"),
        ("замок", "за\u{301}мок"),
        ("її", "ї\u{301}ї"),
        ("שלום", "שָׁלוֹם"),
        ("كتاب", "كِتَـابٌ"),
        ("uber", "Ü\u{ad}ber"),
        ("かもめ", "カモメ"),
        ("がっこう", "ｶﾞｯｺｳ"),
        ("\u{643}\u{64A}", "\u{6A9}\u{6CC}"),
        ("گلها", "گل\u{200C}ها"),
        ("⚓ port", "⚓\u{FE0F} port"),
        ("葛城", "葛\u{E0100}城"),
        ("inn \"tide\"", "Inn „Tide“"),
        ("\"маяк\"", "«Маяк»"),
        ("new york", "  New \t York"),
        ("sao paulo", "\u{3000}São\u{A0} Paulo"),
    ] {
        assert!(finds(plain, full), "{plain} {full}");
        assert!(finds(full, plain), "{full} {plain}");
    }
}

#[test]
fn what_makes_other_letters_or_words_stays() {
    for (one, other) in [
        ("и", "й"),
        ("і", "ї"),
        ("г", "ѓ"),
        ("ا", "أ"),
        ("か", "が"),
        ("は", "ぱ"),
        ("か", "ガ"),
        ("\u{64A}", "\u{626}"),
        ("new ", "newt"),
        ("कि", "की"),
        ("कल", "कुल"),
        ("가", "까"),
    ] {
        assert!(finds(one, one) && finds(other, other), "{one} {other}");
        assert!(!finds(one, other) && !finds(other, one), "{one} {other}");
    }
}

#[test]
fn folding_twice_changes_nothing() {
    for text in ('\0'..'\u{3400}').map(String::from) {
        let folded = fold_loosely(&text);
        assert_eq!(fold_loosely(&folded), folded, "{text:?}");
    }
}

#[test]
fn entries_that_fold_alike_stay_apart() {
    let words = ["polish", "pole", "Polish", "polish"];
    let ranker = Ranker::builder().fold_loosely().build(words).unwrap();
    assert_eq!(
        texts(ranker.completions("POL")),
        ["pole", "Polish", "polish"]
    );
}
