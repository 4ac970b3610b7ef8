//! A vehicle's outline in its own frame, and the test of whether it intrudes into something.

use std::sync::Arc;

use super::{Bounds, Frame, Ground, Point, Region, Ring, Segment, Solid, TOLERANCE, point};

/// The room wanted on each side of a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gaps {
    pub front: f64,
    pub rear: f64,
    pub left: f64,
    pub right: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Front,
    Rear,
    Left,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Front, Self::Rear, Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        ["front", "rear", "left", "right"][self as usize]
    }

    pub fn outward(self) -> Point {
        [Point::X, Point::NEG_X, Point::Y, Point::NEG_Y][self as usize]
    }
}

impl Gaps {
    pub fn on(self, side: Side) -> f64 {
        [self.front, self.rear, self.left, self.right][side as usize]
    }

    pub fn widest(self) -> f64 {
        self.front.max(self.rear).max(self.left).max(self.right)
    }

    /// The rectangle that a footprint is swept by to give its envelope.
    pub fn brush(self) -> Bounds {
        Bounds { min: point(-self.rear, -self.right), max: point(self.front, self.left) }
    }
}

/// A footprint or an envelope. Nearly all are rectangles, which need no more than their bounds.
#[derive(Clone, Debug)]
pub struct Shape {
    bounds: Bounds,
    polygon: Option<Arc<Polygon>>,
}

#[derive(Debug)]
struct Polygon {
    outline: Ground,
    /// What lies deeper inside than the tolerance.
    core: Ground,
    core_point: Point,
    triangles: Vec<[Point; 3]>,
}

impl Shape {
    pub fn rectangle(length: f64, width: f64) -> Self {
        Self { bounds: Bounds::centred(Point::ZERO, point(length, width)), polygon: None }
    }

    pub fn polygon(ring: &Ring) -> Self {
        Self::of_region(ring.region())
    }

    fn of_region(region: Region) -> Self {
        let core = Some(region.offset(-TOLERANCE, 1e-5)).filter(|core| !core.is_empty());
        let core = core.unwrap_or_else(|| region.clone());
        let polygon = Polygon {
            core_point: core.inner_point().unwrap_or_default(),
            core: Ground::new(core),
            triangles: region.triangles().collect(),
            outline: Ground::new(region),
        };
        let bounds = polygon.outline.bounds().join(Bounds::near(polygon.core_point, 0.0));
        Self { bounds, polygon: Some(Arc::new(polygon)) }
    }

    pub fn envelope(&self, gaps: Gaps) -> Self {
        let brush = gaps.brush();
        match &self.polygon {
            Some(_) if gaps.widest() == 0.0 => self.clone(),
            Some(polygon) => Self::of_region(polygon.outline.region().swept_by(brush)),
            None => Self {
                bounds: Bounds { min: self.bounds.min + brush.min, max: self.bounds.max + brush.max },
                polygon: None,
            },
        }
    }

    pub fn boxed(&self) -> Self {
        Self { bounds: self.bounds, polygon: None }
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn is_rectangle(&self) -> bool {
        self.polygon.is_none()
    }

    pub fn region(&self) -> Region {
        self.polygon.as_ref().map_or_else(|| Region::rectangle(self.bounds), |p| p.outline.region().clone())
    }

    pub fn area(&self) -> f64 {
        self.polygon.as_ref().map_or(self.bounds.size().element_product(), |p| p.outline.region().area())
    }

    /// Calls `visit` with convex pieces that together make the shape.
    pub fn each_piece(&self, mut visit: impl FnMut(&[Point])) {
        match &self.polygon {
            Some(polygon) => polygon.triangles.iter().for_each(|triangle| visit(triangle)),
            None => visit(&self.bounds.corners()),
        }
    }

    pub fn at(&self, frame: Frame) -> Placed<'_> {
        Placed { shape: self, frame }
    }

    fn core_meets(&self, edge: Segment) -> bool {
        match &self.polygon {
            Some(p) => p.core.meets_segment(edge),
            None => edge.meets(self.bounds.grown(-TOLERANCE)),
        }
    }
}

/// A shape on a deck.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    pub shape: &'a Shape,
    pub frame: Frame,
}

impl Placed<'_> {
    pub fn bounds(&self) -> Bounds {
        self.frame.bounds_on_deck(self.shape.bounds)
    }

    pub fn region(&self) -> Region {
        match &self.shape.polygon {
            Some(polygon) => polygon.outline.region().map(|p| self.frame.to_deck(p)),
            None => Region::counter_clockwise(&self.corners()),
        }
    }

    /// A rectangle with `margin` added all round; any other shape as it is.
    pub fn grown_region(&self, margin: f64) -> Region {
        match self.shape.polygon {
            Some(_) => self.region(),
            None => Shape { bounds: self.shape.bounds.grown(margin), polygon: None }.at(self.frame).region(),
        }
    }

    /// Whether it is exactly its bounds.
    pub fn is_upright_rectangle(&self) -> bool {
        self.shape.is_rectangle() && self.frame.forward.abs().min_element() == 0.0
    }

    /// Of the rectangle that holds it.
    pub fn corners(&self) -> [Point; 4] {
        self.shape.bounds.corners().map(|corner| self.frame.to_deck(corner))
    }

    /// Well inside it, which the centre of a concave shape may not be.
    pub fn inner_point(&self) -> Point {
        self.frame.to_deck(self.shape.polygon.as_ref().map_or(self.shape.bounds.centre(), |p| p.core_point))
    }

    /// Whether a point of either lies deeper in the other than the tolerance.
    pub fn enters(&self, solid: &impl Solid) -> bool {
        let near = self.bounds().grown(-TOLERANCE / 2.0);
        let mut edge_is_near = false;
        let cuts_core = solid.any_edge(near, |edge| {
            edge_is_near = true;
            self.shape.core_meets(self.frame.segment_to_local(edge))
        });
        // A corner can be deep in the solid while the core, which is blunter, stays clear of it.
        let is_deep = |corner: Point| solid.contains(corner) && !solid.has_edge_within(corner, TOLERANCE);
        cuts_core
            || solid.contains(self.inner_point())
            || edge_is_near && self.any_edge(near.grown(1.0), |edge| is_deep(edge.from))
    }

    /// [`Self::enters`] for another unit. Separating axes settle it for rectangles, and clear most other pairs.
    #[inline(always)]
    pub fn enters_unit(&self, other: &Self) -> bool {
        self.overlap_on_own_axes(other) > TOLERANCE
            && other.overlap_on_own_axes(self) > TOLERANCE
            && (self.shape.is_rectangle() && other.shape.is_rectangle() || self.enters(other) || other.enters(self))
    }

    /// The least move that parts the rectangles that hold the two; negative if they are apart.
    pub fn rectangles_overlap_by(&self, other: &Self) -> f64 {
        self.overlap_on_own_axes(other).min(other.overlap_on_own_axes(self))
    }

    /// The same for a move along or across this one.
    #[inline(always)]
    fn overlap_on_own_axes(&self, other: &Self) -> f64 {
        let (own, far) = (self.shape.bounds, other.shape.bounds);
        // Neighbours mostly face the same way, which spares them half of the sums.
        let (centre, size) = if self.frame.forward == other.frame.forward {
            (self.frame.to_local(other.frame.origin) + far.centre(), far.size())
        } else {
            let turn = self.frame.vector_to_local(other.frame.forward).abs();
            let seen = point(turn.dot(far.size()), turn.y * far.size().x + turn.x * far.size().y);
            (self.frame.to_local(other.frame.to_deck(far.centre())), seen)
        };
        ((own.size() + size) / 2.0 - (centre - own.centre()).abs()).min_element()
    }

    /// How deep it is in `solid`, given the region that they share.
    pub fn depth_in(&self, solid: &impl Solid, shared: &Region) -> f64 {
        let probes = shared.edges().flat_map(|edge| [edge.from, edge.at(0.5)]);
        let middle = shared.centroid().filter(|&p| self.contains(p) && solid.contains(p));
        // Most probes have an edge nearer than the depth so far, which is quicker to tell than how near.
        middle.into_iter().chain(probes).fold(TOLERANCE, |depth, p| {
            let depth = depth.max(self.distance_to_edge(p));
            if solid.has_edge_within(p, depth) { depth } else { solid.distance_to_edge(p) }
        })
    }
}

impl Solid for Placed<'_> {
    fn any_edge(&self, near: Bounds, mut found: impl FnMut(Segment) -> bool) -> bool {
        match &self.shape.polygon {
            Some(polygon) => {
                let near = Bounds::of(near.corners().map(|corner| self.frame.to_local(corner)));
                polygon.outline.any_edge(near, |edge| found(edge.map(|end| self.frame.to_deck(end))))
            }
            None => Segment::around(&self.corners()).any(found),
        }
    }

    fn contains(&self, p: Point) -> bool {
        let local = self.frame.to_local(p);
        self.shape.bounds.contains(local) && self.shape.polygon.as_ref().is_none_or(|p| p.outline.contains(local))
    }

    fn distance_to_edge(&self, p: Point) -> f64 {
        let local = self.frame.to_local(p);
        if let Some(polygon) = &self.shape.polygon {
            return polygon.outline.distance_to_edge(local);
        }
        let beyond = (self.shape.bounds.min - local).max(local - self.shape.bounds.max);
        if beyond.max_element() <= 0.0 { -beyond.max_element() } else { beyond.max(Point::ZERO).length() }
    }

    fn clip(&self, region: &Region) -> Region {
        region.intersection(&self.region())
    }
}
