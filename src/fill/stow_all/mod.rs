//! Stows a whole voyage.
//!
//! Cargo that few places can take goes first, and among the rest what stays aboard longest. Each block goes to the
//! end of its deck that is furthest from the ramp, only where it has a way to the quay, and that way is then kept
//! open against whatever stays aboard through its ports. So the lanes end up holding what is last in and first out.

mod block;
mod consignment;
mod headroom;
mod search;
mod stower;

use itertools::Itertools;

use super::NoRoom;
use crate::check::Inspection;
use crate::model::{DeckIndex, LotIndex, Plan};
use crate::progress::{Cancelled, Progress};
use crate::wording::counted;
pub use consignment::bearing_areas;
use search::{Attempt, Outcome};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StowOptions {
    /// Empty for all.
    pub decks: Vec<DeckIndex>,
    /// Empty for all that are booked. A lot that is named and has no count gets as many as fit.
    pub lots: Vec<LotIndex>,
    pub crosswise: bool,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LeftBehind {
    pub lot: LotIndex,
    /// 0 for a lot with no count, of which not one fitted.
    pub units: usize,
    pub why: NoRoom,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stowage {
    pub plan: Plan,
    pub placed: usize,
    pub panels_stowed: usize,
    pub left: Vec<LeftBehind>,
}

impl LeftBehind {
    pub fn describe(&self, plan: &Plan) -> String {
        let units = if self.units == 0 { "none".into() } else { format!("{} left, not", counted(self.units, "unit")) };
        format!("{}: {units} placed: {}", plan.lots[self.lot].full_title(), self.why)
    }
}

impl Stowage {
    pub fn units_left(&self) -> usize {
        self.left.iter().map(|left| left.units).sum()
    }

    /// "Placed 3,736 units and stowed 14 panels; 20 units did not fit."
    pub fn summary(&self) -> String {
        let panels = (self.panels_stowed > 0).then(|| format!(" and stowed {}", counted(self.panels_stowed, "panel")));
        let left = (self.units_left() > 0).then(|| format!("; {} did not fit", counted(self.units_left(), "unit")));
        format!("Placed {}{}{}.", counted(self.placed, "unit"), panels.unwrap_or_default(), left.unwrap_or_default())
    }
}

/// Places the booked units that are not yet placed, and moves none that are. It adds no finding.
pub fn stow_all(inspection: &Inspection, options: &StowOptions, progress: &Progress) -> Result<Stowage, Cancelled> {
    let Outcome { plan: found, left } = search::best_outcome(inspection, options, progress)?;
    let before = inspection.plan();
    // Numbered afresh, so that the attempts leave no gaps in the ids.
    let new = found
        .units()
        .filter(|placement| placement.unit.id.0 >= before.next_id)
        .sorted_by_key(|placement| placement.unit.id);
    let mut plan = Plan { ship: found.ship.clone(), ..before.clone() };
    plan.add_copies(new);
    let stowed = |plan: &Plan| {
        plan.ship.decks.iter().flat_map(|deck| &deck.panels).filter(|panel| panel.position().stowed).count()
    };
    let (placed, panels_stowed) = (plan.unit_count() - before.unit_count(), stowed(&plan) - stowed(before));
    Ok(Stowage { plan, placed, panels_stowed, left })
}
