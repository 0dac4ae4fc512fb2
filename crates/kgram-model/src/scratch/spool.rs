//! A list that is appended to, and then read from its start.

use std::ops::Range;
#[cfg(feature = "tempfile")]
use std::{fs::File, io, path::Path, sync::Arc};

use bytemuck::Pod;

use crate::Error;
use crate::memory::{self, Purpose};

/// The bytes that are written or read at a time.
const BLOCK_BYTES: usize = 1 << 16;

/// Where spools are kept.
#[derive(Clone, Debug)]
pub(crate) enum Scratch {
    Memory,
    /// In files that have no name, so that the system removes them however the process ends.
    #[cfg(feature = "tempfile")]
    Folder(Arc<Path>),
}

enum Backing {
    Memory(Vec<u8>),
    #[cfg(feature = "tempfile")]
    File(File, Arc<Path>),
}

impl Backing {
    fn new(scratch: &Scratch) -> Result<Self, Error> {
        match scratch {
            Scratch::Memory => Ok(Self::Memory(Vec::new())),
            #[cfg(feature = "tempfile")]
            Scratch::Folder(folder) => match tempfile::tempfile_in(folder) {
                Ok(file) => Ok(Self::File(file, Arc::clone(folder))),
                Err(error) => Err(in_folder(folder, error)),
            },
        }
    }

    /// All appending has to come before any reading.
    fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match self {
            Self::Memory(all) => {
                memory::reserve(all, bytes.len(), Purpose::Ngrams)?;
                all.extend_from_slice(bytes);
                Ok(())
            }
            #[cfg(feature = "tempfile")]
            Self::File(file, folder) => {
                io::Write::write_all(file, bytes).map_err(|error| in_folder(folder, error))
            }
        }
    }

    /// Reading moves a file's position, so only one thread may read at a time.
    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Error> {
        match self {
            Self::Memory(all) => {
                bytes.copy_from_slice(&all[offset as usize..][..bytes.len()]);
                Ok(())
            }
            #[cfg(feature = "tempfile")]
            Self::File(file, folder) => {
                let mut file: &File = file;
                let read = io::Seek::seek(&mut file, io::SeekFrom::Start(offset))
                    .and_then(|_| io::Read::read_exact(&mut file, bytes));
                read.map_err(|error| in_folder(folder, error))
            }
        }
    }
}

#[cfg(feature = "tempfile")]
fn in_folder(folder: &Path, cause: io::Error) -> Error {
    let folder = folder.to_owned();
    Error::TemporaryFile { folder, cause }
}

pub(crate) struct Spool<T> {
    backing: Backing,
    /// How many values the backing has.
    stored: u64,
    /// The values after those.
    pending: Vec<T>,
}

impl<T: Pod> Spool<T> {
    const BLOCK_LEN: usize = BLOCK_BYTES / size_of::<T>();

    pub(crate) fn new(scratch: &Scratch) -> Result<Self, Error> {
        Ok(Self {
            backing: Backing::new(scratch)?,
            stored: 0,
            pending: Vec::new(),
        })
    }

    #[inline]
    pub(crate) fn len(&self) -> u64 {
        self.stored + self.pending.len() as u64
    }

    #[inline]
    pub(crate) fn push(&mut self, value: T) -> Result<(), Error> {
        if self.pending.len() == Self::BLOCK_LEN {
            self.extend(&[])?;
        }
        self.pending.push(value);
        Ok(())
    }

    /// Appends many values, and stores them with all before them.
    #[inline(never)]
    pub(crate) fn extend(&mut self, values: &[T]) -> Result<(), Error> {
        self.backing.append(bytemuck::cast_slice(&self.pending))?;
        self.backing.append(bytemuck::cast_slice(values))?;
        self.stored = self.len() + values.len() as u64;
        self.pending.clear();
        Ok(())
    }

    /// Returns a reader of all values. None may be appended after this.
    pub(crate) fn read(&mut self) -> Result<SpoolReader<'_, T>, Error> {
        self.extend(&[])?;
        self.pending = Vec::new();
        Ok(self.read_stored(0..self.stored, Self::BLOCK_LEN))
    }

    /// Returns a reader of some of the values that [`Self::extend`] has stored.
    pub(super) fn read_stored(&self, range: Range<u64>, block_len: usize) -> SpoolReader<'_, T> {
        SpoolReader {
            backing: &self.backing,
            unread: range,
            block: Vec::new(),
            block_len: block_len.min(4 * Self::BLOCK_LEN),
            position: 0,
        }
    }
}

pub(crate) struct SpoolReader<'s, T> {
    backing: &'s Backing,
    unread: Range<u64>,
    block: Vec<T>,
    block_len: usize,
    /// That of the next value in the block.
    position: usize,
}

impl<T: Pod> SpoolReader<'_, T> {
    #[inline]
    pub(crate) fn next(&mut self) -> Result<Option<T>, Error> {
        if self.position == self.block.len() {
            self.read_block()?;
        }
        let value = self.block.get(self.position).copied();
        self.position += usize::from(value.is_some());
        Ok(value)
    }

    /// Returns the next value, which the caller knows to be there.
    #[inline]
    pub(crate) fn take(&mut self) -> Result<T, Error> {
        Ok(self
            .next()?
            .expect("as many values are read as were written"))
    }

    #[inline(never)]
    fn read_block(&mut self) -> Result<(), Error> {
        let len = (self.unread.end - self.unread.start).min(self.block_len as u64);
        self.block.resize(len as usize, T::zeroed());
        let offset = self.unread.start * size_of::<T>() as u64;
        self.backing
            .read_at(offset, bytemuck::cast_slice_mut(&mut self.block))?;
        self.unread.start += len;
        self.position = 0;
        Ok(())
    }
}
