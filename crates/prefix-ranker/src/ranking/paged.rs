use std::sync::{Arc, OnceLock};

/// An array that holds only the pages which were touched. A clone shares them until one is written.
#[derive(Clone, Debug)]
pub(crate) struct Paged<T, const PAGE: usize>(Vec<OnceLock<Arc<[T; PAGE]>>>);

impl<T: Clone + Default, const PAGE: usize> Paged<T, PAGE> {
    /// Has room for [`Self::get_or_default`] below `len`.
    pub(crate) fn new(len: usize) -> Self {
        Self(vec![OnceLock::new(); len.div_ceil(PAGE)])
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        Some(&self.0.get(index / PAGE)?.get()?[index % PAGE])
    }

    pub(crate) fn get_or_default(&self, index: usize) -> &T {
        &self.0[index / PAGE].get_or_init(Self::new_page)[index % PAGE]
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, index: usize) -> &mut T {
        if index / PAGE >= self.0.len() {
            self.0.resize(index / PAGE + 1, OnceLock::new());
        }
        &mut Self::own(&mut self.0[index / PAGE])[index % PAGE]
    }

    /// The values at these indexes, which ascend and are below the length given at first.
    #[inline]
    pub(crate) fn get_each_mut(
        &mut self,
        indexes: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = &mut T> {
        let (mut pages, mut values, mut next) = (self.0.iter_mut(), [].iter_mut(), 0usize);
        indexes.map_while(move |index| {
            if index >= next.next_multiple_of(PAGE) {
                values = Self::own(pages.nth(index / PAGE - next.div_ceil(PAGE))?).iter_mut();
                next = index - index % PAGE;
            }
            values.nth(index - std::mem::replace(&mut next, index + 1))
        })
    }

    #[inline]
    fn own(page: &mut OnceLock<Arc<[T; PAGE]>>) -> &mut [T; PAGE] {
        page.get_or_init(Self::new_page);
        Arc::make_mut(page.get_mut().expect("it was just made"))
    }

    /// The values on the pages that were touched, with their indexes.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        let pages = self
            .0
            .iter()
            .enumerate()
            .filter_map(|(at, page)| Some((at, page.get()?)));
        pages.flat_map(|(at, page)| (at * PAGE..).zip(page.iter()))
    }

    pub(crate) fn memory_usage(&self) -> usize {
        size_of_val(&self.0[..])
            + self.0.iter().filter_map(OnceLock::get).count() * size_of::<[T; PAGE]>()
    }

    #[cold]
    fn new_page() -> Arc<[T; PAGE]> {
        Arc::new(std::array::from_fn(|_| T::default()))
    }
}
