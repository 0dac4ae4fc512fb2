//! Puts the right header and checksum round the input, and uses whatever model that opens.

#![no_main]

use kgram_model::{Constraints, Model, Prompt, Vocabulary, WordModel};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Model::read_from(bytes);
    let mut file = [b"\x89KGRAM\r\n\x01\0\0\0", bytes].concat();
    file.extend(crc32fast::hash(&file).to_le_bytes());

    if let Ok(model) = Model::read_from(&file[..]) {
        (0..3).for_each(|len| {
            search(
                model.prompt(model.tokens().take(len)),
                model.tokens().last(),
            )
        });
        let mut written = Vec::new();
        model.write_to(&mut written).unwrap();
        assert_eq!(
            Model::read_from(&written[..]).unwrap().total_tokens(),
            model.total_tokens()
        );
    }
    if let Ok(model) = WordModel::read_from(&file[..]) {
        (0..3).for_each(|len| {
            search(
                model.prompt(model.tokens().take(len)),
                model.tokens().last(),
            )
        });
        assert!(
            model
                .merge(&model)
                .ok()
                .is_none_or(|twice| twice.total_documents() == 2 * model.total_documents())
        );
    }
});

fn search<'m, M: Vocabulary>(prompt: Prompt<'m, M>, token: Option<M::Token<'m>>) {
    let lengths = || Constraints::lengths(1..=6);
    let all = [
        lengths(),
        lengths().finish(),
        lengths().ban(token),
        token.into_iter().fold(lengths(), Constraints::include),
    ];
    for prompt in [prompt.clone(), prompt.at_start().back_off()] {
        assert!(prompt.followers().all(|(_, count)| count > 0));
        for wanted in &all {
            let (best, sampler) = (
                prompt.best(wanted).unwrap(),
                prompt.sampler(wanted).unwrap(),
            );
            assert_eq!(best.is_some(), sampler.is_some());
            assert!(
                sampler.is_none_or(|sampler| (1..=6).contains(&sampler.sample(0).tokens().len()))
            );
        }
    }
}
