//! The ground that the rules forbid a lot on one deck. The fill places cargo by this alone, and knows no rule.

use super::{Body, DeckView, Profile, Rule};
use crate::geometry::{Ground, Placed, Point, Region, Solid};

/// One of a unit's shapes. Each envelope holds the footprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outline {
    Footprint,
    CargoEnvelope,
    StructureEnvelope,
}

impl Outline {
    pub fn of(self, body: Body<'_>) -> Placed<'_> {
        match self {
            Self::Footprint => body.footprint(),
            Self::CargoEnvelope => body.cargo_envelope(),
            Self::StructureEnvelope => body.structure_envelope(),
        }
    }
}

/// Ground that a footprint may not share.
#[derive(Clone, Debug)]
pub struct Barred {
    pub rule: Rule,
    pub region: Region,
    /// Whether a unit may drive over it, though it may not stop there.
    pub is_drivable: bool,
}

/// The edge of some ground, which an outline may not cross.
#[derive(Clone, Copy, Debug)]
pub struct Fence<'a> {
    pub ground: &'a Ground,
    pub outline: Outline,
    pub stay: Stay,
}

impl Fence<'_> {
    /// Whether a point is on the right side of it.
    pub fn allows(&self, at: Point) -> bool {
        match self.stay {
            Stay::Inside => self.ground.contains(at),
            Stay::Outside => !self.ground.contains(at),
            Stay::EitherSide => true,
        }
    }
}

/// The side of a fence that a unit must be on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stay {
    Inside,
    Outside,
    EitherSide,
}

/// All that the rules together forbid.
#[derive(Clone, Debug, Default)]
pub struct Forbidden<'a> {
    /// They may overlap.
    pub barred: Vec<Barred>,
    pub fences: Vec<Fence<'a>>,
    /// Between this lot and the cargo that sails with it, neither's footprint may enter this outline of the other.
    pub between_units: Option<Outline>,
}

impl<'a> Forbidden<'a> {
    pub fn new(deck: DeckView<'a>, lot: &Profile) -> Self {
        let mut forbidden = Self::default();
        for rule in Rule::all() {
            rule.judge().forbid(deck, lot, &mut forbidden);
        }
        forbidden
    }

    /// Of two fences round the same ground, the one for the larger outline says all.
    pub(super) fn fence(&mut self, new: Fence<'a>) {
        match self.fences.iter_mut().find(|old| std::ptr::eq(old.ground, new.ground)) {
            Some(old) => old.outline = old.outline.max(new.outline),
            None => self.fences.push(new),
        }
    }

    pub(super) fn keep_units_apart(&mut self, outline: Outline) {
        self.between_units = self.between_units.max(Some(outline));
    }

    pub(super) fn bar(&mut self, rule: Rule, is_drivable: bool, regions: impl IntoIterator<Item = Region>) {
        self.barred.extend(regions.into_iter().map(|region| Barred { rule, region, is_drivable }));
    }

    /// All the barred ground, in one.
    pub fn barred_region(&self) -> Region {
        Region::union(self.barred.iter().map(|barred| barred.region.clone()))
    }
}
