use prefix_ranker::{Ranker, fold};

fn finds(typed: &str, key: &str) -> bool {
    let ranker = Ranker::builder().fold().build([key]).unwrap();
    ranker.completion(typed, 0).is_some_and(|found| found.text() == key)
}

#[test]
fn case_form_accents_and_strokes_fold() {
    let pairs = [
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
    ];
    pairs.into_iter().for_each(|(typed, key)| assert!(finds(typed, key), "{typed} {key}"));
}

#[test]
fn marks_that_make_other_letters_stay() {
    for (a, b) in [("и", "й"), ("е", "ё"), ("か", "が"), ("は", "ぱ"), ("कि", "की"), ("कल", "कुल")]
    {
        assert!(!finds(a, b) && !finds(b, a), "{a} {b}");
    }
}

#[test]
fn folding_twice_changes_nothing() {
    for text in ('\0'..'\u{3400}').map(String::from) {
        assert_eq!(fold(&fold(&text)), fold(&text), "{text:?}");
    }
}

#[test]
fn entries_that_fold_alike_stay_apart() {
    let ranker = Ranker::builder().fold().build(["polish", "pole", "Polish", "polish"]).unwrap();
    assert!(ranker.completions("POL").map(|c| c.text()).eq(["pole", "Polish", "polish"]));
}
