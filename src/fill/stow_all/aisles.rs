//! The few lanes that cars use: from each end of a deck to its ramp, and across the decks between that and the quay.

use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::consignment::{Consignment, PortSet, port_set};
use super::ground::reached_ground;
use super::stower::Stower;
use crate::check::DeckView;
use crate::check::way::{Raster, Sweep, Way, calls_of};
use crate::fill::End;
use crate::fill::drive_lanes::MARGIN;
use crate::geometry::{Bounds, Ground, Pose, Solid};
use crate::model::{DeckIndex, PerDeck, Placement, PortIndex, Unit};

/// What a metre of lane costs where cargo stands already, in metres of driving.
const CARGO_TOLL: u8 = 60;

pub(super) const ENDS: [End; 2] = [End::Aft, End::Forward];

/// Those of one deck.
#[derive(Clone, Default)]
pub(super) struct Aisles {
    /// Where a car can stand and be driven to. `None` if there is no such place.
    pub ground: Option<Ground>,
    /// From each of the [`ENDS`] to the door.
    pub spines: [Vec<Bounds>; 2],
    pub door_x: f64,
    /// A car in the open at each end.
    pub probes: Vec<Unit>,
    /// What the cars of other decks are driven along.
    pub trunk: Vec<Sweep>,
    /// The decks that its own cars cross.
    pub crosses: Vec<DeckIndex>,
    /// The ports at which cargo that is aboard already shuts it off.
    pub shut_at: PortSet,
}

/// To each end of each deck, for the first of some `vehicles` that can be driven there. Its ways are wide enough for all of much its
/// size.
pub(super) fn aisles(stower: &Stower, vehicles: &[Consignment], decks: &[DeckIndex]) -> PerDeck<Aisles> {
    let inspection = &stower.inspection;
    let mut tolls = stower.lanes.tolls(inspection);
    for Placement { deck, unit } in inspection.plan().units() {
        tolls[deck].paint(inspection.body(&unit).footprint().bounds().grown(0.5), CARGO_TOLL);
    }
    let call = stower.ways.at(inspection, None).paying(&tolls);
    let for_vehicle = |deck: DeckIndex, car: &Consignment| {
        let view = inspection.deck(deck);
        let ground = Ground::new(reached_ground(view, &car.slot));
        let mut own = Aisles { door_x: ground.bounds().centre().x, ..Aisles::default() };
        if calls_of(inspection, car.lot).is_empty() {
            return (Aisles { ground: Some(ground), ..own }, Vec::new());
        }
        let probes = ENDS.iter().filter_map(|&end| probe(view, &ground, car, end)).collect_vec();
        let mut beyond = Vec::new();
        for (end, way) in
            call.broad_ways(deck, &probes).into_iter().enumerate().filter_map(|(end, way)| Some((end, way?)))
        {
            let (here, others): (Vec<_>, Vec<_>) =
                Way::sweeps(inspection, [&way]).into_iter().partition(|sweep| sweep.deck == deck);
            own.spines[end] = rectangles(view, &here);
            own.door_x = way.exit().map_or(own.door_x, |door| door.landing.centre().x);
            own.crosses.extend(way.decks_crossed());
            own.ground = Some(ground.clone());
            beyond.extend(others);
        }
        let is_shut = |port: &PortIndex| {
            stower.ways.at(inspection, Some(*port)).easy_ways(deck, &probes).iter().all(Option::is_none)
        };
        if own.crosses.iter().chain([&deck]).any(|&crossed| !inspection.deck(crossed).units.is_empty()) {
            own.shut_at = port_set(inspection.plan().ports.keys().filter(is_shut));
        }
        (Aisles { probes, ..own }, beyond)
    };
    let of_deck = |&deck: &DeckIndex| {
        let (mut own, mut beyond) = (Aisles::default(), Vec::new());
        for vehicle in vehicles {
            let (more, further) = for_vehicle(deck, vehicle);
            if own.ground.is_none() {
                (own, beyond) = (more, further);
            } else if let Some(end) =
                (0..ENDS.len()).find(|&end| own.spines[end].is_empty() && !more.spines[end].is_empty())
            {
                own.spines[end].clone_from(&more.spines[end]);
                own.probes.extend(more.probes);
                beyond.extend(further);
            }
            if own.spines.iter().all(|spine| !spine.is_empty()) {
                break;
            }
        }
        (own, beyond)
    };
    let found: Vec<_> = decks.par_iter().with_max_len(1).map(of_deck).collect();
    let mut all = inspection.plan().ship.per_deck(Aisles::default());
    let (own, beyond): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    for (&deck, own) in decks.iter().zip(own) {
        all[deck] = own;
    }
    for sweep in
        beyond.into_iter().flatten().unique_by(|sweep| (sweep.deck, sweep.frame.origin.to_array().map(f64::to_bits)))
    {
        all[sweep.deck].trunk.push(sweep);
    }
    all
}

/// The ground that some sweeps need, with room to spare.
pub(super) fn rectangles(deck: DeckView, sweeps: &[Sweep]) -> Vec<Bounds> {
    let mut kept = Raster::over(deck.site().plating.bounds(), false);
    for sweep in sweeps {
        kept.paint_near(sweep.frame, sweep.area, MARGIN, true);
    }
    kept.rectangles(|is_kept| is_kept)
}

/// A car that stands in the open near one end of the ground, and near its middle line.
fn probe(deck: DeckView, ground: &Ground, car: &Consignment, end: End) -> Option<Unit> {
    let (extent, sense) = (ground.bounds(), if end == End::Aft { 1.0 } else { -1.0 });
    if extent.is_empty() {
        return None;
    }
    let start = if end == End::Aft { extent.min.x } else { extent.max.x };
    let offsets = (0..(extent.size().y / 1.5) as i32)
        .map(|step| f64::from((step + 1) / 2 * if step % 2 == 0 { 1 } else { -1 }) * 1.5);
    let poses = iproduct!(2..(extent.size().x / 4.0) as i32, offsets).map(|(step, y)| {
        Pose::new(start + sense * 4.0 * f64::from(step), extent.centre().y - 1.0 + y, 90.0 - sense * 90.0)
    });
    let is_open = |pose: &Pose| {
        let around = [(0.0, 0.0), (3.0, 0.0), (0.0, 0.7), (0.0, -0.7)]
            .map(|(x, y)| Pose::new(pose.at.x + sense * x, pose.at.y + y, pose.heading));
        ground.contains(pose.at) && around.into_iter().all(|pose| deck.admits(car.slot.at(pose), |_| false))
    };
    poses.into_iter().find(is_open).map(|pose| Placement::new(deck.deck, car.lot, pose).unit)
}
