//! All decks on one sheet: the top deck first, down one column and then the next.

use super::{Editor, Tool};
use crate::check::DeckView;
use crate::geometry::{Bounds, Point, point};
use crate::model::{DeckIndex, PerDeck, Ship};

/// A deck whose stowed panels leave less than this share of it is wholly stowed.
const LEAST_OPEN: f64 = 0.1;
const MOST_COLUMNS: usize = 6;

/// A place on a deck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub deck: DeckIndex,
    pub at: Point,
}

/// Sheet coordinates are a deck's own, shifted.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// From the top.
    rows: Vec<DeckIndex>,
    columns: usize,
    /// Such a deck takes only the room of its heading.
    folded: Vec<DeckIndex>,
    shifts: PerDeck<Point>,
    /// On the sheet.
    bounds: PerDeck<Bounds>,
    spacing: f64,
}

/// Whether it has no cargo, and no ground for any.
pub(super) fn is_wholly_stowed(deck: DeckView) -> bool {
    let panels = &deck.own().panels;
    let is_closed = || deck.site().usable().area() < LEAST_OPEN * deck.own().outline.area();
    deck.units.is_empty() && !panels.is_empty() && panels.iter().all(|panel| panel.position().stowed) && is_closed()
}

impl Layout {
    pub fn new(ship: &Ship, columns: usize, folded: Vec<DeckIndex>) -> Self {
        let mut bounds: PerDeck<_> = ship.decks.iter().map(|deck| deck.outline.bounds()).collect();
        let length = Bounds::around(bounds.iter().copied()).size().x;
        let spacing = (length / 20.0).max(4.0).round();
        folded.iter().for_each(|&deck| bounds[deck].min.y = bounds[deck].max.y);
        let column_height = bounds.iter().map(|own| own.size().y + spacing).sum::<f64>() / columns as f64;
        let (rows, mut shifts) = (ship.decks_from_top(), ship.per_deck(Point::ZERO));
        let (mut done, mut column, mut top) = (0.0, 0.0, 0.0);
        for &deck in &rows {
            let height = bounds[deck].size().y + spacing;
            if ((done + height / 2.0) / column_height).floor() > column {
                (column, top) = (column + 1.0, 0.0);
            }
            shifts[deck] = point(column * (length + 1.5 * spacing), top - bounds[deck].max.y).floor();
            bounds[deck] = bounds[deck].shifted(shifts[deck]);
            (done, top) = (done + height, bounds[deck].min.y - spacing);
        }
        Self { rows, columns, folded, shifts, bounds, spacing }
    }

    /// In as many columns as draw the ship largest in a `room`.
    pub(super) fn best(ship: &Ship, room: Point, folded: Vec<DeckIndex>) -> Self {
        let layouts =
            (1..=MOST_COLUMNS.min(ship.decks.len())).rev().map(|columns| Self::new(ship, columns, folded.clone()));
        let zoom = |layout: &Self| (room / layout.bounds().size()).min_element();
        layouts.max_by(|a, b| zoom(a).total_cmp(&zoom(b))).expect("a ship has a deck")
    }

    /// The same columns, with only those decks folded that are `kept` so.
    pub(super) fn anew(&self, ship: &Ship, is_kept: impl Fn(DeckIndex) -> bool) -> Self {
        let folded = self.folded.iter().copied().filter(|&deck| ship.decks.get(deck).is_some() && is_kept(deck));
        Self::new(ship, self.columns, folded.collect())
    }

    pub fn is_folded(&self, deck: DeckIndex) -> bool {
        self.folded.contains(&deck)
    }

    pub fn rows(&self) -> &[DeckIndex] {
        &self.rows
    }

    pub fn row_of(&self, deck: DeckIndex) -> usize {
        self.rows.iter().position(|&other| other == deck).unwrap_or_default()
    }

    /// The room between two decks.
    pub fn spacing(&self) -> f64 {
        self.spacing
    }

    /// What takes a deck's coordinates to the sheet's.
    pub fn shift(&self, deck: DeckIndex) -> Point {
        self.shifts[deck]
    }

    /// For each column, what takes a ship's x to the sheet's, and the box round its decks.
    pub fn columns(&self) -> impl Iterator<Item = (f64, Bounds)> {
        let columns = self.rows.chunk_by(|&a, &b| self.shifts[a].x == self.shifts[b].x);
        columns.map(|decks| (self.shifts[decks[0]].x, Bounds::around(decks.iter().map(|&deck| self.bounds[deck]))))
    }

    pub fn deck_bounds(&self, deck: DeckIndex) -> Bounds {
        self.bounds[deck]
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.bounds.iter().copied())
    }

    pub fn on_sheet(&self, spot: Spot) -> Point {
        spot.at + self.shift(spot.deck)
    }

    pub fn on_deck(&self, deck: DeckIndex, on_sheet: Point) -> Spot {
        Spot { deck, at: on_sheet - self.shift(deck) }
    }

    /// On the nearest deck that is not folded.
    pub fn spot(&self, on_sheet: Point) -> Spot {
        let distance =
            |deck: DeckIndex| on_sheet.clamp(self.bounds[deck].min, self.bounds[deck].max).distance_squared(on_sheet);
        let open = self.rows.iter().copied().filter(|&deck| !self.is_folded(deck));
        self.on_deck(open.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(self.rows[0]), on_sheet)
    }
}

impl Editor {
    /// Lays the decks out for a canvas of this shape. Those that are wholly stowed are folded, unless the tool in hand
    /// works on them.
    pub fn lay_out(&mut self, room: Point) {
        let may_fold = !matches!(self.tool, Tool::Panels { .. } | Tool::Ship { .. });
        let folded = self.committed.decks().filter(|&deck| may_fold && is_wholly_stowed(deck)).map(|deck| deck.deck);
        if !self.gesture.is_dragging() {
            self.layout = Layout::best(&self.plan().ship, room, folded.collect());
        }
    }

    /// One deck, or with `None` all.
    pub fn unfold(&mut self, deck: Option<DeckIndex>) {
        self.layout = self.layout.anew(&self.plan().ship, |other| deck.is_some_and(|deck| deck != other));
    }
}
