//! What the planner has said about where cargo goes.

use std::sync::Arc;

use itertools::Itertools;

use super::{Cause, Facet, Limit, Named, Plan, Quantity, Selector, Ship};
use crate::geometry::{Bounds, Region, Ring, point};
use crate::wording::{listed, sentence, square_metres};

/// Some cargo, and where it may stand. It holds ids, so that it can be taken over by another plan.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Direction {
    pub cargo: Selector,
    /// Empty for anywhere.
    pub only: Vec<Place>,
    pub never: Vec<Place>,
    pub apart: Option<Apart>,
    pub reason: Option<String>,
}

/// So many metres from other cargo on the same deck.
#[derive(Clone, Debug, PartialEq)]
pub struct Apart {
    pub from: Selector,
    pub by: f64,
}

/// A deck, or the part of it that is in a hold, within an outline, or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub deck: String,
    pub hold: Option<String>,
    pub outline: Option<Ring>,
}

impl Place {
    pub fn deck(id: impl Into<String>) -> Self {
        Self { deck: id.into(), hold: None, outline: None }
    }

    pub fn is_whole_deck(&self) -> bool {
        self.hold.is_none() && self.outline.is_none()
    }

    /// The part of `extent` that it takes.
    pub fn region(&self, ship: &Ship, extent: Bounds) -> Region {
        let hold = ship.holds.iter().find(|hold| Some(&hold.id) == self.hold.as_ref());
        let stretch =
            hold.map_or(extent, |hold| Bounds::between(point(hold.from, extent.min.y), point(hold.to, extent.max.y)));
        match &self.outline {
            Some(outline) => outline.region().intersection(&Region::rectangle(stretch)),
            None => Region::rectangle(stretch),
        }
    }

    pub fn validate(&self, ship: &Ship) -> Result<(), Cause> {
        if ship.deck_index(&self.deck).is_none() {
            return Err(Cause::Unknown { kind: Named::Deck, id: self.deck.clone() });
        }
        match &self.hold {
            Some(id) if ship.holds.iter().all(|hold| hold.id != *id) => {
                Err(Cause::Unknown { kind: Named::Hold, id: id.clone() })
            }
            _ => Ok(()),
        }
    }

    /// "decks 10 and 11 or hold 2 of deck 12".
    pub fn describe(places: &[Self]) -> String {
        let (whole, parts): (Vec<_>, Vec<_>) = places.iter().partition(|place| place.is_whole_deck());
        let decks =
            (!whole.is_empty()).then(|| format!("deck {}", listed(whole.iter().map(|place| &place.deck), "or")));
        let part = |place: &Self| {
            let area = place.outline.as_ref().map(|outline| format!("an area of {} ", square_metres(outline.area())));
            match (&place.hold, area) {
                (Some(hold), None) => format!("hold {hold} of deck {}", place.deck),
                (Some(hold), Some(area)) => format!("{area}in hold {hold} of deck {}", place.deck),
                (None, area) => format!("{}of deck {}", area.unwrap_or_default(), place.deck),
            }
        };
        listed(decks.into_iter().chain(parts.into_iter().map(part)), "or")
    }
}

impl Direction {
    /// The places that it keeps free of all cargo.
    pub fn kept_free(&self) -> &[Place] {
        if self.cargo.takes_all() { &self.never } else { &[] }
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.only.iter().chain(&self.never)
    }

    fn selectors_mut(&mut self) -> impl Iterator<Item = &mut Selector> {
        std::iter::once(&mut self.cargo).chain(self.apart.as_mut().map(|apart| &mut apart.from))
    }

    /// "Cargo for ESBCN goes only on deck 10, 11 or 12".
    pub fn wish(&self) -> String {
        let only = (!self.only.is_empty()).then(|| format!("goes only on {}", Place::describe(&self.only)));
        let never = (!self.never.is_empty()).then(|| format!("stays off {}", Place::describe(&self.never)));
        let apart = self.apart.as_ref().map(|apart| format!("keeps {} m from {}", apart.by, apart.from.describe()));
        sentence(format_args!(
            "{} {}",
            self.cargo.describe(),
            [only, never, apart].into_iter().flatten().join(", and ")
        ))
    }

    /// The wish, with its reason.
    pub fn describe(&self) -> String {
        self.reason.as_ref().map_or_else(|| self.wish(), |reason| format!("{} ({reason})", self.wish()))
    }

    pub fn validate(&self, ship: &Ship) -> Result<(), Cause> {
        if self.places().next().is_none() && self.apart.is_none() {
            return Err(Cause::DirectionSaysNothing);
        }
        Limit::PLACES.admit(self.only.len().max(self.never.len()))?;
        if let Some(apart) = &self.apart {
            Quantity::DISTANCE.admit(apart.by)?;
        }
        self.places().try_for_each(|place| place.validate(ship))
    }
}

impl Plan {
    /// Adds those of another plan's directions that this one lacks. Gives how many were added, and those that name a
    /// place that this ship does not have.
    pub fn take_over_directions(&mut self, from: &Self) -> (usize, Vec<Direction>) {
        let new = from.directions.iter().filter(|direction| !self.directions.contains(direction)).cloned();
        let (fitting, others): (Vec<_>, Vec<_>) = new.partition(|direction| direction.validate(&self.ship).is_ok());
        let added = fitting.len();
        Arc::make_mut(&mut self.directions).extend(fitting);
        (added, others)
    }

    /// `new_name` is given each value of a facet in lower case.
    pub(super) fn rename_in_directions(&mut self, facet: Facet, new_name: impl Fn(&str) -> Option<String>) {
        self.reword_directions(|direction| {
            direction.selectors_mut().for_each(|selector| selector.rename(facet, &new_name))
        });
    }

    /// A waiver knows its direction by the wish, and so has to follow.
    pub(super) fn reword_directions(&mut self, reword: impl Fn(&mut Direction)) {
        for direction in Arc::make_mut(&mut self.directions) {
            let old = Some(direction.wish());
            reword(direction);
            for waiver in Arc::make_mut(&mut self.waivers).iter_mut().filter(|waiver| waiver.subject.with == old) {
                waiver.subject.with = Some(direction.wish());
            }
        }
    }
}
