//! The poses that a search starts from: along a unit's own axis, out of a mouth, or on a landing.

use itertools::iproduct;

use super::gate::{Door, Facing};
use super::motion::{LEAST_RUN, Move};
use super::tree::{Course, Node, Tree};
use super::vehicle::Vehicle;
use crate::geometry::{Frame, Point, direction, point};
use crate::model::Mouth;

/// A run has no more seeds than this each way, however long the deck.
const MOST_ON_A_RUN: f64 = 400.0;

/// Adds a root, and poses a metre apart on the straight run through it. Gives them all, the nearest first.
pub(super) fn along_run(tree: &mut Tree, course: &Course, root: Node, (astern, ahead): (f64, f64)) -> Vec<u32> {
    let parent = tree.add(root);
    let mut seeds = vec![(0.0, parent)];
    for (sense, run) in [(1.0, ahead), (-1.0, -astern)] {
        let spacing = LEAST_RUN.max(run / MOST_ON_A_RUN);
        let whole = (1..=(run / spacing) as u32).map(|step| f64::from(step) * spacing);
        // Right up against whatever ends the run, there is the most room to pull out the other way.
        let end = Some(run - 0.05).filter(|&end| end > 0.1);
        let (mut toll, mut driven) = (0.0, 0.0);
        for distance in whole.filter(|&distance| distance < run - 0.05).chain(end) {
            let step = Move::straight(sense * distance);
            let frame = step.from(root.frame);
            toll += course.toll(frame) * (distance - std::mem::replace(&mut driven, distance));
            // A shuffle of less than a metre is allowed only as the very first move, and is the last resort.
            let cost = root.cost
                + toll
                + distance * if sense > 0.0 { 0.9 } else { 1.1 }
                + if distance < LEAST_RUN { 60.0 } else { 0.0 };
            let lane = course.lane_at(frame, root.lane);
            seeds.push((distance, tree.add(Node { frame, parent: Some(parent), step, lane, cost })));
        }
    }
    seeds.sort_by(|a, b| a.0.total_cmp(&b.0));
    seeds.into_iter().map(|(_, seed)| seed).collect()
}

pub(super) fn root(frame: Frame, lane: Option<u16>) -> Node {
    Node { frame, parent: None, step: Move::default(), lane, cost: 0.0 }
}

/// Adds the door's lane to the course, and poses that lead straight into it to the tree. With `NoseFirst`, they face
/// the mouth.
pub(super) fn at_door(tree: &mut Tree, course: &mut Course, door: Door, facing: Facing) -> Vec<u32> {
    let vehicle = course.vehicle;
    let lane = course.lanes.len() as u16;
    course.lanes.push(door.mouth.map(|mouth| course.floor.lane(mouth, 2.0 * vehicle.length() + 4.0)));
    let mut seeds = Vec::new();
    match (door.mouth, &course.lanes[usize::from(lane)]) {
        (Some(mouth), Some(own)) => {
            for frame in in_lane(vehicle, mouth, facing) {
                let Some((astern, ahead)) = course.floor.run(vehicle, frame, &[own]) else { continue };
                let run = if frame.forward.dot(mouth.outward) > 0.0 { (astern, 0.0) } else { (0.0, ahead) };
                let off_centre = mouth.frame().to_local(frame.origin).y.abs();
                let tail_first = if facing == Facing::Either && run.1 > 0.0 { vehicle.length() } else { 0.0 };
                seeds.extend(along_run(
                    tree,
                    course,
                    Node { cost: off_centre + tail_first, ..root(frame, Some(lane)) },
                    run,
                ));
            }
        }
        _ => {
            for frame in on_landing(vehicle, door).filter(|&frame| course.floor.run(vehicle, frame, &[]).is_some()) {
                seeds.push(tree.add(root(frame, None)));
            }
        }
    }
    seeds
}

/// Poses side by side in a lane, wholly beyond the mouth.
fn in_lane(vehicle: &Vehicle, mouth: Mouth, facing: Facing) -> Vec<Frame> {
    let slack = (mouth.width() - vehicle.width()) / 2.0 - 0.03;
    let each_side = (slack / 0.6).ceil().clamp(0.0, 6.0);
    let offsets = (-each_side as i32..=each_side as i32).map(|step| slack * f64::from(step) / each_side.max(1.0));
    let senses: &[f64] = match facing {
        Facing::NoseFirst => &[1.0],
        Facing::TailFirst => &[-1.0],
        Facing::Either => &[1.0, -1.0],
    };
    let pose = |(&sense, y): (&f64, f64)| {
        let centre = Frame { origin: point(vehicle.length() / 2.0 + 0.05, y), forward: Point::X * sense };
        mouth.frame().then(centre).then(Frame { origin: -vehicle.hull.centre(), forward: Point::X })
    };
    iproduct!(senses, offsets).map(pose).collect()
}

/// Poses with one end of the vehicle on a landing.
fn on_landing(vehicle: &Vehicle, door: Door) -> impl Iterator<Item = Frame> {
    let shares = [0.0, -0.2, 0.2, -0.4, 0.4];
    iproduct!(shares, shares, 0..8, vehicle.discs).map(move |(x, y, eighth, end)| {
        let forward = direction(45.0 * f64::from(eighth));
        Frame { origin: door.landing.centre() + door.landing.size() * point(x, y) - forward.rotate(end), forward }
    })
}
