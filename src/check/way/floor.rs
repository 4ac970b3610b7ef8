//! One deck as a driver finds it: all that is in the way, and the tests against that.

use std::sync::Arc;

use super::motion::Move;
use super::raster::Raster;
use super::slab::Slab;
use super::vehicle::Vehicle;
use crate::check::{DeckView, Forbidden, Profile, Stay};
use crate::geometry::{Bounds, Frame, Grid, Ground, Outside, Region, Segment, Solid, point};
use crate::model::Mouth;

/// Clearance is measured up to this distance.
const FAR: f64 = 3.0;
/// A straight run is looked along in stretches of this length, since most end long before the deck does.
const STRETCH: f64 = 16.0;

struct Slabs {
    all: Vec<Slab>,
    index: Grid,
}

impl Slabs {
    fn new(all: Vec<Slab>, clearance: &mut Raster<f32>) -> Self {
        for slab in &all {
            clearance.update(slab.bounds().grown(FAR), |centre, least| {
                *least = least.min(slab.squared_distance(centre) as f32)
            });
        }
        Self { index: Grid::new(all.iter().map(Slab::bounds).collect()), all }
    }
}

pub(super) struct Floor {
    /// What may be driven on, but for cargo and steps.
    ground: Arc<Ground>,
    structure: Arc<Slabs>,
    cargo: Option<Slabs>,
    /// The square of the distance from each cell's centre to the nearest slab.
    pub clearance: Raster<f32>,
}

/// The straight lane beyond a mouth, where the deck no longer matters.
pub(super) struct Lane {
    /// What of the deck is in this area is not in the way.
    pub area: Slab,
    /// Its sides and far end, and what is left of the slabs that reach into it.
    walls: Vec<Slab>,
}

impl Floor {
    /// With no cargo aboard. With no `lot`, no limit or panel closes any of it.
    pub fn empty(deck: DeckView, lot: Option<&Profile>) -> Self {
        let site = deck.site();
        let landings = deck.plan.ship.landings(&deck.own().id).map(|(_, landing, _)| Region::within(landing.points()));
        let plating = Region::union(landings.chain([site.plating.region().clone()]));
        let forbidden = lot.map(|lot| Forbidden::new(deck, lot)).unwrap_or_default();
        let closed = forbidden.barred.into_iter().filter(|barred| !barred.is_drivable).map(|barred| barred.region);
        let ground = plating.difference(&Region::union(closed.chain([site.obstructed().region().clone()])));
        let steps = forbidden.fences.iter().filter(|fence| fence.stay == Stay::EitherSide);
        let edges = ground.edges().chain(steps.flat_map(|step| step.ground.region().edges()));
        let mut clearance = Raster::over(site.plating.bounds(), (FAR * FAR) as f32);
        let structure = Arc::new(Slabs::new(edges.map(Slab::along).collect(), &mut clearance));
        Self { ground: Arc::new(Ground::new(ground)), structure, cargo: None, clearance }
    }

    /// This empty floor with some units of the deck standing on it.
    pub fn among(&self, deck: DeckView, standing: &[usize]) -> Self {
        let mut slabs = Vec::new();
        for &unit in standing {
            Slab::of_shape(&deck.body(unit).footprint(), &mut slabs);
        }
        slabs.dedup();
        let mut clearance = self.clearance.clone();
        let cargo = Some(Slabs::new(slabs, &mut clearance));
        Self { ground: self.ground.clone(), structure: self.structure.clone(), cargo, clearance }
    }

    /// Offers `found` each slab that may be in `area`, until it answers true. In a lane, its walls replace the deck.
    #[inline]
    fn any_slab(&self, area: Bounds, lanes: &[&Lane], mut found: impl FnMut(&Slab) -> bool) -> bool {
        let mut on_deck = |slabs: &Slabs| {
            slabs.index.any(area, |index| {
                let slab = &slabs.all[index];
                !lanes.iter().any(|lane| slab.meets(&lane.area)) && found(slab)
            })
        };
        on_deck(&self.structure)
            || self.cargo.as_ref().is_some_and(on_deck)
            || lanes.iter().flat_map(|lane| &lane.walls).any(found)
    }

    /// Whether a vehicle that stands clear at `start` touches nothing on a move. `near` is only room to work in.
    pub fn is_clear(&self, vehicle: &Vehicle, start: Frame, step: Move, lanes: &[&Lane], near: &mut Vec<Slab>) -> bool {
        let middle = step.part(0.5).from(start);
        let margin = vehicle.sweep_margin(step);
        let swept = middle.bounds_on_deck(Bounds { min: vehicle.hull.min - margin, max: vehicle.hull.max + margin });
        near.clear();
        self.any_slab(swept, lanes, |slab| {
            near.push(*slab);
            false
        });
        vehicle.passes(middle, step, near)
    }

    /// How far a vehicle can drive straight astern and ahead, the first negative. `None` if it is in something already.
    pub fn run(&self, vehicle: &Vehicle, start: Frame, lanes: &[&Lane]) -> Option<(f64, f64)> {
        if lanes.is_empty() && !self.ground.contains(start.to_deck(vehicle.discs[0])) {
            return None;
        }
        let longest = self.ground.bounds().size().length() + 2.0 * vehicle.length();
        let (mut astern, mut ahead) = (-longest, longest);
        for sense in [1.0, -1.0] {
            let mut looked = 0.0;
            while looked < if sense > 0.0 { ahead } else { -astern } {
                let [from, to] = [looked, looked + STRETCH].map(|run| vehicle.hull.shifted(point(sense * run, 0.0)));
                let is_stuck = self.any_slab(start.bounds_on_deck(from.join(to)), lanes, |slab| {
                    vehicle.each_overlap(&slab.seen_from(start), |from, to| {
                        ahead = if to > 0.0 { ahead.min(from) } else { ahead };
                        astern = if from < 0.0 { astern.max(to) } else { astern };
                    });
                    ahead < 0.0
                });
                if is_stuck {
                    return None;
                }
                looked += STRETCH;
            }
        }
        Some((astern, ahead))
    }

    /// Whether there is more than `room` all along a vehicle's sides.
    pub fn has_room(&self, vehicle: &Vehicle, axle: Frame, room: f64) -> bool {
        let needed = (vehicle.width() / 2.0 + room).min(FAR - 0.1).powi(2) as f32;
        let steps = (vehicle.length() / 2.0).ceil();
        let along = |step: u32| point(vehicle.hull.min.x + vehicle.length() * f64::from(step) / steps, 0.0);
        (0..=steps as u32).all(|step| self.clearance.at(axle.to_deck(along(step))) > needed)
    }

    pub fn lane(&self, mouth: Mouth, depth: f64) -> Lane {
        let half = mouth.width() / 2.0;
        let inside = Slab::of_box(mouth.frame(), Bounds { min: point(0.0, -half), max: point(depth, half) });
        // A little larger, so that the edge of the deck or the hole that the mouth lies on is in it.
        let area = inside.grown(0.001);
        let [near_right, far_right, far_left, near_left] = inside.corners();
        let sides = [(near_right, far_right), (far_right, far_left), (far_left, near_left)];
        let mut walls = sides.map(|(from, to)| Slab::along(Segment::new(from, to))).to_vec();
        self.any_slab(area.bounds(), &[], |slab| {
            if slab.meets(&area) {
                slab.edges_outside(&area, &mut walls);
            }
            false
        });
        // Closed ground that starts right at the mouth has lost its edge there, and must get it back.
        let sill = Slab::of_box(mouth.frame(), Bounds { min: point(-0.02, -half), max: point(-0.01, half) });
        let closed = Outside(&self.ground).clip(&Region::within(&sill.corners()));
        walls.extend(closed.edges().map(Slab::along));
        Lane { area, walls }
    }
}
