use super::{Bounds, Point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub from: Point,
    pub to: Point,
}

impl Segment {
    pub fn new(from: Point, to: Point) -> Self {
        Self { from, to }
    }

    /// The edges of the closed ring through `points`.
    pub fn around(points: &[Point]) -> impl Iterator<Item = Self> + '_ {
        points.iter().zip(points.iter().cycle().skip(1)).map(|(&from, &to)| Self { from, to })
    }

    pub fn map(self, change: impl Fn(Point) -> Point) -> Self {
        Self { from: change(self.from), to: change(self.to) }
    }

    pub fn vector(self) -> Point {
        self.to - self.from
    }

    pub fn at(self, share: f64) -> Point {
        self.from + self.vector() * share
    }

    pub fn bounds(self) -> Bounds {
        Bounds::between(self.from, self.to)
    }

    pub fn nearest(self, p: Point) -> Point {
        let along = self.vector();
        let share = (p - self.from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
        self.at(share.clamp(0.0, 1.0))
    }

    pub fn distance(self, p: Point) -> f64 {
        self.nearest(p).distance(p)
    }

    /// Parallel segments never cross.
    pub fn crosses(self, other: Self) -> bool {
        let (between, turn) = (other.from - self.from, self.vector().perp_dot(other.vector()));
        let within = |share: f64| (0.0..=1.0).contains(&share);
        within(between.perp_dot(other.vector()) / turn) && within(between.perp_dot(self.vector()) / turn)
    }

    pub fn meets(self, bounds: Bounds) -> bool {
        let normal = self.vector().perp();
        self.bounds().meets(bounds)
            && normal.dot(bounds.centre() - self.from).abs() <= normal.abs().dot(bounds.size()) / 2.0
    }

    /// The y at which it passes `x`. One end is left out, so that a ring's corner counts once.
    pub fn y_at(self, x: f64) -> Option<f64> {
        ((self.from.x <= x) != (self.to.x <= x)).then(|| self.at((x - self.from.x) / self.vector().x).y)
    }
}
