//! An index that was opened from its folder.

use std::io::Read;
use std::path::{Path, PathBuf};

use kgram_model::phrases::Shard;
use kgram_model::{PhraseIndex, Token};

use super::answers::{Followers, Place, RowMatch, Sizes, Stretch};
use super::dedup::Deduplicator;
use super::folder::{ShardFile, read_manifest};
use super::options::{Reading, Tokenizer};
use super::tokens::{AnyIndex, Spelling, Stretches};
use crate::budget::{with_reserve, without_reserve};
use crate::corpus::{self, RowReader, Rows, Split};
use crate::error::{Error, Setting, quote};

/// A phrase index of words or of token ids, which splits what it is asked as its corpus was split.
/// A phrase of ids has spaces between them.
#[derive(Clone, Debug)]
pub struct Index {
    tokens: Tokens,
    /// That of its last shard.
    pub(super) reading: Reading,
    paths: Vec<PathBuf>,
    bytes: u64,
}

#[derive(Clone, Debug)]
enum Tokens {
    Words(PhraseIndex<str>),
    Ids(PhraseIndex<u32>),
}

#[allow(unsafe_code)]
impl Index {
    /// Maps the shards of an index, and checks their headers and sizes. See [`Self::check`].
    ///
    /// # Safety
    ///
    /// As [`map`](crate::map), for each shard. A [`Writer`](super::Writer) keeps to that.
    ///
    /// # Errors
    ///
    /// If the folder has no index, one of a newer release, or one that is plainly damaged.
    pub unsafe fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let mut files = read_manifest(folder)?;
        loop {
            // SAFETY: The caller has promised it.
            let error = match unsafe { Self::open_shards(folder, &files) } {
                Ok(index) => return Ok(index),
                Err(error) => error,
            };
            // A writer may have replaced the index since its manifest was read.
            let latest = read_manifest(folder)?;
            if latest == files {
                return Err(error);
            }
            files = latest;
        }
    }

    unsafe fn open_shards(folder: &Path, files: &[ShardFile]) -> Result<Self, Error> {
        let paths: Vec<PathBuf> = files.iter().map(|file| file.path_in(folder)).collect();
        // SAFETY: The caller has promised it.
        let tokens = unsafe {
            match open_shard::<str>(&paths[0], files[0]) {
                Err(Error::Model(kgram_model::Error::WrongKind { .. })) => {
                    Tokens::Ids(open_all(&paths, files)?)
                }
                _ => Tokens::Words(open_all(&paths, files)?),
            }
        };

        let reading_of = |shard: usize| {
            let mut reading = Reading::from_note(tokens.any().note(shard))?;
            if matches!(tokens, Tokens::Ids(_)) {
                reading.tokenizer = Tokenizer::OF_IDS;
            }
            Ok::<_, Error>(reading)
        };
        let reading = reading_of(files.len() - 1)?;
        for (shard, path) in paths.iter().enumerate() {
            if reading_of(shard)?.tokenizer != reading.tokenizer {
                let error = Error::unsuitable("shards of one split", "another in the last");
                return Err(in_shard(path, error));
            }
        }
        Ok(Self {
            tokens,
            reading,
            paths,
            bytes: files.iter().map(|file| file.len).sum(),
        })
    }
}

/// # Safety
///
/// As [`Index::open`].
#[allow(unsafe_code)]
unsafe fn open_all<T: Token + ?Sized>(
    paths: &[PathBuf],
    files: &[ShardFile],
) -> Result<PhraseIndex<T>, Error> {
    let mut shards = Vec::new();
    for (path, &file) in paths.iter().zip(files) {
        // SAFETY: The caller has promised it.
        let shard = unsafe { open_shard(path, file) };
        shards.push(shard.map_err(|error| in_shard(path, error))?);
    }
    Ok(PhraseIndex::new(shards))
}

/// # Safety
///
/// As [`Index::open`].
#[allow(unsafe_code)]
unsafe fn open_shard<T: Token + ?Sized>(path: &Path, file: ShardFile) -> Result<Shard<T>, Error> {
    // SAFETY: The caller has promised it.
    let bytes = unsafe { crate::map(path) }?;
    let len = bytes.as_ref().len() as u64;
    if len != file.len {
        let expected = format!("{} bytes, as the manifest says", file.len);
        return Err(Error::unsuitable(expected, len));
    }
    Ok(Shard::open(bytes)?)
}

fn in_shard(path: &Path, error: impl Into<Error>) -> Error {
    Error::in_file(Path::new(path.file_name().unwrap_or_default()), error)
}

impl Tokens {
    fn any(&self) -> &dyn AnyIndex {
        match self {
            Self::Words(index) => index,
            Self::Ids(index) => index,
        }
    }
}

/// What it is.
impl Index {
    /// Returns the library's index, if it is of words.
    pub fn words(&self) -> Option<&PhraseIndex<str>> {
        match &self.tokens {
            Tokens::Words(index) => Some(index),
            Tokens::Ids(_) => None,
        }
    }

    /// Returns the library's index, if it is of token ids.
    pub fn ids(&self) -> Option<&PhraseIndex<u32>> {
        match &self.tokens {
            Tokens::Words(_) => None,
            Tokens::Ids(index) => Some(index),
        }
    }

    /// Returns how its text was split, unless it is of ids.
    pub fn split(&self) -> Option<Split> {
        self.words().map(|_| self.reading.tokenizer.split)
    }

    /// Returns whether the tokens that have no letter or digit were dropped.
    pub fn drops_signs(&self) -> bool {
        self.reading.tokenizer.drops_signs
    }

    /// Returns how much it holds.
    pub fn sizes(&self) -> Sizes {
        self.any().sizes()
    }

    /// Returns the files of its shards.
    pub fn shard_paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Returns the size of those together.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Reads all of it, and checks it against its checksums.
    ///
    /// # Errors
    ///
    /// If a shard is damaged.
    pub fn check(&self) -> Result<(), Error> {
        for (shard, path) in self.paths.iter().enumerate() {
            self.any()
                .check(shard)
                .map_err(|error| in_shard(path, error))?;
        }
        Ok(())
    }

    pub(super) fn any(&self) -> &dyn AnyIndex {
        self.tokens.any()
    }
}

/// Asking it. `kgram_model::PhraseIndex` describes each question.
impl Index {
    /// Returns how often a phrase occurs.
    ///
    /// # Errors
    ///
    /// If the phrase has no token, or an index of ids is asked for words.
    pub fn count(&self, phrase: &str) -> Result<u64, Error> {
        let tokens = self.tokens_of_phrase(phrase)?;
        Ok(self.any().count_each(&[as_strs(&tokens)])?[0])
    }

    /// Returns up to `most` of the tokens that follow a prompt, which may be empty.
    ///
    /// # Errors
    ///
    /// If an index of ids is asked for words.
    pub fn next(&self, prompt: &str, most: usize) -> Result<Followers, Error> {
        self.any().next(&as_strs(&self.tokens_of(prompt)), most)
    }

    /// Returns the first `most` places of a phrase, each with up to `around` tokens on either side.
    ///
    /// # Errors
    ///
    /// As [`Self::count`].
    pub fn find(&self, phrase: &str, most: usize, around: usize) -> Result<Vec<Place>, Error> {
        let tokens = self.tokens_of_phrase(phrase)?;
        self.any().find(&as_strs(&tokens), most, around)
    }

    /// Returns a reader of rows for [`Self::count_rows`] and [`Self::match_rows`]. For an index of
    /// ids, JSON Lines are read by the field that was indexed, unless another is named.
    pub fn row_reader<R: Read>(&self, text: R, options: &corpus::Options) -> RowReader<R> {
        let mut options = options.clone().join_lines(true);
        options.allows_ids = self.ids().is_some();
        if options.allows_ids {
            options.usual_field.clone_from(&self.reading.corpus.field);
        }
        RowReader::with_options(text, self.reading.tokenizer.split, &options)
    }

    /// Returns the count of each row as a phrase. One that has no token, as a bad one, counts 0.
    ///
    /// # Errors
    ///
    /// If an index of ids is asked for words.
    pub fn count_rows(&self, rows: &Rows) -> Result<Vec<u64>, Error> {
        self.any().count_each(&self.tokens_of_rows(rows)?)
    }

    /// Returns how much of each row lies in phrases of at least `least_len` tokens that it has.
    ///
    /// # Errors
    ///
    /// If an index of ids is asked for words.
    pub fn match_rows(&self, rows: &Rows, least_len: usize) -> Result<Vec<RowMatch>, Error> {
        self.any()
            .match_each(&self.tokens_of_rows(rows)?, least_len)
    }

    /// As [`Self::count_rows`], for phrases that are split already.
    ///
    /// # Errors
    ///
    /// If an index of ids is asked for words.
    pub fn count_each(&self, phrases: &[Vec<&str>]) -> Result<Vec<u64>, Error> {
        self.any().count_each(phrases)
    }

    /// As [`Self::match_rows`], for texts that are split already.
    ///
    /// # Errors
    ///
    /// If an index of ids is asked for words.
    pub fn match_each(
        &self,
        texts: &[Vec<&str>],
        least_len: usize,
    ) -> Result<Vec<RowMatch>, Error> {
        self.any().match_each(texts, least_len)
    }

    /// Returns the stretches that lie in repeated windows of `window_len` tokens, in order. `memory` is
    /// a budget in bytes. Call [`Self::check`] first, since damage would go unnoticed.
    ///
    /// # Errors
    ///
    /// If the budget is too small.
    pub fn repeats(
        &self,
        window_len: usize,
        memory: usize,
    ) -> Result<impl Iterator<Item = Result<Stretch, Error>>, Error> {
        self.stretches(window_len, memory)
    }

    /// Returns what cuts those stretches from the files that were indexed. It has to be given all of
    /// them, in their order.
    ///
    /// # Errors
    ///
    /// As [`Self::repeats`].
    pub fn deduplicator(
        &self,
        window_len: usize,
        memory: usize,
    ) -> Result<Deduplicator<'_>, Error> {
        Deduplicator::new(self.any(), self.stretches(window_len, memory)?)
    }

    /// Returns a deduplicator that cuts nothing. It shows whether files are the ones that were
    /// indexed, before anything is written.
    pub fn comparer(&self) -> Deduplicator<'_> {
        let no_stretches = Box::new(std::iter::empty());
        Deduplicator::new(self.any(), no_stretches).expect("only finding a stretch can fail")
    }

    fn stretches(&self, window_len: usize, memory: usize) -> Result<Stretches<'_>, Error> {
        match self.any().repeats(window_len, without_reserve(memory)) {
            Err(Error::Model(kgram_model::Error::TooLittleMemory { needed, .. })) => {
                let enough = with_reserve(needed as u64);
                let expected = format!("a budget of {enough} bytes for shards of this size");
                Err(Error::unsuitable(expected, memory).settled_by(&[Setting::Memory]))
            }
            stretches => stretches,
        }
    }

    /// Returns the tokens that it makes of a text.
    pub fn tokens_of(&self, text: &str) -> Vec<String> {
        let tokenizer = self.reading.tokenizer;
        let mut tokens = tokenizer.split.split(text);
        tokens.retain(|token| tokenizer.keeps(token));
        tokens
    }

    fn tokens_of_phrase(&self, phrase: &str) -> Result<Vec<String>, Error> {
        let tokens = self.tokens_of(phrase);
        if tokens.is_empty() {
            let expected = if self.drops_signs() {
                "a phrase with a letter or a digit, since the index has no other tokens"
            } else {
                "a phrase"
            };
            return Err(Error::unsuitable(expected, quote(phrase.trim())));
        }
        Ok(tokens)
    }

    fn tokens_of_rows<'r>(&self, rows: &'r Rows) -> Result<Vec<Vec<&'r str>>, Error> {
        let tokenizer = self.reading.tokenizer;
        let mut texts = Vec::new();
        for row in rows.iter() {
            let words = row.sentences.flat_map(|sentence| rows.words(sentence));
            let tokens: Vec<&str> = words.filter(|word| tokenizer.keeps(word)).collect();
            // Only here is the line known, which the message should name.
            if self.ids().is_some()
                && let Some(word) = tokens.iter().find(|word| u32::parse(word).is_err())
            {
                return Err(Error::unexpected(
                    row.line,
                    "token ids, as the index has",
                    word,
                ));
            }
            texts.push(tokens);
        }
        Ok(texts)
    }
}

fn as_strs(tokens: &[String]) -> Vec<&str> {
    tokens.iter().map(String::as_str).collect()
}
