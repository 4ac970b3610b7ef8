//! A unit on the move: its body about its rear axle, with its tractor if it is towed.

use super::motion::Move;
use super::slab::Slab;
use crate::geometry::{Bounds, Frame, Point, Pose, Shape, Solid, TOLERANCE, point};
use crate::model::Lot;

/// The rear axle lies this share of the length behind the centre.
const AXLE_BEHIND_CENTRE: f64 = 0.3;
const TRACTOR: Point = point(3.0, 2.5);
/// Arcs are driven this much wider than they may be, so that no rounding of the poses makes one too tight.
const RADIUS_TO_SPARE: f64 = 1.004;
/// An arc that passes nearer than this to something counts as touching it.
const LEAST_ROOM_IN_A_TURN: f64 = 0.02;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Vehicle {
    /// The box round all of it.
    pub hull: Bounds,
    /// The convex pieces of a body that does not fill its hull. None for one that does.
    pieces: Vec<Vec<Point>>,
    /// 0 for tracks.
    pub radius: f64,
    /// From the axle to the unit's centre.
    pub to_centre: f64,
    /// The centres of two discs that lie within it, the rear one first, and their radius.
    pub discs: [Point; 2],
    pub disc_radius: f64,
}

impl Vehicle {
    pub fn of(lot: &Lot, footprint: &Shape) -> Self {
        let to_centre = AXLE_BEHIND_CENTRE * lot.length;
        let shift = point(to_centre, 0.0);
        let mut hull = footprint.bounds().shifted(shift);
        let mut disc_radius = hull.size().min_element() / 2.0;
        let mut discs = [hull.min.x + disc_radius, hull.max.x - disc_radius].map(|x| point(x, 0.0));
        if !footprint.is_rectangle() {
            let placed = footprint.at(Frame { origin: shift, forward: Point::X });
            discs = [placed.inner_point(); 2];
            disc_radius = placed.distance_to_edge(discs[0]);
        }
        let mut pieces = Vec::new();
        footprint.each_piece(|piece| pieces.push(piece.iter().map(|&corner| corner + shift).collect()));
        let mut fills_hull = footprint.is_rectangle();
        if lot.is_towed() {
            let tractor = Bounds::centred(point(to_centre + (lot.length + TRACTOR.x) / 2.0, 0.0), TRACTOR);
            pieces.push(tractor.corners().to_vec());
            hull = hull.join(tractor);
            fills_hull &= (TRACTOR.y..TRACTOR.y + 0.11).contains(&lot.width);
        }
        if fills_hull {
            pieces.clear();
        }
        Self { hull, pieces, radius: lot.radius() * RADIUS_TO_SPARE, to_centre, discs, disc_radius }
    }

    /// Whether another could stand in for it. Tracks turn about their own centre, and a concave body needs its shape.
    pub fn is_plain(&self) -> bool {
        self.pieces.is_empty() && self.radius > 0.0
    }

    /// For plain vehicles: one whose every way serves them both.
    pub fn covering(self, other: &Self) -> Self {
        let larger = if other.disc_radius > self.disc_radius { other } else { &self };
        Self { hull: self.hull.join(other.hull), radius: self.radius.max(other.radius), ..larger.clone() }
    }

    pub fn length(&self) -> f64 {
        self.hull.size().x
    }

    pub fn width(&self) -> f64 {
        self.hull.size().y
    }

    /// How far its furthest end is from the axle.
    pub fn reach(&self) -> f64 {
        self.hull.max.x.max(-self.hull.min.x)
    }

    pub fn axle_at(&self, pose: Pose) -> Frame {
        pose.frame().then(Move::straight(-self.to_centre).end())
    }

    pub fn hull_at(&self, axle: Frame) -> Slab {
        Slab::of_box(axle, self.hull)
    }

    /// Whether its body, grown by `margin`, overlaps a slab that is seen from its axle.
    #[inline]
    pub fn touches(&self, slab: &Slab, margin: Point) -> bool {
        let holds_it =
            |piece: &Vec<Point>| slab.overlap_span(piece, margin).is_some_and(|(from, to)| from < 0.0 && 0.0 < to);
        slab.meets_box(self.hull.centre(), self.hull.size() / 2.0 + margin)
            && (self.pieces.is_empty() || self.pieces.iter().any(holds_it))
    }

    /// Gives each stretch of straight travel over which it is deeper than the tolerance in a slab seen from its axle.
    pub fn each_overlap(&self, slab: &Slab, mut found: impl FnMut(f64, f64)) {
        let hull = self.hull.corners();
        let pieces = self.pieces.iter().map(Vec::as_slice).chain(self.pieces.is_empty().then_some(&hull[..]));
        for (from, to) in pieces.filter_map(|piece| slab.overlap_span(piece, Point::splat(-TOLERANCE))) {
            found(from, to);
        }
    }

    /// How far it sticks out, during a move, beyond where it is half way through.
    #[inline]
    pub fn sweep_margin(&self, step: Move) -> Point {
        let (half_run, half_turn) = (step.distance.abs() / 2.0, step.turn.abs() / 2.0);
        let half_width = self.hull.max.y.max(-self.hull.min.y);
        point(half_run + half_width * half_turn, (self.reach() + half_run / 2.0) * half_turn)
    }

    /// Whether it touches none of `slabs` on a move whose middle is at `middle`. The move is halved for as long as a
    /// slab is near it, so nothing slips between two poses. The slabs may be put in another order.
    pub fn passes(&self, middle: Frame, step: Move, slabs: &mut [Slab]) -> bool {
        let margin = if step.is_straight() { self.sweep_margin(step) - TOLERANCE } else { self.sweep_margin(step) };
        let mut near = 0;
        for index in 0..slabs.len() {
            let seen = slabs[index].seen_from(middle);
            if self.touches(&seen, margin) {
                if margin.y < LEAST_ROOM_IN_A_TURN || self.touches(&seen, Point::ZERO) {
                    return false;
                }
                slabs.swap(near, index);
                near += 1;
            }
        }
        near == 0
            || [-0.25, 0.25]
                .into_iter()
                .all(|share| self.passes(step.part(share).from(middle), step.part(0.5), &mut slabs[..near]))
    }
}
