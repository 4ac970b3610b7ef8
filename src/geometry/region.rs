//! The only user of Clipper.

use geo::{
    Area, Centroid, ConvexHull, Coord, InteriorPoint, LineString, MapCoords, MapCoordsInPlace, MultiPolygon, Polygon,
};
use geo::{Simplify, TriangulateEarcut};
use geo_clipper::{ClipperInt, EndType, JoinType};
use itertools::Itertools;

use super::{Bounds, Point, Segment, point};

/// Clipper's float interface truncates, which makes touching shapes overlap, so it is given whole micrometres.
const MICROMETRES: f64 = 1e6;

/// Any part of the plane, in any number of pieces, with holes. Outlines run counter-clockwise and holes
/// clockwise: under Clipper's non-zero fill a hole wound like its outline would vanish.
#[derive(Clone, Debug, PartialEq)]
pub struct Region(MultiPolygon);

impl Default for Region {
    fn default() -> Self {
        Self(MultiPolygon(Vec::new()))
    }
}

impl Region {
    /// The inside of a ring that does not cross itself.
    pub fn within(ring: &[Point]) -> Self {
        let mut polygon = to_polygon(ring);
        polygon.exterior_mut(geo::Winding::make_ccw_winding);
        Self(polygon.into())
    }

    pub(super) fn counter_clockwise(ring: &[Point]) -> Self {
        Self(to_polygon(ring).into())
    }

    pub fn rectangle(bounds: Bounds) -> Self {
        if bounds.is_empty() { Self::default() } else { Self::counter_clockwise(&bounds.corners()) }
    }

    /// For parts that are known not to overlap, or that go straight to Clipper.
    pub fn side_by_side(parts: impl IntoIterator<Item = Self>) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0.0).collect())
    }

    pub fn union(parts: impl IntoIterator<Item = Self>) -> Self {
        let all = Self::side_by_side(parts);
        if all.is_empty() { all } else { Self::from_clipper(all.for_clipper().union(&MultiPolygon(Vec::new()))) }
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self::from_clipper(self.for_clipper().intersection(&other.for_clipper()))
    }

    pub fn difference(&self, other: &Self) -> Self {
        Self::from_clipper(self.for_clipper().difference(&other.for_clipper()))
    }

    /// Grown by `distance`, or shrunk if that is negative, with arcs true to within `error`.
    pub fn offset(&self, distance: f64, error: f64) -> Self {
        let join = JoinType::Round(error * MICROMETRES);
        Self::from_clipper(self.for_clipper().offset(distance * MICROMETRES, join, EndType::ClosedPolygon))
    }

    /// The stretches of an open line that are inside.
    pub fn parts_of_line(&self, line: &[Point]) -> Vec<Vec<Point>> {
        let line = geo::MultiLineString(vec![line.iter().copied().map(to_coord).collect()]);
        let parts = geo::BooleanOps::clip(&self.0, &line, false);
        parts.into_iter().map(|part| part.0.into_iter().map(to_point).collect()).collect()
    }

    /// The Minkowski sum with a box.
    pub fn swept_by(&self, brush: Bounds) -> Self {
        let size = brush.size();
        self.map(|p| p + brush.min).dragged(point(size.x, 0.0)).dragged(point(0.0, size.y))
    }

    /// All that it passes over on a straight move. Each run of leading edges sweeps out one band.
    fn dragged(&self, motion: Point) -> Self {
        let mut parts = vec![self.clone()];
        for ring in self.rings() {
            for (leads, run) in &Segment::around(&ring).chunk_by(|edge| motion.perp_dot(edge.vector()) > 0.0) {
                if leads {
                    let front: Vec<_> = run.flat_map(|edge| [edge.from, edge.to]).dedup().collect();
                    let band = front.iter().map(|&p| p + motion).chain(front.iter().rev().copied());
                    parts.push(Self::within(&band.collect::<Vec<_>>()));
                }
            }
        }
        Self::union(parts)
    }

    /// The same inside `window`, with far fewer points outside it. Clipper's time grows with the points.
    pub fn simplified_beyond(&self, window: Bounds) -> Self {
        let beyond = |c: &Coord| {
            u8::from(c.x < window.min.x)
                | u8::from(c.x > window.max.x) << 1
                | u8::from(c.y < window.min.y) << 2
                | u8::from(c.y > window.max.y) << 3
        };
        let thin = |ring: &LineString| {
            let mut kept: Vec<Coord> = Vec::with_capacity(16);
            for next in &ring.0 {
                // Three points beyond one side: cutting the corner sweeps over nothing in the window.
                while let [.., before, last] = &kept[..]
                    && beyond(before) & beyond(last) & beyond(next) != 0
                {
                    kept.pop();
                }
                kept.push(*next);
            }
            LineString(kept)
        };
        let thinned = self.0.iter().map(|piece| {
            let holes = piece.interiors().iter().map(thin).filter(|hole| hole.0.len() > 3);
            Polygon::new(thin(piece.exterior()), holes.collect())
        });
        Self(thinned.collect())
    }

    pub fn without_holes_under(&self, area: f64) -> Self {
        let is_large = |hole: &&LineString| Polygon::new((*hole).clone(), Vec::new()).unsigned_area() >= area;
        Self(
            self.0
                .iter()
                .map(|piece| {
                    Polygon::new(piece.exterior().clone(), piece.interiors().iter().filter(is_large).cloned().collect())
                })
                .collect(),
        )
    }

    /// With no point further than `error` from where it was, for drawing.
    pub fn simplified(&self, error: f64) -> Self {
        Self(self.0.simplify(error))
    }

    /// `change` must not mirror.
    pub fn map(&self, change: impl Fn(Point) -> Point + Copy) -> Self {
        Self(self.0.map_coords(|c| to_coord(change(to_point(c)))))
    }

    pub fn shift(&mut self, offset: Point) {
        self.0.map_coords_in_place(|c| c + to_coord(offset));
    }

    pub fn is_empty(&self) -> bool {
        self.0.0.is_empty()
    }

    pub fn area(&self) -> f64 {
        self.0.unsigned_area() + 0.0
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.edges().map(|edge| edge.from))
    }

    pub fn centroid(&self) -> Option<Point> {
        self.0.centroid().map(|p| to_point(p.0))
    }

    pub fn inner_point(&self) -> Option<Point> {
        self.0.interior_point().map(|p| to_point(p.0))
    }

    /// Its connected parts.
    pub fn pieces(&self) -> impl Iterator<Item = Self> + '_ {
        self.0.iter().map(|piece| Self(piece.clone().into()))
    }

    fn line_strings(&self) -> impl Iterator<Item = &LineString> {
        self.0.iter().flat_map(|piece| std::iter::once(piece.exterior()).chain(piece.interiors()))
    }

    /// Outlines and holes, without a closing point.
    pub fn rings(&self) -> impl Iterator<Item = Vec<Point>> + '_ {
        self.line_strings().map(|ring| ring.0.iter().skip(1).copied().map(to_point).collect())
    }

    pub fn edges(&self) -> impl Iterator<Item = Segment> + '_ {
        let lines = self.line_strings().flat_map(LineString::lines);
        lines.map(|line| Segment::new(to_point(line.start), to_point(line.end)))
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Point; 3]> + '_ {
        let pieces = self.0.iter().filter(|piece| piece.exterior().0.len() > 3);
        pieces.flat_map(|piece| piece.earcut_triangles_iter()).map(|triangle| triangle.to_array().map(to_point))
    }

    fn for_clipper(&self) -> MultiPolygon<i64> {
        let whole = |metres: f64| (metres * MICROMETRES + 0.5_f64.copysign(metres)) as i64;
        self.0.map_coords(|c| Coord { x: whole(c.x), y: whole(c.y) })
    }

    fn from_clipper(clipped: MultiPolygon<i64>) -> Self {
        Self(clipped.map_coords(|c| Coord { x: c.x as f64 / MICROMETRES, y: c.y as f64 / MICROMETRES }))
    }
}

/// Counter-clockwise, without a closing point.
pub fn convex_hull(points: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let hull = points.into_iter().map(to_coord).collect::<LineString>().convex_hull();
    hull.exterior().0.iter().skip(1).copied().map(to_point).collect()
}

pub(super) fn to_polygon(ring: &[Point]) -> Polygon {
    Polygon::new(ring.iter().chain(ring.first()).copied().map(to_coord).collect(), Vec::new())
}

pub(super) fn to_coord(p: Point) -> Coord {
    Coord { x: p.x, y: p.y }
}

pub(super) fn to_point(c: Coord) -> Point {
    point(c.x, c.y)
}
