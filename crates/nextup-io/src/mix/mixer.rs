//! The lines of a run.

use std::ops::Range;
use std::path::Path;

use min_append_sequence::{Blend, ShardCursor, Shards, Worker};

use super::counter::Counter;
use super::data_set::DataSet;
use super::options::{Options, Size};
use super::packer::Packer;
use super::recipe::Recipe;
use crate::error::{Error, Warning};
use crate::sources::Table;

/// Some systems allow a process only 256.
const MOST_OPEN_FILES: usize = 200;

/// Gives the lines of a run. A source starts again when it runs out, until its cap.
///
/// Of each source it holds one shard: 8 bytes for each row, 20 more if they are packed, and the text
/// of one that is compressed. A shard is unpacked once in an epoch.
///
/// A file that is written to meanwhile is an error. One that is replaced by a rename stays in use as it
/// was if it is open, and is otherwise an error too. Of over 200 sources, some are not kept open.
#[derive(Debug)]
pub struct Mixer {
    blend: Blend,
    run: Range<u64>,
    size: Size,
    /// A source that the run never picks has none.
    readers: Vec<Option<SourceReader>>,
    warning: Option<Warning>,
}

impl Mixer {
    /// Counts each source that is picked at a position of the `run`, or whose size the blend depends
    /// on, unless the index has it. The names are relative to `folder`.
    ///
    /// # Errors
    ///
    /// As [`Table::blend`], but for epochs. Also if the options do not suit the table; such a source is
    /// missing, empty or damaged, or has a row without its size; or the index is of other data.
    pub fn open(
        table: &Table,
        folder: impl AsRef<Path>,
        run: Range<u64>,
        options: &Options,
    ) -> Result<Self, Error> {
        Counter::run(folder.as_ref(), options, |counter| {
            Self::count_and_open(table, run, options, counter)
        })
    }

    fn count_and_open(
        table: &Table,
        run: Range<u64>,
        options: &Options,
        counter: &mut Counter,
    ) -> Result<Self, Error> {
        let mut recipe = Recipe::new(table, options, counter)?;
        let run = recipe.within_blend(run);
        let mut readers: Vec<Option<SourceReader>> = table.sources().iter().map(|_| None).collect();
        // The sources that come up first are mostly the heavy ones, and those stay open.
        for (rank, index) in picked_sources(&recipe.blend, &run)?.into_iter().enumerate() {
            let name = &table.sources()[index].name;
            let set = recipe.take_set(index, || counter.count(name, true))?;
            let seed = options.seed.map(|seed| seed.wrapping_add(index as u64));
            let mut reader = SourceReader::new(name, set, seed, &options.size)?;
            reader.stays_open = rank < MOST_OPEN_FILES;
            reader.rest();
            readers[index] = Some(reader);
        }
        Ok(Self {
            blend: recipe.blend,
            run,
            size: options.size.clone(),
            readers,
            warning: recipe.warning,
        })
    }

    /// Returns what [`Table::blend`] told.
    pub fn warning(&self) -> Option<&Warning> {
        self.warning.as_ref()
    }

    /// Calls `take` with each line of a worker's part of the run. A row is given byte for byte but for
    /// its ending.
    ///
    /// # Errors
    ///
    /// If a file has changed or cannot be read, or `take` fails.
    pub fn visit_lines<E: From<Error>>(
        &mut self,
        worker: Worker,
        mut take: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        for block in worker.blocks(self.run.clone()) {
            let picks = self.blend.picks(block.start).map_err(Error::from)?;
            for pick in picks.take_while(|pick| pick.position < block.end) {
                let reader = self.readers[pick.source]
                    .as_mut()
                    .expect("`open` saw that it is picked");
                take(reader.line(pick.turn, &self.size)?)?;
                reader.rest();
            }
        }
        for reader in self.readers.iter().flatten() {
            reader.set.check()?;
        }
        Ok(())
    }
}

/// Returns the sources that a run picks, in the order of their first picks.
fn picked_sources(blend: &Blend, run: &Range<u64>) -> Result<Vec<usize>, Error> {
    if run.is_empty() {
        return Ok(Vec::new());
    }
    let mut first_picks = Vec::new();
    let counts_at_start = blend.counts_after(run.start)?.unwrap_or_default();
    for (index, next_turn) in counts_at_start.into_iter().enumerate() {
        // The only error here is that the turn comes after the last position of all.
        if let Ok(Some(position)) = blend.position_of(index, next_turn)
            && position < run.end
        {
            first_picks.push((position, index));
        }
    }
    first_picks.sort_unstable();
    Ok(first_picks.into_iter().map(|(_, index)| index).collect())
}

/// Gives the line of each turn of one source.
#[derive(Debug)]
struct SourceReader {
    set: DataSet,
    order: ShardCursor,
    /// It is there if the size is [`Size::Packed`].
    packer: Option<Packer>,
    stays_open: bool,
}

impl SourceReader {
    fn new(name: &str, set: DataSet, seed: Option<u64>, size: &Size) -> Result<Self, Error> {
        let mut shards = Shards::new(set.units_of_shards(size))?;
        if let Some(seed) = seed {
            shards = shards.shuffled(seed);
        }
        let packer = match size {
            Size::Packed {
                field, end_token, ..
            } => Some(Packer::new(name, field, *end_token)),
            _ => None,
        };
        Ok(Self {
            set,
            order: shards.cursor(),
            packer,
            stays_open: true,
        })
    }

    fn line(&mut self, turn: u64, size: &Size) -> Result<&[u8], Error> {
        if let Some(packer) = &mut self.packer
            && let Size::Packed { len, .. } = *size
        {
            packer.begin_line();
            for stretch in self.order.stretches(turn, len.into()) {
                packer.add(&stretch, self.set.hold(stretch.shard, size)?)?;
            }
            return Ok(packer.finish_line());
        }
        let place = self.order.row(turn);
        self.set.hold(place.shard, size)?.row(place.row)
    }

    /// Closes its file until the next turn, unless it may stay open.
    fn rest(&mut self) {
        if !self.stays_open {
            self.set.close();
        }
    }
}
