//! The lines of several files, in the order of a blend.

use std::fs;
use std::io::BufReader;
use std::ops::Range;
use std::path::{Path, PathBuf};

use min_append_sequence::{Blend, Epochs, Worker};

use crate::error::{Error, Warning};
use crate::line_index::LineIndex;
use crate::sources::Table;
use crate::watch::{Stamp, Watch};

/// Some systems allow a process only 256.
const MOST_OPEN_FILES: usize = 200;

/// A file is checked whenever it is read. One that fits in its buffer is read only once, so it is
/// checked after so many lines too.
const LINES_BETWEEN_CHECKS: u64 = 1024;

/// Blends the lines of the files that a table of sources names. A file starts again when it runs
/// out, until its cap. It holds 8 bytes for each line.
///
/// A file that is written to meanwhile is an error. One that is replaced by a rename stays in use as
/// it was, unless there are over 200 files: then they cannot all stay open, and that may be an error too.
///
/// ```
/// use min_append_sequence::Worker;
/// use nextup_io::{Mixer, sources};
///
/// # let folder = tempfile::tempdir()?;
/// # std::fs::write(folder.path().join("web"), "w1\nw2\nw3\n")?;
/// # std::fs::write(folder.path().join("code"), "c1\n")?;
/// let table = sources::read("name,weight\nweb,3\ncode,1\n".as_bytes(), &sources::Options::new())?;
/// let mut mixer = Mixer::open(&table, &folder, 0..4, None)?;
/// let mut lines = Vec::new();
/// mixer.visit_lines(Worker::ALONE, |line| {
///     lines.push(line.to_vec());
///     Ok::<(), nextup_io::Error>(())
/// })?;
/// lines.sort();
/// assert_eq!(lines, [b"c1", b"w1", b"w2", b"w3"]);
/// # Ok::<(), nextup_io::Error>(())
/// ```
#[derive(Debug)]
pub struct Mixer {
    blend: Blend,
    run: Range<u64>,
    /// A source that the run never picks has none.
    sets: Vec<Option<DataSet>>,
    open_files: usize,
    warning: Option<Warning>,
}

impl Mixer {
    /// Reads through each file that is picked at a position of the `run`. The names are relative to
    /// `folder`. With a seed each epoch is shuffled: the first source's by that seed, the next one's
    /// by one more, and so on.
    ///
    /// # Errors
    ///
    /// As [`Table::blend`], or if such a file is not a plain one that [`LineIndex`] takes.
    pub fn open(
        table: &Table,
        folder: impl AsRef<Path>,
        run: Range<u64>,
        seed: Option<u64>,
    ) -> Result<Self, Error> {
        let (blend, warning) = table.blend()?;
        let run = run.start..run.end.min(blend.total_picks().unwrap_or(u64::MAX));
        let counts_at_start = if run.is_empty() {
            None
        } else {
            blend.counts_after(run.start)?
        };
        let mut is_picked = Vec::new();
        for (index, next_turn) in counts_at_start.into_iter().flatten().enumerate() {
            // The only error here is that the turn comes after the last position of all.
            let next_position = blend.position_of(index, next_turn).unwrap_or(None);
            is_picked.push(next_position.is_some_and(|position| position < run.end));
        }
        let picked_files = is_picked.iter().filter(|&&is_picked| is_picked).count();
        // If not all can stay open, `visit_lines` chooses which do.
        let all_stay_open = picked_files <= MOST_OPEN_FILES;

        let mut sets = Vec::new();
        for (index, is_picked) in is_picked.into_iter().enumerate() {
            if !is_picked {
                sets.push(None);
                continue;
            }
            let path = folder.as_ref().join(&table.sources()[index].name);
            let seed = seed.map(|seed| seed.wrapping_add(index as u64));
            let mut set =
                DataSet::new(&path, seed).map_err(|error| Error::in_file(&path, error))?;
            if !all_stay_open {
                set.reader = None;
            }
            sets.push(Some(set));
        }

        let open_files = if all_stay_open { picked_files } else { 0 };
        Ok(Self {
            blend,
            run,
            sets,
            open_files,
            warning,
        })
    }

    /// Returns what [`Table::blend`] told.
    pub fn warning(&self) -> Option<&Warning> {
        self.warning.as_ref()
    }

    /// Calls `take` with each line of a worker's part of the run, byte for byte but for its ending.
    ///
    /// # Errors
    ///
    /// If a file has changed or cannot be read, or `take` fails.
    pub fn visit_lines<E: From<Error>>(
        &mut self,
        worker: Worker,
        mut take: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut line = Vec::new();
        for block in worker.blocks(self.run.clone()) {
            let picks = self.blend.picks(block.start).map_err(Error::from)?;
            for pick in picks.take_while(|pick| pick.position < block.end) {
                let set = self.sets[pick.source]
                    .as_mut()
                    .expect("`open` saw that it is picked");
                let was_open = set.reader.is_some();
                set.read(pick.turn, &mut line)
                    .map_err(|error| Error::in_file(&set.path, error))?;
                // The files that come up first are mostly the heavy ones, and those stay open.
                if !was_open && self.open_files == MOST_OPEN_FILES {
                    set.reader = None;
                } else if !was_open {
                    self.open_files += 1;
                }
                take(&line)?;
            }
        }

        for set in self.sets.iter().flatten() {
            set.check()
                .map_err(|error| Error::in_file(&set.path, error))?;
        }
        Ok(())
    }
}

#[derive(Debug)]
struct DataSet {
    path: PathBuf,
    index: LineIndex,
    epochs: Epochs,
    /// How the file was when it was indexed.
    stamp: Stamp,
    reader: Option<BufReader<Watch>>,
    lines_read: u64,
}

impl DataSet {
    fn new(path: &Path, seed: Option<u64>) -> Result<Self, Error> {
        if !fs::metadata(path)?.is_file() {
            let expected = "a plain file, which can be read in any order";
            return Err(Error::unsuitable(expected, "a folder, a pipe or a device"));
        }
        let mut file = Watch::open(path)?;
        let index = LineIndex::new(&mut file)?;
        let mut epochs = Epochs::new(index.line_count())?;
        if let Some(seed) = seed {
            epochs = epochs.shuffled(seed);
        }
        Ok(Self {
            path: path.into(),
            index,
            epochs,
            stamp: file.stamp(),
            reader: Some(BufReader::new(file)),
            lines_read: 0,
        })
    }

    /// Fails if the file is open, and has changed.
    fn check(&self) -> Result<(), Error> {
        if let Some(reader) = &self.reader {
            reader.get_ref().check()?;
        }
        Ok(())
    }

    fn read(&mut self, turn: u64, line: &mut Vec<u8>) -> Result<(), Error> {
        let reader = match &mut self.reader {
            Some(reader) => reader,
            closed => closed.insert(BufReader::new(Watch::reopen(&self.path, self.stamp)?)),
        };
        self.lines_read += 1;
        if self.lines_read.is_multiple_of(LINES_BETWEEN_CHECKS) {
            reader.get_ref().check()?;
        }
        self.index.read(reader, self.epochs.row(turn), line)
    }
}
