//! All decks on one sheet, top deck first.

use crate::geometry::{Bounds, Point, point};
use crate::model::{DeckIndex, PerDeck, Ship};

/// A place on a deck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub deck: DeckIndex,
    pub at: Point,
}

/// Sheet coordinates are a deck's own, shifted along y.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// From the top.
    rows: Vec<DeckIndex>,
    shifts: PerDeck<f64>,
    /// On the sheet.
    bounds: PerDeck<Bounds>,
    spacing: f64,
}

impl Layout {
    pub fn new(ship: &Ship) -> Self {
        let mut bounds: PerDeck<_> = ship.decks.iter().map(|deck| deck.outline.bounds()).collect();
        let spacing = (Bounds::around(bounds.iter().copied()).size().x / 20.0).max(4.0).round();
        let (rows, mut shifts, mut top) = (ship.decks_from_top(), ship.per_deck(0.0), 0.0);
        for &deck in &rows {
            shifts[deck] = (top - bounds[deck].max.y).floor();
            bounds[deck] = bounds[deck].shifted(point(0.0, shifts[deck]));
            top = bounds[deck].min.y - spacing;
        }
        Self { rows, shifts, bounds, spacing }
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
        point(0.0, self.shifts[deck])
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

    /// On the nearest deck.
    pub fn spot(&self, on_sheet: Point) -> Spot {
        let row = self.rows.partition_point(|&deck| on_sheet.y < self.bounds[deck].min.y - self.spacing / 2.0);
        self.on_deck(self.rows[row.min(self.rows.len() - 1)], on_sheet)
    }
}
