//! Turns one deck's slices into cars in lanes.

use itertools::Itertools;

use super::aisles::ENDS;
use super::consignment::Consignment;
use super::hold::{Hold, Laid, TRUNK};
use super::stower::Stower;
use crate::check::Inspection;
use crate::fill::access::reachable;
use crate::fill::lanes::Grain;
use crate::fill::{FillOptions, Room};
use crate::geometry::Grid;
use crate::geometry::{Bounds, Point, Pose, Region, point};
use crate::model::Placement;
use crate::summary::{BLOCK_REACH, cluster, is_crumb};

/// A car that is tucked in among others needs this many metres ahead of it to get out.
const RUN_OUT: [f64; 3] = [2.0, 4.5, 7.0];

/// In metres: with less room than this at both ends of a file, no car can be turned out of it, or parked in it last.
const ROOM_TO_TURN_OUT: f64 = 1.6;

/// One deck's orders.
#[derive(Clone)]
pub(super) struct Orders {
    pub laid: Vec<Laid>,
    /// For each slice, how many metres further in its starboard half ends than its port half.
    pub steps: Vec<f64>,
    /// Whether there is room to do without shifts in the lanes.
    pub is_roomy: bool,
    /// Whether it can spare the last place of each closed file.
    pub leaves_room_to_turn: bool,
    /// Places that a slice must leave empty.
    pub shunned: Vec<(usize, Point)>,
}

impl Orders {
    pub fn has_slices_of(&self, other: &Self) -> bool {
        let gist = |laid: &Laid| (laid.slice, laid.end, laid.avoids, laid.is_free);
        self.is_roomy == other.is_roomy && self.laid.iter().map(gist).eq(other.laid.iter().map(gist))
    }

    /// Whether they would be packed the same.
    pub fn is_like(&self, other: &Self) -> bool {
        self.has_slices_of(other) && self.steps == other.steps && self.shunned == other.shunned
    }
}

#[derive(Clone, Default)]
pub(super) struct Packed {
    /// For each slice.
    pub poses: Vec<Vec<Pose>>,
    /// How far in each slice really ends, in square metres.
    pub to: Vec<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Lanes {
    Straight,
    Shifted,
    Crosswise,
}

pub(super) struct Packer<'a> {
    pub stower: &'a Stower,
    pub hold: &'a Hold,
    pub cargo: &'a [Consignment],
    pub crosswise: bool,
}

impl Packer<'_> {
    pub fn pack(&self, orders: &Orders) -> Packed {
        let (laid, mut inspection) = (&orders.laid, self.stower.inspection.clone());
        let mut packed = Packed { poses: vec![Vec::new(); laid.len()], to: vec![0.0; laid.len()] };
        // Each slice's edge, in metres inwards: where its last row starts, and where it ends.
        let mut edges: Vec<Option<(f64, f64)>> = vec![None; laid.len()];
        let order =
            (0..laid.len()).sorted_by_key(|&slice| (laid[slice].is_free, laid[slice].slice.cargo)).collect_vec();
        for &index in &order {
            let (own, step) = (&laid[index], orders.steps[index]);
            let cargo = &self.cargo[own.slice.cargo];
            let deeper = (0..laid.len()).filter(|&other| {
                laid[other].end == own.end && self.cargo[laid[other].slice.cargo].legs().meet(cargo.legs())
            });
            let before = deeper.filter_map(|other| Some((edges[other]?, other))).max_by(|a, b| a.0.1.total_cmp(&b.0.1));
            let start = before.map_or(inward(own, self.hold.x_at(own.end, 0.0)) - 2.0, |(edge, _)| edge.0);
            let stays =
                before.filter(|&(_, other)| self.cargo[laid[other].slice.cargo].stays_through & cargo.ports != 0);
            let tucked_in_to = stays.map_or(f64::MIN, |(edge, _)| edge.1 + 2.0);

            let begins = before.map_or(0.0, |(_, other)| packed.to[other]);
            let expected = inward(own, self.hold.x_at(own.end, begins + own.to - own.from));
            let depth = |pose: &Pose| inward(own, pose.at.x) + step * pose.at.y.signum() / 2.0;
            let mut poses = Vec::new();
            let length = cargo.slot.footprint.bounds().size().x;
            for reach in [length.max(7.0) + step.abs() / 2.0, 30.0, 1e4] {
                poses = self.places(
                    &inspection,
                    own,
                    own.avoids,
                    (start, expected + reach),
                    if orders.is_roomy { Lanes::Straight } else { Lanes::Shifted },
                );
                poses.retain(|pose| inward(own, pose.at.x) > tucked_in_to || self.can_run_out(&inspection, own, *pose));
                poses.retain(|pose| {
                    !orders.shunned.iter().any(|&(slice, at)| slice == index && at.distance(pose.at) < 1.0)
                });
                if orders.leaves_room_to_turn {
                    poses = self.with_room_to_turn_out(&inspection, own, poses);
                }
                if poses.len() >= own.slice.units {
                    break;
                }
            }
            poses.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
            let poses = first_without_crumbs(poses, own.slice.units, cargo);
            if let Some(last) = poses.last().map(depth) {
                edges[index] = Some((last - step.abs() / 2.0 - length, last + step.abs() / 2.0 + length / 2.0));
                packed.to[index] = self.hold.area_to(own.end, inward(own, last));
            }
            inspection = self.with(&inspection, cargo, &poses);
            packed.poses[index] = poses;
        }
        // What is left over takes the lanes, if it is in nobody's way there.
        for &index in order.iter().filter(|&&index| laid[index].is_free) {
            let (own, short) = (&laid[index], laid[index].slice.units - packed.poses[index].len());
            if short > 0 {
                let near = inward(own, self.hold.x_at(own.end, packed.to[index]));
                let more = self
                    .places(
                        &inspection,
                        own,
                        0,
                        (-1e4, 1e4),
                        if self.crosswise { Lanes::Crosswise } else { Lanes::Shifted },
                    )
                    .into_iter();
                let more = more.filter(|pose| self.is_in_an_aisle(*pose) || pose.heading % 180.0 != 0.0);
                let more = more.sorted_by(|a, b| {
                    (inward(own, a.at.x) - near).abs().total_cmp(&(inward(own, b.at.x) - near).abs())
                });
                let more = more.take(short).collect_vec();
                inspection = self.with(&inspection, &self.cargo[own.slice.cargo], &more);
                packed.poses[index].extend(more);
            }
        }
        packed
    }

    fn is_in_an_aisle(&self, pose: Pose) -> bool {
        let aisles = self.hold.aisles.spines.iter().flatten().chain(&self.hold.trunk);
        aisles.into_iter().any(|aisle| aisle.grown(1.5).contains(pose.at))
    }

    /// Every place between two depths. Cars face the door.
    fn places(
        &self,
        inspection: &Inspection,
        own: &Laid,
        avoids: usize,
        (from, to): (f64, f64),
        pattern: Lanes,
    ) -> Vec<Pose> {
        let (cargo, hold) = (&self.cargo[own.slice.cargo], self.hold);
        let mut lanes = self.stower.lanes.across(hold.deck, cargo.legs());
        for (aisle, areas) in [(1, &hold.aisles.spines[0]), (2, &hold.aisles.spines[1]), (TRUNK, &hold.trunk)] {
            lanes.extend(areas.iter().filter(|_| avoids & aisle != 0));
        }
        // A deck with room to spare leaves its landings empty.
        lanes.extend(self.stower.landings(hold.deck).filter(|_| pattern == Lanes::Straight));
        let window = Bounds::between(point(inward(own, from), -1e4), point(inward(own, to), 1e4));
        lanes.retain(|lane| lane.meets(window));
        let ground = hold
            .aisles
            .ground
            .as_ref()
            .map_or_else(Region::default, |ground| ground.region().intersection(&Region::rectangle(window)));
        if ground.is_empty() {
            return Vec::new();
        }
        let faces_aft = hold.x_at(own.end, own.from.midpoint(own.to)) > hold.aisles.door_x;
        let room = Room::new(inspection.deck(hold.deck), &cargo.slot).within(ground).keeping_open(lanes);
        let facing = |faces_aft: bool| {
            let options =
                FillOptions { faces_aft, start: ENDS[own.end], stop_at: None, crosswise: pattern == Lanes::Crosswise };
            if pattern == Lanes::Straight { room.fill_straight(options, Grain::Fine) } else { room.fill(options) }
        };
        let poses = facing(faces_aft);
        // The aisles vouch only for cars, and only on a deck with no other cargo.
        if cargo.is_car && !hold.has_cargo {
            return poses;
        }
        let reached = self.stower.reachable(cargo, hold.deck, &poses);
        if cargo.is_car || 10 * reached.len() >= 9 * poses.len() {
            return reached;
        }
        // A tractor could not get at the nose of a trailer that faced away, so it is reversed over the ramp instead.
        if inspection.plan().lots[cargo.lot].is_towed() {
            let Stower { inspection, ways, .. } = self.stower;
            return reachable(inspection, ways, hold.deck, cargo.lot, &poses, |call, units| {
                call.ways(hold.deck, units)
            });
        }
        // What is too long to turn round here may still be driven in the other way.
        std::cmp::max_by_key(self.stower.reachable(cargo, hold.deck, &facing(!faces_aft)), reached, Vec::len)
    }

    fn can_run_out(&self, inspection: &Inspection, own: &Laid, pose: Pose) -> bool {
        let ahead = |run: f64| Pose { at: pose.at + point(inward(own, run), 0.0), ..pose };
        RUN_OUT.into_iter().all(|run| {
            inspection.deck(self.hold.deck).admits(self.cargo[own.slice.cargo].slot.at(ahead(run)), |_| false)
        })
    }

    /// Leaves out the innermost place of each file that is closed at both ends, as between two pillars.
    fn with_room_to_turn_out(&self, inspection: &Inspection, own: &Laid, mut poses: Vec<Pose>) -> Vec<Pose> {
        let (deck, slot) = (inspection.deck(self.hold.deck), &self.cargo[own.slice.cargo].slot);
        let depth = |pose: &Pose| inward(own, pose.at.x);
        let has_room =
            |pose: &Pose, run: f64| deck.admits(slot.at(pose.shifted(point(inward(own, run), 0.0))), |_| false);
        let pitch = slot.cargo_envelope.bounds().size().x;
        poses.sort_by(|a, b| a.at.y.total_cmp(&b.at.y).then(depth(a).total_cmp(&depth(b))));
        let files = poses.chunk_by(|a, b| a.at.y == b.at.y && depth(b) - depth(a) <= pitch + 0.01);
        let kept = files.flat_map(|file| {
            let is_open = has_room(&file[file.len() - 1], ROOM_TO_TURN_OUT) || has_room(&file[0], -ROOM_TO_TURN_OUT);
            &file[..file.len() - usize::from(!is_open)]
        });
        kept.copied().collect()
    }

    fn with(&self, inspection: &Inspection, cargo: &Consignment, poses: &[Pose]) -> Inspection {
        let mut plan = inspection.plan().clone();
        plan.add_copies(poses.iter().map(|&pose| Placement::new(self.hold.deck, cargo.lot, pose)));
        inspection.follow(plan)
    }
}

/// From an x to a depth that grows inwards from the slice's end, or back.
fn inward(slice: &Laid, x: f64) -> f64 {
    if slice.end == 0 { x } else { -x }
}

/// The first so many places, less any few that an aisle or a casing parts from the rest, if later ones make up for them.
fn first_without_crumbs(mut places: Vec<Pose>, count: usize, cargo: &Consignment) -> Vec<Pose> {
    for _ in 0..3 {
        let index =
            Grid::new(places.iter().take(count).map(|&pose| cargo.slot.at(pose).footprint().bounds()).collect());
        let mut taken = vec![false; count.min(places.len())];
        let blocks = (0..taken.len())
            .map(|seed| cluster(&index, seed, BLOCK_REACH, &mut taken, |_| true))
            .sorted_by_key(Vec::len);
        let crumbs =
            blocks.rev().skip(1).filter(|block| is_crumb(block.len(), usize::MAX)).flatten().sorted().collect_vec();
        if crumbs.is_empty() || places.len() < count + crumbs.len() {
            break;
        }
        crumbs.into_iter().rev().for_each(|crumb| _ = places.remove(crumb));
    }
    places.truncate(count);
    places
}

/// Every deck's orders, and what came of them.
#[derive(Clone, Default)]
pub(super) struct Packing {
    pub orders: Vec<Orders>,
    pub packed: Vec<Packed>,
}

impl Packing {
    /// Units of a hold that found no place, by slice.
    pub fn short(&self, hold: usize) -> impl Iterator<Item = (usize, usize)> {
        let slices = self.orders[hold].laid.iter().zip(&self.packed[hold].poses);
        slices.map(|(laid, poses)| (laid.slice.cargo, laid.slice.units - poses.len()))
    }

    pub fn units_short(&self) -> usize {
        (0..self.orders.len()).flat_map(|hold| self.short(hold)).map(|(_, units)| units).sum()
    }
}
