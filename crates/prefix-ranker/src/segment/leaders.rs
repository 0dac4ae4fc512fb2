/// How many completions each large prefix has ready.
pub(crate) const LEADERS: usize = 10;

/// The least few of some distinct values, in order, filled up with a value above all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leaders<S>([S; LEADERS]);

impl<S: Ord + Copy> Leaders<S> {
    #[inline]
    pub(crate) fn new(sorted: [S; LEADERS]) -> Self {
        Self(sorted)
    }

    #[inline]
    pub(crate) fn values(&self) -> &[S; LEADERS] {
        &self.0
    }

    #[inline]
    pub(crate) fn last(&self) -> S {
        self.0[LEADERS - 1]
    }

    /// Takes in a value that may be there already.
    #[inline]
    pub(crate) fn offer(&mut self, value: S) {
        if value < self.last() && !self.0.contains(&value) {
            self.lower(self.last(), value);
        }
    }

    /// Notes that one of all the values, here or not, fell from `old` to `new`.
    #[inline]
    pub(crate) fn lower(&mut self, old: S, new: S) {
        if new < self.last() {
            let mut at = self.0[..LEADERS - 1]
                .iter()
                .filter(|&&value| value < old)
                .count();
            while at > 0 && new < self.0[at - 1] {
                self.0[at] = self.0[at - 1];
                at -= 1;
            }
            self.0[at] = new;
        }
    }
}
