//! Units cannot be driven between their place and the quay.
//!
//! This takes too long to keep up with a drag, so `check::way` finds its findings apart from the others. For the same
//! reason the ground that it needs kept open is no part of [`Forbidden`]: the fill keeps it as drive lanes.

use itertools::Itertools;

use super::Judge;
use crate::check::way::Blockage;
use crate::check::{DeckView, Fact, Figures, Finding, Forbidden, Inspection, Missing, Profile};
use crate::model::{Lot, PerLot, Plan, Ramp, Waiver};
use crate::wording::counted;

pub(super) struct Blocked;

impl Judge for Blocked {
    fn key(&self) -> &'static str {
        "blocked"
    }

    fn title(&self) -> &'static str {
        "Blocked"
    }

    fn forbid<'a>(&self, _: DeckView<'a>, _: &Profile, _: &mut Forbidden<'a>) {}

    fn missing(&self, inspection: &Inspection, placed: &PerLot<usize>) -> Vec<Missing> {
        let plan = inspection.plan();
        let placed_lots = plan.lots.iter_enumerated().filter(|&(index, _)| placed[index] > 0);
        if plan.ship.ramps.is_empty() {
            return placed_lots.take(1).map(|_| Missing::OfShip(Fact::Ramps)).collect();
        }
        let limited = |limit: fn(&Ramp) -> Option<f64>| plan.ship.ramps.iter().any(|ramp| limit(ramp).is_some());
        let lacks = |lot: &Lot| match lot {
            Lot { load: None, discharge: None, .. } => Some(Fact::Ports),
            Lot { height: None, .. } if limited(|ramp| ramp.clear_height) => Some(Fact::HeightForRamps),
            Lot { weight: None, .. } if limited(|ramp| ramp.max_weight) => Some(Fact::WeightForRamps),
            _ => None,
        };
        let of_lots = placed_lots.filter_map(|(index, lot)| Some(Missing::OfLot(index, lacks(lot)?)));
        of_lots.chain(missing_on_the_way(inspection)).collect()
    }

    /// Only for the blockers that it was given for, and only where the ship itself was in the way then if it is now.
    fn is_waived_by(&self, finding: &Finding, waiver: &Waiver) -> bool {
        let Figures::Blocked(Blockage { stop, blockers }) = &finding.figures else { return false };
        let given_for = waiver.blockers.as_deref().unwrap_or_default();
        blockers.iter().all(|id| given_for.contains(id))
            && if stop.is_the_ship() { waiver.no_way } else { !blockers.is_empty() }
    }

    fn is_mended_nearby(&self) -> bool {
        false
    }

    fn brief(&self, finding: &Finding) -> String {
        counted(finding.units.len(), "unit")
    }

    fn details(&self, finding: &Finding, plan: &Plan) -> String {
        let Figures::Blocked(blockage) = &finding.figures else {
            return finding.figures.details();
        };
        let what = match finding.port.zip(finding.lot) {
            Some((port, lot)) if plan.legs(&plan.lots[lot]).load_port() == Some(port) => {
                format!("loaded at {}", plan.ports[port].id)
            }
            Some((port, _)) => format!("discharged at {}", plan.ports[port].id),
            None => "driven on or off the empty ship".into(),
        };

        format!("{} cannot be {what}: {}", self.brief(finding), blockage.describe(plan))
    }
}

/// The limits that the decks and ramps between the cargo and the quay lack.
fn missing_on_the_way(inspection: &Inspection) -> Vec<Missing> {
    let (plan, doors) = (inspection.plan(), inspection.doors());
    if plan.unit_count() == 0 {
        return Vec::new();
    }
    let crossed = doors.crossed_from(|deck| !plan.stow[deck].is_empty());
    let mut missing = Vec::new();
    // A loaded deck with one limit all over has it named under that limit's own rule.
    for deck in
        inspection.decks().filter(|deck| crossed[deck.deck] && (deck.units.is_empty() || !deck.own().zones.is_empty()))
    {
        let limits = deck.own().limits;
        for (limit, fact) in [
            (limits.clear_height, Fact::ClearHeight),
            (limits.max_load, Fact::LoadLimit),
            (limits.max_axle_load, Fact::AxleLoadLimit),
        ] {
            missing.extend(limit.is_none().then_some(Missing::OfDeck(deck.deck, fact)));
        }
    }
    for door in doors.all.iter().filter(|door| crossed[door.deck] && door.to.is_none_or(|to| crossed[to])) {
        let ramp = &plan.ship.ramps[door.ramp];
        for (is_given, fact) in [
            (door.mouth.is_some(), Fact::Mouth),
            (ramp.clear_height.is_some(), Fact::HeightLimit),
            (ramp.max_weight.is_some(), Fact::WeightLimit),
        ] {
            missing.extend((!is_given).then_some(Missing::OfRamp(door.ramp, fact)));
        }
    }
    missing.into_iter().unique().collect()
}
