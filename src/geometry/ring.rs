use std::sync::Arc;

use geo::{Area, Line, LineIntersection, sweep::Intersections};

use super::region::{to_coord, to_point, to_polygon};
use super::{Bounds, MAX_COORDINATE, Point, Region, Segment, point};

/// A closed outline that has area and does not cross itself. It may run either way round.
#[derive(Clone, Debug, PartialEq)]
pub struct Ring(Arc<[Point]>);

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum RingFault {
    #[error("has {0} points; the limit is 100,000 points a ring")]
    TooManyPoints(usize),
    #[error("has the point ({}, {}); coordinates must be finite and within ±10,000 m", .0.x, .0.y)]
    OutOfRange(Point),
    #[error("has no area")]
    NoArea,
    #[error("crosses itself at ({:.3}, {:.3})", .0.x, .0.y)]
    CrossesItself(Point),
}

impl Ring {
    pub const MAX_POINTS: usize = 100_000;

    pub fn new(mut points: Vec<Point>) -> Result<Self, RingFault> {
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        if points.len() > Self::MAX_POINTS {
            return Err(RingFault::TooManyPoints(points.len()));
        }
        if let Some(&stray) = points.iter().find(|p| !p.is_finite() || p.abs().max_element() > MAX_COORDINATE) {
            return Err(RingFault::OutOfRange(stray));
        }
        let ring = Self(points.into());
        match ring.crossing() {
            Some(place) => Err(RingFault::CrossesItself(place)),
            None if ring.area() < 1e-8 => Err(RingFault::NoArea),
            None => Ok(ring),
        }
    }

    pub fn rectangle(bounds: Bounds) -> Result<Self, RingFault> {
        Self::new(bounds.corners().to_vec())
    }

    fn crossing(&self) -> Option<Point> {
        let edges = Segment::around(&self.0).enumerate();
        let lines = edges.map(|(index, edge)| Edge(index, Line::new(to_coord(edge.from), to_coord(edge.to))));
        let mut touch = None;
        for (Edge(a, _), Edge(b, _), meeting) in Intersections::from_iter(lines) {
            match meeting {
                _ if a.abs_diff(b) == 1 || a.abs_diff(b) == self.0.len() - 1 => {}
                LineIntersection::SinglePoint { intersection, is_proper: true } => return Some(to_point(intersection)),
                LineIntersection::SinglePoint { intersection, .. } => touch = Some(intersection),
                LineIntersection::Collinear { intersection } => touch = Some(intersection.start),
            }
        }
        // A ring may touch itself. If it passes through at the touch, part of it is wound backwards or twice,
        // and the area by the shoelace formula is no longer the area covered.
        let rounding = 2e-6 * Segment::around(&self.0).map(|edge| edge.vector().length()).sum::<f64>();
        touch.filter(|_| (self.region().area() - self.area()).abs() > rounding).map(to_point)
    }

    pub fn points(&self) -> &[Point] {
        &self.0
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.0.iter().copied())
    }

    pub fn area(&self) -> f64 {
        to_polygon(&self.0).unsigned_area()
    }

    pub fn region(&self) -> Region {
        Region::union([Region::within(&self.0)])
    }

    pub fn map(&self, change: impl Fn(Point) -> Point) -> Result<Self, RingFault> {
        Self::new(self.0.iter().copied().map(change).collect())
    }

    /// About the centreline.
    pub fn mirrored(&self) -> Self {
        Self(self.0.iter().map(|p| point(p.x, 0.0 - p.y)).collect())
    }
}

#[derive(Clone, Debug)]
struct Edge(usize, Line);

impl geo::sweep::Cross for Edge {
    type Scalar = f64;

    fn line(&self) -> Line {
        self.1
    }
}
