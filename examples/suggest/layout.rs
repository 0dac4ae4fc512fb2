//! Lays a page of completions out in columns.
//!
//! Every width here counts the terminal's columns, of which a letter may take none, one or two.
//! Texts are escaped before they are measured, and no line is wider than it is allowed to be.

use std::ops::Range;

use crossterm::style::Stylize;
use unicode_width::UnicodeWidthStr;

use crate::cli::terminal::fit;

/// What stands between two columns.
const GAP: &str = "  ";

/// A completion as it is shown.
pub(crate) struct Row<'a> {
    pub(crate) rank: usize,
    pub(crate) is_selected: bool,
    pub(crate) text: Cell<'a>,
    /// The key or alias that matched. It is empty if that was the text itself.
    pub(crate) other_key: Cell<'a>,
    pub(crate) weight: u64,
    pub(crate) uses: u64,
}

/// Returns a line of at most `width` columns for each row.
pub(crate) fn lay_out(rows: &[Row], width: usize) -> Vec<String> {
    // The texts and the keys each get what their widest needs, up to a third of the line.
    let mut text_width = 0;
    let mut key_width = 0;
    for row in rows {
        text_width = text_width.max(fit(row.text.text, width / 3).width());
        key_width = key_width.max(fit(row.other_key.text, width / 3).width());
    }

    let mut lines = Vec::new();
    for row in rows {
        let star = if row.is_selected { '*' } else { ' ' };
        let start = format!("{star} {:>7}{GAP}", row.rank + 1);

        // A very narrow terminal has no room for columns, and gets what fits of the text alone.
        let width_before_numbers = start.len() + text_width + GAP.len() + key_width;
        if width_before_numbers > width {
            lines.push(fit(&format!("{start}{}", row.text.text), width));
            continue;
        }

        let text = row.text.show(text_width);
        let key = row.other_key.show(key_width);
        let numbers = format!("{GAP}{:>12}{GAP}{:>4}", row.weight, row.uses);
        let numbers = fit(&numbers, width - width_before_numbers);
        lines.push(format!("{start}{text}{GAP}{key}{numbers}"));
    }
    lines
}

/// A text, and the parts of it that match what was typed.
pub(crate) struct Cell<'a> {
    text: &'a str,
    /// Ranges of bytes, in order and without overlap.
    matched: Vec<Range<usize>>,
}

/// A stretch of a cell's text, which either matches as a whole or not at all.
struct Piece<'a> {
    text: &'a str,
    is_matched: bool,
}

impl<'a> Cell<'a> {
    pub(crate) fn new(text: &'a str, matched: Vec<Range<usize>>) -> Self {
        Self { text, matched }
    }

    /// Returns a cell of which nothing matches.
    pub(crate) fn plain(text: &'a str) -> Self {
        Self::new(text, Vec::new())
    }

    /// Returns the text, cut or padded to exactly `width` columns, with its matches underlined.
    fn show(&self, width: usize) -> String {
        let mut shown = String::new();
        let mut free = width;
        for piece in self.pieces() {
            let fitted = fit(piece.text, free);
            free = free.saturating_sub(fitted.width());
            if piece.is_matched {
                shown += &fitted.as_str().underlined().to_string();
            } else {
                shown += &fitted;
            }

            // A wide letter that did not fit may leave a column free. The next piece must not take
            // it, or the text would seem to lack a letter in its middle.
            let was_cut = fitted.len() < piece.text.len();
            if was_cut {
                break;
            }
        }
        shown + &" ".repeat(free)
    }

    /// Cuts the text at both ends of each match.
    fn pieces(&self) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        let mut end_of_last_match = 0;
        for range in &self.matched {
            pieces.push(Piece {
                text: &self.text[end_of_last_match..range.start],
                is_matched: false,
            });
            pieces.push(Piece {
                text: &self.text[range.clone()],
                is_matched: true,
            });
            end_of_last_match = range.end;
        }
        pieces.push(Piece {
            text: &self.text[end_of_last_match..],
            is_matched: false,
        });
        pieces
    }
}
