//! The labels of a deck's blocks.

use itertools::Itertools;

use super::deck_picture::DeckPicture;
use super::labels::Labels;
use super::sheet::{Font, INK, Layer, Pen, Sheet, WHITE};
use crate::geometry::{Bounds, Segment, direction, point};
use crate::model::{Lot, Plan, Power};
use crate::summary::Block;
use crate::wording::thousands;

/// Blocks past these are listed in the deck's table, but have no room for a label.
const MOST_LABELS: usize = 300;
/// A label beside the deck has so many lines, each of so many letter heights.
const BAND_LINES: usize = 3;
const BAND_LINE_LENGTH: f64 = 9.0;
const BAND_GAP: f64 = 4.0;
const ELECTRIC: &str = " (EV)";

/// "SHA/PIR", over "6 × E12 city bus".
fn caption(plan: &Plan, block: &Block) -> [String; 2] {
    let lot = &plan.lots[block.lots[0]];
    let electric = if lot.power == Some(Power::Electric) { ELECTRIC } else { "" };
    [lot.route() + electric, format!("{} × {}", thousands(block.units.len()), Lot::common_title(plan, &block.lots))]
}

/// For the sheet of all decks: as much of its caption as there is room for within each block.
pub(super) fn in_place(picture: &mut DeckPicture, sheet: &mut Sheet, blocks: &[&Block], font: Font) {
    for block in blocks.iter().take(MOST_LABELS) {
        let ([route, cargo], count) = (caption(picture.deck.plan, block), thousands(block.units.len()));
        let port = route.rsplit('/').next().unwrap_or_default();
        let choices = [
            vec![route.clone(), cargo],
            vec![route.clone(), count.clone()],
            vec![port.into(), count.clone()],
            vec![format!("{port} {count}")],
            vec![count],
        ];
        let (at, room) = (picture.on_sheet(block.heart), block.bounds.size() * picture.scale);
        let last = choices.len() - 1;
        for (index, mut lines) in choices.into_iter().enumerate() {
            lines.retain(|line| !line.is_empty());
            let size = Labels::size(&lines, font);
            let place = picture.labels.find_room(at, size, i32::from(index == last));
            if let Some(place) =
                place.filter(|_| size.cmple(room + 0.6).all() || index == last && block.units.len() > 1)
            {
                picture.labels.draw(sheet, place, at, &lines, font, WHITE);
                break;
            }
        }
    }
}

/// The room that [`numbered`] needs above the deck, and again below it.
pub(super) fn band_height(font: Font) -> f64 {
    Labels::size(&vec![String::new(); BAND_LINES], font).y + BAND_GAP
}

/// For a deck's own sheet. Each block bears its number, and its caption stands beside the deck where it hides nothing.
pub(super) fn numbered(picture: &mut DeckPicture, sheet: &mut Sheet, blocks: &[(usize, &Block)], font: Font) {
    let (deck, blocks) = (picture.labels.frame, &blocks[..blocks.len().min(MOST_LABELS)]);
    let hearts = blocks.iter().map(|(_, block)| picture.on_sheet(block.heart)).collect_vec();
    let slots = ((deck.size().x / (BAND_LINE_LENGTH * font.size + 2.0)) as usize).max(1);
    let pitch = deck.size().x / slots as f64;
    let ends = [deck.min.y - BAND_GAP, deck.max.y + BAND_GAP].into_iter();
    let mut free = ends
        .cartesian_product(0..slots)
        .map(|(y, slot)| point(deck.min.x + pitch * (slot as f64 + 0.5), y))
        .collect_vec();
    let mut leaders = Vec::new();
    for index in (0..blocks.len()).sorted_by_key(|&index| std::cmp::Reverse(blocks[index].1.units.len())) {
        let nearest =
            free.iter().position_min_by(|a, b| a.distance(hearts[index]).total_cmp(&b.distance(hearts[index])));
        leaders.extend(nearest.map(|slot| (index, Segment::new(hearts[index], free.swap_remove(slot)))));
    }
    uncross(&mut leaders);
    for &(index, leader) in &leaders {
        let ((number, block), width) = (blocks[index], pitch - 1.5);
        let [route, cargo] = caption(picture.deck.plan, block);
        let mut lines = font.wrap(&cargo, width);
        if lines.len() >= BAND_LINES {
            lines = vec![lines[0].clone(), font.elide(&lines[1..].concat(), width)];
        }
        let top = if leader.to.y < deck.min.y { -0.6 - (lines.len() + 1) as f64 * font.line_height() } else { 0.3 };
        let mut heading = format!("({number})  {route}");
        if Font::bold(font.size).width(&heading) > width {
            heading = Font::bold(font.size).elide(heading.trim_end_matches(ELECTRIC), width);
        }
        for (line, row) in std::iter::once(&heading).chain(&lines).zip(0..) {
            let at = leader.to + point(0.0, top + f64::from(row) * font.line_height());
            sheet.text(Layer::Labels, at, 0.5, line.trim(), Font { bold: row == 0, ..font });
        }
        // The white edge lifts the line off the cargo that it crosses.
        for pen in [Pen::solid(WHITE, 0.6), Pen::solid(INK, 0.18)] {
            sheet.line(Layer::Labels, leader.from, leader.to, pen);
        }
    }
    for (&(number, _), at) in blocks.iter().zip(hearts) {
        let (text, font) = (number.to_string(), Font::bold(font.size));
        let radius = (font.width(&text) / 2.0).max(font.size / 2.0) + 0.7;
        let disc = (0..20).map(|step| at + direction(18.0 * f64::from(step)) * radius).collect();
        sheet.shape(Layer::Labels, vec![disc], Some(WHITE.into()), Some(Pen::solid(INK, 0.25)));
        sheet.text(Layer::Labels, at - point(0.0, font.line_height() / 2.0), 0.5, &text, font);
        picture.labels.keep_clear(Bounds::near(at, radius));
    }
}

/// Two lines that cross are shorter together when they change ends, so this comes to an end.
fn uncross(leaders: &mut [(usize, Segment)]) {
    while let Some((a, b)) = (0..leaders.len()).tuple_combinations().find(|&(a, b)| leaders[a].1.crosses(leaders[b].1))
    {
        (leaders[a].1.to, leaders[b].1.to) = (leaders[b].1.to, leaders[a].1.to);
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn no_two_leaders_are_left_crossing() {
        let mut random = fastrand::Rng::with_seed(1);
        let leader = |slot: usize| {
            (slot, Segment::new(point(random.f64(), random.f64()) * 100.0, point(slot as f64 * 4.0, -5.0)))
        };
        let mut leaders = (0..25).map(leader).collect_vec();
        let hearts = leaders.iter().map(|leader| leader.1.from).collect_vec();
        uncross(&mut leaders);
        assert!(leaders.iter().tuple_combinations().all(|(a, b)| !a.1.crosses(b.1)));
        assert!(leaders.iter().map(|leader| leader.1.from).eq(hearts));
    }
}
