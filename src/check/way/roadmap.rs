//! The poses on one deck from which a vehicle is known to reach a door.
//!
//! Driving is reversible, so the search from the door and the search from a unit need only meet. Each way that is
//! found joins the map, and the unit in the next lane then mostly needs no search at all.

use rustc_hash::FxHashMap;

use super::floor::Floor;
use super::gate::{Door, Facing};
use super::guide::{Guide, Tolls};
use super::motion::{LEAST_RUN, Move, merged};
use super::seeds::{along_run, at_door, root};
use super::slab::Slab;
use super::track::Track;
use super::tree::{Course, Node, Seen, Tree, cell_of};
use super::vehicle::Vehicle;
use crate::geometry::{Bounds, Frame, Point, point};

/// The map keeps so many poses of each of its cells.
const POSES_A_CELL: usize = 4;
/// Of the joins that could be driven from one pose, so many are tested.
const JOINS_A_POSE: usize = 2;
/// What a search may still try once the map cannot grow, or after many have failed.
const LEAST_BUDGET: usize = 150;

/// How hard a search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Effort {
    Quick,
    Thorough,
    /// As thorough, and it looks for a good way and not just the first.
    Careful,
}

impl Effort {
    /// The most poses to reach.
    fn budget(self) -> usize {
        if self == Self::Quick { 2_500 } else { 30_000 }
    }

    fn poses_a_cell(self) -> u8 {
        if self == Self::Quick { 3 } else { 24 }
    }

    /// How much more the distance that is left counts than what has been driven.
    fn haste(self) -> f64 {
        if self == Self::Careful { 1.6 } else { 2.5 }
    }
}

/// A drive from a node of a search to one of the map.
#[derive(Clone, Copy)]
struct Join {
    from: u32,
    moves: [Move; 2],
    to: u32,
    toll: f64,
    /// Of the whole way.
    cost: f64,
}

pub(super) struct Roadmap<'a> {
    course: Course<'a>,
    goals: Vec<(Door, Facing)>,
    effort: Effort,
    map: Tree,
    /// For each root of the map, the goal that it is in.
    goal_of_root: FxHashMap<u32, usize>,
    by_cell: FxHashMap<u64, Vec<u32>>,
    cell_size: f64,
    /// Where to look for a pose to join, as seen from the vehicle.
    probes: Vec<Frame>,
    guide: Option<Guide>,
    in_vain: Seen,
    grown: usize,
    given_up: usize,
}

impl<'a> Roadmap<'a> {
    pub fn new(
        floor: &'a Floor,
        vehicle: &'a Vehicle,
        goals: Vec<(Door, Facing)>,
        effort: Effort,
        tolls: Option<Tolls>,
    ) -> Self {
        let stride = vehicle.radius.max(0.5 * vehicle.length()).max(3.0);
        let cell_size = 0.6 * stride;
        let mut probes = Vec::new();
        for run in [stride, -stride] {
            probes.extend([0.0, 0.7, -0.7].map(|turn| Move::arc(run, turn).end()));
            probes
                .extend([0.0, cell_size, -cell_size].map(|y| Frame { origin: point(2.4 * run, y), forward: Point::X }));
        }
        let course = Course::new(floor, vehicle, tolls, effort.poses_a_cell());
        let (goal_of_root, by_cell, guide, in_vain, grown, given_up) = Default::default();
        let mut roadmap = Self {
            course,
            goals,
            effort,
            map: Tree::new(-1.0),
            goal_of_root,
            by_cell,
            cell_size,
            probes,
            guide,
            in_vain,
            grown,
            given_up,
        };
        for (goal, (door, facing)) in roadmap.goals.clone().into_iter().enumerate() {
            for seed in at_door(&mut roadmap.map, &mut roadmap.course, door, facing) {
                roadmap.goal_of_root.extend(roadmap.map.node(seed).parent.is_none().then_some((seed, goal)));
                roadmap.map.start_from(&roadmap.course, seed, 0.0);
                roadmap.enter(seed);
            }
        }
        roadmap
    }

    fn cell(&self, frame: Frame) -> u64 {
        cell_of(frame, self.cell_size, 0.8)
    }

    fn has_room_for(&self, frame: Frame) -> bool {
        self.by_cell.get(&self.cell(frame)).is_none_or(|cell| cell.len() < POSES_A_CELL)
    }

    /// Lets other searches join a node of the map. A full cell gives up its dearest pose for a cheaper one.
    fn enter(&mut self, node: u32) {
        let cost = |node: u32| self.map.node(node).cost;
        let cell = self.by_cell.entry(cell_of(self.map.node(node).frame, self.cell_size, 0.8)).or_default();
        if cell.len() < POSES_A_CELL {
            cell.push(node);
        } else if let Some(dearest) = cell.iter_mut().max_by(|a, b| cost(**a).total_cmp(&cost(**b))) {
            *dearest = if cost(node) + 5.0 < cost(*dearest) { node } else { *dearest };
        }
    }

    /// The way of a vehicle that comes out of `door`.
    pub fn cross(&mut self, door: Door, facing: Facing) -> Track {
        // What went into the other mouth nose first comes out of this one with its tail to it.
        let facing = match facing {
            Facing::NoseFirst => Facing::TailFirst,
            Facing::TailFirst => Facing::NoseFirst,
            Facing::Either => Facing::Either,
        };
        let mut tree = Tree::new(1.0);
        let seeds = at_door(&mut tree, &mut self.course, door, facing);
        let at_mouth = Frame { origin: door.landing.centre(), forward: Point::X };
        let track = self.search(tree, &seeds, Some(door)).unwrap_or_else(|| Track::stuck(at_mouth));
        Track { from: Some(door), ..track }
    }

    /// A way that needs no search, for a unit that may be smaller than the map's vehicle. `run` is its own.
    pub fn shortcut(&mut self, own: &Vehicle, start: Frame, run: (f64, f64)) -> Option<Track> {
        if let Some(track) = self.straight_out(own, start) {
            return Some(track);
        }
        let mut tree = Tree::new(1.0);
        // Most units can join the map within a few lengths of their place.
        let reach = 4.0 * self.cell_size + own.length();
        let seeds = along_run(&mut tree, &self.course, root(start, None), (run.0.max(-reach), run.1.min(reach)));
        let mut joins = seeds.iter().filter(|&&seed| tree.node(seed).cost < 50.0).step_by(2);
        let join = joins.find_map(|&seed| self.join(&tree, seed, own).filter(|join| join.toll == 0.0))?;
        let track = self.track(&tree, join);
        let (vehicle, from) = (self.course.vehicle, tree.node(join.from));
        if self.course.is_clear(vehicle, from.frame, &join.moves, [self.map.node(join.to).lane, None]) {
            let entered = self.adopt_join(&tree, join);
            self.adopt_run(entered);
        }
        Some(track)
    }

    /// The way of a unit from its place, for the map's own vehicle. `run` is the unit's own.
    pub fn leave(&mut self, own: &Vehicle, start: Frame, run: (f64, f64)) -> Track {
        let mut tree = Tree::new(1.0);
        let mut seeds = along_run(&mut tree, &self.course, root(start, None), run);
        if own != self.course.vehicle {
            // The larger vehicle fits only along parts of that run.
            let (vehicle, floor) = (self.course.vehicle, self.course.floor);
            let mut fits: Vec<(f64, f64)> = Vec::new();
            seeds.retain(|&seed| {
                let Node { frame, step: Move { distance, .. }, .. } = tree.node(seed);
                let is_known = fits.iter().any(|&(from, to)| from <= distance && distance <= to);
                let found = if is_known { None } else { floor.run(vehicle, frame, &[]) };
                fits.extend(found.map(|(astern, ahead)| (distance + astern, distance + ahead)));
                is_known || found.is_some()
            });
        }
        self.search(tree, &seeds, None).unwrap_or_else(|| Track::stuck(start))
    }

    fn straight_out(&mut self, own: &Vehicle, start: Frame) -> Option<Track> {
        for (lane, (door, facing)) in self.goals.clone().into_iter().enumerate() {
            let Some(mouth) = door.mouth else { continue };
            let hull = own.hull_at(start).seen_from(mouth.frame());
            let is_facing = facing == Facing::Either || (facing == Facing::NoseFirst) == (hull.frame.forward.x > 0.0);
            if is_facing && hull.frame.forward.y.abs() < 0.2 && hull.bounds().max.x <= 0.0 {
                let step = Move::straight((0.05 - hull.bounds().min.x) / hull.frame.forward.x);
                let ends_in_lane = step.from(hull.frame).origin.y.abs() < mouth.width() / 2.0;
                if ends_in_lane
                    && self.course.toll_of(start, step) == 0.0
                    && self.course.is_clear(own, start, &[step], [Some(lane as u16), None])
                {
                    return Some(Track { start, moves: vec![step], from: None, into: Some((door, facing)) });
                }
            }
        }
        None
    }

    /// `None` if there is not even a pose to start from.
    fn search(&mut self, mut tree: Tree, seeds: &[u32], from: Option<Door>) -> Option<Track> {
        let guide = self.guide.take().unwrap_or_else(|| self.new_guide());
        let (vehicle, haste) = (self.course.vehicle, self.effort.haste());
        let leaders = self.leading_discs();
        let estimate = |node: &Node| {
            let distance = |&disc: &Point| {
                let at = node.frame.to_deck(disc);
                // In a lane, the guide is asked just inside the mouth.
                let mouth = from.and_then(|door| door.mouth).filter(|_| node.lane.is_some());
                let beyond =
                    mouth.map_or(0.0, |mouth| (mouth.frame().to_local(at).x + vehicle.disc_radius + 0.3).max(0.0));
                let at = at - mouth.map_or(Point::ZERO, |mouth| mouth.outward) * beyond;
                // A unit may be parked nearer to the hull than the guide goes.
                let aside = |side: f64| {
                    guide
                        .distance(at + node.frame.forward.perp() * side)
                        .filter(|_| from.is_none())
                        .map(|rest| rest + 2.0)
                };
                Some(beyond + guide.distance(at).or_else(|| aside(0.5)).or_else(|| aside(-0.5))?)
            };
            Some(haste * leaders.iter().filter_map(distance).reduce(f64::min)?)
        };

        let mut best: Option<Join> = None;
        let mut nearest = (f64::INFINITY, *seeds.first()?);
        let is_careful = self.effort == Effort::Careful;
        // A straight run may lead to the map through a gap that is too tight for the guide.
        for &seed in seeds.iter().step_by(2) {
            best = cheaper(best, self.join(&tree, seed, vehicle));
            if best.is_some() && !is_careful {
                break;
            }
        }
        for &seed in seeds.iter().filter(|_| best.is_none() || is_careful) {
            if let Some(ahead) = estimate(&tree.node(seed)) {
                tree.start_from(&self.course, seed, ahead);
            }
        }
        let mut budget = (self.effort.budget() / (1 + self.given_up)).max(LEAST_BUDGET);
        while budget > 0
            && best.is_none_or(|best| is_careful && tree.next_priority().is_some_and(|next| next < best.cost))
        {
            let Some(node) = tree.grow(&mut self.course, &self.in_vain, estimate) else { break };
            if let Some(ahead) = estimate(&tree.node(node)).filter(|&ahead| ahead < nearest.0) {
                nearest = (ahead, node);
            }
            best = cheaper(best, self.join(&tree, node, vehicle));
            budget -= 1;
            if best.is_some() {
                budget = budget.min(1_500);
            } else if budget.is_multiple_of(2) && !self.grow_map() {
                budget = budget.min(LEAST_BUDGET);
            }
        }
        self.guide = Some(guide);

        let Some(join) = best else {
            self.given_up += usize::from(budget == 0);
            let (start, moves) = drive_to(&tree, nearest.1);
            self.in_vain.absorb(tree.seen);
            return Some(Track { start, moves: merged(moves, from.is_some()), from: None, into: None });
        };
        let track = self.track(&tree, join);
        self.adopt(&tree, join, &track);
        Some(track)
    }

    fn leading_discs(&self) -> Vec<Point> {
        let [tail, nose] = self.course.vehicle.discs;
        let goes = |not: Facing| self.goals.iter().any(|&(_, facing)| facing != not);
        goes(Facing::TailFirst).then_some(nose).into_iter().chain(goes(Facing::NoseFirst).then_some(tail)).collect()
    }

    fn new_guide(&self) -> Guide {
        let radius = self.course.vehicle.disc_radius;
        let apron = |&(door, _): &(Door, Facing)| match door.mouth {
            Some(mouth) => {
                let half = (mouth.width() / 2.0 - radius).max(0.0);
                Slab::of_box(mouth.frame(), Bounds { min: point(-radius - 0.6, -half), max: point(-radius, half) })
            }
            None => Slab::of_box(Frame::SHIP, door.landing),
        };
        Guide::new(
            self.course.floor,
            radius,
            &self.goals.iter().map(apron).collect::<Vec<_>>(),
            self.course.tolls.as_ref(),
        )
    }

    /// Grows the map outwards from its doors by one pose. False once it has been everywhere that it can get.
    fn grow_map(&mut self) -> bool {
        self.grown += 1;
        if self.grown > self.effort.budget() {
            return self.map.next_priority().is_some();
        }
        self.map.grow(&mut self.course, &Seen::default(), |_| Some(0.0)).map(|node| self.enter(node)).is_some()
    }

    /// The cheapest drive of two arcs from a node of a search to the map.
    fn join(&mut self, tree: &Tree, index: u32, vehicle: &Vehicle) -> Option<Join> {
        let from = tree.node(index);
        let mut joins: Vec<Join> = Vec::new();
        for &probe in &self.probes {
            for &to in self.by_cell.get(&self.cell(from.frame.then(probe))).into_iter().flatten() {
                let goal = self.map.node(to);
                if let Some(moves) = Move::joining(from.frame, goal.frame, vehicle.radius.max(1.0)) {
                    let onward = goal.step.part(-1.0);
                    let effort =
                        self.course.effort(from.step, moves[0], 1.0) + self.course.effort(onward, moves[1], 1.0);
                    let toll = self.course.toll_of(from.frame, moves[0])
                        + self.course.toll_of(moves[0].from(from.frame), moves[1]);
                    joins.push(Join { from: index, moves, to, toll, cost: from.cost + effort + toll + goal.cost });
                }
            }
        }
        joins.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        joins.dedup_by_key(|join| join.to);
        joins.into_iter().take(JOINS_A_POSE).find(|join| {
            let goal = self.map.node(join.to);
            // A lane is entered only through its mouth, so neither end may stand on the deck under the other's.
            let is_outside = |node: Node, lane| self.course.lane_at(node.frame, lane).is_none();
            is_outside(from, goal.lane)
                && is_outside(goal, from.lane)
                && self.course.is_clear(vehicle, from.frame, &join.moves, [from.lane, goal.lane])
        })
    }

    fn track(&self, tree: &Tree, join: Join) -> Track {
        let (start, moves) = drive_to(tree, join.from);
        let onward = self.map.ancestry(join.to).map(|node| node.step.part(-1.0));
        let parents = std::iter::successors(Some(join.to), |&node| self.map.node(node).parent);
        let goal = self.goal_of_root[&parents.last().unwrap_or(join.to)];
        Track {
            start,
            moves: merged(
                moves.into_iter().chain(join.moves).chain(onward),
                tree.ancestry(join.from).last().is_some_and(|root| root.lane.is_some()),
            ),
            from: None,
            into: Some(self.goals[goal]),
        }
    }

    /// Adds a node to the map, one `step` on from its `parent`. Its tolls are paid by then, so they do not count.
    fn extend(&mut self, parent: u32, step: Move) -> u32 {
        let from = self.map.node(parent);
        let frame = step.from(from.frame);
        let cost = from.cost.min(self.plain_cost(parent)) + self.course.effort(from.step, step, -1.0);
        self.map.add(Node { frame, parent: Some(parent), step, lane: self.course.lane_at(frame, from.lane), cost })
    }

    fn plain_cost(&self, node: u32) -> f64 {
        match self.course.tolls {
            Some(_) => self.map.ancestry(node).map(|node| node.step.distance.abs()).sum(),
            None => f64::INFINITY,
        }
    }

    /// Gives the map's new node for the pose that the join starts from.
    fn adopt_join(&mut self, tree: &Tree, join: Join) -> u32 {
        let middle = self.extend(join.to, join.moves[1].part(-1.0));
        let start = self.extend(middle, join.moves[0].part(-1.0));
        debug_assert!(self.map.node(start).frame.origin.abs_diff_eq(tree.node(join.from).frame.origin, 1e-4));
        self.enter(start);
        start
    }

    /// Adds the straight run through a node to the map.
    fn adopt_run(&mut self, node: u32) {
        let Node { frame, lane, .. } = self.map.node(node);
        let Some((astern, ahead)) = self.course.floor.run(self.course.vehicle, frame, &[]).filter(|_| lane.is_none())
        else {
            return;
        };
        let spacing = (self.cell_size / 2.0).max(LEAST_RUN).max((ahead - astern) / 400.0);
        for (sense, run) in [(1.0, ahead), (-1.0, -astern)] {
            let steps =
                (1..=((run - 0.05) / spacing) as u32).map(|step| Move::straight(sense * spacing * f64::from(step)));
            for step in steps {
                if self.course.toll(step.from(frame)) > 0.0 {
                    break;
                }
                if self.has_room_for(step.from(frame)) {
                    let added = self.extend(node, step);
                    self.enter(added);
                }
            }
        }
    }

    /// Adds a way that a search has found to the map. Ground that it has paid for is free from then on.
    fn adopt(&mut self, tree: &Tree, join: Join, track: &Track) {
        if let Some(tolls) = &mut self.course.tolls {
            for frame in track.frames(1.0) {
                tolls.paint(self.course.vehicle.hull_at(frame).grown(0.3).bounds(), 0);
            }
            self.guide = None;
        }
        let mut last = self.adopt_join(tree, join);
        let is_past_seeds = |node: &Node| node.parent.is_some_and(|parent| tree.node(parent).parent.is_some());
        for node in tree.ancestry(join.from).take_while(is_past_seeds) {
            last = self.extend(last, node.step.part(-1.0));
            self.enter(last);
        }
        self.adopt_run(last);
    }
}

fn cheaper(a: Option<Join>, b: Option<Join>) -> Option<Join> {
    a.into_iter().chain(b).min_by(|a, b| a.cost.total_cmp(&b.cost))
}

/// The root of a node, and the moves from there.
fn drive_to(tree: &Tree, node: u32) -> (Frame, Vec<Move>) {
    let mut ancestry: Vec<_> = tree.ancestry(node).collect();
    ancestry.reverse();
    (ancestry[0].frame, ancestry.iter().map(|node| node.step).collect())
}
