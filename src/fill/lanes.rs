//! Every place that a straight lane could run, and the stretches of it that are free.
//!
//! Positions are whole millimetres, rounded towards more room, so that every gap is kept in full.

use itertools::Itertools;

use super::no_fit::NoFit;
use super::{End, Room};
use crate::check::Body;
use crate::geometry::{Bounds, Point, Pose, Segment, Solid, direction, point};

/// Lanes are tried this far apart, or further on a deck so broad that there would be too many.
const STEP: i32 = 10;
const MOST_STEPS: i32 = 6_000;
/// Every so many of those are also tried for lanes that run only part of the way.
const COARSE_EVERY: i32 = 5;
/// Lanes are also tried hard up against this many straight edges, and side by side from there.
const MOST_EDGES: usize = 48;
/// Less than this is rounding in the sums, not overlap.
const HAIR: f64 = 1e-6;

pub(super) fn mm_up(metres: f64) -> i32 {
    ((metres - HAIR) * 1000.0).ceil() as i32
}

pub(super) fn mm_down(metres: f64) -> i32 {
    ((metres + HAIR) * 1000.0).floor() as i32
}

/// How closely lanes are tried.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grain {
    Fine,
    /// Only the coarse ones, which is quick enough for a frame.
    Coarse,
}

/// One way for vehicles to stand in a lane: lengthwise, or across it.
pub(super) struct Stance {
    heading: f64,
    /// About the vehicle's centre.
    pub footprint: Bounds,
    envelope: Bounds,
    /// From centre to centre, along the lane.
    pub pitch: i32,
}

impl Stance {
    /// From the centre of one of these to the centre of a `next` one that stands to port of it, or ahead.
    pub fn spacing(&self, next: &Self) -> Point {
        (self.envelope.max - next.footprint.min).max(self.footprint.max - next.envelope.min)
    }
}

pub(super) struct Lane {
    pub y: i32,
    pub stance: usize,
    pub is_coarse: bool,
    /// Where a centre may be, both ends included, in rising order.
    pub stretches: Vec<(i32, i32)>,
}

/// x is mirrored when filling from the bow, so that filling always runs towards higher x.
pub(super) struct Lanes {
    pub stances: Vec<Stance>,
    /// In rising order of y.
    pub lanes: Vec<Lane>,
    mirror: Point,
}

impl Lanes {
    pub fn new(room: &Room, headings: &[f64], start: End, grain: Grain) -> Self {
        let mirror = point(if start == End::Aft { 1.0 } else { -1.0 }, 1.0);
        let mirrored = |bounds: Bounds| Bounds::between(bounds.min * mirror, bounds.max * mirror);
        let stance = |&heading: &f64| {
            let body = room.profile.at(Pose { at: Point::ZERO, heading });
            let (footprint, envelope) = (mirrored(body.footprint().bounds()), mirrored(body.cargo_envelope().bounds()));
            let stance = Stance { heading, footprint, envelope, pitch: 0 };
            Stance { pitch: mm_up(stance.spacing(&stance).x).max(1), ..stance }
        };
        let mut all = Self { stances: headings.iter().map(stance).collect(), lanes: Vec::new(), mirror };
        let mut lowest_lanes = Vec::new();
        for stance in 0..headings.len() {
            all.add_lanes(room, stance, grain, &mut lowest_lanes);
        }
        all.lanes.sort_by_key(|lane| lane.y);
        all
    }

    pub fn pose(&self, lane: &Lane, x: i32) -> Pose {
        let at = point(x.into(), lane.y.into()) / 1000.0 * self.mirror;
        Pose { at, heading: self.stances[lane.stance].heading }.rounded()
    }

    /// `lowest_lanes` holds those that lie side by side from the starboard edge, for the next stance to go on from.
    fn add_lanes(&mut self, room: &Room, stance: usize, grain: Grain, lowest_lanes: &mut Vec<i32>) {
        let own = &self.stances[stance];
        let body = room.profile.at(Pose { at: Point::ZERO, heading: own.heading });
        let extent = room.extent();
        let window =
            Bounds { min: extent.min - body.footprint().bounds().min, max: extent.max - body.footprint().bounds().max };
        if window.grown(HAIR).is_empty() {
            return;
        }
        let polygons = no_fit_polygons(room, own.heading, window);
        let (low, high, beside) = (mm_up(window.min.y), mm_down(window.max.y), mm_up(own.spacing(own).y).max(1));

        let flat_tops = polygons.iter().filter_map(|polygon| {
            let top = Bounds::of(polygon.iter().copied()).max.y;
            (polygon.iter().filter(|corner| corner.y > top - HAIR).count() > 1).then(|| mm_up(top))
        });
        let edges: Vec<_> =
            flat_tops.chain([low]).filter(|y| (low..=high).contains(y)).sorted().dedup().take(MOST_EDGES).collect();
        let side_by_side = |first: i32| (first..=high).step_by(beside as usize).take(MOST_STEPS as usize / 16);
        let after_others = lowest_lanes.iter().map(|y| y + mm_up(self.stances[0].spacing(own).y));
        let firsts: Vec<_> = edges.iter().copied().chain(after_others).filter(|&y| y >= low).collect();
        let step = STEP * (1 + (high - low) / STEP / MOST_STEPS);
        let origins = [low + (-low).rem_euclid(step), edges.get(1).copied().unwrap_or(low), low];
        let stepped = origins.into_iter().flat_map(|origin| (origin..=high).step_by(step as usize));
        let stepped = stepped.map(|y| (y, y % (step * COARSE_EVERY) != 0));
        let stepped = stepped.filter(|&(_, is_fine)| grain == Grain::Fine || !is_fine);
        let rows = firsts.into_iter().flat_map(side_by_side).map(|y| (y, false)).chain(stepped);
        let rows: Vec<_> = rows.sorted_unstable().dedup_by(|a, b| a.0 == b.0).collect();
        *lowest_lanes = edges.iter().take(2).flat_map(|&y| side_by_side(y)).take(64).collect();

        let ys: Vec<_> = rows.iter().map(|&(y, _)| f64::from(y) / 1000.0).collect();
        for (((y, is_fine), mut taken), at) in rows.into_iter().zip(spans_taken(&polygons, &ys)).zip(&ys) {
            taken.sort_unstable_by_key(|span| span.0);
            let mut stretches = Vec::new();
            let (mut from, end) = (mm_up(window.min.x), mm_down(window.max.x));
            for (last_free, next_free) in taken.into_iter().chain([(end, i32::MAX)]) {
                let to = last_free.min(end);
                if from <= to && is_free(room, body, point(f64::from(from + to) / 2000.0, *at)) {
                    stretches.push(if self.mirror.x > 0.0 { (from, to) } else { (-to, -from) });
                }
                from = from.max(next_free);
            }
            stretches.sort_unstable();
            if !stretches.is_empty() {
                self.lanes.push(Lane { y, stance, is_coarse: !is_fine, stretches });
            }
        }
    }
}

fn no_fit_polygons(room: &Room, heading: f64, window: Bounds) -> Vec<Vec<Point>> {
    let mut no_fit = NoFit::new(&room.profile, direction(heading), window);
    no_fit.avoid_fences(&room.forbidden);
    no_fit.avoid_crossing(&room.barred);
    room.area.iter().for_each(|area| no_fit.avoid_crossing(area));
    room.drive_lanes.iter().for_each(|&lane| no_fit.avoid_rectangle(lane));
    let body = no_fit.body();
    if let Some(outline) = room.forbidden.between_units {
        room.deck.any_neighbour(body, no_fit.reach(outline.of(body)), |_, other| {
            no_fit.avoid_unit(other, outline);
            false
        });
    }
    no_fit.into_polygons()
}

/// A stretch between no-fit polygons crosses no edge, so one point tells which side of the edges it is on.
fn is_free(room: &Room, body: Body, centre: Point) -> bool {
    let inner = body.footprint().inner_point() + centre;
    room.forbidden.fences.iter().all(|fence| fence.allows(inner))
        && !room.barred.contains(inner)
        && room.area.as_ref().is_none_or(|area| area.contains(inner))
}

/// For each of the rising `ys`, the last free x before each polygon and the first free x after it.
fn spans_taken(polygons: &[Vec<Point>], ys: &[f64]) -> Vec<Vec<(i32, i32)>> {
    let mut taken = vec![Vec::new(); ys.len()];
    let mut spans = Vec::new();
    for polygon in polygons {
        let bounds = Bounds::of(polygon.iter().copied());
        let first = ys.partition_point(|&y| y <= bounds.min.y + HAIR);
        let crossed = &ys[first..ys.partition_point(|&y| y < bounds.max.y - HAIR).max(first)];
        spans.clear();
        spans.resize(crossed.len(), (f64::INFINITY, f64::NEG_INFINITY));
        for edge in Segment::around(polygon).filter(|edge| edge.from.y != edge.to.y) {
            let (slope, rise) = (edge.vector().x / edge.vector().y, edge.bounds());
            let rows = crossed.partition_point(|&y| y < rise.min.y)..crossed.partition_point(|&y| y <= rise.max.y);
            for (span, y) in spans[rows.clone()].iter_mut().zip(&crossed[rows]) {
                let x = edge.from.x + (y - edge.from.y) * slope;
                *span = (span.0.min(x), span.1.max(x));
            }
        }
        for (row, span) in taken[first..].iter_mut().zip(&spans) {
            row.push((mm_down(span.0), mm_up(span.1)));
        }
    }
    taken
}
