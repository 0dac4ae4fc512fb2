pub(crate) mod bits;
pub(crate) mod on_demand;
pub(crate) mod prefetch;
pub(crate) mod threads;
