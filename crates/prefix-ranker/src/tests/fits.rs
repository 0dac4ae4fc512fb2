//! The plain twin of matching: every way in which what was typed fits one key.

use super::distances::{Edits, edits, edits_by_words};
use super::item::fold;
use super::terms::{Form, Term, is_at_start, terms, word_ranges, words};
use crate::{Asked, Relevance, Typos};

/// Matches come in the order of this, and only then by score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Quality {
    pub(super) edits: usize,
    /// Whether `whole_first` puts it behind the whole keys that take as many edits.
    is_put_behind: bool,
}

/// One way in which a key matches, with the two factors of its score.
pub(super) struct Fit {
    pub(super) quality: Quality,
    pub(super) key: f64,
    pub(super) place: f64,
}

/// What is asked, and of what kind of ranker.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub(super) asked: Asked<'a>,
    pub(super) relevance: Relevance,
    pub(super) by_words: bool,
}

/// The typed words that are taken for tags, and what is left to match a key.
pub(super) struct Parting {
    pub(super) tags: Vec<String>,
    rest: String,
}

impl Question<'_> {
    /// Returns each way to take some of the last three typed tags for tags, or none of them.
    pub(super) fn partings(&self, is_tag: impl Fn(&str) -> bool) -> Vec<Parting> {
        let typed = fold(self.asked.typed);
        let mut partings = vec![Parting {
            tags: Vec::new(),
            rest: typed.clone(),
        }];
        if !self.by_words || self.asked.one_prefix {
            return partings;
        }
        let mut tags = word_ranges(&typed);
        tags.retain(|word| is_tag(&typed[word.clone()]));
        tags.drain(..tags.len().saturating_sub(3));

        for choice in 1..1 << tags.len() {
            let mut marked = typed.clone();
            let mut chosen = Vec::new();
            for (index, tag) in tags.iter().enumerate().rev() {
                if (choice >> index) & 1 == 1 {
                    chosen.push(typed[tag.clone()].to_owned());
                    marked.replace_range(tag.clone(), "|");
                }
            }
            let mut kept: Vec<&str> = marked.split('|').map(str::trim).collect();
            kept.retain(|piece| !piece.is_empty());
            let rest = kept.join(" ");
            if !words(&rest).is_empty() {
                partings.push(Parting { tags: chosen, rest });
            }
        }
        partings
    }

    pub(super) fn fits(&self, parting: &Parting, written_key: &str, is_alias: bool) -> Vec<Fit> {
        let mut fits = Vec::new();
        for term in terms(written_key, is_alias, self.by_words) {
            fits.extend(self.fits_of_term(&parting.rest, &term));
        }
        for fit in &mut fits {
            if is_alias {
                fit.key *= self.relevance.alias;
            }
            if !parting.tags.is_empty() {
                fit.place *= self.relevance.typed_tag;
            }
        }
        fits
    }

    fn fits_of_term(&self, typed: &str, term: &Term) -> Vec<Fit> {
        let allowed = self.allowed_edits(typed);
        let typed_words = words(typed);
        if !self.by_words || self.asked.one_prefix || typed_words.is_empty() {
            return self.fit_piece(typed, allowed, term).into_iter().collect();
        }

        let wants_whole = self.asked.whole_first || self.asked.whole_only;
        let mut lacking_punctuation = Vec::new();
        lacking_punctuation.extend(self.fit_glued(typed, term));
        let mut fits = Vec::new();
        match typed_words[..] {
            [word] if word == typed || !wants_whole => {
                lacking_punctuation.extend(self.fit_piece(word, allowed, term));
                fits.extend(self.fit_piece(typed.trim(), 0, term));
            }
            _ => {
                let fit = self.fit_words(&typed_words, allowed, term);
                let mut punctuated = typed.split(' ').filter(|chunk| chunk.contains('.'));
                if punctuated.all(|chunk| term.text.contains(chunk)) {
                    fits.extend(fit);
                } else {
                    lacking_punctuation.extend(fit);
                }
            }
        }
        for mut fit in lacking_punctuation {
            if typed.contains('.') {
                fit.key *= self.relevance.missed_punctuation;
            }
            fits.push(fit);
        }
        fits
    }

    fn fit_piece(&self, piece: &str, allowed: usize, term: &Term) -> Option<Fit> {
        let quality = self.quality(edits_to_term(piece, term), allowed)?;
        let place = match term.form {
            Form::Start => 1.0,
            Form::LaterWord => self.relevance.later_word,
            Form::Glued | Form::Initials if quality.edits > 0 => return None,
            Form::Glued => self.relevance.glued,
            Form::Initials => self.relevance.initials,
        };
        Some(Fit::new(quality, place))
    }

    fn fit_glued(&self, typed: &str, term: &Term) -> Option<Fit> {
        let glued = words(typed).concat().replace('\'', "");
        let is_glued = words(typed).len() > 1 || typed.contains('\'');
        if !is_glued || glued.is_empty() {
            return None;
        }
        let quality = self.quality(edits_to_term(&glued, term), 0)?;
        let place = match term.form {
            Form::Start | Form::Glued => self.relevance.glued,
            Form::LaterWord => self.relevance.glued * self.relevance.later_word,
            Form::Initials => return None,
        };
        Some(Fit::new(quality, place))
    }

    fn fit_words(&self, typed: &[&str], allowed: usize, term: &Term) -> Option<Fit> {
        if term.form != Form::Start || !term.is_whole {
            return None;
        }
        let key_words = words(&term.text);
        let quality = self.quality(edits_by_words(typed, &key_words), allowed)?;
        let is_whole = self.asked.whole_only || (self.asked.whole_first && !quality.is_put_behind);

        let edits_side_by_side = |run: &[&str]| -> usize {
            let each = typed.iter().zip(run).map(|(one, other)| edits(one, other));
            each.map(|edits| if is_whole { edits.whole } else { edits.prefix })
                .sum()
        };
        let mut runs = key_words.windows(typed.len());
        let place = match runs.position(|run| edits_side_by_side(run) == quality.edits) {
            Some(first) if is_at_start(&term.text, word_ranges(&term.text)[first].start) => 1.0,
            Some(_) => self.relevance.later_word,
            None => self.relevance.scattered,
        };
        Some(Fit::new(quality, place))
    }

    fn quality(&self, edits: Edits, allowed: usize) -> Option<Quality> {
        let counted = if self.asked.whole_only {
            edits.whole
        } else {
            edits.prefix
        };
        (counted <= allowed).then_some(Quality {
            edits: counted,
            is_put_behind: self.asked.whole_first && edits.whole > counted,
        })
    }

    fn allowed_edits(&self, typed: &str) -> usize {
        match self.asked.typos {
            Typos::Zero => 0,
            Typos::One => 1,
            Typos::Two => 2,
            Typos::Auto => (typed.chars().count() / 3).min(2),
        }
    }
}

impl Fit {
    fn new(quality: Quality, place: f64) -> Self {
        Self {
            quality,
            key: 1.0,
            place,
        }
    }
}

fn edits_to_term(piece: &str, term: &Term) -> Edits {
    let mut edits = edits(piece, &term.text);
    if !term.is_whole {
        edits.whole = usize::MAX;
    }
    edits
}
