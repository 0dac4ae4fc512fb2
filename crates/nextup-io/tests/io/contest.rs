use fastrand::Rng;
use nextup_io::contest::{chatnoi, input_method, min_append};

use crate::assert_fails;

/// Joins tokens by any white space. Returns the line of the last too.
fn scatter(rng: &mut Rng, tokens: &[String]) -> (String, u64) {
    // The first line's ending makes a lone return white space.
    let mut text = String::from("\n");
    let mut line = 2;
    for token in tokens {
        let gap = [" ", " ", " ", "\n", "\r\n", "\r ", "\t", " \n\n"][rng.usize(..8)];
        line += gap.matches('\n').count() as u64;
        text += gap;
        text += token;
    }
    (text, line)
}

fn word(rng: &mut Rng) -> String {
    (0..rng.usize(1..20))
        .map(|_| ['a', 'é', '!', '7', '\x01', '你'][rng.usize(..6)])
        .collect()
}

#[test]
fn numbers_of_every_length_are_read_across_buffers() {
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let positions: Vec<u64> = (0..30_000)
            .map(|_| (rng.u64(..) >> rng.u32(..64)).max(1))
            .collect();
        let mut tokens = ["1", "007", "+7", "30000"].map(String::from).to_vec();
        tokens.extend(positions.iter().map(u64::to_string));
        let input = min_append::read(scatter(rng, &tokens).0.as_bytes()).unwrap();
        assert_eq!((input.start, input.sources), (vec![6], 7));
        assert!(
            input
                .positions
                .iter()
                .map(|position| position + 1)
                .eq(positions)
        );

        tokens.truncate(rng.usize(5..30_000));
        tokens.push("18446744073709551616".into());
        let (text, line) = scatter(rng, &tokens);
        assert_fails(
            min_append::read((text + "\n1\n").as_bytes()),
            line,
            "found `18446744073709551616`",
        );
    }
}

#[test]
fn words_are_read_across_buffers() {
    let rng = &mut Rng::with_seed(0);
    let words: Vec<String> = (0..30_000).map(|_| word(rng)).collect();

    let mut tokens = [&["30000".into(), "3".into()], &words[..], &["10000".into()]].concat();
    words
        .chunks(3)
        .for_each(|prompt| tokens.extend([&["5".into()], prompt].concat()));
    let text = scatter(rng, &tokens).0;
    let mut reader = chatnoi::Reader::new(text.as_bytes()).unwrap();
    words
        .iter()
        .for_each(|word| assert_eq!(reader.next_word().unwrap(), Some(&word[..])));
    for expected in words.chunks(3) {
        assert!(
            reader
                .next_query()
                .unwrap()
                .is_some_and(|(length, prompt)| length == 5 && prompt.eq(expected))
        );
    }
    assert!(reader.next_query().unwrap().is_none());

    let mut tokens = [&["30000".into()], &words[..], &["30000".into()]].concat();
    words
        .iter()
        .for_each(|word| tokens.extend([word.clone(), word.len().to_string()]));
    let text = scatter(rng, &tokens).0;
    let (listed, mut queries) = input_method::read(text.as_bytes()).unwrap();
    assert!(listed.iter().eq(&words));
    words.iter().for_each(|word| {
        assert_eq!(
            queries.next_query().unwrap(),
            Some((&word[..], word.len() - 1))
        )
    });
    assert_eq!(queries.next_query().unwrap(), None);
}

#[test]
fn a_stray_mark_is_noticed_at_any_place_in_a_number() {
    for (before, after) in (0..20).flat_map(|before| (0..20).map(move |after| (before, after))) {
        let number = format!("{}:{}", "1".repeat(before), "1".repeat(after));
        assert_fails(
            min_append::read(format!("0 1 2\n{number} 1").as_bytes()),
            2,
            "a position",
        );
    }
}
