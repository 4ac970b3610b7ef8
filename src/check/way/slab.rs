//! What is in a vehicle's way. An edge of structure and a parked unit are both a slab, so one test serves for all.

use crate::geometry::{Bounds, Frame, Placed, Point, Segment, Solid, point};

/// A rectangle at any angle. An edge is one with no width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slab {
    /// At its centre.
    pub frame: Frame,
    pub half: Point,
}

impl Slab {
    pub fn along(edge: Segment) -> Self {
        let forward = edge.vector().normalize_or(Point::X);
        Self { frame: Frame { origin: edge.at(0.5), forward }, half: point(edge.vector().length() / 2.0, 0.0) }
    }

    /// A box that is given in the axes of `frame`.
    pub fn of_box(frame: Frame, local: Bounds) -> Self {
        Self { frame: Frame { origin: frame.to_deck(local.centre()), ..frame }, half: local.size() / 2.0 }
    }

    /// One for a rectangle, and one for each edge of any other shape.
    pub fn of_shape(shape: &Placed, slabs: &mut Vec<Self>) {
        if shape.shape.is_rectangle() {
            slabs.push(Self::of_box(shape.frame, shape.shape.bounds()));
        } else {
            shape.each_edge(shape.bounds().grown(1.0), |edge| slabs.push(Self::along(edge)));
        }
    }

    pub fn own_box(&self) -> Bounds {
        Bounds { min: -self.half, max: self.half }
    }

    pub fn bounds(&self) -> Bounds {
        self.frame.bounds_on_deck(self.own_box())
    }

    pub fn corners(&self) -> [Point; 4] {
        self.own_box().corners().map(|corner| self.frame.to_deck(corner))
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { half: self.half + margin, ..self }
    }

    #[inline]
    pub fn seen_from(&self, frame: Frame) -> Self {
        let own =
            Frame { origin: frame.to_local(self.frame.origin), forward: frame.vector_to_local(self.frame.forward) };
        Self { frame: own, half: self.half }
    }

    /// Whether it overlaps an upright box, by separating axes.
    #[inline]
    pub fn meets_box(&self, centre: Point, half: Point) -> bool {
        let (between, turn) = (self.frame.origin - centre, self.frame.forward.abs());
        let shadow = |half: Point| point(turn.dot(half), turn.y * half.x + turn.x * half.y);
        between.abs().cmplt(half + shadow(self.half)).all()
            && self.frame.vector_to_local(between).abs().cmplt(self.half + shadow(half)).all()
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.seen_from(other.frame).meets_box(Point::ZERO, other.half)
    }

    pub fn squared_distance(&self, to: Point) -> f64 {
        (self.frame.to_local(to).abs() - self.half).max(Point::ZERO).length_squared()
    }

    /// From where to where along x a convex piece, grown by `margin`, must be moved to overlap it.
    pub fn overlap_span(&self, piece: &[Point], margin: Point) -> Option<(f64, f64)> {
        let own_axes = [self.frame.forward, self.frame.forward.perp()];
        let (mut from, mut to) = (f64::NEG_INFINITY, f64::INFINITY);
        for axis in Segment::around(piece).map(|edge| edge.vector().perp()).chain(own_axes) {
            let shadows = piece.iter().map(|corner| axis.dot(*corner));
            let (low, high) = shadows.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
            let reach = self.frame.vector_to_local(axis).abs().dot(self.half) + axis.abs().dot(margin);
            let middle = axis.dot(self.frame.origin);
            let (meets, parts) = (middle - reach - high, middle + reach - low);
            if axis.x.abs() > 1e-12 {
                let (a, b) = (meets / axis.x, parts / axis.x);
                (from, to) = (from.max(a.min(b)), to.min(a.max(b)));
            } else if meets >= 0.0 || parts <= 0.0 {
                return None;
            }
        }
        (from < to).then_some((from, to))
    }

    /// What is left of its edges outside another.
    pub fn edges_outside(&self, other: &Self, left: &mut Vec<Self>) {
        let corners = self.corners();
        for edge in Segment::around(&corners).filter(|edge| edge.from != edge.to) {
            let local = other.frame.segment_to_local(edge);
            let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
            for axis in 0..2 {
                let (start, speed, half) = (local.from[axis], local.vector()[axis], other.half[axis]);
                if speed.abs() > 1e-12 {
                    let (a, b) = ((-half - start) / speed, (half - start) / speed);
                    (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
                } else if start.abs() > half {
                    enters = 1.0;
                }
            }
            let outside = if enters < leaves { [(0.0, enters), (leaves, 1.0)] } else { [(0.0, 1.0), (1.0, 1.0)] };
            let outside = outside.into_iter().filter(|(from, to)| from < to);
            left.extend(outside.map(|(from, to)| Self::along(Segment::new(edge.at(from), edge.at(to)))));
        }
    }
}
