//! The `blocked` rule.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::trace::{easiest_path, in_the_way};
use super::{Mover, Network, Roads, Stop, Traffic, ports_of, route};
use crate::check::{Figures, Finding, Inspection, Rule};
use crate::model::{DeckIndex, Leg, LotIndex, Placement, PortIndex, UnitId};
use crate::progress::{Cancelled, Progress};

/// Each round clears one way. Units that are walled in one by one would need a round each.
const MOST_ROUNDS: usize = 24;
/// A set up to this size is tried without each of its units in turn.
const MOST_TO_PRUNE: usize = 8;
/// Finding blockers costs far more than finding who is blocked. Past this many findings they are not looked for.
const MOST_EXPLAINED: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Blockage {
    /// Shifting these clears the way. Empty where the ship itself is in the way.
    pub blockers: Vec<UnitId>,
    pub stop: Stop,
    pub is_loading: bool,
}

/// A port, a deck and a lot.
type Group = (PortIndex, DeckIndex, LotIndex);
type Groups = BTreeMap<Group, Vec<Placement>>;

fn stuck(inspection: &Inspection, network: &Network, units: &[Placement]) -> Vec<Placement> {
    let is_stuck =
        |placement: &&Placement| !network.lets_out(inspection.deck(placement.deck), inspection.body(&placement.unit));
    units.iter().filter(is_stuck).copied().collect()
}

/// The units that cannot reach their place, or the quay, at a port.
pub fn blocked_units(inspection: &Inspection, roads: &Roads, progress: &Progress) -> Result<Groups, Cancelled> {
    let plan = inspection.plan();
    let mut moves = BTreeMap::<_, Vec<Placement>>::new();
    for placement in plan.units() {
        for port in ports_of(inspection, placement.unit.lot) {
            moves.entry((port, placement.unit.lot)).or_default().push(placement);
        }
    }
    let judge = |((port, lot), units): ((PortIndex, LotIndex), Vec<Placement>)| {
        progress.go_on()?;
        let (mover, decks) = (Mover::of(inspection, lot), units.iter().map(|placement| placement.deck).dedup());
        let mut left =
            stuck(inspection, &roads.network_to(inspection, mover.rough(), Traffic::at(port), decks.clone()), &units);
        if !left.is_empty() {
            left = stuck(inspection, &roads.network_to(inspection, mover, Traffic::at(port), decks), &left);
        }
        if !left.is_empty() {
            left = stuck(inspection, &roads.network(inspection, mover, Traffic::at(port)), &left);
        }
        Ok(left.into_iter().into_group_map_by(|placement| (port, placement.deck, lot)))
    };
    Ok(moves.into_par_iter().map(judge).collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// In the order of a verdict.
pub fn blocked(inspection: &Inspection, progress: &Progress) -> Result<Vec<Arc<Finding>>, Cancelled> {
    let roads = Roads::default();
    let groups: Vec<_> = blocked_units(inspection, &roads, progress)?.into_iter().collect();
    let explain = |(number, ((port, deck, lot), units)): (usize, (Group, Vec<Placement>))| {
        let mover = Mover::of(inspection, lot);
        let on_empty_ship = roads.network(inspection, mover, Traffic::default());
        let by_ship = stuck(inspection, &on_empty_ship, &units);
        let by_cargo: Vec<_> = units
            .iter()
            .filter(|placement| by_ship.binary_search_by_key(&placement.unit.id, |other| other.unit.id).is_err())
            .copied()
            .collect();
        let (stop, blockers) = match by_ship.first() {
            first if number >= MOST_EXPLAINED => (first.map_or(Stop::Cargo, |_| Stop::Structure), Vec::new()),
            first => (
                first.and_then(|&first| route(inspection, &roads, first, port).stop).unwrap_or(Stop::Cargo),
                blockers(inspection, &roads, &on_empty_ship, port, &by_cargo, progress)?,
            ),
        };
        let with =
            if let Stop::Ramp { ramp, .. } = stop { Some(inspection.plan().ship.ramps[ramp].id.clone()) } else { None };
        let is_loading = inspection.profiles()[lot].legs.first == Leg::leaving(port);
        let finding = Finding::new(Rule::Blocked, Figures::Blocked(Blockage { blockers, stop, is_loading }));
        let units = units.iter().map(|placement| placement.unit.id).collect();
        Ok(Arc::new(Finding { deck: Some(deck), units, with, lot: Some(lot), port: Some(port), ..finding }))
    };
    let mut findings: Vec<_> = groups.into_par_iter().enumerate().map(explain).collect::<Result<_, _>>()?;
    findings.sort_by(|a, b| a.order(b));
    Ok(findings)
}

/// Shifts what stands on the easiest way to one of `units`, until the exact check lets them all out.
fn blockers(
    inspection: &Inspection,
    roads: &Roads,
    on_empty_ship: &Network,
    port: PortIndex,
    units: &[Placement],
    progress: &Progress,
) -> Result<Vec<UnitId>, Cancelled> {
    let mover = on_empty_ship.mover;
    let still_stuck = |traffic: &Traffic, units: &[Placement]| {
        stuck(inspection, &roads.network(inspection, mover, traffic.clone()), units)
    };
    let (mut traffic, mut left, mut margin) = (Traffic::at(port), units.to_vec(), 0.0);
    for round in 1.. {
        progress.go_on()?;
        let before = traffic.shifted.len();
        // In the last round, a way is cleared for each that is left.
        for some in left.chunks(if round < MOST_ROUNDS { left.len().max(1) } else { 1 }) {
            let Some((placement, legs)) = easiest_path(inspection, on_empty_ship, &traffic, some) else { continue };
            let (deck, body) = (inspection.deck(placement.deck), inspection.body(&placement.unit));
            let drive = legs[0]
                .steps
                .first()
                .map_or_else(Default::default, |step| (step.at - body.frame.origin).project_onto(body.frame.forward));
            let swept = body.footprint().bounds().join(body.footprint().bounds().shifted(drive));
            let is_hit = |&unit: &usize| {
                traffic.stands(deck, unit) && body.footprint().sweep(drive, &deck.body(unit).footprint()).is_some()
            };
            let mut found: Vec<_> =
                deck.index().all(swept).into_iter().filter(is_hit).map(|unit| deck.units[unit].id).collect();
            for leg in &legs {
                let near = |step: &super::Step| {
                    in_the_way(inspection.deck(leg.deck), &traffic, *step, mover.radius() + margin)
                };
                found.extend(leg.steps.iter().flat_map(near));
            }
            traffic.shifted.extend(found);
        }
        left = still_stuck(&traffic, &left);
        if left.is_empty() || round == MOST_ROUNDS {
            break;
        }
        // The grid slipped through a gap that the vehicle cannot.
        margin = if traffic.shifted.len() == before { margin + 0.2 } else { 0.0 };
    }

    let found: Vec<_> = traffic.shifted.iter().copied().sorted().collect();
    for id in found.iter().filter(|_| (2..=MOST_TO_PRUNE).contains(&found.len()) && left.is_empty()) {
        traffic.shifted.remove(id);
        if !still_stuck(&traffic, units).is_empty() {
            traffic.shifted.insert(*id);
        }
    }
    Ok(traffic.shifted.into_iter().sorted().collect())
}
