//! Runs a query, by the search that suits what was typed.

use super::piece_search::PieceSearch;
use super::stages::{Hit, Stages};
use super::word_search::WordSearch;
use crate::Query;
use crate::ranking::Part;
use crate::segment::KeyRules;

#[derive(Clone)]
pub(crate) struct Search<'a>(Kind<'a>);

#[derive(Clone)]
enum Kind<'a> {
    OnePiece(PieceSearch<'a>),
    Words(WordSearch<'a>),
}

impl<'a> Search<'a> {
    pub(crate) fn new(key_rules: &KeyRules, parts: &'a [Part], query: &Query) -> Self {
        let stages = Stages::new(key_rules, query);
        if stages.typed.is_by_words() {
            Self(Kind::Words(WordSearch::new(parts, stages, query)))
        } else {
            let search = PieceSearch::new(key_rules, parts, stages, query);
            Self(Kind::OnePiece(search))
        }
    }

    /// Returns the next match.
    pub(crate) fn next(&mut self) -> Option<Hit> {
        match &mut self.0 {
            Kind::OnePiece(search) => search.next(),
            Kind::Words(search) => search.next(),
        }
    }

    /// Passes over so many matches, or all that are left. Returns how many it passed.
    pub(crate) fn skip(&mut self, wanted: usize) -> usize {
        match &mut self.0 {
            Kind::OnePiece(search) => search.skip(wanted),
            Kind::Words(search) => search.skip(wanted),
        }
    }
}
