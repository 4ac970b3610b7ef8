//! Copy and paste. What is copied carries its lots, so that it can be pasted into another plan.

use itertools::Itertools;

use super::{Editor, Tool};
use crate::format::Cargo;
use crate::model::{Lot, Plan, Stowed, Unit, unused_id};

impl Editor {
    /// Units from several decks are laid out as they are on the sheet, since they will be pasted on one.
    pub fn copy(&self) -> Option<Cargo> {
        let origin = self.layout.shift(self.selection.units.first()?.deck);
        let lots: Vec<_> = self.selection.units.iter().map(|stowed| stowed.unit.lot).sorted().dedup().collect();
        let copy = |&Stowed { deck, unit }: &Stowed| Unit {
            lot: lots.partition_point(|&lot| lot < unit.lot),
            pose: unit.pose.shifted(self.layout.shift(deck) - origin),
            ..unit
        };
        let units = self.selection.units.iter().map(copy).collect();
        Some(Cargo { lots: lots.iter().map(|&lot| self.plan().lots[lot].clone()).collect(), units })
    }

    /// The units follow the pointer until a click.
    pub fn paste(&mut self, cargo: Cargo) {
        if cargo.units.is_empty() {
            return;
        }
        let (pointer, mut rest) = (self.pointer, self.plan().clone());
        let lots: Vec<_> = cargo.lots.into_iter().map(|lot| adopt_lot(&mut rest, lot)).collect();
        let deck = self.layout.rows()[0];
        let units = rest.number(cargo.units.iter().map(|unit| Stowed::new(deck, lots[unit.lot], unit.pose)));
        if self.told("Paste", rest.validate_since(self.plan())).is_some() {
            self.set_tool(Tool::Select);
            self.hold("Paste", rest, units);
            self.pointer = pointer;
            self.follow_pointer();
        }
    }
}

/// The plan's own lot, if it has one of that id and size; else the lot is added, less any ports that do not fit.
fn adopt_lot(plan: &mut Plan, mut lot: Lot) -> usize {
    let vehicle = |lot: &Lot| (lot.length, lot.width, lot.height, lot.weight, lot.footprint.clone());
    let stem = format!("{}-", lot.id);
    let is_same = |own: &Lot| {
        (own.id == lot.id || own.id.starts_with(&stem) && own.name == lot.name) && vehicle(own) == vehicle(&lot)
    };
    if let Some(index) = plan.lots.iter().position(is_same) {
        return index;
    }
    if plan.lot_index(&lot.id).is_some() {
        lot.id = unused_id(&stem, plan.lots.iter().map(|lot| &lot.id));
    }
    if plan.validate_lot(&lot).is_err() {
        (lot.load, lot.discharge) = (None, None);
    }
    plan.add_lot(lot)
}
