//! The header of Rime's `.dict.yaml`: comments, and YAML that ends in `...`.

/// What a header says about the rows under it.
pub(crate) struct Header<'a> {
    /// How many lines it takes up.
    pub(crate) lines: usize,
    /// What its last line is indented by. Before a row, that is no empty cell.
    pub(crate) indent: &'a str,
    pub(crate) columns: Vec<&'a str>,
    /// The name of the file, less `.txt`, that has the weights which the rows leave out.
    pub(crate) vocabulary: Option<&'a str>,
    pub(crate) keeps_order: bool,
    pub(crate) has_imports: bool,
}

fn header_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim_ascii());
    lines.take_while(|&line| line != "...")
}

fn has_header(text: &str) -> bool {
    text.lines().any(|line| line.trim_ascii() == "...")
        && ["name", "version"].iter().any(|key| values(text, key).is_some())
}

pub(super) fn is_rime(text: &str) -> bool {
    let first = header_lines(text).find(|line| !line.is_empty());
    first.is_some_and(|line| line == "---" || line.contains(':')) && has_header(text)
}

/// A key's one value, or the items of its list, whether in brackets or behind dashes.
fn values<'a>(text: &'a str, key: &str) -> Option<Vec<&'a str>> {
    let mut lines = header_lines(text).filter(|line| !line.is_empty());
    let first =
        lines.find_map(|line| line.strip_prefix(key)?.trim_ascii_start().strip_prefix(':'))?;
    // Up to the next key, all belongs to this one.
    let parts = [first].into_iter().chain(lines.take_while(|line| !line.contains(':')));
    let items = parts.flat_map(|part| part.strip_prefix('-').unwrap_or(part).split(','));
    let items = items.map(|item| item.trim_matches([' ', '\t', '[', ']', '"', '\'']));
    Some(items.filter(|item| !item.is_empty()).collect())
}

impl<'a> Header<'a> {
    /// A file without one has the defaults.
    pub(crate) fn of(text: &'a str) -> Self {
        let text = if has_header(text) { text } else { "" };
        let value = |key| values(text, key)?.first().copied();
        let is_preset =
            value("use_preset_vocabulary").is_some_and(|flag| flag.eq_ignore_ascii_case("true"));
        let end = text.lines().nth(header_lines(text).count());
        Self {
            lines: header_lines(text).count() + usize::from(end.is_some()),
            indent: end.and_then(|line| line.split('.').next()).unwrap_or_default(),
            columns: values(text, "columns").unwrap_or_else(|| vec!["text", "code", "weight"]),
            vocabulary: value("vocabulary").or(is_preset.then_some("essay")),
            keeps_order: value("sort") == Some("original"),
            has_imports: value("import_tables").is_some(),
        }
    }
}
