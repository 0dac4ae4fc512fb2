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
    ] {
        assert!(finds(plain, full), "{plain} {full}");
        assert!(finds(full, plain), "{full} {plain}");
    }
}

#[test]
fn marks_that_make_other_letters_stay() {
    for (one, other) in [
        ("и", "й"),
        ("і", "ї"),
        ("г", "ѓ"),
        ("ا", "أ"),
        ("か", "が"),
        ("は", "ぱ"),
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
