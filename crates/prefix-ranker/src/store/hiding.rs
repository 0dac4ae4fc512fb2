//! The texts that the user hid.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::learning::Store;
use crate::Lesson;
use crate::ranking::Presence;

impl<T> Store<T> {
    pub(crate) fn hidden_texts(&self) -> &BTreeSet<String> {
        &self.hidden_texts
    }

    /// Hides a text, and returns how many entries that changed.
    pub(crate) fn hide(&mut self, text: &str) -> usize {
        if self.hidden_texts.contains(text) {
            return 0;
        }
        Arc::make_mut(&mut self.hidden_texts).insert(text.to_owned());
        self.journal.note(|| Lesson::Hide(text.to_owned().into()));
        self.set_presence_of_text(text, Presence::Hidden)
    }

    /// Brings a text back, and returns how many entries that changed.
    pub(crate) fn unhide(&mut self, text: &str) -> usize {
        if !self.hidden_texts.contains(text) {
            return 0;
        }
        Arc::make_mut(&mut self.hidden_texts).remove(text);
        self.journal.note(|| Lesson::Unhide(text.to_owned().into()));
        self.set_presence_of_text(text, Presence::Listed)
    }

    /// Hides just these texts, and brings all others back.
    pub(super) fn set_hidden_texts(&mut self, texts: &BTreeSet<String>) {
        let changed = self.hidden_texts.symmetric_difference(texts);
        let changed: Vec<String> = changed.cloned().collect();
        for text in &changed {
            if texts.contains(text) {
                self.hide(text);
            } else {
                self.unhide(text);
            }
        }
    }

    /// Returns how many entries have the text.
    fn set_presence_of_text(&mut self, text: &str, presence: Presence) -> usize {
        let places = self.dictionary.places_with_text(text);
        for &place in &places {
            self.dictionary.set_presence(place, presence);
        }
        places.len()
    }
}
