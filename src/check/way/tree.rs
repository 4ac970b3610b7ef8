//! A best-first search over poses. It is grown one pose at a time, so that two can grow towards each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::FRAC_PI_2;

use rustc_hash::{FxHashMap, FxHashSet};

use super::floor::{Floor, Lane};
use super::guide::Tolls;
use super::motion::{LEAST_RUN, Move};
use super::slab::Slab;
use super::vehicle::Vehicle;
use crate::geometry::{Frame, Point, point};

/// With this much room on each side, a vehicle is in the open. It takes long steps there, and few poses are tried.
const OPEN_ROOM: f64 = 1.3;
const OPEN_STEP: f64 = 2.2;
const OPEN_CELL: f64 = 1.5;
/// In tight places one pose is tried for each such cell, and then more, for as long as they differ by a fine cell.
const TIGHT_CELL: f64 = 0.9;
const FINE_CELL: f64 = 0.17;
/// In metres of driving: what puts a pose back for each one before it in its cell, and a change of direction.
const CROWDING: f64 = 4.0;
const CHANGE_OF_DIRECTION: f64 = 8.0;

/// What every pose of a search shares.
pub(super) struct Course<'a> {
    pub floor: &'a Floor,
    pub vehicle: &'a Vehicle,
    pub lanes: Vec<Option<Lane>>,
    pub tolls: Option<Tolls>,
    /// The most poses to try in one tight cell.
    depth: u8,
    /// For tight places and for the open, each with where it ends.
    steps: [Vec<(Move, Frame)>; 2],
    /// Where the body is felt for tolls.
    feelers: Vec<Point>,
    near: Vec<Slab>,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub frame: Frame,
    /// `None` for a root.
    pub parent: Option<u32>,
    /// From the parent to here.
    pub step: Move,
    /// The lane that the vehicle is partly in, by its place in the course's list.
    pub lane: Option<u16>,
    pub cost: f64,
}

/// Where a search has been.
#[derive(Default)]
pub(super) struct Seen {
    visits: FxHashMap<u64, u8>,
    /// The fine cells that a pose has been lined up for.
    fine: FxHashSet<u64>,
}

/// A node in the queue: its priority in centimetres above its index, since one number is the quickest to compare.
type Waiting = Reverse<u64>;

fn waiting(priority: f64, node: u32) -> Waiting {
    Reverse(u64::from((priority * 100.0) as u32) << 32 | u64::from(node))
}

/// What a search has noted of a node that is in the queue.
#[derive(Clone, Copy, Default)]
struct Ticket {
    cell: u64,
    fine_cell: u64,
    /// How many poses its cell may hold, and how many it held when the priority was set.
    most: u8,
    visits: u8,
    /// A step is only tested when its turn comes, since most never get one.
    is_tested: bool,
}

pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub seen: Seen,
    waiting: BinaryHeap<Waiting>,
    tickets: Vec<Ticket>,
    /// 1 if it grows the way that a unit drives out, and -1 if it grows from the goal.
    sense: f64,
}

impl<'a> Course<'a> {
    pub fn new(floor: &'a Floor, vehicle: &'a Vehicle, tolls: Option<Tolls>, depth: u8) -> Self {
        let tightest = 1.0 / vehicle.radius.max(1.0);
        // A long vehicle also needs gentle curves, on which its far end swings no more than half a metre a step.
        let gentler = |&curvature: &f64| (curvature * vehicle.reach() > 0.55).then_some(curvature * 0.45);
        let curvatures: Vec<_> = std::iter::successors(Some(tightest), gentler).collect();
        let arcs = |run: f64, curvatures: &[f64]| {
            let turns = curvatures.iter().flat_map(|curvature| [run * curvature, -run * curvature]).chain([0.0]);
            turns.flat_map(|turn| [Move::arc(run, turn), Move::arc(-run, turn)]).collect::<Vec<_>>()
        };
        let mut steps = [arcs(LEAST_RUN, &curvatures), arcs(OPEN_STEP, &[tightest.min(0.3), 0.4 * tightest.min(0.3)])];
        steps[0].extend([3.0, -3.0].map(Move::straight));
        if vehicle.radius == 0.0 {
            for turn in [0.08, -0.08, 0.3, -0.3, FRAC_PI_2, -FRAC_PI_2] {
                steps[0].extend([0.0, vehicle.to_centre].map(|pivot| Move { distance: 0.0, turn, pivot }));
                steps[1].push(Move::arc(0.0, turn));
            }
        }
        let steps = steps.map(|steps| steps.into_iter().map(|step| (step, step.end())).collect());
        let hull = vehicle.hull;
        let stations = (hull.size().x / 2.5).ceil();
        let along = (0..=stations as u32).map(|station| hull.min.x + hull.size().x * f64::from(station) / stations);
        let feelers = along.flat_map(|x| [point(x, hull.min.y), point(x, hull.max.y)]).collect();
        Self { floor, vehicle, lanes: Vec::new(), tolls, depth, steps, feelers, near: Vec::new() }
    }

    /// Whether `vehicle` can make some moves, in either of two lanes or in none.
    pub fn is_clear(&mut self, vehicle: &Vehicle, mut at: Frame, moves: &[Move], lanes: [Option<u16>; 2]) -> bool {
        let [first, second] = lanes.map(|lane| self.lanes[usize::from(lane?)].as_ref());
        let lanes: &[&Lane] = match (first, second) {
            (Some(first), Some(second)) => &[first, second],
            (Some(only), None) | (None, Some(only)) => &[only],
            (None, None) => &[],
        };
        moves.iter().all(|&step| {
            let start = at;
            at = step.from(start);
            self.floor.is_clear(vehicle, start, step, lanes, &mut self.near)
        })
    }

    /// `lane`, if a vehicle here is partly in it.
    pub fn lane_at(&self, frame: Frame, lane: Option<u16>) -> Option<u16> {
        let hull = || self.vehicle.hull_at(frame);
        lane.filter(|&lane| self.lanes[usize::from(lane)].as_ref().is_some_and(|lane| hull().meets(&lane.area)))
    }

    /// For each metre that a vehicle drives here. To graze a place costs half as much as to cover it.
    pub fn toll(&self, frame: Frame) -> f64 {
        let Some(tolls) = &self.tolls else { return 0.0 };
        let felt = self.feelers.iter().map(|&feeler| f64::from(tolls.at(frame.to_deck(feeler))));
        let (most, sum) = felt.fold((0.0_f64, 0.0), |(most, sum), toll| (most.max(toll), sum + toll));
        (most + sum / self.feelers.len() as f64) / 2.0
    }

    /// The toll of a move of any length.
    pub fn toll_of(&self, start: Frame, step: Move) -> f64 {
        if self.tolls.is_none() {
            return 0.0;
        }
        let length = self.length_of(step);
        let parts = (length / 2.0).ceil().max(1.0);
        (1..=parts as u32).map(|part| self.toll(step.part(f64::from(part) / parts).from(start))).sum::<f64>() * length
            / parts
    }

    /// How far the vehicle's far end travels, roughly.
    fn length_of(&self, step: Move) -> f64 {
        step.distance.abs() + 0.5 * self.vehicle.reach() * step.turn.abs()
    }

    /// What a driver minds about a move: its length, turning, going astern, and changing direction after `before`.
    pub fn effort(&self, before: Move, step: Move, sense: f64) -> f64 {
        let astern = if step.distance * sense < 0.0 { 1.4 } else { 1.0 };
        let change = if before.distance * step.distance < 0.0 { CHANGE_OF_DIRECTION } else { 0.0 };
        // Tracks that grind round their centre are hard on the deck, so that is the last resort.
        let grinding = if step.pivot > 0.0 { 10.0 * CHANGE_OF_DIRECTION } else { 0.0 };
        astern * self.length_of(step) + change + grinding
    }

    fn is_open(&self, node: &Node) -> bool {
        node.lane.is_none() && self.floor.has_room(self.vehicle, node.frame, OPEN_ROOM)
    }

    /// The cell that a pose is in, and how many poses it may hold.
    fn cell(&self, node: &Node) -> (u64, u8) {
        let (size, most, tag) = match self.is_open(node) {
            true => (OPEN_CELL, 1, 2),
            false => (TIGHT_CELL, self.depth, u64::from(node.lane.is_some())),
        };
        (cell_of(node.frame, size, (size / self.vehicle.reach()).max(0.13 * size)) ^ tag << 62, most)
    }

    /// The arcs that bring a vehicle square to the ship, if it nearly is.
    fn straightening(&self, frame: Frame) -> impl Iterator<Item = (Move, Frame)> + use<> {
        let off = if frame.forward.x.abs() > frame.forward.y.abs() { frame.forward } else { frame.forward.perp() };
        let turn = (1e-6..0.4).contains(&off.y.abs()).then(|| -libm::atan(off.y / off.x));
        let run = |turn: f64| (turn.abs() * self.vehicle.radius).max(LEAST_RUN);
        let arcs = turn.map(|turn| [Move::arc(run(turn), turn), Move::arc(-run(turn), turn)]);
        arcs.into_iter().flatten().map(|step| (step, step.end()))
    }
}

/// A number for the cell of `size` metres and about `angle` radians that a pose is in.
#[inline]
pub(super) fn cell_of(frame: Frame, size: f64, angle: f64) -> u64 {
    // Runs from 0 to 4 round the circle, and needs no arctangent.
    let half_circle = 1.0 - frame.forward.x / frame.forward.abs().element_sum();
    let quarters = if frame.forward.y < 0.0 { 4.0 - half_circle } else { half_circle };
    let per_quarter = ((FRAC_PI_2 / angle) as u64 + 1).min(1_000);
    let heading = (quarters * per_quarter as f64 + 0.5) as u64 % (4 * per_quarter);
    let place = frame.origin / size + f64::from(1 << 22);
    (place.x as u64) << 36 ^ (place.y as u64) << 12 ^ heading
}

impl Seen {
    pub fn absorb(&mut self, other: Self) {
        self.visits.extend(other.visits);
        self.fine.extend(other.fine);
    }

    fn visits(&self, cell: u64, before: &Self) -> u8 {
        self.visits.get(&cell).or_else(|| before.visits.get(&cell)).copied().unwrap_or(0)
    }
}

impl Tree {
    pub fn new(sense: f64) -> Self {
        Self { nodes: Vec::new(), seen: Seen::default(), waiting: BinaryHeap::new(), tickets: Vec::new(), sense }
    }

    pub fn add(&mut self, node: Node) -> u32 {
        self.nodes.push(node);
        self.tickets.push(Ticket::default());
        self.nodes.len() as u32 - 1
    }

    pub fn node(&self, index: u32) -> Node {
        self.nodes[index as usize]
    }

    /// Lets the search go on from a node that is known to be reached. `ahead` is the estimate of what is left.
    pub fn start_from(&mut self, course: &Course, index: u32, ahead: f64) {
        let node = self.node(index);
        let (cell, most) = course.cell(&node);
        self.tickets[index as usize] = Ticket { cell, most, is_tested: true, ..Ticket::default() };
        self.waiting.push(waiting(node.cost + ahead, index));
    }

    /// The cost and estimate of the next pose in turn.
    pub fn next_priority(&self) -> Option<f64> {
        self.waiting.peek().map(|Reverse(next)| (next >> 32) as f64 / 100.0)
    }

    /// From a node to its root.
    pub fn ancestry(&self, node: u32) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(self.node(node)), |node| Some(self.node(node.parent?)))
    }

    /// Reaches one more pose, and lines up the steps from it. It keeps out of where an earlier search went in vain.
    /// `estimate` gives `None` for a pose that cannot lead to the goal.
    pub fn grow(
        &mut self,
        course: &mut Course,
        in_vain: &Seen,
        estimate: impl Fn(&Node) -> Option<f64>,
    ) -> Option<u32> {
        let index = self.reach_next(course, in_vain)?;
        let from = self.node(index);
        let steps = course.steps[usize::from(self.tickets[index as usize].most == 1)].iter().copied();
        for (step, end) in steps.chain(course.straightening(from.frame)) {
            let frame = from.frame.then(end);
            let mut node = Node { frame, parent: Some(index), step, lane: course.lane_at(frame, from.lane), cost: 0.0 };
            let Some(ahead) = estimate(&node) else { continue };
            let (cell, most) = course.cell(&node);
            let visits = self.seen.visits(cell, in_vain);
            if visits >= most {
                continue;
            }
            let fine_cell = cell_of(frame, FINE_CELL, FINE_CELL / course.vehicle.reach());
            if in_vain.fine.contains(&fine_cell) || !self.seen.fine.insert(fine_cell) {
                continue;
            }
            // A way that is not square to the ship spoils more of the deck than it covers.
            let askew = if frame.forward.abs().min_element() < 1e-6 { 0.0 } else { 0.4 };
            let toll = course.toll(frame) * (1.0 + askew) + askew / 2.0;
            node.cost = from.cost + course.effort(from.step, step, self.sense) + toll * course.length_of(step);
            let added = self.add(node);
            self.tickets[added as usize] = Ticket { cell, fine_cell, most, visits, is_tested: false };
            self.waiting.push(waiting(node.cost + ahead + CROWDING * f64::from(visits), added));
        }
        Some(index)
    }

    fn reach_next(&mut self, course: &mut Course, in_vain: &Seen) -> Option<u32> {
        while let Some(Reverse(next)) = self.waiting.pop() {
            let (index, priority) = (next as u32, (next >> 32) as f64 / 100.0);
            let ticket = &mut self.tickets[index as usize];
            let visits = self.seen.visits(ticket.cell, in_vain);
            if visits >= ticket.most {
                continue;
            }
            // It is put back only when the crowd has doubled, or most of the time would go into the queue.
            if visits > 2 * ticket.visits {
                let newcomers = visits - std::mem::replace(&mut ticket.visits, visits);
                self.waiting.push(waiting(priority + CROWDING * f64::from(newcomers), index));
                continue;
            }
            let (ticket, node) = (*ticket, self.node(index));
            let is_clear = ticket.is_tested
                || node.parent.map(|parent| self.node(parent)).is_some_and(|parent| {
                    course.is_clear(course.vehicle, parent.frame, &[node.step], [parent.lane, None])
                });
            if is_clear {
                self.seen.visits.insert(ticket.cell, visits + 1);
                return Some(index);
            }
            // Another step may yet get there.
            self.seen.fine.remove(&ticket.fine_cell);
        }
        None
    }
}
