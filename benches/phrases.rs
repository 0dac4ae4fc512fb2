//! The phrase index against a textbook suffix array, and against `tokengrams` if the Python that
//! `TOKENGRAMS_PYTHON` names has it.

mod harness;

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use harness::{Suite, data, is_smoke_test, on_one_thread};
use kgram_model::PhraseIndex;
use kgram_model::phrases::ShardBuilder;
use libsais::SuffixArrayConstruction;

/// It follows each document in the peers' arrays, as GPT-2's does.
const END_OF_TEXT: u16 = 50_256;
const QUERIES: usize = 100_000;

fn main() {
    let mut suite = Suite::new("phrases");
    let documents = parse(&data::text("docs-ids.jsonl", 10_000_000, generate));
    let mut all = Vec::new();
    for document in &documents {
        all.extend(document.iter().map(|&id| id as u16));
        all.push(END_OF_TEXT);
    }

    time_building(&mut suite, &documents, &all);
    let index = PhraseIndex::<u32>::from_documents(&documents).unwrap();
    time_counts(&mut suite, &index, &documents, &Textbook::new(all));
    time_matches_and_repeats(&mut suite, &index, &documents);
    for len in [10_000, 100_000, 1_000_000] {
        time_growth(&mut suite, if is_smoke_test() { len / 100 } else { len });
    }
    suite.finish();
}

/// Returns rows of so many ids in all. A tenth of the text is copied from earlier on.
fn generate(len: usize) -> String {
    let mut rng = Rng::with_seed(8);
    let mut ids = Vec::new();
    while ids.len() < len {
        if ids.len() > 100 && rng.u16(..900) == 0 {
            let start = rng.usize(..ids.len() - 100);
            ids.extend_from_within(start..start + 100);
        }
        ids.push(data::zipf(&mut rng, END_OF_TEXT.into()));
    }
    let rows = ids
        .chunks(1500)
        .map(|row| format!("{{\"input_ids\":{row:?}}}\n"));
    rows.collect()
}

/// Takes the array that ends each row.
fn parse(rows: &str) -> Vec<Vec<u32>> {
    let ids_of = |row: &str| {
        let (_, array) = row.rsplit_once('[').unwrap();
        let ids = array
            .split([',', ' ', ']', '}'])
            .filter(|id| !id.is_empty());
        ids.map(|id| id.parse().unwrap()).collect()
    };
    rows.lines().map(ids_of).collect()
}

fn time_building(suite: &mut Suite, documents: &[Vec<u32>], all: &[u16]) {
    let build = || PhraseIndex::<u32>::from_documents(documents).unwrap();
    let mut file = Vec::new();
    build().shards()[0].write_to(&mut file).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ids");
    let bytes: Vec<u8> = all.iter().flat_map(|id| id.to_le_bytes()).collect();
    fs::write(&path, bytes).unwrap();

    let python = std::env::var_os("TOKENGRAMS_PYTHON");
    let work = "Build an index, all cores";
    let mut case = suite.case(work, all.len(), 1).time("ours", build);
    if let Some(python) = &python {
        case = case.measure("tokengrams", || ask_tokengrams(python, "seconds", &path));
    }
    case.run();

    let theirs = python.map(|python| ask_tokengrams(&python, "bytes", &path) as u64);
    let what = "The files of the index, with the tokens";
    suite.sizes(what, Some(file.len() as u64), "tokengrams", theirs);
}

/// Returns the `seconds` or the `bytes` that it takes to index a file of ids.
fn ask_tokengrams(python: &OsStr, question: &str, ids: &Path) -> f64 {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tokengrams_build.py");
    let mut command = Command::new(python);
    command.arg(script).arg(question).arg(ids);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");

    let printed = String::from_utf8(output.stdout).unwrap();
    printed.lines().last().unwrap().parse().unwrap()
}

/// A suffix array that is searched by two bisections.
struct Textbook {
    text: Vec<u16>,
    suffixes: Vec<i32>,
}

impl Textbook {
    fn new(text: Vec<u16>) -> Self {
        let sorting = SuffixArrayConstruction::for_text(&text[..]).in_owned_buffer32();
        let suffixes = sorting.single_threaded().run().unwrap().into_vec();
        Self { text, suffixes }
    }

    fn count(&self, phrase: &[u16]) -> u64 {
        let start_of = |&offset: &i32| {
            let suffix = &self.text[offset as usize..];
            &suffix[..suffix.len().min(phrase.len())]
        };
        let first = self
            .suffixes
            .partition_point(|offset| start_of(offset) < phrase);
        let end = self
            .suffixes
            .partition_point(|offset| start_of(offset) <= phrase);
        (end - first) as u64
    }
}

/// The phrases are taken from the corpus, at random places.
fn time_counts(
    suite: &mut Suite,
    index: &PhraseIndex<u32>,
    documents: &[Vec<u32>],
    textbook: &Textbook,
) {
    let mut rng = Rng::with_seed(9);
    let size = textbook.text.len();
    let query_count = QUERIES.min(documents.len() * 20);
    for len in [3, 8, 50] {
        let mut narrow: Vec<Vec<u16>> = Vec::new();
        while narrow.len() < query_count {
            let phrase = &textbook.text[rng.usize(..size - len)..][..len];
            if !phrase.contains(&END_OF_TEXT) {
                narrow.push(phrase.to_vec());
            }
        }
        let widen = |phrase: &Vec<u16>| phrase.iter().map(|&id| u32::from(id)).collect();
        let phrases: Vec<Vec<u32>> = narrow.iter().map(widen).collect();

        let one_by_one = || phrases.iter().map(|phrase| index.count(phrase)).collect();
        let in_a_batch = || on_one_thread(|| index.count_each(&phrases));
        let by_textbook = || narrow.iter().map(|phrase| textbook.count(phrase)).collect();
        let expected: Vec<u64> = by_textbook();
        let counts: Vec<u64> = one_by_one();
        assert!(counts == expected && in_a_batch() == expected);

        suite
            .case(format!("Count {len} tokens"), size, query_count)
            .time("ours", one_by_one)
            .time("textbook", by_textbook)
            .run();
        suite
            .case(format!("Count {len} tokens, in a batch"), size, query_count)
            .time("ours", in_a_batch)
            .time("textbook", by_textbook)
            .run();
    }
}

fn time_matches_and_repeats(suite: &mut Suite, index: &PhraseIndex<u32>, documents: &[Vec<u32>]) {
    let size = index.token_count() as usize;
    let mut shards = Vec::new();
    let mut builder = ShardBuilder::<u32, _>::new((2 * size).max(1 << 20), |shard| {
        shards.push(shard);
        Ok(())
    });
    for document in documents {
        builder.add_document(document, None).unwrap();
    }
    builder.finish().unwrap();
    let sharded = PhraseIndex::new(shards);

    let count_repeats = |index: &PhraseIndex<u32>| index.repeats(50, usize::MAX).unwrap().count();
    assert_eq!(count_repeats(index), count_repeats(&sharded));
    let in_shards = format!("ours, in {} shards", sharded.shards().len());
    suite
        .case("Find the repeats of 50 tokens", size, 1)
        .time("ours", || count_repeats(index))
        .time(&in_shards, || count_repeats(&sharded))
        .run();

    let held_out: Vec<_> = documents.iter().step_by(20).collect();
    let others = documents.chunks(20).flat_map(|twenty| &twenty[1..]);
    let index = PhraseIndex::<u32>::from_documents(others).unwrap();
    let tokens = held_out.iter().map(|document| document.len()).sum();
    suite
        .case("Match held-out documents at 13, a token", size, tokens)
        .time("ours", || on_one_thread(|| index.match_each(&held_out, 13)))
        .run();
}

fn time_growth(suite: &mut Suite, len: usize) {
    let equal = vec![7; 2 * len];
    suite.growth(
        "Index equal tokens and find their repeats, a token",
        len,
        len,
        || {
            let index = PhraseIndex::<u32>::from_documents([&equal[..len]]).unwrap();
            index.repeats(50, usize::MAX).unwrap().count()
        },
    );
    let index = PhraseIndex::<u32>::from_documents([&equal[..len]]).unwrap();
    suite.growth(
        "Match twice as many equal tokens, a token",
        len,
        len,
        || index.match_text(&equal, 13).covered_count(),
    );

    let text = parse(&generate(len)).concat();
    let index = PhraseIndex::<u32>::from_documents([&text]).unwrap();
    suite.growth(
        "Match a document that is there whole, a token",
        len,
        len,
        || index.match_text(&text, 13).covered_count(),
    );
}
