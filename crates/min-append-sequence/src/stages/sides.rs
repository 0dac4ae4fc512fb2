//! The two sides of a node of the tree.

use core::hint::select_unpredictable;

/// One of a node's two sides.
#[derive(Clone, Copy, Debug)]
pub(super) enum Side {
    Left,
    Right,
}

/// A value for each side of a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sides<T> {
    pub(super) left: T,
    pub(super) right: T,
}

impl<T> Sides<T> {
    /// Returns the value of the side that a pick goes to.
    ///
    /// It takes no branch, because the processor cannot predict which side that is.
    #[inline]
    pub(super) fn choose(self, goes_left: bool) -> T {
        select_unpredictable(goes_left, self.left, self.right)
    }
}
