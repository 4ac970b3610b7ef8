//! What makes a plan valid. The reader and the editor both ask here, so no edit leaves a file that will not open.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::Arc;

use super::{
    Cause, ClearanceOverrides, Deck, Fault, Limit, Limits, Lot, Named, Plan, Quantity, Ship, Stability, Unit, UnitId,
};
use crate::geometry::{Bounds, Point, Side, point};

pub(super) type Checked = Result<(), Fault>;

pub(super) fn figure(
    place: impl Display,
    field: impl Display,
    quantity: Quantity,
    value: impl Into<Option<f64>>,
) -> Checked {
    match value.into().map(|value| quantity.admit(value)) {
        Some(Err(cause)) => Err(cause.at(format_args!("{place}, {field}"))),
        _ => Ok(()),
    }
}

pub(super) fn unique<'a>(kind: impl Display, ids: impl IntoIterator<Item = &'a String>) -> Checked {
    let mut seen = HashSet::new();
    for (index, id) in ids.into_iter().enumerate() {
        if id.trim().is_empty() {
            return Err(Cause::EmptyId.at(format_args!("{kind} number {}", index + 1)));
        }
        if !seen.insert(id) {
            return Err(Cause::DuplicateId.at(format_args!("{kind} {id}")));
        }
    }
    Ok(())
}

fn limits(place: impl Display + Copy, limits: &Limits) -> Checked {
    figure(place, "clear_height", Quantity::CLEAR_SIZE, limits.clear_height)?;
    figure(place, "max_load", Quantity::DECK_LOAD, limits.max_load)?;
    figure(place, "max_axle_load", Quantity::AXLE_LOAD, limits.max_axle_load)
}

fn clearances(place: impl Display + Copy, clearances: ClearanceOverrides) -> Checked {
    for (part, gaps) in [("cargo", clearances.cargo), ("structure", clearances.structure)] {
        for side in Side::ALL {
            figure(place, format_args!("{part}.{}", side.name()), Quantity::GAP, gaps.map(|gaps| gaps.on(side)))?;
        }
    }
    figure(place, "overhead", Quantity::GAP, clearances.overhead)
}

fn deck(deck: &Deck) -> Checked {
    let place = format_args!("deck {}", deck.id);
    figure(place, "floor", Quantity::FLOOR, deck.floor)?;
    limits(place, &deck.limits)?;
    unique(format_args!("{place}, obstacle"), deck.obstacles.iter().map(|obstacle| &obstacle.id))?;
    unique(format_args!("{place}, zone"), deck.zones.iter().map(|zone| &zone.id))?;
    unique(format_args!("{place}, panel"), deck.panels.iter().map(|panel| &panel.id))?;
    for zone in &deck.zones {
        limits(format_args!("{place}, zone {}", zone.id), &zone.limits)?;
    }
    for panel in &deck.panels {
        let place = format_args!("{place}, panel {}", panel.id);
        figure(place, "depth", Quantity::GAP, panel.depth)?;
        unique(format_args!("{place}, position"), panel.positions.iter().map(|position| &position.id))?;
        for position in &panel.positions {
            figure(place, format_args!("position {}, lift", position.id), Quantity::CLEAR_SIZE, position.lift)?;
        }
    }
    // Holes that are together smaller than the outline cannot cover it, which spares nearly every deck the clip.
    let hole_area: f64 = deck.holes.iter().map(|hole| hole.area()).sum();
    if hole_area >= deck.outline.area() * 0.99 && deck.plating().is_empty() {
        return Err(Cause::NothingLeft.at(place));
    }
    Ok(())
}

impl Ship {
    pub fn validate(&self) -> Checked {
        if self.decks.is_empty() {
            return Err(Cause::NoDecks.at("ship, decks"));
        }
        Limit::DECKS.admit(self.decks.len()).map_err(|cause| cause.at("ship, decks"))?;
        unique("deck", self.decks.iter().map(|deck| &deck.id))?;
        self.decks.iter().try_for_each(deck)?;
        if self.decks.iter().any(|deck| !deck.panels.is_empty()) {
            if let Some(deck) = self.decks.iter().find(|deck| deck.floor.is_none()) {
                return Err(Cause::FloorNeeded.at(format_args!("deck {}, floor", deck.id)));
            }
            self.admit_panel_settings()?;
        }

        unique("ramp", self.ramps.iter().map(|ramp| &ramp.id))?;
        for ramp in &self.ramps {
            let place = format_args!("ramp {}", ramp.id);
            if let Some(end) = ramp.ends().find(|end| self.deck_index(&end.deck).is_none()) {
                return Err(Cause::Unknown { kind: Named::Deck, id: end.deck.clone() }.at(place));
            }
            if ramp.to.as_ref().is_some_and(|to| to.deck == ramp.from.deck) {
                return Err(Cause::RampToItself.at(place));
            }
            if let Some(end) = ramp.ends().find(|end| end.mouth.is_some_and(|mouth| !end.has_side(mouth))) {
                return Err(Cause::MouthOffLanding.at(format_args!("{place}, on deck {}", end.deck)));
            }
            figure(place, "max_weight", Quantity::WEIGHT, ramp.max_weight)?;
            figure(place, "clear_height", Quantity::CLEAR_SIZE, ramp.clear_height)?;
            figure(place, "width", Quantity::CLEAR_SIZE, ramp.width)?;
        }

        unique("hold", self.holds.iter().map(|hold| &hold.id))?;
        for hold in &self.holds {
            let place = format_args!("hold {}", hold.id);
            figure(place, "from", Quantity::COORDINATE, hold.from)?;
            figure(place, "to", Quantity::COORDINATE, hold.to)?;
            if hold.to <= hold.from {
                return Err(Cause::HoldBackwards.at(place));
            }
        }
        self.stability.iter().try_for_each(Stability::validate)?;
        figure("frames", "origin", Quantity::COORDINATE, self.frames.map(|frames| frames.origin))?;
        figure("frames", "spacing", Quantity::FRAME_SPACING, self.frames.map(|frames| frames.spacing))
    }
}

impl Plan {
    pub fn validate(&self) -> Checked {
        self.validate_since(&Self::new(Ship::default()))
    }

    /// Looks only at the parts that are not shared with a plan known to be valid.
    pub fn validate_since(&self, valid: &Self) -> Checked {
        if !Arc::ptr_eq(&self.ship, &valid.ship) {
            self.ship.validate()?;
        }
        if !self.shares_cargo_with(valid) {
            Limit::PORTS.admit(self.ports.len()).map_err(|cause| cause.at("ports"))?;
            Limit::LOTS.admit(self.lots.len()).map_err(|cause| cause.at("lots"))?;
            unique("port", self.ports.iter().map(|port| &port.id))?;
            for port in self.ports.iter() {
                port.stores.iter().try_for_each(|stores| stores.validate(format_args!("port {}, stores", port.id)))?;
                figure(format_args!("port {}", port.id), "free_surface", Quantity::FREE_SURFACE, port.free_surface)?;
            }
            clearances("clearances", self.clearances.into())?;
            if let Some(heavy) = self.heavy_gaps {
                figure("clearances, heavy", "over", Quantity::WEIGHT, heavy.over)?;
                clearances("clearances, heavy", ClearanceOverrides { cargo: Some(heavy.cargo), ..Default::default() })?;
            }
            unique("lot", self.lots.iter().map(|lot| &lot.id))?;
            self.lots.iter().try_for_each(|lot| self.validate_lot(lot))?;
        }
        Limit::DIRECTIONS.admit(self.directions.len()).map_err(|cause| cause.at("directions"))?;
        if !Arc::ptr_eq(&self.ship, &valid.ship) || !Arc::ptr_eq(&self.directions, &valid.directions) {
            for (direction, number) in self.directions.iter().zip(1..) {
                direction.validate(&self.ship).map_err(|cause| cause.at(format_args!("direction number {number}")))?;
            }
        }
        Limit::UNITS.admit(self.unit_count()).map_err(|cause| cause.at("stow"))?;
        for (deck, units) in self.stow.iter_enumerated() {
            if !valid.stow.get(deck).is_some_and(|known| Arc::ptr_eq(known, units)) {
                units.iter().try_for_each(Unit::validate)?;
            }
        }
        for (index, waiver) in self.waivers.iter().enumerate() {
            let place = format_args!("waiver number {}", index + 1);
            figure(place, "excess", Quantity::EXCESS, waiver.excess)?;
            if waiver.reason.trim().is_empty() {
                return Err(Cause::NoReason.at(place));
            }
        }
        Ok(())
    }

    pub fn validate_lot(&self, lot: &Lot) -> Checked {
        let place = format_args!("lot {}", lot.id);
        figure(place, "length", Quantity::VEHICLE_SIZE, lot.length)?;
        figure(place, "width", Quantity::VEHICLE_SIZE, lot.width)?;
        figure(place, "height", Quantity::VEHICLE_SIZE, lot.height)?;
        figure(place, "weight", Quantity::WEIGHT, lot.weight)?;
        figure(place, "axle_load", Quantity::AXLE_LOAD, lot.axle_load)?;
        figure(place, "turning_radius", Quantity::TURNING_RADIUS, lot.turning_radius)?;
        figure(place, "vcg", Quantity::CLEAR_SIZE, lot.vcg)?;
        clearances(format_args!("{place}, clearances"), lot.clearances)?;

        let room = Bounds::centred(Point::ZERO, point(lot.length, lot.width)).grown(0.001);
        if lot.footprint.as_ref().is_some_and(|footprint| !room.encloses(footprint.bounds())) {
            return Err(Cause::FootprintTooLarge.at(format_args!("{place}, footprint")));
        }
        for (field, port) in [("load", &lot.load), ("discharge", &lot.discharge)] {
            if let Some(id) = port.as_ref().filter(|id| self.port_index(id).is_none()) {
                return Err(Cause::Unknown { kind: Named::Port, id: id.clone() }.at(format_args!("{place}, {field}")));
            }
        }
        match (&lot.load, &lot.discharge, self.legs(lot)) {
            (Some(load), Some(discharge), legs) if legs.first > legs.last => {
                let cause = Cause::PortOrder { load: load.clone(), discharge: discharge.clone() };
                Err(cause.at(format_args!("{place}, discharge")))
            }
            _ => Ok(()),
        }
    }
}

impl Unit {
    pub fn validate(&self) -> Checked {
        let place = format_args!("unit {}", self.id);
        if self.id > UnitId::MAX {
            return Err(Cause::IdTooLarge.at(place));
        }
        figure(place, "x", Quantity::COORDINATE, self.pose.at.x)?;
        figure(place, "y", Quantity::COORDINATE, self.pose.at.y)?;
        figure(place, "heading", Quantity::HEADING, self.pose.heading)
    }
}
