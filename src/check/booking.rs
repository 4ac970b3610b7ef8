//! The `overbooked` rule.

use std::collections::BTreeMap;

use super::{Figures, Finding};
use crate::model::{Plan, Rule, UnitId};

/// A finding names as many units as are too many: the last ones placed.
pub(super) fn overbooked(plan: &Plan, placed: &[usize]) -> Vec<Finding> {
    let booked = |lot: usize| plan.lots[lot].count.map_or(usize::MAX, |count| count as usize);
    let over = (0..placed.len()).filter(|&lot| placed[lot] > booked(lot));
    let mut units: BTreeMap<usize, Vec<UnitId>> = over.map(|lot| (lot, Vec::new())).collect();
    if !units.is_empty() {
        for stowed in plan.units() {
            units.entry(stowed.unit.lot).and_modify(|ids| ids.push(stowed.unit.id));
        }
    }
    let finding = |(lot, mut ids): (usize, Vec<UnitId>)| {
        ids.sort();
        let figures = Figures::Limit { actual: placed[lot] as f64, limit: booked(lot) as f64 };
        Finding { lot: Some(lot), units: ids.split_off(booked(lot)), ..Finding::new(Rule::Overbooked, figures) }
    };
    units.into_iter().map(finding).collect()
}
