//! From outlines to a ship, if they can be one.

use itertools::Itertools;

use super::chain::JOIN;
use super::outlines::{LEAST_DECK, ring};
use super::{DrawingError, OpenEnd, Outlines};
use crate::geometry::{Bounds, MAX_COORDINATE, Point, RingFault, point};
use crate::model::{Deck, Limit, Obstacle, Ship};

/// Coordinates within this already fit a ship, with its origin at the stern or amidships.
const SHIP: Bounds = Bounds { min: point(-250.0, -100.0), max: point(500.0, 100.0) };

impl Outlines {
    /// Each outermost outline is a deck, the largest first, and all inside it are its obstacles.
    pub fn ship(&self, name: &str) -> Result<Ship, DrawingError> {
        self.nested.clone().map_or(Ok(()), |layers| Err(DrawingError::Nested(layers)))?;
        let roots = self.closed.iter().positions(|outline| outline.parent.is_none()).collect_vec();
        if roots.is_empty() {
            return Err(DrawingError::NoOutline);
        }
        self.admit(&roots)?;
        Limit::DECKS.admit(roots.len()).map_err(|cause| cause.at("outermost outlines"))?;
        let all = Bounds::around(roots.iter().map(|&root| self.closed[root].bounds));
        let shift = |own: Bounds| {
            // Decks drawn one under another keep their places along the ship, and each is put on the centreline.
            let fits_along = SHIP.min.x <= all.min.x && all.max.x <= SHIP.max.x;
            let is_on_centreline = own.min.y <= JOIN && -JOIN <= own.max.y || roots.len() == 1 && SHIP.encloses(own);
            let stern = if all.size().x <= SHIP.max.x { all.min.x } else { own.min.x };
            point(if fits_along { 0.0 } else { -stern }, if is_on_centreline { 0.0 } else { -own.centre().y })
        };

        let (mut decks, mut deck_of) = (Vec::<(Deck, Point)>::new(), Vec::with_capacity(self.closed.len()));
        for outline in &self.closed {
            let deck = outline.parent.map_or(decks.len(), |parent| deck_of[parent]);
            let shift = decks.get(deck).map_or_else(|| shift(outline.bounds), |(_, shift)| *shift);
            let own = ring(&outline.points, shift).map_err(|fault| match fault {
                RingFault::OutOfRange(_) => {
                    DrawingError::TooLong(outline.bounds.size().max_element().max(MAX_COORDINATE))
                }
                other => crate::model::Cause::Ring(other).at(format_args!("deck {}", deck + 1)).into(),
            })?;
            deck_of.push(deck);
            match decks.get_mut(deck) {
                Some((deck, _)) => {
                    deck.obstacles.push(Obstacle { id: format!("O{}", deck.obstacles.len() + 1), outline: own })
                }
                None => decks.push((Deck::new((deck + 1).to_string(), own), shift)),
            }
        }
        let ship =
            Ship { name: name.into(), decks: decks.into_iter().map(|(deck, _)| deck).collect(), ..Ship::default() };
        ship.validate()?;
        Ok(ship)
    }

    fn admit(&self, roots: &[usize]) -> Result<(), DrawingError> {
        let largest = &self.closed[roots[0]];
        // With a gap in the hull, its pillars are the outermost outlines.
        if let Some((loose, OpenEnd { at, nearest: Some(other) })) = self.loose.zip(self.open_ends.first().copied())
            && loose.size().element_product() > 5.0 * LEAST_DECK
            && loose.encloses(largest.bounds)
            && largest.area < 0.05 * loose.size().element_product()
            && at.distance(other) < 0.1 * loose.size().max_element()
        {
            return Err(DrawingError::OpenHull { at, gap: at.distance(other) });
        }
        let size = largest.bounds.size();
        if !self.has_chosen_unit
            && (largest.area < LEAST_DECK || size.max_element() > SHIP.max.x || size.min_element() > SHIP.max.y)
        {
            return Err(DrawingError::OddSize(size));
        }
        let is_deck_in_frame = |index: usize| {
            let frame =
                self.closed[index].parent.map(|parent| &self.closed[parent]).filter(|parent| parent.parent.is_none());
            frame.is_some_and(|frame| self.closed[index].area > 0.35 * frame.area)
        };
        if !self.has_chosen_layers && !self.has_chosen_unit && (0..self.closed.len()).any(is_deck_in_frame) {
            return Err(DrawingError::MostlyObstacle);
        }
        Ok(())
    }
}
