//! Keeps the ship able to stand up, on little ballast.

use std::collections::HashMap;

use super::consignment::Consignment;
use super::stower::Stower;
use crate::check::{Afloat, Estimate, Inspection, Tally, departures};
use crate::model::{Leg, LotIndex, PerLeg, PortIndex, UnitId, UnitSet};

/// In t·m: kept in hand, since the cars that are fitted in afterwards may stand anywhere.
const MARGIN: f64 = 500.0;

/// What the height of the cargo that is being allotted costs on one leg.
#[derive(Clone, Default)]
pub(super) struct BallastCurve {
    /// Moments of that cargo about the keel, rising, each with the ballast that allows it.
    steps: Vec<(f64, f64)>,
}

impl BallastCurve {
    /// With all of `cargo` aboard as well. They are empty for a ship with no tables.
    pub fn by_leg(inspection: &Inspection, cargo: &[Consignment]) -> PerLeg<Self> {
        let of_leg = |leg: Leg| {
            let (afloat, given) = (Afloat::leaving(inspection.plan(), leg.origin()?)?, inspection.aboard(leg));
            let aboard = cargo.iter().filter(|own| own.legs().includes(leg));
            let tonnes: f64 = aboard.map(|own| own.tonnes * own.units.len() as f64).sum();
            let mut steps: Vec<(f64, f64)> = Vec::new();
            for (ballast, allowed) in afloat.allowances(given.tonnes + tonnes).step_by(5) {
                let allowed = allowed - given.moment.z - MARGIN;
                if steps.last().is_none_or(|&(last, _)| allowed > last) {
                    steps.push((allowed, ballast));
                }
            }
            Some(Self { steps })
        };
        inspection.plan().all_legs().iter().map(|leg| of_leg(leg).unwrap_or_default()).collect()
    }

    /// The ballast that a moment takes, and the t·m by which even the most falls short.
    pub fn at(&self, moment: f64) -> (f64, f64) {
        let enough = self.steps.partition_point(|&(allowed, _)| allowed < moment);
        match (self.steps.get(enough), self.steps.last()) {
            (Some(&(_, ballast)), _) => (ballast, 0.0),
            (None, Some(&(allowed, ballast))) => (ballast, moment - allowed),
            (None, None) => (0.0, 0.0),
        }
    }
}

/// The ports that she cannot leave, each with its estimate.
pub(super) fn unsound(inspection: &Inspection) -> impl Iterator<Item = (PortIndex, Estimate)> + use<> {
    departures(inspection).into_iter().filter_map(|own| Some((own.port, own.estimate.filter(|own| !own.is_sound)?)))
}

/// Takes the highest of the new units off again until she stands up wherever she did before they came. Gives their lots,
/// each with the port that it was taken off for.
pub(super) fn lighten(
    stower: &mut Stower,
    unsound_before: &[PortIndex],
    is_new: impl Fn(UnitId) -> bool,
) -> HashMap<LotIndex, PortIndex> {
    let mut taken_off = HashMap::new();
    while let Some((port, estimate)) = unsound(&stower.inspection).find(|(port, _)| !unsound_before.contains(port)) {
        let inspection = &stower.inspection;
        let highest_kg = estimate.kg + estimate.gm - estimate.least_gm;
        // Half at a time, since what a tonne is worth changes as she rises.
        let mut moment = (estimate.least_gm - estimate.gm) * estimate.displacement / 2.0;
        let (mut tonnes, mut ids) = (estimate.beyond_table, UnitSet::default());
        let decks = inspection.plan().ship.decks_from_top().into_iter().map(|deck| inspection.deck(deck));
        for (deck, unit) in decks.flat_map(|deck| deck.units.iter().rev().map(move |unit| (deck, unit))) {
            if moment <= 0.0 && tonnes <= 0.0 && !ids.is_empty() {
                break;
            }
            if is_new(unit.id) && deck.profiles[unit.lot].legs.includes(Leg::leaving(port)) {
                let own = Tally::of_unit(deck, unit);
                moment -= (own.moment.z - own.tonnes * highest_kg).max(own.tonnes);
                tonnes -= own.tonnes;
                ids.insert(unit.id);
                taken_off.insert(unit.lot, port);
            }
        }
        if ids.is_empty() {
            break;
        }
        stower.remove(&ids);
    }
    taken_off
}
