//! Asks an index of either kind of token in text.

use std::io::Write;

use kgram_model::phrases::Document;
use kgram_model::{PhraseIndex, Token};

use super::answers::{Followers, Place, RowMatch, Sizes, Stretch};
use crate::error::{Error, quote};

/// How a kind of token is written.
pub(super) trait Spelling: Token + 'static {
    fn parse(word: &str) -> Result<Self::Ref<'_>, Error>;
    fn spell(token: Self::Ref<'_>) -> String;
    fn is_spelt(token: Self::Ref<'_>, word: &str) -> bool;
}

impl Spelling for str {
    #[inline]
    fn parse(word: &str) -> Result<&str, Error> {
        Ok(word)
    }

    fn spell(word: &str) -> String {
        word.to_owned()
    }

    #[inline]
    fn is_spelt(token: &str, word: &str) -> bool {
        token == word
    }
}

impl Spelling for u32 {
    #[inline]
    fn parse(word: &str) -> Result<u32, Error> {
        let expected = "token ids with spaces between them, as the index is of ids";
        word.parse()
            .map_err(|_| Error::unsuitable(expected, quote(word)))
    }

    fn spell(id: u32) -> String {
        id.to_string()
    }

    #[inline]
    fn is_spelt(id: u32, word: &str) -> bool {
        word.parse() == Ok(id)
    }
}

pub(super) type Stretches<'a> = Box<dyn Iterator<Item = Result<Stretch, Error>> + 'a>;

/// A document of an index, to compare a file's with.
pub(super) struct Original<'a> {
    pub(super) token_count: usize,
    /// The note of its shard.
    pub(super) note: &'a str,
    /// Takes a word, and returns whether it is the document's next token.
    pub(super) goes_on_with: Box<dyn FnMut(&str) -> bool + 'a>,
}

/// The calls of a [`PhraseIndex`], with each token as its text.
pub(super) trait AnyIndex {
    fn sizes(&self) -> Sizes;
    fn documents_in(&self, shard: usize) -> u64;
    fn note(&self, shard: usize) -> &str;
    fn check(&self, shard: usize) -> Result<(), kgram_model::Error>;
    fn write(&self, shard: usize, writer: &mut dyn Write) -> Result<(), kgram_model::Error>;
    fn original(&self, number: u64) -> Option<Original<'_>>;

    fn count_each(&self, phrases: &[Vec<&str>]) -> Result<Vec<u64>, Error>;
    fn next(&self, prompt: &[&str], most: usize) -> Result<Followers, Error>;
    fn find(&self, phrase: &[&str], most: usize, around: usize) -> Result<Vec<Place>, Error>;
    fn match_each(&self, texts: &[Vec<&str>], least_len: usize) -> Result<Vec<RowMatch>, Error>;
    fn repeats(&self, window_len: usize, memory: usize) -> Result<Stretches<'_>, Error>;
}

impl<T: Spelling + ?Sized> AnyIndex for PhraseIndex<T> {
    fn sizes(&self) -> Sizes {
        Sizes {
            documents: self.document_count(),
            tokens: self.token_count(),
        }
    }

    fn documents_in(&self, shard: usize) -> u64 {
        self.shards()[shard].document_count()
    }

    fn note(&self, shard: usize) -> &str {
        self.shards()[shard].note()
    }

    fn check(&self, shard: usize) -> Result<(), kgram_model::Error> {
        self.shards()[shard].check()
    }

    fn write(&self, shard: usize, writer: &mut dyn Write) -> Result<(), kgram_model::Error> {
        self.shards()[shard].write_to(writer)
    }

    fn original(&self, number: u64) -> Option<Original<'_>> {
        let document = self.document(number)?;
        let mut tokens = document.tokens();
        let goes_on_with =
            move |word: &str| tokens.next().is_some_and(|own| T::is_spelt(own, word));
        Some(Original {
            token_count: document.token_count(),
            note: document.shard().note(),
            goes_on_with: Box::new(goes_on_with),
        })
    }

    fn count_each(&self, phrases: &[Vec<&str>]) -> Result<Vec<u64>, Error> {
        Ok(PhraseIndex::count_each(self, &parse_each::<T>(phrases)?))
    }

    fn next(&self, prompt: &[&str], most: usize) -> Result<Followers, Error> {
        let next = PhraseIndex::next(self, &parse::<T>(prompt)?);
        let best = next.followers.into_iter().take(most);
        Ok(Followers {
            ending_len: next.ending_len,
            tokens: best
                .map(|(token, count)| (T::spell(token), count))
                .collect(),
            ends: next.ends,
        })
    }

    fn find(&self, phrase: &[&str], most: usize, around: usize) -> Result<Vec<Place>, Error> {
        let mut places = Vec::new();
        for found in PhraseIndex::find(self, &parse::<T>(phrase)?, most) {
            places.push(Place {
                document: name_of(found.document()),
                position: found.position(),
                tokens: found.around(around).map(T::spell).collect(),
            });
        }
        Ok(places)
    }

    fn match_each(&self, texts: &[Vec<&str>], least_len: usize) -> Result<Vec<RowMatch>, Error> {
        let matches = PhraseIndex::match_each(self, &parse_each::<T>(texts)?, least_len);
        let mut rows = Vec::new();
        for (text, found) in texts.iter().zip(matches) {
            let longest = found.longest.as_ref();
            rows.push(RowMatch {
                longest: longest.map_or(0, |phrase| phrase.positions.len()),
                covered: found.covered_count(),
                tokens: text.len(),
                document: longest.map(|phrase| name_of(phrase.source.document())),
            });
        }
        Ok(rows)
    }

    fn repeats(&self, window_len: usize, memory: usize) -> Result<Stretches<'_>, Error> {
        let stretches = PhraseIndex::repeats(self, window_len, memory)?.map(|repeat| {
            let repeat = repeat?;
            Ok(Stretch {
                document: name_of(repeat.document),
                number: repeat.document.number(),
                positions: repeat.positions,
            })
        });
        Ok(Box::new(stretches))
    }
}

fn parse<'w, T: Spelling + ?Sized>(words: &[&'w str]) -> Result<Vec<T::Ref<'w>>, Error> {
    words.iter().map(|word| T::parse(word)).collect()
}

fn parse_each<'w, T: Spelling + ?Sized>(
    texts: &[Vec<&'w str>],
) -> Result<Vec<Vec<T::Ref<'w>>>, Error> {
    texts.iter().map(|words| parse::<T>(words)).collect()
}

fn name_of<T: Token + ?Sized>(document: Document<T>) -> String {
    match document.id() {
        Some(id) => id.to_owned(),
        None => (document.number() + 1).to_string(),
    }
}
