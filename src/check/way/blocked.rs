//! Who has no way, and why.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::call::{ATTEMPTS, Call, QUICK_ATTEMPTS, Way, Ways, calls_of};
use super::route::Route;
use super::stop::{Blockage, Stop};
use crate::check::{Figures, Finding, Inspection, Rule};
use crate::geometry::Bounds;
use crate::model::{DeckIndex, LotIndex, PerLot, Placement, PortIndex, Unit, UnitId, UnitSet};
use crate::progress::{Cancelled, Progress};

/// Finding out what stops a unit costs far more than finding that something does.
const MOST_EXPLAINED: usize = 200;
/// Of one finding, so many different ways are looked along for blockers. Only a heap has more.
const MOST_WAYS: usize = 64;
/// For the first findings, a set of blockers up to this size is tried without each of its units in turn.
const MOST_PRUNED: usize = 12;

/// Units of one deck that are driven at one call.
#[derive(Clone, Debug)]
pub struct Moving {
    /// `None` is the empty ship.
    pub port: Option<PortIndex>,
    pub deck: DeckIndex,
    pub units: Vec<Unit>,
}

/// The units of a deck that are driven at each call.
fn moves_on(inspection: &Inspection, deck: DeckIndex, calls: &PerLot<Vec<Option<PortIndex>>>) -> Vec<Moving> {
    let mut by_port = BTreeMap::<_, Vec<Unit>>::new();
    for unit in inspection.deck(deck).units {
        for &port in &calls[unit.lot] {
            by_port.entry(port).or_default().push(*unit);
        }
    }
    by_port.into_iter().map(|(port, units)| Moving { port, deck, units }).collect()
}

fn calls_by_lot(inspection: &Inspection) -> PerLot<Vec<Option<PortIndex>>> {
    inspection.plan().lots.keys().map(|lot| calls_of(inspection, lot)).collect()
}

/// Every unit at each of its calls, by deck and port.
pub fn moves(inspection: &Inspection) -> Vec<Moving> {
    let by_lot = calls_by_lot(inspection);
    inspection.decks().flat_map(|deck| moves_on(inspection, deck.deck, &by_lot)).collect()
}

/// Those of the [`moves`] that cannot be made.
fn stuck(inspection: &Inspection, ways: &Ways, progress: &Progress) -> Result<Vec<Moving>, Cancelled> {
    let moves = moves(inspection);
    let ports = moves.iter().map(|moving| moving.port).unique();
    let calls: BTreeMap<_, _> = ports.map(|port| (port, ways.at(inspection, port))).collect();
    let judge = |moving: Moving| {
        progress.go_on()?;
        let found = calls[&moving.port].ways(moving.deck, &moving.units);
        let units = moving.units.iter().zip(found).filter(|(_, way)| way.is_none()).map(|(unit, _)| *unit).collect();
        Ok(Moving { units, ..moving })
    };
    let mut all: Vec<Moving> = moves.into_par_iter().with_max_len(1).map(judge).collect::<Result<_, _>>()?;
    all.retain(|stuck| !stuck.units.is_empty());
    Ok(all)
}

/// The findings of the `blocked` rule, in the order of a verdict.
pub fn blocked(inspection: &Inspection, ways: &Ways, progress: &Progress) -> Result<Vec<Arc<Finding>>, Cancelled> {
    let mut before = 0;
    let mut numbered = Vec::new();
    for stuck in stuck(inspection, ways, progress)? {
        let lots = stuck.units.iter().map(|unit| unit.lot).unique().count();
        numbered.push((before, stuck));
        before += lots;
    }
    let explain =
        |(before, stuck): (usize, Moving)| progress.go_on().map(|()| findings(inspection, ways, &stuck, before));
    let all: Vec<_> = numbered.into_par_iter().with_max_len(1).map(explain).collect::<Result<_, _>>()?;
    ways.forget_unused(inspection);
    Ok(all.into_iter().flatten().sorted_by(Finding::order).map(Arc::new).collect())
}

/// One for each lot. So many findings come `before` these.
fn findings(inspection: &Inspection, ways: &Ways, stuck: &Moving, before: usize) -> Vec<Finding> {
    let (plan, call) = (inspection.plan(), ways.at(inspection, stuck.port));
    let by_lot = stuck.units.iter().copied().into_group_map_by(|unit| unit.lot);
    let lots = by_lot.into_iter().sorted_by_key(|(lot, _)| *lot).collect_vec();
    let waiver_of = |lot: LotIndex| {
        let ids = [
            Some(&plan.ship.decks[stuck.deck].id),
            Some(&plan.lots[lot].id),
            stuck.port.map(|port| &plan.ports[port].id),
        ];
        let mut waivers = plan.waivers.iter().filter(|waiver| waiver.subject.rule == Rule::Blocked.key());
        waivers
            .find(|waiver| [&waiver.subject.deck, &waiver.subject.lot, &waiver.subject.port].map(Option::as_ref) == ids)
    };
    let is_explained = |number: usize, lot: LotIndex| before + number < MOST_EXPLAINED || waiver_of(lot).is_some();

    // Like cargo shares its searches, so all lots are looked into together.
    let explained = lots.iter().enumerate().filter(|(number, (lot, _))| is_explained(*number, *lot));
    let explained = explained.flat_map(|(_, (_, units))| units.iter().copied()).collect_vec();
    let lenient = explained.iter().zip(call.find(stuck.deck, &explained, &ATTEMPTS));
    let mut lenient = lenient.map(|(unit, way)| (unit.lot, way)).into_group_map();

    let mut findings = Vec::new();
    for (number, (lot, units)) in lots.into_iter().enumerate() {
        let is_cleared_by = |shifted: &[UnitId], is_thorough: bool| {
            let call = ways.at(inspection, stuck.port).without(shifted.iter().copied().collect());
            let found = if is_thorough { call.ways(stuck.deck, &units) } else { call.easy_ways(stuck.deck, &units) };
            found.iter().all(Option::is_some)
        };
        let mut blockage = match lenient.remove(&lot) {
            Some(ways) => blockage(&call, &ways),
            None => Blockage { stop: Stop::NotLookedInto, blockers: Vec::new() },
        };
        // Other blockers than a waiver's may be found, though shifting its own still clears the way.
        let waived = waiver_of(lot).and_then(|waiver| waiver.blockers.as_deref());
        match waived.map(|ids| ids.iter().copied().filter(|&id| plan.unit(id).is_some()).collect_vec()) {
            Some(ids) if !ids.is_empty() && is_cleared_by(&ids, true) => {
                blockage = Blockage { stop: Stop::Cargo, blockers: ids }
            }
            _ if before + number < MOST_PRUNED && blockage.stop == Stop::Cargo => {
                blockage.blockers = pruned(blockage.blockers, |shifted| is_cleared_by(shifted, false));
            }
            _ => {}
        }
        let with =
            if let Stop::Ramp { ramp, .. } = blockage.stop { Some(plan.ship.ramps[ramp].id.clone()) } else { None };
        let finding = Finding::new(Rule::Blocked, Figures::Blocked(blockage));
        let units = units.iter().map(|unit| unit.id).collect();
        findings.push(Finding { deck: Some(stuck.deck), units, with, lot: Some(lot), port: stuck.port, ..finding });
    }
    findings
}

/// A small set of blockers, less each one that the way is clear without.
fn pruned(mut blockers: Vec<UnitId>, is_cleared_by: impl Fn(&[UnitId]) -> bool) -> Vec<UnitId> {
    if blockers.len() <= MOST_PRUNED {
        for id in blockers.clone() {
            let others = blockers.iter().copied().filter(|&other| other != id).collect_vec();
            if !others.is_empty() && is_cleared_by(&others) {
                blockers = others;
            }
        }
    }
    blockers
}

/// What stops some units, from the ways that they would have if things were left out.
fn blockage(call: &Call, ways: &[Option<Way>]) -> Blockage {
    let mut stop = if ways.iter().any(Option::is_none) { Stop::NoRamp } else { Stop::Cargo };
    let (mut blockers, mut seen) = (UnitSet::default(), Vec::<&Way>::new());
    for way in ways.iter().flatten() {
        // Units that share a way may still have cargo between them on their file.
        if seen.iter().any(|other| other.is_shared_with(way)) {
            blockers.extend(way.blockers_on_own_file(call).into_iter().filter(|_| stop == Stop::Cargo));
            continue;
        }
        if seen.len() == MOST_WAYS {
            break;
        }
        seen.push(way);
        match way.stop_of_the_ship(call.inspection) {
            Some(own) if stop == Stop::Cargo => stop = own,
            Some(_) => {}
            None => blockers.extend(way.blockers(call)),
        }
    }
    Blockage { stop, blockers: blockers.into_iter().sorted().collect() }
}

/// One unit's way at one of its calls, or as much of one as there is. It agrees with the verdict.
pub fn way_out(inspection: &Inspection, ways: &Ways, placement: Placement, port: Option<PortIndex>) -> Route {
    let (call, Placement { deck, unit }) = (ways.at(inspection, port), placement);
    // Searches build on each other, so the unit is judged among those that the verdict judges it with.
    let moves = moves_on(inspection, deck, &calls_by_lot(inspection)).into_iter().find(|moving| moving.port == port);
    let moving = moves.map(|moving| moving.units).filter(|units| units.contains(&unit)).unwrap_or_else(|| vec![unit]);
    let proven = call.ways(deck, &moving).into_iter().flatten().find(|way| way.unit.id == unit.id);
    if let Some(proven) = proven {
        return call.good_ways(deck, &[unit]).remove(0).unwrap_or(proven).route(inspection, &[]);
    }
    let stopped_at_once = |stop: Stop| {
        let body: Bounds = inspection.profiles()[unit.lot].footprint.bounds();
        Route { drives: Vec::new(), body, blockage: Some(Blockage { stop, blockers: Vec::new() }) }
    };
    let Some(way) = call.find(deck, &[unit], &ATTEMPTS).remove(0) else { return stopped_at_once(Stop::NoRamp) };
    let is_cleared_by = |shifted: &[UnitId]| {
        ways.at(inspection, port).without(shifted.iter().copied().collect()).easy_ways(deck, &[unit])[0].is_some()
    };
    let route = way.route(inspection, &pruned(way.blockers(&call), is_cleared_by));
    if route.blockage.is_some() { route } else { stopped_at_once(Stop::NotLookedInto) }
}

impl Call<'_> {
    /// What stops a unit that has no easy way, as far as a quick look can tell.
    pub fn quick_stop(&self, deck: DeckIndex, unit: Unit) -> Stop {
        match self.find(deck, &[unit], &QUICK_ATTEMPTS).remove(0) {
            Some(way) => way.stop_of_the_ship(self.inspection).unwrap_or(Stop::Cargo),
            None => Stop::NoRamp,
        }
    }
}
