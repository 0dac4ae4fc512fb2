//! The *leaders* of a prefix are its ten best completions, which are all that most queries want.

/// How many leaders a prefix has, if it has that many completions.
pub(crate) const LEADERS: usize = 10;

/// The least few of some distinct values, ascending. If there are too few, the rest is a filler that
/// is above all values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leaders<S>([S; LEADERS]);

impl<S: Ord + Copy> Leaders<S> {
    #[inline]
    pub(crate) const fn new(ascending: [S; LEADERS]) -> Self {
        Self(ascending)
    }

    #[inline]
    pub(crate) fn values(&self) -> &[S; LEADERS] {
        &self.0
    }

    /// Returns the value that another has to be below to become a leader.
    #[inline]
    pub(crate) fn last(&self) -> S {
        self.0[LEADERS - 1]
    }

    /// Takes in a value if it is low enough, unless it is there already.
    #[inline]
    pub(crate) fn offer(&mut self, value: S) {
        if value < self.last() && !self.0.contains(&value) {
            self.improve(self.last(), value);
        }
    }

    /// Notes that one of all the values, a leader or not, went down from `old` to `new`.
    #[inline]
    pub(crate) fn improve(&mut self, old: S, new: S) {
        if new >= self.last() {
            return;
        }
        // The position that comes free is that of `old` if it was a leader, and otherwise the last.
        let all_but_last = &self.0[..LEADERS - 1];
        let mut free = all_but_last.iter().filter(|&&value| value < old).count();
        while free > 0 && new < self.0[free - 1] {
            self.0[free] = self.0[free - 1];
            free -= 1;
        }
        self.0[free] = new;
    }
}
