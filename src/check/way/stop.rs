//! Why a unit has no way.

use super::gate::RampLimit;
use crate::check::{Rule, name_some};
use crate::geometry::Point;
use crate::model::{DeckIndex, Plan, UnitId};
use crate::wording::rounded;

#[derive(Clone, Debug, PartialEq)]
pub struct Blockage {
    pub stop: Stop,
    /// Shifting these clears the way. None where only the ship itself is in the way.
    pub blockers: Vec<UnitId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// Units that stay aboard.
    Cargo,
    /// By its place in the ship's list.
    Ramp {
        ramp: usize,
        limit: RampLimit,
    },
    /// Ground that a rule closes to it, such as a low or weak place, whose limit it misses `by` so much.
    Ground {
        deck: DeckIndex,
        at: Point,
        rule: Rule,
        by: Option<f64>,
    },
    /// It gets this far and no further.
    Corner {
        deck: DeckIndex,
        at: Point,
    },
    /// It cannot be got into this ramp's mouth, or out of it.
    Mouth {
        deck: DeckIndex,
        ramp: usize,
    },
    /// It, or its tractor, is in the ship's structure where it stands.
    InPlace {
        is_towed: bool,
    },
    NoRamp,
    /// Too many are blocked to look into each.
    NotLookedInto,
}

impl Blockage {
    /// "shift 4 and 5", or "ramp Stern is too low".
    pub fn describe(&self, plan: &Plan) -> String {
        let cause = (self.stop != Stop::Cargo || self.blockers.is_empty()).then(|| self.stop.describe(plan));
        let shift = (!self.blockers.is_empty()).then(|| format!("shift {}", name_some(&self.blockers)));
        cause.into_iter().chain(shift).collect::<Vec<_>>().join("; ")
    }
}

impl Stop {
    /// Whether no shifting of cargo would help.
    pub fn is_the_ship(self) -> bool {
        !matches!(self, Self::Cargo | Self::NotLookedInto)
    }

    pub fn describe(self, plan: &Plan) -> String {
        let deck_id = |deck: DeckIndex| &plan.ship.decks[deck].id;
        let ramp_id = |ramp: usize| &plan.ship.ramps[ramp].id;
        let near = |at: Point| format!("near x {:.1}, y {:.1}", rounded(at.x, 1), rounded(at.y, 1));
        match self {
            Self::Cargo => "cargo that stays aboard is in the way".into(),
            Self::Ramp { ramp, limit: RampLimit::Width } => format!("ramp {} is too narrow", ramp_id(ramp)),
            Self::Ramp { ramp, limit: RampLimit::Height } => format!("ramp {} is too low", ramp_id(ramp)),
            Self::Ramp { ramp, limit: RampLimit::Weight } => format!("ramp {} is too weak", ramp_id(ramp)),
            Self::Ground { deck, at, rule, by } => format!("{} {}", rule.refusal(deck_id(deck), by), near(at)),
            Self::Corner { deck, at } => format!("no room to turn or pass on deck {} {}", deck_id(deck), near(at)),
            Self::Mouth { deck, ramp } => {
                format!("no room at the mouth of ramp {} on deck {}", ramp_id(ramp), deck_id(deck))
            }
            Self::InPlace { is_towed: true } => "it or its tractor is in the ship's structure".into(),
            Self::InPlace { is_towed: false } => "it stands in the ship's structure".into(),
            Self::NoRamp => "no ramp leads from its deck to the quay".into(),
            Self::NotLookedInto => "no way was found".into(),
        }
    }
}
