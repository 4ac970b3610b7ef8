use std::sync::Arc;

use super::{Plan, UnitId};
use crate::geometry::Pose;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rule {
    Overlap,
    Boundary,
    Obstacle,
    Clearance,
    KeepClear,
    Height,
    DeckLoad,
    AxleLoad,
    Overbooked,
    Blocked,
}

impl Rule {
    /// In the order of the variants: the rule, its name in files and output, and its name for people.
    const NAMES: [(Self, &'static str, &'static str); 10] = [
        (Self::Overlap, "overlap", "Overlap"),
        (Self::Boundary, "boundary", "Boundary"),
        (Self::Obstacle, "obstacle", "Obstacle"),
        (Self::Clearance, "clearance", "Clearance"),
        (Self::KeepClear, "keep_clear", "Keep clear"),
        (Self::Height, "height", "Height"),
        (Self::DeckLoad, "deck_load", "Deck load"),
        (Self::AxleLoad, "axle_load", "Axle load"),
        (Self::Overbooked, "overbooked", "Overbooked"),
        (Self::Blocked, "blocked", "Blocked"),
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::NAMES.into_iter().map(|(rule, ..)| rule)
    }

    pub fn key(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn title(self) -> &'static str {
        Self::NAMES[self as usize].2
    }
}

/// What a finding is about, in ids, which outlast edits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    pub rule: Rule,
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
    pub reason: String,
}

impl Plan {
    /// Whether what a waiver names is still there, and its units have not moved.
    pub fn waiver_stands(&self, waiver: &Waiver) -> bool {
        let Subject { deck, units, lot, port, .. } = &waiver.subject;
        let unmoved = |(&id, pose): (&UnitId, &Pose)| {
            self.unit(id).is_some_and(|stowed| {
                stowed.unit.pose == *pose && deck.as_ref().is_none_or(|deck| self.ship.decks[stowed.deck].id == *deck)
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
