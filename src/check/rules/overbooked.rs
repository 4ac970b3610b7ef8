//! More units of a lot are placed than are booked.

use std::collections::BTreeMap;

use super::{Judge, Rule};
use crate::check::{DeckView, Figures, Finding, Forbidden, Inspection, Profile};
use crate::model::{LotIndex, PerLot, Plan, UnitId};
use crate::wording::thousands;

pub(super) struct Overbooked;

impl Judge for Overbooked {
    fn key(&self) -> &'static str {
        "overbooked"
    }

    fn title(&self) -> &'static str {
        "Overbooked"
    }

    /// It limits how many, and not where.
    fn forbid<'a>(&self, _: DeckView<'a>, _: &Profile, _: &mut Forbidden<'a>) {}

    /// A finding names as many units as are too many: the last ones placed.
    fn judge_plan(&self, inspection: &Inspection, placed: &PerLot<usize>) -> Vec<Finding> {
        let plan = inspection.plan();
        let booked = |lot: LotIndex| {
            let own = &plan.lots[lot];
            own.due().filter(|_| !plan.is_record(own)).map_or(usize::MAX, |count| count as usize)
        };
        let over = placed.keys().filter(|&lot| placed[lot] > booked(lot));
        let mut units: BTreeMap<LotIndex, Vec<UnitId>> = over.map(|lot| (lot, Vec::new())).collect();
        if !units.is_empty() {
            for placement in plan.units() {
                units.entry(placement.unit.lot).and_modify(|ids| ids.push(placement.unit.id));
            }
        }
        let finding = |(lot, mut ids): (LotIndex, Vec<UnitId>)| {
            ids.sort();
            let figures = Figures::Limit { actual: placed[lot] as f64, limit: booked(lot) as f64 };
            Finding { lot: Some(lot), units: ids.split_off(booked(lot)), ..Finding::new(Rule::Overbooked, figures) }
        };
        units.into_iter().map(finding).collect()
    }

    fn is_mended_nearby(&self) -> bool {
        false
    }

    fn brief(&self, finding: &Finding) -> String {
        format!("{} too many", finding.units.len())
    }

    fn details(&self, finding: &Finding, plan: &Plan) -> String {
        let Figures::Limit { actual, limit } = finding.figures else { return finding.figures.details() };
        let due = if finding.lot.is_some_and(|lot| plan.lots[lot].loaded.is_some()) { "loaded" } else { "booked" };
        format!("{} placed, {} {due}", thousands(actual as usize), thousands(limit as usize))
    }
}
