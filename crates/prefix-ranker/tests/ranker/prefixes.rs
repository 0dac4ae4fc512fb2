//! The keys that begin an input, where folding changes its length, and the codes of entries.

use prefix_ranker::{Entry, Ranker, Typos};

/// Returns each match as `what it takes:text`.
fn taken(keys: &[&str], input: &str, typos: Typos) -> Vec<String> {
    let builder = Ranker::builder().fold_loosely();
    let ranker = builder.build(keys.iter().copied()).unwrap();
    let mut found = Vec::new();
    for (len, entries) in ranker.prefixes_with_typos(input, typos) {
        found.extend(entries.map(|entry| format!("{}:{}", &input[..len], entry.text())));
    }
    found
}

#[test]
fn lengths_count_the_input_as_it_was_typed() {
    let exactly = |keys, input| taken(keys, input, Typos::Zero);
    assert_eq!(
        exactly(&["stras", "strasse"], "Straßen"),
        ["Straße:strasse"]
    );
    assert_eq!(exactly(&["café"], "CAFE\u{301}s"), ["CAFE\u{301}:café"]);
    assert_eq!(exactly(&["a b"], "a  bc"), ["a  b:a b"]);
    assert_eq!(exactly(&["바", "바다"], "바다가"), ["바:바", "바다:바다"]);
    assert_eq!(taken(&["große"], "Grßer", Typos::One), ["Grße:große"]);
}

#[test]
fn a_mark_that_makes_another_letter_is_waited_for() {
    let found = taken(&["がく"], "か\u{3099}くせい", Typos::Zero);
    assert_eq!(found, ["か\u{3099}く:がく"]);
}

#[test]
fn an_empty_key_takes_nothing_and_is_not_given() {
    assert!(taken(&[""], "\u{200B}a", Typos::Two).is_empty());
    assert!(taken(&[], "a", Typos::Two).is_empty());
}

#[test]
fn a_long_input_is_not_read_to_its_end() {
    let ranker = Ranker::builder().fold_loosely().build(["ab"]).unwrap();
    for filler in ["b", "\u{200B}"] {
        let input = "a".to_owned() + &filler.repeat(10_000);
        let prefixes = ranker.prefixes_with_typos(&input, Typos::Two);
        assert!(prefixes.examined_len() < 100);
    }
}

#[test]
fn a_code_is_stored_and_learned() {
    let mut ranker = Ranker::new([Entry::new("西安").with_code("xi an")]).unwrap();
    ranker.add(Entry::new("西岸").with_code("xi an")).unwrap();
    let renamed = Entry::new("险").with_code("xi a").with_key("xian");
    ranker.add(renamed).unwrap();
    let mut index = Vec::new();
    ranker.write_to(&mut index).unwrap();

    let mut opened = Ranker::builder().open(index).unwrap();
    opened.set_learned(&ranker.learned()).unwrap();
    let codes: Vec<_> = opened.completions("xian").map(|c| c.code()).collect();
    assert_eq!(codes, ["xi an", "xi an", "xian"]);
    assert_eq!(opened.learned().codes.len(), 1);

    #[cfg(feature = "serde")]
    {
        let bytes = postcard::to_allocvec(&ranker.learned()).unwrap();
        assert_eq!(postcard::from_bytes(&bytes), Ok(ranker.learned()));
    }
}
