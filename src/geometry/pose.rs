use super::{Bounds, Point, Segment, point};

/// Where a unit stands, and which way it faces: counter-clockwise from the bow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub at: Point,
    pub heading: f64,
}

impl Pose {
    pub fn new(x: f64, y: f64, heading: f64) -> Self {
        Self { at: point(x, y), heading }
    }

    /// To 1 mm and 0.01°, with the heading from 0 up to 360.
    pub fn rounded(self) -> Self {
        let hundredths = (self.heading.rem_euclid(360.0) * 100.0).round() % 36_000.0;
        Self { at: self.at.map(round_to_mm), heading: hundredths / 100.0 + 0.0 }
    }

    pub fn shifted(self, offset: Point) -> Self {
        Self { at: self.at + offset, ..self }
    }

    pub fn turned(self, pivot: Point, angle: f64) -> Self {
        Self { at: pivot + direction(angle).rotate(self.at - pivot), heading: self.heading % 360.0 + angle }
    }

    pub fn frame(self) -> Frame {
        Frame { origin: self.at, forward: direction(self.heading) }
    }

    /// Nearer to athwartships than to fore and aft.
    pub fn is_crosswise(self) -> bool {
        let forward = direction(self.heading).abs();
        forward.y > forward.x + 1e-9
    }
}

/// Adding zero turns -0 into 0, which would otherwise be printed with its sign.
pub fn round_to_mm(metres: f64) -> f64 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}

/// The unit vector of a heading, exact at quarter turns and the same on every machine.
pub fn direction(heading: f64) -> Point {
    let heading = if (0.0..360.0).contains(&heading) { heading } else { heading.rem_euclid(360.0) };
    match heading {
        0.0 | 360.0 => Point::X,
        90.0 => Point::Y,
        180.0 => Point::NEG_X,
        270.0 => Point::NEG_Y,
        _ => {
            let (sine, cosine) = libm::sincos(heading.to_radians());
            point(cosine, sine)
        }
    }
}

pub fn heading_of(vector: Point) -> f64 {
    vector.to_angle().to_degrees()
}

/// The least turn from one heading to another, where headings a `period` apart count as the same.
pub fn turn_between(from: f64, to: f64, period: f64) -> f64 {
    (to - from % 360.0 + period / 2.0).rem_euclid(period) - period / 2.0
}

/// A unit's own axes on the deck: x out of its nose, y to its left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub origin: Point,
    pub forward: Point,
}

impl Frame {
    /// The ship's own axes.
    pub const SHIP: Self = Self { origin: Point::ZERO, forward: Point::X };

    /// Where a frame that is given in this one's axes is on the deck.
    pub fn then(self, local: Self) -> Self {
        Self { origin: self.to_deck(local.origin), forward: self.forward.rotate(local.forward) }
    }

    pub fn to_deck(self, local: Point) -> Point {
        self.origin + self.forward.rotate(local)
    }

    pub fn to_local(self, on_deck: Point) -> Point {
        self.vector_to_local(on_deck - self.origin)
    }

    pub fn vector_to_local(self, vector: Point) -> Point {
        point(self.forward.dot(vector), self.forward.perp_dot(vector))
    }

    pub fn segment_to_local(self, segment: Segment) -> Segment {
        segment.map(|end| self.to_local(end))
    }

    pub fn bounds_on_deck(self, local: Bounds) -> Bounds {
        let (size, along) = (local.size(), self.forward.abs());
        Bounds::centred(self.to_deck(local.centre()), point(along.dot(size), along.y * size.x + along.x * size.y))
    }

    pub fn shifted(self, offset: Point) -> Self {
        Self { origin: self.origin + offset, ..self }
    }
}
