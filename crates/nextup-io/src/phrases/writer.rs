//! Builds an index in a folder, appends to one, or joins several.

use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kgram_model::phrases::{Shard, ShardBuilder};

use super::folder::Draft;
use super::index::Index;
use super::options::{Options, Reading, Tokenizer};
use super::scanning::{Visitor, scan};
use super::tokens::Spelling;
use crate::budget::without_reserve;
use crate::corpus::row_texts::{Form, Text};
use crate::error::{Error, Setting, Warning};

/// What all shards of one index have in common.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Words(Tokenizer),
    Ids,
}

impl Kind {
    fn of(index: &Index) -> Self {
        match index.words() {
            Some(_) => Self::Words(index.reading.tokenizer),
            None => Self::Ids,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(tokenizer) => write!(f, "text with the split {}", tokenizer.split),
            Self::Ids => f.write_str("token ids"),
        }
    }
}

/// Writes the next state of an index. Until [`Self::commit`], the folder has its old index for all
/// readers, and so it has after an error or a kill. Other writers wait.
pub struct Writer {
    /// The builder's function shares it, to add each shard as it is built.
    draft: Arc<Mutex<Draft>>,
    reading: Reading,
    memory: usize,
    /// `None` until a row has shown it.
    kind: Option<Kind>,
    builder: Option<Builder>,
    /// The empty documents of other indexes, and then those of the files, that came while there
    /// was no builder. Their shards cannot be made until the kind of token is known.
    waiting: Vec<EmptyDocuments>,
    own_waiting: u64,
    line: u64,
}

/// Some documents in a row that have no token, and were read in the same way.
struct EmptyDocuments {
    reading: Reading,
    count: u64,
}

type TakeShard<T> = Box<dyn FnMut(Shard<T>) -> Result<(), kgram_model::Error> + Send>;

enum Builder {
    Words(Box<ShardBuilder<str, TakeShard<str>>>),
    Ids(Box<ShardBuilder<u32, TakeShard<u32>>>),
}

impl Builder {
    #[inline]
    fn end_document(&mut self, id: Option<&str>) -> Result<(), kgram_model::Error> {
        match self {
            Self::Words(builder) => builder.end_document(id),
            Self::Ids(builder) => builder.end_document(id),
        }
    }

    fn finish(self) -> Result<(), kgram_model::Error> {
        match self {
            Self::Words(builder) => builder.finish(),
            Self::Ids(builder) => builder.finish(),
        }
    }
}

impl Writer {
    /// Begins an index that will replace any that the folder has. The folder is made if need be.
    ///
    /// # Errors
    ///
    /// If the path is a file, or a folder that has other files and no index, or cannot be written.
    pub fn create(folder: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        Ok(Self {
            draft: Arc::new(Mutex::new(Draft::begin(folder.as_ref())?)),
            reading: Reading::new(options),
            memory: options.memory,
            kind: None,
            builder: None,
            waiting: Vec::new(),
            own_waiting: 0,
            line: 1,
        })
    }

    /// Begins to add shards to the index in a folder, if there is one. The new documents are read
    /// as its last ones were, with their split, fields and lines, unless the options name others.
    ///
    /// # Safety
    ///
    /// As [`Index::open`], while this call lasts.
    ///
    /// # Errors
    ///
    /// As [`Self::create`] and [`Index::open`], or if the options name another split.
    #[allow(unsafe_code)]
    pub unsafe fn append(folder: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        let mut writer = Self::create(&folder, options)?;
        if !lock(&writer.draft).has_old_index() {
            return Ok(writer);
        }
        // SAFETY: The caller has promised it.
        let index = unsafe { Index::open(folder) }?;
        writer.reading.go_on_from(&index.reading);
        if index.words().is_some() && options.split.is_none() {
            writer.reading.tokenizer = index.reading.tokenizer;
        }
        if index.sizes().tokens == 0 {
            writer.add_index(&index)?;
        } else {
            lock(&writer.draft).keep_shards()?;
            writer.kind = Some(Kind::of(&index));
        }
        Ok(writer)
    }

    /// Adds the documents of a file, which may be packed. Tells of the bad rows that were passed over.
    ///
    /// # Errors
    ///
    /// If the file is not a corpus, has a bad row, has the other kind of token or a document that
    /// is too large for the budget, or if a shard cannot be written.
    pub fn read(&mut self, file: impl Read) -> Result<Option<Warning>, Error> {
        let reading = self.reading.clone();
        scan(file, &reading, self)
    }

    /// Checks all of another index, and adds a copy of its shards. Nothing is sorted again.
    ///
    /// # Errors
    ///
    /// If it is damaged, has another kind of token or another split, or cannot be copied.
    pub fn add_index(&mut self, index: &Index) -> Result<(), Error> {
        index.check()?;
        // An index of an empty file has no kind of its own.
        if index.sizes().tokens == 0 {
            return self.add_empty_index(index);
        }
        self.settle_kind(Kind::of(index))?;
        self.finish_shards()?;
        for shard in 0..index.shard_paths().len() {
            lock(&self.draft).add(|file| index.any().write(shard, file))?;
        }
        Ok(())
    }

    /// Builds the last shard, and makes the new index that of the folder.
    ///
    /// # Errors
    ///
    /// If the file system fails.
    pub fn commit(self) -> Result<(), Error> {
        self.commit_if(|| Ok(()))
    }

    /// As [`Self::commit`]. Once the last shard is built, `may_commit` can still call it off.
    ///
    /// # Errors
    ///
    /// As that, or if `may_commit` fails. The folder then keeps the index that it had.
    pub fn commit_if(
        mut self,
        may_commit: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.finish_shards()?;
        // An index has at least one shard, which says how it was read.
        if !lock(&self.draft).has_shards() {
            self.builder()?;
            self.finish_shards()?;
        }
        may_commit()?;
        let draft = Arc::into_inner(self.draft).expect("no builder is left to share it");
        Ok(draft
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .commit()?)
    }

    fn settle_kind(&mut self, found: Kind) -> Result<(), Error> {
        let kind = *self.kind.get_or_insert(found);
        if kind != found {
            return Err(Error::unsuitable(format_args!("{kind}, as before"), found));
        }
        Ok(())
    }

    fn add_empty_index(&mut self, index: &Index) -> Result<(), Error> {
        if let Some(builder) = self.builder.take() {
            builder.finish()?;
        }
        if self.own_waiting > 0 {
            let reading = self.reading.clone();
            let count = std::mem::take(&mut self.own_waiting);
            self.waiting.push(EmptyDocuments { reading, count });
        }
        for shard in 0..index.shard_paths().len() {
            let reading = Reading::from_note(index.any().note(shard))?;
            let count = index.any().documents_in(shard);
            self.waiting.push(EmptyDocuments { reading, count });
        }
        Ok(())
    }

    /// Returns the builder, which is made on first use.
    #[inline]
    fn builder(&mut self) -> Result<&mut Builder, Error> {
        if self.builder.is_none() {
            self.write_waiting()?;
            let reading = self.reading.clone();
            let count = std::mem::take(&mut self.own_waiting);
            self.builder = Some(self.new_builder(EmptyDocuments { reading, count })?);
        }
        Ok(self.builder.as_mut().expect("it was just made"))
    }

    /// Gives the waiting documents of other indexes shards of their own, which say how they were read.
    #[cold]
    fn write_waiting(&mut self) -> Result<(), Error> {
        for documents in std::mem::take(&mut self.waiting) {
            if documents.count > 0 {
                self.new_builder(documents)?.finish()?;
            }
        }
        Ok(())
    }

    /// Returns a builder that begins with these documents.
    #[cold]
    fn new_builder(&mut self, first: EmptyDocuments) -> Result<Builder, Error> {
        let kind = *self.kind.get_or_insert(Kind::Words(self.reading.tokenizer));
        let mut reading = first.reading;
        let mut builder = match kind {
            Kind::Words(tokenizer) => {
                reading.tokenizer = tokenizer;
                Builder::Words(self.shard_builder(&reading))
            }
            Kind::Ids => {
                reading.tokenizer = Tokenizer::OF_IDS;
                Builder::Ids(self.shard_builder(&reading))
            }
        };
        for _ in 0..first.count {
            builder.end_document(None)?;
        }
        Ok(builder)
    }

    fn shard_builder<T: Spelling + ?Sized>(
        &self,
        reading: &Reading,
    ) -> Box<ShardBuilder<T, TakeShard<T>>> {
        let draft = Arc::clone(&self.draft);
        let store: TakeShard<T> =
            Box::new(move |shard| lock(&draft).add(|file| shard.write_to(file)));
        let builder = ShardBuilder::new(without_reserve(self.memory), store);
        Box::new(builder.with_note(reading.note()))
    }

    fn finish_shards(&mut self) -> Result<(), Error> {
        self.write_waiting()?;
        if self.own_waiting > 0 {
            self.builder()?;
        }
        if let Some(builder) = self.builder.take() {
            builder.finish()?;
        }
        Ok(())
    }

    /// Puts a document that is too large in the terms of the file and of the user's own budget.
    #[inline]
    fn explain(&self, result: Result<(), kgram_model::Error>) -> Result<(), Error> {
        let Err(kgram_model::Error::DocumentTooLarge { tokens, .. }) = result else {
            return Ok(result?);
        };
        let expected = format!("a document that can be indexed in {} bytes", self.memory);
        let found = format!("one of {tokens} tokens or more");
        let settings: &[Setting] = if self.reading.corpus.joins_lines {
            &[Setting::Memory, Setting::IndexLines]
        } else {
            &[Setting::Memory]
        };
        Err(Error::described(self.line, expected, found).settled_by(settings))
    }
}

fn lock(draft: &Mutex<Draft>) -> MutexGuard<'_, Draft> {
    draft.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Visitor for Writer {
    #[inline]
    fn begin_text(&mut self, text: &Text) -> Result<(), Error> {
        self.line = text.line.number;
        let found = match text.field {
            Some(field) if field.form == Form::Ids => Kind::Ids,
            Some(field) if !field.text.trim_ascii().is_empty() => {
                Kind::Words(self.reading.tokenizer)
            }
            _ => return Ok(()),
        };
        let kind = *self.kind.get_or_insert(found);
        if kind != found {
            return Err(Error::described(
                self.line,
                format_args!("{kind}, as before"),
                found,
            ));
        }
        Ok(())
    }

    #[inline]
    fn token(&mut self, token: &str, _place: Range<usize>) -> Result<(), Error> {
        let pushed = match self.builder()? {
            Builder::Words(builder) => builder.push(token),
            Builder::Ids(builder) => builder.push(u32::parse(token)?),
        };
        self.explain(pushed)
    }

    fn end_line(&mut self, _place: Range<usize>, is_last: bool) -> Result<(), Error> {
        // The end of the document ends its last line.
        let ended = match &mut self.builder {
            Some(Builder::Words(builder)) if !is_last => builder.end_passage(),
            _ => Ok(()),
        };
        self.explain(ended)
    }

    #[inline]
    fn end_document(&mut self, id: Option<&str>) -> Result<(), Error> {
        // No answer names an empty document, so it needs no id.
        let ended = match &mut self.builder {
            Some(builder) => builder.end_document(id),
            None => {
                self.own_waiting += 1;
                Ok(())
            }
        };
        self.explain(ended)
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer")
            .field("draft", &self.draft)
            .finish_non_exhaustive()
    }
}
