use super::Directed;
use crate::geometry::{Frame, Placed, Pose, Shape};
use crate::model::{Clearances, Legs, Lot, Plan};

/// What the rules need to know of a lot, worked out once.
#[derive(Clone, Debug)]
pub struct Profile {
    pub footprint: Shape,
    pub cargo_envelope: Shape,
    pub structure_envelope: Shape,
    pub clearances: Clearances,
    /// How far that envelope can reach beyond the box round the footprint, at any heading.
    pub structure_reach: f64,
    pub legs: Legs,
    /// Its height and the overhead.
    pub headroom: Option<f64>,
    /// The deck area that one takes up in a block.
    pub slot_area: f64,
    pub deck_load: Option<f64>,
    pub axle_load: Option<f64>,
    pub directed: Directed,
}

impl Profile {
    pub fn new(plan: &Plan, lot: &Lot) -> Self {
        let clearances = plan.clearances_of(lot);
        let (footprint, gaps) = (lot.shape(), clearances.cargo);
        let slot_area = (lot.length + (gaps.front + gaps.rear) / 2.0) * (lot.width + (gaps.left + gaps.right) / 2.0);
        Self {
            cargo_envelope: footprint.envelope(clearances.cargo),
            structure_envelope: footprint.envelope(clearances.structure),
            footprint,
            clearances,
            structure_reach: clearances.structure.widest() * std::f64::consts::SQRT_2,
            legs: plan.legs(lot),
            headroom: lot.height.map(|height| height + clearances.overhead),
            slot_area,
            deck_load: lot.weight.map(|weight| weight / slot_area),
            axle_load: lot.axle_load,
            directed: Directed::new(plan, lot),
        }
    }

    /// Taken for the rectangles that hold it.
    pub fn boxed(&self) -> Self {
        let [footprint, cargo_envelope, structure_envelope] =
            [&self.footprint, &self.cargo_envelope, &self.structure_envelope].map(Shape::boxed);
        Self { footprint, cargo_envelope, structure_envelope, ..self.clone() }
    }

    pub fn at(&self, pose: Pose) -> Body<'_> {
        Body { profile: self, frame: pose.frame() }
    }
}

/// A unit of a lot at some place, whether or not it is in the plan.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    pub profile: &'a Profile,
    pub frame: Frame,
}

impl<'a> Body<'a> {
    pub fn footprint(self) -> Placed<'a> {
        self.profile.footprint.at(self.frame)
    }

    pub fn cargo_envelope(self) -> Placed<'a> {
        self.profile.cargo_envelope.at(self.frame)
    }

    pub fn structure_envelope(self) -> Placed<'a> {
        self.profile.structure_envelope.at(self.frame)
    }

    /// Whether the two are aboard together on some leg.
    pub fn sails_with(self, other: Self) -> bool {
        self.profile.legs.meet(other.profile.legs)
    }
}
