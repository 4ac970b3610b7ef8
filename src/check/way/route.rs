//! A way spelt out as poses, and what it runs into if it was found by leaving something out.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::call::{Call, Stage, Way};
use super::crossing::Leniency;
use super::gate::{Door, Load};
use super::guide::SPARE;
use super::motion::{Move, merged};
use super::slab::Slab;
use super::stop::{Blockage, Stop};
use super::track::Track;
use super::vehicle::Vehicle;
use crate::check::{Barred, DeckView, Forbidden, Inspection, Rule, Stay};
use crate::geometry::{
    Bounds, Frame, Ground, Outside, Point, Pose, Region, Shape, Solid, TOLERANCE, heading_of, point,
};
use crate::model::{DeckIndex, UnitId};

/// The most that a unit's centre moves from one pose to the next.
const SPACING: f64 = 0.25;

/// One unit's way, for people and other programs to follow.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// From its place on. Each but the first begins in a mouth, and each ends in one, unless it is stopped.
    pub drives: Vec<Drive>,
    /// The box round the unit and its tractor, about the unit's centre.
    pub body: Bounds,
    /// Why it ends short of the quay.
    pub blockage: Option<Blockage>,
}

/// The part of a route that is on one deck.
#[derive(Clone, Debug, PartialEq)]
pub struct Drive {
    pub deck: DeckIndex,
    /// Of the unit's centre.
    pub poses: Vec<Pose>,
    /// The poses at which it changes direction, by their indexes.
    pub reversals: Vec<usize>,
}

/// Some of the ground that a way needs: a box, in the axes of a frame.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub deck: DeckIndex,
    pub frame: Frame,
    pub area: Bounds,
    /// The first straight run out of a unit's place, which needs no room to spare.
    pub is_straight_out: bool,
    /// That the unit needs over it.
    pub headroom: Option<f64>,
}

impl Sweep {
    /// With the room that it needs to be sure of passing.
    pub(super) fn slab(self) -> Slab {
        Slab::of_box(self.frame, self.area).grown(if self.is_straight_out { -TOLERANCE } else { SPARE })
    }
}

/// A pose of the axle, and the move that leads to it.
type Step = (Frame, Move);

impl Way {
    /// The door by which it leaves its own deck.
    pub fn exit(&self) -> Option<Door> {
        self.stages[0].track.into.map(|(door, _)| door)
    }

    /// Its poses, for a way that was found with nothing left out.
    pub fn poses(&self, inspection: &Inspection) -> Route {
        self.route(inspection, &[])
    }

    /// The decks that it crosses after its own.
    pub fn decks_crossed(&self) -> impl Iterator<Item = DeckIndex> {
        self.stages[1..].iter().map(|stage| stage.deck)
    }

    pub(super) fn vehicle(&self, inspection: &Inspection) -> Vehicle {
        Vehicle::of(&inspection.plan().lots[self.unit.lot], &inspection.profiles()[self.unit.lot].footprint)
    }

    /// A stage's track, from where this very unit stands if it is the first.
    fn track(&self, stage: &Stage, vehicle: &Vehicle) -> Track {
        if stage.track.from.is_some() {
            return Track::clone(&stage.track);
        }
        let start = vehicle.axle_at(self.unit.pose);
        let lead = Move::straight(start.to_local(stage.track.start.origin).x);
        let moves = if stage.track.moves.is_empty() {
            Vec::new()
        } else {
            merged([lead].into_iter().chain(stage.track.moves.clone()), false)
        };
        Track { start, moves, ..Track::clone(&stage.track) }
    }

    /// Whether two units of a lot take the same way, but for the run along their own file.
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.stages[0].track, &other.stages[0].track)
    }

    /// The ground that some ways pass over. A track that several share is in it once.
    pub fn sweeps<'a>(inspection: &Inspection, ways: impl IntoIterator<Item = &'a Self>) -> Vec<Sweep> {
        let (mut sweeps, mut seen) = (Vec::new(), FxHashSet::default());
        for way in ways {
            let vehicle = way.vehicle(inspection);
            let headroom = inspection.profiles()[way.unit.lot].headroom;
            sweeps.push(Sweep { headroom, ..way.run_to_track(&vehicle) });
            let size = vehicle.hull.size().to_array().map(|metres| (metres * 10.0).ceil() as u32);
            for stage in way
                .stages
                .iter()
                .filter(|stage| seen.insert((Arc::as_ptr(&stage.track), size, headroom.map(f64::to_bits))))
            {
                sweeps.extend(way.sweeps_of(stage, &vehicle).into_iter().map(|sweep| Sweep { headroom, ..sweep }));
            }
        }
        sweeps
    }

    /// From its place to where its first track begins, which may be at another unit of its file.
    pub(super) fn run_to_track(&self, vehicle: &Vehicle) -> Sweep {
        let frame = vehicle.axle_at(self.unit.pose);
        let lead = point(frame.to_local(self.stages[0].track.start.origin).x, 0.0);
        Sweep {
            deck: self.stages[0].deck,
            frame,
            area: vehicle.hull.join(vehicle.hull.shifted(lead)),
            is_straight_out: true,
            headroom: None,
        }
    }

    pub(super) fn sweeps_of(&self, stage: &Stage, vehicle: &Vehicle) -> Vec<Sweep> {
        let track = self.track(stage, vehicle);
        let mut is_straight_out = track.from.is_none();
        let mut sweeps =
            vec![Sweep { deck: stage.deck, frame: track.start, area: vehicle.hull, is_straight_out, headroom: None }];
        let mut at = track.start;
        for step in track.moves {
            is_straight_out &= step.is_straight();
            let parts = (step.turn.abs() * vehicle.reach() / 0.3).ceil().max(1.0);
            let margin = vehicle.sweep_margin(step.part(1.0 / parts));
            let area = Bounds { min: vehicle.hull.min - margin, max: vehicle.hull.max + margin };
            for part in 0..parts as u32 {
                let frame = step.part((f64::from(part) + 0.5) / parts).from(at);
                sweeps.push(Sweep { deck: stage.deck, frame, area, is_straight_out, headroom: None });
            }
            at = step.from(at);
        }
        sweeps
    }

    /// The standing units that it passes through, or too near to be sure of, on the decks where it was let do so.
    pub(super) fn blockers(&self, call: &Call) -> Vec<UnitId> {
        let vehicle = self.vehicle(call.inspection);
        let lenient = self.stages.iter().filter(|stage| stage.leniency != Leniency::None);
        standing_in(call, lenient.flat_map(|stage| self.sweeps_of(stage, &vehicle)))
    }

    /// Those of its blockers that are between its place and where the track that it shares begins.
    pub(super) fn blockers_on_own_file(&self, call: &Call) -> Vec<UnitId> {
        let first = &self.stages[0];
        let vehicle = self.vehicle(call.inspection);
        let is_at_start = vehicle.axle_at(self.unit.pose) == first.track.start;
        let run = (first.leniency != Leniency::None && !is_at_start).then(|| self.run_to_track(&vehicle));
        standing_in(call, run.into_iter())
    }

    /// The first thing of the ship's own that stops it.
    pub(super) fn stop_of_the_ship(&self, inspection: &Inspection) -> Option<Stop> {
        self.route(inspection, &[]).blockage.map(|blockage| blockage.stop).filter(|stop| stop.is_the_ship())
    }

    /// Its poses up to the first thing of the ship's own that stops it, or else up to the first of its `blockers`.
    pub(super) fn route(&self, inspection: &Inspection, blockers: &[UnitId]) -> Route {
        let vehicle = self.vehicle(inspection);
        let footprint = inspection.profiles()[self.unit.lot].footprint.bounds().shifted(point(vehicle.to_centre, 0.0));
        let (mut stages, mut stop) = (Vec::new(), None);
        for stage in &self.stages {
            let track = self.track(stage, &vehicle);
            let mut steps = between_mouths(&track, footprint, vehicle.to_centre);
            stop = self.stop_on(inspection, stage, &vehicle, &mut steps);
            stages.push((stage, steps));
            if stop.is_some() {
                break;
            }
        }
        let is_cargo = stop.is_none() && self.stages.iter().any(|stage| stage.leniency != Leniency::None);
        if is_cargo {
            cut_at_blocker(inspection, &mut stages, &vehicle, blockers);
        }
        let drives = stages.into_iter().map(|(stage, steps)| drive(stage.deck, &steps, vehicle.to_centre)).collect();
        let blockage =
            stop.or(is_cargo.then_some(Stop::Cargo)).map(|stop| Blockage { stop, blockers: blockers.to_vec() });
        Route { drives, body: vehicle.hull.shifted(point(-vehicle.to_centre, 0.0)), blockage }
    }

    /// What of the ship stops it on one stage. The steps after that are taken off.
    fn stop_on(
        &self,
        inspection: &Inspection,
        stage: &Stage,
        vehicle: &Vehicle,
        steps: &mut Vec<Step>,
    ) -> Option<Stop> {
        let (deck, track) = (inspection.deck(stage.deck), &stage.track);
        let (lot, profile) = (&deck.plan.lots[self.unit.lot], &deck.profiles[self.unit.lot]);
        if stage.leniency >= Leniency::NoLimits {
            let closed = closed_ground(deck, Forbidden::new(deck, profile));
            let body = Shape::rectangle(vehicle.length(), vehicle.width());
            for (index, (frame, _)) in steps.iter().enumerate() {
                let body = body.at(vehicle.hull_at(*frame).frame);
                if let Some((rule, ground)) = closed.iter().find(|(_, ground)| body.enters(ground)) {
                    let shared = ground.clip(&body.region());
                    let at = shared.inner_point().unwrap_or(body.frame.origin);
                    steps.truncate(index + 1);
                    return Some(Stop::Ground {
                        deck: stage.deck,
                        at,
                        rule: *rule,
                        by: deck.least_excess(*rule, profile, &shared),
                    });
                }
            }
        }
        let load = Load { width: vehicle.width(), headroom: profile.headroom, weight: lot.weight };
        let refusal = |door: Door| {
            load.refused_by(&deck.plan.ship.ramps[door.ramp]).map(|limit| Stop::Ramp { ramp: door.ramp, limit })
        };
        let Some((door, _)) = track.into else {
            let end = steps.last().map_or(track.start, |(frame, _)| *frame);
            let is_in = |door: &Door| door.landing.meets(vehicle.hull_at(end).bounds());
            let doors = inspection.doors();
            let mut doors_here =
                track.from.into_iter().chain(doors.on_deck[stage.deck].iter().map(|&door| doors.all[door]));
            // Where no ramp would take it, it matters little that it cannot get to one.
            let refusals: Option<Vec<_>> =
                doors.on_deck[stage.deck].iter().map(|&door| refusal(doors.all[door])).collect();
            if let Some(&first) = refusals.as_ref().and_then(|refusals| refusals.first()) {
                return Some(first);
            }
            let outline = Shape::rectangle(vehicle.length(), vehicle.width());
            let outline = outline.at(vehicle.hull_at(end).frame);
            return Some(match doors_here.find(is_in) {
                _ if track.from.is_none() && track.moves.is_empty() && outline.enters(&Outside(deck.site().open())) => {
                    Stop::InPlace { is_towed: lot.is_towed() }
                }
                Some(door) => Stop::Mouth { deck: stage.deck, ramp: door.ramp },
                None => Stop::Corner { deck: stage.deck, at: end.to_deck(vehicle.discs[1]) },
            });
        };
        refusal(door)
    }
}

fn standing_in(call: &Call, sweeps: impl Iterator<Item = Sweep>) -> Vec<UnitId> {
    let mut found = Vec::new();
    for sweep in sweeps {
        let deck = call.inspection.deck(sweep.deck);
        let swept = sweep.slab();
        deck.index().each(swept.bounds(), |unit| {
            let footprint = deck.body(unit).footprint();
            if call.stands(&deck.units[unit]) && swept.meets(&Slab::of_box(footprint.frame, footprint.shape.bounds())) {
                found.push(deck.units[unit].id);
            }
        });
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The plating that may not be driven on, and the steps between panels, each with the rule that says so.
fn closed_ground(deck: DeckView, forbidden: Forbidden) -> Vec<(Rule, Ground)> {
    let barred = forbidden.barred.into_iter().filter(|barred| !barred.is_drivable);
    let barred = barred.map(|Barred { rule, region, .. }| (rule, deck.site().plating.clip(&region)));
    let steps = forbidden.fences.iter().filter(|fence| fence.stay == Stay::EitherSide).map(|step| {
        let beside = step.ground.region().offset(0.02, 0.01).difference(step.ground.region());
        (Rule::KeepClear, deck.site().plating.clip(&beside))
    });
    let all = barred.chain(steps).filter(|(_, region): &(Rule, Region)| !region.is_empty());
    all.map(|(rule, region)| (rule, Ground::new(region))).collect()
}

/// A track's steps, less those at either end on which the unit is wholly in a lane.
fn between_mouths(track: &Track, footprint: Bounds, to_centre: f64) -> Vec<Step> {
    let mut steps = track.frames_for(to_centre, SPACING);
    let is_beyond = |door: Option<Door>, (frame, _): &Step| {
        let mouth = door.and_then(|door| door.mouth);
        mouth.is_some_and(|mouth| Slab::of_box(*frame, footprint).seen_from(mouth.frame()).bounds().min.x > -0.1)
    };
    let into = track.into.map(|(door, _)| door);
    while steps.len() > 1 && is_beyond(into, &steps[steps.len() - 1]) {
        steps.pop();
    }
    let inside = steps.iter().take_while(|step| is_beyond(track.from, step)).count();
    steps.split_off(inside.min(steps.len() - 1))
}

fn cut_at_blocker(
    inspection: &Inspection,
    stages: &mut Vec<(&Stage, Vec<Step>)>,
    vehicle: &Vehicle,
    blockers: &[UnitId],
) {
    for margin in [-TOLERANCE, 2.0 * SPARE] {
        for (index, (stage, steps)) in stages.iter_mut().enumerate() {
            let units = blockers.iter().filter_map(|&id| inspection.plan().unit_on(stage.deck, id));
            let footprints = units.map(|unit| inspection.body(unit).footprint());
            let slabs: Vec<_> =
                footprints.map(|footprint| Slab::of_box(footprint.frame, footprint.shape.bounds())).collect();
            let hits = |(frame, _): &Step| slabs.iter().any(|slab| vehicle.hull_at(*frame).grown(margin).meets(slab));
            if let Some(hit) = steps.iter().position(hits) {
                steps.truncate(hit.max(1));
                return stages.truncate(index + 1);
            }
        }
    }
}

fn drive(deck: DeckIndex, steps: &[Step], to_centre: f64) -> Drive {
    let pose = |(frame, _): &Step| Pose {
        at: frame.to_deck(Point::X * to_centre),
        heading: heading_of(frame.forward).rem_euclid(360.0),
    };
    let (mut reversals, mut sense) = (Vec::new(), 0.0);
    for (index, (_, step)) in steps.iter().enumerate().skip(1).filter(|(_, (_, step))| step.distance != 0.0) {
        if step.distance * sense < 0.0 {
            reversals.push(index - 1);
        }
        sense = step.distance;
    }
    Drive { deck, poses: steps.iter().map(pose).collect(), reversals }
}
