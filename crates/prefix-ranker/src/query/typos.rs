//! Finds the spans whose keys start within a few edits of what was typed.
//!
//! It walks the keys as a trie of characters, carrying a row of the edit-distance table. The walk
//! stops where no longer start can do better, so the spans that it reports never overlap.

use smallvec::SmallVec;

use crate::ranking::{Span, Tier};

/// How many edits a match may take. An edit inserts, deletes or replaces a character, or swaps two
/// neighbours, and no character is edited twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Typos {
    /// The key starts with exactly what was typed.
    #[default]
    Zero,
    /// At most one edit.
    One,
    /// At most two edits.
    Two,
}

impl Typos {
    /// Allows this many edits, if that is 0, 1 or 2.
    pub fn new(edits: usize) -> Option<Self> {
        [Self::Zero, Self::One, Self::Two].get(edits).copied()
    }
}

const MOST: usize = 2;
const TOO_MANY: u8 = MOST as u8 + 1;

/// After i characters of a key: the distances to the first i − 2 to i + 2 typed characters.
type Band = [u8; 5];

#[derive(Clone, Copy)]
struct Walk {
    span: Span,
    bytes: usize,
    chars: usize,
    band: Band,
    band_before: Band,
    last: Option<char>,
    /// The least distance from all that was typed to any start of the key so far.
    edits: u8,
}

impl Walk {
    fn new(span: Span, typed: &[char]) -> Self {
        let distance = |at: usize| at.checked_sub(MOST).filter(|&len| len <= typed.len());
        let band = std::array::from_fn(|at| distance(at).map_or(TOO_MANY, |len| len as u8));
        let edits = typed.len().min(TOO_MANY.into()) as u8;
        Self { span, bytes: 0, chars: 0, band, band_before: [TOO_MANY; _], last: None, edits }
    }

    fn step(&self, c: char, span: Span, typed: &[char]) -> Self {
        let (chars, mut band, mut edits) = (self.chars + 1, [TOO_MANY; _], self.edits);
        for at in 0..band.len() {
            let Some(len) = (chars + at).checked_sub(MOST).filter(|&len| len <= typed.len()) else {
                continue;
            };
            let mut distance = self.band.get(at + 1).map_or(TOO_MANY, |inserted| inserted + 1);
            if len > 0 {
                distance = distance.min(self.band[at] + u8::from(typed[len - 1] != c));
            }
            if at > 0 {
                distance = distance.min(band[at - 1] + 1);
            }
            if len > 1 && typed[len - 2] == c && Some(typed[len - 1]) == self.last {
                distance = distance.min(self.band_before[at] + 1);
            }
            band[at] = distance.min(TOO_MANY);
            if len == typed.len() {
                edits = edits.min(distance);
            }
        }
        let bytes = self.bytes + c.len_utf8();
        Self { span, bytes, chars, band, band_before: self.band, last: Some(c), edits }
    }
}

/// Calls `found` with each matching span and its number of edits.
pub(crate) fn search(tier: &Tier, typed: &[char], typos: Typos, mut found: impl FnMut(Span, u8)) {
    let allowed = typos as u8;
    let mut pending = vec![Walk::new(tier.root(), typed)];
    while let Some(walk) = pending.pop() {
        let child =
            |c: char| tier.narrow(walk.span, walk.bytes, c.encode_utf8(&mut [0; 4]).as_bytes());
        let at_best = walk.band.into_iter().min().unwrap_or(TOO_MANY);
        if at_best >= walk.edits || at_best > allowed {
            if walk.edits <= allowed {
                found(walk.span, walk.edits);
            }
        } else if at_best == allowed {
            // With no edit to spare, only a character that was typed about here can follow.
            let nearby =
                typed.iter().take(walk.chars + MOST + 1).skip(walk.chars.saturating_sub(MOST));
            let mut tried = SmallVec::<[char; 5]>::new();
            for &c in nearby {
                let next = walk.step(c, walk.span, typed);
                if next.band.contains(&allowed) && !tried.contains(&c) {
                    tried.push(c);
                    pending.extend(child(c).map(|span| Walk { span, ..next }));
                }
            }
        } else {
            let ended = tier.ending_at(walk.span, walk.bytes);
            if let Some(span) = ended.filter(|_| walk.edits <= allowed) {
                found(span, walk.edits);
            }
            let mut start = ended.map_or(walk.span.start, |span| span.end);
            while start < walk.span.end {
                let next = tier.rows().get(start).folded[walk.bytes..].chars().next();
                let Some((c, span)) = next.and_then(|c| Some((c, child(c)?))) else { break };
                pending.push(walk.step(c, span, typed));
                start = span.end;
            }
        }
    }
}
