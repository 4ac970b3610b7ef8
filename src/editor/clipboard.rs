//! Copy and paste. What is copied carries its lots, so that it can be pasted into another plan.

use itertools::Itertools;

use super::{Editor, Tool};
use crate::format::{Cargo, Copied};
use crate::model::{Lot, LotIndex, PerLot, Placement, Plan, Unit, unused_id};

impl Editor {
    pub fn copy(&self) -> Option<Cargo> {
        self.cargo_of(&self.selection.units)
    }

    /// Locked units stay aboard, and are not copied either.
    pub fn cut(&mut self) -> Option<Cargo> {
        let units = self.movable()?;
        self.cargo_of(&units).inspect(|_| self.return_to_quay())
    }

    fn cargo_of(&self, units: &[Placement]) -> Option<Cargo> {
        let top = units.iter().map(|placement| self.layout.row_of(placement.deck)).min()?;
        let lots: Vec<_> = units.iter().map(|placement| placement.unit.lot).sorted().dedup().collect();
        let copy = |&Placement { deck, unit }: &Placement| Copied {
            level: self.layout.row_of(deck) - top,
            unit: Unit { lot: LotIndex(lots.partition_point(|&lot| lot < unit.lot)), ..unit },
        };
        let units = units.iter().map(copy).collect();
        Some(Cargo { lots: lots.iter().map(|&lot| self.plan().lots[lot].clone()).collect(), units })
    }

    /// The units follow the pointer until a click. Those from several decks stay as many decks apart.
    pub fn paste(&mut self, cargo: Cargo) {
        let rows = self.layout.rows().to_vec();
        match cargo.units.iter().map(|copied| copied.level).max() {
            None => return,
            Some(lowest) if lowest >= rows.len() => {
                return self.refuse("These units span more decks than the ship has.");
            }
            Some(_) => {}
        }
        let (pointer, mut rest) = (self.pointer, self.plan().clone());
        let lots: PerLot<_> = cargo.lots.iter().map(|lot| adopt_lot(&mut rest, lot.clone())).collect();
        let loses_ports =
            |(copied, &own): (&Lot, &LotIndex)| rest.lots[own].route().is_empty() && !copied.route().is_empty();
        if cargo.lots.iter().zip(&lots).any(loses_ports) {
            self.refuse(
                "The ports of these units are not on this voyage, so they come without. Edit the lot to set them.",
            );
        }
        let units = cargo.units.iter().sorted_by_key(|copied| copied.level);
        let units =
            rest.number(units.map(|&Copied { level, unit }| Placement::new(rows[level], lots[unit.lot], unit.pose)));
        if self.told("Paste", rest.validate_since(self.plan())).is_some() {
            self.set_tool(Tool::Select);
            self.hold("Paste", rest, units);
            self.pointer = pointer;
            self.follow_pointer();
        }
    }
}

/// The plan's own lot, if it has one of that id and size; else the lot is added, less any ports that do not fit.
fn adopt_lot(plan: &mut Plan, mut lot: Lot) -> LotIndex {
    let figures = |lot: &Lot| (lot.length, lot.width, lot.height, lot.weight, lot.footprint.clone());
    let stem = format!("{}-", lot.id);
    let is_same = |own: &Lot| {
        (own.id == lot.id || own.id.starts_with(&stem) && own.name == lot.name) && figures(own) == figures(&lot)
    };
    if let Some(index) = plan.lots.position(is_same) {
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
