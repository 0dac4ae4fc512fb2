//! The lessons that a store has learned since it was taught, so that a log can be kept in step.

use super::slots::new_stamp;
use crate::{Lesson, Mark};

/// Past so many, the journal ends, so that a ranker whose journal nobody reads does not grow.
const MOST_LESSONS: usize = 4096;

/// It ends at any change that further lessons cannot express, such as taking a use back.
#[derive(Clone, Default)]
pub(super) struct Journal {
    /// `None` while it is not kept.
    mark: Option<Mark>,
    lessons: Vec<Lesson<'static>>,
}

impl Journal {
    /// Starts afresh.
    pub(super) fn start(&mut self) -> Mark {
        let mark = Mark(new_stamp());
        self.mark = Some(mark);
        self.lessons.clear();
        mark
    }

    pub(super) fn end(&mut self) {
        *self = Self::default();
    }

    /// Notes a lesson, which is made only if the journal is kept.
    #[inline]
    pub(super) fn note(&mut self, lesson: impl FnOnce() -> Lesson<'static>) {
        if self.mark.is_none() {
            return;
        }
        if self.lessons.len() == MOST_LESSONS {
            self.end();
        } else {
            self.lessons.push(lesson());
        }
    }

    pub(super) fn since(&self, mark: Mark) -> Option<&[Lesson<'static>]> {
        (self.mark == Some(mark)).then_some(&self.lessons)
    }
}
