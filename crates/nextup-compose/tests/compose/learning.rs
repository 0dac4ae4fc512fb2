//! What committing teaches.

use fastrand::Rng;
use nextup_compose::{Composer, Composition, Options};
use prefix_ranker::Typos;

use crate::random::{Case, KEYS, text};
use crate::{best, composer_of};

#[test]
fn whatever_was_committed_comes_out_the_next_time_and_in_a_new_ranker() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let case = Case::random(rng);
        let mut composer = case.composer(Options::new());
        // The same few inputs come again, and are corrected otherwise each time.
        let inputs: Vec<String> = (0..3)
            .map(|_| "a".to_owned() + &text(rng, KEYS, 8))
            .collect();
        for _ in 0..8 {
            let typed = &inputs[rng.usize(..inputs.len())];
            let committed = commit_random_choices(&mut composer, typed, rng).replace(' ', "");
            assert_eq!(
                best(&composer, typed).replace(' ', ""),
                committed,
                "seed {seed}"
            );

            let mut later = case.composer(Options::new());
            later
                .ranker_mut()
                .set_learned(&composer.ranker().learned())
                .unwrap();
            assert_eq!(
                best(&later, typed).replace(' ', ""),
                committed,
                "seed {seed}"
            );
        }
    }
}

fn commit_random_choices(composer: &mut Composer, typed: &str, rng: &mut Rng) -> String {
    let mut composition = Composition::new(composer);
    typed.chars().for_each(|key| composition.push(key));
    for _ in 0..rng.usize(..4) {
        let candidates = composition.candidates();
        if candidates
            .first()
            .is_some_and(|word| !word.typed.is_empty())
        {
            composition.choose(rng.usize(..candidates.len()));
        }
    }
    composition.commit().unwrap().text().to_owned()
}

fn commit(composer: &mut Composer, typed: &str, words: &[&str]) {
    let mut composition = Composition::new(composer);
    typed.chars().for_each(|key| composition.push(key));
    for &text in words {
        let index = composition
            .candidates()
            .iter()
            .position(|word| word.text == text);
        assert!(composition.choose(index.unwrap()));
    }
    composition.commit().unwrap();
}

fn pinyin() -> Composer {
    let entries = "我:wo|他:ta|是:shi:90|诗:shi|市:shi|人:ren|西安:xi an|先:xian:90|去:qu|在:zai";
    let sentences = [
        "我 是 人",
        "他 是 人",
        "是",
        "我 先 去",
        "他 先 是",
        "诗",
        "在",
    ];
    composer_of(entries, &sentences, Options::new().separators(" '"))
}

#[test]
fn a_correction_counts_only_where_all_of_it_is_typed() {
    let mut composer = pinyin();
    commit(&mut composer, "zaixianshi", &["在", "西安", "市"]);
    for typed in ["zaixianshi", "zai xi'an shi"] {
        assert_eq!(best(&composer, typed), "在西安市");
    }
    assert_eq!(best(&composer, "tazaixianshiren"), "他在西安市人");
    assert_eq!(best(&composer, "taxianshi"), "他先是");

    composer.ranker_mut().hide("市");
    assert!(!best(&composer, "zaixianshi").contains('市'));
}

#[test]
fn a_word_that_was_corrected_alone_changes_no_sentence() {
    let mut composer = pinyin();
    commit(&mut composer, "shi", &["市"]);
    assert_eq!(best(&composer, "shi"), "市");
    assert_eq!(best(&composer, "woshiren"), "我是人");
    assert_eq!(best(&composer, "shiren"), "是人");
    assert_eq!(composer.convert_after("我", "shi", 1)[0].text(), "是");

    let mut composition = Composition::new(&composer);
    "woshi".chars().for_each(|key| composition.push(key));
    composition.choose(0);
    assert_eq!(composition.best().text(), "我是");
}

#[test]
fn a_change_of_mind_takes_the_earlier_phrase_back() {
    let mut composer = pinyin();
    for word in ["诗", "市", "诗"] {
        commit(&mut composer, "woshi", &["我", word]);
        assert_eq!(composer.ranker().learned().added_by_id.len(), 1);
    }
    commit(&mut composer, "woshi", &["我", "是"]);
    assert_eq!(best(&composer, "woshi"), "我是");
    assert!(composer.ranker().learned().added_by_id.is_empty());
}

#[test]
fn a_sentence_that_was_right_adds_only_uses() {
    let mut composer = pinyin();
    commit(&mut composer, "woshiren", &[]);
    let learned = composer.ranker().learned();
    assert_eq!((learned.uses.len(), learned.added_by_id.len()), (3, 0));
}

#[test]
fn a_correction_of_other_breaks_takes_none_back() {
    let options = Options::new().separators("'");
    let composer = &mut composer_of(
        "西安:xi an|西岸:xi an|先:xian|县:xian",
        &["县", "西安"],
        options,
    );
    commit(composer, "xi'an", &["西岸"]);
    commit(composer, "xian", &["先"]);
    assert_eq!(
        [best(composer, "xi'an"), best(composer, "xian")],
        ["西岸", "先"]
    );
}

#[test]
fn a_keyboard_learns_new_words_and_not_the_capitals_of_the_day() {
    let options = Options::new().spaced(true).typos(Typos::One);
    let sentences = ["the end", "we saw the end", "ten", "help"];
    let composer = &mut composer_of("the|ten|end|we|saw|help", &sentences, options);
    commit(composer, "TEH END", &["TEN"]);
    assert_eq!(best(composer, "TEH END"), "TEN END");
    assert!(!best(composer, "we saw teh end").contains(char::is_uppercase));

    assert_eq!(best(composer, "we helo"), "we help");
    commit(composer, "helo", &["helo"]);
    assert_eq!(best(composer, "we helo"), "we helo");
}
