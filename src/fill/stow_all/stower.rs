//! A plan that grows block by block. A unit is added only where it has a way, and that way is then kept open.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::consignment::Consignment;
use super::panels::Headroom;
use crate::check::Inspection;
use crate::check::way::{Moving, Way, Ways, calls_of, moves};
use crate::fill::access::reachable;
use crate::fill::drive_lanes::sparing_ways;
use crate::fill::{DriveLanes, Room};
use crate::geometry::{Bounds, Pose};
use crate::model::{DeckIndex, Limit, Placement, PortIndex, UnitId, UnitSet};

/// Where no more units than this lack an easy way, they are given up without a longer search.
const FEW: usize = 16;
/// What a metre of costly ground is worth, in metres of driving.
const COSTLY_TOLL: u8 = 12;

#[derive(Clone)]
pub(super) struct Stower {
    pub inspection: Inspection,
    pub ways: Ways,
    pub lanes: DriveLanes,
    /// Of all that has been placed, and its ways.
    pub needs: Vec<Headroom>,
}

/// `None` is the empty ship.
pub(super) type WaysByPort = Vec<(Option<PortIndex>, Vec<Way>)>;

/// The ways that were found for a plan, and the units that have none.
#[derive(Default)]
pub(super) struct Proof {
    pub ways: WaysByPort,
    pub stuck: UnitSet,
}

impl Stower {
    /// A deck as a consignment finds it.
    pub fn room<'a>(&'a self, cargo: &Consignment, deck: DeckIndex) -> Room<'a> {
        Room::new(self.inspection.deck(deck), &cargo.slot).keeping_open(self.lanes.across(deck, cargo.legs()))
    }

    pub fn landings(&self, deck: DeckIndex) -> impl Iterator<Item = Bounds> {
        let doors = self.inspection.doors();
        doors.on_deck[deck].iter().map(|&door| doors.all[door].landing)
    }

    /// Adds units, as far as a plan may have more.
    pub fn add(&mut self, units: impl IntoIterator<Item = Placement>) {
        let mut plan = self.inspection.plan().clone();
        let spare = Limit::UNITS.most.saturating_sub(plan.unit_count());
        plan.add_copies(units.into_iter().take(spare));
        self.inspection = self.inspection.follow(plan);
    }

    pub fn remove(&mut self, ids: &UnitSet) {
        let mut plan = self.inspection.plan().clone();
        plan.remove(ids);
        self.inspection = self.inspection.follow(plan);
    }

    /// Those of some poses from which a consignment has an easy way at each of its calls.
    pub fn reachable(&self, cargo: &Consignment, deck: DeckIndex, poses: &[Pose]) -> Vec<Pose> {
        reachable(&self.inspection, &self.ways, deck, cargo.lot, poses, |call, units| call.easy_ways(deck, units))
    }

    /// Places the next units of a consignment at poses that are known to be reachable. Their ways keep off `costly` ground.
    pub fn place(&mut self, cargo: &mut Consignment, deck: DeckIndex, poses: Vec<Pose>, costly: &[Bounds]) {
        let placements = cargo.take(deck, poses);
        let units = placements.iter().map(|placement| placement.unit).collect_vec();
        self.add(placements.iter().copied());

        let mut tolls = self.lanes.tolls(&self.inspection);
        for &area in costly {
            tolls[deck].paint(area, COSTLY_TOLL);
        }
        let at = |port: Option<PortIndex>| {
            (port, sparing_ways(&self.inspection, &self.ways, port, &tolls, vec![(deck, units.clone())]))
        };
        let ways: Vec<_> = calls_of(&self.inspection, cargo.lot).into_par_iter().map(at).collect();
        self.keep(&ways);
        self.note_ways(&ways);
        self.note_headroom(placements);
    }

    /// Keeps ways open at their ports.
    pub fn keep(&mut self, ways: &[(Option<PortIndex>, Vec<Way>)]) {
        for (port, ways) in ways.iter().filter_map(|(port, ways)| Some(((*port)?, ways))) {
            self.lanes.keep(&self.inspection, port, ways);
        }
    }

    /// Notes the height that ways need, for when the panels are lowered.
    pub fn note_ways(&mut self, ways: &[(Option<PortIndex>, Vec<Way>)]) {
        for sweep in Way::sweeps(&self.inspection, ways.iter().flat_map(|(_, ways)| ways)) {
            let area = sweep.frame.bounds_on_deck(sweep.area).grown(if sweep.is_straight_out { 0.0 } else { 0.3 });
            self.needs.push(self.need(sweep.deck, area, sweep.headroom));
        }
    }

    /// Likewise for units where they stand.
    pub fn note_headroom(&mut self, units: Vec<Placement>) {
        for Placement { deck, unit } in units {
            let body = self.inspection.body(&unit);
            self.needs.push(self.need(deck, body.footprint().bounds(), body.profile.headroom));
        }
    }

    /// Cargo of unknown height keeps the room that it has.
    fn need(&self, deck: DeckIndex, area: Bounds, headroom: Option<f64>) -> Headroom {
        let (site, at) = (self.inspection.deck(deck).site(), area.centre());
        Headroom {
            deck,
            area,
            height: headroom.or_else(|| site.clear_height_at(at)).unwrap_or_default() + site.lift_at(at),
        }
    }
}

/// Looks for every unit's ways as the verdict does. A unit that is not among the `given` ones may be taken for stuck
/// though a long search would free it.
pub(super) fn prove(inspection: &Inspection, ways: &Ways, is_given: impl Fn(UnitId) -> bool + Sync) -> Proof {
    let moves = moves(inspection);
    let calls: BTreeMap<_, _> = moves.iter().map(|moving| (moving.port, ways.at(inspection, moving.port))).collect();
    let drive = |Moving { port, deck, units }: Moving| {
        let mut found = calls[&port].easy_ways(deck, &units);
        let doubtful = units.iter().zip(&found).filter(|(_, way)| way.is_none()).map(|(unit, _)| unit.id).collect_vec();
        if doubtful.len() > FEW || doubtful.into_iter().any(&is_given) {
            found = calls[&port].ways(deck, &units);
        }
        let stuck = units.iter().zip(&found).filter(|(_, way)| way.is_none()).map(|(unit, _)| unit.id).collect_vec();
        ((port, found.into_iter().flatten().collect()), stuck)
    };
    let (ways, stuck): (Vec<_>, Vec<_>) = moves.into_par_iter().with_max_len(1).map(drive).unzip();
    Proof { ways, stuck: stuck.into_iter().flatten().collect() }
}
