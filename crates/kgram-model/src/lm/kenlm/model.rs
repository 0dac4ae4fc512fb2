use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bytes::Bytes;

use super::file::{self, Contents, VALUE_LEN, number_at};
use super::hashing::{longer_key, word_key};
use crate::lm::ngram::BackoffWeight;
use crate::machine::{Staged, Threads, prefetch};
use crate::{Ends, Error, MAX_ORDER, Score, WordScore};

const UNKNOWN_ID: u32 = 0;

/// About how many items of plain work, as [`Threads::all`] counts them, scoring a text is.
const WORK_OF_A_TEXT: usize = 32;

/// A model in KenLM's probing binary format. It gives KenLM's scores, and takes `<s>`, `</s>` and
/// `<unk>` in a text for the markers, as KenLM does. A clone takes O(1) time.
///
/// ```no_run
/// use kgram_model::lm::{Ends, KenlmModel};
///
/// let model = KenlmModel::open(std::fs::read("wikipedia.bin")?)?;
/// println!("{}", model.score(["the", "tide", "turns"], Ends::Both).perplexity());
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone)]
pub struct KenlmModel {
    contents: Arc<Contents>,
    start_id: u32,
    end_id: u32,
}

/// As [`State`](crate::State), for a [`KenlmModel`].
#[derive(Clone, Copy, Default)]
pub struct KenlmState {
    len: usize,
    /// The latest words, the nearest first.
    ids: [u32; MAX_ORDER],
    /// The back-off weight of the context that reaches back to each.
    backoffs: [f32; MAX_ORDER],
}

impl KenlmModel {
    /// Returns whether a file that begins so, with eight bytes or more, is a binary one of KenLM's.
    pub fn is_its_start(start: &[u8]) -> bool {
        file::is_kenlm(start)
    }

    /// Opens a file where it lies, as in a memory map. It reads only the header and the words. The
    /// format has no checksum, so damage to the tables gives wrong scores, but no panic and no hang.
    ///
    /// # Errors
    ///
    /// If it is one of KenLM's tries, some other file, or does not have the size that its header says.
    pub fn open(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self, Error> {
        let mut model = Self {
            contents: Arc::new(file::open(Bytes::from_owner(bytes))?),
            start_id: UNKNOWN_ID,
            end_id: UNKNOWN_ID,
        };
        model.start_id = model.id("<s>");
        model.end_id = model.id("</s>");
        Ok(model)
    }

    /// Returns the length of its longest n-grams.
    pub fn order(&self) -> usize {
        self.contents.ngram_counts.len()
    }

    /// Returns the number of n-grams of each length from 1, as its header gives them.
    pub fn ngram_counts(&self) -> &[u64] {
        &self.contents.ngram_counts
    }

    /// Returns each word and marker, if the file spells them out. They need not be UTF-8.
    pub fn words(&self) -> Option<impl Iterator<Item = &[u8]>> {
        let words = self.contents.words.as_ref()?;
        Some(words[..words.len() - 1].split(|&byte| byte == 0))
    }

    /// Returns whether it has a word.
    pub fn contains(&self, word: &str) -> bool {
        self.id(word) != UNKNOWN_ID
    }

    /// Scores a text.
    ///
    /// Takes O(order) time a word.
    pub fn score(&self, words: impl IntoIterator<Item = impl AsRef<str>>, ends: Ends) -> Score {
        self.score_words(words, ends).sum()
    }

    /// Scores each word of a text, and then its end if it has one.
    pub fn score_words(
        &self,
        words: impl IntoIterator<Item = impl AsRef<str>>,
        ends: Ends,
    ) -> impl Iterator<Item = WordScore> {
        let ids = self.ids(words).chain(self.closing_id(ends));
        ids.scan(self.first_state(ends), |state, id| {
            Some(self.advance_by_id(state, id))
        })
    }

    /// Returns what [`Self::score`] does for each text, in order.
    ///
    /// Their cache misses overlap, and under the feature `parallel` they are spread over threads.
    pub fn score_each<W: AsRef<str>>(
        &self,
        texts: &[impl AsRef<[W]> + Sync],
        ends: Ends,
    ) -> Vec<Score> {
        let first = self.first_state(ends);
        let threads = Threads::all(WORK_OF_A_TEXT * texts.len());
        threads.answer(texts, Score::default(), |part, scores| {
            let mut word_ids = self.ids(part.iter().flat_map(|text| text.as_ref()));
            let mut ids = Vec::new();
            let mut text_ends = Vec::new();
            for text in part {
                ids.extend(word_ids.by_ref().take(text.as_ref().len()));
                ids.extend(self.closing_id(ends));
                text_ends.push(ids.len());
            }

            let prefetched = (0..ids.len()).inspect(|&index| self.prefetch_ngrams(&ids[..=index]));
            let mut indexes = prefetched.ahead();
            let mut start = 0;
            for (end, score) in text_ends.into_iter().zip(scores) {
                let mut state = first;
                for index in indexes.by_ref().take(end - start) {
                    *score += self.advance_by_id(&mut state, ids[index]).into();
                }
                start = end;
            }
        })
    }

    /// Returns the state at the start of a sentence. [`KenlmState::default`] has no context at all.
    pub fn start(&self) -> KenlmState {
        let mut state = KenlmState::default();
        self.advance_by_id(&mut state, self.start_id);
        state
    }

    /// Moves a state on by a word, and scores the word. The end of a sentence is `</s>`.
    #[inline]
    pub fn advance(&self, state: &mut KenlmState, word: &str) -> WordScore {
        self.advance_by_id(state, self.id(word))
    }

    fn first_state(&self, ends: Ends) -> KenlmState {
        if ends.has_start() {
            self.start()
        } else {
            KenlmState::default()
        }
    }

    fn closing_id(&self, ends: Ends) -> Option<u32> {
        ends.has_end().then_some(self.end_id)
    }

    #[inline]
    fn id(&self, word: &str) -> u32 {
        let key = word_key(word.as_bytes());
        self.id_of_key(key, self.contents.ids.probe(key))
    }

    /// As [`Self::id`] for each word, but their cache misses overlap.
    fn ids(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> impl Iterator<Item = u32> {
        let keys = words
            .into_iter()
            .fuse()
            .map(|word| word_key(word.as_ref().as_bytes()));
        let probes = keys.map(|key| (key, self.contents.ids.probe(key)));
        probes
            .ahead()
            .map(|(key, probe)| self.id_of_key(key, probe))
    }

    #[inline]
    fn id_of_key(&self, key: u64, probe: usize) -> u32 {
        let id = self
            .contents
            .ids
            .find(key, probe)
            .map(|values| number_at(values, 0));
        id.filter(|&id| id < self.contents.id_count)
            .unwrap_or(UNKNOWN_ID)
    }

    /// Asks for every n-gram that could end with the last of some words. Near the start of a text they
    /// reach into the one before, which does no harm.
    #[inline]
    fn prefetch_ngrams(&self, ids: &[u32]) {
        let Some((&id, earlier_ids)) = ids.split_last() else {
            return;
        };
        prefetch(&self.contents.unigrams, id as usize * 2 * VALUE_LEN);
        let mut key = u64::from(id);
        for (table, &earlier_id) in self.contents.orders.iter().zip(earlier_ids.iter().rev()) {
            key = longer_key(key, earlier_id);
            table.probe(key);
        }
    }

    #[inline]
    fn advance_by_id(&self, state: &mut KenlmState, id: u32) -> WordScore {
        let Contents {
            unigrams, orders, ..
        } = &*self.contents;
        let float_at = |values: &[u8], offset| f32::from_bits(number_at(values, offset));
        // A state from another model may remember more words than this one has orders for.
        let context_len = state.len.min(orders.len());
        let old = *state;

        // The file has every ending of each n-gram, so the first that it lacks ends the search.
        let mut values = &unigrams[id as usize * 2 * VALUE_LEN..];
        let mut key = u64::from(id);
        let mut matched = 1;
        state.len = 0;
        loop {
            if matched <= orders.len() {
                let backoff = float_at(values, VALUE_LEN);
                state.backoffs[matched - 1] = backoff;
                if BackoffWeight::from_stored(backoff).is_context() {
                    state.len = matched;
                }
            }
            if matched > context_len {
                break;
            }
            key = longer_key(key, old.ids[matched - 1]);
            let table = &orders[matched - 1];
            let Some(longer) = table.find(key, table.probe(key)) else {
                break;
            };
            values = longer;
            matched += 1;
        }
        state.ids.copy_within(..MAX_ORDER - 1, 1);
        state.ids[0] = id;

        // The sign of a probability is a flag.
        let mut log10_probability = -float_at(values, 0).abs();
        for backoff in &old.backoffs[matched - 1..context_len] {
            log10_probability += backoff;
        }
        WordScore {
            log10_probability,
            matched,
            is_unknown: id == UNKNOWN_ID,
        }
    }
}

impl PartialEq for KenlmState {
    fn eq(&self, other: &Self) -> bool {
        self.ids[..self.len] == other.ids[..other.len]
    }
}

impl Eq for KenlmState {}

impl Hash for KenlmState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.ids[..self.len].hash(hasher);
    }
}

impl fmt::Debug for KenlmState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KenlmState")
            .field("words", &self.len)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for KenlmModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KenlmModel")
            .field("ngram_counts", &self.ngram_counts())
            .finish_non_exhaustive()
    }
}
