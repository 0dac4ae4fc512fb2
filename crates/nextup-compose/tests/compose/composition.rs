//! A composition, against converting afresh.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use nextup_compose::{Composer, Composition, Options};
use prefix_ranker::Ranker;

use crate::random::{Case, KEYS, text};
use crate::{composer_of, model_of};

#[test]
fn after_any_keys_it_has_what_converting_afresh_gives() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let case = Case::random(rng);
        let options = Options::new()
            .beam(rng.usize(1..8))
            .breadth(rng.usize(1..5));
        let composer = case.composer(options);
        let mut composition = Composition::after(&composer, "z");
        let keys = if rng.u8(..4) == 0 {
            "ab,,,,,,,,,,,, "
        } else {
            KEYS
        };
        for _ in 0..60 {
            match rng.u8(..20) {
                0..5 => composition.backspace(),
                5 if seed % 2 == 0 => _ = composition.choose(rng.usize(..3)),
                6 => _ = composition.reopen(),
                _ => composition.push(text(rng, keys, 1).remove(0)),
            }
            compare_with_afresh(&case, &composer, &composition, seed);
        }
    }
}

fn compare_with_afresh(
    case: &Case,
    composer: &Composer,
    composition: &Composition<&Composer>,
    seed: u64,
) {
    let typed = composition.typed();
    let fixed: Vec<&str> = composition.fixed().map(|word| word.text.as_str()).collect();
    let open_start = composition.fixed().last().map_or(0, |word| word.typed.end);
    let open = &typed[open_start..];
    if open.trim_matches([' ', '\'']).is_empty() {
        assert_eq!(
            composition.best().text().replace(' ', ""),
            fixed.concat().replace(' ', "")
        );
        return;
    }
    if fixed.is_empty() {
        assert_eq!(
            composition.best(),
            composer.convert_after("z", typed, 1)[0],
            "seed {seed}"
        );
        return;
    }

    // A context would be cut into the model's words, so an unknown word is given as a plain one.
    let known = |token: String| {
        let is_known = case.model.words().any(|word| word == token);
        if is_known { token } else { "?".to_owned() }
    };
    let tokens: Vec<String> = case
        .tokens(&fixed.join(" "))
        .into_iter()
        .map(known)
        .collect();
    let afresh = &composer.convert_after(&format!("z {}", tokens.join(" ")), open, 1)[0];
    let expected = (fixed.concat() + afresh.text()).replace(' ', "");
    assert_eq!(
        composition.best().text().replace(' ', ""),
        expected,
        "seed {seed}"
    );
}

fn texts(composition: &Composition<&Composer>) -> Vec<String> {
    composition
        .candidates()
        .into_iter()
        .map(|word| word.text)
        .collect()
}

#[test]
fn candidates_are_listed_fixed_and_opened_again() {
    let entries = "先:xian:90|线:xian:20|西安:xi an:5|西:xi|安:an|去:qu|区:qu";
    let composer = composer_of(entries, &["西 安 去", "西 安 去", "线 区"], Options::new());
    let mut composition = Composition::new(&composer);
    "xianqu".chars().for_each(|key| composition.push(key));
    assert_eq!(texts(&composition), ["西", "线", "先", "西安", "x"]);
    assert!(!composition.choose(5));

    assert!(composition.choose(1));
    assert_eq!(composition.best().text(), "线区");
    assert_eq!(composition.candidates()[0].typed, 4..6);

    // With every key fixed, the candidates are the next words, and a backspace takes one away.
    assert!(composition.choose(0) && composition.choose(0));
    assert_eq!(composition.fixed().len(), 3);
    composition.backspace();
    assert_eq!(
        (composition.typed(), composition.fixed().len()),
        ("xianqu", 2)
    );
    composition.backspace();
    assert_eq!(
        (composition.typed(), composition.fixed().len()),
        ("xianq", 1)
    );
    assert!(composition.reopen() && !composition.reopen());
}

/// The calls of the split count the words that are scored, where a time would be noisy.
#[test]
fn a_key_costs_the_same_however_many_came_before() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&calls);
    let split = move |text: &str, take: &mut dyn FnMut(&str)| {
        counter.fetch_add(1, Ordering::Relaxed);
        take(text);
    };
    let ranker = Ranker::new(["a", "ab", "ba", "abab"]).unwrap();
    let composer = Composer::new(ranker, model_of(&["ab ab a ba"]), split, Options::new());

    let mut composition = Composition::new(&composer);
    let mut cost_of_typing = |keys: &str| {
        keys.chars().for_each(|key| composition.push(key));
        composition.backspace();
        composition.push('b');
        calls.swap(0, Ordering::Relaxed)
    };
    cost_of_typing("abababab");
    let early = cost_of_typing("abab");
    cost_of_typing(&"ab".repeat(1000));
    assert_eq!(cost_of_typing("abab"), early);
}
