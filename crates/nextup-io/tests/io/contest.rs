//! The contest formats. The inputs are much longer than the scanner's buffer, so that tokens of
//! every length come to lie across its end.

use fastrand::Rng;
use nextup_io::contest::{chatnoi, input_method, min_append};

use crate::assert_fails;

/// How many numbers or words a long input has.
const COUNT: usize = 30_000;

/// Joins tokens by white space of every kind.
fn scatter(rng: &mut Rng, tokens: &[String]) -> String {
    const GAPS: [&str; 8] = [" ", " ", " ", "\n", "\r\n", "\r ", "\t", " \n\n"];

    // The first line decides what ends a line. After a line feed, a lone return is only white
    // space.
    let mut text = String::from("\n");
    for token in tokens {
        text += GAPS[rng.usize(..GAPS.len())];
        text += token;
    }
    text
}

/// Returns [`COUNT`] words of 1 to 19 characters, which take from 1 to 3 bytes each.
fn random_words(rng: &mut Rng) -> Vec<String> {
    const CHARACTERS: [char; 6] = ['a', 'é', '!', '7', '\x01', '你'];

    let mut words = vec![String::new(); COUNT];
    for word in &mut words {
        for _ in 0..rng.usize(1..20) {
            word.push(CHARACTERS[rng.usize(..CHARACTERS.len())]);
        }
    }
    words
}

/// Returns [`COUNT`] positions, counted from 1, with every number of digits.
fn random_positions(rng: &mut Rng) -> Vec<u64> {
    (0..COUNT)
        .map(|_| (rng.u64(..) >> rng.u32(..64)).max(1))
        .collect()
}

/// Returns an input with 7 sources whose sequence starts with the last, and which asks for
/// `positions`.
fn min_append_tokens(positions: &[u64]) -> Vec<String> {
    let mut tokens = vec!["1".to_owned(), "007".to_owned(), "+7".to_owned()];
    tokens.push(positions.len().to_string());
    tokens.extend(positions.iter().map(u64::to_string));
    tokens
}

#[test]
fn numbers_of_every_length_are_read_across_buffers() {
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let positions = random_positions(rng);
        let text = scatter(rng, &min_append_tokens(&positions));

        let input = min_append::read(text.as_bytes()).unwrap();
        let from_zero: Vec<u64> = positions.iter().map(|position| position - 1).collect();
        assert_eq!(input.start, [6]);
        assert_eq!(input.sources, 7);
        assert!(input.positions == from_zero, "seed {seed}");
    }
}

#[test]
fn a_number_that_is_too_large_is_refused_with_its_line() {
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let mut tokens = min_append_tokens(&random_positions(rng));
        tokens.truncate(rng.usize(5..COUNT));
        tokens.push("18446744073709551616".to_owned());

        let mut text = scatter(rng, &tokens);
        let last_line = text.lines().count() as u64;
        text += "\n1\n";
        let result = min_append::read(text.as_bytes());
        assert_fails(result, last_line, "found `18446744073709551616`");
    }
}

#[test]
fn chatnois_words_are_read_across_buffers() {
    const K: usize = 3;
    let rng = &mut Rng::with_seed(0);
    let words = random_words(rng);

    let mut tokens = vec![COUNT.to_string(), K.to_string()];
    tokens.extend_from_slice(&words);
    tokens.push((COUNT / K).to_string());
    for prompt in words.chunks(K) {
        tokens.push("5".to_owned());
        tokens.extend_from_slice(prompt);
    }
    let text = scatter(rng, &tokens);

    let mut reader = chatnoi::Reader::new(text.as_bytes()).unwrap();
    for word in &words {
        assert_eq!(reader.next_word().unwrap(), Some(word.as_str()));
    }
    for expected in words.chunks(K) {
        let (length, prompt) = reader.next_query().unwrap().unwrap();
        assert_eq!(length, 5);
        assert_eq!(prompt.collect::<Vec<_>>(), expected);
    }
    assert!(reader.next_query().unwrap().is_none());
}

#[test]
fn the_input_methods_words_are_read_across_buffers() {
    let rng = &mut Rng::with_seed(0);
    let words = random_words(rng);

    // Each word is asked for as a prefix, with its length as the rank.
    let mut tokens = vec![COUNT.to_string()];
    tokens.extend_from_slice(&words);
    tokens.push(COUNT.to_string());
    for word in &words {
        tokens.push(word.clone());
        tokens.push(word.len().to_string());
    }
    let text = scatter(rng, &tokens);

    let (listed, mut queries) = input_method::read(text.as_bytes()).unwrap();
    assert!(listed.iter().eq(&words));
    for word in &words {
        let (prefix, rank) = queries.next_query().unwrap().unwrap();
        assert_eq!(prefix, word);
        assert_eq!(rank, word.len() - 1);
    }
    assert_eq!(queries.next_query().unwrap(), None);
}

#[test]
fn a_stray_mark_is_noticed_at_any_place_in_a_number() {
    for digits_before in 0..20 {
        for digits_after in 0..20 {
            // The colon is the byte after `9`, so a test for digits that is off by one would accept
            // it.
            let before = "1".repeat(digits_before);
            let after = "1".repeat(digits_after);
            let text = format!("0 1 2\n{before}:{after} 1");
            assert_fails(min_append::read(text.as_bytes()), 2, "a position");
        }
    }
}
