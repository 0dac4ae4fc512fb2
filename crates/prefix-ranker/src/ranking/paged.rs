//! An array that takes memory only where it was touched, and is cheap to clone.
//!
//! Its values are in pages. A page is made, full of default values, when it is first needed. A clone
//! shares the pages that exist, and a page that is shared is copied before it is written.

use std::sync::{Arc, OnceLock};

/// A page, if it exists. A `OnceLock` lets a reader make one through a shared reference.
type Page<T, const LEN: usize> = OnceLock<Arc<[T; LEN]>>;

#[derive(Clone, Debug)]
pub(crate) struct Paged<T, const PAGE_LEN: usize> {
    pages: Vec<Page<T, PAGE_LEN>>,
}

impl<T: Clone + Default, const PAGE_LEN: usize> Paged<T, PAGE_LEN> {
    /// Returns an array with room for at least `len` default values. Only [`Self::get_mut`] makes it longer.
    pub(crate) fn new(len: usize) -> Self {
        Self {
            pages: vec![OnceLock::new(); len.div_ceil(PAGE_LEN)],
        }
    }

    /// Returns `None` if the value's page does not exist, in which case the value is the default.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        let page = self.pages.get(index / PAGE_LEN)?.get()?;
        Some(&page[index % PAGE_LEN])
    }

    /// Returns whether it has room for no value.
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    /// Returns a value that the array has room for, and makes its page if that does not exist.
    pub(super) fn get_or_default(&self, index: usize) -> &T {
        let page = self.pages[index / PAGE_LEN].get_or_init(Self::new_page);
        &page[index % PAGE_LEN]
    }

    /// Returns a value to change it, and makes the array longer if it has to.
    #[inline]
    pub(crate) fn get_mut(&mut self, index: usize) -> &mut T {
        let page_number = index / PAGE_LEN;
        if page_number >= self.pages.len() {
            self.pages.resize(page_number + 1, OnceLock::new());
        }
        &mut Self::make_writable(&mut self.pages[page_number])[index % PAGE_LEN]
    }

    /// Returns a way to borrow several values mutably at once, which [`Self::get_mut`] cannot do.
    /// A change to an entry needs that, to update the deep-rank indexes of all its nodes together.
    #[inline]
    pub(super) fn ascending_mut(&mut self) -> AscendingMut<'_, T, PAGE_LEN> {
        AscendingMut {
            later_pages: &mut self.pages,
            first_later_page: 0,
            rest_of_page: &mut [],
            first_of_rest: 0,
        }
    }

    /// Returns the values on the pages that exist, each with its index.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        let pages = self.pages.iter().enumerate();
        let existing = pages.filter_map(|(number, page)| Some((number, page.get()?)));
        existing.flat_map(|(number, page)| (number * PAGE_LEN..).zip(page.iter()))
    }

    pub(crate) fn memory_usage(&self) -> usize {
        let existing = self.pages.iter().filter_map(OnceLock::get).count();
        size_of_val(&self.pages[..]) + existing * size_of::<[T; PAGE_LEN]>()
    }

    /// Makes the page if it does not exist, and copies it if a clone shares it.
    #[inline]
    fn make_writable(page: &mut Page<T, PAGE_LEN>) -> &mut [T; PAGE_LEN] {
        page.get_or_init(Self::new_page);
        Arc::make_mut(page.get_mut().expect("it was just made"))
    }

    #[cold]
    fn new_page() -> Arc<[T; PAGE_LEN]> {
        Arc::new(std::array::from_fn(|_| T::default()))
    }
}

/// Lends out values of a [`Paged`] in ascending order of index, all for the same lifetime.
///
/// It holds only the part of the array that lies after the last value lent. Each request cuts that
/// part behind the value that is asked for. So no value can be lent twice, and the compiler sees it.
pub(super) struct AscendingMut<'a, T, const PAGE_LEN: usize> {
    /// The pages after that of the last value lent, and the number of the first of them.
    later_pages: &'a mut [Page<T, PAGE_LEN>],
    first_later_page: usize,
    /// The values after the last one lent on its own page, and the index of the first of them.
    rest_of_page: &'a mut [T],
    first_of_rest: usize,
}

impl<'a, T: Clone + Default, const PAGE_LEN: usize> AscendingMut<'a, T, PAGE_LEN> {
    /// Lends a value. Its index must be above all that were asked for, and within the array's room.
    #[inline]
    pub(super) fn lend(&mut self, index: usize) -> &'a mut T {
        debug_assert!(index >= self.first_of_rest, "indexes have to ascend");
        let page_number = index / PAGE_LEN;
        if page_number >= self.first_later_page {
            self.turn_to_page(page_number);
        }
        let value = take_nth(&mut self.rest_of_page, index - self.first_of_rest);
        self.first_of_rest = index + 1;
        value
    }

    #[inline]
    fn turn_to_page(&mut self, page_number: usize) {
        let page = take_nth(&mut self.later_pages, page_number - self.first_later_page);
        self.first_later_page = page_number + 1;
        self.rest_of_page = Paged::make_writable(page);
        self.first_of_rest = page_number * PAGE_LEN;
    }
}

/// Returns the item at position `n` of a slice, and leaves only what follows it in the slice.
#[inline]
fn take_nth<'a, U>(slice: &mut &'a mut [U], n: usize) -> &'a mut U {
    let (up_to_item, after_item) = std::mem::take(slice).split_at_mut(n + 1);
    *slice = after_item;
    &mut up_to_item[n]
}

#[cfg(test)]
mod tests {
    use super::Paged;

    const LEN: usize = 12;
    const PAGE_LEN: usize = 3;

    fn values(paged: &Paged<usize, PAGE_LEN>) -> Vec<Option<usize>> {
        (0..LEN).map(|index| paged.get(index).copied()).collect()
    }

    /// Tries every set of indexes, against taking them one at a time.
    #[test]
    fn ascending_borrows_reach_just_their_values_and_pages() {
        for set in 0..1_u32 << LEN {
            let indexes: Vec<usize> = (0..LEN).filter(|index| (set >> index) & 1 == 1).collect();

            let mut together = Paged::<usize, PAGE_LEN>::new(LEN);
            let mut lender = together.ascending_mut();
            let lent: Vec<_> = indexes.iter().map(|&index| lender.lend(index)).collect();
            for (value, &index) in lent.into_iter().zip(&indexes) {
                *value = 100 + index;
            }

            let mut one_by_one = Paged::new(LEN);
            for &index in &indexes {
                *one_by_one.get_mut(index) = 100 + index;
            }
            assert_eq!(values(&together), values(&one_by_one), "{indexes:?}");
        }
    }

    #[test]
    fn a_clone_does_not_see_what_is_written_after_it() {
        let mut paged = Paged::<usize, PAGE_LEN>::new(LEN);
        *paged.get_mut(4) = 1;
        let clone = paged.clone();
        *paged.get_mut(3) = 2;
        *paged.ascending_mut().lend(4) = 3;

        let listed = |paged: &Paged<usize, PAGE_LEN>| -> Vec<_> {
            paged.iter().map(|(index, &value)| (index, value)).collect()
        };
        assert_eq!(listed(&clone), [(3, 0), (4, 1), (5, 0)]);
        assert_eq!(listed(&paged), [(3, 2), (4, 3), (5, 0)]);
    }

    #[test]
    fn writing_past_the_end_makes_just_that_page() {
        let mut paged = Paged::<usize, PAGE_LEN>::new(0);
        *paged.get_mut(7) = 1;
        let mut expected = vec![None; LEN];
        expected[6..9].copy_from_slice(&[Some(0), Some(1), Some(0)]);
        assert_eq!(values(&paged), expected);
    }
}
