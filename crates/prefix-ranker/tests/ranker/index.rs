//! What an index holds, and what opening makes of files that are wrong.

use fastrand::Rng;
use prefix_ranker::{Builder, Entry, Error, Query, Ranker};

use crate::exercise::exercise;
use crate::golden::{SMALL_INDEX, small_ranker};
use crate::index_files::{
    VERSION_OFFSET, answers, open, open_by, opens_in_place, with_checksum, written,
};
use crate::texts;

const CHECKSUM_MISMATCH: Error = Error::Damaged {
    problem: "the checksum does not match, so it was changed or cut short",
};

#[test]
fn an_index_opens_at_any_alignment() {
    let built = small_ranker();
    let file = written(&built);
    for shift in 0..8 {
        let padded = [&vec![0; shift], &file[..]].concat().leak();
        let shifted: &'static [u8] = &padded[shift..];
        let opened = Ranker::builder()
            .open_with(shifted, |_, bytes| Ok::<u8, Error>(bytes.iter().sum()))
            .unwrap();
        for typed in ["", "hao", "munc", "n1"] {
            let query = &Query::new(typed);
            assert_eq!(answers(&opened, query), answers(&built, query));
        }
    }
}

#[test]
fn an_index_holds_the_dictionary_and_nothing_learned() {
    let mut ranker = Ranker::new([("ant", 1), ("bee", 2), ("cat", 3)]).unwrap();
    ranker.pick("ant", 0);
    ranker.hide("bee");
    ranker.remove(ranker.find("cat", "cat").unwrap().id());
    ranker.add("dog").unwrap();
    ranker.insert("eel").unwrap();

    let mut file = Vec::new();
    ranker.write_to(&mut file).unwrap();
    let opened = Ranker::builder()
        .open_with(file, |number, _| Ok::<_, Error>(number))
        .unwrap();
    let listed: Vec<_> = opened
        .completions("")
        .map(|c| (c.text(), c.uses(), *c.payload()))
        .collect();
    assert_eq!(listed, [("bee", 0, 1), ("ant", 0, 0), ("eel", 0, 2)]);
}

/// Returns a builder whose folding drops one character.
fn dropping(dropped: char) -> Builder {
    Ranker::builder().fold_with(move |key| key.replace(dropped, "").into())
}

fn written_by(builder: Builder) -> Vec<u8> {
    let entries = ["e-mail", "x☃y"].map(|text| Entry::new(text).with_payload(0));
    written(&builder.build(entries).unwrap())
}

#[test]
fn a_custom_folding_opens_its_own_index() {
    let opened = open_by(dropping('-'), &written_by(dropping('-'))).unwrap();
    assert_eq!(texts(opened.completions("ema")), ["e-mail"]);
}

#[test]
fn a_custom_folding_that_has_changed_folds_the_keys_again() {
    // The fixed text tells these two functions apart.
    let opened = open_by(dropping('.'), &written_by(dropping('-'))).unwrap();
    assert_eq!(texts(opened.completions("e-.m")), ["e-mail"]);
    assert_eq!(opened.count("ema"), 0);

    // Only the keys tell these two apart.
    let opened = open_by(dropping('☃'), &written_by(dropping('☂'))).unwrap();
    assert_eq!(texts(opened.completions("xy")), ["x☃y"]);
}

#[test]
fn a_builder_with_another_folding_is_an_error_that_names_both() {
    let unfolded = Ranker::builder;
    let loose = || Ranker::builder().fold_loosely();
    for (writing, opening, names) in [
        (dropping('-'), unfolded(), ("custom", "none")),
        (dropping('-'), loose(), ("custom", "loose")),
        (unfolded(), loose(), ("none", "loose")),
        (unfolded(), dropping('☂'), ("none", "custom")),
        (loose(), dropping('-'), ("loose", "custom")),
    ] {
        let error = open_by(opening, &written_by(writing)).unwrap_err();
        let Error::OtherFolding { stored, given, .. } = error else {
            panic!("{error}");
        };
        assert_eq!((&*stored, given), names);
    }
}

#[test]
fn a_builder_that_wants_words_needs_an_index_with_words() {
    let with_words = || Ranker::builder().words();
    let error = open_by(with_words(), &written_by(Ranker::builder())).unwrap_err();
    assert_eq!(error, Error::NoWords);

    let opened = open(&written_by(with_words())).unwrap();
    assert_eq!(texts(opened.completions("mail")), ["e-mail"]);
}

#[test]
fn other_files_are_no_index() {
    for file in ["", "some words", "\u{89}RANKER\n"] {
        assert_eq!(open(file.as_bytes()).unwrap_err(), Error::NotAnIndex);
    }
}

fn with_version(version: u32) -> Vec<u8> {
    let mut file = SMALL_INDEX.to_vec();
    file[VERSION_OFFSET..][..4].copy_from_slice(&version.to_le_bytes());
    file
}

#[test]
fn a_later_version_is_named_however_its_file_is_checked() {
    for version in [2, 300] {
        let error = open(&with_version(version)).unwrap_err();
        assert_eq!(error, Error::NewerVersion { version });
        let ending = format!("expected format version 1, found {version}");
        assert!(error.to_string().ends_with(&ending), "{error}");
    }
}

#[test]
fn no_release_wrote_version_0() {
    let problem = "its format version is 0";
    let error = open(&with_checksum(with_version(0))).unwrap_err();
    assert_eq!(error, Error::Damaged { problem });
}

#[test]
fn a_file_that_is_cut_short_is_damaged() {
    for len in 1..SMALL_INDEX.len() {
        let error = open(&SMALL_INDEX[..len]).unwrap_err();
        assert!(matches!(error, Error::Damaged { .. }), "{len}: {error}");
    }
}

/// Changes each byte of a file in turn, several times over. Returns how many of those files opened
/// once their checksums were mended, and so were exercised.
fn exercise_damaged(file: &[u8], rounds: usize) -> usize {
    let mut rng = Rng::with_seed(1);
    let mut opened = 0;
    for offset in (0..file.len()).cycle().take(rounds * file.len()) {
        // A small change to a number is the likeliest to pass the checks.
        let flipped = if rng.bool() {
            rng.u8(1..8)
        } else {
            rng.u8(1..)
        };
        let mut changed = file.to_vec();
        changed[offset] ^= flipped;

        let error = open(&changed).unwrap_err();
        if offset < VERSION_OFFSET {
            assert_eq!(error, Error::NotAnIndex);
        } else if offset >= VERSION_OFFSET + size_of::<u32>() {
            assert_eq!(error, CHECKSUM_MISMATCH);
        }

        if let Ok(ranker) = open(&with_checksum(changed)) {
            opened += 1;
            exercise(ranker);
        }
    }
    opened
}

#[test]
fn damage_to_an_index_in_place_is_an_error_or_under_a_mended_checksum_harmless() {
    let file = written(&small_ranker());
    assert!(opens_in_place(&file));
    let opened = exercise_damaged(&file, 4);
    assert!(opened > 1000, "{opened}");
}

#[test]
fn damage_to_an_index_that_is_folded_again_is_an_error_or_harmless_too() {
    let opened = exercise_damaged(SMALL_INDEX, 1);
    assert!(opened > 250, "{opened}");
}

#[test]
fn an_index_whose_order_contradicts_its_weights_can_still_be_used() {
    const LEAST_WEIGHT: u64 = 0x0123_4567_89AB_0000;
    let entry = |number| Entry::new(format!("n{number:03}")).with_weight(LEAST_WEIGHT + number);
    let entries = (0..300).map(|number| entry(number).with_payload(0));
    let mut file = written(&Ranker::builder().words().build(entries).unwrap());

    let (numbers, _) = file.as_chunks_mut::<8>();
    let is_weight = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes) >> 16 == LEAST_WEIGHT >> 16;
    let first = numbers.iter().position(is_weight).unwrap();
    let weights = &mut numbers[first..first + 300];
    assert!(weights.iter().all(is_weight));
    weights.reverse();

    let file = with_checksum(file);
    assert!(opens_in_place(&file));
    exercise(open(&file).unwrap());
}
