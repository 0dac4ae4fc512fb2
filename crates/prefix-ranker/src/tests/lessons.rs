//! Keeps a log of a trial's lessons, by appending alone, and checks that it teaches all of them.

use super::trial::{Log, Trial};
use crate::{Error, Lesson};

impl Trial {
    pub(super) fn compare_log(&mut self) {
        if let Some(log) = &self.log
            && let Some(appended) = self.ranker.lessons_since(log.mark)
        {
            let lessons = log.start.lessons().chain(appended.iter().cloned());
            let mut pupil = self.ranker.clone();
            pupil.set_lessons(lessons.map(Ok::<Lesson, Error>)).unwrap();
            assert_eq!(pupil.learned(), self.ranker.learned(), "{appended:?}");
        }

        let start = self.ranker.learned();
        let lessons = start.lessons().map(Ok::<Lesson, Error>);
        let mark = self.ranker.set_lessons(lessons).unwrap();
        self.model.relearn();
        self.log = Some(Log { start, mark });
    }
}
