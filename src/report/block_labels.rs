//! The labels of a deck's blocks on the stow plan.

use super::deck_picture::DeckPicture;
use super::labels::Labels;
use super::sheet::{Font, INK, Sheet};
use crate::geometry::{Bounds, point};
use crate::summary::Block;

/// Blocks past these are listed in the deck's table, but have no room for a label.
const MOST_LABELS: usize = 300;
/// A label beside the deck has at most so many lines, of this many letter heights.
const BAND_LINES: usize = 3;
const BAND_LINE_LENGTH: f64 = 9.0;
const BAND_GAP: f64 = 2.0;

/// For the sheet of all decks, where a small block bears only its count.
pub(super) fn in_place(picture: &mut DeckPicture, sheet: &mut Sheet, blocks: &[Block], font: Font) {
    for block in blocks.iter().take(MOST_LABELS) {
        let [full, short, count] = block.labels(picture.deck.plan);
        if ![full, short].iter().any(|text| on_block(picture, sheet, block, text, font, 2.0)) && block.units.len() > 1 {
            picture.labels.add(sheet, picture.on_sheet(block.heart), count, font, 1);
        }
    }
}

/// The room that [`numbered`] needs above the deck, and again below it.
pub(super) fn band_height(font: Font) -> f64 {
    Labels::size(&vec![String::new(); BAND_LINES], font).y + BAND_GAP
}

/// For a deck's own sheet, with the numbers of its table. Stevedores park by this one, so a label that would hide
/// much of its block stands beside the deck.
pub(super) fn numbered(picture: &mut DeckPicture, sheet: &mut Sheet, blocks: &[Block], font: Font) {
    let (deck, band) = (picture.labels.frame, band_height(font));
    let mut bands = [deck.min.y - band, deck.max.y + BAND_GAP]
        .map(|top| Labels::new(Bounds { min: point(deck.min.x, top), max: point(deck.max.x, top + band - BAND_GAP) }));
    for (block, number) in blocks.iter().zip(1..).take(MOST_LABELS) {
        let ([full, short, _], at) = (block.labels(picture.deck.plan), picture.on_sheet(block.heart));
        let [full, short] = [full, short].map(|text| format!("{number}: {text}"));
        if on_block(picture, sheet, block, &full, font, 0.1) {
            continue;
        }
        let mut wrapped = [full, short].into_iter().map(|text| font.wrap(&text, BAND_LINE_LENGTH * font.size));
        let beside = wrapped.find(|lines| lines.len() <= BAND_LINES).and_then(|lines| {
            let places =
                bands.iter_mut().filter_map(|band| Some((band.find_room(at, Labels::size(&lines, font), 2)?, band)));
            let nearest = places.min_by(|a, b| a.0.centre().distance(at).total_cmp(&b.0.centre().distance(at)))?;
            Some((nearest, lines))
        });
        match beside {
            Some(((place, band), lines)) => band.draw(sheet, place, at, &lines, font, INK),
            None => _ = picture.labels.add(sheet, at, format!("{number}:"), font, 1),
        }
    }
}

/// Says whether there was room for a label no larger than `share` times the block's units as they are drawn.
fn on_block(picture: &mut DeckPicture, sheet: &mut Sheet, block: &Block, text: &str, font: Font, share: f64) -> bool {
    let (at, scale) = (picture.on_sheet(block.heart), picture.scale);
    let lines = font.wrap(text, (block.bounds.size().x * scale).max(8.0 * font.size));
    let drawn = block.units.len() as f64 * picture.deck.profiles[block.lots[0]].footprint.area() * scale * scale;
    let size = Labels::size(&lines, font);
    let place = picture.labels.find_room(at, size, 1).filter(|_| lines.len() <= 4 && size.x * size.y < share * drawn);
    place.inspect(|&place| picture.labels.draw(sheet, place, at, &lines, font, INK)).is_some()
}
