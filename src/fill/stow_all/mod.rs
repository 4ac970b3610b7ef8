//! Stows a whole voyage.
//!
//! High and heavy cargo goes first, block by block, under panels that are then lowered as far as it allows. The cars
//! are allotted to the ends of decks by a search on one score, and packed in lanes. What is left over is fitted in
//! singly, and the ways of the `blocked` rule have the last word. On a trailer ship, heavy cargo is allotted as cars are.

mod aim;
mod aisles;
mod allot;
mod cars;
mod consignment;
mod directed;
mod ground;
mod heavy;
mod hold;
mod job;
mod pack;
mod panels;
mod stable;
mod stower;
mod sweep_up;
mod upright;

pub use aim::Aim;
pub use directed::without_strays;
pub use job::stow_all;

use super::NoRoom;
use crate::model::{LotIndex, Place, Plan};
use crate::wording::{counted, thousands};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StowOptions {
    /// Empty for the whole ship. If some are named, no panel is moved.
    pub places: Vec<Place>,
    /// Empty for all that are booked. A lot that is named and has no count gets as many as fit.
    pub lots: Vec<LotIndex>,
    pub crosswise: bool,
    pub aim: Aim,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LeftBehind {
    pub lot: LotIndex,
    /// 0 for a lot with no count, of which not one fitted.
    pub units: usize,
    pub why: NoRoom,
    /// Those of them that had a place before a revision took them up.
    pub lost_places: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stowage {
    pub plan: Plan,
    pub placed: usize,
    /// To another position than they had.
    pub panels_set: usize,
    /// By a revision: units that are no longer aboard, and those that have another place.
    pub taken_off: usize,
    pub moved: usize,
    pub left: Vec<LeftBehind>,
}

impl LeftBehind {
    pub fn describe(&self, plan: &Plan) -> String {
        let units = if self.units == 0 { "none".into() } else { format!("{} left, not", counted(self.units, "unit")) };
        let lost = (self.lost_places > 0)
            .then(|| format!(". {} had a place, and had to leave it", thousands(self.lost_places)));
        format!(
            "{}: {units} placed: {}{}",
            plan.lots[self.lot].full_title(),
            self.why.describe(plan),
            lost.unwrap_or_default()
        )
    }
}

impl Stowage {
    pub fn units_left(&self) -> usize {
        self.left.iter().map(|left| left.units).sum()
    }

    /// "Placed 3,736 units; set 14 panels; 20 units did not fit."
    pub fn summary(&self) -> String {
        let panels = (self.panels_set > 0).then(|| format!("; set {}", counted(self.panels_set, "panel")));
        let left = (self.units_left() > 0).then(|| format!("; {} did not fit", counted(self.units_left(), "unit")));
        let changes = [("took off", self.taken_off), ("moved", self.moved)].into_iter().filter(|&(_, units)| units > 0);
        let changes: String = changes.map(|(verb, units)| format!(", {verb} {}", thousands(units))).collect();
        format!(
            "Placed {}{changes}{}{}.",
            counted(self.placed, "unit"),
            panels.unwrap_or_default(),
            left.unwrap_or_default()
        )
    }
}
