//! Prints the lines of several files in the order of a blend.

use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use min_append_sequence::Epochs;
use nextup_io::LineIndex;
use nextup_io::sources::Table;

use crate::arguments::Mix;
use crate::cli::{self, Output};

/// Some systems allow a process only 256.
const MOST_OPEN_FILES: usize = 200;

pub(crate) fn mix(table: &Table, options: &Mix, output: &mut Output) -> Result<()> {
    let blend = crate::order::blend(table).with_context(|| cli::name(&options.table))?;
    let mut sets = cli::show_progress("indexing", || index_files(table, options))?;
    let end = options.from.saturating_add(options.take.unwrap_or(u64::MAX));
    let run = options.from..end.min(blend.total_picks().unwrap_or(u64::MAX));

    let (mut line, mut open_files) = (Vec::new(), 0);
    for block in blocks(run, options) {
        for pick in blend.picks(block.start)?.take_while(|pick| pick.position < block.end) {
            let set = &mut sets[pick.source];
            let was_open = set.reader.is_some();
            set.read(pick.turn, &mut line).with_context(|| cli::name(&set.path))?;
            // The files that come up first are mostly the heavy ones, and those stay open.
            if !was_open && open_files == MOST_OPEN_FILES {
                set.reader = None;
            } else if !was_open {
                open_files += 1;
            }
            line.push(b'\n');
            output.write_all(&line)?;
        }
    }
    Ok(())
}

/// This worker's part of a run. Blocks count from position 0, wherever the run resumes.
fn blocks(run: Range<u64>, options: &Mix) -> impl Iterator<Item = Range<u64>> {
    let (worker, workers) = options.worker;
    let [from, end, size, worker, workers] =
        [run.start, run.end, options.block.get(), worker, workers].map(u128::from);
    let first_round = from / (size * workers);
    (first_round..)
        .map(move |round| (round * workers + worker) * size)
        .take_while(move |&start| start < end)
        .map(move |start| start.max(from) as u64..(start + size).min(end) as u64)
}

struct DataSet {
    path: PathBuf,
    index: LineIndex,
    epochs: Epochs,
    reader: Option<BufReader<File>>,
}

fn index_files(table: &Table, options: &Mix) -> Result<Vec<DataSet>> {
    let folder = options.table.parent().unwrap_or(Path::new(""));
    let sets = table.sources().iter().zip(0..).map(|(source, number)| {
        let path = folder.join(&source.name);
        let seed = options.seed.map(|seed| seed.wrapping_add(number));
        DataSet::new(&path, seed).with_context(|| path.display().to_string())
    });
    sets.collect()
}

impl DataSet {
    fn new(path: &Path, seed: Option<u64>) -> Result<Self> {
        ensure!(
            fs::metadata(path)?.is_file(),
            "expected a plain file, which can be read in any order"
        );
        let index = LineIndex::new(cli::Counted(File::open(path)?))?;
        let epochs = seed.into_iter().fold(Epochs::new(index.line_count())?, Epochs::shuffled);
        Ok(Self { path: path.into(), index, epochs, reader: None })
    }

    fn read(&mut self, turn: u64, line: &mut Vec<u8>) -> Result<()> {
        let reader = match &mut self.reader {
            Some(reader) => reader,
            closed => closed.insert(BufReader::new(File::open(&self.path)?)),
        };
        Ok(self.index.read(reader, self.epochs.row(turn), line)?)
    }
}
