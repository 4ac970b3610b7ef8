//! Stows a whole voyage.
//!
//! Cargo that few places can take goes first, and among the rest what stays aboard longest. Each block goes to the
//! end of its deck that is furthest from the ramp, only where it has a way to the quay, and that way is then kept
//! open against whatever stays aboard through its ports. So the lanes end up holding what is last in and first out.

mod block;
mod consignment;
mod headroom;
mod stower;

use std::sync::Arc;

use rayon::prelude::*;

use super::NoRoom;
use crate::check::Inspection;
use crate::check::route::Roads;
use crate::model::Plan;
use crate::progress::{Cancelled, Progress};
use crate::wording::counted;
pub use consignment::bearing_areas;
use stower::Stower;

/// A small load gets more tries than a large one, in about the same time.
const UNITS_OF_RETRIES: usize = 14_000;
const MOST_ROUNDS: usize = 6;

/// One order to try the cargo in. The first is the plain one.
#[derive(Default)]
struct Attempt {
    number: u64,
    /// Each time that a lot is named here it goes earlier.
    misses: Vec<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StowOptions {
    /// Empty for all.
    pub decks: Vec<usize>,
    /// Empty for all that are booked. A lot that is named and has no count gets as many as fit.
    pub lots: Vec<usize>,
    pub crosswise: bool,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LeftBehind {
    pub lot: usize,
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
    fn area_left(&self, inspection: &Inspection) -> f64 {
        self.left.iter().map(|left| left.units as f64 * inspection.vehicles()[left.lot].slot_area).sum()
    }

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
    let roads = Arc::new(Roads::default());
    let run = |attempt: &Attempt| Stower::new(inspection, roads.clone(), options, attempt, progress)?.run();
    let mut best = run(&Attempt::default())?;
    let mut misses = Vec::new();
    // A count of rounds, and not a time, so that the same seed gives the same plan on any machine.
    let rounds = (UNITS_OF_RETRIES / best.placed.max(1)).clamp(1, MOST_ROUNDS);
    for round in 0..rounds {
        progress.report(4 * rounds + round, 5 * rounds)?;
        // Another order often fits what was just missed, but it cannot find room for a shipload more.
        let could_fit = |left: &LeftBehind| left.units > 0 && matches!(left.why, NoRoom::Full | NoRoom::Unreachable);
        if !best.left.iter().any(could_fit) || best.units_left() * 6 > best.placed {
            break;
        }
        misses.extend(best.left.iter().map(|left| left.lot));
        let attempts = [1, 2].map(|number| Attempt {
            number: 2 * round as u64 + number,
            misses: if number == 1 { misses.clone() } else { Vec::new() },
        });
        for other in attempts.par_iter().map(run).collect::<Result<Vec<_>, _>>()? {
            best = if other.area_left(inspection) < best.area_left(inspection) { other } else { best };
        }
    }
    Ok(best)
}
