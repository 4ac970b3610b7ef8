//! Marking a place on the canvas, to say what goes there.

use super::{Editor, Spot, Tool};
use crate::geometry::{Bounds, Point, Ring};
use crate::model::Place;
use crate::wording::rounded;

impl Editor {
    /// The place that has just been marked, once.
    pub fn take_marked_place(&mut self) -> Option<Place> {
        self.marked.take()
    }

    /// The hold that was clicked, or as much of a box as is over the deck in its middle.
    pub(super) fn mark_place(&mut self, from: Point, to: Point) {
        let (ship, Spot { deck, at }) = (&self.plan().ship, self.layout.spot(from.midpoint(to)));
        let whole = Place::deck(&ship.decks[deck].id);
        let area = Bounds::between(from, to).shifted(-self.layout.shift(deck));
        let area = area.common(ship.decks[deck].outline.bounds());
        let to_decimetres = |corner: Point| corner.map(|metres| rounded(metres, 1));
        self.marked = match Ring::rectangle(Bounds { min: to_decimetres(area.min), max: to_decimetres(area.max) }) {
            _ if area.is_empty() => None,
            _ if from == to => Some(Place { hold: ship.hold_at(at.x).map(|hold| hold.id.clone()), ..whole }),
            outline => outline.ok().map(|outline| Place { outline: Some(outline), ..whole }),
        };
        match self.marked {
            Some(_) => self.set_tool(Tool::Select),
            None => self.refuse("Drag a rectangle over a deck, or click a hold."),
        }
    }
}
