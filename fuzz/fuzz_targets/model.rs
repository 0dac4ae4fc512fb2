//! Opens the input as a model of counts. Then puts the right header and checksum round it, and uses
//! whatever model opens.

#![no_main]

mod checksum;

use kgram_model::{Constraints, Model, Prompt, Vocabulary, WordModel};

/// The magic number, and version 1 of the format.
const HEADER: &[u8] = b"\x89KGRAM\r\n\x01\0\0\0";

/// The most tokens that a continuation is asked to have.
const LONGEST: usize = 6;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Model::read_from(bytes);

    let file = checksum::with_checksum([HEADER, bytes].concat());
    if let Ok(model) = Model::read_from(&file[..]) {
        exercise_ids(&model);
    }
    if let Ok(model) = WordModel::read_from(&file[..]) {
        exercise_words(&model);
    }
});

fn exercise_ids(model: &Model) {
    for prompt_len in 0..3 {
        let prompt = model.prompt(model.tokens().take(prompt_len));
        search(prompt, model.tokens().last());
    }

    let mut written = Vec::new();
    model.write_to(&mut written).unwrap();
    let read_back = Model::read_from(&written[..]).unwrap();
    assert_eq!(read_back.total_tokens(), model.total_tokens());
}

fn exercise_words(model: &WordModel) {
    for prompt_len in 0..3 {
        let prompt = model.prompt(model.tokens().take(prompt_len));
        search(prompt, model.tokens().last());
    }

    // The counts may be too large to double, so a refusal is no fault.
    if let Ok(twice) = model.merge(model) {
        assert_eq!(twice.total_documents(), 2 * model.total_documents());
    }
}

/// Continues a prompt under each kind of constraint. Those that need a token are given `token`.
fn search<'m, M: Vocabulary>(prompt: Prompt<'m, M>, token: Option<M::Token<'m>>)
where
    M::Token<'m>: PartialEq,
{
    let lengths = || Constraints::lengths(1..=LONGEST);
    let mut all_constraints = vec![lengths(), lengths().finish()];
    if let Some(token) = token {
        all_constraints.push(lengths().ban([token]));
        all_constraints.push(lengths().include(token));
    }

    for prompt in [prompt.clone(), prompt.at_start().back_off()] {
        assert!(prompt.followers().all(|(_, count)| count > 0));

        for constraints in &all_constraints {
            // The two searches have to agree on whether anything is possible.
            let best = prompt.best(constraints).unwrap();
            let sampler = prompt.sampler(constraints).unwrap();
            assert_eq!(best.is_some(), sampler.is_some());

            if let Some(best) = best {
                assert!((1..=LONGEST).contains(&best.tokens().len()));
            }
            if let Some(sampler) = sampler {
                assert!((1..=LONGEST).contains(&sampler.sample(0).tokens().len()));
            }
        }
    }
}
