//! Draws each peer's time over ours as a bar, on a logarithmic scale, with a line for its spread.
//!
//! All lengths are in pixels.

use super::figures::{amount, figure};
use super::outcome::{Outcome, Ratio};

const WIDTH: usize = 1000;
/// Where the ratio 1 is. Each bar starts there, and the labels are to its left.
const AXIS: f64 = 620.0;
/// The length of a bar for a ratio of 10.
const TENFOLD: f64 = 120.0;

const FIRST_ROW_TOP: usize = 30;
const ROW_HEIGHT: usize = 21;
const BAR_HEIGHT: usize = 15;

const PEER_IS_FASTER: &str = "#c8553d";
const PEER_IS_SLOWER: &str = "#2a7f62";

const TITLE: &str =
    "The peer's time over ours (logarithmic). To the right of the line, we are faster";

/// Returns an SVG image, or `None` if no case has a peer.
pub(super) fn draw(outcomes: &[&Outcome]) -> Option<String> {
    let mut rows = String::new();
    let mut top = FIRST_ROW_TOP;
    for outcome in outcomes {
        for peer in outcome.timings.iter().filter(|timing| timing.is_peer()) {
            let label = format!("{} ({}): {}", outcome.work, amount(outcome.size), peer.who);
            rows += &draw_row(top, &label, &peer.over(outcome.ours()));
            top += ROW_HEIGHT;
        }
    }
    if rows.is_empty() {
        return None;
    }

    let height = top;
    Some(format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' \
         font-family='sans-serif' font-size='12'>\n\
         <rect width='{WIDTH}' height='{height}' fill='white'/>\
         <path d='M{AXIS} 24V{height}' stroke='gray'/>\n\
         <text x='8' y='16' font-weight='bold'>{TITLE}</text>\n\
         {rows}</svg>\n"
    ))
}

/// Draws a label, a bar to the median, a line between the quartiles, and the median as a number.
fn draw_row(top: usize, label: &str, ratio: &Ratio) -> String {
    let baseline = top + 12;
    let mut row = format!("<text x='8' y='{baseline}'>{label}</text>");

    let bar_end = x_of(ratio.median);
    let left = bar_end.min(AXIS);
    let width = (bar_end - AXIS).abs().max(1.0);
    let colour = if bar_end < AXIS {
        PEER_IS_FASTER
    } else {
        PEER_IS_SLOWER
    };
    row += &format!(
        "<rect x='{left}' y='{top}' width='{width}' height='{BAR_HEIGHT}' fill='{colour}'/>"
    );

    let spread_start = x_of(ratio.low);
    let spread_end = x_of(ratio.high);
    let middle = top + BAR_HEIGHT / 2;
    row += &format!("<path d='M{spread_start} {middle}H{spread_end}' stroke='black'/>");

    let number_start = spread_end.max(AXIS) + 6.0;
    let number = figure(ratio.median);
    row += &format!("<text x='{number_start}' y='{baseline}'>{number}×</text>\n");
    row
}

fn x_of(ratio: f64) -> f64 {
    (AXIS + TENFOLD * ratio.log10()).round()
}
