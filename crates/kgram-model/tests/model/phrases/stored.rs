//! The stored form of a shard. Never write the golden files again.

use fastrand::Rng;
use kgram_model::phrases::Shard;
use kgram_model::{Error, PhraseIndex};

use super::exercise::exercise;

const WORDS: &[u8] = include_bytes!("../../golden/phrases-v1-words.shard");
const IDS: &[u8] = include_bytes!("../../golden/phrases-v1-ids.shard");

/// Where a file has its version, and its layout.
const VERSION_OFFSET: usize = 8;
const LAYOUT_OFFSET: usize = 16;

fn with_byte(file: &[u8], offset: usize, byte: u8) -> Vec<u8> {
    let mut changed = file[..file.len() - 4].to_vec();
    changed[offset] = byte;
    changed.extend(crc32fast::hash(&changed).to_le_bytes());
    changed
}

#[test]
fn the_golden_shards_open_whole_in_their_own_layout_and_in_an_unknown_one() {
    for layout in [1, 99] {
        let words = Shard::<str>::open(with_byte(WORDS, LAYOUT_OFFSET, layout)).unwrap();
        words.check().unwrap();
        assert_eq!(words.note(), "golden");
        let index = PhraseIndex::new([words]);
        assert_eq!((index.document_count(), index.token_count()), (3, 303));
        assert_eq!(index.count(&["tide", "turns", "the", "tide"]), 99);
        assert_eq!(index.count(&["turns", "at"]), 0);
        let found = index.find(&["noon"], 9)[0];
        assert_eq!(
            (found.document().id(), found.position()),
            (Some("first"), 301)
        );
        assert!(
            index
                .document(2)
                .unwrap()
                .tokens()
                .eq(["Überschwemmungsgebiet"])
        );

        let ids = Shard::<u32>::open(with_byte(IDS, LAYOUT_OFFSET, layout)).unwrap();
        let index = PhraseIndex::new([ids]);
        assert_eq!(index.next(&[5, 1]).followers, [(70_000, 100)]);
        assert_eq!(index.count(&[2, 3]), 1);
    }
}

#[cfg(feature = "libsais")]
#[test]
fn the_golden_shards_are_still_written_alike() {
    use kgram_model::Token;
    use kgram_model::phrases::ShardBuilder;

    fn written<T: Token + ?Sized>(tokens: [T::Ref<'_>; 6]) -> Vec<u8> {
        let mut file = Vec::new();
        let builder = ShardBuilder::<T, _>::new(usize::MAX, |shard| shard.write_to(&mut file));
        let mut builder = builder.with_note("golden");
        for &token in tokens[..3].iter().cycle().take(300) {
            builder.push(token).unwrap();
        }
        builder.end_passage().unwrap();
        builder
            .add_document([tokens[3], tokens[4]], Some("first"))
            .unwrap();
        builder.end_document(None).unwrap();
        builder.add_document([tokens[5]], None).unwrap();
        builder.finish().unwrap();
        file
    }
    let words = written::<str>([
        "the",
        "tide",
        "turns",
        "at",
        "noon",
        "Überschwemmungsgebiet",
    ]);
    let ids = written::<u32>([5, 1, 70_000, 2, 3, u32::MAX]);
    assert!(words == WORDS);
    assert!(ids == IDS);
}

#[test]
fn other_files_are_refused_by_name() {
    let open = |file: &[u8]| Shard::<str>::open(file.to_vec()).unwrap_err();
    assert!(matches!(open(b"some text"), Error::NotAShard));
    assert!(matches!(open(IDS), Error::WrongKind { found: "ids", .. }));
    let newer = with_byte(WORDS, VERSION_OFFSET, 2);
    assert!(matches!(open(&newer), Error::NewerVersion { version: 2 }));
    for len in 1..WORDS.len() {
        assert!(
            matches!(open(&WORDS[..len]), Error::Damaged { .. }),
            "{len}"
        );
    }
}

#[test]
fn any_damage_is_found_by_the_check_and_is_harmless_without_it() {
    let mut rng = Rng::with_seed(1);
    for file in [WORDS, IDS] {
        let mut opened = 0;
        for offset in 0..file.len() {
            let mut changed = file.to_vec();
            changed[offset] ^= if rng.bool() {
                rng.u8(1..8)
            } else {
                rng.u8(1..)
            };
            opened += usize::from(exercise(&changed));

            let as_words = Shard::<str>::open(changed.clone()).and_then(|shard| shard.check());
            let as_ids = Shard::<u32>::open(changed).and_then(|shard| shard.check());
            assert!(as_words.is_err() && as_ids.is_err(), "{offset}");
        }
        assert!(opened > file.len() / 2);
    }
}

#[test]
fn heavy_damage_is_harmless_in_an_unknown_layout_too() {
    let mut rng = Rng::with_seed(2);
    let mut opened = 0;
    for round in 0..1000 {
        let mut changed = [WORDS, IDS][round % 2].to_vec();
        let start = rng.usize(..changed.len());
        let filler = [None, Some(0), Some(u8::MAX)][round % 3];
        for byte in changed[start..].iter_mut().take(rng.usize(..100)) {
            *byte = filler.unwrap_or_else(|| rng.u8(..));
        }
        let layout = [1, 99][rng.usize(..2)];
        opened += usize::from(exercise(&with_byte(&changed, LAYOUT_OFFSET, layout)));
    }
    assert!(opened > 400, "{opened}");
}
