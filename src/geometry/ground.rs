use super::{Bounds, Grid, Point, Region, Segment, point};

/// Anything that a shape can intrude into.
pub trait Solid {
    /// Offers `found` every edge that may meet `near`, until it answers true.
    fn any_edge(&self, near: Bounds, found: impl FnMut(Segment) -> bool) -> bool;

    fn contains(&self, p: Point) -> bool;

    /// The part of `region` that lies in this solid.
    fn clip(&self, region: &Region) -> Region;

    fn each_edge(&self, near: Bounds, mut found: impl FnMut(Segment)) {
        self.any_edge(near, |edge| {
            found(edge);
            false
        });
    }

    /// The edge nearest to `p`, if one is within `reach`.
    fn nearest_edge(&self, p: Point, reach: f64) -> Option<Segment> {
        let (mut least, mut nearest) = (reach * reach, None);
        self.each_edge(Bounds::near(p, reach), |edge| {
            let squared = edge.nearest(p).distance_squared(p);
            if squared <= least {
                (least, nearest) = (squared, Some(edge));
            }
        });
        nearest
    }

    fn has_edge_within(&self, p: Point, reach: f64) -> bool {
        self.any_edge(Bounds::near(p, reach), |edge| edge.nearest(p).distance_squared(p) <= reach * reach)
    }

    fn distance_to_edge(&self, p: Point) -> f64 {
        let nearest = [0.5, 2.0, 16.0, 128.0, 65_536.0].into_iter().find_map(|reach| self.nearest_edge(p, reach));
        nearest.map_or(0.0, |edge| edge.distance(p))
    }
}

/// A region with its edges indexed, for asking many questions of.
#[derive(Clone, Debug)]
pub struct Ground {
    region: Region,
    edges: Vec<Segment>,
    bounds: Bounds,
    /// A pillar's few edges are quicker to run through than to index.
    index: Option<Box<Grid>>,
}

impl Ground {
    pub fn new(region: Region) -> Self {
        let edges: Vec<_> = region.edges().collect();
        let boxes = || edges.iter().map(|edge| edge.bounds());
        let index = (edges.len() > 8).then(|| Box::new(Grid::of_columns(boxes().collect())));
        Self { bounds: Bounds::around(boxes()), region, edges, index }
    }

    pub fn region(&self) -> &Region {
        &self.region
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn meets_segment(&self, segment: Segment) -> bool {
        self.bounds.meets(segment.bounds())
            && (self.contains(segment.from) || self.any_edge(segment.bounds(), |edge| edge.crosses(segment)))
    }

    /// With no tolerance: touching counts.
    pub fn meets(&self, other: &Self) -> bool {
        other.edges.iter().any(|&edge| self.meets_segment(edge))
            || self.edges.first().is_some_and(|edge| other.contains(edge.from))
    }

    fn around(&self, other: &Region) -> Region {
        self.region.simplified_beyond(other.bounds().grown(0.001))
    }
}

impl Solid for Ground {
    fn any_edge(&self, near: Bounds, mut found: impl FnMut(Segment) -> bool) -> bool {
        match &self.index {
            Some(index) => index.any(near, |edge| found(self.edges[edge])),
            None => self.edges.iter().any(|&edge| edge.bounds().meets(near) && found(edge)),
        }
    }

    fn contains(&self, p: Point) -> bool {
        let mut inside = false;
        let ray = Bounds { min: p, max: point(p.x, f64::INFINITY) };
        self.each_edge(ray, |edge| inside ^= edge.y_at(p.x).is_some_and(|y| y > p.y));
        inside
    }

    fn clip(&self, region: &Region) -> Region {
        region.intersection(&self.around(region))
    }
}

/// Everywhere that the ground is not.
#[derive(Clone, Copy)]
pub struct Outside<'a>(pub &'a Ground);

impl Solid for Outside<'_> {
    fn any_edge(&self, near: Bounds, found: impl FnMut(Segment) -> bool) -> bool {
        self.0.any_edge(near, found)
    }

    fn contains(&self, p: Point) -> bool {
        !self.0.contains(p)
    }

    fn clip(&self, region: &Region) -> Region {
        region.difference(&self.0.around(region))
    }
}
