use fastrand::Rng;
use prefix_ranker::{Entry, Error, Query, Ranker};

const GOLDEN: &[u8] = include_bytes!("../golden/index-v1.ranker");

fn golden_ranker() -> Ranker<u8> {
    let munich = Entry::new("Munich")
        .with_alias("München")
        .with_tag("DE")
        .with_external_id("7")
        .with_weight(1 << 40);
    let others = [
        munich,
        Entry::new("你好").with_key("Ni Hao").with_weight(3),
        Entry::new(""),
    ];
    let entries = others
        .into_iter()
        .chain((0..70).map(|n| Entry::new(format!("n{n}"))));
    let builder = Ranker::builder().fold().words();
    builder
        .build(entries.zip(0..).map(|(entry, n)| entry.with_payload(n)))
        .unwrap()
        .with_note("golden")
}

fn open(bytes: Vec<u8>) -> Result<Ranker<u8>, Error> {
    Ranker::builder().open_with(bytes, |_, bytes| Ok(bytes.first().copied().unwrap_or(0)))
}

pub(crate) fn with_checksum(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(file.len() - 4);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

fn described(ranker: &Ranker<u8>) -> Vec<String> {
    let queries = ["", "hao", "munc", "n1"]
        .map(Query::new)
        .into_iter()
        .chain([Query::new("m").tag("DE")]);
    let found = queries.flat_map(|query| ranker.search(query));
    found
        .map(|c| {
            format!(
                "{c:?} {:?} {} {:?}",
                c.external_id(),
                c.payload(),
                Vec::from_iter(c.aliases())
            )
        })
        .collect()
}

#[test]
fn the_golden_file_opens_whole_at_any_alignment_and_in_an_unknown_layout() {
    let (mut written, mut other_layout) = (Vec::new(), GOLDEN.to_vec());
    golden_ranker()
        .write_with(&mut written, |&payload, bytes| {
            bytes.extend((payload > 0).then_some(payload))
        })
        .unwrap();
    assert_eq!(written, GOLDEN);
    other_layout[12] = 99;
    let shifted: &'static [u8] = &[&[0][..], GOLDEN].concat().leak()[1..];
    assert_eq!(Ranker::builder().open(shifted).unwrap().count("munc"), 1);
    for ranker in [written, with_checksum(other_layout)].map(|file| open(file).unwrap()) {
        assert_eq!((ranker.note(), ranker.folds()), ("golden", true));
        assert_eq!(described(&ranker), described(&golden_ranker()));
    }
}

#[test]
fn an_index_holds_the_dictionary_and_nothing_learned() {
    let (mut ranker, mut file) = (
        Ranker::new([("ant", 1), ("bee", 2), ("cat", 3)]).unwrap(),
        Vec::new(),
    );
    ranker.pick("ant", 0);
    ranker.hide("bee");
    ranker.remove(ranker.find("cat", "cat").unwrap().id());
    ranker
        .add("dog")
        .and_then(|_| ranker.insert("eel"))
        .unwrap();
    ranker.write_to(&mut file).unwrap();
    let opened = Ranker::builder()
        .open_with(file, |number, _| Ok::<_, Error>(number))
        .unwrap();
    let listed = opened
        .completions("")
        .map(|c| (c.text(), c.uses(), *c.payload()));
    assert!(listed.eq([("bee", 0, 1), ("ant", 0, 0), ("eel", 0, 2)]));
}

#[test]
fn a_builder_that_contradicts_the_index_is_an_error() {
    let own =
        |dropped: char| Ranker::builder().fold_with(move |key| key.replace(dropped, "").into());
    let written = |builder: prefix_ranker::Builder| {
        let mut file = Vec::new();
        builder
            .build(["e-mail", "x☃y"])
            .unwrap()
            .write_to(&mut file)
            .map(|()| file)
            .unwrap()
    };
    assert_eq!(own('-').open(written(own('-'))).unwrap().count("ema"), 1);
    for (opening, writing) in [
        (Ranker::builder(), own('-')),
        (own('_'), own('.')),
        (own('☃'), own('☂')),
        (Ranker::builder().fold(), Ranker::builder()),
        (own('-'), Ranker::builder().fold()),
    ] {
        assert!(matches!(
            opening.open(written(writing)),
            Err(Error::OtherFolding { .. })
        ));
    }
    assert_eq!(
        Ranker::builder()
            .words()
            .open(written(Ranker::builder()))
            .unwrap_err(),
        Error::NoWords
    );
}

#[test]
fn damage_is_an_error_or_under_a_mended_checksum_harmless() {
    assert_eq!(open("some words".into()).unwrap_err(), Error::NotAnIndex);
    assert_eq!(
        open([&GOLDEN[..8], &[2], &GOLDEN[9..]].concat()).unwrap_err(),
        Error::NewerVersion { version: 2 }
    );
    let (rng, mut opened) = (&mut Rng::with_seed(1), 0);
    for at in (1..GOLDEN.len()).cycle().take(4 * GOLDEN.len()) {
        assert!(matches!(
            open(GOLDEN[..at].to_vec()),
            Err(Error::Damaged { .. })
        ));
        let mut changed = GOLDEN.to_vec();
        changed[at] ^= if rng.bool() {
            rng.u8(1..8)
        } else {
            rng.u8(1..)
        };
        assert!(open(changed.clone()).is_err());
        if let Ok(ranker) = open(with_checksum(changed)) {
            opened += 1;
            crate::exercise::exercise(ranker);
        }
    }
    assert!(opened > 1000, "{opened}");
}

#[test]
fn an_index_whose_order_contradicts_its_weights_can_still_be_sorted() {
    let mut changed = include_bytes!("../golden/index-v1.ranker").to_vec();
    for (at, byte) in [
        (1390, 68),
        (806, 183),
        (1577, 165),
        (896, 10),
        (3935, 230),
        (1269, 233),
    ] {
        changed[at] = byte;
    }
    crate::exercise::exercise(Ranker::builder().open(with_checksum(changed)).unwrap());
}
