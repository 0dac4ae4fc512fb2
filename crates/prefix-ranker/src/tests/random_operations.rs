//! Long random sequences of every operation and option, each named for the shape that it stresses.

use super::shape::Shape;
use super::trial::Trial;

#[test]
fn growing_from_nothing() {
    for seed in 0..4 {
        Trial::new(seed, 0, Shape::plain("aAbé\0", 9)).run(3000, 1);
    }
}

#[test]
fn shrinking_to_nothing() {
    for seed in 0..4 {
        Trial::new(seed, 700, Shape::plain("abB", 7)).run(3000, 20);
    }
}

#[test]
fn sizes_around_a_small_span_without_weights() {
    let shape = Shape {
        has_weights: false,
        ..Shape::plain("ab", 20)
    };
    for entry_count in 50..90 {
        Trial::new(entry_count as u64, entry_count, shape).run(200, 5);
    }
}

#[test]
fn many_texts_share_a_key() {
    for seed in 0..2 {
        Trial::new(seed, 1500, Shape::plain("aA", 2)).run(2000, 8);
    }
}

#[test]
fn a_large_dictionary() {
    Trial::new(1, 4000, Shape::plain("abcü𝄞", 18)).run(1500, 4);
}

#[test]
fn labels_words_and_fading_in_each_combination() {
    // The lowest bit of the seed says whether the ranker is built or opened.
    for seed in 0..16 {
        let has_labels = seed & 2 != 0;
        let shape = Shape {
            has_aliases: has_labels,
            has_tags_and_ids: has_labels,
            by_words: seed & 4 != 0,
            fades: seed & 8 != 0,
            ..Shape::plain("aabBé .'", 8)
        };
        let entry_count = [0, 300, 40][seed as usize % 3];
        Trial::new(seed, entry_count, shape).run(800, 3);
    }
}

/// Tags alone leave each entry one key, so that even a search with typos seeks.
#[test]
fn tags_without_aliases() {
    let shape = Shape {
        has_tags_and_ids: true,
        ..Shape::plain("abc", 6)
    };
    Trial::new(2, 500, shape).run(800, 3);
}
