use super::{Point, point};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// Meets nothing, and leaves any box that it is joined to as it was.
    pub const EMPTY: Self = Self { min: Point::INFINITY, max: Point::NEG_INFINITY };

    pub fn between(a: Point, b: Point) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn centred(centre: Point, size: Point) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    pub fn near(centre: Point, reach: f64) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    pub fn of(points: impl IntoIterator<Item = Point>) -> Self {
        Self::around(points.into_iter().map(|p| Self { min: p, max: p }))
    }

    pub fn around(boxes: impl IntoIterator<Item = Self>) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::join)
    }

    pub fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn common(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn shifted(self, offset: Point) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x || self.min.y > self.max.y
    }

    /// Touching counts. The operators do not short-circuit, since the index would mispredict each branch.
    pub fn meets(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    pub fn contains(self, p: Point) -> bool {
        self.meets(Self { min: p, max: p })
    }

    pub fn encloses(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    pub fn centre(self) -> Point {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> Point {
        self.max - self.min
    }

    /// The same ground in fewer boxes: those of one lane that overlap end to end become one.
    pub fn merge_lanes(mut boxes: Vec<Self>) -> Vec<Self> {
        let lane = |bounds: &Self| [bounds.min.y, bounds.max.y].map(|y| (y * 1e7).round() as i64);
        boxes.sort_by(|a, b| lane(a).cmp(&lane(b)).then(a.min.x.total_cmp(&b.min.x)));
        boxes.dedup_by(|next, run| {
            let joins = lane(next) == lane(run) && next.min.x < run.max.x - 1e-4;
            *run = if joins { run.join(*next) } else { *run };
            joins
        });
        boxes
    }

    /// Counter-clockwise.
    pub fn corners(self) -> [Point; 4] {
        [self.min, point(self.max.x, self.min.y), self.max, point(self.min.x, self.max.y)]
    }
}
