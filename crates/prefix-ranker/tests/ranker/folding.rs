use prefix_ranker::{Ranker, fold_loosely};

fn finds(typed: &str, key: &str) -> bool {
    let ranker = Ranker::builder().fold_loosely().build([key]).unwrap();
    ranker
        .completion(typed, 0)
        .is_some_and(|found| found.text() == key)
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
    pairs
        .into_iter()
        .for_each(|(typed, key)| assert!(finds(typed, key), "{typed} {key}"));
}

#[test]
fn marks_that_make_other_letters_stay() {
    for (a, b) in [
        ("и", "й"),
        ("か", "が"),
        ("は", "ぱ"),
        ("कि", "की"),
        ("कल", "कुल"),
    ] {
        assert!(!finds(a, b) && !finds(b, a), "{a} {b}");
    }
}

#[test]
fn folding_twice_changes_nothing() {
    for text in ('\0'..'\u{3400}').map(String::from) {
        assert_eq!(
            fold_loosely(&fold_loosely(&text)),
            fold_loosely(&text),
            "{text:?}"
        );
    }
}

#[test]
fn entries_that_fold_alike_stay_apart() {
    let ranker = Ranker::builder()
        .fold_loosely()
        .build(["polish", "pole", "Polish", "polish"])
        .unwrap();
    assert!(
        ranker
            .completions("POL")
            .map(|c| c.text())
            .eq(["pole", "Polish", "polish"])
    );
}

fn finds_loosely(typed: &str, key: &str) -> bool {
    Ranker::builder()
        .fold_loosely()
        .build([key])
        .unwrap()
        .count(typed)
        == 1
}

#[test]
fn what_people_leave_out_folds_loosely() {
    for (a, b) in [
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
        assert!(finds_loosely(a, b) && finds_loosely(b, a), "{a} {b}");
    }
    for (a, b) in [
        ("и", "й"),
        ("і", "ї"),
        ("г", "ѓ"),
        ("ا", "أ"),
        ("か", "が"),
        ("가", "까"),
    ] {
        assert!(!finds_loosely(a, b) && !finds_loosely(b, a), "{a} {b}");
    }
}

/// What a two-set keyboard shows after each of these keys.
fn shown_while_typing(keys: &str) -> Vec<String> {
    const FIRSTS: &str = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";
    const FINALS: &str = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ";
    const JOINS: &str = "ㅗㅏㅘ ㅗㅐㅙ ㅗㅣㅚ ㅜㅓㅝ ㅜㅔㅞ ㅜㅣㅟ ㅡㅣㅢ ㄱㅅㄳ ㄴㅈㄵ ㄴㅎㄶ ㄹㄱㄺ ㄹㅁㄻ ㄹㅂㄼ ㄹㅅㄽ ㄹㅌㄾ ㄹㅍㄿ ㄹㅎㅀ ㅂㅅㅄ";
    let place = |set: &str, key| {
        set.chars()
            .position(|other| other == key)
            .map(|at| at as u32)
    };
    let is_vowel = |key: &char| *key >= 'ㅏ';
    let join = |keys: &[char]| match keys {
        [] => Some(' '),
        [key] => Some(*key),
        _ => JOINS
            .split(' ')
            .find_map(|join| join.strip_prefix(&String::from_iter(keys))?.chars().next()),
    };
    let block = |keys: &[char]| {
        let vowels = keys[1..].iter().take_while(|key| is_vowel(key)).count();
        if vowels == 0 || is_vowel(&keys[0]) {
            return join(keys);
        }
        let (vowel, last) = (
            join(&keys[1..=vowels])? as u32 - 'ㅏ' as u32,
            join(&keys[1 + vowels..])?,
        );
        char::from_u32(0xAC00 + (place(FIRSTS, keys[0])? * 21 + vowel) * 28 + place(FINALS, last)?)
    };
    let mut blocks: Vec<Vec<char>> = Vec::new();
    let press = |key: char| {
        let mut last = blocks.pop().unwrap_or_default();
        last.push(key);
        if block(&last).is_none() {
            // A vowel takes the consonant before it into the next block.
            let next = last.split_off(
                last.len() - 1 - usize::from(is_vowel(&key) && !is_vowel(&last[last.len() - 2])),
            );
            blocks.push(std::mem::replace(&mut last, next));
        }
        blocks.push(last);
        blocks.iter().map(|keys| block(keys).unwrap()).collect()
    };
    keys.chars().map(press).collect()
}

#[test]
fn all_that_a_korean_keyboard_shows_on_the_way_finds_the_key() {
    assert_eq!(
        shown_while_typing("ㄷㅏㄹㄱㅗㅏ"),
        ["ㄷ", "다", "달", "닭", "달고", "달과"]
    );
    let rng = &mut fastrand::Rng::with_seed(1);
    let [consonants, vowels] = [
        "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎㄹㄹㄱㅅ",
        "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅛㅜㅠㅡㅣㅗㅜ",
    ]
    .map(|keys| Vec::from_iter(keys.chars()));
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..6000 {
        let keys = String::from_iter((0..10).map(|_| {
            let set = if rng.u8(..5) < 3 {
                &consonants
            } else {
                &vowels
            };
            set[rng.usize(..set.len())]
        }));
        let shown = shown_while_typing(&keys);
        let ranker = Ranker::builder()
            .fold_loosely()
            .build([&shown[9][..]])
            .unwrap();
        assert!(
            shown.iter().all(|typed| ranker.count(typed) == 1),
            "{shown:?}"
        );
        assert_eq!(fold_loosely(&shown[9]), keys);
        seen.extend(
            shown[9]
                .chars()
                .filter_map(|c| (c as u32).checked_sub(0xAC00))
                .flat_map(|c| [c % 28, 28 + c / 28 % 21]),
        );
    }
    assert_eq!(seen.len(), 28 + 21, "every final and vowel was tried");
}
