//! Dangerous goods and directions, as tables.

use super::table::row;
use super::{Cell, Table};
use crate::check::Inspection;
use crate::model::{Leg, PerLot, Placement, Plan};

/// A row for each unit, since the ship must know where each one is.
pub fn dangerous_goods(inspection: &Inspection, leg: Option<Leg>) -> Table {
    let plan = inspection.plan();
    let is_listed: PerLot<_> =
        plan.lots.iter().map(|lot| lot.dangerous_goods().is_some() && plan.legs(lot).show_on(leg)).collect();
    let rows = plan.units().filter(|placement| is_listed[placement.unit.lot]).map(|Placement { deck, unit }| {
        let lot = &plan.lots[unit.lot];
        row![
            Cell::Code(unit.id.0 as i64),
            lot.full_title(),
            lot.route(),
            lot.imdg.as_ref(),
            lot.un.as_ref(),
            &plan.ship.decks[deck].id,
            plan.ship.station(unit.pose.at.x),
            lot.remarks.as_ref()
        ]
    });
    let table =
        Table::new("Dangerous goods", ["Unit", "Lot", "Ports", "Class", "UN", "Deck", "Place", "Remarks"], rows);
    if table.rows.is_empty() { table } else { table.with_note("Their segregation is not judged.") }
}

pub(super) fn directions(plan: &Plan) -> Table {
    let rows = plan
        .directions
        .iter()
        .zip(1_usize..)
        .map(|(direction, number)| row![number, direction.wish(), direction.reason.as_ref()]);
    Table::new("Directions", ["No.", "Direction", "Reason"], rows)
}
