//! The gaps that a plan was checked with.

use itertools::Itertools;

use super::table::row;
use super::{Cell, Table};
use crate::geometry::{Gaps, Side};
use crate::model::{ClearanceOverrides, Plan};

/// The room that the plan, or one lot, keeps from one kind of thing.
pub(super) struct GapsUsed {
    whose: String,
    to: &'static str,
    sides: Option<Gaps>,
    above: Option<f64>,
}

impl GapsUsed {
    /// "Plan to cargo: front 0.300 m, ..".
    pub fn sentence(&self) -> String {
        let sides = self.sides.iter().flat_map(|gaps| Side::ALL.map(|side| (side.name(), gaps.on(side))));
        let all = sides.chain(self.above.map(|gap| ("above", gap)));
        format!("{} to {}: {}", self.whose, self.to, all.map(|(side, gap)| format!("{side} {gap:.3} m")).join(", "))
    }
}

pub(super) fn used(plan: &Plan) -> Vec<GapsUsed> {
    let mut all = Vec::new();
    let mut add = |whose: String, own: ClearanceOverrides| {
        for (to, sides, above) in
            [("cargo", own.cargo, None), ("structure", own.structure, None), ("deckhead", None, own.overhead)]
        {
            if sides.is_some() || above.is_some() {
                all.push(GapsUsed { whose: whose.clone(), to, sides, above });
            }
        }
    };
    add("Plan".into(), plan.clearances.into());
    if let Some(heavy) = plan.heavy_gaps {
        add(
            format!("Units over {} t", heavy.over),
            ClearanceOverrides { cargo: Some(heavy.cargo), ..Default::default() },
        );
    }
    for lot in plan.lots.iter() {
        add(format!("Lot {}", lot.id), lot.clearances);
    }
    all
}

pub(super) fn table(plan: &Plan) -> Table {
    let rows = used(plan).into_iter().map(|GapsUsed { whose, to, sides, above }| {
        let sides = Side::ALL.map(|side| Cell::number(sides.map(|gaps| gaps.on(side)), 3));
        [row![whose, to], sides.to_vec(), row![Cell::number(above, 3)]].concat()
    });
    Table::new("Gaps used", ["For", "To", "Front (m)", "Rear (m)", "Left (m)", "Right (m)", "Above (m)"], rows)
        .with_note("An intrusion up to 2 mm deep is no finding.")
}
