//! Units cannot be driven between their place and the quay.

use itertools::Itertools;

use super::Judge;
use crate::check::route::{Blockage, Stop};
use crate::check::{DeckView, Fact, Figures, Finding, Forbidden, Inspection, Missing, Profile, name_some};
use crate::model::{Lot, PerLot, Plan, Ramp};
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
        placed_lots.filter_map(|(index, lot)| Some(Missing::OfLot(index, lacks(lot)?))).collect()
    }

    fn is_mended_nearby(&self) -> bool {
        false
    }

    fn brief(&self, finding: &Finding) -> String {
        counted(finding.units.len(), "unit")
    }

    fn details(&self, finding: &Finding, plan: &Plan) -> String {
        let Figures::Blocked(Blockage { blockers, stop, is_loading }) = &finding.figures else {
            return finding.figures.details();
        };
        let port = finding.port.map_or("", |port| &plan.ports[port].id);
        let cause = (*stop != Stop::Cargo || blockers.is_empty()).then(|| stop.describe(plan));
        let shift = (!blockers.is_empty()).then(|| format!("shift {}", name_some(blockers)));
        let verb = if *is_loading { "loaded" } else { "discharged" };
        format!("{} cannot be {verb} at {port}: {}", self.brief(finding), cause.into_iter().chain(shift).join("; "))
    }
}
