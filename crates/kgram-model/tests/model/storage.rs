use fastrand::Rng;
use kgram_model::{Constraints, Error, Model, Trainer, WordModel, WordTrainer};

use crate::plain::Corpus;

const GOLDEN_WORDS: &[u8] = include_bytes!("../golden/words-v1.kgram");
const GOLDEN_IDS: &[u8] = include_bytes!("../golden/ids-v1.kgram");

fn bytes(model: &Model) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write_to(&mut bytes).unwrap();
    bytes
}

fn runs(model: &Model) -> Vec<(Vec<Option<u32>>, u64)> {
    model
        .runs()
        .map(|(run, count)| (run.collect(), count))
        .collect()
}

#[test]
fn storing_merging_and_importing_all_give_the_trained_model() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (k, tokens) = ([1, 2, 5, 40][rng.usize(..4)], [1, 4, 900][rng.usize(..3)]);
        let corpus = Corpus::random(rng, k, tokens, 300);
        let (whole, (first, second)) = (corpus.model(), corpus.documents.split_at(rng.usize(..=5)));
        assert_eq!(
            runs(&Model::read_from(&bytes(&whole)[..]).unwrap()),
            runs(&whole)
        );
        let merged = Model::train(k, first)
            .unwrap()
            .merge(&Model::train(k, second).unwrap())
            .unwrap();
        assert_eq!(bytes(&merged), bytes(&whole));

        let (mut trainer, mut shuffled) = (Trainer::new(k).unwrap(), runs(&whole));
        rng.shuffle(&mut shuffled);
        shuffled
            .into_iter()
            .for_each(|(run, count)| trainer.add_run(run, count).unwrap());
        assert_eq!(bytes(&trainer.finish().unwrap()), bytes(&whole));
    }
}

#[test]
fn models_that_differ_do_not_merge() {
    let model = |k, note| Trainer::new(k).unwrap().finish().unwrap().with_note(note);
    assert!(matches!(
        model(1, "a").merge(&model(2, "a")),
        Err(Error::DifferentK { ours: 1, theirs: 2 })
    ));
    assert!(matches!(
        model(1, "a").merge(&model(1, "b")),
        Err(Error::DifferentNotes { .. })
    ));
}

#[test]
fn the_golden_files_open_whole() {
    let mut trainer = WordTrainer::new(2).unwrap();
    trainer.add_document(["a", "Straße", "a", "Straße", "<s>", ""]);
    trainer.add_document(["你好"]);
    trainer.add_run(["a", "a", "a"].map(Some), 1 << 40).unwrap();
    let (expected, found) = (
        trainer.finish().unwrap(),
        WordModel::read_from(GOLDEN_WORDS).unwrap(),
    );
    assert_eq!(
        (
            found.k(),
            found.note(),
            found.count(["a", "Straße"]).unwrap()
        ),
        (2, "golden", 2)
    );
    assert_eq!(found.runs().len(), expected.runs().len());
    assert!(
        found
            .runs()
            .zip(expected.runs())
            .all(|(a, b)| a.1 == b.1 && a.0.eq(b.0))
    );

    let expected = Model::train(1, [(0..300).chain([u32::MAX, 0, 1])]).unwrap();
    assert_eq!(
        runs(&Model::read_from(GOLDEN_IDS).unwrap()),
        runs(&expected)
    );
    assert_eq!(bytes(&expected), GOLDEN_IDS);
}

#[test]
fn other_files_are_refused_as_what_they_are() {
    assert!(matches!(
        Model::read_from(GOLDEN_WORDS),
        Err(Error::WrongKind { .. })
    ));
    assert!(matches!(
        WordModel::read_from(GOLDEN_IDS),
        Err(Error::WrongKind { .. })
    ));
    assert!(matches!(
        Model::read_from(&b"in the beginning"[..]),
        Err(Error::NotAModel)
    ));
    let mut newer = GOLDEN_IDS.to_vec();
    newer[8] = 2;
    assert!(matches!(
        Model::read_from(&newer[..]),
        Err(Error::NewerVersion { version: 2 })
    ));
    assert!(matches!(
        Model::read_from(&[GOLDEN_IDS, b"x"].concat()[..]),
        Err(Error::Damaged { .. })
    ));
}

#[test]
fn every_cut_and_every_changed_byte_is_an_error() {
    for len in 1..GOLDEN_WORDS.len() {
        assert!(
            matches!(
                WordModel::read_from(&GOLDEN_WORDS[..len]),
                Err(Error::Damaged { .. })
            ),
            "{len}"
        );
    }
    for (at, change) in
        (0..GOLDEN_WORDS.len()).flat_map(|at| (1..=255).map(move |change| (at, change)))
    {
        let mut changed = GOLDEN_WORDS.to_vec();
        changed[at] ^= change;
        assert!(WordModel::read_from(&changed[..]).is_err(), "{at} {change}");
    }
}

#[test]
fn damage_under_a_mended_checksum_is_refused_or_harmless() {
    let mut opened = 0;
    for seed in 0..30_000 {
        let rng = &mut Rng::with_seed(seed);
        let mut body = GOLDEN_WORDS[..GOLDEN_WORDS.len() - 4].to_vec();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(12..body.len());
            body[at] = if rng.bool() { rng.u8(..6) } else { rng.u8(..) };
        }
        body.extend(crc32fast::hash(&body).to_le_bytes());
        let Ok(model) = WordModel::read_from(&body[..]) else {
            continue;
        };
        opened += 1;
        let prompt = model
            .prompt(model.tokens().skip(rng.usize(..6)).take(rng.usize(..3)))
            .at_start()
            .back_off();
        for wanted in [
            Constraints::lengths(0..=6),
            Constraints::lengths(1..=6).finish(),
        ] {
            let (best, sampler) = (
                prompt.best(&wanted).unwrap(),
                prompt.sampler(&wanted).unwrap(),
            );
            assert_eq!(best.is_some(), sampler.is_some());
            assert!(sampler.is_none_or(|sampler| sampler.sample(seed).quality() <= best.unwrap().quality()));
        }
    }
    assert!(opened > 500, "{opened}");
}

#[test]
fn a_failing_writer_is_reported() {
    let model = Model::read_from(GOLDEN_IDS).unwrap();
    assert!(matches!(
        model.write_to(&mut [0; 100][..]),
        Err(Error::Io(_))
    ));
}
