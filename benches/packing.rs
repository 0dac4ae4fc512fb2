//! Packing against building Megatron's arrays, and mixing zstd shards against only unpacking them.

mod harness;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use fastrand::Rng;
use harness::{Suite, data, is_smoke_test};
use min_append_sequence::{Packing, Worker};
use nextup_io::mix::{Mixer, Options, Size};
use nextup_io::sources;

const EPOCHS: u64 = 10;
const SEQUENCE_LEN: u64 = 2048;
const SHARD_COUNT: usize = 8;

fn main() {
    let mut suite = Suite::new("packing");
    time_packing(&mut suite);
    time_mixing_rows(&mut suite);
    time_mixing_tokens(&mut suite);
    suite.finish();
}

fn time_packing(suite: &mut Suite) {
    let document_count = if is_smoke_test() { 1000 } else { 10_000_000 };
    let rng = &mut Rng::with_seed(1);
    let lengths: Vec<u32> = (0..document_count)
        .map(|_| 20 + data::zipf(rng, 5000) as u32)
        .collect();
    let build = || {
        Packing::new(lengths.iter().copied(), SEQUENCE_LEN)
            .unwrap()
            .shuffled(1)
    };
    let turns_in_epoch = build().total_tokens() / SEQUENCE_LEN;
    let first_sequence = |turn| {
        let mut cursor = build().cursor();
        assert!(cursor.pieces(turn).count() > 0);
        cursor
    };

    suite
        .case("The first sequence of ten epochs", document_count, 1)
        .time_build("ours", || first_sequence(0))
        .time_build("ours, resumed at the end of an epoch", || {
            first_sequence(7 * turns_in_epoch - 1)
        })
        .time_build("Megatron's arrays", || Megatron::build(&lengths))
        .run();

    let mut cursor = first_sequence(turns_in_epoch - 1);
    let turns: Vec<u64> = (0..10_000).map(|_| rng.u64(..turns_in_epoch)).collect();
    suite
        .case(
            "Any sequence of an epoch that was entered",
            document_count,
            turns.len(),
        )
        .time("ours", || {
            turns
                .iter()
                .map(|&turn| cursor.pieces(turn).count())
                .sum::<usize>()
        })
        .run();
}

/// Our port of the three arrays that Megatron builds for a data set, with 32 bits for each number.
#[allow(dead_code, reason = "only building them is timed")]
struct Megatron {
    /// The documents of all epochs, shuffled.
    documents: Vec<u32>,
    /// For each sequence, its place among those and its offset in that document.
    starts: Vec<[u32; 2]>,
    /// The sequences, shuffled.
    order: Vec<u32>,
}

impl Megatron {
    fn build(lengths: &[u32]) -> Self {
        let mut rng = Rng::with_seed(1);
        let mut documents = Vec::with_capacity(lengths.len() * EPOCHS as usize);
        for _ in 0..EPOCHS {
            documents.extend(0..lengths.len() as u32);
        }
        rng.shuffle(&mut documents);

        let total: u64 = lengths.iter().map(|&len| u64::from(len)).sum();
        let mut starts = Vec::with_capacity((EPOCHS * total).div_ceil(SEQUENCE_LEN) as usize);
        let mut next_start = 0;
        for (place, &document) in (0..).zip(&documents) {
            let len = lengths[document as usize];
            while next_start < len {
                starts.push([place, next_start]);
                next_start += SEQUENCE_LEN as u32;
            }
            next_start -= len;
        }

        let mut order: Vec<u32> = (0..starts.len() as u32).collect();
        rng.shuffle(&mut order);
        Self {
            documents,
            starts,
            order,
        }
    }
}

/// Writes the rows into each of several shards, and returns a table that has those as its one source.
fn write_shards(folder: &Path, rows: &str) -> sources::Table {
    let packed = zstd::encode_all(rows.as_bytes(), 3).unwrap();
    for shard in 0..SHARD_COUNT {
        fs::write(folder.join(format!("{shard}.zst")), &packed).unwrap();
    }
    sources::read("name\n*.zst\n".as_bytes(), &sources::Options::new()).unwrap()
}

/// Opens a mixer and writes its lines to nowhere, through a buffer as the command does.
fn mix(table: &sources::Table, folder: &Path, line_count: usize, options: &Options) {
    let options = options
        .clone()
        .seed(Some(1))
        .index(Some(folder.join("index")));
    let mut mixer = Mixer::open(table, folder, 0..line_count as u64, &options).unwrap();
    let nowhere = File::create(if cfg!(windows) { "NUL" } else { "/dev/null" }).unwrap();
    let mut output = BufWriter::with_capacity(1 << 16, nowhere);
    let written = mixer.visit_lines(Worker::ALONE, |line| {
        output.write_all(line)?;
        Ok::<(), nextup_io::Error>(output.write_all(b"\n")?)
    });
    written.unwrap();
}

fn time_mixing_rows(suite: &mut Suite) {
    let rows = data::text("docs.jsonl", 2_000_000, data::corpus);
    let folder = tempfile::tempdir().unwrap();
    let table = write_shards(folder.path(), &rows);
    let row_count = SHARD_COUNT * rows.lines().count();
    let mix_epoch = || mix(&table, folder.path(), row_count, &Options::new());
    mix_epoch();

    let mut unpack = Command::new("zstd");
    unpack
        .arg("-dc")
        .args((0..SHARD_COUNT).map(|shard| format!("{shard}.zst")));
    unpack.current_dir(&folder).stdout(Stdio::null());
    let has_zstd = unpack.status().is_ok();
    let mut case = suite
        .case(
            "Mix an epoch of zstd shards, once they are indexed",
            SHARD_COUNT * rows.len(),
            1,
        )
        .time("ours", mix_epoch);
    if has_zstd {
        case = case.time("zstd -dc", || assert!(unpack.status().unwrap().success()));
    }
    case.run();
}

fn time_mixing_tokens(suite: &mut Suite) {
    let rows = data::text("docs-ids.jsonl", 2_000_000, generated_ids);
    let folder = tempfile::tempdir().unwrap();
    let table = write_shards(folder.path(), &rows);
    let options = Options::new().size(Size::Packed {
        len: SEQUENCE_LEN as u32,
        field: "input_ids".into(),
        end_token: Some(0),
    });
    // The commas are about as many as the tokens, so this is about two shards.
    let sequence_count = 2 * rows.matches(',').count() / SEQUENCE_LEN as usize - 8;
    let token_count = sequence_count * SEQUENCE_LEN as usize;
    let pack = || mix(&table, folder.path(), sequence_count, &options);
    pack();
    suite
        .case(
            "Pack a token from zstd shards, likewise",
            token_count,
            token_count,
        )
        .time("ours", pack)
        .run();
}

fn generated_ids(token_count: usize) -> String {
    let rng = &mut Rng::with_seed(2);
    let mut rows = String::new();
    for _ in 0..token_count / 500 {
        let ids: Vec<usize> = (0..500).map(|_| data::zipf(rng, 50_000)).collect();
        rows += &format!("{{\"input_ids\": {ids:?}}}\n");
    }
    rows
}
