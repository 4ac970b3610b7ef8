//! Changes that touch more than one part of a plan. [`Plan::validate_since`] has the last word on the result.

use std::sync::Arc;

use super::{
    Cause, DeckIndex, Facet, Fault, Lot, LotIndex, PerDeck, PerPort, Placement, Plan, Port, Ship, Unit, UnitId, UnitSet,
};
use crate::geometry::Pose;

impl Plan {
    /// Adds units of a lot, and gives their ids.
    pub fn place(&mut self, deck: DeckIndex, lot: LotIndex, poses: impl IntoIterator<Item = Pose>) -> Vec<UnitId> {
        self.add_copies(poses.into_iter().map(|pose| Placement::new(deck, lot, pose)))
    }

    /// Adds units like the given ones, and gives their ids.
    pub fn add_copies(&mut self, units: impl IntoIterator<Item = Placement>) -> Vec<UnitId> {
        let copies = self.number(units);
        self.insert(copies.iter().copied());
        copies.iter().map(|placement| placement.unit.id).collect()
    }

    /// Units like the given ones, unlocked and with new ids, ready to be inserted.
    pub fn number(&mut self, units: impl IntoIterator<Item = Placement>) -> Vec<Placement> {
        let copy = |Placement { deck, unit }| {
            self.next_id += 1;
            Placement {
                deck,
                unit: Unit { id: UnitId(self.next_id - 1), pose: unit.pose.rounded(), locked: false, ..unit },
            }
        };
        units.into_iter().map(copy).collect()
    }

    pub fn remove(&mut self, ids: &UnitSet) {
        for units in &mut self.stow {
            if units.iter().any(|unit| ids.contains(&unit.id)) {
                Arc::make_mut(units).retain(|unit| !ids.contains(&unit.id));
            }
        }
    }

    /// Gives units that are in the plan a new deck and pose.
    pub fn relocate(&mut self, moved: impl IntoIterator<Item = Placement>) {
        let mut between_decks = Vec::new();
        for Placement { deck, mut unit } in moved {
            unit.pose = unit.pose.rounded();
            match self.stow[deck].binary_search_by_key(&unit.id, |unit| unit.id) {
                Ok(index) if self.stow[deck][index] == unit => {}
                Ok(index) => Arc::make_mut(&mut self.stow[deck])[index] = unit,
                Err(_) => between_decks.push(Placement { deck, unit }),
            }
        }
        if !between_decks.is_empty() {
            self.remove(&between_decks.iter().map(|placement| placement.unit.id).collect());
            self.insert(between_decks);
        }
    }

    /// Adds units as they are. Their ids must be unused.
    pub fn insert(&mut self, units: impl IntoIterator<Item = Placement>) {
        let mut touched = PerDeck::from(vec![false; self.stow.len()]);
        for Placement { deck, unit } in units {
            Arc::make_mut(&mut self.stow[deck]).push(unit);
            touched[deck] = true;
        }
        for (units, _) in self.stow.iter_mut().zip(touched).filter(|(_, touched)| *touched) {
            Arc::make_mut(units).sort_by_key(|unit| unit.id);
        }
    }

    pub fn set_locked(&mut self, ids: &UnitSet, locked: bool) {
        let lock = |Placement { deck, unit }| Placement { deck, unit: Unit { locked, ..unit } };
        let changed: Vec<_> = self.units_in(ids).map(lock).collect();
        self.remove(ids);
        self.insert(changed);
    }

    pub fn add_lot(&mut self, lot: Lot) -> LotIndex {
        Arc::make_mut(&mut self.lots).push_and_get_key(lot)
    }

    /// The index of the lot with this id, which is added if the plan has none.
    pub fn find_or_add_lot(&mut self, lot: &Lot) -> LotIndex {
        self.lot_index(&lot.id).unwrap_or_else(|| self.add_lot(lot.clone()))
    }

    /// Replaces a lot. Its waivers and directions follow a renaming.
    pub fn set_lot(&mut self, index: LotIndex, lot: Lot) {
        let old = &self.lots[index].id;
        for id in Arc::make_mut(&mut self.waivers).iter_mut().filter_map(|waiver| waiver.subject.lot.as_mut()) {
            if id == old {
                id.clone_from(&lot.id);
            }
        }
        let old = old.to_lowercase();
        self.rename_in_directions(Facet::Lot, |id| (id == old).then(|| lot.id.clone()));
        Arc::make_mut(&mut self.lots)[index] = lot;
    }

    pub fn remove_lot(&mut self, lot: LotIndex) -> Result<(), Fault> {
        if let placed @ 1.. = self.placed()[lot] {
            return Err(Cause::LotPlaced(placed).at(format_args!("lot {}", self.lots[lot].id)));
        }
        Arc::make_mut(&mut self.lots).remove(lot);
        for unit in self.stow.iter_mut().flat_map(Arc::make_mut).filter(|unit| unit.lot > lot) {
            unit.lot.0 -= 1;
        }
        Ok(())
    }

    /// Sets the rotation. Each port comes with the id that it had, if it is not new, so that all that names it follows a
    /// renaming. The ship starts with the same stores, whichever port comes first.
    pub fn set_ports(&mut self, ports: Vec<(Option<String>, Port)>) -> Result<(), Fault> {
        for lot in Arc::make_mut(&mut self.lots) {
            for id in [&mut lot.load, &mut lot.discharge].into_iter().flatten() {
                let kept = ports.iter().find(|(old, _)| old.as_ref() == Some(id));
                let in_use = || Cause::PortInUse(lot.id.clone()).at(format_args!("port {id}"));
                *id = kept.ok_or_else(in_use)?.1.id.clone();
            }
        }
        for id in Arc::make_mut(&mut self.waivers).iter_mut().filter_map(|waiver| waiver.subject.port.as_mut()) {
            if let Some((_, port)) = ports.iter().find(|(old, _)| old.as_ref() == Some(id)) {
                id.clone_from(&port.id);
            }
        }
        let new_name = |id: &str| {
            let kept = ports.iter().find(|(old, _)| old.as_ref().is_some_and(|old| old.to_lowercase() == id));
            kept.map(|(_, port)| port.id.clone())
        };
        self.rename_in_directions(Facet::Load, new_name);
        self.rename_in_directions(Facet::Discharge, new_name);
        if let Some(left) = self.sailed.map(|port| &self.ports[port].id) {
            let kept = ports.iter().position(|(old, _)| old.as_ref() == Some(left));
            self.sailed = Some(kept.ok_or_else(|| Cause::PortSailed.at(format_args!("port {left}")))?.into());
        }
        let mut ports: PerPort<_> = ports.into_iter().map(|(_, port)| port).collect();
        if let Some((first, was_first)) = ports.first_mut().zip(self.ports.first()) {
            first.stores = first.stores.or(was_first.stores);
            first.free_surface = first.free_surface.or(was_first.free_surface);
        }
        self.ports = Arc::new(ports);
        Ok(())
    }

    /// Changes the ship. Units stay on the deck with the same id.
    pub fn set_ship(&mut self, ship: Ship) -> Result<(), Fault> {
        let mut stow = ship.per_deck(Arc::default());
        for (deck, units) in self.ship.decks.iter().zip(&self.stow).filter(|(_, units)| !units.is_empty()) {
            let loaded = || Cause::Loaded(units.len()).at(format_args!("deck {}", deck.id));
            stow[ship.deck_index(&deck.id).ok_or_else(loaded)?] = units.clone();
        }
        (self.ship, self.stow) = (Arc::new(ship), stow);
        Ok(())
    }

    /// As [`Self::set_ship`] for a ship from elsewhere, whose panels are first set as this plan has them.
    pub fn bring_in_ship(&mut self, mut ship: Ship) -> Result<(), Fault> {
        for deck in &mut ship.decks {
            let Some(old_deck) = self.ship.decks.iter().find(|old| old.id == deck.id) else { continue };
            for panel in &mut deck.panels {
                let old = old_deck.panels.iter().find(|old| old.id == panel.id);
                let kept = old.and_then(|old| panel.positions.iter().position(|new| new.id == old.position().id));
                panel.setting = kept.unwrap_or(panel.setting);
            }
        }
        self.set_ship(ship)
    }

    pub fn rename_deck(&mut self, deck: DeckIndex, id: String) {
        let ship = Arc::make_mut(&mut self.ship);
        let old = std::mem::replace(&mut ship.decks[deck].id, id.clone());
        let ends = ship.ramps.iter_mut().flat_map(|ramp| ramp.ends_mut()).map(|end| &mut end.deck);
        let waived = Arc::make_mut(&mut self.waivers).iter_mut().filter_map(|waiver| waiver.subject.deck.as_mut());
        let rename = |named: &mut String| {
            if *named == old {
                named.clone_from(&id)
            }
        };
        ends.chain(waived).for_each(rename);
        self.reword_directions(|own| {
            own.only.iter_mut().chain(&mut own.never).for_each(|place| rename(&mut place.deck))
        });
    }
}
