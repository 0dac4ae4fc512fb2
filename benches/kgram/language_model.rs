//! `LanguageModel` against KenLM, whose programs are in the folder `KENLM_BIN`, if that is set.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use kgram_model::{Ends, LanguageModel, WordTrainer};
use nextup_io::corpus::{self, RowReader, Split};
use nextup_io::{arpa, write_atomically};

use crate::harness::{Case, Suite, on_one_thread, quantile, seconds};

const ORDER: usize = 3;

pub(crate) fn run(suite: &mut Suite, text: &str) {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();

    // Every twentieth line is held out, and repeated to make a long text.
    let lines = text
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()));
    let lines = lines
        .filter(|words| !words.is_empty())
        .map(|words| words.join(" ") + "\n");
    let (held_out, known): (Vec<_>, Vec<_>) = lines.enumerate().partition(|(at, _)| at % 20 == 19);
    let [held_out, known] =
        [held_out, known].map(|lines| String::from_iter(lines.into_iter().map(|line| line.1)));
    fs::write("train", &known).unwrap();
    fs::write("test", held_out.repeat(11)).unwrap();
    let size = known.split_whitespace().count();
    make(suite, size);
    score(suite, size, &held_out.repeat(11));
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
}

/// Runs a program of KenLM from one file to another. Returns the seconds taken.
fn kenlm(line: &str, input: &str, output: &str) -> f64 {
    let (folder, mut words) = (std::env::var_os("KENLM_BIN").unwrap(), line.split(' '));
    let mut command = Command::new(Path::new(&folder).join(words.next().unwrap()));
    command
        .args(words)
        .stdin(File::open(input).unwrap())
        .stdout(File::create(output).unwrap());
    seconds(|| {
        assert!(
            command.stderr(Stdio::null()).status().unwrap().success(),
            "{line}"
        )
    })
}

fn has_kenlm() -> bool {
    std::env::var_os("KENLM_BIN").is_some()
}

fn race<'a>(case: Case<'a>, theirs: impl FnMut() -> f64 + 'a) {
    if has_kenlm() {
        case.measure("KenLM", theirs)
    } else {
        case
    }
    .run();
}

fn make(suite: &mut Suite, size: usize) {
    let save =
        |model: &LanguageModel| write_atomically("ours", |file| model.write_to(file)).unwrap();
    let estimate = || {
        let mut trainer = WordTrainer::new(ORDER - 1).unwrap();
        let take = |word: Option<&str>| match word {
            Some(word) => trainer.push(word),
            None => trainer.end_document(),
        };
        corpus::read(
            File::open("train").unwrap(),
            Split::Whitespace,
            &corpus::Options::new(),
            take,
        )
        .unwrap();
        save(&LanguageModel::estimate(&trainer.finish().unwrap(), 0).unwrap());
    };
    let lmplz = || {
        kenlm(
            &format!("lmplz -o {ORDER} -S 2G -T . --discount_fallback"),
            "train",
            "arpa",
        )
    };
    let build_binary = || kenlm("build_binary arpa theirs", "train", "log");
    estimate();
    arpa::write(File::create("arpa").unwrap(), &open()).unwrap();
    has_kenlm().then(build_binary);

    let case = suite.case("Language model from text, all cores", size, 1);
    race(case.time("ours", estimate), || lmplz() + build_binary());
    let import = || on_one_thread(|| save(&arpa::read_file("arpa").unwrap().0));
    race(
        suite
            .case("Language model from ARPA", size, 1)
            .time("ours", import),
        build_binary,
    );
}

fn open() -> LanguageModel {
    // SAFETY: The file is in the benchmark's own folder, and is only ever replaced by renaming.
    #[allow(unsafe_code)]
    let bytes = unsafe { nextup_io::map("ours") }.unwrap();
    LanguageModel::open(bytes).unwrap()
}

fn score(suite: &mut Suite, size: usize, text: &str) {
    let (model, lines) = (
        open(),
        Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split(' ')))),
    );
    let ids = Vec::from_iter(
        lines
            .iter()
            .map(|line| Vec::from_iter(line.iter().map(|word| model.id(word)))),
    );
    let (tokens, start, end) = (
        ids.iter().map(|line| line.len() + 1).sum(),
        model.start(),
        model.end_id(),
    );
    // Its own report leaves loading out.
    let probing = || {
        kenlm("kenlm_benchmark -v -m theirs", "test", "ids");
        kenlm("kenlm_benchmark -q -t 1 -m theirs", "ids", "log");
        let log = fs::read_to_string("log").unwrap();
        let line = log
            .lines()
            .find(|line| line.starts_with("Seconds per query"))
            .unwrap();
        line.rsplit(' ').next().unwrap().parse::<f64>().unwrap() * tokens as f64
    };
    let word_by_word = |line: &Vec<_>| {
        let mut state = start;
        let words = line.iter().chain([&end]);
        words
            .map(|&word| model.advance_by_id(&mut state, word).log10_probability)
            .sum::<f32>()
    };
    let case = suite
        .case("Score an id, word by word", size, tokens)
        .time("ours", || ids.iter().map(word_by_word).sum::<f32>())
        .time("ours, in a batch", || {
            on_one_thread(|| model.score_each_by_id(&ids, Ends::Both))
        });
    race(case, probing);

    let score_file = || {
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
    };
    let case = suite.case("Open, and score a file of lines", tokens, 1);
    let case = case
        .time("ours", || on_one_thread(score_file))
        .time("ours, all cores", score_file);
    race(case, || kenlm("query -v sentence theirs", "test", "log"));

    let predict = |line: &Vec<&str>| {
        let mut state = start;
        let time = |(word, letters): (&&str, usize)| {
            let prefix = String::from_iter(word.chars().take(letters));
            let time = seconds(|| model.predict(&state, &prefix).take(10).count());
            model.advance(&mut state, word);
            time
        };
        Vec::from_iter(line.iter().zip((0..3).cycle()).map(time))
    };
    suite
        .case("The first ten predictions, median", size, 1)
        .measure("ours", || {
            quantile(0.5, lines.iter().take(1000).flat_map(predict))
        })
        .run();
}
