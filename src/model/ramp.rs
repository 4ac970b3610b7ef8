//! Ramps, and the mouths that they are driven through.

use super::Ship;
use crate::geometry::{Frame, Ground, Point, Region, Ring, Segment, Solid};

/// A mouth's ends may be this far from the side of its landing, for figures that were typed from a drawing.
const ON_THE_SIDE: f64 = 0.05;

/// A link between two decks, or between a deck and the quay.
#[derive(Clone, Debug, PartialEq)]
pub struct Ramp {
    pub id: String,
    pub from: RampEnd,
    /// `None` is the quay.
    pub to: Option<RampEnd>,
    pub max_weight: Option<f64>,
    pub clear_height: Option<f64>,
    pub width: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RampEnd {
    pub deck: String,
    pub landing: Ring,
    /// The side of the landing that is driven through. With none, [`Ship::mouth`] works it out.
    pub mouth: Option<Segment>,
}

/// Where a vehicle leaves a deck for a ramp.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mouth {
    pub line: Segment,
    /// Away from the landing, along the ramp.
    pub outward: Point,
}

impl Mouth {
    pub fn width(self) -> f64 {
        self.line.vector().length()
    }

    /// In its middle, with x outward.
    pub fn frame(self) -> Frame {
        Frame { origin: self.line.at(0.5), forward: self.outward }
    }
}

impl Ramp {
    pub fn ends(&self) -> impl Iterator<Item = &RampEnd> {
        std::iter::once(&self.from).chain(&self.to)
    }

    /// `None` is the quay.
    pub fn other_end(&self, end: &RampEnd) -> Option<&RampEnd> {
        self.ends().find(|other| other.deck != end.deck)
    }

    pub fn ends_mut(&mut self) -> impl Iterator<Item = &mut RampEnd> {
        std::iter::once(&mut self.from).chain(&mut self.to)
    }
}

impl RampEnd {
    pub fn new(deck: impl Into<String>, landing: Ring) -> Self {
        Self { deck: deck.into(), landing, mouth: None }
    }

    pub fn sides(&self) -> impl Iterator<Item = Segment> {
        Segment::around(self.landing.points())
    }

    /// Whether a line has some length, and lies along the edge of the landing.
    pub fn has_side(&self, line: Segment) -> bool {
        let is_on_edge = |share: f64| self.sides().any(|side| side.distance(line.at(share)) <= ON_THE_SIDE);
        line.vector().length() > 2.0 * ON_THE_SIDE && [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().all(is_on_edge)
    }

    /// A mouth that was given stays on the same side of the landing, as far as that can be told.
    pub fn set_landing(&mut self, landing: Ring) {
        let old = std::mem::replace(&mut self.landing, landing);
        self.mouth = self.mouth.and_then(|mouth| {
            let nearest = |ring: &Ring| {
                let distances = Segment::around(ring.points()).map(|side| side.distance(mouth.at(0.5)));
                distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(side, _)| side)
            };
            let keeps_corners = old.points().len() == self.landing.points().len();
            self.sides()
                .nth(nearest(if keeps_corners { &old } else { &self.landing })?)
                .filter(|&side| self.has_side(side))
        });
    }

    /// About the centreline.
    pub fn mirrored(&self) -> Self {
        let mouth = self.mouth.map(|mouth| mouth.map(|end| Point::new(end.x, 0.0 - end.y)));
        Self { deck: self.deck.clone(), landing: self.landing.mirrored(), mouth }
    }

    fn ground(&self) -> Ground {
        Ground::new(Region::within(self.landing.points()))
    }
}

impl Ship {
    /// The mouth that is given, or else the side of the landing nearest the deck's outline for a ramp to the quay, the
    /// aftmost of equals, and between decks the side nearest the other landing. `None` where two landings lie over
    /// each other.
    pub fn mouth(&self, ramp: &Ramp, end: &RampEnd) -> Option<Mouth> {
        let own = end.ground();
        let line = match (end.mouth, ramp.other_end(end)) {
            (Some(given), _) => given,
            (None, Some(far)) if far.ground().clip(own.region()).area() > 0.01 => return None,
            (None, Some(far)) => nearest_side(end, &far.landing)?,
            (None, None) => nearest_side(end, &self.decks[self.deck_index(&end.deck)?].outline)?,
        };
        let normal = line.vector().normalize().perp();
        let points_inward = own.contains(line.at(0.5) + normal * 2.0 * ON_THE_SIDE);
        Some(Mouth { line, outward: if points_inward { -normal } else { normal } })
    }
}

/// By the distance from a side's middle, to the centimetre.
fn nearest_side(end: &RampEnd, ring: &Ring) -> Option<Segment> {
    let distance =
        |at: Point| Segment::around(ring.points()).map(|edge| edge.distance(at)).fold(f64::INFINITY, f64::min);
    end.sides()
        .min_by_key(|side| [distance(side.at(0.5)), side.at(0.5).x].map(|metres| (metres * 100.0).round() as i64))
}
