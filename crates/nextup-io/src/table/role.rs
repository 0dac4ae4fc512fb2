use std::ops::{Index, IndexMut};

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A dictionary's text, a count table's run, or a source's name.
    Text,
    Key,
    /// A key of Rime's as it is written, with its spaces.
    Code,
    Weight,
    /// Numbers of which the lowest is the best. A table has these or weights.
    Rank,
    Id,
    Aliases,
    Tags,
    Count,
    Cap,
    Epochs,
    Standing,
    From,
}

pub(crate) const ROLES: [Role; 13] = {
    use Role::*;
    [
        Text, Key, Code, Weight, Rank, Id, Aliases, Tags, Count, Cap, Epochs, Standing, From,
    ]
};

/// Something for some of the roles.
#[derive(Clone, Debug, Default)]
pub(crate) struct ByRole<T>([Option<T>; ROLES.len()]);

impl<T> ByRole<T> {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Role, &T)> {
        ROLES
            .into_iter()
            .filter_map(|role| Some((role, self[role].as_ref()?)))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }
}

impl ByRole<usize> {
    pub(crate) fn has(&self, column: usize) -> bool {
        self.0.contains(&Some(column))
    }

    /// Returns the column of the weights or of the ranks.
    pub(crate) fn number(&self) -> Option<usize> {
        self[Role::Weight].or(self[Role::Rank])
    }
}

impl<T> Index<Role> for ByRole<T> {
    type Output = Option<T>;

    fn index(&self, role: Role) -> &Option<T> {
        &self.0[role as usize]
    }
}

impl<T> IndexMut<Role> for ByRole<T> {
    fn index_mut(&mut self, role: Role) -> &mut Option<T> {
        &mut self.0[role as usize]
    }
}
