//! `LanguageModel` against KenLM, whose programs are in the folder `KENLM_BIN`, if that is set.

mod harness;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use harness::{Suite, data, timed};
use kgram_model::{Ends, LanguageModel, WordTrainer};
use nextup_io::corpus::{self, RowReader, Split};
use nextup_io::{arpa, write_atomically};

fn main() {
    let (mut suite, (texts, origin)) =
        (Suite::new("language"), data::texts("gcide.txt", 2_000_000, data::corpus));
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();

    // Every twentieth line is held out, and repeated to make a long text.
    let lines = texts[texts.len() - 1].lines().map(|line| Vec::from_iter(line.split_whitespace()));
    let lines = lines.filter(|words| !words.is_empty()).map(|words| words.join(" ") + "\n");
    let (held_out, known): (Vec<_>, Vec<_>) = lines.enumerate().partition(|(at, _)| at % 20 == 19);
    let [held_out, known] =
        [held_out, known].map(|lines| String::from_iter(lines.into_iter().map(|line| line.1)));
    fs::write("train", &known).unwrap();
    fs::write("test", held_out.repeat(11)).unwrap();
    for order in [3, 5] {
        let size = known.split_whitespace().count();
        make(&mut suite, order, size);
        score(&mut suite, order, size, &held_out.repeat(11));
    }
    suite.finish(origin);
}

/// Runs a program of KenLM from one file to another, if KenLM is there. Returns the seconds taken.
fn kenlm(line: &str, input: &str, output: &str) -> Option<f64> {
    let (folder, mut words) = (std::env::var_os("KENLM_BIN")?, line.split(' '));
    let mut command = Command::new(Path::new(&folder).join(words.next()?));
    command.args(words).stdin(File::open(input).unwrap()).stdout(File::create(output).unwrap());
    let (status, time) = timed(|| command.stderr(Stdio::null()).status().unwrap());
    assert!(status.success(), "{line}");
    Some(time.as_secs_f64())
}

/// These take seconds, so each is run once.
fn make(suite: &mut Suite, order: usize, size: usize) {
    let save =
        |model: &LanguageModel| write_atomically("ours", |file| model.write_to(file)).unwrap();
    let estimate = || {
        let mut trainer = WordTrainer::new(order - 1).unwrap();
        let take = |word: Option<&str>| match word {
            Some(word) => trainer.push(word),
            None => trainer.end_document(),
        };
        corpus::read(File::open("train").unwrap(), Split::Whitespace, take).unwrap();
        save(&LanguageModel::estimate(&trainer.finish().unwrap(), 0).unwrap());
    };
    suite.case(format!("From text to a stored model, order {order}"), size, 1);
    suite.record("ours", timed(estimate).1.as_secs_f64());
    let estimating =
        kenlm(&format!("lmplz -o {order} -S 8G -T . --discount_fallback"), "train", "arpa");
    let building = kenlm("build_binary arpa theirs", "train", "log");
    match estimating.zip(building) {
        Some((estimating, building)) => _ = suite.record("KenLM", estimating + building),
        None => arpa::write(File::create("arpa").unwrap(), &open()).unwrap(),
    }
    suite.case(format!("From ARPA to a stored model, order {order}"), size, 1);
    suite.record("ours", timed(|| save(&arpa::read_file("arpa").unwrap().0)).1.as_secs_f64());
    building.map(|seconds| suite.record("KenLM", seconds));
    for (file, bytes) in ["ours", "theirs"].map(|file| (file, fs::metadata(file))) {
        bytes
            .iter()
            .for_each(|bytes| println!("order {order}, {file}: {} MB", bytes.len() / 1_000_000));
    }
}

fn open() -> LanguageModel {
    LanguageModel::open(nextup_io::map("ours").unwrap()).unwrap()
}

fn score(suite: &mut Suite, order: usize, size: usize, text: &str) {
    let (model, lines) =
        (open(), Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split(' ')))));
    let ids = Vec::from_iter(
        lines.iter().map(|line| Vec::from_iter(line.iter().map(|word| model.id(word)))),
    );
    let (tokens, start, end) =
        (ids.iter().map(|line| line.len() + 1).sum(), model.start(), model.end_id());
    // Its own report leaves loading out.
    let probing = || {
        kenlm("kenlm_benchmark -v -m theirs", "test", "ids")?;
        kenlm("kenlm_benchmark -q -t 1 -m theirs", "ids", "log")?;
        let log = fs::read_to_string("log").unwrap();
        let line = log.lines().find(|line| line.starts_with("Seconds per query"))?;
        Some(line.rsplit(' ').next()?.parse::<f64>().ok()? * tokens as f64)
    };

    suite.case(format!("Ids, word by word, order {order}"), size, tokens).time("ours", || {
        let score = |line: &Vec<_>| {
            let mut state = start;
            let words = line.iter().chain([&end]);
            words.map(|&word| model.advance_by_id(&mut state, word).log10_probability).sum::<f32>()
        };
        ids.iter().map(score).sum::<f32>()
    });
    probing().map(|seconds| suite.record("KenLM", seconds));

    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    suite.case(format!("Ids in a batch, one thread, order {order}"), size, tokens);
    suite.time("ours", || one_thread.install(|| model.score_each_by_id(&ids, Ends::Both)));
    probing().map(|seconds| suite.record("KenLM", seconds));

    suite.case(format!("Open, and score a file of lines, order {order}"), size, 1).time(
        "ours",
        || {
            let (model, mut output) = (open(), BufWriter::new(File::create("log").unwrap()));
            let mut reader = RowReader::new(File::open("test").unwrap(), Split::Whitespace);
            while let Some(rows) = reader.next_rows().unwrap() {
                for score in model.score_each(&rows.sentences(), Ends::Both) {
                    writeln!(
                        output,
                        "{} {}",
                        score.log10_probability() as f32,
                        score.unknown_words()
                    )
                    .unwrap();
                }
            }
        },
    );
    kenlm("query -v sentence theirs", "test", "log").map(|seconds| suite.record("KenLM", seconds));

    let mut times = Vec::new();
    for line in lines.iter().take(3000) {
        let mut state = start;
        for (word, letters) in line.iter().zip((0..3).cycle()) {
            let prefix = String::from_iter(word.chars().take(letters));
            times.push(timed(|| model.predict(&state, &prefix).take(10).count()).1.as_secs_f64());
            model.advance(&mut state, word);
        }
    }
    times.sort_by(f64::total_cmp);
    for (which, percent) in [("median", 50), ("99th percentile", 99)] {
        suite.case(format!("The first ten predictions, {which}, order {order}"), size, 1);
        suite.record("ours", times[times.len() * percent / 100]);
    }
}
