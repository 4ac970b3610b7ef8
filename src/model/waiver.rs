use std::sync::Arc;

use super::{Plan, UnitId};
use crate::geometry::Pose;

/// What a finding is about, in ids, which outlast edits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    /// The rule's key.
    pub rule: &'static str,
    pub deck: Option<String>,
    pub units: Vec<UnitId>,
    pub with: Option<String>,
    pub lot: Option<String>,
    pub port: Option<String>,
}

/// A planner's acceptance of one finding, as it stood.
#[derive(Clone, Debug, PartialEq)]
pub struct Waiver {
    pub subject: Subject,
    /// Where each of the subject's units stood.
    pub poses: Vec<Pose>,
    /// How bad the finding was: its area, or its distance from the limit.
    pub excess: f64,
    /// For a blocked way: the units that were to be shifted. `None` if a file did not say.
    pub blockers: Option<Vec<UnitId>>,
    /// For a blocked way: the ship itself was in the way, so that no shifting would have helped.
    pub no_way: bool,
    pub reason: String,
}

impl Plan {
    /// Whether what a waiver names is still there, and its units have not moved.
    pub fn waiver_stands(&self, waiver: &Waiver) -> bool {
        let Subject { deck, units, lot, port, .. } = &waiver.subject;
        let unmoved = |(&id, pose): (&UnitId, &Pose)| {
            self.unit(id).is_some_and(|placement| {
                placement.unit.pose == *pose
                    && deck.as_ref().is_none_or(|deck| self.ship.decks[placement.deck].id == *deck)
            })
        };
        units.iter().zip(&waiver.poses).all(unmoved)
            && deck.as_ref().is_none_or(|deck| self.ship.deck_index(deck).is_some())
            && lot.as_ref().is_none_or(|lot| self.lot_index(lot).is_some())
            && port.as_ref().is_none_or(|port| self.port_index(port).is_some())
    }

    pub fn drop_lapsed_waivers(&mut self) {
        if !self.waivers.iter().all(|waiver| self.waiver_stands(waiver)) {
            self.waivers = Arc::new(self.waivers.iter().filter(|waiver| self.waiver_stands(waiver)).cloned().collect());
        }
    }
}
