//! Runs a query in stages: for each number of edits, the whole keys and then the longer ones.
//!
//! A stage is looked for only when the one before has run out. It may hold entries that an earlier
//! one gave. Where those are just the whole keys, it still seeks; otherwise it remembers and scans.

use std::collections::{BTreeSet, VecDeque};

use super::merge::{Hit, Merge};
use super::typed::{Piece, Typed};
use super::typo_walk::{Found, find_spans};
use crate::Query;
use crate::ranking::Part;
use crate::segment::{KeyRules, tag_prefix, text};
use crate::store::Place;

#[derive(Clone, Copy)]
struct Stage {
    edits: u8,
    is_whole: bool,
}

#[derive(Clone)]
pub(crate) struct Search<'a> {
    parts: &'a [Part],
    typed: Typed,
    /// What all the rows to look at begin with.
    scope: Vec<u8>,
    whole_first: bool,
    whole_only: bool,
    /// `None` before the first.
    stage: Option<Stage>,
    hits: Merge,
    /// The whole keys that were given, and that `hits` has yet to pass.
    wholes: VecDeque<Hit>,
    /// What was given, if it has to scan.
    seen: Option<BTreeSet<Seen<'a>>>,
    distinct: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Seen<'a> {
    Entry(Place),
    Text(&'a [u8]),
}

impl<'a> Search<'a> {
    pub(crate) fn new(key_rules: &KeyRules, parts: &'a [Part], query: &Query) -> Self {
        let (
            typed,
            &Query {
                whole_first,
                whole_only,
                distinct,
                ..
            },
        ) = (Typed::new(key_rules, query), query);
        let may_repeat = typed.allowed() > 0 && has_several_keys(key_rules, parts);
        let seen = (distinct || typed.is_worded() || may_repeat).then(BTreeSet::new);
        let (scope, hits, wholes) = (
            query.tag.into_iter().flat_map(tag_prefix).collect(),
            Merge::default(),
            VecDeque::new(),
        );
        Self {
            parts,
            typed,
            scope,
            whole_first,
            whole_only,
            stage: None,
            hits,
            wholes,
            seen,
            distinct,
        }
    }

    /// Passes over so many hits, and returns the next. If they run out, returns how many were lacking.
    pub(crate) fn nth(&mut self, mut skipped: usize) -> Result<Hit, usize> {
        loop {
            let Some(stage) = self.stage.filter(|_| self.hits.len() > 0) else {
                self.begin_next_stage().ok_or(skipped)?;
                continue;
            };
            let hit = if self.seen.is_some() || stage.is_whole && !self.whole_only {
                self.step(stage).filter(|_| {
                    skipped
                        .checked_sub(1)
                        .map(|fewer| skipped = fewer)
                        .is_none()
                })
            } else {
                self.seek(&mut skipped)
            };
            if let Some(hit) = hit {
                return Ok(Hit {
                    edits: stage.edits,
                    ..hit
                });
            }
        }
    }

    /// The stage's next hit, if it is one to give.
    fn step(&mut self, stage: Stage) -> Option<Hit> {
        let hit = self.hits.next(self.parts)?;
        let Some(seen) = &mut self.seen else {
            self.wholes.push_back(hit);
            return Some(hit);
        };
        let (segment, entry) = (
            self.parts[hit.place.part as usize].segment(),
            hit.place.entry,
        );
        let mark = if self.distinct {
            Seen::Text(segment.text(entry))
        } else {
            Seen::Entry(hit.place)
        };
        let has_words = |key| {
            self.typed
                .matches(text(key), stage.edits, stage.is_whole)
                .is_some()
        };
        let fits = !seen.contains(&mark)
            && (!self.typed.is_worded() || segment.whole_keys(entry).any(has_words));
        (fits && seen.insert(mark)).then_some(hit)
    }

    /// Skips as far as the stage goes. Each whole key on the way leaves one more to skip.
    fn seek(&mut self, skipped: &mut usize) -> Option<Hit> {
        if let Some(beyond) = skipped.checked_sub(self.hits.len().saturating_sub(self.wholes.len()))
        {
            (*skipped, self.hits) = (beyond, Merge::default());
            return None;
        }
        let hit = self.hits.nth(self.parts, std::mem::take(skipped))?;
        let passed = self
            .wholes
            .partition_point(|whole| whole.compare(hit, self.parts).is_le());
        self.wholes.drain(..passed);
        *skipped = passed.saturating_sub(1);
        (passed == 0).then_some(hit)
    }

    fn begin_next_stage(&mut self) -> Option<()> {
        let is_whole = self.whole_first || self.whole_only;
        let stage = match self.stage {
            None => Stage { edits: 0, is_whole },
            Some(Stage {
                edits,
                is_whole: true,
            }) if !self.whole_only => Stage {
                edits,
                is_whole: false,
            },
            Some(Stage { edits, .. }) => Stage {
                edits: Some(edits + 1).filter(|&more| more <= self.typed.allowed())?,
                is_whole,
            },
        };
        if stage.is_whole {
            self.wholes.clear();
        }
        // Every word has to match, so the rarest has all that can.
        let of_piece = |piece| {
            self.merge(
                piece,
                Stage {
                    is_whole: stage.is_whole && !self.typed.is_worded(),
                    ..stage
                },
            )
        };
        (self.hits, self.stage) = (
            self.typed
                .pieces()
                .iter()
                .map(of_piece)
                .min_by_key(Merge::len)?,
            Some(stage),
        );
        Some(())
    }

    /// The rows that a piece matches with just so many edits, or as one of several with no more.
    fn merge(&self, piece: &Piece, Stage { edits, is_whole }: Stage) -> Merge {
        let (mut hits, parts) = (Merge::default(), self.parts);
        let pattern = (edits > 0).then(|| piece.pattern());
        let key = [&self.scope, piece.bytes()].concat();
        for (segment, part) in parts.iter().map(Part::segment).zip(0..) {
            let Some(pattern) = &pattern else {
                let span = if is_whole {
                    segment.span_of_key(&key)
                } else {
                    segment.span(&key)
                };
                span.into_iter()
                    .for_each(|span| hits.push(parts, part, span, 0));
                continue;
            };
            find_spans(
                segment,
                &self.scope,
                pattern,
                edits,
                is_whole,
                |span, found| {
                    let belongs = match found {
                        Found::Prefix(spent) => {
                            !is_whole && (spent == edits || self.typed.is_worded())
                        }
                        Found::Whole(spent, as_prefix) => {
                            spent == edits && (self.whole_only || as_prefix == edits)
                        }
                    };
                    if belongs {
                        hits.push(parts, part, span, 0);
                    }
                },
            );
        }
        hits
    }
}

/// Whether an entry can be in two spans that do not overlap, under one tag or none.
pub(crate) fn has_several_keys(key_rules: &KeyRules, parts: &[Part]) -> bool {
    key_rules.by_words || parts.iter().any(|part| part.segment().has_aliases())
}
