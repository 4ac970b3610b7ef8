//! The order of work at a port: each unit has a way when its turn comes, with those after it still standing.
//!
//! Loading is the way out backwards, so both are worked out as a discharge. The decks nearest the quay are emptied
//! first. On each, a way is looked for from just ahead of the head of each file, and the rest of the file follows it.
//! Where a file is too tight for any unit to turn out of it, one goes with no way, and that makes room for the rest.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::motion::LEAST_RUN;
use super::regroup::regrouped;
use super::slab::Slab;
use super::{Call, Way, Ways};
use crate::check::{DeckView, Inspection};
use crate::geometry::{Bounds, Frame, Grid, Point, point};
use crate::model::{DeckIndex, Leg, Legs, LotIndex, Placement, PortIndex, Unit, UnitSet};
use crate::progress::{Cancelled, Progress};

/// In metres: a trial place is this far clear of the unit that it is for.
const CLEAR_OF_ITSELF: f64 = 0.05;
/// In metres: units this near each other are neighbours.
pub(super) const NEAR: f64 = 5.0;
/// So many neighbours that have gone leave room for any turn.
const OPEN: usize = 6;
/// Each takes a search of its own, so no more units than this are tried one by one before one goes with no way.
const MOST_TRIED: usize = 3;
/// After so many have gone with no way, the rest of the deck is given up.
const MOST_WITH_NO_WAY: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Discharge,
    Load,
}

impl Operation {
    pub const BOTH: [Self; 2] = [Self::Discharge, Self::Load];

    pub fn key(self) -> &'static str {
        if self == Self::Load { "load" } else { "discharge" }
    }

    /// The leg on which all of its cargo is aboard.
    pub fn leg(self, port: PortIndex) -> Leg {
        if self == Self::Load { Leg::leaving(port) } else { Leg::arriving_at(port) }
    }

    pub fn moves(self, legs: Legs, port: PortIndex) -> bool {
        legs.includes(self.leg(port)) && !legs.stay_through(port)
    }
}

/// One unit's turn.
#[derive(Clone, Debug)]
pub struct Job {
    pub placement: Placement,
    /// Units that stand together have the same, among those of their deck.
    pub block: usize,
    /// `None` if no order was found that gives it one, or the ship has no ramps.
    pub way: Option<Way>,
}

/// All that is loaded, or all that is discharged, at one port.
#[derive(Clone, Debug)]
pub struct Work {
    pub port: PortIndex,
    pub operation: Operation,
    /// In the order of work.
    pub jobs: Vec<Job>,
}

impl Work {
    /// `blocks` gives a deck's blocks, as the indexes of their units. The `shifted` units are out of the way.
    pub fn new(
        inspection: &Inspection,
        port: PortIndex,
        operation: Operation,
        shifted: &UnitSet,
        blocks: impl Fn(DeckView) -> Vec<Vec<usize>> + Sync,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let (ways, ramps) = (Ways::default(), inspection.doors().ramps_to_quay(|_| true));
        let decks =
            inspection.plan().ship.decks_from_top().into_iter().sorted_by_key(|&deck| ramps[deck]).collect_vec();
        let moves = |unit: &Unit| operation.moves(inspection.profiles()[unit.lot].legs, port);
        let empty = |(turn, &deck): (usize, &DeckIndex)| {
            let view = inspection.deck(deck);
            let own = blocks(view).into_iter().filter(|block| moves(&view.units[block[0]]));
            let movers = own.enumerate().flat_map(|(block, units)| units.into_iter().map(move |unit| (unit, block)));
            let later =
                decks[turn + 1..].iter().flat_map(|&deck| inspection.deck(deck).units).filter(|unit| moves(unit));
            let call = || ways.at(inspection, Some(port)).without(shifted.clone());
            let jobs =
                Emptying::new(view, &call, movers.collect(), later.map(|unit| unit.id).collect()).run(progress)?;
            // Each step has left a floor behind, which no other deck has a use for.
            ways.forget_unused(inspection);
            Ok(regrouped(inspection, jobs))
        };
        let by_deck: Vec<_> = decks.par_iter().enumerate().with_max_len(1).map(empty).collect::<Result<_, _>>()?;
        let mut jobs = by_deck.concat();
        if operation == Operation::Load {
            jobs.reverse();
        }
        Ok(Self { port, operation, jobs })
    }
}

/// A unit that is to leave a deck.
struct Mover {
    unit: Unit,
    block: usize,
    axle: Frame,
    /// Astern and ahead: how far it could drive straight, were no other mover there, and then each of those in that
    /// run with the distance to it, the nearest first.
    runs: [(f64, Vec<(f64, usize)>); 2],
    neighbours: Vec<usize>,
    /// How much ground that leads to the ramp lies round it, counted in neighbours that have gone.
    openness: usize,
    /// Its openness when a search for it alone last failed.
    failed_at: Option<usize>,
    /// Of a ramp towards the quay, up which it may have more room than it has on the deck.
    is_on_landing: bool,
    /// From the nearest such landing.
    metres_off: u32,
    is_gone: bool,
}

/// Units of one lot that stand in one straight line, nose to tail.
type File = (LotIndex, u64, i64);

impl Mover {
    fn file(&self) -> File {
        (
            self.unit.lot,
            self.unit.pose.heading.to_bits(),
            (self.axle.vector_to_local(self.axle.origin).y * 1e5).round() as i64,
        )
    }
}

enum Step {
    /// All of a block's units that have a way.
    Drive {
        block: usize,
    },
    WithNoWay {
        mover: usize,
    },
}

struct Emptying<'a> {
    deck: DeckView<'a>,
    call: &'a (dyn Fn() -> Call<'a> + 'a),
    movers: Vec<Mover>,
    /// Those that have not left yet, here and on the decks that come later.
    waiting: UnitSet,
    /// The ways that have been found, each with the place of the axle that it starts from. They stay open.
    leads: FxHashMap<File, Vec<(Point, Way)>>,
}

impl<'a> Emptying<'a> {
    /// Each of the `movers` is an index on the deck, with its block.
    fn new(
        deck: DeckView<'a>,
        call: &'a (dyn Fn() -> Call<'a> + 'a),
        movers: Vec<(usize, usize)>,
        mut waiting: UnitSet,
    ) -> Self {
        let units = movers.iter().map(|&(unit, _)| deck.units[unit]).collect_vec();
        let grid = Grid::new(movers.iter().map(|&(unit, _)| deck.index().bounds(unit)).collect());
        let among_stayers = call();
        let (doors, ramps) =
            (among_stayers.inspection.doors(), among_stayers.inspection.doors().ramps_to_quay(|_| true));
        let exits = doors.on_deck[deck.deck].iter().map(|&door| doors.all[door]);
        let exits = exits.filter(|door| door.to.is_none_or(|to| ramps[to] < ramps[deck.deck]));
        let landings = exits.map(|door| door.landing).collect_vec();
        let mover = |(own, (astern, ahead)): (usize, (f64, f64))| {
            let vehicle = among_stayers.vehicle(units[own].lot);
            let axle = vehicle.axle_at(units[own].pose);
            let mut runs = [(-astern, Vec::new()), (ahead, Vec::new())];
            let swept = vehicle.hull.shifted(point(astern, 0.0)).join(vehicle.hull.shifted(point(ahead, 0.0)));
            grid.any_but(own, axle.bounds_on_deck(swept), |other| {
                let footprint = deck.body(movers[other].0).footprint();
                vehicle.each_overlap(
                    &Slab::of_box(footprint.frame, footprint.shape.bounds()).seen_from(axle),
                    |from, to| {
                        runs[0].1.extend((from < 0.0).then_some((-to, other)));
                        runs[1].1.extend((to > 0.0).then_some((from, other)));
                    },
                );
                false
            });
            runs.iter_mut().for_each(|(_, others)| others.sort_by(|a, b| a.0.total_cmp(&b.0)));
            let around = Bounds::near(units[own].pose.at, NEAR);
            let is_on_landing = landings.iter().any(|landing| landing.meets(Bounds::near(units[own].pose.at, 1.0)));
            let metres_off =
                landings.iter().map(|landing| landing.centre().distance(units[own].pose.at) as u32).min().unwrap_or(0);
            let (neighbours, openness) = (grid.all(around), if is_on_landing { OPEN } else { 0 });
            Mover {
                unit: units[own],
                block: movers[own].1,
                axle,
                runs,
                neighbours,
                openness,
                is_on_landing,
                metres_off,
                failed_at: None,
                is_gone: false,
            }
        };
        let movers = among_stayers.straight_runs(deck.deck, &units).into_iter().enumerate().map(mover).collect();
        waiting.extend(units.iter().map(|unit| unit.id));
        Self { deck, call, movers, waiting, leads: FxHashMap::default() }
    }

    fn run(mut self, progress: &Progress) -> Result<Vec<Job>, Cancelled> {
        let mut jobs: Vec<Job> = Vec::new();
        let mut spare = if self.deck.plan.ship.ramps.is_empty() { 0 } else { MOST_WITH_NO_WAY };
        while spare > 0 && jobs.len() < self.movers.len() {
            progress.go_on()?;
            match self.next_step(jobs.last().map(|job| job.block)) {
                Step::Drive { block } => {
                    while let Some((mover, way)) = self.next_of(block, jobs.last()) {
                        jobs.push(self.send(mover, Some(way)));
                    }
                }
                Step::WithNoWay { mover } => {
                    jobs.push(self.send(mover, None));
                    spare -= 1;
                }
            }
        }
        let rest = self.left(None).collect_vec();
        jobs.extend(rest.into_iter().map(|mover| self.send(mover, None)));
        Ok(jobs)
    }

    /// It keeps to the `current` block for as long as it can.
    fn next_step(&mut self, current: Option<usize>) -> Step {
        if let Some(block) = current {
            if self.try_ahead(current) || self.try_singly(current) {
                return Step::Drive { block };
            }
            if let Some(mover) = self.wedged_in(block) {
                return self.last_try(mover);
            }
        }
        match self.most_open_block() {
            Some(block) => Step::Drive { block },
            None => self.last_try(self.best_to_free()),
        }
    }

    /// It may turn out with no straight run at all, or a search for it may have failed for units that have gone since.
    fn last_try(&mut self, mover: usize) -> Step {
        if self.try_alone(mover) {
            return Step::Drive { block: self.movers[mover].block };
        }
        Step::WithNoWay { mover }
    }

    fn send(&mut self, mover: usize, way: Option<Way>) -> Job {
        let Mover { unit, block, .. } = self.movers[mover];
        self.movers[mover].is_gone = true;
        for neighbour in std::mem::take(&mut self.movers[mover].neighbours) {
            self.movers[neighbour].openness += 1;
        }
        self.waiting.remove(&unit.id);
        Job { placement: Placement { deck: self.deck.deck, unit }, block, way: way.map(|way| Way { unit, ..way }) }
    }

    /// Of one block, or of all.
    fn left(&self, block: Option<usize>) -> impl Iterator<Item = usize> {
        self.movers.iter().positions(move |mover| !mover.is_gone && block.is_none_or(|block| mover.block == block))
    }

    /// How far it can drive straight astern and ahead now. Negative if a tractor has no room at its nose.
    fn free_runs(&self, mover: usize) -> [f64; 2] {
        self.movers[mover].runs.each_ref().map(|(run, others)| {
            others.iter().find(|&&(_, other)| !self.movers[other].is_gone).map_or(*run, |&(to, _)| to.min(*run))
        })
    }

    /// A way that it can drive straight to the start of.
    fn lead(&self, mover: usize) -> Option<&Way> {
        let (own, leads) = (&self.movers[mover], self.leads.get(&self.movers[mover].file())?);
        let [astern, ahead] = self.free_runs(mover);
        // Runs go by the boxes round units, which overlap where concave ones are nested. A way from its very place needs none.
        let is_reached = |start: Point| {
            start == own.axle.origin
                || astern.min(ahead) >= 0.0 && (-astern..=ahead).contains(&own.axle.to_local(start).x)
        };
        leads.iter().find(|(start, _)| is_reached(*start)).map(|(_, way)| way)
    }

    /// The rest of a file, and then the nearest file.
    fn next_of(&self, block: usize, last: Option<&Job>) -> Option<(usize, Way)> {
        let from = last.map_or(Point::ZERO, |job| job.placement.unit.pose.at);
        let distance = |mover: usize| ((self.movers[mover].unit.pose.at - from) * point(1.0, 1_000.0)).length_squared();
        let ready = self.left(Some(block)).filter_map(|mover| Some((mover, self.lead(mover)?)));
        ready.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))).map(|(mover, way)| (mover, way.clone()))
    }

    /// The one in which most files can leave, if any can.
    fn most_open_block(&mut self) -> Option<usize> {
        if !self.try_ahead(None) && !self.try_singly(None) {
            return None;
        }
        let open_files =
            self.left(None).filter(|&mover| self.lead(mover).is_some()).counts_by(|mover| self.movers[mover].block);
        open_files.into_iter().max_by_key(|&(block, files)| (files, block)).map(|(block, _)| block)
    }

    fn note(&mut self, mover: usize, start: Point, way: Way) {
        self.leads.entry(self.movers[mover].file()).or_default().push((start, way));
    }

    /// Looks for ways from one length ahead of each unit that has that much room, or astern of it, with all standing.
    /// So one search serves every file. Says whether some unit can leave now.
    fn try_ahead(&mut self, block: Option<usize>) -> bool {
        let call = (self.call)().among(self.waiting.clone());
        let mut trials = Vec::new();
        for mover in self.left(block).filter(|&mover| self.lead(mover).is_none()) {
            let (unit, [astern, ahead]) = (self.movers[mover].unit, self.free_runs(mover));
            let own_length = self.deck.plan.lots[unit.lot].length + CLEAR_OF_ITSELF;
            let with_tractor = call.vehicle(unit.lot).length() + CLEAR_OF_ITSELF;
            let steps = [
                (ahead >= own_length).then_some(own_length),
                (astern >= with_tractor && ahead >= 0.0).then_some(-with_tractor),
            ];
            let forward = self.movers[mover].axle.forward;
            trials.extend(
                steps
                    .into_iter()
                    .flatten()
                    .map(|step| (mover, Unit { pose: unit.pose.shifted(forward * step), ..unit })),
            );
        }
        let found = if trials.is_empty() {
            Vec::new()
        } else {
            call.easy_ways(self.deck.deck, &trials.iter().map(|trial| trial.1).collect_vec())
        };
        for ((mover, trial), way) in trials.into_iter().zip(found) {
            if let Some(way) = way {
                self.note(mover, call.vehicle(trial.lot).axle_at(trial.pose).origin, way);
            }
        }
        self.left(block).any(|mover| self.lead(mover).is_some())
    }

    /// Where there is less room, a unit may still turn out of its place. Those with most room round them are tried.
    fn try_singly(&mut self, block: Option<usize>) -> bool {
        let is_worth_a_try = |&mover: &usize| {
            self.movers[mover].failed_at < Some(self.movers[mover].openness) && self.has_room_to_move(mover)
        };
        let candidates =
            self.left(block).filter(is_worth_a_try).k_largest_by_key(MOST_TRIED, |&mover| self.movers[mover].openness);
        candidates.collect_vec().into_iter().any(|mover| self.try_alone(mover))
    }

    fn has_room_to_move(&self, mover: usize) -> bool {
        let [astern, ahead] = self.free_runs(mover);
        astern.max(ahead) > LEAST_RUN && ahead >= 0.0 || self.movers[mover].is_on_landing
    }

    fn try_alone(&mut self, mover: usize) -> bool {
        let (unit, mut others) = (self.movers[mover].unit, self.waiting.clone());
        others.remove(&unit.id);
        let Some(way) = (self.call)().among(others).ways(self.deck.deck, &[unit]).remove(0) else {
            self.movers[mover].failed_at = Some(self.movers[mover].openness);
            return false;
        };
        self.note(mover, self.movers[mover].axle.origin, way);
        true
    }

    /// A unit beside open ground that has no room to move, and that no other block's going would give any.
    fn wedged_in(&self, block: usize) -> Option<usize> {
        let is_own = |other: usize| self.movers[other].is_gone || self.movers[other].block == block;
        let is_wedged = |&mover: &usize| {
            let own = &self.movers[mover];
            let mut in_line = own.runs.iter().flat_map(|(_, others)| others);
            let was_tried =
                own.failed_at == Some(own.openness) || self.free_runs(mover).iter().all(|&run| run <= LEAST_RUN);
            let is_beside = |&other: &usize| !self.movers[other].is_gone && self.movers[other].file() != own.file();
            own.openness >= OPEN
                && was_tried
                && !own.neighbours.iter().any(is_beside)
                && in_line.all(|&(_, other)| is_own(other))
        };

        self.left(Some(block)).filter(is_wedged).max_by_key(|&mover| self.movers[mover].openness)
    }

    /// The unit whose place is of most use to the others: beside open ground, and in a long file; or else nearest the ramp.
    fn best_to_free(&self) -> usize {
        let in_file = self.left(None).counts_by(|mover| self.movers[mover].file());
        let worth = |own: &Mover| (own.openness * in_file[&own.file()].min(4), std::cmp::Reverse(own.metres_off));
        self.left(None).max_by_key(|&mover| worth(&self.movers[mover])).expect("some unit is left")
    }
}
